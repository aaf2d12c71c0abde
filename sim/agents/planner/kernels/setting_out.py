"""Filling a draft's rules, units and cells from a position's arrays."""

import numpy as np

from sim.agents.planner.kernels.compiling import kernel, part, whole
from sim.agents.planner.kernels.layout import (
    CELLS,
    FAR,
    NOBODYS,
    NONE,
    OURS,
    POST,
    RULE_ROWS,
    THEIRS,
    UNITS,
    Records,
)
from sim.paths import UNREACHED
from sim.paths.compiling import INTEGER, reads, writes

_TICKS_LEFT, _MINIMUM_MOVE = 1, 4  # columns of the engine's `movers`


@kernel(reads(np.int32), INTEGER, writes(float))
def to_turns(ticks: Records, pace: int, turns: Records) -> None:
    for here in range(len(ticks)):
        turns[here] = FAR if ticks[here] == UNREACHED else min(ticks[here] / pace, FAR - 1)


@part
def _weigh_our_needs(rules: Records) -> None:
    lasting = min(1.0, rules.turns_left + 0.5 * rules.replies)
    rules.starving = lasting * (rules.supply * rules.hampered + rules.isolation * rules.fatal)


@part
def _note_stacking(rules: Records, cells: Records, units: Records) -> None:
    count = sizes = 0
    for number in range(len(units)):
        count, sizes = count + (units[number].size > 0), sizes + units[number].size
    rules.stacking = cells[units[0].cell].room
    rules.full_stack = rules.stacking * rules.typical * (count / sizes if sizes else 1.0)


@kernel(
    RULE_ROWS, CELLS, UNITS, reads(np.uint8), reads(np.int32, 2), INTEGER, INTEGER, INTEGER,
    reads(np.int8), reads(float), reads(float), reads(np.int32), reads(np.uint8), reads(bool), reads(bool),
    reads(float), reads(float),
)  # fmt: skip
def set_out(
    settings: Records, cells: Records, units: Records, fights: Records, enemy_moves: Records, raider: int,
    rival: int, side: int, control: Records, prize: Records, gift: Records, limits: Records,
    exits: Records, neutral: Records, zones: Records, enemy_turns: Records, landings: Records,
) -> None:  # fmt: skip
    """`fights` is by unit of ours, and `enemy_moves` by enemy. The arrays after `side` are by cell.

    A prize that our chief `rival` has, or could have, moves the lead twice as far as any other.
    """
    rules = settings[0]
    for here in range(len(cells)):
        cell = cells[here]
        cell.control = OURS if control[here] == side else NOBODYS if control[here] < 0 else THEIRS
        cell.room, cell.exits = limits[here], exits[here]
        if prize[here]:
            owner, is_open = control[here], enemy_turns[here] <= rules.enemy_moves or landings[here] > 0
            is_contested = whole(owner) in (side, rival, whole(POST)) or (owner < 0 and is_open)
            cell.prize = prize[here] * (1.0 if is_contested else (1 + rules.future) / 2)
            cell.gift = gift[here] * (owner == side)
            cell.wanted = owner != side and owner != POST
        cell.neutral, cell.enemy_zone = neutral[here], zones[here]
        cell.enemy_turns, cell.landing = enemy_turns[here], landings[here]
        cell.battle, cell.cover = NONE, 1
    rules.ours, rules.raider = len(fights), len(fights) + raider
    for number in range(len(fights)):
        units[number].fights = fights[number]
    for number in range(len(enemy_moves)):
        unit = units[rules.ours + number]
        unit.ticks, unit.min_move = enemy_moves[number, _TICKS_LEFT], enemy_moves[number, _MINIMUM_MOVE]
    if rules.moving:
        _weigh_our_needs(rules)
        _note_stacking(rules, cells, units)
    else:
        rules.effort /= 4
    body = rules.body * rules.typical * rules.future
    for number in range(len(units)):
        unit = units[number]
        is_last = unit.step >= unit.worth
        unit.worth += np.float32(body + 1e-3)
        unit.step = unit.worth if is_last else unit.step
