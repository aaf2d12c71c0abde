"""Choosing the phase's battles together: which stacks, with which units, from where."""

from sim.agents.planner.kernels.compiling import chance, kernel, part, whole
from sim.agents.planner.kernels.layout import DRAFT, MOST_ATTACKERS, NONE, Draft, Records
from sim.agents.planner.kernels.placing import has_place, may_take, open_exits, replan
from sim.paths.compiling import REAL, writes

_PATIENCE = 3  # units added without gain, after which no more are tried
_CHEAPEST, _SURROUNDING, _STRONGEST = range(3)  # the ways to pick a battle's units
_ROOM = 2.0  # typical units: the price of a place in a crowded battle
_SEALING = 2.0  # closing a way of retreat counts as this many times the defense


@part
def _sealed(rules: Records, battle: Records, exits: int, option: Records) -> int:
    """How many of the exits a unit there would close."""
    count = 0
    for way in range(rules.directions if not option.afloat else 0):
        if exits >> way & 1:
            step = battle.cell + rules.offsets[way] - option.cell
            closed = step == 0
            for direction in range(rules.directions if rules.zones_close_retreat else 0):
                closed = closed or (rules.offsets[direction] == step and option.zone >> direction & 1 > 0)
            count += closed
    return count


@part
def _next_strike(draft: Draft, battle: Records, way: int) -> int:
    """The free unit and hex that add most to the odds for their price.

    The battle is marked as `crowded` if there is no room for a stronger unit than one that it has.
    """
    rules, options, strikes = draft.rules[0], draft.options, draft.strikes
    attack, defense, weakest = 0.0, 1e9, 1e9
    for slot in range(battle.count):
        member = strikes[battle.members[slot]]
        attack, defense = attack + member.attack, min(defense, member.defense + 1e-3)
        weakest = min(weakest, member.attack)
    exits = open_exits(rules, draft.cells, battle) if way == _SURROUNDING else 0
    best, chosen, number = 0.0, NONE, battle.first
    while number != NONE:
        strike = strikes[number]
        option = options[strike.option]
        unit = draft.units[option.unit]
        is_free = unit.strike == NONE
        if rules.compulsory and not is_free:  # it may have joined only because it had to
            other = strikes[unit.strike].battle
            is_free = other != strike.battle and draft.battles[other].value < 0
        is_free = is_free and not (unit.pinned and strike.option != unit.option)
        if is_free and not may_take(draft, unit, option):
            battle.crowded |= strike.attack > weakest
        elif is_free and has_place(draft, strike):
            is_too_many = option.afloat and attack < rules.lander_share * (attack + strike.attack)
            faced = strike.defense + 1e-3 if is_too_many else min(defense, strike.defense + 1e-3)
            odds = (attack + strike.attack) / faced - attack / defense
            odds += _SEALING * _sealed(rules, battle, exits, option) if exits else 0.0
            price = (
                max(options[unit.option].score - option.score, 0.0) + 0.1 * rules.typical + 0.05 * unit.worth
            )
            if unit.exploits and rules.exploitation and battle.count:
                price += 0.3 * unit.worth
            if way == _STRONGEST:
                price += _ROOM * rules.typical + max(draft.cells[battle.cell].prize, 0.0)
            if odds > best * price:
                best, chosen = odds / price, number
        number = strike.next
    return chosen


@part
def _mass(draft: Draft, battle: Records, way: int, keep: bool, undo: Records) -> tuple[float, float]:
    """Add units one by one. Returns the gain of the best group and its worth, and may `keep` it."""
    total = best = worth = best_worth = 0.0
    added = count = 0
    while not (count and added >= count + _PATIENCE) and added < MOST_ATTACKERS:
        strike = _next_strike(draft, battle, way)
        if strike == NONE:
            break
        option = draft.strikes[strike].option
        number = draft.options[option].unit
        unit = draft.units[number]
        undo[3 * added], undo[3 * added + 1], undo[3 * added + 2] = number, unit.option, unit.strike
        total += replan(draft, unit, option, whole(strike))
        added, worth = added + 1, worth + unit.worth
        if total > best + 1e-3:
            best, count, best_worth = total, added, worth
    for slot in range(added - 1, (count if keep else 0) - 1, -1):
        replan(draft, draft.units[undo[3 * slot]], undo[3 * slot + 1], undo[3 * slot + 2])
    return best, best_worth


@kernel(DRAFT, REAL, writes(int))
def plan_attacks(draft: Draft, noise: float, undo: Records) -> int:
    """Open or join the battle that gains most for its units, then the best with those left, and so on."""
    rules, battles = draft.rules[0], draft.battles
    for number in range(len(battles)):
        battles[number].rank = 1e30 if battles[number].first != NONE else 0
    opened = 0
    while True:
        first, second = NONE, 0.0
        for number in range(len(battles)):
            if battles[number].rank > (battles[first].rank if first != NONE else 0):
                first, second = number, battles[first].rank if first != NONE else 0.0
            else:
                second = max(second, battles[number].rank)
        if first == NONE:
            return opened
        battle, rank, best_way = battles[first], 0.0, whole(_CHEAPEST)
        is_stale, battle.crowded = battle.rank < 1e29, False
        for way in range(_STRONGEST + 1 if rules.moving else 1):
            if way == _SURROUNDING and not open_exits(rules, draft.cells, battle):
                continue
            if way == _STRONGEST and not battle.crowded:
                continue
            gain, worth = _mass(draft, battle, way, way < 0, undo)
            if gain / (worth + 4 * rules.typical) > rank:
                rank, best_way = gain / (worth + 4 * rules.typical), way
        battle.rank = rank * (1 + noise * chance(rules))
        if rank and second < 1e29 and (battle.rank >= second or (is_stale and rank >= 0.7 * second)):
            _mass(draft, battle, best_way, rank > 0, undo)
            battle.rank, opened = 0, opened + 1
