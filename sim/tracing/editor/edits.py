"""Each change that the page can ask for. A hex is its row and column."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from sim.board import Board
from sim.board.board import Layer
from sim.core.errors import InputError
from sim.formats.images import Scan
from sim.grid import Labels
from sim.grid.geometry import Kind, Position
from sim.rules.rules import Rules
from sim.tracing.editor import framing
from sim.tracing.editor.work import Frozen, Name, Piece, Setup, Work
from sim.tracing.filling import CLEAR
from sim.tracing.labelling import labels_through, tidy
from sim.tracing.suggesting import drawn_course

_MOST_FEATURES = 500
_Index = Annotated[int, Field(ge=-100_000, le=100_000)]
_Hex = tuple[_Index, _Index]
_Pixel = Annotated[float, Field(ge=-100_000, le=100_000)]
_Text = Annotated[str, Field(max_length=200)]


@dataclass(frozen=True)
class Context:
    """`rulesets` are those that the page may choose."""

    scan: Scan | None
    rulesets: Mapping[str, Rules]

    @property
    def picture(self) -> Scan:
        if self.scan is None:
            raise InputError.of("this map has no picture")
        return self.scan


def _on_map(board: Board, hex: Position) -> Position:
    if not (board.grid.contains(*hex) and board.present[hex]):
        raise InputError.of("that hex is not in the playing area")
    return hex


def _hex_layer(board: Board, hexes: list[Position]) -> Layer:
    layer = np.zeros(board.grid.shape, bool)
    for hex in hexes:
        layer[_on_map(board, hex)] = True
    return layer


def _with(layers: Mapping[str, Layer], name: str, layer: Layer) -> dict[str, Layer]:
    if name not in layers and len(layers) >= _MOST_FEATURES:
        raise InputError.of(f"the limit is {_MOST_FEATURES} features of a kind")
    return {**layers, name: layer}


def _confirming(work: Work, hexes: Layer) -> dict[str, Layer]:
    offered = work.offered.terrain
    return {name: layer | (hexes & offered.get(name, False)) for name, layer in work.board.terrain.items()}


def _with_course(work: Work, name: str, course: str) -> Work:
    """The map's own looks record a course that the name does not suggest."""
    if (drawn_course(name, work.board) == "across") == (course == "across"):
        return work
    looks = work.board.meta.get("looks", {})
    own = looks.get("hexsides", {}) | {name: {"course": course}}
    return work.with_board(meta={**work.board.meta, "looks": looks | {"hexsides": own}})


class PaintHexes(Frozen):
    """`set` replaces a hex's terrain, and `add` confirms what it shows and adds to that."""

    do: Literal["terrain"]
    name: Name
    hexes: list[_Hex]
    how: Literal["set", "add", "erase"] = "set"

    def applied(self, work: Work, context: Context) -> Work:
        hexes = _hex_layer(work.board, self.hexes)
        terrain = _confirming(work, hexes) if self.how == "add" else dict(work.board.terrain)
        for name in terrain.keys() & ({CLEAR} if self.how == "add" else terrain.keys()):
            terrain[name] = terrain[name] & ~hexes
        if self.how != "erase":
            terrain = _with(terrain, self.name, hexes | terrain.get(self.name, False))
        return work.with_board(terrain=terrain)


class PaintHexsides(Frozen):
    """A one-sided feature belongs to the first hex of each pair. `course` is for a name of the user's own."""

    do: Literal["hexsides"]
    name: Name
    sides: list[tuple[_Hex, _Hex]]
    erase: bool = False
    course: Literal["along", "across"] | None = None

    def applied(self, work: Work, context: Context) -> Work:
        if self.name not in work.board.hexsides:
            work = self._introduced(work, context.rulesets.get(work.rules))
        board, name = work.board, self.name
        sides = np.zeros_like(board.has_neighbour)
        for one, other in self.sides:
            direction = board.grid.direction(_on_map(board, one), _on_map(board, other))
            if direction is None:
                raise InputError.of("those hexes do not touch")
            sides[(*one, direction)] = True
        both = sides | board.mirrored(sides)
        had, refused = board.hexsides.get(name, sides & False), work.refused.get(name, sides & False)
        layer = had & ~both if self.erase else had | (both if name in board.two_sided else sides)
        work = replace(
            work, refused={**work.refused, name: refused | both if self.erase else refused & ~both}
        )
        return work.with_board(hexsides=_with(board.hexsides, name, layer))

    def _introduced(self, work: Work, rules: Rules | None) -> Work:
        board, name = work.board, self.name
        work = _with_course(work, name, self.course) if self.course else work
        known = rules.data.hexsides.get(name) if rules else None
        one_sided = known.one_sided if known else drawn_course(name, board) == "inside"
        return work if one_sided else work.with_board(two_sided=board.two_sided | {name})


class PaintRegion(Frozen):
    do: Literal["region"]
    name: Name
    hexes: list[_Hex]
    erase: bool = False

    def applied(self, work: Work, context: Context) -> Work:
        regions, hexes = work.board.regions, _hex_layer(work.board, self.hexes)
        had = regions.get(self.name, hexes & False)
        layer = had & ~hexes if self.erase else had | hexes
        changed = _with(regions, self.name, layer)
        return work.with_board(
            regions={n: each for n, each in changed.items() if n != self.name or layer.any()}
        )


class Rename(Frozen):
    """To a name that is in use, it joins the two features."""

    do: Literal["rename"]
    group: Literal["terrain", "hexsides", "regions"]
    name: Name
    to: Name

    def applied(self, work: Work, context: Context) -> Work:
        board, name, to = work.board, self.name, self.to
        if name not in (layers := getattr(board, self.group)):
            raise InputError.of(f"nothing has been painted as {name!r} yet")
        if self.group == "hexsides":
            if to not in layers:
                course = "across" if drawn_course(name, board) == "across" else "along"
                work = _with_course(work, to, course)
                work = replace(work, settled=work.settled | {to} if name in work.settled else work.settled)
            two_sided = (
                board.two_sided | {to} if name in board.two_sided and to not in layers else board.two_sided
            )
            work = replace(work, refused=self._renamed(work.refused)).with_board(two_sided=two_sided)
        return work.with_board(**{self.group: self._renamed(layers)})

    def _renamed(self, layers: Mapping[str, Layer]) -> dict[str, Layer]:
        renamed: dict[str, Layer] = {}
        for name, layer in layers.items():
            new = self.to if name == self.name else name
            renamed[new] = layer | renamed.get(new, False)
        return renamed


class NamePlace(Frozen):
    """It replaces the hex's first name. With no name, that is only removed."""

    do: Literal["place"]
    hex: _Hex
    name: _Text

    def applied(self, work: Work, context: Context) -> Work:
        board, name = work.board, tidy(self.name)
        old = board.place_names.get(board.grid.cell(*_on_map(board, self.hex)))
        if name and (other := board.find(name)) not in (None, self.hex):
            raise InputError.of(f"{name!r} already stands for hex {board.label(*other or self.hex)}")
        places = {
            each: at
            for each, at in board.places.items()
            if each != old and each.casefold() != name.casefold()
        }
        return work.with_board(places=places | ({name: self.hex} if name else {}))


class Confirm(Frozen):
    """Takes some hexes as suggested; or, with none, every suggestion on the map."""

    do: Literal["confirm"]
    hexes: list[_Hex] | None = None

    def applied(self, work: Work, context: Context) -> Work:
        board = work.board
        if self.hexes is not None:
            return work.with_board(terrain=_confirming(work, _hex_layer(board, self.hexes)))
        terrain, whole = _confirming(work, board.present), work.map
        board = replace(board, terrain=terrain, hexsides=whole.hexsides, two_sided=whole.two_sided)
        return replace(work, board=board, settled=frozenset(board.hexsides))


class Reopen(Frozen):
    """Asks for suggestions again, or no longer: for a hexside feature or, with no name, for clear hexes."""

    do: Literal["reopen"]
    name: Name | None = None
    open: bool = True

    def applied(self, work: Work, context: Context) -> Work:
        if self.name is None:
            return work.with_board(
                terrain={n: layer for n, layer in work.board.terrain.items() if n != CLEAR}
            )
        return replace(work, settled=work.settled - {self.name} if self.open else work.settled | {self.name})


class TypeLabel(Frozen):
    """With no text, it forgets the labels typed so far."""

    do: Literal["label"]
    hex: _Hex
    text: Annotated[str, Field(max_length=40)]

    def applied(self, work: Work, context: Context) -> Work:
        board, text = work.board, tidy(self.text)
        typed = {**work.typed, _on_map(board, self.hex): text} if text else {}
        if len(typed) < 2:
            return replace(work, typed=typed)
        labels = labels_through(board.grid, typed)
        for name, at in board.places.items():
            if (other := labels.parse(name)) and other != at and board.grid.contains(*other):
                raise InputError.of(
                    f"the place {name!r} would have the label of another hex; rename it first"
                )
        return replace(work, typed=typed, labelled=True).with_board(labels=labels)


class Trim(Frozen):
    do: Literal["area"]
    hexes: list[_Hex]
    erase: bool

    def applied(self, work: Work, context: Context) -> Work:
        hexes = framing.hexes_of(work.board)
        return framing.with_hexes(work, hexes - {*self.hexes} if self.erase else hexes | {*self.hexes})


class Pin(Frozen):
    do: Literal["pin"]
    hex: _Hex
    pixel: tuple[_Pixel, _Pixel]

    def applied(self, work: Work, context: Context) -> Work:
        return framing.pinned(work, {**work.pins, _on_map(work.board, self.hex): self.pixel})


class Refit(Frozen):
    do: Literal["snap", "cover", "unpin"]

    def applied(self, work: Work, context: Context) -> Work:
        if self.do == "unpin":
            return replace(work, pins={})
        return (framing.snapped_to_lines if self.do == "snap" else framing.covering)(work, context.picture)


class NewGrid(Frozen):
    do: Literal["grid"]
    kind: Kind

    def applied(self, work: Work, context: Context) -> Work:
        old, fit = work.board, framing.plain_grid(self.kind, context.picture.size)
        layers = (*old.terrain.values(), *old.hexsides.values(), *old.regions.values(), *old.numbers.values())
        if any(layer.any() for layer in layers) or old.places or work.setup.pieces:
            raise InputError.of("the kind of grid can be changed only before anything is painted on it")
        grid = fit.placement.grid
        board = Board(grid, Labels.default(grid), fit.present, old.name, meta=old.meta, image=old.image)
        return Work(board, fit.placement.matrix, labelled=False, rules=work.rules, setup=work.setup)


class Settings(Frozen):
    do: Literal["settings"]
    name: _Text | None = None
    rules: str | None = None
    sides: list[Name] | None = Field(None, min_length=1, max_length=4)
    turns: int | None = Field(None, ge=1, le=1_000_000)

    def applied(self, work: Work, context: Context) -> Work:
        if self.rules and self.rules not in context.rulesets:
            raise InputError.of("that ruleset is not on offer; name it with --rules")
        sides, setup = tuple(self.sides or work.setup.sides), work.setup
        if len({side.casefold() for side in sides}) < len(sides):
            raise InputError.of("two sides cannot have one name")
        if any(
            (piece.unit.side if piece.unit else piece.source or 0) >= len(sides) for piece in setup.pieces
        ):
            raise InputError.of(f"take {setup.sides[-1]}'s counters and supply sources off the map first")
        setup = Setup(sides=sides, turns=self.turns or setup.turns, pieces=setup.pieces)
        work = replace(work, setup=setup, rules=work.rules if self.rules is None else self.rules)
        return work if self.name is None else work.with_board(name=tidy(self.name))


class Place(Frozen):
    """Units stack, and any other piece replaces its like. To erase is to take off the topmost like piece."""

    do: Literal["piece"]
    pieces: list[Piece]
    erase: bool = False

    def applied(self, work: Work, context: Context) -> Work:
        pieces = list(work.setup.pieces)
        for new in self.pieces:
            _on_map(work.board, new.at)
            if [new.unit, new.points, new.source].count(None) != 2:
                raise InputError.of("a piece is one of a unit, an objective and a supply source")
            if (new.unit.side if new.unit else new.source or 0) >= len(work.setup.sides):
                raise InputError.of("there is no such side")
            kind = (new.at, new.unit is None, new.source)
            alike = [
                n for n, piece in enumerate(pieces) if (piece.at, piece.unit is None, piece.source) == kind
            ]
            if alike and (self.erase or not new.unit):
                del pieces[alike[-1]]
            if not self.erase:
                pieces.append(new)
        return replace(work, setup=work.setup.model_copy(update={"pieces": tuple(pieces)}))


Edit = Annotated[
    PaintHexes
    | PaintHexsides
    | PaintRegion
    | Rename
    | NamePlace
    | Confirm
    | Reopen
    | TypeLabel
    | Trim
    | Pin
    | Refit
    | NewGrid
    | Settings
    | Place,
    Field(discriminator="do"),
]
