"""What a seed decides, and what it does not."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from sim.agents.playing import seat
from tests.game.playing import skirmish

SCRIPT = """
import sim
from tests.game.playing import skirmish
print([sim.run(game, "random").digest for game in (skirmish(0), skirmish(1))])
print(sim.run(sim.load("river-crossing", seed=7), ["greedy", "random"]).digest)
"""


def test_the_same_seed_gives_the_same_digest_in_another_process(capsys):
    exec(SCRIPT, {})
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    other = subprocess.run(
        [sys.executable, "-c", SCRIPT], env=os.environ | {"PYTHONHASHSEED": hash_seed},
        cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert other.stdout == capsys.readouterr().out


def until_the_first_roll(agent, seed):
    game = sim.load("river-crossing", seed=seed)
    agents = seat(game, agent)
    while not (game.history and game.history[-1].rolls):
        game.apply(agents[game.side].act(game.observe(game.side)))
    return [decision.action for decision in game.history]


@pytest.mark.parametrize("agent", ["random", "greedy"])
def test_the_dice_seed_changes_no_choice_before_the_first_roll(agent):
    assert until_the_first_roll(agent, 1) == until_the_first_roll(agent, 2)


def test_a_copy_keeps_the_dice_unless_given_a_seed():
    game = skirmish(1)
    twins = [game.copy(), game.copy(), game.copy(seed=2)]
    for twin in twins:
        sim.run(twin, "random")
    same, again, other = ([roll for decision in twin.history for roll in decision.rolls] for twin in twins)
    assert same == again != other


def test_a_copy_has_a_history_of_its_own_however_often_it_is_read():
    game, agent = sim.load("river-crossing"), sim.make_agent("random")
    games, played = [game], [[]]
    for number in range(120):
        if number % 40 == 20:
            games.append(games[-1].copy())
            played.append(played[-1][:])
        for each, decisions in zip(games, played, strict=True):
            side, action = each.side, agent.act(each.observe(each.side))
            decisions.append((side, action, each.apply(action)))
            if number % 3 == 0:
                history = each.history
                assert [(told.side, told.action, told.events) for told in history] == decisions
                history.clear()
