"""Units that a rule asks others to be near, such as headquarters: keeping them where they are of use."""

import numpy as np

from sim.agents.planner.commands import Command, commands_of
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import NONE
from sim.agents.planner.kernels.marching import sweep
from sim.engine import RULES, passing

_VITAL, _IN_BATTLE, _IDLE = 1.0, 0.4, 0.08  # of a unit's worth: what its having a leader at hand counts for


def bring_up_leaders(drafting: Drafting) -> None:
    """Once the others have their places. A kind of unit that makes up most of the army leads nobody."""
    state, ours = drafting.stakes.state, drafting.ours
    for command in state.cached(RULES, "commands", commands_of, state.scenario.rules):
        leaders = passing(state, command.of, ours)
        if 0 < 2 * len(leaders) <= len(ours):
            _place(drafting, command, [*map(drafting.slots.__getitem__, leaders)])


def _place(drafting: Drafting, command: Command, leaders: list[int]) -> None:
    """Each leader goes where it serves most of those that have none yet. The others then keep near it."""
    state, draft = drafting.stakes.state, drafting.draft
    units, options = draft.units[: len(drafting.ours)], draft.options
    cells, distances = options["cell"], state.terrain.grid.distances
    formations = np.array([state.units[unit].formation * command.same_formation for unit in drafting.ours])
    needs = units["worth"] * np.where(units["strike"] == NONE, _IDLE, _IN_BATTLE)
    needs += units["step"] * _VITAL * command.is_vital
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
