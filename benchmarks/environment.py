"""Steps a CPU second of `SoloEnv` against `passive`, beside those of another checkout, in turns.

python benchmarks/environment.py [--against FOLDER] [--scenario NAME] [--seconds N] [--rounds N]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np


def measure(scenario, observation, seconds):
    """Any open pick, by lot. The time includes drawing it, and resets; the first game is not timed."""
    from sim.envs import SoloEnv

    settings = {"observation": observation} if observation == "compact" else {}
    env, chance = SoloEnv(scenario, opponent="passive", **settings), np.random.default_rng(0)
    seen, start, done = env.reset(seed=0)[0], None, 0
    while start is None or done % 100 or time.process_time() < start + seconds:
        picks = np.flatnonzero(seen["action_mask"])
        seen, _, over, _, _ = env.step(picks[chance.integers(len(picks))])
        done += start is not None
        if over:
            seen, start = env.reset()[0], start or time.process_time()
    return done / (time.process_time() - start), sum(part.nbytes for part in seen.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", type=Path, help="another checkout, whose default observations are timed")
    parser.add_argument("--scenario", default="north-china-1937")
    parser.add_argument("--seconds", type=float, default=4, help="of CPU, for each run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.only:
        print(json.dumps(measure(options.scenario, options.only, options.seconds)))
        return

    here = Path(__file__).resolve().parents[1]
    entrants = [(options.against, "planes")] * bool(options.against) + [(here, "planes"), (here, "compact")]
    command = [sys.executable, __file__, f"--scenario={options.scenario}", f"--seconds={options.seconds}"]
    results = {entrant: [] for entrant in entrants}
    for folder, observation in entrants * options.rounds:
        output = subprocess.check_output(
            [*command, f"--only={observation}"], env=os.environ | {"PYTHONPATH": folder}
        )
        results[folder, observation].append(json.loads(output))
    medians = {
        entrant: [*map(statistics.median, zip(*runs, strict=True))] for entrant, runs in results.items()
    }
    for (folder, observation), (speed, size) in medians.items():
        ratio = speed / medians[entrants[0]][0]
        print(f"{folder} {observation}: {speed:,.0f} steps a second ({ratio:.1f}×), {size:,.0f} bytes")


if __name__ == "__main__":
    main()
