"""Steps a CPU second of `SoloEnv` against `passive`, beside those of another checkout.

python benchmarks/environment.py [--against FOLDER] [--scenario NAME] [--seconds N]

Each entrant has its own process. They play in short turns, so that a busy machine slows all alike.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

TURN = 0.1  # seconds
WARMING_GAMES = 2


def serve(scenario, observation):
    """For each line read, play a turn of picks drawn by lot from the mask. Resets are timed too."""
    from sim.envs import SoloEnv

    settings = {"observation": observation} if observation == "compact" else {}
    env, chance = SoloEnv(scenario, opponent="passive", **settings), np.random.default_rng(0)
    seen, games = env.reset(seed=0)[0], 0
    for _ in sys.stdin:
        steps, drawing, is_warm = 0, 0, games >= WARMING_GAMES
        cpu, start = time.process_time(), time.perf_counter()
        while (now := time.perf_counter()) < start + TURN or games < WARMING_GAMES:
            picks = np.flatnonzero(seen["action_mask"])
            pick = picks[chance.integers(len(picks))]
            drawing += time.perf_counter() - now
            seen, _, over, _, _ = env.step(pick)
            steps += 1
            if over:
                seen, games = env.reset()[0], games + 1
        cpu, size = time.process_time() - cpu, sum(part.nbytes for part in seen.values())
        timed = [steps, cpu, cpu * (1 - drawing / (now - start))]
        print(json.dumps([timed if is_warm else [0, 0, 0], size]), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", type=Path, help="another checkout, whose default observations are timed")
    parser.add_argument("--scenario", default="north-china-1937")
    parser.add_argument("--seconds", type=float, default=10, help="for each entrant")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.scenario, options.serve)
        return

    here = Path(__file__).resolve().parents[1]
    entrants = [(options.against, "planes")] * bool(options.against) + [(here, "planes"), (here, "compact")]
    totals, sizes = np.zeros((len(entrants), 3)), [0] * len(entrants)
    with ExitStack() as running:
        workers = [running.enter_context(started(options.scenario, *entrant)) for entrant in entrants]
        for _ in range(2 + int(options.seconds / TURN)):
            for number, worker in enumerate(workers):
                print(file=worker.stdin, flush=True)
                timed, sizes[number] = json.loads(worker.stdout.readline() or sys.exit("an entrant failed"))
                totals[number] += timed
    speeds = totals[:, :1] / totals[:, 1:]
    for (folder, observation), speed, ratio, size in zip(
        entrants, speeds, speeds / speeds[0], sizes, strict=True
    ):
        print(
            f"{folder} {observation}: {speed[0]:,.0f} steps a second ({ratio[0]:.1f}×); "
            f"{speed[1]:,.0f} ({ratio[1]:.1f}×) without drawing the picks; {size:,} bytes"
        )


def started(scenario, folder, observation):
    return subprocess.Popen(
        [sys.executable, __file__, f"--scenario={scenario}", f"--serve={observation}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(folder)},
    )


if __name__ == "__main__":
    main()
