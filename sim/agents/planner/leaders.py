"""Units that a rule asks others to be near, such as headquarters: keeping them where they are of use."""

import numpy as np

from sim.agents.planner.commands import Command
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.layout import NONE
from sim.agents.planner.kernels.marching import sweep
from sim.board.board import Layer
from sim.engine import flagged
from sim.paths import DEAD_END

_VITAL, _IN_BATTLE, _IDLE = 1.0, 0.4, 0.08  # of a unit's worth: what its having a leader at hand counts for
_FOLLOWING = 0.02  # and for each hex by which one that has no goal of its own is too far off


def bring_up_leaders(drafting: Drafting) -> None:
    """Once the others have their places."""
    for command, leaders in drafting.stakes.chains:
        _place(drafting, command, [*map(drafting.slots.__getitem__, leaders)])


def _place(drafting: Drafting, command: Command, leaders: list[int]) -> None:
    """Each leader goes where it serves most of those that have none yet. The others then keep near it."""
    state, draft, span = drafting.stakes.state, drafting.draft, _Span(drafting, command)
    units, options = draft.units[: len(drafting.ours)], draft.options
    cells, distances = options["cell"], state.terrain.grid.distances
    formations = np.array([state.units[unit].formation * command.same_formation for unit in drafting.ours])
    needs = units["worth"] * np.where(units["strike"] == NONE, _IDLE, _IN_BATTLE)
    needs += units["step"] * _VITAL * command.is_vital
    needs[leaders] = 0
    is_served = np.zeros(len(options), bool)
    for slot in sorted(leaders, key=lambda slot: units["last"][slot] - units["first"][slot]):
        own, is_led = slice(units["first"][slot], units["last"][slot]), formations == formations[slot]
        for other in (is_led & ~is_served[units["option"]] & (needs > 0)).nonzero()[0]:
            place = cells.item(units["option"][other])
            options["fixed"][own] += needs[other] * span.posts(place)[cells[own]]
            if units["serves"][slot]:
                gaps = np.maximum(distances(place, cells[own]) - command.hexes, 0)
                options["fixed"][own] -= _FOLLOWING * units["worth"][other] * gaps
        sweep(draft, np.array([slot]), 0.0)
        is_served |= is_led[options["unit"]] & span.served(cells.item(units["option"][slot]))[cells]
    options["fixed"] += needs[options["unit"]] * is_served
    sweep(draft, ((needs > 0) & ~is_served[units["option"]]).nonzero()[0], 0.0)


class _Span:
    """How far a command reaches, as the plan stands. A line is taken to be as good in either direction."""

    def __init__(self, drafting: Drafting, command: Command) -> None:
        self._stakes, self._command, cells, line = drafting.stakes, command, drafting.cells, command.line
        avoid = set(line.avoid if line else ())
        self._cuts = (cells["battle"] != NONE) & bool(avoid & {"enemy-units", "contact"})
        if line and avoid & {"zones", "contact"}:
            self._cuts |= (cells["enemy_zone"] > 0) & ~((cells["count"] > 0) & line.friends_cancel)

    def posts(self, cell: int) -> Layer:
        """Where a leader would serve a unit that is in a cell."""
        posts: Layer = self._around(cell) & ~self._cuts
        posts[cell] = True
        return posts

    def served(self, post: int) -> Layer:
        """A leader that is itself cut off serves only its own hex."""
        served: Layer = self._around(post) & ~self._cuts[post]
        served[post] = True
        return served

    def _around(self, cell: int) -> Layer:
        state, line, hexes = self._stakes.state, self._command.line, self._command.hexes
        if not line:
            return np.asarray(state.terrain.grid.distances(cell) <= hexes)
        seeds = np.zeros(len(self._cuts), bool)
        seeds[cell] = True
        steps = state.terrain.step_set(line.bans, state.profile[self._stakes.usual].words, line.steps)
        return steps.spread(seeds, flagged(self._cuts & ~seeds, DEAD_END), hexes)
