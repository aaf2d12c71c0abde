"""Attacks made while moving, fought round by round."""

from collections.abc import Sequence

from sim.core.numbers import plain
from sim.engine.codes import Refused
from sim.engine.combat.attackers import check_attackers, near_the_enemy, targets
from sim.engine.combat.battle import Battle
from sim.engine.combat.duel import Duel, duel_of, win_chance
from sim.engine.combat.odds import ATTACKER_WINS, DEFENDER_WINS
from sim.engine.combat.strengths import Engagement
from sim.engine.movement.allowance import ticks_left
from sim.engine.movement.costs import is_halted
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.advances import why_not_advance
from sim.engine.procedures.changes import eliminate, explore, hurt, relocate, take_hexes
from sim.engine.procedures.marching import spend
from sim.engine.procedures.referee import Deed, Event, Referee, cited
from sim.engine.state.columns import OFF_MAP
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.engine.state.works import set_work, work_in_hand


def _fee(state: Position) -> int:
    duel = state.scenario.rules.data.duel
    assert duel
    return state.scenario.ticks(duel.cost)


def duel_orders(state: Position, units: Sequence[int]) -> list[int]:
    fee = _fee(state)
    return [
        order(Verb.ATTACK, unit, cell)
        for unit in near_the_enemy(state, [unit for unit in units if not state.has_moved[unit]])
        if ticks_left(state, unit) >= fee
        for cell in targets(state, unit)
    ]


def plan_duel(state: Position, attack: Parts) -> Deed:
    check_attackers(state, Battle.of(attack.units, ()).attackers, attack.cell, attack.cells)
    if ticks_left(state, attack.units[0]) < _fee(state):
        raise Refused("too-few-points", attack.units[0])
    engagement = Engagement(state, attack.units, attack.cell)  # as the side knows it, and as `odds` showed
    return lambda referee: _duel(referee, engagement)


def _duel(referee: Referee, engagement: Engagement) -> None:
    state, side, unit, cell = referee.state, engagement.side, engagement.attackers[0], engagement.cell
    fight = duel_of(engagement)
    enemy = state.control[cell] if engagement.garrison else state.units[engagement.defenders[0]].side
    taken, dealt = _fight(referee, fight)
    won = dealt >= fight.defender.hits
    referee.tell(_event(engagement, fight, taken, dealt), side, enemy)
    hurt(referee, unit, taken, "combat", enemy)
    for defender in engagement.defenders:
        hurt(referee, defender, dealt, "combat", side)
    if won and engagement.garrison:
        _overcome_holding(referee, unit, cell)
    if state.at[unit] != OFF_MAP:
        spend(referee, unit, _fee(state), _move_in(referee, unit, cell))


def _fight(referee: Referee, fight: Duel) -> tuple[int, int]:
    """The damage taken and dealt by the attacker."""
    (attacker, defender), (hitting, faces) = fight, fight.hit_chance.as_integer_ratio()
    taken = dealt = 0
    while taken < attacker.hits and dealt < defender.hits:
        if referee.dice.roll(faces) <= hitting:
            dealt += attacker.damage
        else:
            taken += defender.damage
    return min(taken, attacker.hits), min(dealt, defender.hits)


def _event(engagement: Engagement, fight: Duel, taken: int, dealt: int) -> Event:
    state, chance, won = engagement.state, win_chance(fight), dealt >= fight.defender.hits
    return {
        "event": "duel",
        "hex": state.label(engagement.cell),
        "attackers": state.ids(engagement.attackers),
        "defenders": state.ids(engagement.defenders),
        "attack": plain(fight.attacker.rating),
        "defense": plain(fight.defender.rating),
        "chance": plain(chance),
        "result": ATTACKER_WINS if won else DEFENDER_WINS,
        "damage": [taken, dealt],
        "reasons": cited(engagement.reasons()),
    }


def _overcome_holding(referee: Referee, unit: int, cell: int) -> None:
    state, holdings, side = referee.state, referee.state.scenario.rules.data.holdings, referee.state.phasing
    assert holdings
    if state.profile[unit].words.isdisjoint(holdings.taken_by):
        if work := work_in_hand(state).get(cell):
            set_work(state, cell, work[0])
        referee.tell({"event": "production-lost", "hex": state.label(cell)}, side, state.control[cell])
        return
    for other in state.stacks.get(cell, ()):
        eliminate(referee, other, f"{hex_name(state, cell)} was taken")
    if state.builds:
        set_work(state, cell, None)
    take_hexes(referee, side, [cell])
    if state.knowledge:
        explore(referee, side, [cell], holdings.sight)


def _move_in(referee: Referee, unit: int, cell: int) -> bool:
    """The winner enters if it may. Returns whether that ends its move."""
    state = referee.state
    if why_not_advance(state, unit, cell):
        return False
    ends_move = is_halted(state, unit, state.at[unit], cell)
    relocate(referee, unit, [state.at[unit], cell], "advance")
    return ends_move
