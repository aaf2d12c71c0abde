"""Special moves: march, pay a fee, and ride to wherever the line leads."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.board.board import Layer
from sim.movement.allowance import full_allowance, mover, ticks_left
from sim.movement.reach import Ints, Search, find_path, open_bases, search
from sim.movement.refusals import why_not_end_in
from sim.movement.special_refusals import why_not
from sim.paths import BLOCKED, StepSet
from sim.position.attacks import attack_refusals
from sim.position.basing import may_end_in
from sim.position.lines import line_words, ride_flags, trail
from sim.position.overlays import Flags, hexes_where, of_others
from sim.position.state import State
from sim.rules.facts import Exact, HexFacts, Situation
from sim.rules.matching import Match
from sim.rules.procedures import Counting, Quota, SpecialMove
from sim.scenario.units import Profile

_NO_CELLS = np.empty(0, np.int32)


@dataclass(frozen=True)
class Journey:
    """`ride` starts where `march` ends. In an assault it ends where the unit attacks `target` from."""

    march: list[int]
    ride: list[int]
    ticks: int
    target: int | None
    tallies: dict[Hashable, Exact]


def _fee_ticks(state: State, move: SpecialMove, printed: int) -> int:
    return state.scenario.ticks(move.fee) + int(move.fee_share * printed)


class Trip:
    """One unit's use of one special move, from the present state."""

    def __init__(self, state: State, unit: int, move: SpecialMove, marches: Search | None = None) -> None:
        self.state, self.unit, self.move = state, unit, move
        self.profile = state.profile[unit]
        self.side = self.profile.side
        self._marches = marches
        printed = state.units[unit].move_ticks
        fixed_fee = state.scenario.remembered(("fee", move.id, printed), _fee_ticks, state, move, printed)
        self.fee = full_allowance(state, unit) if move.whole else fixed_fee
        self._spare = ticks_left(state, unit) - self.fee  # for a march

    def refusal(self) -> Literal["capacity", "range", "unit", "fee"] | None:
        """What keeps the unit from making this move to anywhere, if that is plain without a search."""
        state, move, values = self.state, self.move, self.profile.values
        if move.capacity and self.used(move.capacity) + self.amount(move.counts) > int(values[move.capacity]):
            return "capacity"
        if move.ride and move.ride.range and not values[move.ride.range]:
            return "range"
        facts = state.terrain.facts(state.at[self.unit])
        if not state.scenario.remembered(("may use", move.id, self.profile, facts), self._may_use, facts):
            return "unit"
        return "fee" if self._spare < 0 or (move.whole and not self.fee) else None

    def _may_use(self, facts: HexFacts) -> bool:
        return not self.profile.assault and self.move.applies(Situation(self.profile.words, facts))

    def destinations(self) -> tuple[Ints, Ints]:
        """Where it could end, stacking aside; and the enemy-held hexes that it could assault."""
        if self.refusal() or not len(starts := self.starts()):
            return _NO_CELLS, _NO_CELLS
        state, move = self.state, self.move
        if not (move.ride or move.end or move.either or move.quotas or self.profile.pool):
            return starts[
                starts != state.at[self.unit]
            ] if move.status in self.profile.words else starts, _NO_CELLS
        cells = np.flatnonzero(self.ends_from(starts)).astype(np.int32)
        held = of_others(state.holding_sides()[cells], self.side)
        free = cells[~held] if move.target != "enemy" else _NO_CELLS
        if move.ride or move.status in self.profile.words:
            free = free[free != state.at[self.unit]]
        if self.profile.pool:
            free = free[open_bases(state, self.unit, free)]
        if move.target == "open" or not held.any():
            return free, _NO_CELLS
        reached = self.spread(starts) | self.layer(starts)
        targets = [cell for cell in cells[held].tolist() if self._staging(cell, reached) is not None]
        return free, np.array(targets, np.int32)

    def plan(self, goal: int) -> Journey:
        """The journey with the shortest march, or IllegalAction."""
        state, unit, move = self.state, self.unit, self.move
        free, targets = self.destinations()
        if goal not in free and goal not in targets:
            raise why_not(self, goal)
        stays = goal == state.at[unit]
        if goal in free and not stays and not may_end_in(state, unit, goal):
            raise why_not_end_in(state, unit, goal)
        start, end = next(self._links(goal, goal in targets))
        found = find_path(state, self.side, mover(state, unit), start) if start != state.at[unit] else None
        march, ticks = found or ([start], 0)
        ride = [start]
        if move.ride:
            steps, flags = self._line
            hops = steps.hops(self.layer(np.array([start])), flags, self._range)
            ride = trail(state.terrain, steps, hops, flags, end)
        tallies: dict[Hashable, Exact] = {move.capacity: self.amount(move.counts)} if move.capacity else {}
        for quota in move.quotas:
            for way, cell in (("from", start), ("to", goal)):
                if state.terrain.where(quota, self.profile.words)[cell]:
                    tallies[quota.id or quota.row, way, cell] = self.amount(quota.counts)
        return Journey(march, ride, ticks + self.fee, goal if goal in targets else None, tallies)

    def _links(self, goal: int, assault: bool) -> Iterator[tuple[int, int]]:
        """Each start that leads to the goal, nearest first, with the cell where the ride ends."""
        starts, marches = self.starts().tolist(), self._marches
        if marches and self.move.march:
            starts.sort(
                key=dict(zip(marches.cells.tolist(), marches.onward.tolist(), strict=True)).__getitem__
            )
        for start in starts:
            alone = np.array([start])
            if self.ends_from(alone)[goal]:
                end = self._staging(goal, self.spread(alone) | self.layer(alone)) if assault else goal
                if end is not None:
                    yield start, end

    def starts(self) -> Ints:
        state, move = self.state, self.move
        if move.march:
            marches = self._marches = self._marches or search(state, self.side, [self.unit])
            cells = marches.cells[
                marches.onward.view(np.uint32) <= max(self._spare, 0)
            ]  # unsigned, -1 is too dear
        else:
            cells = np.array([state.at[self.unit]], np.int32)
        if move.start:
            cells = cells[self.where(move.start)[cells]]
        if move.ride and len(cells):
            steps, flags = self._line
            cells = cells[(flags[cells] & BLOCKED == 0) & (steps.open_steps[cells] != 0)]
        return cells[~self._over_quota("from")[cells]] if move.quotas else cells

    def ends_from(self, starts: Ints) -> Layer:
        if self.move.either:
            either = self.where(self.move.either)
            from_either = either[starts]
            reached = self.spread(starts)
            if not from_either.all():
                reached &= either
                reached |= self.spread(starts[from_either])
        else:
            reached = self.spread(starts)
        if self.move.end:
            reached &= self.where(self.move.end)
        return reached & ~self._over_quota("to") if self.move.quotas else reached

    def spread(self, starts: Ints) -> Layer:
        """Where a ride of at least one step leads; with no ride, the starts."""
        if not self.move.ride:
            return self.layer(starts)
        (steps, flags), reached, limit = self._line, self.layer(_NO_CELLS), self._range
        for number, start in enumerate(starts.tolist()):
            if limit is not None or not reached[start] or flags[start]:  # else it adds nothing
                ridden = steps.spread(self.layer(starts[number : number + 1]), flags, limit)
                ridden[start] = False
                reached |= ridden
        return reached

    def _staging(self, target: int, reached: Layer) -> int | None:
        """The hex from which the unit would assault a target, if it may."""
        state = self.state
        assaulting = self.assaulting
        if self.is_overbooked(target):
            return None
        choices = [target]
        if assaulting.assault == "adjacent":
            steps, flags = self._line
            choices = [
                cell
                for direction, cell in state.terrain.neighbours(target)
                if reached[cell] and not flags[cell] and not state.enemy_holds(cell, self.side)
                and steps.open_steps[cell] >> state.terrain.grid.opposite(direction) & 1
            ]  # fmt: skip
            choices.sort(key=lambda cell: state.control[cell] >= 0)  # a hex that no side controls first
        return next((cell for cell in choices if not attack_refusals(state, assaulting, cell, target)), None)

    @property
    def assaulting(self) -> Profile:
        return self.state.scenario.profiles.changed(self.profile, frozenset({self.move.assault_status or ""}))

    def is_overbooked(self, target: int) -> bool:
        state = self.state
        aimed = sum(state.profile[other].size for other, aim in state.aims.items() if aim == target)
        return bool(aimed + self.assaulting.size > state.terrain.stacking_limits[target])

    def _over_quota(self, way: str) -> Layer:
        """Do not modify it. Within a turn only a special move changes it, and that empties the memo."""
        memo = self.state.memo[self.side]
        key = ("quota", self.move.id, way, self.state.turn, self.profile, self.amount("strength"))
        over: Layer | None = memo.get(key)
        if over is None:
            over = memo[key] = np.logical_or.reduce([self.quota_full(q, way) for q in self.move.quotas])
        return over

    def quota_full(self, quota: Quota, way: str) -> Layer:
        applies, room = (
            self.state.terrain.where(quota, self.profile.words),
            quota.limit - self.amount(quota.counts),
        )
        if room < 0:
            return applies
        full = np.zeros_like(applies)
        for tally, used in self.state.tallies.items():
            if isinstance(tally, tuple) and tally[:2] == (quota.id or quota.row, way) and used > room:
                full[tally[2]] = applies[tally[2]]
        return full

    @property
    def _line(self) -> tuple[StepSet, Flags]:
        """The ride's steps and flags, shared by a side's like units until the position changes them."""
        memo, key = self.state.memo[self.side], ("ride", self.move.id, self.profile)
        line: tuple[StepSet, Flags] | None = memo.get(key)
        if line is None:
            state, ride = self.state, self.move.ride
            assert ride
            words = line_words(state, self.side, ride, self.profile.words)
            flags = ride_flags(state, self.side, ride, words)
            line = memo[key] = state.terrain.step_set(ride.bans, words, ride.steps), flags
        return line

    @property
    def _range(self) -> int | None:
        ride = self.move.ride
        return int(self.profile.values[ride.range]) if ride and ride.range else None

    def where(self, tests: list[Match]) -> Layer:
        return hexes_where(self.state, self.side, tests, self.profile.words)

    def layer(self, cells: Ints) -> Layer:
        layer = np.zeros(len(self.state.control), bool)
        layer[cells] = True
        return layer

    def used(self, tally: Hashable) -> Exact:
        return self.state.tallies.get(tally, 0)

    def amount(self, counts: Counting) -> Exact:
        return 1 if counts == "units" else self.state.strength(self.unit)
