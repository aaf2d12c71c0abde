"""Every bundled scenario, played at random: one hasty game, or with HEXSIM_THOROUGH=1, 200 more in full."""

import random

import pytest

import sim
from sim.formats.bundled import bundled_names
from tests.game.playing import play_at_random
from tests.thorough import how_many

BATCH = 20  # games in one test, so that they can be spread over workers
SEEDS = [range(1), *(range(first, first + BATCH) for first in range(1, how_many(1, 201), BATCH))]


@pytest.mark.parametrize("seeds", SEEDS, ids=lambda seeds: f"seed{seeds[0]}")
@pytest.mark.parametrize("name", bundled_names("scenario"))
def test_random_play(name, seeds, tmp_path):
    for seed in seeds:
        game = sim.load(name, seed=seed)
        for _ in play_at_random(game, random.Random(seed), haste=0 if seed else 0.3):
            pass
        sim.write_log(game, tmp_path / "game.jsonl")
        assert sim.replay(tmp_path / "game.jsonl").digest == game.digest
