"""Building a board from a map's table, with every fault reported."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board
from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.bundled import relative_path
from sim.formats.limits import check_layers, check_map_size
from sim.formats.listed import Listed
from sim.formats.mapfile.hexsides import HexsideReader, compass_point, direction_named
from sim.formats.mapfile.image import image_from_table
from sim.formats.mapfile.labels import labels_from_table
from sim.formats.mapfile.pictures import Drawn, read_number_lines, read_picture
from sim.formats.mapfile.schema import MapTable, Vocabulary, usable_part
from sim.grid import Grid
from sim.grid.geometry import Position

_KINDS = {"hexes": "hex feature", "hexsides": "hexside feature", "numbers": "number", "regions": "region"}

Layers = dict[str, NDArray[Any]]


def board_from_table(
    table: dict[str, Any],
    report: Report,
    folder: Path | None = None,
    vocabulary: Vocabulary | None = None,
    encoding: str | None = None,
) -> Board | None:
    """The board without its faulty parts, which go in the report; None if its geometry is unusable."""
    keys = usable_part(table, report)
    if keys is None or not check_map_size(keys.columns, keys.rows, report.under("columns")):
        return None
    grid = Grid(keys.grid, keys.columns, keys.rows, keys.shifted)
    labels = labels_from_table(keys.labels, grid, report.under("labels"))
    if labels is None:
        return None
    board = Board(grid, labels, np.ones(grid.shape, bool), keys.name, meta=keys.meta)
    board = _Reader(keys, board, report, folder, vocabulary, keys.encoding or encoding).read()
    image = keys.image and image_from_table(keys.image, grid, folder, report.under("image"))
    return replace(board, image=replace(image, printed=dict(board.terrain))) if image else board


@dataclass
class _Reader:
    keys: MapTable
    board: Board
    report: Report
    folder: Path | None
    vocabulary: Vocabulary | None
    encoding: str | None

    def read(self) -> Board:
        drawn = list(self._drawn())
        self._read_places_and_outline(drawn)
        listed = {group: self._listed(group) for group in ("hexes", "hexsides", "regions")}
        layers = self._empty_layers(listed, drawn)
        if layers is None:
            return self.board
        for symbol in drawn:
            self._paint(symbol, layers)
        for group in ("hexes", "regions"):
            self._mark_hexes(listed[group], layers[group])
        self._mark_hexsides(listed["hexsides"], layers["hexsides"])
        self._read_numbers(layers["numbers"])
        return replace(
            self.board,
            terrain=layers["hexes"],
            two_sided=self._mirror(layers["hexsides"]),
            hexsides=layers["hexsides"],
            regions=layers["regions"],
            numbers=layers["numbers"],
        )

    def _drawn(self) -> Iterator[Drawn]:
        for index, picture in enumerate(self.keys.pictures):
            yield from read_picture(picture, self.board.grid, self.report.under("pictures", index))

    def _find(self, label: object, report: Report, *place: str | int) -> Position | None:
        position = self.board.find(label) if isinstance(label, str) else None
        if position is None:
            quotes = "a label goes in quotes: " if isinstance(label, int) else ""
            report.error(quotes + self.board.why_unknown(label), *place)
        return position

    def _listed(self, group: str) -> list[Listed]:
        given, report = getattr(self.keys, group), self.report.under(group)
        if isinstance(given, str):
            from sim.formats.sheets.map_lists import read_map_list  # sheets are slow to import

            known = getattr(self.vocabulary, group, None)
            path = relative_path(given, self.folder)
            return read_map_list(group, path, report, self.board, known, self.encoding)
        if group == "places":
            return [Listed(name, [label], report.under(name)) for name, label in given.items()]
        return [Listed(name, items, report.under(name), numbered=True) for name, items in given.items()]

    def _read_places_and_outline(self, drawn: list[Drawn]) -> None:
        places: dict[str, Position] = {}
        reports: dict[str, Report] = {}
        for name, (label,), report, _ in self._listed("places"):
            position = self._find(label, report)
            if position and not name.strip():
                report.error("a place needs a name")
            elif name.casefold() in reports:
                report.error(f"the place {name!r} is named twice (letter case does not count)")
            elif position and self.board.find(name) not in (None, position):
                report.error(f"{name!r} is the label of another hex, so it cannot name a place")
            elif position:
                places[name], reports[name.casefold()] = position, report
        self.board = replace(self.board, places=places)
        present = self._present(drawn)
        for name in [name for name, position in places.items() if not present[position]]:
            reports[name.casefold()].error(
                f"hex {self.board.label(*places.pop(name))!r} is absent from the map"
            )
        self.board = replace(self.board, present=present, places=places)

    def _present(self, drawn: list[Drawn]) -> NDArray[np.bool_]:
        present = self.board.present.copy()
        for index, label in enumerate(self.keys.absent):
            if position := self._find(label, self.report, "absent", index):
                present[position] = False
        for symbol in drawn:
            if symbol.symbol.absent:
                present[symbol.rows, symbol.columns] = False
        if not present.any():
            self.report.error("every hex is absent", "absent")
        return present

    def _empty_layers(self, listed: dict[str, list[Listed]], drawn: list[Drawn]) -> dict[str, Layers] | None:
        grid = self.board.grid
        names = {group: self._names(group, listed.get(group, []), drawn) for group in _KINDS}
        count = sum(map(len, names.values()))
        depth = count + len(names["hexsides"]) * (grid.directions - 1) + len(names["numbers"]) * 3
        if not check_layers(grid.rows * grid.columns, count, self.report, bytes_per_hex=depth):
            return None
        shapes = {"hexsides": (*grid.shape, grid.directions)}
        return {
            group: {
                name: np.zeros(shapes.get(group, grid.shape), np.int32 if group == "numbers" else bool)
                for name in names[group]
            }
            for group in _KINDS
        }

    def _names(self, group: str, listed: list[Listed], drawn: list[Drawn]) -> list[str]:
        """The layers of a group, without those that the ruleset does not know."""
        uses = [(name, symbol.report) for symbol in drawn for name in getattr(symbol.symbol, group)]
        uses += [(entry.name, entry.report) for entry in listed]
        if group == "numbers":
            uses += [(name, self.report.under(group, name)) for name in self.keys.numbers]
        known = getattr(self.vocabulary, group, None)
        causes = {
            name: self._why_unknown(group, name, known)
            for name in dict(uses)
            if known is not None and name not in known
        }
        for name, report in uses:
            if name in causes:
                report.error(causes[name])
        return [name for name in dict(uses) if name not in causes]

    def _why_unknown(self, group: str, name: str, known: Collection[str]) -> str:
        other = {"hexes": "hexsides", "hexsides": "hexes"}.get(group, "")
        if name in getattr(self.vocabulary, other, ()):
            cause = f"{name!r} is a {_KINDS[other]} in the ruleset; list it under `{other}`"
            return f"{cause}, or make it a {_KINDS[group]} there (in a chart, with a Kind column)"
        return unknown(_KINDS[group], name, known)

    def _paint(self, drawn: Drawn, layers: dict[str, Layers]) -> None:
        symbol, board = drawn.symbol, self.board
        on_map = board.present[drawn.rows, drawn.columns]
        rows, columns = drawn.rows[on_map], drawn.columns[on_map]
        for group in ("hexes", "regions", "numbers"):
            for name in layers[group].keys() & getattr(symbol, group):
                layers[group][name][rows, columns] = symbol.numbers[name] if group == "numbers" else True
        for name, points in symbol.hexsides.items():
            for point in dict.fromkeys(map(compass_point, points)):
                direction = direction_named(board.grid, point, drawn.report)
                if direction is None or name not in layers["hexsides"]:
                    continue
                inside = board.has_neighbour[rows, columns, direction]
                layers["hexsides"][name][rows[inside], columns[inside], direction] = True
                if not inside.all():
                    label = board.label(int(rows[inside.argmin()]), int(columns[inside.argmin()]))
                    drawn.report.error(f"no hex lies {point} of {label}, so it has no such hexside")

    def _mark_hexes(self, listed: list[Listed], layers: Layers) -> None:
        for entry in listed:
            for index, label in enumerate(entry.items):
                position = self._find(label, entry.report, *entry.place(index))
                if position and entry.name in layers:
                    layers[entry.name][position] = True

    def _mark_hexsides(self, listed: list[Listed], layers: Layers) -> None:
        reader = HexsideReader(self.board)
        for entry in listed:
            for index, item in enumerate(entry.items):
                for hexside in reader.read(item, entry.report.under(*entry.place(index))):
                    if entry.name in layers:
                        layers[entry.name][hexside] = True
        reader.finish()

    def _read_numbers(self, layers: Layers) -> None:
        for name, given in self.keys.numbers.items():
            report = self.report.under("numbers", name)
            if isinstance(given, dict):
                for label, number in given.items():
                    if (position := self._find(label, report, label)) and name in layers:
                        layers[name][position] = number
            elif (values := read_number_lines(given, self.board.grid, report)) is not None and name in layers:
                np.copyto(layers[name], values, where=self.board.present & (values != 0))

    def _mirror(self, hexsides: Layers) -> frozenset[str]:
        known = self.vocabulary.hexsides if self.vocabulary else hexsides.keys()
        for index, name in enumerate(self.keys.two_sided):
            if name in hexsides:
                hexsides[name] |= self.board.mirrored(hexsides[name])
            elif name not in known:
                self.report.error(unknown(_KINDS["hexsides"], name, known), "two_sided", index)
        return frozenset(hexsides.keys() & self.keys.two_sided)
