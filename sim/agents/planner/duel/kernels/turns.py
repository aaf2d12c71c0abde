"""One side's turn in the model: takers are shared out among holdings, and then step or attack."""

import numpy as np

from sim.agents.planner.duel.kernels.layout import BOTH_TACTICS, FREE, HOLD, MODEL, NEUTRAL, STEP, Model
from sim.agents.planner.kernels.compiling import chance, kernel, part, real, whole
from sim.agents.planner.kernels.layout import FAR, NONE, Records
from sim.paths import CLOSED
from sim.paths.compiling import writes

_ALARM = 7.0  # turns: an enemy further from a holding is no threat
_ENDGAME = 5  # plies
_LEAST_CHANCE = 0.15  # of taking a holding


@part
def place(model: Model, number: int, sign: int) -> None:
    """Put a taker down in its cell, or lift it."""
    war, squares, taker = model.war[0], model.squares, model.takers[number]
    square = squares[taker.cell]
    if square.holding != NONE:
        model.holdings[square.holding].inside += sign
    else:
        square.taker = number if sign > 0 else NONE
        for direction in range(war.directions):
            squares[taker.cell + war.offsets[direction]].beside[taker.side] += sign


@part
def _share_out(model: Model, tactics: Records, side: int) -> int:
    """Give the side's takers their aims, nearest first, and queue them in that order. Returns how many."""
    war, holdings, takers, queue, fields = (
        model.war[0],
        model.holdings,
        model.takers,
        model.queue,
        model.fields,
    )
    for slot in range(len(holdings)):
        holding = holdings[slot]
        holding.friends, holding.foes, holding.foe_turns, holding.sent, holding.front = 0, 0, FAR, 0, NONE
    count = 0
    for number in range(war.count):
        taker = takers[number]
        if taker.cell == NONE:
            continue
        rank = FAR
        for slot in range(len(holdings)):
            holding, turns = holdings[slot], real(fields[taker.costs, taker.cell, slot] * taker.speed)
            weight = taker.hits * max(1 - turns / _ALARM, 0.0)
            if taker.side != side:
                holding.foes, holding.foe_turns = holding.foes + weight, min(holding.foe_turns, turns)
            else:
                holding.friends += weight
                rank = min(rank, turns) if holding.owner != side else rank
        if taker.side == side:
            taker.rank, behind = rank, count
            while behind and takers[queue[behind - 1]].rank > rank:
                queue[behind], behind = queue[behind - 1], behind - 1
            queue[behind], count = number, count + 1
    for position in range(count):
        taker, least = takers[queue[position]], war.reach
        taker.aim = NONE
        for slot in range(len(holdings)):
            holding, cost = holdings[slot], real(fields[taker.costs, taker.cell, slot] * taker.speed)
            if cost > (war.plies + 3) // 2:
                continue
            race, is_open = min(max(cost - holding.foe_turns, -4.0), 4.0), holding.sent < 2 + 2 * holding.foes
            if holding.owner == NEUTRAL:
                cost += tactics.neutral_crowding * holding.sent + tactics.neutral_foes * holding.foes
                cost += tactics.neutral_race * race
            elif holding.owner != side:
                is_open = cost + 1 <= (war.plies + 3) // 2
                cost += tactics.enemy_delay + tactics.enemy_crowding * holding.sent
                cost += tactics.enemy_foes * holding.foes + tactics.enemy_friends * holding.friends
            else:
                is_open = is_open and holding.foe_turns < min(_ALARM, war.plies // 2 + 0.5)
                cost += (
                    tactics.own_delay + tactics.own_crowding * holding.sent + tactics.own_foes * holding.foes
                )
                cost += tactics.own_calm * holding.foe_turns + tactics.own_race * max(race, 0.0)
            if is_open and cost < least:
                taker.aim, least = slot, cost
        if taker.order >= 0 and war.plies > war.ordered_until:
            taker.aim = taker.order
        if taker.aim != NONE:
            holdings[taker.aim].sent += taker.hits
    return count


@part
def _front(model: Model, side: int, holding: Records) -> int:
    """The enemy's holding that is nearest to one of the side's."""
    if holding.front == NONE:
        least = FAR
        for slot in range(len(model.holdings)):
            turns = model.fields[model.takers[0].costs, holding.cell, slot] * model.takers[0].speed
            if model.holdings[slot].owner == 1 - side and turns < least:
                holding.front, least = slot, real(turns)
    return whole(holding.front)


@part
def _win_chance(attacker: Records, defense: float, hits: int, damage: int) -> float:
    hit, needed = attacker.attack / (attacker.attack + defense + 1e-9), -(-hits // attacker.damage)
    total, term = 0.0, 1.0
    for _ in range(needed):
        term *= hit
    for taken in range(-(-attacker.hits // damage)):
        total += term
        term *= (1 - hit) * (needed + taken) / (taken + 1)
    return total


@part
def _standing(model: Model, tactics: Records, taker: Records, cell: int) -> float:
    """What a lifted taker would gain by standing in a cell."""
    square, side, gain = model.squares[cell], taker.side, 0.0
    if taker.aim != NONE:
        aim, steps = model.holdings[taker.aim], model.fields[taker.costs, cell, taker.aim] / model.war[0].fee
        gain = -steps if aim.owner != side else -abs(steps - 1)
        if aim.owner == side and _front(model, side, aim) != NONE:
            gain -= tactics.forward * min(model.fields[taker.costs, cell, aim.front] / model.war[0].fee, 99.0)
    if square.holding != NONE:
        is_near = model.holdings[square.holding].foe_turns <= 2
        return real(gain + (tactics.trapped if square.beside[1 - side] else tactics.besieged * is_near))
    if square.borders != NONE:
        near = model.holdings[square.borders]
        gain += tactics.guarding * (near.owner == side and near.foe_turns <= 2)
    return real(
        gain + tactics.contact * square.beside[1 - side] + tactics.company * min(square.beside[side], 2)
    )


@part
def _choose(model: Model, tactics: Records, taker: Records) -> tuple[int, float]:
    """A lifted taker's best direction, or NONE to stay; and its chance of winning, or -1 if it only moves."""
    war, squares, side, here = model.war[0], model.squares, taker.side, taker.cell
    late, staying = max(1 - (war.plies - 1) / _ENDGAME, 0.0), _standing(model, tactics, taker, here)
    best, chosen, odds = staying + 1e-3, NONE, -1.0
    for direction in range(war.directions):
        there, cost = here + war.offsets[direction], model.costs[taker.costs, here, direction]
        square, winning = squares[there], -1.0
        if cost == CLOSED or square.closed:
            continue
        if square.holding != NONE and model.holdings[square.holding].owner != side:
            holding, winning = (
                model.holdings[square.holding],
                _win_chance(taker, war.defense, war.hits, war.damage),
            )
            gain = staying + tactics.storm + tactics.storm_inside * holding.inside + tactics.storm_late * late
            gain += tactics.storm_foes * min(square.beside[1 - side], 3) + tactics.storm_friends * min(
                square.beside[side], 3
            )
            gain += (
                tactics.storm_neutral
                if holding.owner == NEUTRAL
                else tactics.storm_work * (1 - holding.wait / holding.period)
            )
            if not square.beside[1 - side]:
                gain = max(gain, staying + 1.5)
            gain -= 99 * (winning < _LEAST_CHANCE)
        elif square.taker != NONE:
            enemy = model.takers[square.taker]
            if enemy.side == side:
                continue
            winning = _win_chance(
                taker, enemy.defense * model.covers[here, direction], enemy.hits, enemy.damage
            )
            gain = tactics.duel + tactics.duel_odds * (winning * enemy.worth - (1 - winning) * taker.worth)
            gain += (staying + _standing(model, tactics, taker, there)) / 2 + tactics.duel_sortie * (
                squares[here].holding != NONE
            )
            for count in (square.beside, squares[here].beside):
                gain += tactics.duel_numbers * (count[side] - count[1 - side])
            if square.borders != NONE and model.holdings[square.borders].owner == side:
                gain += tactics.duel_defending + tactics.duel_late * late
                gain += tactics.duel_saving * (squares[here].borders != square.borders)
            elif square.borders != NONE:
                gain += tactics.duel_clearing
        else:
            gain = _standing(model, tactics, taker, there)
            if square.beside[1 - side]:
                gain += tactics.cover * (model.covers[here, direction] - 1)
        if taker.left < (cost if winning < 0 else war.fee):
            continue
        gain += 1e-3 * chance(war) + 99 * (taker.order == STEP - direction)
        if gain > best:
            best, chosen, odds = gain, direction, winning
    return chosen, odds


@part
def _fight(model: Model, taker: Records, direction: int, odds: float) -> bool:
    """Returns whether the lifted taker won."""
    war = model.war[0]
    there = taker.cell + war.offsets[direction]
    square, has_won, stake = model.squares[there], chance(war) < odds, real(taker.worth)
    if square.holding != NONE:
        holding = model.holdings[square.holding]
        stake += holding.inside + (1 if square.beside[1 - taker.side] else 2)
        for number in range(war.count if has_won and holding.inside else 0):
            if model.takers[number].cell == there and model.takers[number].side != taker.side:
                model.takers[number].cell = NONE
        if has_won:
            holding.owner, holding.inside, holding.wait = taker.side, 0, holding.period + 1
    else:
        enemy = model.takers[square.taker]
        stake += enemy.worth
        if has_won:
            place(model, square.taker, -1)
            enemy.cell = NONE
    war.luck += (has_won - odds) * stake * (1 - 2 * taker.side)
    return has_won


@part
def take_turn(model: Model, tactics: Records, side: int, log: Records) -> None:
    """With a `log`, each step goes in it as the taker, the cell and whether it attacks; an attack ends it."""
    war = model.war[0]
    for position in range(_share_out(model, tactics, side)):
        number = model.queue[position]
        taker = model.takers[number]
        if (
            taker.order == HOLD
            or taker.left <= 0
            or (taker.aim == NONE and len(log) > 0 and taker.order == FREE)
        ):
            continue
        place(model, number, -1)
        while taker.left > 0 and taker.cell != NONE:
            direction, odds = _choose(model, tactics, taker)
            taker.order = FREE if taker.order <= STEP else taker.order
            if direction == NONE:
                break
            here, there = taker.cell, taker.cell + war.offsets[direction]
            if len(log):
                log[war.logged, 0], log[war.logged, 1], log[war.logged, 2] = number, there, odds >= 0
                war.logged += 1
                if odds >= 0 or war.logged == len(log):
                    return
            taker.left -= max(model.costs[taker.costs, here, direction], 1) if odds < 0 else war.fee
            taker.left *= not model.halts[taker.costs, here] >> direction & 1
            taker.cell = there if odds < 0 or _fight(model, taker, direction, odds) else NONE
        if taker.cell != NONE:
            place(model, number, 1)


@part
def set_out(model: Model) -> None:
    """Put the holdings and the takers on the squares."""
    war, squares = model.war[0], model.squares
    for cell in range(len(squares)):
        square = squares[cell]
        square.taker = square.holding = square.borders = NONE
        square.beside[0] = square.beside[1] = 0
    for slot in range(len(model.holdings)):
        holding = model.holdings[slot]
        squares[holding.cell].holding, holding.inside = slot, 0
        for direction in range(war.directions):
            squares[holding.cell + war.offsets[direction]].borders = slot
    for number in range(war.count):
        if model.takers[number].cell != NONE:
            place(model, number, 1)


@kernel(MODEL, BOTH_TACTICS, writes(np.int32, 2))
def plan_steps(model: Model, tactics: Records, log: Records) -> int:
    """Returns the length of the log. The model is spent."""
    set_out(model)
    take_turn(model, tactics[0], 0, log)
    return whole(model.war[0].logged)
