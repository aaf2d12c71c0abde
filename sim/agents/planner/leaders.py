"""Units that a rule asks others to be near, such as headquarters: keeping them where they are of use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import NONE
from sim.agents.planner.kernels.marching import sweep
from sim.engine import RULES, passing
from sim.rules.matching import Match
from sim.rules.rules import Rules

_IN_BATTLE, _IDLE = 0.4, 0.08  # of a unit's worth: what its having a leader at hand counts for


class _Command(NamedTuple):
    """Leaders pass the tests in `of`, and serve the units within so many `hexes`."""

    of: list[Match]
    hexes: int
    same_formation: bool = False


def _commands(rules: Rules) -> Iterator[_Command]:
    for probe in rules.probes:
        test = probe.value
        if probe.key == "stacked_with":
            yield _Command(test, 0)
        elif probe.key == "near" and test.at_least and not test.enemy:
            yield _Command(test.of, test.hexes, test.same_formation)
        elif probe.key == "traces" and test.to_unit and test.hexes is not None and not test.to_unit.enemy:
            yield _Command(test.to_unit.of, test.hexes, test.to_unit.same_formation)


def bring_up_leaders(drafting: Drafting) -> None:
    """Once the others have their places. A kind of unit that makes up most of the army leads nobody."""
    state, ours = drafting.stakes.state, drafting.ours
    for command in state.cached(RULES, "commands", lambda: [*_commands(state.scenario.rules)]):
        leaders = passing(state, command.of, ours)
        if 0 < 2 * len(leaders) <= len(ours):
            _place(drafting, command, [*map(drafting.slots.__getitem__, leaders)])


def _place(drafting: Drafting, command: _Command, leaders: list[int]) -> None:
    """Each leader goes where it serves most of those that have none yet. The others then keep near it."""
    state, draft = drafting.stakes.state, drafting.draft
    units, options = draft.units[: len(drafting.ours)], draft.options
    cells, distances = options["cell"], state.terrain.grid.distances
    formations = np.array([state.units[unit].formation * command.same_formation for unit in drafting.ours])
    needs = units["worth"] * np.where(units["strike"] == NONE, _IDLE, _IN_BATTLE)
    needs[leaders] = 0
    is_served = np.zeros(len(options), bool)
    for slot in sorted(leaders, key=lambda slot: units["last"][slot] - units["first"][slot]):
        own, is_led = slice(units["first"][slot], units["last"][slot]), formations == formations[slot]
        for other in (is_led & ~is_served[units["option"]]).nonzero()[0]:
            is_near = distances(cells[units["option"][other]], cells[own]) <= command.hexes
            options["fixed"][own] += needs[other] * is_near
        sweep(draft, np.array([slot]), 0.0)
        is_served |= is_led[options["unit"]] & (
            distances(cells[units["option"][slot]], cells) <= command.hexes
        )
    options["fixed"] += needs[options["unit"]] * is_served
    sweep(draft, ((needs > 0) & ~is_served[units["option"]]).nonzero()[0], 0.0)
