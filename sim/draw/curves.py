"""Joining segments into lines, and writing lines as path data."""

import math
import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise

Point = tuple[float, float]
Segment = tuple[Point, Point]
Chain = Sequence[Point]


def between(start: Point, end: Point, part: float = 0.5) -> Point:
    return start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part


def outward(start: Point, end: Point) -> Point:
    """The unit normal that points out of a clockwise loop."""
    length = math.dist(start, end) or 1
    return (end[1] - start[1]) / length, (start[0] - end[0]) / length


def moved(point: Point, direction: Point, distance: float = 1) -> Point:
    return point[0] + direction[0] * distance, point[1] + direction[1] * distance


def jittered(point: Point, most: int) -> Point:
    """A nearby point, always the same one."""
    noise, span = zlib.crc32(b"%d %d" % point), 2 * most + 1
    return point[0] + noise % span - most, point[1] + noise // span % span - most


def chains(segments: Iterable[Segment], breaks: Container[Point] = ()) -> list[Chain]:
    """Undirected segments as lines that run from one end, junction or break to the next."""
    onward: dict[Point, list[Point]] = defaultdict(list)
    for start, end in segments:
        onward[start].append(end)
        onward[end].append(start)
    stops = dict.fromkeys(point for point, ends in onward.items() if len(ends) != 2 or point in breaks)
    found: list[Chain] = []
    for start in (*stops, *onward):
        while onward[start]:
            chain = [start]
            while onward[here := chain[-1]] and (len(chain) == 1 or here not in stops):
                chain.append(onward[here].pop())
                onward[chain[-1]].remove(here)
            found.append(chain)
    return found


def loops(segments: Iterable[Segment]) -> list[Chain]:
    """The directed segments of an outline as closed loops, without the repeated point."""
    onward: dict[Point, list[Point]] = defaultdict(list)
    for start, end in segments:
        onward[start].append(end)
    found: list[Chain] = []
    for start, ends in onward.items():
        while ends:
            loop = [start]
            while (following := onward[loop[-1]].pop()) != start:
                loop.append(following)
            found.append(loop)
    return found


def sides_of(loop: Chain) -> Iterable[Segment]:
    return pairwise([*loop, loop[0]])


def inset(loop: Chain, distance: float) -> Chain:
    points = []
    for before, point, after in _corners(loop):
        (ax, ay), (bx, by) = outward(before, point), outward(point, after)
        points.append(moved(point, (ax + bx, ay + by), -distance / (1 + ax * bx + ay * by)))
    return points


def straight(lines: Iterable[Chain], closed: bool = False) -> str:
    return "".join(f"M{' '.join(map(_pair, line))}{'Z' * closed}" for line in lines)


def smooth(lines: Iterable[Chain]) -> str:
    """Curves through both ends and the middle of every segment."""
    parts = []
    for line in lines:
        bends = "".join(f"Q{_pair(a)} {_pair(between(a, b))}" for a, b in pairwise(line[1:]))
        parts.append(f"M{_pair(line[0])} {_pair(between(line[0], line[1]))}{bends}L{_pair(line[-1])}")
    return "".join(parts)


def rounded(outline: Iterable[Chain], sharp: Container[Point]) -> str:
    """Closed curves through the middle of every segment, and through the `sharp` points."""
    parts = []
    for loop in outline:
        parts.append(f"M{_pair(between(loop[-1], loop[0]))}")
        parts += [
            f"{'L' if point in sharp else 'Q'}{_pair(point)} {_pair(between(point, after))}"
            for _, point, after in _corners(loop)
        ]
        parts.append("Z")
    return "".join(parts)


def _corners(loop: Chain) -> Iterable[tuple[Point, Point, Point]]:
    return zip([loop[-1], *loop[:-1]], loop, [*loop[1:], loop[0]], strict=True)


def _pair(point: Point) -> str:
    return f"{round(point[0], 1):.9g} {round(point[1], 1):.9g}"
