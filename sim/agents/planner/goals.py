"""The prizes that a draft makes for, the ways to them, and each unit's goal among them."""

from collections.abc import Callable, Mapping
from itertools import compress, product

import numpy as np

from sim.agents.planner.countings import countings
from sim.agents.planner.distances import barred_by_enemies, goal_fields, ticks_from, turns_from
from sim.agents.planner.fines import Dues, fines_of
from sim.agents.planner.fuel import shun_goals_beyond_fuel
from sim.agents.planner.gaits import march_class, march_ticks
from sim.agents.planner.journeys import with_rides
from sim.agents.planner.kernels.layout import GOAL, NONE, Floats, Ground, Records, Ways
from sim.agents.planner.kernels.sharing import share_out
from sim.agents.planner.kernels.touring import plan_tours
from sim.agents.planner.lifts import lifts_round, with_lifts
from sim.agents.planner.paces import as_marched
from sim.agents.planner.posts import Posts
from sim.agents.planner.prizes import decisive_points
from sim.agents.planner.seasons import paces_ahead
from sim.agents.planner.skirting import Skirting
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.voyages import voyages
from sim.agents.planner.walls import walls_of, ways_round
from sim.engine import Ints
from sim.paths import UNREACHED

_MOST_GOALS = 32
_MOST_SHARINGS = 4  # units are shared out again when the ways to their goals prove longer
Journeys = Mapping[int, Records]
NO_JOURNEYS: Journeys = {}
_NO_VOYAGES = np.empty((0, 0, 0), np.float32)


class Goals:
    """`lags` are the turns from each unit of ours to its goal.

    `detours` has the usual unit's ticks from each cell to some goals, round the enemy's walls.
    """

    def __init__(
        self,
        stakes: Stakes,
        rules: Records,
        cells: Records,
        units: Records,
        ground: Ground,
        vary: Callable[[int], float],
    ) -> None:
        self._stakes, usual = stakes, stakes.friends.index(stakes.usual)
        self._places = [*map(stakes.state.at.__getitem__, stakes.friends)]
        self.cells = self._chosen(cells)
        self.records = goals = np.zeros(len(self.cells), GOAL)
        goals["cell"], goals["keenness"] = self.cells, list(map(vary, self.cells))
        classes, lags = units["costs"].tolist(), np.zeros(len(self._places))
        _count_marches(stakes, units[: len(lags)])
        self._by_land = as_marched(
            stakes, self.cells, goal_fields(stakes.state, stakes.side, self.cells, classes)
        )
        self.fields = with_lifts(stakes, self.cells, with_rides(stakes, self._by_land))
        self.dues: Dues = {}
        self.detours: dict[int, Ints] = {}
        self.voyages, self._widened = _NO_VOYAGES, set[int]()
        if self._by_land[classes[usual], self._places].max(initial=0) >= UNREACHED:
            self.voyages, units["bulk"][: len(lags)] = voyages(stakes, self.cells, stakes.friends)
        self.posts = Posts(stakes) if countings(stakes.state) else None
        attacks = units["attack"][: len(lags)].tolist()
        if stakes.aims.postings or not all(attacks):
            units["shunned"][: len(lags)] = [*map(self._shunned, stakes.friends, attacks)]
        shun_goals_beyond_fuel(stakes, units, self.fields)
        if (fines := fines_of(stakes)) is not None:
            self._skirt(fines, units[: len(lags)])
        elif self.posts:  # a way to any part of an exit might lead through fines
            self._widen(self.posts, set(classes[: len(lags)]))
        if rules[0]["zones_lock"] and not rules[0]["compulsory"] and stakes.care > 1:
            rules["shuns_locks"] = True
            self._keep_out_of_zones(set(classes[: len(lags)]))
        self.walls = walls = walls_of(stakes, rules, cells, units, ground)
        for _ in range(_MOST_SHARINGS):
            share_out(rules, cells, units, self.ways, lags)
            if not (walls and self._go_round(walls, set(units["goal"].tolist()) - {NONE})):
                break
        plan_tours(rules, cells, units, self.ways, lags)
        self.lags: list[float] = lags.tolist()

    @property
    def ways(self) -> Ways:
        return Ways(self.records, self._by_land, self.fields, self.voyages)

    @property
    def journeys(self) -> Journeys:
        """The `detours`; and the same for the goals to which it would ride, or go round fines."""
        costs = march_class(self._stakes.state, self._stakes.usual)
        fields, is_ridden = self.fields[costs], (self.fields[costs] < self._by_land[costs]).any(axis=0)
        slots = [slot for slot in range(len(self.cells)) if is_ridden[slot] or (costs, slot) in self.dues]
        return self.detours | {self.cells[slot]: fields[:, slot] for slot in slots}

    @property
    def is_blocked(self) -> bool:
        """Whether the side needs more, and all that is left to take is in or behind a wall."""
        if not self.walls:
            return False
        wanted = self._stakes.control[self.cells] != self._stakes.side
        return bool((wanted.any() or self._stakes.is_behind) and self.records["is_walled"][wanted].all())

    def post_to_give_up(self) -> int | None:
        """The least of the posts that would keep a side from taking what it needs in time."""
        stakes = self._stakes
        if not (stakes.is_column and stakes.must_attack and (posts := self._posts_that_hold_back())):
            return None
        if not stakes.is_late or (stakes.has_a_draw and stakes.held):
            return None
        usual, pace = march_class(stakes.state, stakes.usual), march_ticks(stakes.state, stakes.usual)
        is_open = self.fields[usual, self._places].min(axis=0) <= pace * (stakes.turns_left + 1)
        within_reach = set(compress(self.cells, is_open & (self.records["is_walled"] == 0)))
        lead, swings = stakes.needs
        if lead + sum([swing for swing, cell in swings if cell in within_reach]) <= 0:
            return None
        is_vital = decisive_points(stakes.state, stakes.side) > 0
        return min([cell for cell in posts if not is_vital[cell]], key=stakes.prize.item, default=None)

    def _posts_that_hold_back(self) -> list[int]:
        """Those that its units guard, if none does anything else; or that would draw back those that do."""
        stakes, takers = self._stakes, dict(zip(self.cells, self.records["takers"].tolist(), strict=True))
        posts = [cell for cell in self.cells if stakes.control.item(cell) == stakes.side]
        if not (errands := [cell for cell in self.cells if takers[cell] and cell not in posts]):
            return [cell for cell in posts if takers[cell]]
        is_each_alone = len(errands) == len(stakes.friends)
        return [cell for cell in posts if not takers[cell] and (is_each_alone or cell in self._places)]

    def _chosen(self, records: Records) -> list[int]:
        """The prizes; of too many, the most valuable near both sides."""
        stakes, prize = self._stakes, records["prize"]
        cells = prize.nonzero()[0]
        if len(cells) > _MOST_GOALS:
            turns = turns_from(stakes.state, self._places, stakes.usual)[cells]
            is_ours = stakes.state.controllers()[cells] == stakes.side
            turns = np.where(is_ours, records["enemy_turns"][cells] + 1, turns)
            order = np.argsort(-prize[cells] / (1 + turns * turns), kind="stable")
            cells = np.sort(cells[order[:_MOST_GOALS]])
        chosen: list[int] = cells.tolist()
        return chosen

    def _shunned(self, unit: int, attack: float) -> int:
        """A bit for each goal at which a unit would be of no use."""
        stakes, posts = self._stakes, self.posts.shunned(unit) if self.posts else set()

        def is_of_use(cell: int) -> bool:
            may_walk_in = not stakes.state.enemy_holds(cell, stakes.side)
            scores = stakes.state.profile[unit].takes_control or stakes.aims.ours[cell]
            return cell not in posts and bool(attack or (may_walk_in and scores))

        return sum([1 << slot for slot, cell in enumerate(self.cells) if not is_of_use(cell)])

    def _skirt(self, fines: Floats, ours: Records) -> None:
        """Lead the ways round the hexes that cost points, and shun the goals that are not worth them."""
        for costs in sorted(set(ours["costs"][ours["takes"] > 0].tolist())):
            is_alike = (ours["costs"] == costs) & (ours["takes"] > 0)
            for slot, way in enumerate(
                Skirting(self._stakes, fines, costs, ours[is_alike], self.cells).ways()
            ):
                if way is None:
                    ours["shunned"][is_alike] |= 1 << slot
                else:
                    self.dues[costs, slot] = way.paid
                    self._lengthen(costs, slot, way.ticks)

    def _keep_out_of_zones(self, classes: set[int]) -> None:
        """Lead the ways round them. A battle that contact compels would free a locked unit soon enough."""
        state, side = self._stakes.state, self._stakes.side
        barred = barred_by_enemies(state, side)
        for costs, (slot, cell) in product(sorted(classes), enumerate(self.cells)):
            if self._stakes.control[cell] != side and not state.enemy_holds(cell, side):
                self._lengthen(costs, slot, ticks_from(state, side, costs, [cell], True, barred))

    def _widen(self, posts: Posts, classes: set[int]) -> None:
        """The way to a wide exit leads to any open part of it, unless a ride is quicker.

        In an area where units stay, the cells draw the first ones on, to make room for the rest.
        """
        for number, posting in enumerate(posts.postings):
            cells = [
                cell for cell in posting.cells if cell in self.cells and not self._stakes.aims.held[cell]
            ]
            for costs in classes if cells and posting.is_exit and posting.is_wide else ():
                if (ticks := posts.ticks(number, costs)) is not None:
                    self._widened.update(cells)
                    self.fields = self.fields.copy() if self.fields is self._by_land else self.fields
                    for slot in map(self.cells.index, cells):
                        now = self.fields[costs, :, slot]
                        is_ridden = now < np.minimum(self._by_land[costs, :, slot], ticks)
                        np.copyto(now, ticks, where=(ticks != UNREACHED) & ~is_ridden)

    def _go_round(self, walls: list[int], sought: set[int]) -> bool:
        """Lead the ways to those goals round the walls. Returns whether any had yet to be seen to."""
        stakes, costs = self._stakes, march_class(self._stakes.state, self._stakes.usual)
        goals, control = {self.cells[slot]: slot for slot in sorted(sought)}, stakes.control
        seen_to = self._widened.union(self.detours)
        cells = [cell for cell in goals if control[cell] != stakes.side and cell not in seen_to]
        for cell in cells:
            ways, slot = ways_round(stakes, walls, cell) or lifts_round(stakes, walls, cell), goals[cell]
            for each, ticks in ways.items():
                self._lengthen(each, slot, ticks)
            self.records["is_walled"][slot] = not ways and (
                cell in walls or self._is_only_by_land(costs, slot)
            )
            self.detours[cell] = ways[costs] if ways else np.full(len(control), UNREACHED, np.int32)
        return bool(cells)

    def _lengthen(self, costs: int, slot: int, ticks: Ints) -> None:
        """A ride that is quicker than the straight way by land still counts."""
        straight = self._by_land[costs, :, slot]
        cells = ((ticks > straight) & (ticks != UNREACHED)).nonzero()[0]
        if len(cells):
            self.fields = self.fields.copy() if self.fields is self._by_land else self.fields
            now = self.fields[costs, cells, slot]
            self.fields[costs, cells, slot] = np.where(
                now < straight[cells], now, np.maximum(now, ticks[cells])
            )

    def _is_only_by_land(self, costs: int, slot: int) -> bool:
        on_foot, soonest = (each[costs, self._places, slot].min() for each in (self._by_land, self.fields))
        return bool(soonest == on_foot < UNREACHED)


def _count_marches(stakes: Stakes, ours: Records) -> None:
    marches = ours["marches"] * float(stakes.turns_left)
    if stakes.state.scenario.changes and (paces := paces_ahead(stakes.state, stakes.side)):
        most = np.inf if stakes.is_column else 1  # an army goes at the pace of its battles
        marches *= [min(paces.get(unit, 1), most) for unit in stakes.friends]
    ours["marches_after"] = marches + ours["later"]
