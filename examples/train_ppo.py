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

SCENARIO, WIDTH, GAMES_AT_ONCE = "river-crossing", 16, 16
TEMPERATURE = 0.5  # a trained policy keeps closer to its best pick than it did while exploring
FELT = ("objective", "own:control", "own:strength", "enemy:defense", "selected:hex")


class Network(BaseFeaturesExtractor):
    """A score for each pick, and then the position's value. The same convolutions score every hex.

    They see only a few hexes, so each hex is also told how near objectives and units are.
    """

    def __init__(self, space):
        env = SoloEnv(SCENARIO, opponent="passive", observation="compact")
        planes, rows, columns = space["observation"].shape
        hexes, verbs = env.action_names[: rows * columns], env.action_names[rows * columns :]
        super().__init__(space, len(env.action_names) + 1)
        apart = torch.tensor([[env.game.board.distance(a, b) for a in hexes] for b in hexes])
        self.register_buffer("nearness", torch.exp(-apart / 3), persistent=False)
        self.register_buffer("static", torch.tensor(env.static_planes / 255, dtype=torch.float32)[None])
        self.felt = [env.plane_names.index(name) for name in FELT]
        self.ground = nn.Conv2d(len(env.static_names), WIDTH, 1)
        self.units = nn.Conv2d(planes + len(FELT), WIDTH, 1)
        self.moment = nn.Linear(space["vector"].shape[0], 2 * WIDTH)
        self.steps = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, size, padding="same") for size in (3, 1))
        self.hexes = nn.Conv2d(WIDTH, 1, 1)
        self.summary = nn.Sequential(nn.Linear(4 * WIDTH, 64), nn.ReLU(), nn.Linear(64, len(verbs) + 1))

    def forward(self, observation):
        planes, moment = observation["observation"] / 255, self.moment(observation["vector"])
        objective, control, *others = planes[:, self.felt].flatten(2).unbind(1)
        felt = torch.stack([4 * objective * (1 - control), objective * control, *others], 1) @ self.nearness
        planes = torch.cat([planes, felt.unflatten(2, planes.shape[2:])], 1)
        planes = 4 * planes.contiguous(memory_format=torch.channels_last)
        scale, shift = moment[..., None, None].chunk(2, 1)
        seen = torch.relu((self.units(planes) + self.ground(self.static)) * (1 + scale) + shift)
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
        self.network = Network(learner_space(env))
        self.network.load_state_dict(torch.load(weights, weights_only=True))
        self.chance = np.random.default_rng(seed)

    @torch.no_grad()
    def pick(self, observation):
        scores = self.network({key: torch.tensor(part)[None] for key, part in as_floats(observation).items()})
        picks = np.flatnonzero(observation["action_mask"])
        return picks[np.argmax(scores[0].numpy()[picks] + TEMPERATURE * self.chance.gumbel(size=len(picks)))]


class Progress(BaseCallback):
    """Reports on the attacker, which has more to learn."""

    def __init__(self, attacker):
        super().__init__()
        self.attacker, self.won = attacker, []

    def _on_step(self):
        self.won += [info["winner"] == self.attacker for info in self.locals["infos"][1:] if "winner" in info]
        if self.num_timesteps % (GAMES_AT_ONCE * 512) == 0:
            print(f"{self.num_timesteps} steps: won {sum(self.won)} of the last {len(self.won)}", flush=True)
            self.won = []
        return True


def training_env(side):
    env = SoloEnv(SCENARIO, side, "random", shaping=0.1, observation="compact")
    return TransformObservation(env, as_floats, learner_space(env))


def train(steps, seed):
    attacker, defender = sim.load(SCENARIO).sides
    sides = [defender] + [attacker] * (GAMES_AT_ONCE - 1)
    model = MaskablePPO(
        Policy,
        VecMonitor(DummyVecEnv([partial(training_env, side) for side in sides])),
        learning_rate=lambda left: 4e-3 * (0.1 + 0.9 * left),
        n_steps=min(128, max(steps // GAMES_AT_ONCE, 16)),
        batch_size=256,
        n_epochs=3,
        gamma=0.995,
        gae_lambda=0.9,
        ent_coef=0.003,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps, Progress(attacker)).policy.features_extractor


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
