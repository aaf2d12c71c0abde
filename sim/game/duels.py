"""Attacks made while moving, fought round by round."""

from collections.abc import Sequence

from sim.combat.duel import Duel, duel_of, win_chance
from sim.combat.odds import ATTACKER_WINS, DEFENDER_WINS
from sim.combat.strengths import Engagement, check_attackers, targets
from sim.core.errors import IllegalAction
from sim.core.numbers import plain
from sim.game.actions import Action, Attack
from sim.game.marching import spend
from sim.game.referee import Event, Referee, cited
from sim.movement.allowance import allowance_reasons, ticks_left
from sim.movement.steps import Walker
from sim.position import fog
from sim.position.state import OFF_MAP, State


def _fee(state: State) -> int:
    duel = state.scenario.rules.data.duel
    assert duel
    return state.scenario.ticks(duel.cost)


def duel_options(state: State, units: Sequence[int]) -> list[Action]:
    if state.scenario.rules.data.duel is None:
        return []
    fee = _fee(state)
    return [
        Attack((state.units[unit].id,), state.label(cell))
        for unit in units
        if ticks_left(state, unit) >= fee
        for cell in targets(state, unit)
    ]


def duel(referee: Referee, action: Attack) -> None:
    state, side = referee.state, referee.state.phasing
    units, cell = [referee.own_unit(id) for id in action.units], referee.cell(action.hex)
    known = fog.known_to(state, side)
    check_attackers(known, units, cell)
    unit = units[0]
    if ticks_left(state, unit) < _fee(state):
        raise IllegalAction(
            f"{action.units[0]} has too few MP left to attack", allowance_reasons(state, unit)
        )

    engagement = Engagement(known, units, cell)  # so that the fight is the one that `odds` showed
    fight = duel_of(engagement)
    enemy = state.control[cell] if engagement.garrison else state.units[engagement.defenders[0]].side
    taken, dealt = _fight(referee, fight)
    won = dealt >= fight.defender.hits
    referee.tell(_event(engagement, fight, taken, dealt), side, enemy)
    referee.hurt(unit, taken, "combat", enemy)
    for defender in engagement.defenders:
        referee.hurt(defender, dealt, "combat", side)
    if won and engagement.garrison:
        _overcome_holding(referee, unit, cell)
    if state.at[unit] != OFF_MAP:
        spend(referee, unit, _fee(state), _move_in(referee, unit, cell))


def _fight(referee: Referee, fight: Duel) -> tuple[int, int]:
    """The damage taken and dealt by the attacker."""
    (attacker, defender), (hitting, faces) = fight, fight.hit_chance.as_integer_ratio()
    taken = dealt = 0
    while taken < attacker.hits and dealt < defender.hits:
        if referee.roll(faces) <= hitting:
            dealt += attacker.damage
        else:
            taken += defender.damage
    return min(taken, attacker.hits), min(dealt, defender.hits)


def _event(engagement: Engagement, fight: Duel, taken: int, dealt: int) -> Event:
    state, chance, won = engagement.state, win_chance(fight), dealt >= fight.defender.hits
    return {
        "event": "duel",
        "hex": state.label(engagement.cell),
        "attackers": [state.units[unit].id for unit in engagement.attackers],
        "defenders": [state.units[unit].id for unit in engagement.defenders],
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
        if cell in state.building:
            state.building[cell] = (state.building[cell][0], 0)
        referee.tell({"event": "production-lost", "hex": state.label(cell)}, side, state.control[cell])
        return
    for other in state.stacks.get(cell, ()):
        if state.at[other] == cell:  # cargo goes with its carrier
            referee.eliminate(other, "its holding was taken")
    state.building.pop(cell, None)
    referee.take(side, [cell])
    if state.knowledge:
        referee.explore(side, fog.in_sight(state, cell, holdings.sight))


def _move_in(referee: Referee, unit: int, cell: int) -> bool:
    """The winner enters if it may. Returns whether that ends its move."""
    state = referee.state
    walker = Walker.of(state, unit)
    price = None if walker.is_blocked(cell) else walker.terrain_price(state.at[unit], cell)
    if price is None or not state.has_room(unit, cell):
        return False
    referee.relocate(unit, [state.at[unit], cell], "advance")
    return price.ends_move
