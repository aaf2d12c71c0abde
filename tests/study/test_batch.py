import base64
import re
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from defusedxml import ElementTree

import sim
from sim.agents.playing import DICE_SEEDS
from sim.formats.scenariofile import read_opening
from sim.study.batch import run_batch
from sim.study.plan import game_seed
from sim.study.rows import Row
from sim.study.running import Execution
from sim.study.tallies import Tally
from sim.study.variants import variants_of
from tests.study.scenarios import rows_of, saved, skirmish

RANDOM = ("--agent", "random")


def test_seeds_vary_dice_and_agents_and_fit_a_spreadsheet():
    seeds = [game_seed(study, round) for study in (0, -1, 10**30) for round in range(2000)]
    assert all(0 <= seed < 10**15 for seed in seeds)
    assert len(set(seeds)) == len(seeds)
    assert len({seed // DICE_SEEDS for seed in seeds[:2000]}) == 2000
    assert len({seed % DICE_SEEDS for seed in seeds[:2000]}) == 2000
    assert game_seed(0, 0) == 595305795732193  # users' files hold it


@pytest.mark.parametrize(("suffix", "count"), [("csv", 3), ("jsonl", 1)])
def test_any_number_of_workers_gives_the_same_file_whose_rows_replay(
    hexsim, scenario, tmp_path, workers, suffix, count
):
    here, there = tmp_path / f"here.{suffix}", tmp_path / f"there.{suffix}"
    batch = ("batch", scenario, "--games", 30, *RANDOM, "--seed", 5)
    summary = hexsim.json(*batch, "--out", here)
    workers()
    assert hexsim.json(*batch, "--workers", count, "--out", there) == summary
    assert isinstance(hexsim.seconds, float)
    assert here.read_bytes() == there.read_bytes()
    rows = rows_of(there)
    assert [(int(row["format"]), int(row["game"])) for row in rows] == [(1, game) for game in range(1, 31)]
    assert sum(summary["wins"].values()) + summary["draws"] == summary["games"] == 30
    for row in rows[:3]:
        again = hexsim.json("run", scenario, *RANDOM, "--seed", row["seed"])
        assert (again["winner"], again["digest"]) == (row["winner"] or None, row["digest"])


def test_a_log_gets_a_line_for_each_tenth_of_a_long_batch(hexsim, tmp_path):
    hexsim("batch", saved(skirmish(turns=1), tmp_path / "s.toml"), "--agent", "passive", "--games", 105)
    lines = hexsim.err.splitlines()
    assert (len(lines), lines[0], lines[-1]) == (10, "played 10 of 105 games", "played 105 of 105 games")


def test_the_summary_agrees_with_games_watched_one_by_one():
    document = skirmish(turns=4, control={"blue": ["0303"]})
    agents = dict.fromkeys(document["sides"], "random")
    (found,) = run_batch(variants_of(read_opening(document), []), agents, 40, 1, Execution(1)).findings
    results, falls = [], []
    for round in range(40):
        game, fell = sim.load(document, game_seed(1, round)), []

        def watch(game, fell=fell):
            if game.control[game.board.index("0303")] != 1:
                fell.append(game.turn)

        results.append(sim.run(game, agents, watch))
        falls += fell[:1]
    outcome, games = found.outcome, [result.game for result in results]
    assert Counter({**outcome.wins, None: outcome.draws}) == Counter(result.winner for result in results)
    assert outcome.decisions == sum(result.decisions for result in results)
    assert outcome.losses["red"].value == pytest.approx(fmean(game.losses["red"] for game in games))
    assert outcome.score["blue"].value == pytest.approx(fmean(game.score["blue"] for game in games))
    town = next(objective for objective in outcome.objectives if objective.hex == "0303")
    assert 0 < len(falls) < 40
    assert (town.first_holder, town.fell.value) == ("blue", len(falls) / 40)
    assert town.turn.value == pytest.approx(fmean(falls))
    assert np.array_equal(found.tally.control[1], sum(game.control == 1 for game in games))
    events = [event for game in games for decision in game.history for event in decision.events]
    assert (
        found.tally.battles == Counter(event["hex"] for event in events if event["event"] == "battle") != {}
    )


def test_no_interval_runs_below_what_is_possible():
    tally = Tally(read_opening(skirmish()))
    for turn, lost in ((1, 0), (2, 4)):
        by_side = {"red": lost, "blue": 0}
        results = {"turns": turn, "fell": {"0202": turn}, "score": by_side, "losses": by_side}
        tally.add(Row(study="", game=turn, seed=0, control="n16", **results))
    outcome = tally.outcome()
    assert (outcome.losses["red"].low, outcome.turns.low, outcome.objectives[0].turn.low) == (0, 1, 1)
    assert outcome.score["red"].low < 0


def test_forfeits_are_counted_and_text_stays_text(hexsim, tmp_path):
    sides = ["=cmd|x", "<script>$\\a$\n'中"]
    file, out, page = tmp_path / "s.toml", tmp_path / "o.csv", tmp_path / "r.html"
    saved(skirmish(sides, name="<script>x</script>"), file)
    batch = ("batch", file, "--games", 12, "--agent", "tests.study.agents:Raiser,every=6", "--out", out)
    summary = hexsim.json(*batch)
    assert summary["forfeits"] == {sides[0]: 4, sides[1]: 0}
    assert "4 games ended in a forfeit" in hexsim.err
    assert "RuntimeError" in summary["faults"][0]["reason"]
    rows = rows_of(out)
    assert {row["forfeit"] for row in rows} == {"", "'=cmd|x"}
    assert all(row["winner"] == sides[1] for row in rows if row["forfeit"])
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in (*row, *row.values()))

    pytest.importorskip("matplotlib")
    assert hexsim.json(*batch, "--html", page) == summary
    html = page.read_text(encoding="utf-8")
    assert "<script" not in html
    assert "<b>" not in html
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', html))
    pictures = [ElementTree.fromstring(base64.b64decode(svg)) for svg in re.findall('base64,([^"]*)', html)]
    assert len(pictures) == 5 + 3
    assert any("Percentage of games" in "".join(picture.itertext()) for picture in pictures)


def test_a_variant_is_paired_and_can_be_replayed(hexsim, scenario, tmp_path):
    out, folder = tmp_path / "o.jsonl", tmp_path / "variants"
    sweeps = ("--vary", "victory.bonus.red=0,100", "--vary", "clear-cost=3")
    batch = ("batch", scenario, "--games", 20, *RANDOM, *sweeps, "--out", out)
    summary = hexsim.json(*batch, "--save-variants", folder)
    bonus, cost = summary["variants"]
    assert (bonus["name"], cost["name"]) == ("victory.bonus.red=100", "rules.clear-cost.add=3")
    assert bonus["wins"]["red"] == 20
    assert bonus["differences"]["win_rates"]["red"]["value"] == (20 - summary["wins"]["red"]) / 20
    assert bonus["differences"]["score"]["red"] == pytest.approx({"value": 100, "low": 100, "high": 100})
    written, _, varied = rows_of(out)[:3]
    assert written["seed"] == varied["seed"]
    assert written["digest"] != varied["digest"]
    again = hexsim.json("run", folder / "rules.clear-cost.add-3.toml", *RANDOM, "--seed", varied["seed"])
    assert again["digest"] == varied["digest"]
    assert "With rules.clear-cost.add=3, over 20 paired seeds" in hexsim(*batch)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--agent", "red=gredy"], "did you mean 'greedy'"),
        ([*RANDOM, "--out", "games.txt"], "should end in .csv or .jsonl"),
        ([*RANDOM, "--games", 10**12], "from 1 to 50,000,000"),
        (["--vary", "u1.strenght=3"], "did you mean 'units.u1.strength'"),
    ],
)
def test_bad_options_are_refused_and_leave_no_file(hexsim, scenario, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in hexsim.refused("batch", scenario, "--out", "games.csv", *arguments)
    assert not list(tmp_path.glob("games.*"))
