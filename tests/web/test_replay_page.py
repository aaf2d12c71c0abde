"""What the replay page is given, checked against the engine."""

import copy
import random
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import sim
from sim.core.reasons import Reason
from sim.core.words import percent
from sim.draw.scenes import scene_of
from sim.formats.log import log_of, read_log, write_log
from sim.web.figures import points
from sim.web.narration import Narrator
from sim.web.pictures import by_hex, face
from sim.web.replay_page import replay_record, write_replay_page
from tests.web import skirmishes
from tests.web.driving import Broken


def brawl(scenario, seed=0):
    """Random play that ends a phase or calls off a battle only when it must."""
    game, chance = sim.load(scenario, seed=seed), random.Random(seed)
    while not game.over:
        legal = list(game.legal_actions())
        fights = [action for action in legal if action.kind in ("attack", "resolve", "attrition", "commit")]
        game.apply(chance.choice(fights or legal[:-1] or legal))
    return game


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scenario", [skirmishes.river, skirmishes.front, skirmishes.strait])
def test_the_steps_lead_to_the_final_position(scenario, seed):
    game = brawl(scenario() | {"turns": 8}, seed)
    record = replay_record(log_of(game))
    units, control = {}, dict(zip(record["grid"]["labels"], record["control"], strict=True))
    for step in record["steps"]:
        units |= {unit["id"]: unit for unit in step.get("units", ())}
        for change in step.get("control", ()):
            control |= dict.fromkeys(change["hexes"], str(change["side"]))
    shown = {id: (unit["at"], record["faces"][unit["face"]]) for id, unit in units.items() if unit["at"]}
    assert shown == {each.id: (each.at, face(each, game.sides)) for each in scene_of(game).counters}
    assert "".join(control.values()) == by_hex(game.board, game.control)


def test_luck_is_results_against_exact_expectation():
    game = sim.load(skirmishes.strait())
    game.apply(sim.EndPhase())
    chance = game.odds(["tank"], "0602").outcomes["attacker wins"]
    game.apply(sim.Attack(["tank"], "0602"))
    won = "picket" not in game.units
    assert replay_record(log_of(game))["steps"][-1]["luck"] == [
        {"side": 0, "measure": "duels", "got": won, "expected": float(chance)},
        {"side": 1, "measure": "duels", "got": not won, "expected": float(1 - chance)},
    ]


def test_a_log_opens_whatever_its_rules_and_later_events():
    log = log_of(brawl(skirmishes.front()))
    expected = replay_record(log)["steps"]
    log.header["scenario"]["rules"] = {"retired": True}
    log.decisions[0][1]["events"].append({"event": "eclipse"})
    assert replay_record(log)["steps"] == expected


def test_a_log_that_stops_short_says_why(tmp_path):
    def last_words(log):
        return replay_record(log)["steps"][-1]["entries"][-1]["text"]

    result = sim.run(sim.load(skirmishes.front()), ["passive", Broken()])
    write_log(result.game, tmp_path / "game.jsonl", forfeit=result.forfeit)
    assert last_words(read_log(tmp_path / "game.jsonl")) == f"West forfeits: {result.forfeit.reason}"
    assert "unfinished" in last_words(log_of(result.game))
    assert " wins " in last_words(log_of(brawl(skirmishes.shore())))


def test_every_kind_of_event_is_told_unless_the_page_shows_it_otherwise():
    source = "".join(
        path.read_text("utf-8") for path in Path(sim.__file__).parent.glob("engine/procedures/*.py")
    )
    kinds = set(re.findall(r'"event": "([a-z-]+)"', source))
    untold = {kind for kind in kinds if not hasattr(Narrator, f"_tell_{kind.replace('-', '_')}")}
    assert untold == {"committed", "explored", "score"}


def test_the_reasons_for_a_loss_are_listed_under_its_cause():
    reasons = [Reason("Lake", "closed", "chart"), Reason("Movement", "0102 is held by a, b", "chart")]
    cause = str(sim.IllegalAction("it could not retreat", reasons))
    entry = Narrator(["east"], [], {}).retell({"event": "eliminated", "unit": "u", "cause": cause}, "east")
    assert entry["text"] == "u is eliminated: it could not retreat"
    assert entry["reasons"] == list(map(str, reasons))


def _slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from _slots(value)


def test_a_damaged_log_opens_or_is_refused_by_line(tmp_path):
    whole, chance, refused = (
        replace(log_of(brawl(skirmishes.river())), file="game.jsonl"),
        random.Random(0),
        0,
    )
    whole.header["scenario"]["rules"] = {}
    for _ in range(60):
        log = copy.deepcopy(whole)
        number, line = chance.choice([(1, log.header), chance.choice(log.decisions)])
        node, key = chance.choice(list(_slots(line if number == 1 else line["events"] or [0])))
        node[key] = chance.choice([None, "9999", 7, [], {}, [[]], float("nan"), "1/0", "\ud800"])
        try:
            write_replay_page(log, tmp_path / "game.html")
        except sim.InputError as error:
            refused += 1
            assert all(problem.file == "game.jsonl" and problem.line for problem in error.problems)
    assert refused > 15


def test_a_log_names_no_other_file():
    log = log_of(sim.load(skirmishes.river()))
    log.header["scenario"]["map"]["hexes"] = "terrain.csv"
    with pytest.raises(sim.InputError, match="written out in the log"):
        replay_record(log)


def test_numbers_as_a_player_reads_them():
    assert [points(Fraction(each)) for each in ("0", "1/3", "7/3", "23/6", "13/12")] == [
        "0", "⅓", "2⅓", "3⅚", "1 1/12",
    ]  # fmt: skip
    assert [percent(Fraction(each), 0) for each in ("0", "1/500", "1/6", "499/500", "1")] == [
        "0%", "<1%", "17%", ">99%", "100%",
    ]  # fmt: skip
