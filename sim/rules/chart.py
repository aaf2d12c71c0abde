"""Any ruleset as a chart that a player can read, in Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from pydantic import BaseModel

from sim.core.report import Place
from sim.core.words import counted, listed
from sim.rules.battle import Advantage, DiceTable, OtherTable, Result
from sim.rules.calculation import Calculation, groups_of
from sim.rules.effects import Effect
from sim.rules.fighting import Fire, Rounding
from sim.rules.forces import Replacement
from sim.rules.matching import Match
from sim.rules.procedures import Leg, Line, Quota, Reprieve, SpecialMove, SupplySource, Zones
from sim.rules.rows import Ban, BasingLimit, Cited, Modifier, Row
from sim.rules.rules import Rules
from sim.rules.vocabulary import Absence
from sim.rules.wording import effect_text, fee_text, match_text, tests_text

_TITLES = {
    "phases": "Sequence of play",
    "move": "Movement costs",
    "allowance": "Movement allowance",
    "stacking": "Stacking",
    "stacking_cap": "Stacking by kind",
    "ban": "Prohibitions",
    "absent": "Features that lapse",
    "attack": "Attack strength",
    "defense": "Defense strength",
    "attack_bonus": "Added to the attack",
    "defense_bonus": "Added to the defense",
    "fire": "Fire at range",
    "shift": "Column shifts",
    "die": "Die modifiers",
    "output": "Output",
    "special_move": "Special moves",
    "supply": "Supply",
    "basing": "Basing",
    "attrition": "Attrition",
    "oddity": "Warnings about maps",
}
_OTHER_TITLE = "Procedures"
_HEADINGS = ("Row", "Applies where", "Effect", "Exceptions", "Source")
_COMBINING = {"sum": "summed", "product": "multiplied", "highest": "the highest", "lowest": "the lowest"}
_OBSTACLES = {
    "enemy-units": "enemy units",
    "enemy-control": "enemy-controlled hexes",
    "uncontrolled": "hexes its side does not control",
    "zones": "enemy zones of control",
    "contact": "hexes next to the enemy",
    "straits": "shut straits",
}
_MARKUP = re.compile(r"[\\`*|<>\[\]&#~]|\b_|_\b")


def chart_markdown(rules: Rules) -> str:
    """Every rule record, section by section, then the results and attrition tables."""
    titles = [*_TITLES.values(), _OTHER_TITLE]

    def title_of(record: tuple[Place, Cited]) -> str:
        return _TITLES.get(str(record[0][0]), _OTHER_TITLE)

    blocks = []
    for title, found in groupby(sorted(rules.records(), key=lambda r: titles.index(title_of(r))), title_of):
        records = list(found)
        lines = [_line(rules, place, record) for place, record in records]
        blocks += [f"### {title}", _table(_HEADINGS, lines), *_combining(rules, records[0][0][0])]
    for table in rules.tables:
        results = [(name, _result_text(result)) for name, result in table.results.items()]
        blocks += [*_dice_table(table, table.columns), _table(("Result", "Meaning"), results)]
    for events in rules.data.dice.values():
        rolls = [(roll, _value_text(effects)) for roll, effects in events.rows.items()]
        blocks += [
            f"### {_escaped(events.row)} ({events.dice}d{events.faces})",
            _table(("Roll", "Effect"), rolls),
        ]
    for key, when in (("turn_start", "start"), ("turn_end", "end")):
        blocks += [
            _escaped(f"At the {when} of each turn: {_value_text(e)}.")
            for e in [getattr(rules.data, key)]
            if e
        ]
    if attrition := rules.data.attrition:
        blocks += _dice_table(attrition, _factor_ranges(attrition.columns))
        blocks.append("Columns are factors in contact; entries are counters lost / hexes taken.")
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return _MARKUP.sub(r"\\\g<0>", printable)


def _table(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [headings, ["---"] * len(headings), *lines]
    return "\n".join(f"| {' | '.join(map(_escaped, row))} |" for row in rows)


def _line(rules: Rules, place: Place, record: Cited) -> tuple[str, ...]:
    where, exceptions = "", ""
    if isinstance(record, Row):
        where = tests_text(record.when) or "always"
        exceptions = "; ".join(test.why or match_text(test) for test in record.unless)
    if isinstance(record, Modifier) and record.otherwise:
        where = f"{where}, if no other row of its group does".removeprefix("always, ")
    effect, note = _effect(rules, place, record), record.note
    if effect and note:
        effect = f"{effect}. {note}" if note[0].isupper() else f"{effect} ({note})"
    if isinstance(record, OtherTable):
        where = (tests_text(record.when) or "always") + ", if the attacker chooses it" * record.chosen
    return record.row, where, effect or note, exceptions, record.source


def _effect(rules: Rules, place: Place, record: Cited) -> str:
    match record:
        case Modifier():
            nested = {
                "advances": rules.advance_hexes,
                "attrition": rules.attrition_hexes,
                "dice": rules.die,
                "replacements": rules.replacement_points,
            }
            section: Calculation = nested.get(str(place[0])) or getattr(rules, str(place[0]))
            per = f" for each turn {record.per}" if record.per else ""
            return section.effect_text(record) + per + (f" ({record.group})" if record.group else "")
        case Ban():
            return ", ".join(map(record.effect_on, record.bars))
        case BasingLimit():
            held = listed(record.holds or [record.pool])
            return f"bases {record.limit} factor{'s' * (record.limit != 1)} of {held}"
        case Quota():
            measure = "units" if record.counts == "units" else "factors"
            return f"{record.limit} {measure} a turn may arrive, and as many leave"
        case SpecialMove():
            return "; ".join(_special_move_parts(record))
        case Leg():
            length = "any distance" if record.hexes is None else f"up to {record.hexes} hexes"
            length = length if record.points is None else f"up to {record.points} MP"
            posts = [
                f"{verb} at a unit that is {listed(units)}"
                for verb, units in (("starts", record.start_at), ("ends", record.end_at))
                if units
            ]
            zones = rules.data.zones
            ignores_zones = not zones or zones.supply.effect == "none"
            avoid = [name for name in record.avoid if not (name == "zones" and ignores_zones)]
            return "; ".join(
                [length, *posts, *_ends(record), *_line_parts(record.model_copy(update={"avoid": avoid}))]
            )
        case Rounding():
            way = "to the nearest" if record.way == "nearest" else record.way
            what = "the total" if record.each == "total" else f"each {record.each}'s"
            return f"{what} {place[1]} is rounded {way}" + f", but not below {record.minimum}" * bool(
                record.minimum
            )
        case Replacement():
            verb = "regains a step" if place[1] == "restore" else "comes back"
            return f"the unit {verb}, for {counted(record.cost, 'point')}"
        case Fire():
            parts = [f"fires {record.least} to {record.hexes} hexes"]
            parts += ["needs a line of sight"] * record.needs_sight + ["suffers results"] * record.suffers
            return "; ".join(parts)
        case SupplySource():
            return (
                f"{record.level} source" + " for the side that controls it at set-up" * record.held_at_start
            )
        case Reprieve():
            return "not lost to isolation" + (f" up to turn {record.turns} of it" if record.turns else "")
        case Absence():
            return f"counts as no {listed(record.features)}"
        case Advantage():
            return f"adds the attacker's {record.difference} less the defender's to the roll"
        case Zones():
            return "; ".join(_zone_parts(record))
    if "dead_ends" in place:
        return "supply enters the hex but does not leave it"
    return "; ".join(_settings(record)) or ("a warning" if place[0] == "oddity" else "")


def _special_move_parts(move: SpecialMove) -> Iterator[str]:
    yield f'by "{move.id}" in the {move.phase} phase'
    if fee := fee_text(move):
        yield f"costs {fee}" + ", after any march" * move.march
    yield from _ends(move)
    if move.either:
        yield f"starts or ends where {tests_text(move.either)}"
    if move.target != "open":
        yield f"{'must' if move.target == 'enemy' else 'may'} assault an enemy hex, as {move.assault_status}"
    if move.ride:
        yield from _line_parts(move.ride)
        if move.ride.range:
            yield f"within {move.ride.range} hexes"
    if move.status:
        yield f"the unit becomes {move.status}"
    if move.capacity:
        yield f"at most {move.capacity} {'units' if move.counts == 'units' else 'factors'} a turn"


def _ends(line: SpecialMove | Leg) -> list[str]:
    ends = (("starts", line.start), ("ends", line.end))
    return [f"{verb} where {tests_text(tests)}" for verb, tests in ends if tests]


def _line_parts(line: Line) -> Iterator[str]:
    if line.steps:
        yield f"steps: {tests_text(line.steps)}"
    if line.through:
        yield f"goes on only where {tests_text(line.through)}"
    if line.carrier:
        yield f"under the bans on {line.carrier} units"
    if line.avoid:
        yield f"stopped by {listed((_OBSTACLES.get(name, name) for name in line.avoid), 'and')}"


def _zone_parts(zones: Zones) -> Iterator[str]:
    yield f"exerted by {listed(zones.exerted_by or ['all'])} units"
    if zones.ignored_by:
        yield f"ignored by {listed(zones.ignored_by)} units"
    moving = zones.movement
    parts = {
        "entering ends the move": moving.stop,
        "a unit that starts in one cannot move": moving.lock,
        "no step from zone to zone": not moving.zone_to_zone,
        f"+{moving.enter} MP to enter": moving.enter,
        f"+{moving.leave} MP to leave": moving.leave,
        "supply enters but does not leave": zones.supply.effect == "dead-end",
        "closed to supply": zones.supply.effect == "closed",
        "closed to retreats": zones.retreat.closed,
    }
    yield from (text for text, holds in parts.items() if holds)
    if cancelled := [
        name for name in ("movement", "supply", "retreat") if getattr(zones, name).friends_cancel
    ]:
        yield f"a friendly unit cancels it for {listed(cancelled, 'and')}"


def _settings(record: BaseModel) -> Iterator[str]:
    """Whatever else the ruleset sets, by its key. Rows and tables inside it have their own lines."""
    for name in type(record).model_fields:
        value = getattr(record, name)
        is_shown_elsewhere = name in (*Row.model_fields, "rows", "columns", "results") or name.endswith(
            "_row"
        )
        if name in record.model_fields_set and not is_shown_elsewhere and (text := _value_text(value)):
            yield f"{name.replace('_', ' ')}: {text}"


def _value_text(value: Any) -> str:
    items = value if isinstance(value, list) else [value]
    if not items or value is None:
        return "none"
    if isinstance(items[0], Cited):
        return ""
    if isinstance(items[0], Effect):
        return "; ".join(map(effect_text, items))
    if isinstance(items[0], Match):
        return tests_text(items)
    if isinstance(value, BaseModel):
        return f"({'; '.join(_settings(value))})"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_value_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_value_text, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _combining(rules: Rules, section: object) -> list[str]:
    total = next((total for name, total in rules.data.totals.items() if name == section), None)
    if total is None:
        return []
    used = {row.group or row.effect for row in getattr(rules.data, str(section))}
    groups = [
        f"{g.name} ({_COMBINING.get(g.combine, g.combine)})" for g in groups_of(total) if g.name in used
    ]
    least = "" if total.minimum is None else f" The result is never below {total.minimum}."
    return [_escaped(f"Groups of rows count in this order: {', '.join(groups)}.{least}")]


def _dice_table(table: DiceTable, columns: Sequence[str]) -> list[str]:
    rolls = sorted(table.rows, key=int)
    heading = f"### {_escaped(table.row)} ({table.source}; {table.dice}d{table.faces})"
    return [heading, _table(["Roll", *columns], ([roll, *table.rows[roll]] for roll in rolls))]


def _factor_ranges(least: Sequence[int]) -> list[str]:
    return [*(f"{low}-{high - 1}" for low, high in pairwise(least)), f"{least[-1]}+"]


def _result_text(result: Result) -> str:
    return result.note or "; ".join(_settings(result)) or "no effect"
