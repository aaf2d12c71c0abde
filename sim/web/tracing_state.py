"""What the tracing page is told. A hex is its number, counted along the rows; a hexside adds a direction."""

import io
from base64 import b64encode
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from sim.board.board import Layer
from sim.check.lines import find_breaks
from sim.core.report import Report
from sim.draw import Counter, Looks, parse_looks, side_colours
from sim.draw.looks import HexLook, HexsideLook, ground_colour, resolve
from sim.draw.markup import numeral
from sim.grid.geometry import Position
from sim.rules.rules import Rules
from sim.tracing.editor.scenario import named_units
from sim.tracing.editor.session import Session
from sim.tracing.editor.work import Work
from sim.tracing.filling import CLEAR, doubts_of
from sim.tracing.placing import outline, steps
from sim.tracing.suggesting import is_two_sided, own_looks
from sim.web.pictures import Json, face

_DOUBTFUL = 0.5
_MOST_LISTED = 200


def setting(session: Session) -> Json:
    """What never changes."""
    picture = None
    if scan := session.context.scan:
        scan.pixels.save(data := io.BytesIO(), "JPEG", quality=88)
        picture = {"size": scan.size, "url": f"data:image/jpeg;base64,{b64encode(data.getvalue()).decode()}"}
    rulesets = [[key, rules.name or Path(key).stem] for key, rules in session.context.rulesets.items()]
    return {"picture": picture, "rulesets": rulesets, "file": str(session.files.path)}


def state(session: Session) -> Json:
    work, rules = session.work, session.rules
    board, grid = work.board, work.board.grid
    by_rules = parse_looks(dict(rules.data.looks), Report()) if rules else None
    looks = own_looks(board) + ([by_rules] if by_rules else [])

    def number(at: Position) -> int:
        return at[0] * grid.columns + at[1]

    doubts = doubts_of(board, work.offered, _DOUBTFUL)
    return {
        "revision": session.revision,
        "notice": session.notice,
        "undo": bool(session.past),
        "redo": bool(session.future),
        "learning": session.wants_suggestions,
        "name": board.name,
        "rules": work.rules if rules else "",
        "grid": {
            **{key: getattr(grid, key) for key in ("kind", "shifted", "rows", "columns")},
            "matrix": work.matrix.tolist(),
            "pitch": work.placement.pitch,
            "outline": outline(grid.kind).tolist(),
            "steps": steps(grid).tolist(),
            "hexes": _marked(board.present),
        },
        "labels": [board.labels.label(row, column) for row, column in np.ndindex(grid.shape)],
        "typed": [[number(at), text] for at, text in work.typed.items()],
        "pins": [number(at) for at in work.pins],
        "ground": ground_colour(looks),
        "terrain": list(_terrain(work, rules, looks)),
        "hexsides": list(_hexsides(work, rules, looks)),
        "regions": [{"name": name, "confirmed": _marked(layer)} for name, layer in board.regions.items()],
        "places": [[number(at), name] for name, at in board.places.items()],
        "doubts": [
            {"hex": number(d.hex), "name": d.feature, "direction": d.direction} for d in doubts[:_MOST_LISTED]
        ],
        "doubtCount": len(doubts),
        "findings": list(_findings(work, rules, looks))[:_MOST_LISTED],
        "sides": [
            {"name": side, "colour": colour} for side, colour in side_colours(work.setup.sides).items()
        ],
        "turns": work.setup.turns,
        "types": [
            {"name": name, "strength": float(type.strength), "move": float(type.move)}
            for name, type in (rules.data.types.items() if rules else ())
        ],
        "units": [{"hex": number(at), "face": drawn} for at, drawn in _counters(work, rules)],
        "objectives": [[number(p.at), p.points] for p in work.setup.pieces if p.points is not None],
        "sources": [[number(p.at), p.source] for p in work.setup.pieces if p.source is not None],
    }


def _marked(layer: Layer | None) -> list[Any]:
    return [] if layer is None else np.flatnonzero(layer).tolist()


def _terrain(work: Work, rules: Rules | None, looks: list[Looks]) -> Iterator[Json]:
    used = [name for name, layer in work.board.terrain.items() if layer.any()]
    names = dict.fromkeys([CLEAR, *used, *(rules.data.hexes if rules else ())])
    found = resolve(HexLook, names, looks)
    for name in names:
        look = found[name]
        yield {
            "name": name,
            "fill": look.fill,
            "colour": look.colour,
            "z": look.z,
            "confirmed": _marked(work.board.terrain.get(name)),
            "suggested": _marked(work.offered.terrain.get(name)),
        }


def _hexsides(work: Work, rules: Rules | None, looks: list[Looks]) -> Iterator[Json]:
    board = work.board
    used = [name for name, layer in board.hexsides.items() if layer.any()]
    names = dict.fromkeys([*used, *(rules.data.hexsides if rules else ())])
    found = resolve(HexsideLook, names, looks)
    for name in names:
        known = rules.data.hexsides.get(name) if rules else None
        yield {
            "name": name,
            "colour": found[name].colour,
            "course": "across" if found[name].course == "across" else "along",
            "oneSided": known.one_sided if known else not is_two_sided(name, board),
            "settled": name in work.settled,
            "confirmed": _marked(board.hexsides.get(name)),
            "suggested": _marked(work.offered.hexsides.get(name)),
        }


def _findings(work: Work, rules: Rules | None, looks: list[Looks]) -> Iterator[Json]:
    grid, breaks = work.board.grid, find_breaks(work.map, rules, looks)
    for name, _, missing in (*breaks.in_winding, *breaks.in_routes):
        sides = [
            int(
                np.ravel_multi_index(
                    (*grid.position(one), grid.direction_of[other - one]), (*grid.shape, grid.directions)
                )
            )
            for one, other in missing
            if min(grid.position(one) + grid.position(other)) >= 0
        ]
        # The user has already said that a refused hexside is no gap.
        if sides and not (name in work.refused and work.refused[name].ravel()[sides].any()):
            yield {"name": name, "sides": sides}


def _counters(work: Work, rules: Rules | None) -> Iterator[tuple[Position, str]]:
    sides = work.setup.sides
    for id, unit, at in named_units(work.setup):
        type = rules.data.types.get(unit.type) if rules else None
        factors = (
            getattr(type, key, 1) if (own := getattr(unit, key)) is None else own
            for key in ("strength", "move")
        )
        written = "-".join(numeral(Fraction(factor).limit_denominator(100)) for factor in factors)
        yield at, face(Counter(id, sides[unit.side], (type and type.symbol) or unit.type, written, ""), sides)
