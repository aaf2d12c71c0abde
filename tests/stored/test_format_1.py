"""Files as users have stored them, which every later release must read.

Never regenerate or edit anything in format-1/, nor the digests here: a failure means that users' files
have broken. A new format gets a folder of its own.
"""

from fractions import Fraction
from pathlib import Path

import pytest

import sim
from sim.cli import main

STORED = Path(__file__).parent / "format-1"
ENDINGS = {
    "war-of-the-suns": ("blue", 19, "f7d39405feaf2cf566eca6433e69189b"),
    "world-at-war": ("red", 15, "8bc032d11c8a3e7ef79f55864c270b4f"),
    "empire-deluxe": (None, 14, "2e98a08f289550d19869ddb53edcfbd0"),
    "exploitation": (None, 11, "5f20921e57fa40712b41ecc23a3d62e4"),
    "counterattack-with-a-loss": (None, 5, "169e20ba9ccc8084af72f4f0f0094d60"),
}


def test_a_scenario_loads_with_its_map_rules_and_units():
    game = sim.load(STORED / "ford.toml")
    assert {id: unit.at for id, unit in game.units.items()} == {"r1": "0101", "r2": "0103", "b1": "0302"}
    assert game.reach("r1")["0201"] == Fraction(1, 3)
    assert game.reach("r1")["0102"] == 1  # a sea hex, whose ban these rules remove
    assert game.digest == "b5bd9d6a5f1f0c212f0a2bc8356d5c3e"


@pytest.mark.parametrize("rules", ENDINGS)
def test_a_log_replays_to_its_digest(rules):
    game = sim.replay(STORED / f"{rules}.jsonl")
    assert (game.winner, game.decisions, game.digest) == ENDINGS[rules]


def test_a_move_that_is_now_illegal_is_named_with_its_rule():
    with pytest.raises(sim.InputError, match=r'"exploit".*"r2".* is refused.*Exploitation: no open way'):
        sim.replay(STORED / "exploitation-over-a-barrier.jsonl")


def test_a_log_with_such_a_move_still_shows_whole(tmp_path):
    main(["replay", str(STORED / "exploitation-over-a-barrier.jsonl"), "--html", str(tmp_path / "game.html")])
    assert "exploitation" in (tmp_path / "game.html").read_text("utf-8")


@pytest.mark.parametrize("rules", ENDINGS)
def test_a_log_can_be_viewed(rules, tmp_path):
    page, picture = tmp_path / "game.html", tmp_path / "end.svg"
    assert main(["replay", str(STORED / f"{rules}.jsonl"), "--html", str(page), "--image", str(picture)]) == 0
    assert "r1" in page.read_text("utf-8")
    assert "<svg" in picture.read_text("utf-8")
