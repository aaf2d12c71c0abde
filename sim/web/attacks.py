"""Planning an attack on the page: a legal one to start from, and the ways in which it may be changed."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from sim.core.errors import IllegalAction
from sim.engine import (
    Battle,
    Position,
    Refused,
    battle_choices,
    cell_number,
    check_battle,
    chosen,
    declared_battles,
    duties,
    has_rolled,
    is_declaring,
    is_open_to_attack,
    tables_for,
    targets,
    unit_number,
    why_not_fight,
    why_not_join,
)
from sim.game.actions import Action, Attack, Declare
from sim.game.questions import Questions, position_of
from sim.game.spelling import parse_hexes
from sim.web.closed import refusal_met, refusal_record
from sim.web.forecasts import about_attack
from sim.web.pictures import Json


def attack_of(state: Position, battle: Battle) -> Attack:
    hexes = tuple(map(state.label, battle.cells))
    return Attack(state.ids(battle.attackers), hexes, defenders=state.ids(battle.defenders))


def battles_declared(state: Position) -> list[Battle]:
    return list(declared_battles(state).values()) if state.declared_in else []


def proposal(seen: Questions, hex: str, leader: str | None) -> Attack:
    """The battle declared there; else the least legal attack with the `leader` in it; else the greatest."""
    state = position_of(seen)
    cell = cell_number(state, hex)
    wanted = None if leader is None else unit_number(state, leader)
    able = _able(state, (cell,))
    for battle in battles_declared(state):
        if cell in battle.cells and wanted not in able:
            return attack_of(state, battle)
    leaders = [wanted] if wanted is not None else able
    if state.scenario.rules.data.duel:
        return attack_of(state, Battle(tuple(leaders[:1]), (cell,)))
    starts = [least for unit in leaders if (least := next(_least(state, unit, cell, able), None))]
    if wanted is None:
        starts = [_grown(state, battle) for battle in starts]
    best = max(starts, key=lambda battle: (-len(battle.cells), _strength(state, battle)), default=None)
    return attack_of(state, best or Battle(tuple(leaders), (cell,)))


def _strength(state: Position, battle: Battle) -> float:
    return float(sum(map(state.strength, battle.attackers)))


def _able(state: Position, cells: Sequence[int]) -> list[int]:
    return [
        unit
        for unit in state.forces[state.phasing]
        if not (why_not_join(state, unit, cells) or why_not_fight(state, unit))
        and (state.phase.fights or state.scenario.rules.data.duel or _is_legal(state, (unit,), cells[:1]))
    ]


def _is_legal(
    state: Position, units: Sequence[int], cells: Sequence[int], picked: Sequence[int] = ()
) -> bool:
    """Whatever its odds, which more attackers might mend."""
    try:
        check_battle(state, units, cells[0], cells[1:], picked)
    except Refused:
        return False
    return True


def _further_hexes(state: Position, units: Sequence[int], cells: Sequence[int]) -> list[int]:
    """Those that one of the units could attack at close quarters together with the `cells`."""
    if not (state.scenario.rules.data.combat.several_hexes and state.phase.fights):
        return []
    distance = state.terrain.grid.distance
    return sorted({
        other
        for unit in units
        for other in targets(state, unit)
        if other not in cells
        and all(distance(state.at[unit], each) == 1 for each in (*cells, other))
        and is_open_to_attack(state, other)
        and not why_not_join(state, unit, (*cells, other))
    })  # fmt: skip


def _least(state: Position, leader: int, cell: int, able: Sequence[int]) -> Iterator[Battle]:
    """Legal battles, smallest first, with those who would otherwise be left with nobody to attack."""
    combat = state.scenario.rules.data.combat
    bound = duties(state).groups if combat.compulsory and state.phase.fights else {}
    for partner in ((), *bound):
        core = [leader, *(unit for unit in partner if unit in able)]
        others = _further_hexes(state, core, (cell,))
        for more in (each for count in range(len(others) + 1) for each in combinations(others, count)):
            cells = (cell, *more)
            stranded = [unit for group, near in bound.items() if near.issubset(cells) for unit in group]
            for mates in ((), [unit for unit in able if state.at[unit] in {state.at[u] for u in core}]):
                units = tuple(dict.fromkeys([*core, *stranded, *mates]))
                if _is_legal(state, units, cells):
                    yield Battle(units, cells)


def _grown(state: Position, battle: Battle) -> Battle:
    """With every unit that can join it and leave it legal."""
    able = _able(state, battle.cells)
    stacks = [[other for other in able if state.at[other] == state.at[unit]] for unit in able]
    for joining in (able, *stacks, *([unit] for unit in able)):
        units = tuple(dict.fromkeys([*battle.attackers, *joining]))
        if units != battle.attackers and _is_legal(state, units, battle.cells, battle.defenders):
            battle = battle._replace(attackers=units)
    return battle._replace(attackers=tuple(sorted(battle.attackers)))


def about_plan(seen: Questions, attack: Attack, acting: bool) -> Json:
    """Its `odds` if it has any, and the `orders` that carry it out or else their `refusal`."""
    state = position_of(seen)
    units, picked = (tuple(unit_number(state, id) for id in ids) for ids in (attack.units, attack.defenders))
    battle, data = Battle(units, tuple(parse_hexes(state, attack.hex)), picked), state.scenario.rules.data
    found: Json = {
        "units": attack.units,
        "hexes": list(map(state.label, battle.cells)),
        "defenders": attack.defenders,
        "column": attack.column,
        "table": attack.table,
        "odds": None,
        "refusal": None,
        "orders": [],
    }
    may_attack = state.phase.fights or (state.phase.declares and bool(data.duel or data.overrun))
    in_earnest = acting and may_attack and not state.task
    in_earnest &= all(state.profile[unit].side == state.phasing for unit in units)
    try:
        found["odds"] = about_attack(seen, attack, in_earnest)
    except IllegalAction as refusal:
        found["refusal"] = refusal_record(refusal)
    if not in_earnest:
        return found
    declared = any(set(units) == set(each.attackers) for each in battles_declared(state))
    found |= _changes(state, battle, declared)
    if found["odds"]:
        found |= _orders(seen, attack, declared)
    if found["odds"] and data.table and any(each["id"] == "roll" for each in found["orders"]):
        found |= _choices(state, battle, attack.table)
    return found


def _changes(state: Position, battle: Battle, declared: bool) -> Json:
    data = state.scenario.rules.data
    overrun = bool(data.overrun and state.phase.declares)
    able = battle.attackers if declared else _able(state, battle.cells)
    stack = state.defenders(battle.cells[0], state.phasing)
    may_pick = data.combat.part_of_stack and len(battle.cells) == 1 and not (declared or overrun)
    further = [] if declared or battle.defenders else _further_hexes(state, battle.attackers, battle.cells)
    return {
        "title": "Declared attack on" if declared else "Overrun of" if overrun else "Attack on",
        "fixed": declared,
        "able": state.ids(able),
        "most": state.ids(battle.attackers if declared or data.duel else _grown(state, battle).attackers),
        "further": list(map(state.label, further)),
        "pickable": state.ids(stack) if may_pick and len(stack) > 1 else [],
    }


def _orders(seen: Questions, attack: Attack, declared: bool) -> Json:
    """The usual one comes last."""
    state = position_of(seen)
    declaring = is_declaring(state) and not (declared or has_rolled(state))
    orders: list[tuple[str, str, Action]] = [("roll", "Roll now" if declaring else "Roll", attack)]
    if declaring:
        orders.append(("declare", "Declare", Declare(attack.units, attack.hex, attack.defenders)))
    refusals = [refusal_met(seen, action) for _, _, action in orders]
    return {
        "refusal": refusal_record(last) if (last := refusals[-1]) else None,
        "orders": [
            {"id": id, "words": words, "action": action.to_json()}
            for (id, words, action), refusal in zip(orders, refusals, strict=True)
            if not (refusal or refusals[-1])
        ],
    }


def _choices(state: Position, battle: Battle, table: str | None) -> Json:
    """The tables that the attacker may pick, and the lower columns on the one picked."""
    rules, engagement = state.scenario.rules, battle.engagement(state)
    usual, *others = tables_for(engagement)
    ids = {usual: None} | {number: list(rules.data.tables)[number - 1] for number in others}
    picked = next((number for number, id in ids.items() if id == table), usual)
    ways = [(max(number, 0) or usual, column) for number, column in map(chosen, battle_choices(engagement))]
    return {
        "tables": [{"id": id, "name": rules.tables[number].row} for number, id in ids.items() if others],
        "columns": [rules.tables[n].columns[column] for n, column in ways if n == picked and column >= 0],
    }
