"""The most that like units can score when each hex holds one: disjoint paths through hexes and turns.

Each hex at each turn's end is a node, and so is each place aboard a train or a ship. Disjoint paths are a
matching between the nodes as left and as entered, in which an idle node is matched with itself. The sets of
goals that can be filled together form a matroid, so to take the dearest that can still be added is optimal.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.study.suite2.field import Field, Hex, Hexes, each, union
from sim.study.suite2.task import Step


class Service(NamedTuple):
    """It carries `capacity` units a turn between any of its `stops`."""

    name: str
    stops: Hexes
    capacity: int


class Traffic:
    """A node is a bit's number: `turn * width` and then a hex's own, or a berth's beyond the map."""

    def __init__(
        self,
        field: Field,
        starts: Sequence[Hex],
        move: int,
        goals: Mapping[Hex, int],
        services: Sequence[Service],
    ) -> None:
        self._starts, self._goals = starts, goals
        edge = field.all.bit_length()
        self._berths = dict(enumerate((each for each in services for _ in range(each.capacity)), edge))
        self._width = width = edge + len(self._berths)
        self._onward = {node: service.stops << width for node, service in self._berths.items()}
        for hex in each(field.land):
            berths = union(1 << node for node, service in self._berths.items() if service.stops & hex)
            self._onward[_node(hex)] = (hex if hex in goals else field.reach(hex, move)) << width | berths

    def solve(self, turns: int) -> tuple[int, list[list[Step]]]:
        """The points, and the steps. A unit that scores nothing still needs hexes to stand in."""
        width, last = self._width, turns * self._width
        before = {
            _node(hex) + t * width + width: _node(hex) + t * width
            for hex in self._starts
            for t in range(turns)
        }
        worth = {last + _node(hex): points for hex, points in self._goals.items()}
        while self._improve(before, worth, last):
            pass
        points = sum(worth.get(node, 0) for node in before)
        return points, self._steps({left: entered for entered, left in before.items()}, turns)

    def _improve(self, before: dict[int, int], worth: dict[int, int], last: int) -> bool:
        """Take one path's end from a hex that scores nothing to the dearest free goal, rerouting others."""
        ends = [node for node in before if node >= last and node not in worth]
        came_from: dict[int, int] = {}
        queue, seen = [before[end] for end in ends], union(1 << end for end in ends)
        for left in queue:
            base = left - left % self._width
            onward = (self._onward[left - base] << base | (1 << left) * (left in before)) & ~seen
            seen |= onward
            for entered in map(_node, each(onward)):
                came_from[entered] = left
                if entered in before or entered < last:
                    queue.append(before.get(entered, entered))
        free = [node for node in worth if node in came_from and node not in before]
        if not free:
            return False
        after = {left: entered for entered, left in before.items()}
        entered = max(free, key=lambda node: (worth[node], node))
        while entered not in ends:
            left = came_from[entered]
            if left == entered:
                del before[entered]
            else:
                before[entered] = left
            entered = after.get(left, left)
        del before[entered]
        return True

    def _steps(self, after: dict[int, int], turns: int) -> list[list[Step]]:
        """A hex is left before it is entered. Units that would only change places stand still instead."""
        unit_at, answer = {hex: unit for unit, hex in enumerate(self._starts)}, []
        for turn in range(turns):
            moves, steps = {}, []
            for hex in unit_at:
                node = after[turn * self._width + _node(hex)]
                service = self._berths.get(node % self._width)
                moves[hex] = 1 << (after[node] if service else node) % self._width, service and service.name
            while ready := [hex for hex, (to, _) in moves.items() if to not in unit_at]:
                for hex in ready:
                    to, by = moves.pop(hex)
                    unit_at[to] = unit_at.pop(hex)
                    steps.append(Step(unit_at[to], to, by))
            answer.append(steps)
        return answer


def _node(hex: Hex) -> int:
    return hex.bit_length() - 1
