"""Rows that judge attackers as a group, such as for a concentric attack or for combined arms.

The kernels judge each attacker as if it were alone, so its strikes are given the group's terms.
"""

from collections.abc import Sequence

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import NONE
from sim.agents.planner.kernels.marching import sweep
from sim.agents.planner.leanings import pip_sign
from sim.engine import RULES, Engagement, Position
from sim.rules.matching import Match, walk

_MOST_JOINING = 6  # units that are tried for a battle, besides its own


def rewards_teamwork(state: Position) -> bool:
    tests = state.scenario.rules.combat_tests
    return state.cached(RULES, "rewards teamwork", lambda: any(map(_needs_several, walk(tests))))


def _needs_several(test: Match) -> bool:
    kinds = sum(each.any_attacker is not None for each in (test, *(test.every or ())))
    return bool(kinds > 1 or test.attacking_units or test.attacking_hexes or test.concentric is not None)


def hope_for_teamwork(drafting: Drafting) -> None:
    """Before battles are chosen, each has the terms that all who could join it would earn."""
    for number in range(len(drafting.draft.battles)) if rewards_teamwork(drafting.stakes.state) else ():
        team, strikes = _Team(drafting, number), drafting.draft.strikes
        if len(spread := team.widest()) > 1:
            attack, defense, shift, die = team.terms(spread)
            if 0 < (apart := strikes["attack"][spread].sum()) < attack:
                strikes["attack"][team.strikes] *= attack / apart
            if (least := strikes["defense"][spread].min()) > defense:
                strikes["defense"][team.strikes] *= defense / least
            for name, hoped in (("shift", shift), ("die", die)):
                strikes[name][team.strikes] += max(hoped - strikes[name][spread].max(), 0)


def team_up(drafting: Drafting) -> None:
    """Each unit that is in a battle, or could join one, chooses again by what it would really add."""
    counts = drafting.draft.battles["count"]
    for number in counts.nonzero()[0].tolist() if rewards_teamwork(drafting.stakes.state) else ():
        team = _Team(drafting, number)
        own = [team.slots[strike] for strike in team.members() if strike in team.slots]
        idle = [slot for slot in set(team.slots.values()) if drafting.draft.units["strike"][slot] == NONE]
        for slot in (*own, *sorted(idle)[:_MOST_JOINING], *own):
            team.reconsider(slot)


class _Team:
    """A battle's `strikes` at close quarters, and the `slots` of their units."""

    def __init__(self, drafting: Drafting, number: int) -> None:
        self._drafting, self._draft, draft = drafting, drafting.draft, drafting.draft
        self._battle, self.slots, self._origins = draft.battles[number], dict[int, int](), dict[int, int]()
        strike = int(self._battle["first"])
        while strike != NONE:
            option = draft.options[draft.strikes["option"][strike]]
            if not (option["afloat"] or draft.strikes["ranged"][strike]):
                self.slots[strike], self._origins[strike] = int(option["unit"]), int(option["cell"])
            strike = int(draft.strikes["next"][strike])
        self.strikes = sorted(self.slots)

    def members(self) -> list[int]:
        members: list[int] = self._battle["members"][: self._battle["count"]].tolist()
        return members

    def widest(self) -> list[int]:
        """A strike for each unit, from hexes as far apart as may be. Those with least choice go first."""
        grid, chosen = self._drafting.stakes.state.terrain.grid, list[int]()
        slots, origins = list(self.slots.values()), self._origins

        def apartness(strike: int) -> int:
            return min((grid.distance(origins[strike], origins[each]) for each in chosen), default=0)

        def sharpness(strike: int) -> tuple[int, bool]:
            centre = 2 * self._battle["cell"]
            return apartness(strike), any(origins[strike] + origins[each] == centre for each in chosen)

        for slot in sorted(set(slots), key=lambda slot: (slots.count(slot), slot)):
            chosen.append(max([each for each in self.strikes if self.slots[each] == slot], key=sharpness))
        return chosen

    def terms(self, strikes: Sequence[int]) -> tuple[float, float, int, int]:
        """The referee's attack, defense, shift and die modifier."""
        units = [self._drafting.ours[self.slots[strike]] for strike in strikes]
        origins = [self._origins[strike] for strike in strikes]
        state = self._drafting.stakes.state
        engagement = Engagement(state, units, int(self._battle["cell"]), origins)
        _, _, shift, die = engagement.modifiers
        attack, defense = engagement.totals()
        return float(attack), float(defense), shift, die * pip_sign(state)

    def reconsider(self, slot: int) -> None:
        """Guns and landings keep their own terms."""
        attack = 0.0
        if others := [each for each in self.members() if self.slots.get(each, slot) != slot]:
            attack = self._set_terms(others, others, 0.0)
        for strike in self.strikes:
            if self.slots[strike] == slot:
                self._set_terms([strike], [*others, strike], attack)
        sweep(self._draft, np.array([slot]), 0.0)

    def _set_terms(self, strikes: list[int], group: list[int], besides: float) -> float:
        """Give some strikes a group's terms, and its attack `besides` what the rest have. Returns it all."""
        records = self._draft.strikes
        attack, defense, shift, die = self.terms(group)
        records["attack"][strikes] = max(attack - besides, 0.0) / len(strikes)
        records["defense"][strikes], records["shift"][strikes], records["die"][strikes] = defense, shift, die
        return attack
