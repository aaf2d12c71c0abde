"""Attrition: one roll for all the units in contact along a front."""

from collections.abc import Sequence
from itertools import chain, takewhile
from math import ceil
from typing import NamedTuple

from sim.core.numbers import means, plain
from sim.core.reasons import Reason
from sim.engine.codes import Code, Refused
from sim.engine.combat.attackers import attack_refusals
from sim.engine.facts import facts_of
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.fronts import front_name, over_limit
from sim.engine.procedures.losses import losses_task
from sim.engine.procedures.occupation import hexes_allowed, occupation_refusals
from sim.engine.procedures.referee import Deed, Referee, cited
from sim.engine.state.aspects import ANYTHING
from sim.engine.state.columns import IN_ATTRITION, NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.rules.facts import Exact


class Contact(NamedTuple):
    """The units that would take part, the enemy hexes that they touch, and what bars other pairs."""

    units: tuple[int, ...]
    cells: tuple[int, ...]
    barred: tuple[Reason, ...]


def contact(state: Position, front: int) -> Contact:
    return state.cached(ANYTHING, ("contact", front), _contact, state, front)


def _contact(state: Position, front: int) -> Contact:
    side, inside = state.phasing, list(state.scenario.fronts.values())[front].data
    hostile = {cell for cell in state.stacks if inside[cell] and state.enemy_holds(cell, side)}
    units, cells, barred = set(), set(), []
    for unit in state.forces[side] if hostile else ():
        profile, here = state.profile[unit], state.at[unit]
        for _, cell in state.terrain.neighbours(here) if profile.holds and not state.has_fought[unit] else ():
            if cell in hostile:
                barred += (refusals := attack_refusals(state, profile, here, cell, "attrition", unit))
                if not refusals:
                    units.add(unit)
                    cells.add(cell)
    return Contact(tuple(sorted(units)), tuple(sorted(cells)), tuple(dict.fromkeys(barred)))


def why_no_attrition(state: Position, front: int) -> Code | None:
    if state.rolled_attrition[front]:
        return "attrition-rolled"
    if over_limit(state, front):
        return "attrition-limit"
    return None if contact(state, front).units else "no-contact"


def attrition_orders(state: Position) -> list[int]:
    fronts = range(len(state.rolled_attrition))
    return [order(Verb.ATTRITION, option=front) for front in fronts if not why_no_attrition(state, front)]


def roll_modifier(
    state: Position, side: int, cells: Sequence[int], factors: Exact, reasons: list[Reason]
) -> int:
    """For a side's roll against the units in some cells."""
    rules, values = state.scenario.rules.data.attrition, state.scenario.profiles.side_values
    assert rules
    enemies = {state.profile[u].side for cell in cells for u in state.defenders(cell, side)}
    modifier = 0
    if rules.bonus_above is not None and factors > rules.bonus_above:
        modifier = ceil((factors - rules.bonus_above) / rules.bonus_every)
        reasons.append(rules.reason(f"die {modifier:+} for {factors} factors"))
    for row in rules.advantages:
        theirs = max(int(values[enemy][row.difference]) for enemy in enemies)
        lead = int(values[side][row.difference]) - theirs
        if lead and any(row.applies(facts_of(state, cell, side=side)) for cell in cells):
            modifier += lead
            reasons.append(row.reason(f"die {lead:+}"))
    return modifier


def attrition_result(
    state: Position, touching: Contact, factors: Exact, roll: int, reasons: list[Reason] | None = None
) -> tuple[int, int]:
    """The counters lost and the most hexes taken on a modified roll."""
    rules = state.scenario.rules.data.attrition
    assert rules
    counters, hexes = rules.counters_and_hexes(roll, factors)
    rows: list[Reason] = []
    grounds = {state.terrain.hex_kind_view[cell]: cell for cell in touching.cells}.values()
    most = max(hexes_allowed(state, cell, hexes, None if reasons is None else rows) for cell in grounds)
    if reasons is not None:
        strength = f"{factors} factor{'s' * (factors != 1)}"
        effect = f"{strength} and a modified roll of {roll} give {counters}/{hexes} (counters/hexes)"
        reasons += [rules.reason(effect), *dict.fromkeys(rows)]
    return counters, most


def _untakeable(state: Position, touching: Contact) -> list[str]:
    """Why each hex in contact that no participant may take is barred."""
    found, taking_part = [], set(touching.units)
    for cell in touching.cells:
        beside = [unit for _, near in state.terrain.neighbours(cell) for unit in state.stacks.get(near, ())]
        units = sorted(taking_part.intersection(beside))
        refusals = [*takewhile(bool, (occupation_refusals(state, unit, cell) for unit in units))]
        if len(refusals) == len(units):
            found += [f"{reason} ({state.label(cell)})" for reason in dict.fromkeys(chain(*refusals))]
    return found


def plan_attrition(state: Position, attrition: Parts) -> Deed:
    front = attrition.option
    if code := why_no_attrition(state, front):
        limit = over_limit(state, front) if code == "attrition-limit" else None
        barred = contact(state, front).barred if code == "no-contact" else ()
        raise Refused(code, front=front_name(state, front), reasons=[limit] if limit else barred)
    return lambda referee: _roll(referee, front)


def _roll(referee: Referee, front: int) -> None:
    state = referee.state
    touching, rules, side = contact(state, front), state.scenario.rules.data.attrition, state.phasing
    assert rules
    factors, reasons = sum(map(state.strength, touching.units)), list(touching.barred)
    modifier, roll = (
        roll_modifier(state, state.phasing, touching.cells, factors, reasons),
        referee.dice.roll(rules.faces, rules.dice),
    )
    counters, hexes = attrition_result(state, touching, factors, roll + modifier, reasons)
    ways = [
        (attrition_result(state, touching, factors, r + modifier), p) for r, p in rules.roll_chances.items()
    ]
    state.rolled_attrition[front] = True
    for unit in touching.units:
        state.has_fought[unit] = IN_ATTRITION
    referee.announce({
        "event": "attrition", "front": list(state.scenario.fronts)[front],
        "attackers": state.ids(touching.units),
        "factors": plain(factors), "roll": roll, "modifier": modifier, "counters": counters, "hexes": hexes,
        "expected": [*map(plain, means(ways))],
        "reasons": cited(reasons) + (_untakeable(state, touching) if hexes else []),
    })  # fmt: skip
    enemies = [unit for cell in touching.cells for unit in state.defenders(cell, side)]
    loser = state.profile[enemies[0]].side  # of several enemies, the first in contact
    losers = [unit for unit in enemies if state.profile[unit].side == loser]
    rolled = rules.counters_and_hexes(roll + modifier, factors)[1]
    occupations = Task(Due.OCCUPATIONS, side, NONE, touching.units, 0, rolled, touching.cells)
    state.push(
        losses_task(loser, losers, [1] * len(losers), counters, state.scenario.rules.scripts["attrition"][0]),
        occupations,
    )
