"""The PettingZoo environment: every side is an agent."""

from typing import Any

from gymnasium.utils import seeding
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sim.envs.episodes import METADATA, Episodes, Named
from sim.envs.layout import PLANES
from sim.envs.planes import Observation
from sim.envs.setups import Setups, Sources
from sim.game.game import Game


def env(
    scenario: Sources, render_mode: str | None = None, *, shaping: float = 0.0, observation: str = PLANES
) -> Any:
    """An AEC environment for a bundled name, a path or a dict. `shaping` rewards each point of lead."""
    return OrderEnforcingWrapper(ScenarioEnv(scenario, render_mode, shaping, observation))


class ScenarioEnv(Named, AECEnv):  # type: ignore[misc]
    metadata = {**METADATA, "name": "hexsim_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self, scenario: Sources, render_mode: str | None, shaping: float, observation: str = PLANES
    ) -> None:
        self._setups = Setups(scenario, observation)
        self._episodes = Episodes(self._setups, shaping, render_mode)
        self._generator, _ = seeding.np_random()
        self.render_mode = render_mode
        self.possible_agents, layout = list(self.game.sides), self._setups.layout
        self.observation_spaces = {side: layout.observation_space() for side in self.possible_agents}
        self.action_spaces = {side: layout.action_space() for side in self.possible_agents}

    @property
    def game(self) -> Game:
        """The whole game, fog or no fog: to log or to study, not to play on."""
        return self._episodes.game

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        game = self._episodes.given_game(options)
        if seed is not None:
            self._generator, _ = seeding.np_random(seed)
        self._episodes.restart(self._generator, game)
        self.agents = self.possible_agents[:]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._take_stock()

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(agent)

    def step(self, action: Any) -> None:
        side = self.agent_selection
        if self.terminations[side] or self.truncations[side]:
            self._was_dead_step(action)
            return
        self._episodes.pick(action)
        self._cumulative_rewards[side] = 0.0
        self._take_stock()
        self._accumulate_rewards()

    def render(self) -> Any:
        return self._episodes.render(self.agent_selection)

    def close(self) -> None:
        """Nothing is held open."""

    def _take_stock(self) -> None:
        episodes = self._episodes
        self.rewards = {side: episodes.collect(side) for side in self.agents}
        self.terminations = dict.fromkeys(self.agents, episodes.over)
        self.infos = {side: episodes.info() for side in self.agents}
        self.agent_selection: str = episodes.game.side
