"""Special moves: march, pay a fee, and ride to wherever the line leads."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sim.board.board import Layer
from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.movement.allowance import allowance_reasons, full_allowance, mover, ticks_left
from sim.movement.reach import Ints, Search, find_path, open_bases, search
from sim.movement.refusals import why_no_ride, why_not_end_in, why_ride_avoids
from sim.paths import BLOCKED, StepSet
from sim.position.attacks import attack_refusals
from sim.position.basing import may_end_in
from sim.position.lines import line_words, mark_ends, trail
from sim.position.lookup import hex_name
from sim.position.overlays import Flags, hexes_where, line_flags, of_others
from sim.position.state import State
from sim.rules.facts import Exact, Situation
from sim.rules.matching import Match
from sim.rules.procedures import Counting, Quota, SpecialMove
from sim.rules.wording import match_text, tests_text
from sim.scenario.units import Profile

_NO_CELLS = np.empty(0, np.int32)
_COUNTED = {"units": "units", "strength": "factors"}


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

    def refusal(self) -> Literal["capacity", "range", "unit", "fee"] | None:
        """What keeps the unit from making this move to anywhere, if that is plain without a search."""
        state, move, values = self.state, self.move, self.profile.values
        if move.capacity and self._used(move.capacity) + self._amount(move.counts) > int(
            values[move.capacity]
        ):
            return "capacity"
        if move.ride and move.ride.range and not values[move.ride.range]:
            return "range"
        facts = state.terrain.facts(state.at[self.unit])
        key = ("may use", move.id, self.profile, facts)
        if self.profile.assault or not state.scenario.remembered(
            key, move.applies, Situation(self.profile.words, facts)
        ):
            return "unit"
        if self._fee > ticks_left(state, self.unit) or (move.whole and not self._fee):
            return "fee"
        return None

    def destinations(self) -> tuple[Ints, Ints]:
        """Where it could end, stacking aside; and the enemy-held hexes that it could assault."""
        if self.refusal() or not len(starts := self._starts()):
            return _NO_CELLS, _NO_CELLS
        state, move = self.state, self.move
        cells = np.flatnonzero(self._ends_from(starts)).astype(np.int32)
        held = of_others(state.holding_sides()[cells], self.side)
        free = cells[~held] if move.target != "enemy" else _NO_CELLS
        if move.ride or move.status in self.profile.words:
            free = free[free != state.at[self.unit]]
        if self.profile.pool:
            free = free[open_bases(state, self.unit, free)]
        if move.target == "open" or not held.any():
            return free, _NO_CELLS
        reached = self._spread(starts) | self._layer(starts)
        targets = [cell for cell in cells[held].tolist() if self._staging(cell, reached) is not None]
        return free, np.array(targets, np.int32)

    def plan(self, goal: int) -> Journey:
        """The journey with the shortest march, or IllegalAction."""
        state, unit, move = self.state, self.unit, self.move
        free, targets = self.destinations()
        if goal not in free and goal not in targets:
            raise self._why_not(goal)
        stays = goal == state.at[unit]
        if goal in free and not stays and not may_end_in(state, unit, goal):
            raise why_not_end_in(state, unit, goal)
        start, end = next(self._links(goal, goal in targets))
        found = find_path(state, self.side, mover(state, unit), start) if start != state.at[unit] else None
        march, ticks = found or ([start], 0)
        ride = [start]
        if move.ride:
            steps, flags = self._line
            hops = steps.hops(self._layer(np.array([start])), flags, self._range)
            ride = trail(state.terrain, steps, hops, flags, end)
        tallies: dict[Hashable, Exact] = {move.capacity: self._amount(move.counts)} if move.capacity else {}
        for quota in move.quotas:
            for way, cell in (("from", start), ("to", goal)):
                if state.terrain.where(quota, self.profile.words)[cell]:
                    tallies[quota.id or quota.row, way, cell] = self._amount(quota.counts)
        return Journey(march, ride, ticks + self._fee, goal if goal in targets else None, tallies)

    def _links(self, goal: int, assault: bool) -> Iterator[tuple[int, int]]:
        """Each start that leads to the goal, nearest first, with the cell where the ride ends."""
        for start in self._starts().tolist():
            alone = np.array([start])
            if self._ends_from(alone)[goal]:
                end = self._staging(goal, self._spread(alone) | self._layer(alone)) if assault else goal
                if end is not None:
                    yield start, end

    def _starts(self) -> Ints:
        state, move = self.state, self.move
        cells = np.array([state.at[self.unit]], np.int32)
        if move.march:
            marches = self._marches = self._marches or search(state, self.side, [self.unit])
            able = (marches.onward >= 0) & (marches.onward <= ticks_left(state, self.unit) - self._fee)
            cells = marches.cells[able][np.argsort(marches.onward[able], kind="stable")]
        if move.start:
            cells = cells[self._where(move.start)[cells]]
        if move.ride and len(cells):
            steps, flags = self._line
            cells = cells[(flags[cells] & BLOCKED == 0) & (steps.open_steps[cells] != 0)]
        return cells[~self._over_quota("from")[cells]] if move.quotas else cells

    def _ends_from(self, starts: Ints) -> Layer:
        if self.move.either:
            either = self._where(self.move.either)
            from_either = either[starts]
            reached = self._spread(starts)
            if not from_either.all():
                reached &= either
                reached |= self._spread(starts[from_either])
        else:
            reached = self._spread(starts)
        if self.move.end:
            reached &= self._where(self.move.end)
        return reached & ~self._over_quota("to") if self.move.quotas else reached

    def _spread(self, starts: Ints) -> Layer:
        """Where a ride of at least one step leads; with no ride, the starts."""
        if not self.move.ride:
            return self._layer(starts)
        (steps, flags), reached, limit = self._line, self._layer(_NO_CELLS), self._range
        for number, start in enumerate(starts.tolist()):
            if limit is not None or not reached[start] or flags[start]:  # else it adds nothing
                ridden = steps.spread(self._layer(starts[number : number + 1]), flags, limit)
                ridden[start] = False
                reached |= ridden
        return reached

    def _staging(self, target: int, reached: Layer) -> int | None:
        """The hex from which the unit would assault a target, if it may."""
        state = self.state
        assaulting = self._assaulting
        if self._is_overbooked(target):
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
    def _assaulting(self) -> Profile:
        return self.state.scenario.profiles.changed(self.profile, frozenset({self.move.assault_status or ""}))

    def _is_overbooked(self, target: int) -> bool:
        state = self.state
        aimed = sum(state.profile[other].size for other, aim in state.aims.items() if aim == target)
        return bool(aimed + self._assaulting.size > state.terrain.stacking_limits[target])

    def _over_quota(self, way: str) -> Layer:
        """Do not modify it. Within a turn only a special move changes it, and that empties the memo."""
        memo = self.state.memo[self.side]
        key = ("quota", self.move.id, way, self.state.turn, self.profile, self._amount("strength"))
        over: Layer | None = memo.get(key)
        if over is None:
            over = memo[key] = np.logical_or.reduce([self._quota_full(q, way) for q in self.move.quotas])
        return over

    def _quota_full(self, quota: Quota, way: str) -> Layer:
        applies, room = (
            self.state.terrain.where(quota, self.profile.words),
            quota.limit - self._amount(quota.counts),
        )
        if room < 0:
            return applies
        full = np.zeros_like(applies)
        for tally, used in self.state.tallies.items():
            if isinstance(tally, tuple) and tally[:2] == (quota.id or quota.row, way) and used > room:
                full[tally[2]] = applies[tally[2]]
        return full

    def _why_not(self, goal: int) -> IllegalAction:
        state, move, unit = self.state, self.move, self.unit
        full = [
            quota.reason(
                f"at most {quota.limit} {_COUNTED[quota.counts]} a turn {way} {hex_name(state, cell)}"
            )
            for quota in move.quotas
            for way, cell in (("from", state.at[unit]), ("to", goal))
            if self._quota_full(quota, way)[cell]
        ]
        reasons = self._why_never() or full or self._why_no_start() or self._why_no_end(goal)
        if not reasons:
            return why_not_end_in(state, unit, goal)
        return IllegalAction(
            f"{state.units[unit].id} cannot go to {hex_name(state, goal)} by {move.id}", reasons
        )

    def _why_never(self) -> list[Reason]:
        state, move, values = self.state, self.move, self.profile.values
        match self.refusal():
            case "capacity":
                name = move.capacity or ""
                limit = f"{name} is {values[name]} ({_COUNTED[move.counts]} a turn)"
                return [
                    move.reason(
                        f"{limit}, and this would make {self._used(name) + self._amount(move.counts)}"
                    )
                ]
            case "range":
                return [move.reason(f"{move.ride and move.ride.range} is 0")]
            case "unit" if self.profile.assault:
                return [move.reason("the unit is making an assault")]
            case "unit":
                terms = [f"only if {tests_text(move.when)}"] * bool(move.when)
                return [move.reason(", and ".join(terms + [f"not if {match_text(t)}" for t in move.unless]))]
            case "fee":
                fee, left = map(state.scenario.points, (self._fee, ticks_left(state, self.unit)))
                effect = f"the fee is {'all its' if move.whole else fee} MP, and it has {left}"
                return [move.reason(effect), *allowance_reasons(state, self.unit)]
        return []

    def _why_no_start(self) -> list[Reason]:
        state, move = self.state, self.move
        if len(self._starts()):
            return []
        where = (
            tests_text(move.start)
            or f"a step can be taken ({tests_text(move.ride.steps if move.ride else [])})"
        )
        fee = f", after a march that leaves {state.scenario.points(self._fee)} MP" * move.march
        avoided = why_ride_avoids(state, self.side, move, state.at[self.unit])
        return avoided or [move.reason(f"it must start where {where.removesuffix(' ()')}{fee}")]

    def _why_no_end(self, goal: int) -> list[Reason]:
        state, move, starts = self.state, self.move, self._starts()
        held = state.enemy_holds(goal, self.side)
        if goal == state.at[self.unit] and (move.ride or move.status in self.profile.words):
            return [move.reason("it is there already")]
        if move.target != "any" and held != (move.target == "enemy"):
            return [move.reason(f"{'an' if held else 'no'} enemy unit holds that hex")]
        if not self._where(move.end)[goal]:
            return [move.reason(f"it must end where {tests_text(move.end)}")]
        if not self._spread(starts)[goal]:
            obstacles = why_no_ride(state, self.unit, move, self._layer(starts), goal) if move.ride else []
            return obstacles or [
                move.reason("no line leads there" if move.ride else "it cannot be done there")
            ]
        if not self._ends_from(starts)[goal]:
            return [move.reason(f"it must start or end where {tests_text(move.either)}")]
        return self._why_no_assault(goal) if held else []

    def _why_no_assault(self, target: int) -> list[Reason]:
        state = self.state
        if self._is_overbooked(target):
            return [self.move.reason("as many units as the hex can hold will assault it already")]
        origins = [target]
        if self._assaulting.assault == "adjacent":
            reached = self._spread(self._starts())
            origins = [cell for _, cell in state.terrain.neighbours(target) if reached[cell]]
        bans = [ban for cell in origins for ban in attack_refusals(state, self._assaulting, cell, target)]
        return list(dict.fromkeys(bans)) or [self.move.reason("there is no open hex to assault it from")]

    @property
    def _fee(self) -> int:
        state, move = self.state, self.move
        if move.whole:
            return full_allowance(state, self.unit)
        printed = state.units[self.unit].move_ticks
        return state.scenario.remembered(("fee", move.id, printed), _fee_ticks, state, move, printed)

    @property
    def _line(self) -> tuple[StepSet, Flags]:
        """The ride's steps and flags, shared by a side's like units until the position changes them."""
        memo, key = self.state.memo[self.side], ("ride", self.move.id, self.profile)
        line: tuple[StepSet, Flags] | None = memo.get(key)
        if line is None:
            state, ride = self.state, self.move.ride
            assert ride
            words = line_words(state, self.side, ride, self.profile.words)
            flags = line_flags(state, self.side, ride.avoid, BLOCKED, friends_cancel=False)
            mark_ends(state, self.side, ride, words, flags)
            line = memo[key] = state.terrain.step_set(ride.bans, words, ride.steps), flags
        return line

    @property
    def _range(self) -> int | None:
        ride = self.move.ride
        return int(self.profile.values[ride.range]) if ride and ride.range else None

    def _where(self, tests: list[Match]) -> Layer:
        return hexes_where(self.state, self.side, tests, self.profile.words)

    def _layer(self, cells: Ints) -> Layer:
        layer = np.zeros(len(self.state.control), bool)
        layer[cells] = True
        return layer

    def _used(self, tally: Hashable) -> Exact:
        return self.state.tallies.get(tally, 0)

    def _amount(self, counts: Counting) -> Exact:
        return 1 if counts == "units" else self.state.strength(self.unit)
