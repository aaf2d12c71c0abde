"""Finding goals under fog. The bound is all of them, which scouts who knew the map would have time for."""

from sim.study.suite2 import landscape
from sim.study.suite2.field import Field, each, nearest, union
from sim.study.suite2.landscape import Lots, Unfit
from sim.study.suite2.scripts import Skirmish
from sim.study.suite2.task import Counter, Step, Task

_SIGHT = 2


def scout(field: Field, lots: Lots, tier: int) -> Task:
    """Spread out over an unknown map, and enter each goal that turns up."""
    turns = (9, 12, 15)[tier]
    landscape.scatter(field, lots, "woods", 10)
    landscape.scatter(field, lots, "crags", 12)
    camp = lots.hex(field.box(field.columns // 3, 2 * field.columns // 3, 2, field.rows - 2) & field.bare)
    starts = lots.hexes(field, field.within(camp, 1) & field.bare, (2, 3, 4)[tier])
    unseen = field.joined(camp, field.bare | field.terrain["woods"]) & ~field.within(union(starts), _SIGHT)
    goals = landscape.goals(field, lots, unseen, (6, 9, 13)[tier], apart=3)
    position = Skirmish(field, "scout", starts[:], [], [], 0)
    answer = [_towards_goals(position) for _ in range(turns)]
    if position.held != union(goals):
        raise Unfit
    scouts, keys = [Counter("scout", hex) for hex in starts], {"conditions": {"fog": True}}
    return Task(
        "scout", field, scouts, dict.fromkeys(goals, 1), answer, len(goals), len(goals), [], True, keys=keys
    )


def _towards_goals(position: Skirmish) -> list[Step]:
    """One turn, in which the nearest scouts and goals pair off."""
    field, steps = position.field, []
    pairs = sorted(
        (field.distance(at, goal), unit, goal)
        for unit, at in enumerate(position.movers)
        for goal in each(field.terrain["goal"] & ~position.held)
    )
    while pairs:
        _, unit, goal = pairs[0]
        pairs = [pair for pair in pairs if pair[1] != unit and pair[2] != goal]
        here = position.movers[unit]
        if (to := nearest(position.moves(unit), field.rings(goal), here)) != here:
            steps.append(Step(unit, to))
            position.take(steps[-1])
    return steps
