"""The combat phase: attacks from where units stand, attrition, and exploiting breakthroughs."""

from collections import defaultdict

from sim.agents.planner import endgame
from sim.agents.planner.appraisal import appraise, picks
from sim.agents.planner.duties import share_duties
from sim.agents.planner.effects import checks_of, is_selective
from sim.agents.planner.holding_fire import marches_forgone
from sim.agents.planner.plans import Planned, battles_of, drafted, improve_battles
from sim.agents.planner.sequence import at_phase, next_fight
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.teamwork import rewards_teamwork
from sim.agents.planner.wear import wear_by_roll
from sim.engine import (
    NONE,
    RULES,
    Battle,
    Position,
    Verb,
    attrition_orders,
    battle_orders,
    destinations,
    exploit_orders,
    has_rolled,
    is_declaring,
    is_open_to_attack,
    near_the_enemy,
    order,
    parts_of,
    suppose,
    targets,
    why_not,
    why_not_fight,
    why_not_join,
)
from sim.game.actions import Action, Attack, Attrition, Declare, Exploit, Resolve
from sim.game.spelling import actions_of
from sim.rules.rules import Rules


def plan_battles(stakes: Stakes, intended: list[Planned] | None = None) -> list[Planned]:
    """Those that were `intended` as the units moved are kept, if they are all still good."""
    state, data = stakes.state, stakes.state.scenario.rules.data
    if data.table is None:
        return []
    is_compulsory = data.combat.compulsory and state.phase.wears_down
    if intended is None or not (is_compulsory or all(is_in_place(state, battle) for battle in intended)):
        fighting = _able_to_fight(stakes)
        intended = battles_of(drafted(stakes, (), fighting, improve_battles)) if fighting else []
    if is_compulsory:
        return share_duties(stakes, intended)
    forgone = marches_forgone(stakes, _able_to_fight(stakes)) if state.deeds else {}
    is_rough = state.cached(RULES, "forecasts are rough", _is_rough, state.scenario.rules)
    if not (is_rough or forgone or rewards_teamwork(state)):
        return intended
    kept = [battle for battle in (_thinned(stakes, each, forgone) for each in intended) if battle.units]
    return kept + _overlooked(stakes, kept, forgone)


def with_no_battle(stakes: Stakes, units: list[int]) -> list[int]:
    """Where units either move or attack, those that have no battle to fight from where they stand."""
    state = stakes.state
    if not (stakes.closes_up_first and (phase := next_fight(state))):
        return units
    then = at_phase(state, phase)
    fighting = {unit for battle in plan_battles(stakes.of(then)) for unit in battle.units}
    return [unit for unit in units if unit not in fighting]


def _overlooked(stakes: Stakes, planned: list[Planned], forgone: dict[int, float]) -> list[Planned]:
    """Battles that pay by the exact odds, for the units and hexes that are left, the best first."""
    state, found = stakes.state, list[Planned]()
    free = set(_able_to_fight(stakes)).difference(*(battle.units for battle in planned))
    attackers = defaultdict[int, list[int]](list)
    for unit in sorted(free):
        for cell in targets(state, unit):
            attackers[cell].append(unit)
    cells = [
        cell
        for cell in attackers
        if is_open_to_attack(state, cell) and not any(cell in each.cells for each in planned)
    ]
    while cells and free:
        groups = [(cell, tuple([unit for unit in attackers[cell] if unit in free])) for cell in cells]
        best = max(_thinned(stakes, Planned(0.0, (cell,), units, ()), forgone) for cell, units in groups)
        if not best.units:
            break
        found.append(best)
        cells.remove(best.cells[0])
        free.difference_update(best.units)
    return found


def _able_to_fight(stakes: Stakes) -> list[int]:
    state = stakes.state
    fresh = [unit for unit in stakes.friends if not why_not_fight(state, unit)]
    near = set(fresh if state.scenario.rules.data.fire else near_the_enemy(state, fresh))
    return [unit for unit in fresh if unit in near or state.profile[unit].assault]


def last_throw(stakes: Stakes) -> Action | None:
    """An attack for a side that would otherwise lose."""
    data = stakes.state.scenario.rules.data
    fighting = _able_to_fight(stakes) if data.table and endgame.is_last_chance(stakes) else []
    battles = endgame.gambles(stakes, fighting) if fighting else []
    return next(filter(None, (attack(stakes, battle) for battle in battles)), None)


def _is_rough(rules: Rules) -> bool:
    """Whether battles depend on things that the kernels leave out."""
    data = rules.data
    extras = data.tables or data.fire or data.rounding or data.attack_bonus or data.defense_bonus
    checks = [
        check for table in rules.tables for result in table.results.values() for check in checks_of(result)
    ]
    return bool(
        extras
        or any(table.culls for table in rules.tables)
        or any(is_selective(rules, check) for _, check in checks)
        or data.combat.whole_stacks
        or data.combat.part_of_stack
        or any(part.probes for part in rules.combat_sections)
    )


def _thinned(stakes: Stakes, battle: Planned, forgone: dict[int, float]) -> Planned:
    """`_appraised`, less the units that add less to it than the marches that they would forgo."""

    def net(units: tuple[int, ...]) -> Planned:
        found = _appraised(stakes, battle._replace(units=units))
        return found._replace(value=found.value - sum([forgone.get(unit, 0.0) for unit in found.units]))

    best = net(battle.units)
    for unit in sorted(filter(forgone.get, best.units), key=forgone.__getitem__, reverse=True):
        if (
            fewer := net(tuple([each for each in best.units if each != unit]))
        ).units and fewer.value >= best.value:
            best = fewer
    return best if best.value > 0 or NONE in best.origins else best._replace(units=(), origins=())


def _appraised(stakes: Stakes, battle: Planned) -> Planned:
    """With the units that may really take part; or with none, if it does not pay."""
    state, units = stakes.state, battle.units
    if state.scenario.rules.data.combat.whole_stacks:
        units += tuple(
            [mate for unit in units for mate in state.holders(state.at[unit]) if mate in stakes.friends]
        )
    units = tuple(
        [
            u
            for u in dict.fromkeys(units)
            if not (why_not_fight(state, u) or why_not_join(state, u, battle.cells))
        ]
    )
    values = {
        pick: appraise(stakes, units, battle.cells, True, pick)[0] if units else 0.0
        for pick in picks(state, units, battle.cells)
    }
    value = values[pick := max(values, key=values.__getitem__)]
    units = units if value > 0 or NONE in battle.origins else ()
    origins = tuple([NONE if state.profile[u].assault else state.at[u] for u in units])
    return Planned(value, battle.cells, units, origins, pick)


def is_in_place(state: Position, battle: Planned) -> bool:
    return all(
        state.profile[unit].assault if origin == NONE else state.at[unit] == origin
        for unit, origin in zip(battle.units, battle.origins, strict=True)
    )


def attack(stakes: Stakes, battle: Planned) -> Action | None:
    """None if earlier battles have made it illegal, or if it could throw a won game away."""
    state, data, (cell, *more) = stakes.state, stakes.state.scenario.rules.data, battle.cells
    verb = Verb.DECLARE if is_declaring(state) and not has_rolled(state) else Verb.ATTACK
    named = Battle(battle.units, battle.cells, battle.defenders).units
    if not is_in_place(state, battle) or why_not(state, order(verb, cell=cell), named, more):
        return None
    if endgame.may_lose_the_game(stakes, battle) and not why_not(state, Verb.END_PHASE):
        return None
    ids, hexes = state.ids(battle.units), tuple(map(state.label, battle.cells))
    defenders = state.ids(battle.defenders)
    if verb == Verb.DECLARE:
        return Declare(ids, hexes, defenders)
    if not ((data.tables or data.combat.lower_column) and state.enemy_holds(cell, stakes.side)):
        return Attack(ids, hexes, defenders=defenders)
    choice = appraise(stakes, battle.units, battle.cells, True, battle.defenders)[1]
    (resolve,) = actions_of(state, [order(Verb.RESOLVE, option=choice)])
    assert isinstance(resolve, Resolve)
    return Attack(ids, hexes, resolve.column, resolve.table, defenders)


def overrun(stakes: Stakes) -> Action | None:
    """The best overrun from where units stand, if any pays."""
    state, stacks = stakes.state, defaultdict[tuple[int, int], tuple[int, ...]](tuple)
    for option in battle_orders(state, stakes.friends):
        verb, unit, cell = parts_of(option)[:3]
        if verb == Verb.COMMIT:
            stacks[state.at[unit], cell] += (unit,)
    battles = [
        Planned(appraise(stakes, units, [cell])[0], (cell,), units, (origin,) * len(units))
        for (origin, cell), units in stacks.items()
    ]
    return next(
        filter(None, (attack(stakes, each) for each in sorted(battles, reverse=True) if each.value > 0)), None
    )


def is_on(state: Position, battle: Planned, front: str) -> bool:
    return bool(state.scenario.fronts[front][battle.cells[0]])


def better_attrition(stakes: Stakes, battles: list[Planned]) -> Attrition | None:
    """Attrition on a front where it promises more than the battles that it would rule out."""
    state = stakes.state
    for action in actions_of(state, attrition_orders(state)) if state.phase.wears_down else ():
        assert isinstance(action, Attrition)
        there = [battle for battle in battles if is_on(state, battle, action.front)]
        if any(state.profile[unit].assault for battle in there for unit in battle.units):
            continue
        if not there:
            return action
        promises_more = _attrition_value(stakes, action.front) > sum(battle.value for battle in there)
        if promises_more and not endgame.is_in_vain(stakes, action.front):
            return action
    return None


def _attrition_value(stakes: Stakes, front: str) -> float:
    hex_worth = stakes.weights.ground * stakes.typical
    rolls = wear_by_roll(stakes.state, front).values()
    mean = sum([chance * (killed + hexes * hex_worth) for chance, killed, hexes in rolls])
    return mean * (1 + stakes.weights.wear * stakes.future)


def first_throw(stakes: Stakes, battles: list[Planned], attrition: Attrition | None) -> Action | None:
    """`last_throw`, before the battles or attrition that would rule it out, if they could not win."""
    if not endgame.is_losing(stakes) or endgame.could_win(stakes, battles):
        return None
    return (
        None if attrition and endgame.could_win_by_attrition(stakes, attrition.front) else last_throw(stakes)
    )


def next_exploiter(stakes: Stakes) -> Action | None:
    """A unit to put on a breakthrough hex, if it would have somewhere to go from there."""
    state = stakes.state
    for option in [] if any(state.has_moved) or any(state.has_fought) else exploit_orders(state):
        unit, cell = parts_of(option)[1:3]
        if not stakes.is_sole_garrison(unit) and _has_outlet(state, unit, cell):
            return Exploit(state.units[unit].id, state.label(cell))
    return None


def _has_outlet(state: Position, unit: int, cell: int) -> bool:
    """Whether all that would be over the stacking limit could move off."""
    rules = state.scenario.rules.data.exploitation
    assert rules
    supposed = suppose(state, {unit: cell}, gain=frozenset({rules.status}))
    excess = supposed.load[cell] - state.terrain.stacking_limits.item(cell)
    return bool(len(destinations(supposed, state.phasing, [unit]).cells) > max(1, excess + 1))
