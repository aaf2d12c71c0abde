"""One side's units and its enemies', as the planner counts them."""

from functools import cached_property

from sim.agents.planner.commands import Command, chains_of_command
from sim.agents.planner.counters import counters_in_play, is_relay
from sim.agents.planner.countings import able_units
from sim.agents.planner.distances import commonest
from sim.agents.planner.gaits import march_ticks
from sim.agents.planner.victory import aims_of
from sim.engine import RELEASED, RULES, Position, sources
from sim.rules.facts import UNSUPPLIED
from sim.rules.rules import tests_in, words_tested
from sim.scenario.scenario import Scenario

WORTH_WAITING = 0.25  # of its strength, in reinforcements
_MOST_IN_COLUMN = 12  # units
_SERVING = 0.6  # of its strength
_UNARMED = 0.4  # of a typical unit's


class Armies:
    """`typical` is the mean unit's strength."""

    def __init__(self, state: Position, side: int) -> None:
        self.state, self.side = state, side
        self.typical = state.cached(RULES, "typical strength", _typical, state.scenario)

    @cached_property
    def friends(self) -> list[int]:
        """The side's units, but for based ones."""
        profile = self.state.profile
        return [unit for unit in self.state.forces[self.side] if not profile[unit].pool]

    @property
    def is_column(self) -> bool:
        """Whether they are too few to shield their lines with a front."""
        return 0 < len(self.friends) <= _MOST_IN_COLUMN

    @cached_property
    def usual(self) -> int:
        """One of its `friends`, of the kind that there are most of, `servants` aside."""
        servants = self.servants
        return commonest(self.state, [unit for unit in self.friends if unit not in servants] or self.friends)

    @cached_property
    def chains(self) -> list[tuple[Command, list[int]]]:
        return chains_of_command(self.state, self.friends) if self.state.scenario.rules.probes else []

    @cached_property
    def servants(self) -> list[int]:
        """Those with no goals of their own: `relays`, and leaders that neither fight nor score."""
        leaders = [unit for _, each in self.chains for unit in each]
        weak = [unit for unit in leaders if self.strength(unit) < _UNARMED * self.typical]
        return [*self.relays, *(unit for unit in weak if not self._has_its_own_post(unit))]

    def _has_its_own_post(self, unit: int) -> bool:
        """Whether a victory term asks for it somewhere, and not for just any unit."""
        postings = [each for each in aims_of(self.state, self.side).postings if each.mover == self.side]
        wanted = (able_units(self.state, each.term, self.friends) for each in postings)
        return any(unit in able and len(able) < len(self.friends) for able in wanted)

    @cached_property
    def relays(self) -> list[int]:
        """Those that are kept for supply, while there is a source and some other unit needs it."""
        state = self.state
        if not state.cached(RULES, ("keeps relays", self.side), _keeps_relays, state, self.side):
            return []
        relays = [unit for unit in self.friends if is_relay(state, state.profile[unit])]
        is_needed = any(state.profile[unit].needs_supply for unit in self.friends if unit not in relays)
        return relays if is_needed and sources(state, self.side, True).any() else []

    @cached_property
    def might(self) -> float:
        """The strength of its `friends`."""
        return float(sum(map(self.state.strength, self.friends)))

    @cached_property
    def coming(self) -> float:
        """The strength of its `reinforcements`."""
        return float(sum(map(self.state.strength, self.reinforcements)))

    @cached_property
    def reinforcements(self) -> list[int]:
        """Those that are due before the game ends."""
        state, entries, last = self.state, self.state.scenario.deployments, self.state.scenario.turns
        own = [unit for unit in state.waiting if state.units[unit].side == self.side]
        return [unit for unit in own if (entries[unit].arrives or 0) <= last or state.fate[unit] == RELEASED]

    @cached_property
    def enemies(self) -> list[int]:
        profile, forces = self.state.profile, self.state.forces
        return [
            u for side, force in enumerate(forces) if side != self.side for u in force if profile[u].holds
        ]

    @cached_property
    def enemy_might(self) -> float:
        return float(sum(map(self.state.strength, self.enemies)))

    @property
    def is_fit_to_hunt(self) -> bool:
        """Whether it has little help to wait for, and is a match for the enemy, or would be but for forts."""

        def mobile(units: list[int]) -> float:
            return sum([self.strength(unit) for unit in units if march_ticks(self.state, unit)])

        is_a_match = self.might >= self.enemy_might or mobile(self.friends) > mobile(self.enemies)
        return is_a_match and self.coming <= WORTH_WAITING * self.might

    @cached_property
    def is_starving(self) -> bool:
        """Whether any of its `friends` was out of supply when that was last judged."""
        return any(
            UNSUPPLIED in profile.words for profile in set(map(self.state.profile.__getitem__, self.friends))
        )

    def strength(self, unit: int) -> float:
        return float(self.state.strength(unit))


def _keeps_relays(state: Position, side: int) -> bool:
    """Not if they are most of its fighting strength, or if nothing turns on supply."""
    scenario = state.scenario
    counters = [unit for unit in scenario.units if unit.side == side]
    relays = [unit.strength for unit in counters if is_relay(state, scenario.profiles.of(unit))]
    is_few = sum(relays) <= _SERVING * sum(unit.strength for unit in counters)
    return bool(relays and is_few and scenario.sources[side] is not None and _supply_matters(scenario))


def _supply_matters(scenario: Scenario) -> bool:
    data, victory = scenario.rules.data, scenario.victory
    tests = [*scenario.rules.tests, *tests_in([*victory.terms, *victory.wins])]
    is_tested = any(test.in_supply is not None for test in tests) or UNSUPPLIED in words_tested((), tests)
    return is_tested or bool(data.supply and data.supply.isolation)


def _typical(scenario: Scenario) -> float:
    strengths = [u.strength for u in counters_in_play(scenario) if not scenario.profiles.of(u).pool]
    return float(sum(strengths) / max(len(strengths), 1)) or 1.0
