"""What is in a position."""

from fractions import Fraction
from typing import Any

from sim.cli.answers.maps import map_record, map_size
from sim.cli.answers.words import figure, place
from sim.cli.common import print_table, say, wrapped
from sim.core.words import counted
from sim.game.questions import Questions, position_of
from sim.web.english import verdict_text

_MOST_OBJECTIVES = 30


def position_record(source: Questions) -> dict[str, Any]:
    scenario, board, control = position_of(source).scenario, source.board, source.control
    holders = (*source.sides, None)
    return {
        "name": source.name,
        "description": scenario.description,
        "rules": scenario.rules.data.name,
        "sides": source.sides,
        "turn": source.turn,
        "turns": source.turns,
        "phase": source.phase,
        "verdict": source.verdict,
        "map": map_record(board),
        "objectives": [
            {"hex": label, "points": Fraction(points), "side": holders[control[board.index(label)]]}
            for label, points in source.objectives.items()
        ],
        "units": [
            vars(unit) | {key: Fraction(getattr(unit, key)) for key in ("strength", "defense", "move")}
            for unit in source.units.values()
        ],
    }


def print_position(source: Questions) -> None:
    record, grid = position_record(source), source.board.grid
    say(wrapped(f"{source.name}: {record['rules']}, {map_size(grid.columns, grid.rows, grid.kind)}"))
    if record["description"]:
        say(wrapped(record["description"]))
    moment = f"Turn {source.turn} of {source.turns}: {source.phasing_side} {source.phase}"
    say(wrapped(verdict_text(source.verdict, source.sides) or moment))
    if 0 < len(objectives := record["objectives"]) <= _MOST_OBJECTIVES:
        say()
        rows = [
            (place(source, each["hex"]), figure(each["points"]), each["side"] or "") for each in objectives
        ]
        print_table(("Objective", "Points", "Held by"), rows, right={"Points"})
    elif objectives:
        say(f"\n{counted(len(objectives), 'hex')} score points; --json lists them.")
    for side in source.sides:
        units = [unit for unit in record["units"] if unit["side"] == side]
        hidden = position_of(source).viewer not in (None, source.sides.index(side))
        say(f"\n{side}: {counted(len(units), 'unit')}{' in sight' * hidden}")
        if units:
            headings = ("Unit", "Type", "Strength", "Move", "Hex")
            print_table(headings, [_unit_row(source, unit) for unit in units], right={"Strength", "Move"})


def _unit_row(source: Questions, unit: dict[str, Any]) -> tuple[str, ...]:
    strength = figure(unit["strength"])
    if unit["defense"] != unit["strength"]:
        strength += f", defends {figure(unit['defense'])}"
    notes = [
        place(source, unit["at"]),
        *unit["status"],
        f"aboard {unit['aboard']}" if unit["aboard"] else "",
        f"damage {unit['damage']}" if unit["damage"] else "",
        {"none": "out of supply", "limited": "limited supply"}.get(unit["supply"], ""),
    ]
    return unit["id"], unit["type"], strength, figure(unit["move"]), ", ".join(filter(None, notes))
