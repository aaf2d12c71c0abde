"""The scenario that a map's counters, objectives and supply sources make."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sim.formats.bundled import bundled_names
from sim.formats.mapfile.image import path_from
from sim.formats.toml import FORMAT
from sim.grid.geometry import Position
from sim.rules.rules import Rules
from sim.tracing.editor.work import Setup, Unit, Work


def named_units(setup: Setup) -> Iterator[tuple[str, Unit, Position]]:
    counts: Counter[int] = Counter()
    for piece in setup.pieces:
        if piece.unit:
            counts[piece.unit.side] += 1
            yield f"{setup.sides[piece.unit.side]}-{counts[piece.unit.side]}", piece.unit, piece.at


def unknown_features(work: Work, rules: Rules) -> dict[str, list[str]]:
    """The features on the map that the ruleset does not name."""
    groups = {
        "hexes": (work.map.terrain, rules.hex_features),
        "hexsides": (work.map.hexsides, rules.data.hexsides),
    }
    return {
        group: [name for name, layer in layers.items() if name not in known and layer.any()]
        for group, (layers, known) in groups.items()
    }


def scenario_document(work: Work, rules: Rules, map_file: Path) -> dict[str, Any]:
    """For a file beside the map's. Features that the ruleset lacks are declared, with no effect."""
    setup, board = work.setup, work.map
    source = (
        work.rules if work.rules in bundled_names("ruleset") else _as_path(map_file.parent, Path(work.rules))
    )
    unknown = unknown_features(work, rules)
    extra = {
        "numbers": [name for name in board.numbers if name not in rules.number_names],
        "hexes": {name: {} for name in unknown["hexes"]},
        "hexsides": {
            name: {} if name in board.two_sided else {"one_sided": True} for name in unknown["hexsides"]
        },
    }
    extra = {group: names for group, names in extra.items() if names}
    sources = {
        side: hexes
        for number, side in enumerate(setup.sides)
        if (hexes := [board.label(*piece.at) for piece in setup.pieces if piece.source == number])
    }
    points = {
        board.label(*piece.at): _number(piece.points) for piece in setup.pieces if piece.points is not None
    }
    units = [
        {"id": id, "side": setup.sides[unit.side], "type": unit.type, "at": board.label(*at)}
        | {
            key: _number(value)
            for key, value in (("strength", unit.strength), ("move", unit.move))
            if value is not None
        }
        for id, unit, at in named_units(setup)
    ]
    document = {
        "format": FORMAT,
        "name": board.name,
        "rules": {"format": FORMAT, "name": rules.name, "extends": source, **extra} if extra else source,
        "map": map_file.name,
        "sides": list(setup.sides),
        "turns": setup.turns,
        "units": units,
        "control": sources,
        "supply": {side: {"unlimited": hexes} for side, hexes in sources.items()},
        "victory": {"objectives": points} if points else None,
    }
    return {key: value for key, value in document.items() if value}


def _as_path(folder: Path, file: Path) -> str:
    name = path_from(folder, file)
    return name if file.suffix else f"./{name}"


def _number(value: float) -> float:
    return int(value) if value.is_integer() else value
