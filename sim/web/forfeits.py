"""The other orders that an attack, or a roll for attrition, uses up."""

from collections.abc import Sequence

from sim.engine import (
    Battle,
    Position,
    Verb,
    contact,
    declared_battles,
    front_name,
    has_rolled,
    is_declaring,
    order,
    over_limit,
    why_not,
)
from sim.game.actions import Attack, Commit, as_names
from sim.game.questions import Questions, position_of
from sim.web.english import with_and
from sim.web.figures import quantity


def spent_by_attack(seen: Questions, battle: Battle) -> list[str]:
    state, units, cell = position_of(seen), battle.attackers, battle.cells[0]
    data, ids, found = state.scenario.rules.data, state.ids(units), []
    if data.duel:
        left = seen.units[ids[0]].range_left
        return [f"{ids[0]} will be out of range, and lost even if it wins."] * (
            left is not None and left <= data.duel.cost
        )
    for front in range(len(state.scenario.fronts)) if data.attrition else ():
        if not why_not(state, order(Verb.ATTRITION, option=front)):
            found += _effect_on_attrition(state, front, units, cell)
    if state.phase.exploits and (movers := [id for id in ids if not state.has_moved[state.index[id]]]):
        found.append(f"After attacking, {with_and(movers)} may not move.")
    left_out = [
        id
        for id in state.ids(state.forces[state.phasing])
        if id not in ids
        and state.terrain.grid.distance(state.at[state.index[id]], cell) <= 1
        and Commit(id, state.label(cell)) in seen.legal_actions(id)
    ]
    if left_out and state.phase.fights and not (battle.defenders and data.combat.once == "unit"):
        found.append(f"A hex is attacked only once, so {with_and(left_out)} cannot attack it afterwards.")
    return found + _idle_guns(seen, battle)


def _idle_guns(seen: Questions, battle: Battle) -> list[str]:
    state = position_of(seen)
    firing = battle.engagement(state).firing if state.scenario.rules.data.combat.whole_stacks else {}
    mates = {mate for unit in firing for mate in state.holders(state.at[unit])}.difference(battle.attackers)
    idle = [id for id in state.ids(sorted(mates)) if len(seen.legal_actions(id))]
    return [f"A stack fires only once, so {with_and(idle)} cannot fire afterwards."] * bool(idle)


def spent_by_first_roll(seen: Questions, attack: Attack) -> list[str]:
    state = position_of(seen)
    if state.task or not is_declaring(state) or has_rolled(state):
        return []
    busy = {
        *attack.units,
        *(id for each in declared_battles(state).values() for id in state.ids(each.attackers)),
    }
    hexes = as_names(attack.hex, "hex")
    commits = [each for each in seen.legal_actions() if isinstance(each, Commit) and each.hex not in hexes]
    others = with_and(list(dict.fromkeys(each.unit for each in commits if each.unit not in busy)))
    return [f"The first roll ends the declaring, so {others} will not attack in this phase."] * bool(others)


def _effect_on_attrition(state: Position, front: int, units: Sequence[int], cell: int) -> list[str]:
    name, touching = front_name(state, front), contact(state, front).units
    inside = list(state.scenario.fronts.values())[front][cell]
    if inside and (limit := over_limit(state, front, sum(map(state.strength, units)))):
        return [f"This attack gives up attrition on {name}: {limit.effect}."]
    others = [unit for unit in touching if unit not in units]
    if not others:
        return [f"This attack gives up attrition on {name}, as no other unit is in contact."]
    factors = quantity(sum(map(state.strength, others)), "factor")
    return [f"It leaves at most {factors} for attrition on {name}."] * (len(others) < len(touching))


def spent_by_attrition(state: Position, front: int) -> list[str]:
    rules = state.scenario.rules.data.attrition
    assert rules
    limit = (
        f" Attacks on {front_name(state, front)} must total under {rules.offensive_limit} factors this turn."
    )
    return ["These units cannot attack afterwards." + limit * (rules.offensive_limit is not None)]
