"""Train a policy for both sides by masked PPO, measure it, and rate it in a tournament.

pip install ".[train]"
python examples/train_ppo.py [--steps N] [--out FILE]
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from gymnasium import spaces
from gymnasium.wrappers import TransformObservation
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor
from torch import nn

import sim
from sim.cli import main as hexsim
from sim.envs import PolicyAgent, SoloEnv

SCENARIO, WIDTH, GAMES_AT_ONCE = "river-crossing", 24, 16


class Network(BaseFeaturesExtractor):
    """A score for each pick, and then the position's value. The same convolutions score every hex."""

    def __init__(self, space, static_planes, picks):
        super().__init__(space, picks + 1)
        planes, rows, columns = space["observation"].shape
        self.register_buffer("static", torch.tensor(static_planes / 255, dtype=torch.float32)[None])
        self.ground = nn.Conv2d(len(static_planes), WIDTH, 1)
        self.units = nn.Conv2d(planes, WIDTH, 1)
        self.moment = nn.Linear(space["vector"].shape[0], 2 * WIDTH)
        self.steps = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=gap, dilation=gap) for gap in (1, 2, 4))
        self.hexes = nn.Conv2d(WIDTH, 1, 1)
        self.summary = nn.Sequential(
            nn.Linear(4 * WIDTH, 64), nn.ReLU(), nn.Linear(64, picks - rows * columns + 1)
        )

    def forward(self, observation):
        moment = self.moment(observation["vector"])
        scale, shift = moment[..., None, None].chunk(2, 1)
        planes = observation["observation"].contiguous(memory_format=torch.channels_last)
        seen = torch.relu((self.units(planes / 32) + self.ground(self.static)) * (1 + scale) + shift)
        for step in self.steps:
            seen = seen + torch.relu(step(seen))
        whole = torch.cat([seen.mean((2, 3)), seen.amax((2, 3)), moment], 1)
        return torch.cat([self.hexes(seen).flatten(1), self.summary(whole)], 1)


class Part(nn.Module):
    def __init__(self, part):
        super().__init__()
        self.part = part

    def forward(self, features):
        return features[:, self.part]


class Policy(MaskableMultiInputActorCriticPolicy):
    """Reads the network's scores as they are, in place of the usual dense heads."""

    def __init__(self, *arguments, **settings):
        super().__init__(
            *arguments, net_arch=[], ortho_init=False, features_extractor_class=Network, **settings
        )
        self.action_net, self.value_net = Part(slice(-1)), Part(slice(-1, None))


def learner_space(env):
    """As floats: Stable-Baselines3 would take uint8 planes for a photograph, and transpose them."""
    planes = spaces.Box(0, 255, env.observation_space["observation"].shape, np.float32)
    return spaces.Dict(observation=planes, vector=env.observation_space["vector"])


def as_floats(observation):
    return {key: observation[key].astype(np.float32) for key in ("observation", "vector")}


class Trained(PolicyAgent):
    """For any command: `--agent train_ppo:Trained,weights=policy.pt`."""

    def __init__(self, weights="policy.pt", seed=0):
        super().__init__(self.pick, observation="compact")
        torch.set_num_threads(1)
        env = SoloEnv(SCENARIO, opponent="passive", observation="compact")
        self.network = Network(learner_space(env), env.static_planes, len(env.action_names))
        self.network.load_state_dict(torch.load(weights, weights_only=True))
        self.chance = np.random.default_rng(seed)

    @torch.no_grad()
    def pick(self, observation):
        scores = self.network({key: torch.tensor(part)[None] for key, part in as_floats(observation).items()})
        picks = np.flatnonzero(observation["action_mask"])
        return picks[np.argmax(scores[0].numpy()[picks] + self.chance.gumbel(size=len(picks)))]


class Progress(BaseCallback):
    def _on_step(self):
        if self.num_timesteps % (GAMES_AT_ONCE * 512) == 0:
            reward = np.mean([game["r"] for game in self.model.ep_info_buffer])
            print(f"{self.num_timesteps} steps: mean reward {reward:.2f}", flush=True)
        return True


def training_env(side):
    env = SoloEnv(SCENARIO, side, "random", shaping=0.1, observation="compact")
    return TransformObservation(env, as_floats, learner_space(env))


def train(steps, seed):
    env = SoloEnv(SCENARIO, opponent="passive", observation="compact")
    attacker, defender = env.game.sides
    sides = [attacker, attacker, attacker, defender] * (GAMES_AT_ONCE // 4)  # the attacker has more to learn
    network = {"static_planes": env.static_planes, "picks": len(env.action_names)}
    model = MaskablePPO(
        Policy,
        VecMonitor(DummyVecEnv([partial(training_env, side) for side in sides])),
        learning_rate=lambda left: 2e-3 * (0.1 + 0.9 * left),
        n_steps=min(128, max(steps // GAMES_AT_ONCE, 16)),
        batch_size=256,
        n_epochs=3,
        gamma=0.98,
        gae_lambda=0.9,
        ent_coef=0.003,
        policy_kwargs={"features_extractor_kwargs": network},
        seed=seed,
        device="cpu",
    )
    return model.learn(steps, Progress()).policy.features_extractor


def wins(weights, side, opponent, trials):
    """On seeds that training does not use."""
    won = 0
    for trial in range(trials):
        game = sim.load(SCENARIO, seed=trial * (10**9 + 1))
        players = dict.fromkeys(game.sides, opponent) | {side: Trained(weights, trial)}
        won += sim.run(game, players).winner == side
    return won


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=160_000, help="picks to train on")
    parser.add_argument("--trials", type=int, default=100, help="games against random, on each side")
    parser.add_argument("--games", type=int, default=40, help="games for each pair in the tournament")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("policy.pt"), help="where to save the weights")
    options = parser.parse_args(arguments)

    torch.set_num_threads(1)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    start = time.process_time()
    torch.save(train(options.steps, options.seed).state_dict(), options.out)
    print(f"trained in {(time.process_time() - start) / 60:.1f} minutes of CPU; saved as {options.out}")
    for side in sim.load(SCENARIO).sides:
        won = wins(options.out, side, "random", options.trials)
        print(f"as {side}: won {won} of {options.trials} against random", flush=True)
    agents = [f"train_ppo:Trained,weights={options.out}", "greedy", "random"]
    return hexsim(
        ["tournament", SCENARIO, *(f"--agent={agent}" for agent in agents), f"--games={options.games}"]
    )


if __name__ == "__main__":
    raise SystemExit(main())
