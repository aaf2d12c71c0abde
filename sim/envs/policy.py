"""A policy as an agent, to play wherever agents do."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.envs.layout import PLANES, Layout, check_observation
from sim.envs.picker import Picker
from sim.envs.planes import Observation, Planes
from sim.game.actions import Action
from sim.game.game import View
from sim.game.questions import position_of
from sim.scenario.scenario import Scenario


class PolicyAgent:
    """Asks `policy(observation)` for picks until they spell an action.

    From its first decision it has an environment's `action_names`, `plane_names`, `vector_names`,
    `static_names` and `static_planes`, for the scenario in play.
    """

    action_names: tuple[str, ...]
    plane_names: tuple[str, ...]
    vector_names: tuple[str, ...]
    static_names: tuple[str, ...]
    static_planes: NDArray[Any]

    def __init__(self, policy: Callable[[Observation], Any], observation: str = PLANES) -> None:
        if not callable(policy):
            raise InputError.of(
                f"should be a function of an observation, but is {policy!r:.60}", place="policy"
            )
        check_observation(observation)
        self.policy, self._observation = policy, observation
        self._layout: Layout | None = None
        self._planes: dict[str, Planes] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_layout": None, "_planes": {}}

    def act(self, view: View) -> Action:
        state = position_of(view)
        layout = self._layout_for(state.scenario)
        if view.over or view.side != view.observer:
            raise InputError.of(f"{view.observer} has no decision to make")
        if view.observer not in self._planes:
            self._planes[view.observer] = Planes(layout, layout.scenario, view.sides.index(view.observer))
        picker, planes = Picker(layout.picks, state), self._planes[view.observer]
        planes.draw(state)
        while True:
            seen = planes.observation(picker) | {"action_mask": picker.mask.copy()}
            number = layout.picks.number(self.policy(seen))
            if not picker.mask[number]:
                raise InputError.of(
                    f"the policy picked {number} ({layout.picks.names[number]}), which is masked"
                )
            if action := picker.pick(number):
                return action

    def _layout_for(self, scenario: Scenario) -> Layout:
        if self._layout is None or self._layout.scenario is not scenario:
            self._layout = layout = Layout(scenario, self._observation)
            self._planes = {}
            self.action_names, self.plane_names, self.vector_names = (
                layout.picks.names,
                layout.names,
                layout.fills,
            )
            self.static_names, self.static_planes = layout.static, layout.static_planes(scenario)
        return self._layout
