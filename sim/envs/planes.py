"""A side's view as named feature planes, each from 0 to 1."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.engine import OFF_MAP, Due, Position, buildable, due, objectives, scores, ticks_left, work_in_hand
from sim.envs.picks import Picker, Picks, buildable_types
from sim.game.game import View
from sim.game.questions import position_of
from sim.rules.facts import UNSUPPLIED
from sim.scenario.scenario import NOBODY, Scenario

Floats = NDArray[np.float32]
_MAP_PLANES = ("explored", "objective", "own:control", "enemy:control", "own:supply", "enemy:zone")
_UNIT_FACTS = ("units", "strength", "defense", "move", "damage", "unsupplied")
_OWN_FACTS = ("moved", "fought", "fuel-used")


def squashed(amount: Any, typical: float = 1) -> Any:
    """0 for nothing, ½ for a typical amount, and never 1: no stack is too deep to tell from a deeper one."""
    return amount / (amount + typical)


def lead(state: Position, side: int) -> float:
    """A side's points less those of its best rival."""
    points = scores(state)
    return float(points.pop(side) - max(points, default=0))


class Planes:
    """The names and scales depend on the scenario alone; the values, on a view alone."""

    def __init__(self, scenario: Scenario, picks: Picks) -> None:
        data, board, terms = scenario.rules.data, scenario.board, scenario.victory
        built = buildable_types(scenario)
        types = dict.fromkeys([*sorted({unit.type for unit in scenario.units}), *built])
        counters: list[Any] = [*scenario.units, *(data.types[type] for type in built)]
        self._strength = float(max([counter.strength for counter in counters], default=0)) or 1
        self._move = float(max([counter.move for counter in counters], default=0)) or 1
        self._points = float(max([*terms.objectives.values(), *terms.each.values()], default=0)) or 1
        changing = [name for change in scenario.changes for name in change.features]
        ground = ["on-map", *(f"terrain:{name}" for name in sorted({*board.terrain, *changing}))]
        ground += [f"hexside:{name}:{way}" for name in sorted(board.hexsides) for way in board.grid.compass]
        ground += [f"number:{name}" for name in sorted(board.numbers)]
        facts = [*_UNIT_FACTS, *(f"type:{type}" for type in types), *(f"status:{s}" for s in data.statuses)]
        self.names = (
            *ground,
            *_MAP_PLANES,
            *(f"{whose}:{fact}" for whose in ("own", "selected") for fact in (*facts, *_OWN_FACTS)),
            *(f"enemy:{fact}" for fact in facts),
            *(f"building:{type}" for type in built),
            "battle:hex", "battle:strength", "selected:hex",
            *(f"verb:{verb}" for verb in picks.aimed_verbs),
            *(f"phase:{phase}" for phase in data.phases),
            *(f"side:{side}" for side in scenario.sides),
            "phasing", "turn", "lead", "reinforcements",
        )  # fmt: skip
        self.shape = (len(self.names), *board.grid.shape)
        self._index = {name: plane for plane, name in enumerate(self.names)}
        self._grounds: dict[str, tuple[Board, Floats]] = {}

    def of(self, view: View, picker: Picker | None) -> Floats:
        """`picker` is the decision that the side is in the middle of, if any."""
        state, side, index = position_of(view), view.sides.index(view.observer), self._index
        planes = self._ground(view).copy()
        for name, value in (*self._layers(view, side), *self._standing(state, side)):
            planes[index[name]] = value
        for (name, cell), amount in self._amounts(state, side).items():
            planes[(index[name], *state.terrain.grid.position(cell))] = squashed(amount)
        if picker:
            self._mark_selection(planes, state, picker)
        return planes

    def _ground(self, view: View) -> Floats:
        board, known = view.board, self._grounds.get(view.observer)
        if known is None or known[0] is not board:
            planes = np.zeros(self.shape, np.float32)
            for name, layer in _ground_layers(board):
                if name in self._index:
                    planes[self._index[name]] = layer
            known = self._grounds[view.observer] = (board, planes)
        return known[1]

    def _layers(self, view: View, side: int) -> Iterator[tuple[str, Any]]:
        control, explored = view.control, view.explored
        yield "explored", explored
        yield "own:control", control == side
        yield "enemy:control", (control != side) & (control != NOBODY)
        yield "own:supply", view.supply_map(view.observer) & explored
        yield "enemy:zone", view.zones(view.observer)

    def _standing(self, state: Position, side: int) -> Iterator[tuple[str, float]]:
        ahead = lead(state, side)
        yield f"phase:{state.phase.name}", 1
        yield f"side:{state.scenario.sides[side]}", 1
        yield "phasing", state.phasing == side
        yield "turn", state.turn / state.scenario.turns
        yield "lead", (1 + ahead / (abs(ahead) + self._points)) / 2
        yield "reinforcements", squashed(len(due(state)) if state.phasing == side else 0)

    def _amounts(self, state: Position, side: int) -> dict[tuple[str, int], float]:
        """What adds up in a hex, in typical amounts, by plane and cell."""
        amounts: dict[tuple[str, int], float] = defaultdict(float)
        for cell, points in objectives(state).items():
            amounts["objective", cell] = float(points) / self._points
        for owner, force in enumerate(state.forces):
            whose = "own" if owner == side else "enemy"
            for unit in force:
                for fact, amount in self._facts(state, unit, owner == side):
                    amounts[f"{whose}:{fact}", state.at[unit]] += amount
        for cell, (type, done) in work_in_hand(state).items():
            if state.control[cell] == side and type in (needs := buildable(state, cell)):
                amounts[f"building:{type}", cell] = 1 / max(float(needs[type] - done), 1)
        if (battle := state.task) and battle.kind == Due.OPEN_BATTLE:
            amounts["battle:hex", battle.cell] = 1
            committed = sum(map(state.strength, battle.units))
            amounts["battle:strength", battle.cell] = float(committed) / self._strength
        return amounts

    def _facts(self, state: Position, unit: int, own: bool) -> Iterator[tuple[str, float]]:
        counter, profile = state.units[unit], state.profile[unit]
        yield "units", 1
        yield f"type:{counter.type}", 1
        yield "strength", float(state.strength(unit)) / self._strength
        yield "defense", float(state.defense(unit)) / self._strength
        yield "move", float(counter.move) / self._move
        yield "damage", state.damage[unit] / counter.kind.hits
        yield "unsupplied", UNSUPPLIED in profile.words
        for status in profile.statuses:
            yield f"status:{status}", 1
        if own and state.at[unit] != OFF_MAP:
            yield "moved", bool(state.spent[unit]) and 1 - _share_left(state, unit)
            yield "fought", bool(state.has_fought[unit])
            if counter.kind.range:
                yield "fuel-used", state.flown[unit] / state.scenario.ticks(counter.kind.range)

    def _mark_selection(self, planes: Floats, state: Position, picker: Picker) -> None:
        if picker.hex is not None:
            planes[self._index["selected:hex"]].flat[picker.hex] = 1
        if picker.verb:
            planes[self._index[f"verb:{picker.verb}"]] = 1
        for fact, amount in () if picker.unit is None else self._facts(state, picker.unit, True):
            planes[self._index[f"selected:{fact}"]] = squashed(amount)


def _share_left(state: Position, unit: int) -> float:
    left = 0 if state.has_moved[unit] else ticks_left(state, unit)
    return left / (left + state.spent[unit])


def _ground_layers(board: Board) -> Iterator[tuple[str, Any]]:
    yield "on-map", board.present
    for name, layer in board.terrain.items():
        yield f"terrain:{name}", layer
    for name, sides in board.hexsides.items():
        for direction, way in enumerate(board.grid.compass):
            yield f"hexside:{name}:{way}", sides[..., direction]
    for name, numbers in board.numbers.items():
        yield f"number:{name}", squashed(np.maximum(numbers, 0), max(int(numbers.max()), 1))
