"""Tasks against an enemy that moves. The bound is every point on offer; a plan that gets them proves it."""

from collections.abc import Sequence
from typing import Any

from sim.study.suite2 import landscape
from sim.study.suite2.climbing import Course, Judge, climbed, straight
from sim.study.suite2.field import Field, Hex, each, union
from sim.study.suite2.landscape import Lots, Unfit
from sim.study.suite2.scripts import Skirmish
from sim.study.suite2.task import ENEMY, MOVES, Counter, Task

_TRIES = (250, 300, 300)
_LARGE = 2


def cut(field: Field, lots: Lots, tier: int) -> Task:
    """Starve the outposts: close every way to their depots at once, past guards that reopen the line."""
    cavalry, columns = (2, 3, 4)[tier], field.columns
    near, far = (4, 6, 9)[tier], columns - 4
    gaps = landscape.ridge(field, lots, near, cavalry + 1) + landscape.ridge(field, lots, far, cavalry)
    depots = field.terrain["depot"] = field.box(columns - 1, columns)
    landscape.scatter(field, lots, "woods", 10)
    landscape.scatter(field, lots, "crags", 3, spared=field.within(union(gaps), 1))
    outposts = lots.hexes(field, field.box(1, near + 2) & field.bare, (4, 5, 7)[tier], apart=3)
    free = field.bare & ~field.within(union(outposts), 1)
    starts = lots.hexes(field, free & field.box(0, near - 1), cavalry)
    guards = lots.hexes(field, free & field.box(near + 1, far), (1, 2, 3)[tier], apart=3)
    enemies = [Counter("outpost", hex, 1 + lots.below(3)) for hex in outposts]
    enemies += [Counter("guard", hex) for hex in guards]
    start, posts = _opening(field, "cavalry", starts, enemies), _shared_out(field, starts, gaps[-cavalry:])
    if start.cut_off():
        raise Unfit

    def judge(end: Skirmish) -> tuple[int, int]:
        starved = sum(unit.strength for unit, at in zip(enemies, end.enemies, strict=True) if not at)
        return starved, -sum(field.distance(at, post) for at, post in zip(end.movers, posts, strict=True))

    turns = max(map(field.distance, starts, posts)) // MOVES["cavalry"] + 3
    best = sum(unit.strength for unit in enemies[: len(outposts)])
    course = _sought(straight(start, posts, turns, judge), gaps, judge, lots, best, tier)
    keys = {"supply": {ENEMY: {"unlimited": list(map(field.label, each(depots)))}}}
    return _task("cut", course, {}, best, keys=keys, victory={"losses": 1})


def screen(field: Field, lots: Lots, tier: int) -> Task:
    """Keep raiders from the goals until time runs out, with too few units to close every gap."""
    infantry, columns = (2, 3, 4)[tier], field.columns
    line = (5, 6, 9)[tier]
    gaps = landscape.ridge(field, lots, line, infantry + 1)
    landscape.scatter(field, lots, "woods", 14)
    landscape.scatter(field, lots, "crags", 6, spared=field.within(union(gaps), 1))
    goals = landscape.goals(field, lots, field.box(0, line - 2), 2 * infantry + 2)
    starts = lots.hexes(field, field.box(line - 3, line) & field.bare, infantry, apart=2)
    raiders = lots.hexes(field, field.box(columns - 2, columns) & field.bare, infantry + 2 + tier)
    start = _opening(field, "infantry", starts, [Counter("raider", hex) for hex in raiders])
    start.held = union(goals)

    def judge(end: Skirmish) -> tuple[int, int]:
        away = sorted(min(field.distance(at, end.held), columns) for at in end.enemies)
        return _held(end, goals), 4 * away[0] + sum(away)

    idle = straight(start, starts, 4 + 2 * tier + 2, judge).positions
    if idle[-1].held:
        raise Unfit
    turns = sum(bool(position.held) for position in idle)
    tried = [
        straight(start, _shared_out(field, starts, gaps[:n] + gaps[n + 1 :]), turns, judge)
        for n in range(len(gaps))
    ]
    best = sum(goals.values())
    course = _sought(max(tried, key=lambda course: course.worth), gaps, judge, lots, best, tier)
    return _task("common", course, goals, best, is_defensive=True)


def pocket(field: Field, lots: Lots, tier: int) -> Task:
    """Break out to the goals past hunters, which are faster and destroy a unit a turn, but shun woods."""
    hunters, columns, rim = (1, 2, 3)[tier], field.columns, (3, 4, 6)[tier]
    infantry = hunters + (4, 5, 6)[tier]
    gaps = landscape.ridge(field, lots, rim, 2 + tier)
    landscape.scatter(field, lots, "woods", 24)
    landscape.scatter(field, lots, "crags", 5, spared=field.within(union(gaps), 1))
    goals = landscape.goals(field, lots, field.box(columns - 3, columns), infantry - hunters - 1)
    starts = lots.hexes(field, field.box(rim - 3, rim) & field.bare, infantry)
    lairs = lots.hexes(field, field.box(rim + 3, columns - 3) & field.bare, hunters, apart=4)
    start = _opening(field, "infantry", starts, [Counter("hunter", hex) for hex in lairs])
    aims = _shared_out(field, starts, [*goals, *goals][:infantry])

    def judge(end: Skirmish) -> tuple[int, int]:
        left = union(goals) & ~end.held
        loose = [at for at in end.movers if at and not at & end.held]
        return _held(end, goals), sum(2 * columns - field.distance(at, left) for at in loose)

    best, turns = sum(goals.values()), (columns - rim) // 2 + 3
    rush = straight(start, aims, turns, judge)
    if 3 * rush.points > 2 * best:
        raise Unfit
    course = _sought(rush, list(goals), judge, lots, best, tier)
    return _task("pocket", course, goals, best, keys={"side": {ENEMY: {"attacks": True}}})


def _opening(field: Field, type: str, starts: list[Hex], enemies: list[Counter]) -> Skirmish:
    """All the land is one piece, as far as units and goals go."""
    places = union([*starts, *(unit.at for unit in enemies), field.terrain["goal"]])
    if places & ~field.joined(starts[0], field.land):
        raise Unfit
    return Skirmish(field, type, starts, enemies, [unit.at for unit in enemies], 0)


def _shared_out(field: Field, starts: Sequence[Hex], posts: Sequence[Hex]) -> list[Hex]:
    """A post for each unit, both taken from north to south."""

    def row(hex: Hex) -> tuple[int, int]:
        return field.places[hex][::-1]

    post_of = dict(zip(sorted(starts, key=row), sorted(posts, key=row), strict=True))
    return [post_of[hex] for hex in starts]


def _held(position: Skirmish, goals: dict[Hex, int]) -> int:
    return sum(map(goals.__getitem__, each(position.held)))


def _sought(first: Course, posts: Sequence[Hex], judge: Judge, lots: Lots, best: int, tier: int) -> Course:
    """A large task is kept with three quarters of its bound, and any other only with the whole."""
    course = climbed(first, posts, judge, lots, best, _TRIES[tier])
    if 4 * course.points < (3 if tier == _LARGE else 4) * best:
        raise Unfit
    return course


def _task(rules: str, course: Course, goals: dict[Hex, int], best: int, **more: Any) -> Task:
    start = course.positions[0]
    movers = [Counter(start.mover, hex) for hex in start.movers]
    return Task(rules, start.field, movers, goals, course.steps, best, course.points, start.counters, **more)
