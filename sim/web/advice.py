"""Answers to the page's questions about a unit and its route."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.draw.markup import caption
from sim.engine import Route, Trip, cell_number, explained, route, unit_number
from sim.game.actions import Move, SpecialMove
from sim.game.questions import Questions, position_of
from sim.game.roster import UnitStatus
from sim.web.figures import points
from sim.web.pictures import Json


def refusal_record(refusal: IllegalAction) -> Json:
    return {"refused": refusal.message, "reasons": cited_once(refusal.reasons)}


def cited_once(reasons: Iterable[Reason]) -> list[str]:
    return list(dict.fromkeys(map(str, reasons)))


def about_unit(seen: Questions, id: str, knowable: bool, acting: bool) -> Json:
    """Unless the unit's affairs are `knowable`, only what its counter shows."""
    unit_number(position_of(seen), id)
    unit = seen.units[id]
    if not knowable:
        return {
            "id": id,
            "facts": [caption(unit.type)],
            "reasons": [],
            "reach": [],
            "ways": [],
            "supply": None,
        }
    allowance, supply = seen.allowance(id), seen.supply(id)
    has_supply = position_of(seen).scenario.rules.data.supply is not None
    return {
        "id": id,
        "facts": _facts(unit),
        "reasons": cited_once(allowance.reasons),
        "reach": [[label, points(cost)] for label, cost in seen.reach(id).items() if label != unit.at],
        "ways": _ways(seen, id) if acting and unit.side == seen.side else [],
        "supply": {
            "level": supply.level,
            "route": supply.route,
            "cut": supply.cut_at,
            "reasons": cited_once(supply.reasons),
        }
        if has_supply
        else None,
    }


def _facts(unit: UnitStatus) -> list[str]:
    facts = [caption(unit.type), f"{points(unit.move_left)} of {points(Fraction(unit.move))} MP"]
    facts += [f"range {points(unit.range_left)}"] if unit.range_left is not None else []
    facts += [f"aboard {unit.aboard}"] if unit.aboard else []
    facts += [f"damage {unit.damage}"] if unit.damage else []
    facts += [f"turns isolated {unit.isolated}"] if unit.isolated else []
    return [*facts, *unit.status, *unit.traits]


def _ways(seen: Questions, id: str) -> list[Json]:
    """Where the unit may go now, by each kind of move. A march is `by` nothing."""
    hexes: dict[str | None, list[str]] = defaultdict(list)
    for action in seen.legal_actions(id):
        if isinstance(action, Move | SpecialMove):
            hexes[getattr(action, "by", None)].append(action.hex)
    rules = position_of(seen).scenario.rules.special_moves
    return [
        {"by": by, "name": caption(by or "march"), "rule": rules[by].row if by else "", "hexes": labels}
        for by, labels in hexes.items()
    ]


def about_route(seen: Questions, id: str, hex: str, by: str | None, via: Sequence[str]) -> Json:
    """The way to a hex. If it is closed, the refusal, with the way there in later turns if there is one."""
    if by is not None:
        return _journey(seen, id, hex, by)
    if via:
        state, unit = position_of(seen), unit_number(position_of(seen), id)
        with explained(state):
            return _route_record(
                route(state, unit, cell_number(state, hex), [cell_number(state, v) for v in via])
            )
    refusal = seen.why_not(id, hex)
    if refusal is None:
        return _route_record(seen.route(id, hex))
    try:
        return refusal_record(refusal) | {"hexes": seen.route(id, hex).hexes}
    except IllegalAction:
        return refusal_record(refusal)


def _route_record(way: Route) -> Json:
    steps = [{"hex": s.hex, "cost": points(s.cost), "reasons": cited_once(s.reasons)} for s in way.steps]
    return {"hexes": way.hexes, "cost": points(way.cost), "steps": steps}


def _journey(seen: Questions, id: str, hex: str, by: str) -> Json:
    state = position_of(seen)
    rule = state.scenario.rules.special_moves.get(by)
    if rule is None:
        raise IllegalAction(f"there is no special move {by!r}")
    with explained(state):
        journey = Trip(state, unit_number(state, id), rule).plan(cell_number(state, hex))
    cells = [*journey.march, *journey.ride[1:], *([] if journey.target is None else [journey.target])]
    return {
        "hexes": list(map(state.label, cells)),
        "cost": points(state.scenario.points(journey.ticks)),
        "steps": [],
    }
