"""Train a small linear policy by REINFORCE, with numpy alone, and measure it against `random`.

python examples/train_policy.py [--games N] [--trials N] [--seed N]
"""

import argparse

import numpy as np

from sim.envs import SoloEnv

SEEN = ["objective", "own:control", "own:strength", "enemy:defense", "enemy:zone", "own:supply"]
BATCH, LEARNING_RATE, DISCOUNT = 8, 0.1, 0.98


class Policy:
    """Scores each open pick from a few features. Each phase and stage of picking has its weights."""

    def __init__(self, env):
        self.plane = {name: number for number, name in enumerate(env.plane_names)}
        self.phases = [number for name, number in self.plane.items() if name.startswith("phase:")]
        places = np.argwhere(np.ones(env.game.board.grid.shape))
        self.nearness = np.exp(-np.linalg.norm(places[:, None] - places, axis=2) / 3)
        self.hexes, self.verbs = len(places), len(env.action_names) - len(places)
        self.weights = np.zeros((len(self.phases), 2, len(SEEN) + 3 + self.verbs))

    def features(self, planes, picks):
        """For a hex, what is in it and how near units and untaken objectives are. For a verb, which."""
        seen = planes[[self.plane[name] for name in SEEN]]
        objective, control, own, enemy, *_ = seen
        near = np.stack([4 * objective * (1 - control), own, enemy]) @ self.nearness
        table = np.zeros((self.hexes + self.verbs, self.weights.shape[-1]))
        table[: self.hexes, : -self.verbs] = np.vstack([2 * seen, near]).T
        table[self.hexes :, -self.verbs :] = 2 * np.eye(self.verbs)
        return table[picks]

    def act(self, observation, generator):
        """A pick, and the gradient of its log probability."""
        planes = observation["observation"].reshape(-1, self.hexes)
        picks = np.flatnonzero(observation["action_mask"])
        stage = planes[self.phases, 0].argmax(), int(planes[self.plane["selected:hex"]].any())
        features = self.features(planes, picks)
        scores = features @ self.weights[stage]
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        chosen = generator.choice(len(picks), p=chances)
        gradient = np.zeros_like(self.weights)
        gradient[stage] = features[chosen] - chances @ features
        return picks[chosen], gradient


def play(env, policy, generator, seed=None):
    """One game: whether it was won, and each pick's gradient with the discounted reward that followed."""
    observation, info = env.reset(seed=seed)
    gradients, returns, over = [], [], False
    while not over:
        pick, gradient = policy.act(observation, generator)
        observation, reward, over, _, info = env.step(pick)
        gradients.append(gradient)
        returns.append(reward)
    for step in reversed(range(len(returns) - 1)):
        returns[step] += DISCOUNT * returns[step + 1]
    return info["winner"] == env.side, gradients, returns


def train(env, policy, games, generator):
    squares = np.zeros_like(policy.weights)
    for batch in range(1, games // BATCH + 1):
        wins, gradients, returns = zip(*(play(env, policy, generator) for _ in range(BATCH)), strict=True)
        returns = np.concatenate(returns)
        step = np.tensordot(returns - returns.mean(), np.concatenate(gradients), 1)
        squares += (step**2 - squares) / min(batch, 20)  # RMSProp: each weight moves at its own scale
        policy.weights += LEARNING_RATE * step / (np.sqrt(squares) + 1e-8)
        if batch % 10 == 0:
            print(f"after {batch * BATCH} games: won {sum(wins)} of the last {BATCH}", flush=True)


def wins(env, policy, trials):
    """Always on the same seeds, which training does not use."""
    return sum(play(env, policy, np.random.default_rng(trial), 10**6 + trial)[0] for trial in range(trials))


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=240, help="games to train on")
    parser.add_argument("--trials", type=int, default=100, help="games for each measurement")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)

    env = SoloEnv("river-crossing", side="japan", opponent="random", shaping=0.1)
    policy = Policy(env)
    print(f"untrained: won {wins(env, policy, options.trials)} of {options.trials} against random")
    env.reset(seed=options.seed)
    train(env, policy, options.games, np.random.default_rng(options.seed))
    print(f"trained: won {wins(env, policy, options.trials)} of {options.trials} against random")
    return policy


if __name__ == "__main__":
    main()
