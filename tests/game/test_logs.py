"""A log stands alone, and replaying it finds the first thing that is wrong with it."""

import json
import random
from contextlib import suppress

import pytest
import tomli_w

import sim
from tests.game.mutations import mutated
from tests.game.playing import skirmish
from tests.positions import scenario, unit
from tests.thorough import how_many

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    game, path = skirmish(1), tmp_path_factory.mktemp("logs") / "game.jsonl"
    sim.run(game, "random")
    sim.write_log(game, path)
    return game, path.read_text(encoding="utf-8")


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def replayed(folder, lines):
    path = folder / "edited.jsonl"
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    return sim.replay(path)


def test_a_log_holds_every_action_and_roll(played, tmp_path):
    game, text = played
    lines = parsed(text)
    assert [(sim.Action.from_json(line["action"]), line["rolls"]) for line in lines[1:-1]] == [
        (decision.action, decision.rolls) for decision in game.history
    ]
    assert replayed(tmp_path, lines).digest == game.digest


@pytest.mark.parametrize("key, value", [
    ("rolls", [7]), ("side", "green"), ("events", []), ("action", {"action": "lose", "unit": "nobody"}),
])  # fmt: skip
def test_a_tampered_line_is_named_as_the_first_divergence(played, tmp_path, key, value):
    lines = parsed(played[1])
    first = next(number for number, line in enumerate(lines) if line.get("rolls"))
    lines[first][key] = lines[-2][key] = value
    with pytest.raises(sim.InputError, match="first divergence") as caught:
        replayed(tmp_path, lines)
    assert [problem.line for problem in caught.value.problems] == [first + 1]


@pytest.mark.parametrize("edit", [
    lambda opening: opening["units"][0].update(at="0909"),
    lambda opening: opening["units"][0].update(strength=99),
    lambda opening: opening["units"][0].pop("at"),
    lambda opening: opening["units"].pop(),
    lambda opening: opening["control"].pop(),
    lambda opening: opening["objectives"].update({"0101": 99}),
    lambda opening: opening["changes"].append({}),
    lambda opening: opening.update(phase="tea"),
    lambda opening: opening.pop("explored"),
    lambda opening: opening.clear(),
])  # fmt: skip
def test_an_edited_opening_does_not_verify(played, tmp_path, edit):
    header = parsed(played[1])[0]
    edit(header["opening"])
    with pytest.raises(sim.InputError, match="the opening is not its scenario's") as caught:
        replayed(tmp_path, [header])
    assert [problem.line for problem in caught.value.problems] == [1]


def test_a_tampered_result_is_a_divergence(played, tmp_path):
    lines = parsed(played[1])
    lines[-1]["result"]["digest"] = "0"
    with pytest.raises(sim.InputError, match=r"first divergence.*digest"):
        replayed(tmp_path, lines)


@pytest.mark.parametrize("over, forfeit, words", [
    (True, {"side": "red", "reason": "tired"}, "first divergence"),
    (False, {"side": "blue", "reason": "tired"}, "first divergence"),
    (False, {"side": "red"}, "reason: this key is required"),
    (False, "red", "forfeit: should be an object"),
])  # fmt: skip
def test_only_the_side_to_decide_can_have_forfeited(played, tmp_path, over, forfeit, words):
    lines = parsed(played[1])
    with pytest.raises(sim.InputError, match=words):
        replayed(tmp_path, [*lines[: -1 if over else 1], {"result": {"forfeit": forfeit}}])


def test_a_torn_last_line_is_dropped_with_a_warning(played, tmp_path):
    path = tmp_path / "torn.jsonl"
    path.write_text("\n".join(played[1].splitlines()[:11])[:-9], encoding="utf-8")
    with pytest.warns(sim.InputWarning) as caught:
        assert sim.replay(path).decisions == 9
    assert any("torn" in str(warning.message) for warning in caught)


def test_a_log_replays_without_the_users_files(tmp_path):
    document = scenario("rules.toml", (1, 4), [unit("r", "infantry", "4-4", "0101")], turns=1)
    files = {
        "rules.toml": {"format": 1, "extends": "war-of-the-suns", "remove": ["sea-hex"]},
        "map.toml": {"format": 1, **document["map"], "hexes": {"sea": ["0102"]}},
        "game.toml": document | {"map": "map.toml"},
    }
    for name, content in files.items():
        (tmp_path / name).write_text(tomli_w.dumps(content), encoding="utf-8")
    game = sim.load(tmp_path / "game.toml")
    game.apply(sim.Move("r", "0104"))
    sim.write_log(game, tmp_path / "game.jsonl")
    for name in files:
        (tmp_path / name).unlink()
    assert sim.replay(tmp_path / "game.jsonl").digest == game.digest


def test_a_damaged_log_raises_only_input_errors(played, tmp_path):
    dice, lines, trials, accepted = random.Random(1), parsed(played[1])[:4], how_many(8, 500), 0
    for _ in range(trials):
        number = dice.randrange(len(lines))
        with suppress(sim.InputError):
            replayed(tmp_path, [*lines[:number], mutated(lines[number], dice), *lines[number + 1 :]])
            accepted += 1
    assert accepted < trials
