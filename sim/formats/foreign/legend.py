"""The legend: which terrain each of the source's tiles stands for."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import PlainValidator

from sim.board import Board
from sim.board.board import Layer
from sim.core.hints import nearest
from sim.core.report import Report
from sim.core.schema import Record, as_list, parse
from sim.formats.foreign.source import Source
from sim.formats.limits import check_layers
from sim.formats.toml import check_format, read_toml, toml_text

_MOST_REPORTED = 50
_HEADING = """\
# A legend for `hexsim map import --legend`. Give each tile the terrain it stands for:
# one name, a list of names, or [] for none. Tiles may share a name.
format = 1

[tiles]
"""


def _terrain_names(value: object) -> Any:
    names = as_list(value)
    if not (isinstance(names, list) and all(isinstance(name, str) and name.strip() for name in names)):
        raise ValueError(f"should be a terrain name, a list of names, or [], but is {repr(value)[:60]}")
    return names


class LegendFile(Record):
    format: int
    tiles: dict[str, Annotated[list[str], PlainValidator(_terrain_names)]]
    meta: dict[str, Any] | None = None


def keep_names(source: Source) -> Board:
    board = _with_terrain(source, {tile: [tile] for tile in source.tiles})
    return replace(board, meta={**board.meta, "looks": source.looks}) if source.looks else board


def draft_legend(source: Source) -> str | None:
    """A legend that changes nothing until it is edited."""
    if source.ours.issuperset(source.tiles):
        return None
    lines = []
    for tile, spots in source.tiles.items():
        if len(spots):
            count = "1 hex" if len(spots) == 1 else f"{len(spots):,} hexes"
            entry = toml_text({tile: tile}).strip()
            lines.append(f"{entry}  # {count}, such as {_first_label(source, tile)}\n")
    return _HEADING + "".join(lines)


def apply_legend(source: Source, path: Path) -> Board:
    table, report = read_toml(path)
    legend = parse(LegendFile, table, report) if check_format(table, report) else None
    report.raise_errors()
    assert legend is not None
    _report_missing(source, legend.tiles, report)
    report.raise_errors()
    return _with_terrain(source, {tile: [tile] for tile in source.ours} | legend.tiles)


def _report_missing(source: Source, legend: Mapping[str, list[str]], report: Report) -> None:
    missing = [tile for tile in source.tiles if tile not in legend and tile not in source.ours]
    for tile in missing[:_MOST_REPORTED]:
        cause = f"no entry for {tile!r}, which {source.path.name} has at {_first_label(source, tile)}"
        closest = nearest(tile, legend)
        report.error(cause if closest is None else f"{cause}; the nearest key is {closest!r}", "tiles")
    if len(missing) > _MOST_REPORTED:
        report.error(f"{len(missing) - _MOST_REPORTED:,} more tiles have no entry", "tiles")


def _first_label(source: Source, tile: str) -> str:
    return source.board.label(*divmod(int(source.tiles[tile].min()), source.board.grid.columns))


def _with_terrain(source: Source, legend: Mapping[str, list[str]]) -> Board:
    board = source.board
    names = dict.fromkeys(name for tile in source.tiles for name in legend[tile])
    check_layers(board.present.size, len(names), source.path)
    terrain: dict[str, Layer] = {name: np.zeros(board.grid.shape, bool) for name in names}
    for tile, spots in source.tiles.items():
        for name in legend[tile]:
            terrain[name].put(spots, True)
    return replace(board, terrain=terrain)
