"""Where each unit would like to be carried, and whether a given carrier could get it there."""

from functools import cache

from sim.agents.planner.cargo.passages import Passage, Passages
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import FAR, NONE

_WORTH_BOARDING, _WORTH_STAYING = 0.5, 0.05  # turns that a ride must save
_MOST_GOALS = 3  # for each unit
_FIGHTING = 0.5  # of its passenger's strength, from which a carrier has business of its own


class Passengers:
    """The draft's goals, which went by marching alone, as bookings change them."""

    def __init__(self, drafting: Drafting, passages: Passages) -> None:
        self._stakes, self._goals, self._passages = drafting.stakes, drafting.goals, passages
        self._enemy_turns, self._passage = drafting.cells["enemy_turns"], cache(passages.best)
        self._far = cache(self._far_goals)
        self._records = dict(zip(drafting.ours, drafting.units, strict=False))
        self._aims = {unit: self._goal_cell(record["goal"]) for unit, record in self._records.items()}
        self._needs = dict(zip(self._goals.cells, self._goals.records["need"].tolist(), strict=True))
        self._sent = dict.fromkeys([NONE, *self._goals.cells], 0.0)  # the worth that is making for each
        for unit, goal in self._aims.items():
            self._sent[goal] += self._worth(unit)

    def has_far_to_go(self, unit: int) -> bool:
        return any(self._passages.on_foot(unit, goal) > 1 + _WORTH_BOARDING for goal in self._goals_of(unit))

    def ride(self, carrier: int, unit: int) -> Passage | None:
        """Its best, of those that are in time and quicker than walking."""
        stakes, is_aboard = self._stakes, self._stakes.state.carrier[unit] == carrier
        saving, deadline = (
            _WORTH_STAYING if is_aboard else _WORTH_BOARDING,
            min(stakes.turns_left + 1, FAR / 2),
        )
        rides = [
            ride
            for goal in self._goals_of(unit)
            if (ride := self._passage(carrier, unit, goal)).turns + saving
            < self._passages.on_foot(unit, goal)
            and ride.turns - ride.peril <= deadline + _WORTH_STAYING
            and (is_aboard or self._suits(carrier, unit, ride))
        ]

        def pull(ride: Passage) -> float:
            crowd = self._filled(ride.goal, carrier, unit)
            return stakes.prize.item(ride.goal) * promise(ride.turns) / (1 + crowd * crowd)

        return max(rides, key=pull, default=None)

    def book(self, unit: int, ride: Passage) -> None:
        self._sent[self._aims[unit]] -= self._worth(unit)
        self._sent[ride.goal] += self._worth(unit)
        self._aims[unit] = ride.goal

    def _suits(self, carrier: int, unit: int, ride: Passage) -> bool:
        """A carrier that fights neither waits nor turns aside, for a unit that could walk."""
        stakes = self._stakes
        if self._aims[carrier] == NONE or stakes.strength(carrier) < _FIGHTING * stakes.strength(unit):
            return True
        is_at_hand = ride.pickup == stakes.state.at[carrier] and ride.boarding <= 1
        return (is_at_hand and ride.goal == self._aims[carrier]) or self._passages.on_foot(
            unit, ride.goal
        ) >= FAR

    def _goals_of(self, unit: int) -> list[int]:
        """Its own; but if it can be spared from that, any that it could not walk to in time."""
        own = self._aims[unit]
        if own == NONE:
            return self._far(unit)
        return (self._filled(own, unit) >= 1 and self._far(unit)) or [own]

    def _far_goals(self, unit: int) -> list[int]:
        """The nearest prizes to take; and for a unit with no goal, those of ours that are in danger."""
        stakes, record, deadline = (
            self._stakes,
            self._records[unit],
            min(self._stakes.turns_left + 1, FAR - 1),
        )
        far = [
            cell
            for slot, cell in enumerate(self._goals.cells)
            if not (record["shunned"] >> slot & 1 or record["serves"] or cell in self._goals.walls)
            and (stakes.control[cell] != stakes.side or (record["goal"] == NONE and self._is_in_danger(cell)))
            and self._passages.on_foot(unit, cell) > deadline
        ]
        far.sort(key=lambda cell: stakes.state.terrain.grid.distance(stakes.state.at[unit], cell))
        return far[:_MOST_GOALS]

    def _is_in_danger(self, cell: int) -> bool:
        return bool(self._enemy_turns[cell] <= min(self._stakes.turns_left + 1, FAR - 1))

    def _filled(self, goal: int, *besides: int) -> float:
        """The share of a goal's need that is on its way."""
        sent = self._sent[goal] - sum([self._worth(unit) for unit in besides if self._aims[unit] == goal])
        return float(sent / (self._needs[goal] + self._stakes.typical / 2))

    def _goal_cell(self, slot: int) -> int:
        return NONE if slot == NONE else self._goals.cells[slot]

    def _worth(self, unit: int) -> float:
        return float(self._records[unit]["worth"])


def promise(turns: float) -> float:
    """What arriving is worth, after so many turns."""
    return 1 / (2 + turns)
