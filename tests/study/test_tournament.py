from collections import Counter

import pytest

from tests.study.scenarios import rows_of, saved, skirmish

OWN = "tests.study.agents"


def untimed(result):
    for standing in result["standings"]:
        del standing["seconds_per_turn"], standing["seconds_per_decision"]
    return result


def test_every_pair_meets_on_the_same_seeds_from_both_sides(hexsim, scenario, tmp_path, workers):
    three, out = saved(skirmish("abc", name="Three"), tmp_path / "three.toml"), tmp_path / "o.csv"
    agents = ("--agent", "random", "--agent", "passive", "--agent", f"{OWN}:Cheat")
    tournament = ("tournament", scenario, three, *agents, "--games", 5)
    result = untimed(hexsim.json(*tournament))
    workers()
    assert untimed(hexsim.json(*tournament, "--workers", 2, "--out", out)) == result
    assert untimed(hexsim.json(*tournament, "--out", out)) == result
    rows = rows_of(out)
    assert len(rows) == result["games"] == 2 * 3 * 6
    seats = Counter()
    for one, other in zip(rows[::2], rows[1::2], strict=True):
        sides = [key for key in one if key.startswith("agents.") and one[key]]
        assert one["seed"] == other["seed"]
        assert all(one[side] != other[side] for side in sides)
        seats.update((side, row[side]) for side in sides for row in (one, other))
    assert len(seats) == 5 * 3
    assert set(seats.values()) == {6}
    best, _, worst = result["standings"]
    assert (best["name"], worst["name"]) == ("random", f"{OWN}:Cheat")
    assert worst["forfeits"] == worst["losses"] == worst["games"] == 24
    assert worst["rating"]["high"] < best["rating"]["low"]
    assert "Won-drawn-lost" in hexsim(*tournament, "--out", out)


def test_movement_is_measured_against_the_shortest_march(hexsim, tmp_path):
    document = skirmish(
        turns=4,
        map={"grid": "flat", "columns": 9, "rows": 1},
        units=[
            {"id": "u1", "side": "red", "type": "infantry", "move": 2, "at": "0101"},
            {"id": "u2", "side": "blue", "type": "infantry", "move": 2, "at": "0901"},
        ],
        victory={"objectives": {"0401": 1}},
    )
    prompt, late = f"{OWN}:Marcher,to=0401", f"{OWN}:Marcher,to=0401,delay=1"
    file = saved(document, tmp_path / "s.toml")
    found = {}
    for agent in (prompt, late):
        result = hexsim.json("tournament", file, "--agent", agent, "--agent", "passive", "--games", 2)
        found |= {standing["name"]: standing for standing in result["standings"]}
    assert (found[prompt]["turns_taken"], found[prompt]["turns_shortest"]) == (2.5, 2.5)
    assert (found[late]["turns_taken"], found[late]["turns_shortest"]) == (3.5, 2.5)
    assert (found[late]["objectives_taken"], found["passive"]["objectives_taken"]) == (1, 0)
    assert found["passive"]["turns_taken"] is found["passive"]["in_supply"] is None


def test_supply_is_counted_as_each_later_turn_begins(hexsim, tmp_path):
    document = skirmish(supply={"red": {"unlimited": ["0101"]}, "blue": {"unlimited": []}})
    document["rules"] = {"extends": "war-of-the-suns", "supply": {"sources": []}}
    file = saved(document, tmp_path / "s.toml")
    result = hexsim.json("tournament", file, "--agent", "passive", "--agent", "passive", "--games", 2)
    assert [(each["name"], each["in_supply"]) for each in result["standings"]] == [
        ("passive", 0.5),
        ("passive #2", 0.5),
    ]


@pytest.mark.parametrize(("sides", "agents", "cause"), [("ab", 1, "two agents"), ("a", 2, "two sides")])
def test_a_tournament_needs_rivals(hexsim, tmp_path, sides, agents, cause):
    file = saved(skirmish(sides), tmp_path / "s.toml")
    assert cause in hexsim.refused("tournament", file, *["--agent", "random"] * agents)
