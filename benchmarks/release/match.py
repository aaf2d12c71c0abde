"""Set today's agents against those of an earlier release, which play in their own process.

    git worktree add ../release bb40b2b
    python benchmarks/release/match.py ../release --agent search --against greedy --games 40
    python benchmarks/release/match.py ../release --speed --games 20

Both processes read the release's scenario files. Each seed is played twice, with the sides swapped.
A game is void if one referee refuses what the other allows, since a rule may have been corrected.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import sim

SCENARIOS = ["river-crossing", "north-china-1937", "barbarossa-1941", "new-guinea-1942", "empire-duel"]
_ROUNDS = 4  # the two processes take turns at being timed, so that a busy machine slows both


class Release:
    """An agent that passes on what the release's agent does."""

    def __init__(self, folder: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, Path(__file__).resolve().with_name("opponent.py")],
            cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
        )  # fmt: skip

    def ask(self, **request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def join(self, game: sim.Game, scenario: Path, agent: str) -> None:
        self.ask(scenario=str(scenario), seed=game.seed, agent=agent)
        self._game, self._told, self._actions = game, 0, []

    def act(self, view: sim.View) -> sim.Action:
        if not self._actions:
            since = [decision.action.to_json() for decision in self._game.history[self._told :]]
            self._actions = self.ask(since=since)
            self._told += len(since) + len(self._actions)
        return sim.Action.from_json(self._actions.pop(0)) if self._actions else None

    def close(self) -> None:
        self._process.communicate()


class Timed:
    def __init__(self, agent) -> None:
        self.agent, self.seconds = agent, 0.0

    def act(self, view: sim.View) -> sim.Action:
        started = time.process_time()
        action = self.agent.act(view)
        self.seconds += time.process_time() - started
        return action


def match(release: Release, scenario: Path, agent: str, against: str, seeds: range) -> str:
    opening, seconds, turns, played = sim.load(scenario), 0.0, 0, 0
    points, leads = dict.fromkeys(opening.sides, 0.0), dict.fromkeys(opening.sides, 0.0)
    sim.run(opening.copy(), "greedy")  # loading the kernels is not play
    for seed in seeds:
        for side, other in (opening.sides, opening.sides[::-1]):
            game, player = opening.copy(seed=seed), Timed(sim.make_agent(agent, seed))
            release.join(game, scenario, against)
            result = sim.run(game, {side: player, other: release})
            if result.forfeit and result.forfeit.side == side:
                raise result.forfeit.error
            if result.forfeit:
                continue
            played += 1
            points[side] += {side: 1, other: 0, None: 0.5}[result.winner]
            leads[side] += float(game.score[side] - game.score[other]) / len(seeds)
            seconds, turns = seconds + player.seconds, turns + result.turns
    share = sum(points.values()) / max(played, 1)
    sides = ", ".join(f"{won:g} as {side} (lead {leads[side]:+.1f})" for side, won in points.items())
    void, pace = 2 * len(seeds) - played, seconds / max(turns, 1)
    return f"{share:.0%} of {played} ({void} void): {sides}; {pace:.4f} CPU seconds a turn"


def speed(release: Release, scenario: Path, seeds: range) -> str:
    opening, ours, theirs = sim.load(scenario), 0.0, 0.0
    release.join(opening, scenario, "greedy")
    release.ask(alone=[seeds.stop])
    sim.run(opening.copy(seed=seeds.stop), "greedy")
    for first in range(_ROUNDS):
        theirs += release.ask(alone=list(seeds[first::_ROUNDS]))
        started = time.process_time()
        for seed in seeds[first::_ROUNDS]:
            sim.run(opening.copy(seed=seed), "greedy")
        ours += time.process_time() - started
    return (
        f"{len(seeds) / ours:.1f} games a CPU second, to {len(seeds) / theirs:.1f}: {theirs / ours:.2f} times"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release", type=Path, help="the folder that holds the release's source")
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--agent", default="greedy")
    parser.add_argument("--against", default="greedy")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--speed", action="store_true", help="time each greedy against itself instead")
    options = parser.parse_intermixed_args()
    folder = options.release.resolve()
    release = Release(folder)
    for name in options.scenarios:
        scenario, first = folder / "scenarios" / f"{name}.toml", options.seed
        if options.speed:
            found = speed(release, scenario, range(first, first + options.games))
        else:
            seeds = range(first, first + options.games // 2)
            found = match(release, scenario, options.agent, options.against, seeds)
        print(f"{name}: {found}", flush=True)
    release.close()


if __name__ == "__main__":
    main()
