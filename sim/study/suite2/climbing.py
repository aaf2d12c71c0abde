"""Seeking a plan that beats the enemy's script, by small changes to where each unit heads in each turn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sim.study.suite2.field import Hex, nearest
from sim.study.suite2.landscape import Lots
from sim.study.suite2.scripts import Skirmish
from sim.study.suite2.task import Step

Judge = Callable[[Skirmish], tuple[int, int]]
"""The points in a last position, and how promising it is besides."""


class Course(NamedTuple):
    """`aims[turn][unit]`, the position before each turn and after the last, and each turn's steps."""

    aims: list[list[Hex]]
    positions: list[Skirmish]
    steps: list[list[Step]]
    worth: tuple[int, int]

    @property
    def points(self) -> int:
        return self.worth[0]


def straight(start: Skirmish, aims: Sequence[Hex], turns: int, judge: Judge) -> Course:
    """Each unit heads for its aim throughout."""
    return _played([list(aims)] * turns, [start], [], judge)


def climbed(
    course: Course, posts: Sequence[Hex], judge: Judge, lots: Lots, enough: int, tries: int
) -> Course:
    """`posts` are hexes worth heading for. It stops at `enough` points."""
    for _ in range(tries):
        if course.points >= enough:
            break
        aims, turn = [row[:] for row in course.aims], lots.below(len(course.aims))
        unit, other = lots.below(len(aims[0])), lots.below(len(aims[0]))
        change, moves = lots.below(6), course.positions[turn].moves(unit)
        if change == 0:
            for row in aims[turn:]:
                row[unit], row[other] = row[other], row[unit]
        elif change == 1:
            turn, post = turn * lots.below(2), lots.choice(posts)
            for row in aims[turn:]:
                row[unit] = post
        elif moves.bit_count() > 1:
            detour = lots.hex(moves)
            for row in aims[turn:][: len(aims) if change == 2 else 1]:
                row[unit] = detour
        if aims != course.aims:
            trial = _played(aims, course.positions[: turn + 1], course.steps[:turn], judge)
            course = trial if trial.worth >= course.worth else course
    return course


def _played(
    aims: list[list[Hex]], positions: list[Skirmish], steps: list[list[Step]], judge: Judge
) -> Course:
    """From the last of `positions` on. No unit strays into a goal that it does not aim for."""
    field = positions[0].field
    for row in aims[len(steps) :]:
        position, taken = positions[-1].copy(), []
        for unit, aim in enumerate(row):
            if (here := position.movers[unit]) not in (0, aim):
                to = nearest(
                    position.moves(unit) & (~field.terrain["goal"] | aim | here), field.rings(aim), here
                )
                if to != here:
                    taken.append(Step(unit, to))
                    position.take(taken[-1])
        position.enemy_turn()
        positions.append(position)
        steps.append(taken)
    return Course(aims, positions, steps, judge(positions[-1]))
