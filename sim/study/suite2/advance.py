"""The advance that must stay in supply. Its optimum is a Steiner tree of trucks (Dreyfus and Wagner)."""

from collections.abc import Iterator, Mapping

import numpy as np

from sim.study.suite2 import landscape
from sim.study.suite2.field import Field, Hex, Hexes, each, union
from sim.study.suite2.landscape import Lots, Unfit
from sim.study.suite2.task import MOVER, Counter, Step, Task

LINK = 3  # the hexes that supply goes from the depot or a truck, and that a unit moves
_FAR = 60  # links; twice this fits a byte
_SPARE_TURNS = 1


def supply(field: Field, lots: Lots, tier: int) -> Task:
    """Take goals beyond the depot's reach, with too few trucks to carry supply to them all."""
    infantry, trucks = (4, 5, 6)[tier], (3, 5, 7)[tier]
    depot = field.terrain["depot"] = lots.hex(field.box(0, 1, 2, field.rows - 2))
    landscape.scatter(field, lots, "crags", 18, spared=field.beside(depot))
    goals = landscape.goals(field, lots, ~field.within(depot, LINK), infantry + 2, apart=3)
    clear = field.bare & ~field.within(depot | union(goals), 1)
    outposts = lots.hexes(field, clear, (2, 3, 5)[tier], apart=3)
    links = links_of(field, field.land & ~field.within(union(outposts), 1))
    best, taken, posts = best_tree(links, depot, goals, infantry, trucks)
    if len(taken) < infantry - 1:
        raise Unfit
    ways = _ways(links, depot, union([*posts, *taken]), union(goals))
    ends = [*taken, *[depot] * (infantry - len(taken)), *posts]
    answer = [
        [Step(unit, ways[end][turn]) for unit, end in enumerate(ends) if turn < len(ways[end])]
        for turn in range(max(map(len, ways.values())) + _SPARE_TURNS)
    ]
    unsupplied = {"controlled": True, "in_supply": False}
    terms = [
        {
            "row": "goals out of supply",
            "side": MOVER,
            "points": -points,
            "for_each": {"hexes": unsupplied, "at": at},
        }
        for points in sorted(set(goals.values()))
        for at in [sorted(field.label(hex) for hex in goals if goals[hex] == points)]
    ]
    return Task(
        "supply",
        field,
        [Counter("infantry", depot)] * infantry + [Counter("truck", depot)] * trucks,
        goals,
        answer,
        best,
        best,
        [Counter("outpost", hex) for hex in outposts],
        keys={"supply": {MOVER: {"unlimited": [field.label(depot)]}}},
        victory={"terms": terms},
    )


def links_of(field: Field, safe: Hexes) -> dict[Hex, Hexes]:
    """For each hex where a truck could be of use, the hexes that it would supply."""
    return {hex: field.reach(hex, LINK, closed=~safe) for hex in each(safe & ~field.terrain["goal"])}


def best_tree(
    links: Mapping[Hex, Hexes], depot: Hex, goals: Mapping[Hex, int], infantry: int, trucks: int
) -> tuple[int, list[Hex], list[Hex]]:
    """The most points that can be in supply at once, those goals, and the trucks' posts."""
    trees, prizes = _Trees(links, list(goals)), list(goals)
    root = trees.posts.index(depot)

    def chosen(subset: int) -> list[Hex]:
        return [hex for number, hex in enumerate(prizes) if subset >> number & 1]

    best, subset = max(
        (sum(map(goals.__getitem__, chosen(subset))), subset)
        for subset in range(1 << len(prizes))
        if subset.bit_count() <= infantry and trees.size[subset, root] <= trucks + subset.bit_count()
    )
    return best, chosen(subset), sorted(set(trees.nodes(subset, root)) - {depot}) if subset else []


class _Trees:
    """`size[subset, post]` is the fewest links that join a post to a subset of the goals."""

    def __init__(self, links: Mapping[Hex, Hexes], goals: list[Hex]) -> None:
        self.posts = list(links)
        self._linked = np.array([[bool(links[a] & b) for b in self.posts] for a in self.posts])
        apart = np.where(self._linked, 1, _FAR).astype(np.uint8)
        np.fill_diagonal(apart, 0)
        for post in range(len(apart)):
            np.minimum(apart, apart[:, post, None] + apart[post], out=apart)
        self.size = size = np.zeros((1 << len(goals), len(apart)), np.uint8)
        for subset in range(1, len(size)):
            if parts := list(_parts(subset)):
                joined = (size[parts] + size[[subset ^ part for part in parts]]).min(0)
            else:
                goal = goals[subset.bit_length() - 1]
                joined = np.array([1 if links[post] & goal else _FAR for post in self.posts], np.uint8)
            size[subset] = (apart + joined).min(1).clip(None, _FAR)

    def nodes(self, subset: int, post: int) -> Iterator[Hex]:
        size = self.size[:, post]
        yield self.posts[post]
        for part in _parts(subset):
            if size[part] + size[subset ^ part] == size[subset]:
                yield from self.nodes(part, post)
                yield from self.nodes(subset ^ part, post)
                return
        if size[subset] > 1:
            yield from self.nodes(
                subset, int((self._linked[post] & (self.size[subset] < size[subset])).argmax())
            )


def _parts(subset: int) -> Iterator[int]:
    """One of each two parts into which it can be split."""
    part = rest = subset & subset - 1
    while part:
        yield part
        part = part - 1 & rest


def _ways(links: Mapping[Hex, Hexes], depot: Hex, tree: Hexes, goals: Hexes) -> dict[Hex, list[Hex]]:
    """A link a turn. Each post is manned from the turn in which it is first passed, so nobody goes short."""
    ways: dict[Hex, list[Hex]] = {depot: []}
    queue = [depot]
    for post in queue:
        for hex in each(links[post] & tree & ~union(ways)):
            ways[hex] = [*ways[post], hex]
            queue += [hex] * (not hex & goals)
    return ways
