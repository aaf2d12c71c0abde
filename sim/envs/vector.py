"""Many `SoloEnv`s stepped as one, in this process."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sim.agents.playing import Player
from sim.core.errors import InputError
from sim.envs.episodes import METADATA, Named
from sim.envs.layout import PLANES
from sim.envs.planes import Observation
from sim.envs.setups import Setups, Sources, check_count
from sim.envs.solo import SoloEnv
from sim.game.game import Game


class SoloVectorEnv(Named, VectorEnv):
    """The games share one compiled scenario. One that has ended restarts on the next step."""

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        scenario: Sources,
        side: str | None = None,
        opponent: Player | None = None,
        render_mode: str | None = None,
        *,
        shaping: float = 0.0,
        observation: str = PLANES,
    ) -> None:
        self.num_envs, self.render_mode = check_count("num_envs", num_envs, 1), render_mode
        self._setups = Setups(scenario, observation)
        self.envs = [
            SoloEnv(self._setups, side, opponent, render_mode, shaping=shaping) for _ in range(self.num_envs)
        ]
        first = self.envs[0]
        self.side = first.side
        self.single_observation_space, self.single_action_space = first.observation_space, first.action_space
        self.observation_space = batch_space(first.observation_space, self.num_envs)
        self.action_space = batch_space(first.action_space, self.num_envs)
        self._ended = np.zeros(self.num_envs, bool)

    @property
    def games(self) -> list[Game]:
        return [env.game for env in self.envs]

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """A seed `n` gives the games `n`, `n + 1` and so on; a list gives each its own."""
        if isinstance(seed, list | tuple | np.ndarray):
            seeds = self._one_each("seed", seed)
        elif seed is None:
            seeds = [None] * self.num_envs
        else:
            super().reset(seed=(first := check_count("seed", seed, 0)))
            seeds = list(range(first, first + self.num_envs))
        started = [env.reset(seed=own, options=options) for env, own in zip(self.envs, seeds, strict=True)]
        self._ended[:] = False
        return self._batched(*zip(*started, strict=True))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        """Nothing is played unless every action is in the space."""
        picks = [
            None if ended else self._setups.layout.picks.number(action)
            for action, ended in zip(self._one_each("actions", actions), self._ended, strict=True)
        ]
        rewards, seen, infos = np.zeros(self.num_envs), [], []
        for number, (env, pick) in enumerate(zip(self.envs, picks, strict=True)):
            if pick is None:
                (observation, info), self._ended[number] = env.reset(), False
            else:
                observation, rewards[number], self._ended[number], _, info = env.step(pick)
            seen.append(observation)
            infos.append(info)
        observations, info = self._batched(seen, infos)
        return observations, rewards, self._ended.copy(), np.zeros(self.num_envs, bool), info

    def action_masks(self) -> NDArray[np.bool_]:
        """`[game, pick]`."""
        return np.array([env.action_masks() for env in self.envs])

    def render(self) -> Any:
        return tuple(env.render() for env in self.envs) if self.render_mode else None

    def _one_each(self, name: str, values: Any) -> list[Any]:
        listed = values.tolist() if hasattr(values, "tolist") else values
        if not isinstance(listed, list | tuple) or len(listed) != self.num_envs:
            cause = f"should be one for each of {self.num_envs} games, but is {listed!r:.60}"
            raise InputError.of(cause, place=name)
        return list(listed)

    def _batched(self, seen: Any, infos: Any) -> tuple[Observation, dict[str, Any]]:
        observations = {key: np.array([each[key] for each in seen]) for key in seen[0]}
        info = {
            "action_mask": observations["action_mask"].copy(),
            "_action_mask": np.ones(self.num_envs, bool),
        }
        for number, own in enumerate(infos):
            del own["action_mask"]
            self._add_info(info, own, number)
        return observations, info
