"""Sorting a board's hexes, hexsides and steps into the catalog's kinds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.board.board import Layer
from sim.rules.catalog import NO_STEP, Catalog
from sim.rules.facts import Crossing, HexFacts, Situation, Value
from sim.rules.rules import Rules

Kinds = NDArray[np.int32]
LocalConditions = Sequence[tuple[Layer, Mapping[str, Value]]]
_LARGEST_LOOKUP = 1 << 24


def fitted(board: Board, rules: Rules) -> Board:
    """The board with a layer for each of the ruleset's features, and two-sided hexsides on both hexes."""
    nothing = np.broadcast_to(np.False_, board.grid.shape)
    terrain: dict[str, Layer] = {
        name: board.terrain.get(name, nothing) for name in sorted(rules.hex_features)
    }
    featureless = board.present.copy()
    for layer in board.terrain.values():
        featureless &= ~layer
    terrain[rules.data.open_ground] = terrain[rules.data.open_ground] | featureless
    hexsides: dict[str, Layer] = {}
    for name, feature in rules.data.hexsides.items():
        marked = board.hexsides.get(name)
        if marked is None:
            hexsides[name] = np.broadcast_to(np.False_, (*board.grid.shape, board.grid.directions))
        else:
            hexsides[name] = marked if feature.one_sided else marked | board.mirrored(marked)
    two_sided = frozenset(name for name, feature in rules.data.hexsides.items() if not feature.one_sided)
    return replace(board, terrain=terrain, hexsides=hexsides, two_sided=two_sided)


class _Sorter:
    """Splits the entries of an array into sorts by the marks they carry, touching only marked entries."""

    def __init__(self, size: int) -> None:
        self.sorts = np.zeros(size, np.int32)
        self.marks: list[tuple[Any, ...]] = [()]

    def mark(self, where: Layer, mark: object) -> None:
        entries = np.flatnonzero(where)
        before = self.sorts[entries]
        after = np.zeros(len(self.marks), np.int32)
        for sort in np.flatnonzero(np.bincount(before)).tolist():
            after[sort] = len(self.marks)
            self.marks.append((*self.marks[sort], mark))
        self.sorts[entries] = after[before]

    def kinds(self, kind_of: Any) -> Kinds:
        kinds = np.zeros(len(self.marks), np.int32)
        for sort in np.flatnonzero(np.bincount(self.sorts)).tolist():
            kinds[sort] = kind_of(self.marks[sort])
        return kinds[self.sorts]


def hex_kinds(
    board: Board, catalog: Catalog, conditions: Mapping[str, Value], local: LocalConditions
) -> Kinds:
    """`[cell]` to its kind of hex. Later local conditions override earlier ones."""
    grid, rules = board.grid, catalog.rules
    sorter = _Sorter(grid.size)
    for name, layer in board.terrain.items():
        if layer.any():
            sorter.mark(grid.by_cell(layer), ("feature", name))
    for name, layer in _derived_hexes(board, rules):
        sorter.mark(layer, ("derived", name))
    for name in set(rules.data.regions).intersection(board.regions):
        sorter.mark(grid.by_cell(board.regions[name]), ("region", name))
    for name, numbers in board.numbers.items():
        for number in np.unique(numbers[numbers != 0]).tolist():
            sorter.mark(grid.by_cell(numbers == number), ("number", (name, number)))
    for layer, values in local:
        for item in values.items():
            sorter.mark(grid.by_cell(layer), ("condition", item))
    return sorter.kinds(lambda marks: _hex_kind(marks, catalog, conditions))


def _hex_kind(marks: Sequence[tuple[str, Any]], catalog: Catalog, conditions: Mapping[str, Value]) -> int:
    def marked(group: str) -> list[Any]:
        return [value for key, value in marks if key == group]

    def facts(features: set[str]) -> HexFacts:
        declared = [data.hexes[name] for name in features if name in data.hexes]
        names = features.union(marked("derived"), *(feature.tags for feature in declared))
        numbers = dict(
            sorted(item for feature in declared for item in feature.numbers.items())
        )  # the highest
        here = {**conditions, **dict(marked("condition"))}
        return HexFacts(frozenset(names), frozenset(marked("region")), numbers | dict(marked("number")), here)

    data, features = catalog.rules.data, set(marked("feature"))
    as_drawn = Situation(frozenset(), facts(features))
    absent = {
        name
        for row in data.absent
        if row.applies(as_drawn)
        for name in catalog.rules.hexes_named(row.features)
    }
    found = facts((features - absent or {data.open_ground}) if features else features)
    return catalog.hex_kind(found.names, found.regions, found.numbers, found.conditions)


def crossing_kinds(board: Board, catalog: Catalog) -> Kinds:
    """`[cell, direction]` to its kind of hexside."""
    grid, data = board.grid, catalog.rules.data
    sorter = _Sorter(grid.size * grid.directions)
    for name, layer in board.hexsides.items():
        if not layer.any():
            continue
        if data.hexsides[name].one_sided:
            sorter.mark(grid.by_cell(layer), ("out_of", name))
            sorter.mark(grid.by_cell(board.mirrored(layer)), ("into", name))
        else:
            sorter.mark(grid.by_cell(layer), ("across", name))
    for name, layer in _derived_steps(board, catalog.rules):
        sorter.mark(layer, ("across", name))
    if grid.kind == "square":
        sorter.mark(
            np.tile([grid.is_diagonal(d) for d in range(grid.directions)], grid.size), ("diagonal", "")
        )

    def kind(marks: Sequence[tuple[str, str]]) -> int:
        def names(*groups: str) -> frozenset[str]:
            found = {name for group, name in marks if group in groups}
            return frozenset(found.union(*(data.hexsides[name].tags for name in found & set(data.hexsides))))

        diagonal = ("diagonal", "") in marks
        return catalog.crossing_kind(
            Crossing(names("across", "into", "out_of"), names("into"), names("out_of"), diagonal)
        )

    return sorter.kinds(kind).reshape(grid.size, grid.directions)


def step_kinds(board: Board, catalog: Catalog, hexes: Kinds, crossings: Kinds) -> Kinds:
    """`[cell, direction]` to its kind of step; NO_STEP off the map."""
    grid = board.grid
    present = grid.by_cell(board.present)
    hex_count, crossing_count = len(catalog.hexes), len(catalog.crossings)
    steps = np.full(crossings.shape, NO_STEP, np.int32)
    for direction in range(grid.directions):
        cells = np.flatnonzero(present & grid.from_neighbour(present, direction))
        keys = (hexes[cells].astype(np.int64) * crossing_count + crossings[cells, direction]) * hex_count
        keys += hexes[cells + grid.offsets[direction]]
        distinct, which = _distinct(keys, hex_count * crossing_count * hex_count)
        kinds = [
            catalog.step_kind((*divmod(key // hex_count, crossing_count), key % hex_count))
            for key in distinct.tolist()
        ]
        steps[cells, direction] = np.array(kinds, np.int32)[which]
    return steps


def _distinct(keys: NDArray[np.int64], bound: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """`np.unique` with its inverse, without the sort where a table is cheaper."""
    if bound > min(_LARGEST_LOOKUP, 8 * len(keys)):
        return np.unique(keys, return_inverse=True)
    used = np.zeros(bound, bool)
    used[keys] = True
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[keys]


def _union(board: Board, layers: Mapping[str, Layer], names: list[str]) -> Layer | None:
    found = [layers[name] for name in names if layers[name].any()]
    return board.grid.by_cell(np.logical_or.reduce(found)) if found else None


def _derived_hexes(board: Board, rules: Rules) -> Iterator[tuple[str, Layer]]:
    grid = board.grid
    for name, rule in rules.data.derived.items():
        if (hexes := _union(board, board.terrain, rules.hexes_named(rule.next_to or ()))) is not None:
            yield name, np.logical_or.reduce([grid.from_neighbour(hexes, d) for d in range(grid.directions)])
        if (sides := _union(board, board.hexsides, rules.hexsides_named(rule.owning or ()))) is not None:
            yield name, np.logical_or.reduce(sides, axis=1)


def _derived_steps(board: Board, rules: Rules) -> Iterator[tuple[str, Layer]]:
    grid = board.grid
    for name, rule in rules.data.derived.items():
        if (sides := _union(board, board.hexsides, rules.hexsides_named(rule.alongside or ()))) is not None:
            yield name, _alongside(board, sides | grid.by_cell(board.mirrored(grid.by_position(sides))))
        if (hexes := _union(board, board.terrain, rules.hexes_named(rule.cutting or ()))) is not None:
            corners = np.zeros((grid.size, grid.directions), bool)
            for d in filter(grid.is_diagonal, range(grid.directions)):
                corners[:, d] = grid.from_neighbour(hexes, d - 1) | grid.from_neighbour(hexes, (d + 1) % 8)
            yield name, corners
        if (hexes := _union(board, board.terrain, rules.hexes_named(rule.touching or ()))) is not None:
            yield name, _touching(board, hexes)


def _touching(board: Board, hexes: Layer) -> Layer:
    """Steps across a hexside with one of `hexes` at an end. A diagonal's hexside is the corner itself."""
    grid = board.grid
    around = [grid.from_neighbour(hexes, d) for d in range(grid.directions)]
    found = np.zeros((grid.size, grid.directions), bool)
    for d in range(grid.directions):
        for turn in (-2, -1, 1, 2) if grid.kind == "square" and not grid.is_diagonal(d) else (-1, 1):
            found[:, d] |= around[(d + turn) % grid.directions]
    return found


def _alongside(board: Board, sides: Layer) -> Layer:
    """Steps A to B that cross none of `sides`, where some C has one towards both A and B."""
    grid = board.grid
    found = np.zeros_like(sides)
    for step, step_offset in enumerate(grid.offsets):
        for a_to_c, c_offset in enumerate(grid.offsets):
            b_to_c = grid.direction_of.get(c_offset - step_offset)
            if b_to_c is not None:
                found[:, step] |= sides[:, a_to_c] & grid.from_neighbour(sides[:, b_to_c], step)
    return found & ~sides
