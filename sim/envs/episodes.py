"""What the two environments share: a game played pick by pick, with its observations and rewards."""

import math
import operator
from numbers import Real
from typing import Any

import numpy as np
from gymnasium import spaces

from sim.agents.playing import DICE_SEEDS, play_decision
from sim.agents.registry import Agent
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.envs.picks import Picker, Picks
from sim.envs.planes import Planes, lead
from sim.envs.rendering import RENDERERS
from sim.formats.scenariofile import Source, read_opening
from sim.game.game import Game
from sim.game.questions import position_of

Observation = dict[str, Any]
METADATA = {"render_modes": list(RENDERERS), "render_fps": 4}


def _is_finite(number: object) -> bool:
    return isinstance(number, Real) and math.isfinite(number)


class Episodes:
    """One game after another of a scenario."""

    def __init__(self, scenario: Source, shaping: float, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDERERS):
            raise InputError.of(unknown("render mode", render_mode, RENDERERS))
        if not _is_finite(shaping):
            raise InputError.of(f"shaping should be a number, but is {shaping!r}")
        self._opening, self._shaping, self._render_mode = read_opening(scenario), float(shaping), render_mode
        self.picks = Picks(self._opening.scenario)
        self.planes = Planes(self._opening.scenario, self.picks)
        self._begin(0)

    def observation_space(self) -> spaces.Dict:
        planes = spaces.Box(0, 1, self.planes.shape, np.float32)
        mask = spaces.Box(0, 1, (len(self.picks.names),), np.int8)
        return spaces.Dict(observation=planes, action_mask=mask)

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(len(self.picks.names))

    def restart(self, generator: np.random.Generator) -> None:
        """The seed is long enough to vary the built-in agents as well as the dice."""
        self._begin(int(generator.integers(DICE_SEEDS**2)))

    def _begin(self, seed: int) -> None:
        self.game = Game(self._opening, seed, self._opening)
        self._forfeit: tuple[str, str] | None = None  # the side, and why
        self._picker: Picker | None = None
        self._paid = {side: self._earned(side) for side in self.game.sides}

    @property
    def over(self) -> bool:
        return self.game.over or self._forfeit is not None

    def pick(self, action: Any) -> None:
        """Make the deciding side's pick. A masked one forfeits the game."""
        number, picker = self._number(action), self._current()
        if number not in picker:
            side = self.game.side
            self._forfeit = (side, f"{side} forfeits by picking {self.picks.names[number]}, which is masked")
        elif completed := picker.pick(number):
            self._picker = None
            self.game.apply(completed)

    def let_decide(self, agent: Agent) -> None:
        """An agent makes the deciding side's whole decision, or forfeits the game."""
        if forfeit := play_decision(self.game, agent):
            self._forfeit = (forfeit.side, f"{forfeit.side} forfeits: {forfeit.reason}")

    def mask(self, side: str) -> Any:
        return self._current().mask() if self._decides(side) else np.zeros(len(self.picks.names), np.int8)

    def observe(self, side: str) -> Observation:
        picker = self._current() if self._decides(side) else None
        return {
            "observation": self.planes.of(self.game.observe(side), picker),
            "action_mask": self.mask(side),
        }

    def collect(self, side: str) -> float:
        """The reward that a side has earned since it last collected."""
        before, self._paid[side] = self._paid[side], self._earned(side)
        return self._paid[side] - before

    def info(self) -> dict[str, Any]:
        if self._forfeit:
            return {"winner": None, "verdict": self._forfeit[1], "forfeit": self._forfeit[0]}
        return {"winner": self.game.winner, "verdict": self.game.verdict} if self.over else {}

    def render(self, side: str) -> Any:
        return RENDERERS[self._render_mode](self.game.observe(side)) if self._render_mode else None

    def _earned(self, side: str) -> float:
        """The lead is the one that the side knows of, so that no reward tells what fog hides."""
        game, earned = self.game, 0.0
        if self._forfeit:
            earned = -float(side == self._forfeit[0])
        elif game.winner is not None:
            earned = 1.0 if side == game.winner else -1.0
        if self._shaping:
            earned += self._shaping * lead(position_of(game.observe(side)), game.sides.index(side))
        return earned

    def _decides(self, side: str) -> bool:
        return not self.over and side == self.game.side

    def _current(self) -> Picker:
        if self._picker is None:
            self._picker = Picker(self.picks, self.game.observe(self.game.side))
        return self._picker

    def _number(self, action: Any) -> int:
        count = len(self.picks.names)
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < count:
            raise InputError.of(f"an action should be a whole number from 0 to {count - 1}, not {action!r}")
        return number
