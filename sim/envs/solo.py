"""The Gymnasium environment: one side learns, and fixed agents play the others."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from sim.agents.playing import Player, seat
from sim.agents.registry import DEFAULT_AGENT, Agent
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.envs.episodes import METADATA, Episodes, Named
from sim.envs.layout import PLANES
from sim.envs.planes import Observation
from sim.envs.setups import Setups, Sources, scenario_of
from sim.game.game import Game
from sim.study.suite2.players import ENEMY_AGENT, best_of
from sim.study.suite2.task import ENEMY


class SoloEnv(Named, gymnasium.Env[Observation, np.int64]):
    """`side` is by default the first. An `opponent` given by name is made afresh for each game."""

    metadata = METADATA

    def __init__(
        self,
        scenario: Sources | Setups,
        side: str | None = None,
        opponent: Player | None = None,
        render_mode: str | None = None,
        *,
        shaping: float = 0.0,
        observation: str = PLANES,
    ) -> None:
        self._setups = scenario if isinstance(scenario, Setups) else Setups(scenario, observation)
        self._episodes = Episodes(self._setups, shaping, render_mode)
        self.side = self.game.sides[0] if side is None else side
        if self.side not in self.game.sides:
            raise InputError.of(unknown("side", side, self.game.sides))
        self._opponent = opponent
        self._seated = self._seat()  # now, so that a bad one is refused at once
        self._started = False
        self.render_mode = render_mode
        layout = self._setups.layout
        self.observation_space, self.action_space = layout.observation_space(), layout.action_space()

    @property
    def game(self) -> Game:
        """The whole game, fog or no fog: to log or to study, not to play on."""
        return self._episodes.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        game = self._episodes.given_game(options)
        super().reset(seed=seed)
        self._episodes.restart(self.np_random, game)
        self._seated, self._started = self._seat(), True
        self._let_others_play()
        return self._outlook()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        if not episodes.over:  # an opponent that moves first may have ended it already
            episodes.pick(action)
            if episodes.deciding != self.side:
                self._let_others_play()
        observation, info = self._outlook()
        return observation, episodes.collect(self.side), episodes.over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that maskable learners look for."""
        return np.asarray(self._episodes.mask(self.side), bool)

    def render(self) -> Any:
        return self._episodes.render(self.side)

    def _seat(self) -> dict[str, Agent]:
        """A suite task brings its own enemy."""
        if self._opponent is not None:
            return seat(self.game, self._opponent)
        return seat(self.game, {ENEMY: ENEMY_AGENT} if best_of(scenario_of(self.game)) else DEFAULT_AGENT)

    def _let_others_play(self) -> None:
        episodes = self._episodes
        while (side := episodes.deciding) and side != self.side:
            episodes.let_decide(self._seated[side])

    def _outlook(self) -> tuple[Observation, dict[str, Any]]:
        observation = self._episodes.observe(self.side)
        return observation, {"action_mask": observation["action_mask"].copy(), **self._episodes.info()}
