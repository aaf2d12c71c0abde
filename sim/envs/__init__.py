"""Any scenario as a PettingZoo or a Gymnasium environment."""

from sim.core.extras import require_extra

require_extra("envs", "a learning environment", "pettingzoo", "gymnasium")

import gymnasium  # noqa: E402

from sim.envs.aec import env  # noqa: E402
from sim.envs.policy import PolicyAgent  # noqa: E402
from sim.envs.setups import suite_tasks, varied_setups  # noqa: E402
from sim.envs.solo import SoloEnv  # noqa: E402

__all__ = ["PolicyAgent", "SoloEnv", "env", "suite_tasks", "varied_setups"]

gymnasium.register(
    "hexsim/Solo-v0", entry_point="sim.envs:SoloEnv", vector_entry_point="sim.envs.vector:SoloVectorEnv"
)
