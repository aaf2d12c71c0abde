"""Answers to the page's questions about a unit and its route."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from sim.core.errors import IllegalAction
from sim.core.words import counted
from sim.draw.markup import caption
from sim.engine import (
    ASHORE,
    Position,
    Refused,
    Route,
    Trip,
    cargo_of,
    cell_number,
    explain,
    explained,
    hex_name,
    is_engaged,
    places_free,
    route,
    unit_number,
    why_not_fight,
    why_not_move,
)
from sim.game.actions import Attack, Exit, Move, SpecialMove
from sim.game.questions import Questions, position_of
from sim.game.roster import UnitStatus
from sim.web.closed import EXIT_WAY, cited_once, closed_ways, refusal_met, refusal_record, way_record
from sim.web.english import with_and
from sim.web.figures import points
from sim.web.perils import landing, perils
from sim.web.pictures import Json
from sim.web.rehearsal import rehearse


def about_unit(seen: Questions, id: str, knowable: bool, acting: bool) -> Json:
    """Unless the unit's affairs are `knowable`, only what its counter shows."""
    number, in_turn = unit_number(position_of(seen), id), acting and seen.units[id].side == seen.side
    unit = seen.units[id]
    if not knowable:
        return {
            "id": id,
            "facts": [caption(unit.type)],
            "notes": [],
            "reasons": [],
            "reach": [],
            "ways": [],
            "closed": [],
            "supply": None,
        }
    allowance, supply = seen.allowance(id), seen.supply(id)
    has_supply = position_of(seen).scenario.rules.data.supply is not None
    return {
        "id": id,
        "facts": _facts(position_of(seen), unit),
        "notes": _notes(position_of(seen), number),
        "idle": _why_idle(seen, id) if in_turn else None,
        "reasons": cited_once(allowance.reasons),
        "reach": [[label, points(cost)] for label, cost in seen.reach(id).items() if label != unit.at],
        "ways": _ways(seen, id) if in_turn else [],
        "closed": closed_ways(seen, id) if in_turn else [],
        "supply": {
            "level": supply.level,
            "route": supply.route,
            "cut": supply.cut_at,
            "reasons": cited_once(supply.reasons),
        }
        if has_supply
        else None,
    }


def _facts(state: Position, unit: UnitStatus) -> list[str]:
    facts = [caption(unit.type), f"{points(unit.move_left)} of {points(Fraction(unit.move))} MP"]
    facts += [f"range {points(unit.range_left)}"] if unit.range_left is not None else []
    facts += [f"aboard {unit.aboard}"] if unit.aboard else []
    if unit.damage:
        duelling = state.scenario.rules.data.duel
        facts.append(
            f"{counted(unit.damage, 'hit')} taken" if duelling else f"{counted(unit.damage, 'step')} lost"
        )
    facts += [f"isolated for {counted(unit.isolated, 'turn')}"] if unit.isolated else []
    return [*facts, *map(caption, (*unit.status, *unit.traits))]


def _why_idle(seen: Questions, id: str) -> Json | None:
    """For a unit that can do nothing, unless its MP already say why."""
    state = position_of(seen)
    unit, phase = state.index[id], state.phase
    if state.task or len(seen.legal_actions(id)):
        return None
    code = (
        why_not_move(state, unit) if phase.marches else why_not_fight(state, unit) if phase.fights else None
    )
    if code:
        return None if code == "has-moved" else refusal_record(explain(state, Refused(code, unit)))
    near = [cell for _, cell in state.terrain.neighbours(state.at[unit])]
    if phase.marches:
        empty = (state.label(cell) for cell in near if not state.stacks.get(cell))
        refusal = next((seen.why_not(id, label) for label in empty), None)
    else:
        held = (state.label(cell) for cell in near if phase.fights and state.enemy_holds(cell, state.phasing))
        refusal = next((refusal_met(seen, Attack([id], label)) for label in held), None)
    return refusal_record(refusal) if refusal else None


def _notes(state: Position, unit: int) -> list[str]:
    """How to board and land, which no button shows."""
    counter, notes = state.units[unit], []
    if counter.kind.capacity:
        cargo, free = state.ids(cargo_of(state, unit)), places_free(state, unit)
        room = f"{free} of {counter.kind.capacity} places free" if free else "it is full"
        notes.append(f"Carrying {with_and(cargo) or 'nothing'}; {room}.")
        if free:
            types = ", ".join(counter.kind.carries).replace("-", " ")
            at_sea = ", once it has left this hex" * bool(state.terrain.holdings[state.at[unit]])
            notes.append(f"To board, move a unit onto it ({types}){at_sea}.")
        notes += ["To land a unit, pick its counter above and move it off."] * bool(cargo)
    elif state.carrier[unit] != ASHORE:
        notes.append("To land, move it off its carrier to a yellow hex.")
    elif any(counter.type in state.units[other].kind.carries for other in state.forces[counter.side]):
        notes.append("To board, move it onto a unit that can carry it.")
    if state.profile[unit].assault:
        aim = hex_name(state, state.aims[unit]) if unit in state.aims else "a hex"
        notes.append(f"It is lost unless it takes {aim} in this turn's combat.")
    return notes


def _ways(seen: Questions, id: str) -> list[Json]:
    """Where the unit may go now, by each kind of move. A march is `by` nothing."""
    hexes: dict[str | None, list[str]] = defaultdict(list)
    exits = []
    for action in seen.legal_actions(id):
        if isinstance(action, Move | SpecialMove):
            hexes[getattr(action, "by", None)].append(action.hex)
        elif isinstance(action, Exit):
            exits.append(action.hex)
    return [
        way_record(position_of(seen), by) | {"hexes": labels, "hopeless": _hopeless(seen, id, by, labels)}
        for by, labels in hexes.items()
    ] + [EXIT_WAY | {"hexes": exits, "hopeless": []}] * bool(exits)


def _hopeless(seen: Questions, id: str, by: str | None, labels: list[str]) -> list[str]:
    landings = {label: landing(seen, SpecialMove(id, label, by)) for label in labels} if by else {}
    return [label for label, found in landings.items() if found and found.hopeless]


def about_route(seen: Questions, id: str, hex: str, by: str | None, via: Sequence[str]) -> Json:
    """The way to a hex. If it is closed, the refusal, with the way there in later turns if there is one."""
    if by is not None:
        journey, assault = _journey(seen, id, hex, by), landing(seen, SpecialMove(id, hex, by))
        return journey | {"warnings": [assault.words] if assault else []}
    if via:
        state, unit = position_of(seen), unit_number(position_of(seen), id)
        with explained(state):
            return _route_record(
                route(state, unit, cell_number(state, hex), [cell_number(state, v) for v in via])
            )
    refusal = seen.why_not(id, hex)
    if refusal is None:
        marches = Move(id, hex) in seen.legal_actions(id)
        return _route_record(seen.route(id, hex)) | {
            "warnings": [*perils(seen, Move(id, hex)), *_duty(seen, id, hex)] if marches else []
        }
    try:
        return refusal_record(refusal) | {"hexes": seen.route(id, hex).hexes}
    except IllegalAction:
        return refusal_record(refusal)


def _duty(seen: Questions, id: str, hex: str) -> list[str]:
    if not position_of(seen).scenario.rules.data.combat.compulsory:
        return []
    after = position_of(rehearse(seen, Move(id, hex))[0])
    return [f"{id} will be engaged there, and an engaged unit must attack."] * is_engaged(
        after, after.index[id]
    )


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
