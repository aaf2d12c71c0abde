"""Describing a position, or a taker's options, to the network. Everything is as the moving side sees it.

Each fact is a few small counts taken together, and names one row of the weights. Changing any of them
calls for fitting the weights again.
"""

from itertools import accumulate

import numpy as np

from sim.agents.planner.duel.kernels.layout import (
    MOST_SITES,
    NEUTRAL,
    OPTION_FACTS,
    SITE_FACTS,
    STAY,
    Model,
)
from sim.agents.planner.kernels.compiling import part, real, whole
from sim.agents.planner.kernels.layout import FAR, NONE, Records
from sim.paths import CLOSED
from sim.paths.compiling import index

_SPANS = (1, 2, 3, 4, 5, 7, 10)  # turns
_BEYOND = _SPANS[-1] + 1
_SPAN_OF = np.searchsorted(_SPANS, np.arange(_BEYOND + 1))
_COUNTED_IN = np.array([sum(256**span for span in range(first, len(_SPANS))) for first in _SPAN_OF.tolist()])
_STAGE_OF = np.searchsorted((2, 6, 12, 24, 44), np.arange(46))  # by plies left
_NEAR = 6  # turns: a holding so near is always a site
_RESTS, _STEPS, _CLAIMS, _STORMS, _DUELS = range(5)  # kinds of option
_LEAST_CHANCE = 0.1  # for an attack to be an option

# The first row of each fact. The worth of a position needs only those before `WORTH_ROWS`.
(
    _CLOCK, _LEAD, _SURPLUS, _FORCE,
    _REACH, _WORK, _FRONTIER, _TIME, GATES,
    WORTH_ROWS, _RACE, _RANK,
    _SHELTER, _THERE, _HERE, _PRESSURE, _ODDS, _HELP, TACTICS_ROWS,
) = accumulate((
    1, 2 * 24, 2 * 54, 2 * 78, 2 * 24,
    3 * 25 * len(_SPANS), 3 * 24, 3 * 25, 3 * 24, 3 * 45,
    3 * 16, 3 * 48, 3 * 32,
    5 * 8, 5 * 16, 5 * 9, 5 * 20, 5 * 20, 5 * 9,
))  # fmt: skip
_DISTANCE = WORTH_ROWS


@part
def _within(value: int, least: int, most: int) -> int:
    return least if value < least else most if value > most else value


@part
def _turns(ticks: float, left: int, taker: Records) -> int:
    """On which of its turns a taker could attack so far off, counting this one as 1."""
    return whole((ticks - left) * taker.speed + 1.99)


@part
def tally(war: Records, holdings: Records, fields: Records, taker: Records, sign: int) -> None:
    """Count a taker toward every holding, or take it out of the counts."""
    left = taker.ticks if taker.side != war.side else max(taker.left, 0) * (1 - taker.resting)
    for slot in range(len(holdings)):
        holding, ticks = holdings[slot], fields[index(taker.costs), index(taker.cell), slot]
        turns = _within(_turns(max(ticks, war.fee), left, taker), 1, _BEYOND)
        holding.reach[index(taker.side)] += sign * taker.hits * _COUNTED_IN[index(turns)]
        holding.inside += sign * taker.hits * (holding.cell == taker.cell)


@part
def survey(model: Model, fallen: int) -> None:
    """Count all the takers, and those being built, but for the other side's in the cell `fallen`."""
    war, holdings, pattern = model.war[0], model.holdings, model.takers[0]
    war.lead = war.surplus = war.crowd = 0
    for slot in range(len(holdings)):
        holding = holdings[slot]
        holding.inside = holding.reach[0] = holding.reach[1] = 0
        holding.apart[0] = holding.apart[1] = _BEYOND
    for source in range(len(holdings)):
        cell, owner = index(holdings[source].cell), index(holdings[source].owner)
        if owner == NEUTRAL:
            continue
        war.lead += 1 if owner == war.side else -1
        wait = whole(holdings[source].wait + 0.99) - (owner != war.side)
        for slot in range(len(holdings)):
            if slot != source:
                holding = holdings[slot]
                turns = _turns(model.fields[index(pattern.costs), cell, slot], pattern.ticks, pattern)
                holding.apart[owner] = min(holding.apart[owner], turns)
                holding.reach[owner] += pattern.hits * _COUNTED_IN[index(_within(wait + turns, 1, _BEYOND))]
    for number in range(war.count):
        taker = model.takers[number]
        if taker.cell != NONE and (taker.cell != fallen or taker.side == war.side):
            tally(war, holdings, model.fields, taker, 1)
            war.surplus += taker.hits if taker.side == war.side else -taker.hits
            war.crowd += taker.hits


@part
def _clock(war: Records) -> int:
    return whole(war.plies if war.plies < 12 else min(10 + war.plies // 6, 21))


@part
def _begin(war: Records, question: Records, force: int) -> None:
    stage, is_known = _STAGE_OF[min(war.plies, len(_STAGE_OF) - 1)], 1 - war.veiled
    question.side, question.sites, question.options = war.side, 0, 0
    question.common[0] = _CLOCK + 2 * _clock(war)
    question.common[1] = _LEAD + 2 * (9 * stage + 4 + _within(war.lead * is_known, -4, 4))
    question.common[2] = _SURPLUS + 2 * (13 * stage + 6 + _within(war.surplus * is_known, -6, 6))
    question.common[3] = _FORCE + 2 * force


@part
def _whose(holding: Records, side: int) -> int:
    """0 if it is the side's, 1 if the other's, or NEUTRAL."""
    return NEUTRAL if holding.owner == NEUTRAL else whole(holding.owner ^ side)


@part
def _count(holding: Records, side: int, span: int, most: int) -> int:
    return min(whole(holding.reach[index(side)]) >> 8 * span & 255, most)


@part
def _add_site(question: Records, holding: Records, slot: int, time: int) -> int:
    """Returns where the site's further facts go."""
    side, facts, at = question.side, question.site_facts, question.sites * SITE_FACTS
    whose = _whose(holding, side)
    for span in range(len(_SPANS)):
        counts = 5 * _count(holding, side, span, 4) + _count(holding, 1 - side, span, 4)
        facts[index(at + span)] = _REACH + 25 * (3 * span + whose) + counts
    wait = 0 if whose == NEUTRAL else _within(whole(holding.wait + 0.99), 0, 7)
    ours, theirs = holding.apart[side] // 2 - 1, holding.apart[1 - side] // 2 - 1
    at += len(_SPANS)
    facts[at] = _WORK + 24 * whose + 8 * min(holding.inside, 2) + wait
    facts[at + 1] = _FRONTIER + 25 * whose + 5 * _within(ours, 0, 4) + _within(theirs, 0, 4)
    facts[at + 2] = _TIME + 24 * whose + time
    question.slots[question.sites] = slot
    question.sites += 1
    return whole(at + 3)


@part
def ask_worth(war: Records, holdings: Records, question: Records) -> None:
    """Only the first `MOST_SITES` holdings are looked at."""
    _begin(war, question, min(war.crowd, 23))
    question.base, question.taker, question.depth, question.options = 0, 0, len(_SPANS) + 3, 1
    for slot in range(min(len(holdings), MOST_SITES)):
        _add_site(question, holdings[slot], slot, _clock(war))
        question.gates[slot] = GATES + _whose(holdings[slot], war.side)


@part
def _add_sites(war: Records, holdings: Records, ticks: Records, taker: Records, question: Records) -> None:
    """The two nearest holdings to take, the enemy's nearest, and all that are near."""
    side, first, second, hostile = taker.side, NONE, NONE, NONE
    for slot in range(len(holdings)):
        if holdings[slot].owner != side and ticks[slot] * taker.speed < FAR:
            if first == NONE or ticks[slot] < ticks[first]:
                first, second = slot, first
            elif second == NONE or ticks[slot] < ticks[second]:
                second = slot
            if holdings[slot].owner != NEUTRAL and (hostile == NONE or ticks[slot] < ticks[hostile]):
                hostile = slot
    room, stride = MOST_SITES - 3, 1 / war.fee
    for slot in range(len(holdings)):
        rank = 0 if slot == first else 1 if slot == second else 2 if slot == hostile else 3
        if rank == 3 and (ticks[slot] * taker.speed > _NEAR or not room):
            continue
        room -= rank == 3
        holding, turns = holdings[slot], max(_turns(ticks[slot], taker.left, taker), 1)
        spare = war.plies - 2 * turns + 3  # plies, after it could attack; 2 if that is the game's last
        at = _add_site(question, holding, slot, _within(spare if spare < 16 else 12 + spare // 4, 0, 23))
        whose, span = _whose(holding, side), _SPAN_OF[min(turns, _BEYOND - 1)]
        ahead = _count(holding, side, span - 1, 255) if span else 0
        rivals = 4 * min(ahead, 3) + _count(holding, 1 - side, span, 3)
        level = _within(_count(holding, side, span, 255) - ahead, 0, 2)
        further = -3 if first == NONE else whole((ticks[slot] - ticks[first]) * stride)
        question.site_facts[at] = _DISTANCE + 16 * whose + min(whole(ticks[slot] * stride + 0.5), 15)
        question.site_facts[at + 1] = _RACE + 48 * whose + 3 * rivals + level
        question.site_facts[at + 2] = _RANK + 32 * whose + 8 * rank + 3 + _within(further, -3, 4)


@part
def _win_chance(attacker: Records, defense: float, hits: int, damage: int) -> float:
    hit, needed = attacker.attack / (attacker.attack + defense + 1e-9), -(-hits // attacker.damage)
    chance, term = 0.0, 1.0
    for _ in range(needed):
        term *= hit
    for taken in range(-(-attacker.hits // damage)):
        chance += term
        term *= (1 - hit) * (needed + taken) / (taken + 1)
    return real(chance)


@part
def ask_options(model: Model, number: int, question: Records) -> None:
    """For a lifted taker. `odds` are negative for all but attacks.

    The first option is to stay. But where it could take a holding that no enemy could soon take back,
    that is the only one: a network that is far ahead sees no hurry.
    """
    war, squares, holdings, taker = model.war[0], model.squares, model.holdings, model.takers[number]
    side, foe, here, costs = index(taker.side), index(1 - taker.side), index(taker.cell), index(taker.costs)
    build = 4 * (taker.hits > 1) + 2 * (taker.ticks > war.fee) + (taker.left > war.fee)
    _begin(war, question, 3 * build + _within(war.fighters, 0, 2))
    question.base, question.taker, question.depth = WORTH_ROWS + side * war.rival, number, SITE_FACTS
    _add_sites(war, holdings, model.fields[costs, here], taker, question)
    start, stride, facts = squares[here], 1 / war.fee, question.option_facts
    for way in range(-1, war.directions):
        there, kind, odds, ground, left, is_safe = here, _RESTS, -1.0, 0, 0, False
        if way >= 0:
            there, kind = index(taker.cell + war.offsets[way]), _STEPS
            cost, cover, target = model.costs[costs, here, way], model.covers[here, way], squares[there]
            if cost == CLOSED or target.closed:
                continue
            if target.holding != NONE and holdings[target.holding].owner != side:
                kind = _CLAIMS if holdings[target.holding].owner == NEUTRAL else _STORMS
                odds = _win_chance(taker, war.defense, war.hits, war.damage)
                prize = holdings[target.holding]
                is_safe = odds >= 0.5 and _count(prize, 1 - taker.side, 1, 255) == prize.inside
            elif target.taker != NONE:
                enemy = model.takers[target.taker]
                if enemy.side == side:
                    continue
                kind, odds = _DUELS, _win_chance(taker, enemy.defense * cover, enemy.hits, enemy.damage)
                ground = 2 if enemy.worth > taker.worth else 1 if enemy.worth < taker.worth else 0
            else:
                ground = 1 if cover > 1 else 0
            left = taker.left - (cost if odds < 0 else war.fee)
            if left < 0 or 0 <= odds < _LEAST_CHANCE:
                continue
            left *= not model.halts[costs, here] >> way & 1
        square, option = squares[there], 0 if is_safe else question.options
        friends = foes = ready = 0
        for direction in range(war.directions):
            near = squares[index(whole(there) + war.offsets[direction])]
            friends, foes = friends + near.beside[side], foes + near.beside[foe]
            if odds >= 0 and near.taker != NONE:
                other = model.takers[near.taker]
                ready += other.side == side and other.left > 0
        at, sheltered = option * OPTION_FACTS, 2 * (start.holding != NONE) + (square.holding != NONE)
        facts[at] = _SHELTER + 8 * kind + 2 * sheltered + (left > 0)
        facts[at + 1] = _THERE + 16 * kind + 4 * min(square.beside[side], 3) + min(square.beside[foe], 3)
        facts[at + 2] = _HERE + 9 * kind + 3 * min(start.beside[side], 2) + min(start.beside[foe], 2)
        facts[at + 3] = _PRESSURE + 20 * kind + 5 * min((friends + 1) // 2, 3) + min(foes, 4)
        facts[at + 4] = _ODDS + 20 * kind + 6 * ground + _within(whole(odds * 6 + 0.5), 0, 5)
        facts[at + 5] = _HELP + 9 * kind + 3 * min(ready, 2) + _within(war.fighters - ready, 0, 2)
        action = 0 if odds < 0 else 1 if kind == _DUELS else 2
        for site in range(question.sites):
            slot = index(question.slots[site])
            before, after = model.fields[costs, here, slot], model.fields[costs, there, slot]
            change = 1 + (after > before) - (after < before)
            gate = 45 * _whose(holdings[slot], taker.side) + 15 * action + 5 * change
            question.gates[option * MOST_SITES + site] = GATES + gate + min(whole(after * stride + 0.5), 4)
        question.ways[option], question.odds[option] = STAY if way < 0 else way, odds
        question.options = option + 1
        if is_safe:
            return
