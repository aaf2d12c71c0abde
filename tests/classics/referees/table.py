"""A map with counters on it: flat hexes, even columns shifted down, and the sides red and blue."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache


def centre(hex):
    """Stretched so that centres and corners are whole numbers. Stretching keeps straight lines straight."""
    column, row = int(hex[:2]), int(hex[2:])
    return 3 * column, 2 * row + (column % 2 == 0)


@cache
def distance(a, b):
    (ax, ay), (bx, by) = centre(a), centre(b)
    across, down = abs(ax - bx) // 3, abs(ay - by)
    return across + max(0, (down - across) // 2)


@cache
def labels(size):
    return [f"{column:02}{row:02}" for column in range(1, size[0] + 1) for row in range(1, size[1] + 1)]


@cache
def neighbours(size, hex):
    return [other for other in labels(size) if distance(hex, other) == 1]


@cache
def between(size, a, b):
    """The hexes that the line from a to b passes through, and the pairs whose shared side it runs along."""
    (ax, ay), (bx, by) = centre(a), centre(b)
    found = set()
    for share in (Fraction(n, 101) for n in range(1, 101)):  # a prime, so that no sample is a corner
        x, y = ax + (bx - ax) * share, ay + (by - ay) * share
        found.add(frozenset(hex for hex in labels((size[0] + 1, size[1] + 1)) if _covers(hex, x, y)))
    # A line along the map's top edge has no hex above it, and so nothing there can block it.
    return [group for group in found if not group & {a, b} and not _on_top_edge(group, ay, by)]


def _covers(hex, x, y):
    cx, cy = centre(hex)
    return abs(y - cy) <= 1 and abs(x - cx) + abs(y - cy) <= 2


def _on_top_edge(group, ay, by):
    return ay == by == 2 and len(group) == 1 and centre(min(group))[1] == 3


@dataclass(frozen=True)
class Counter:
    id: str
    type: str
    full: int
    at: str | None  # None off the map
    move: int = 6
    reduced: int | None = None
    nation: str | None = None
    turned: bool = False
    ineffective: bool = False
    arrives: int | None = None  # while it is a reinforcement
    did: frozenset = frozenset()  # what it has done or suffered in this phase

    @property
    def side(self):
        return "red" if self.id[0] == "r" else "blue"

    @property
    def strength(self):
        return 0 if self.at is None else self.reduced if self.turned else self.full


@dataclass(frozen=True, eq=False)
class Terrain:
    size: tuple
    hexes: dict  # feature -> labels
    hexsides: dict  # feature -> pairs of labels, in order
    home: dict = field(default_factory=dict)  # side -> labels

    def around(self, hex):
        return neighbours(self.size, hex)

    def has(self, hex, *features):
        return any(hex in self.hexes.get(feature, ()) for feature in features)

    def along(self, a, b, feature):
        return (min(a, b), max(a, b)) in self.hexsides.get(feature, ())


@dataclass(frozen=True)
class Table:
    terrain: Terrain
    counters: tuple
    conditions: frozenset = frozenset()

    def __getitem__(self, id):
        return next(counter for counter in self.counters if counter.id == id)

    def on_map(self, side=None):
        return [c for c in self.counters if c.at and side in (None, c.side)]

    def stack(self, hex):
        return [c for c in self.counters if c.at == hex]

    def holds_enemy(self, hex, side):
        return any(c.side != side for c in self.stack(hex))

    def changed(self, ids, *did, **values):
        """The table after these counters have done these things and taken these values."""
        counters = (replace(c, did=c.did | set(did), **values) if c.id in ids else c for c in self.counters)
        return replace(self, counters=tuple(counters))

    def afresh(self):
        """As a new phase finds it."""
        return replace(self, counters=tuple(replace(c, did=frozenset()) for c in self.counters))

    def strength(self, side):
        return sum(c.strength for c in self.on_map(side))

    def summary(self):
        return tuple(sorted((c.id, c.at, c.strength, c.ineffective) for c in self.on_map()))


def enemy_of(side):
    return "blue" if side == "red" else "red"


def cheapest(start, points, steps):
    """The MP to each hex within the points; steps(hex) gives the (next hex, cost) pairs."""
    best, open = {start: 0}, [start]
    while open:
        here = open.pop()
        for there, cost in steps(here):
            if best[here] + cost <= points and best[here] + cost < best.get(there, points + 1):
                best[there] = best[here] + cost
                open.append(there)
    return best


def read_results(text):
    """Column heading -> its six results, from a table laid out as it is printed."""
    headings, *rows = (line.split() for line in text.strip().splitlines())
    return {heading: [row[n] for row in rows] for n, heading in enumerate(headings)}
