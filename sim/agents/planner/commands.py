"""The rules that ask a unit to have certain friends at hand, such as a headquarters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.agents.planner.effects import deadly_effects
from sim.engine import RULES, Position, passing
from sim.rules.facts import Probe
from sim.rules.matching import Match, Traces, reads_ground, signed
from sim.rules.rows import Row
from sim.rules.rules import Rules
from sim.scenario.scenario import Scenario


class Command(NamedTuple):
    """Leaders pass the tests in `of`, and serve the units within so many `hexes`.

    One that `is_vital` keeps them from losing steps on any ground, and one that `is_needed` from a ban.
    """

    of: list[Match]
    hexes: int
    same_formation: bool = False
    line: Traces | None = None  # if they must trace one
    is_vital: bool = False
    is_needed: bool = False


def command_in(probe: Probe) -> Command | None:
    test = probe.value
    if probe.key == "stacked_with":
        return Command(test, 0)
    if probe.key == "near" and test.at_least and not test.enemy:
        return Command(test.of, test.hexes, test.same_formation)
    if probe.key == "traces" and test.to_unit and test.hexes is not None and not test.to_unit.enemy:
        return Command(test.to_unit.of, test.hexes, test.to_unit.same_formation, test)
    return None


def commands_of(scenario: Scenario) -> list[Command]:
    """Friends whose being near brings a penalty are no leaders."""
    rules, deadly = scenario.rules, deadly_effects(scenario)
    effects = [each for effect in deadly for each in signed(effect.units)]
    tests = effects + [each for row in _penalties(rules) for each in row.signed_tests()]
    harmful = {probe.word for test, helps in tests if helps for probe in test.own_probes}
    anywhere = [each for effect in deadly if not reads_ground(effect.units) for each in signed(effect.units)]
    vital = {probe.word for test, helps in anywhere if not helps for probe in test.own_probes}
    bans = [each for ban in rules.data.ban for each in ban.signed_tests()]
    needed = {probe.word for test, helps in bans if not helps for probe in test.own_probes}
    return [
        command._replace(is_vital=probe.word in vital, is_needed=probe.word in needed)
        for probe in rules.probes
        if probe.word not in harmful and (command := command_in(probe))
    ]


def chains_of_command(state: Position, units: Sequence[int]) -> list[tuple[Command, list[int]]]:
    """Each with its leaders among a side's units. A kind that makes up most of them leads nobody."""
    commands = state.cached(RULES, "commands", commands_of, state.scenario)
    found = [(command, passing(state, command.of, units)) for command in commands]
    return [(command, leaders) for command, leaders in found if 0 < 2 * len(leaders) <= len(units)]


def _penalties(rules: Rules) -> Iterator[Row]:
    data = rules.data
    yield from data.ban
    for row in (*data.attack, *data.defense, *data.allowance):
        if (row.add or 0) < 0 or row.set == 0 or (row.multiply is not None and row.multiply < 1):
            yield row
