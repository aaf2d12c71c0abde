"""The horse-and-musket game, which is only data."""

import re
from fractions import Fraction

import pytest

import sim
from sim.check.checking import check_file
from tests.designer.games import EXAMPLE, game, step, unit

SCENARIO = EXAMPLE / "eschau.toml"


def test_the_manual_ends_with_the_example_s_files():
    page = (EXAMPLE.parents[1] / "docs" / "own-game.md").read_text(encoding="utf-8")
    saved = {}
    steps = page.partition("## Checking a file")[0]
    for name, text in re.findall(r"^# (?:file|add to): (\S+)\n(.*?)^```$", steps, re.MULTILINE | re.DOTALL):
        saved[name] = f"{saved[name]}\n{text}" if name in saved else text
    assert saved == {path.name: path.read_text(encoding="utf-8") for path in EXAMPLE.iterdir()}


def test_it_checks_clean():
    findings = check_file(SCENARIO)
    assert findings.errors + findings.warnings == []


def test_the_footnote_and_the_bridge():
    played = sim.load(SCENARIO)
    assert [step(played, id, "0201", "0202") for id in ("hussars", "cuirassiers", "blue-guns")] == [
        2,
        3,
        None,
    ]
    crossings = [("0404", "0504"), ("0406", "0506"), ("0405", "0505")]
    assert [step(played, "blue-guns", *each) for each in crossings] == [Fraction(1, 2), 1, None]


def test_a_charge_with_combined_arms():
    units = [
        unit("r1", "0202"),
        unit("r2", "0202", "artillery"),
        unit("r3", "0301", "cavalry"),
        unit("b", "0302"),
    ]
    odds = game(EXAMPLE / "rules.toml", *units).odds(["r1", "r2", "r3"], "0302")
    assert (odds.attack, odds.column, odds.outcomes["DB"]) == (4 + 4 + 2 * 3, "3:1", Fraction(15, 36))


@pytest.mark.parametrize("side", ["blue", "white"])
def test_greedy_beats_random(side):
    assert (
        sim.run(sim.load(SCENARIO, seed=1), {"blue": "random", "white": "random", side: "greedy"}).winner
        == side
    )
