"""A mistake in a scenario is named with its file, its place and the nearest valid name."""

import random
from contextlib import suppress
from copy import deepcopy

import pytest
import tomli_w

import sim
from tests.game.mutations import mutated
from tests.positions import scenario, unit
from tests.thorough import how_many

pytestmark = pytest.mark.filterwarnings("ignore::sim.InputWarning")

SOUND = scenario(
    "world-at-war",
    (2, 3),
    [
        unit("r", "armor", "4-6", "0101", traits=["japanese"], status=["exploiting"], isolated=1),
        unit("b", "infantry", "3-3", "0102"),
        unit("b2", "air", "3-3", "south", arrives=2),
    ],
    hexes={"city": ["0103"]},
    hexsides={"river": ["0101-0102"]},
    regions={"south": ["0103", "0203"]},
    turns=2,
    conditions={"theater": "pacific"},
    side={"red": {"training": 1}},
    control={"blue": ["south"]},
    supply={"red": {"unlimited": ["0101"]}},
    neutral=["south"],
    fronts=["south"],
    changes=[
        {"first": 2, "last": 2, "region": "south", "conditions": {"winter": 9}, "hexes": {"swamp": ["0201"]}}
    ],
    victory={
        "objectives": {"0103": 1},
        "each": {"city": 1},
        "bonus": {"red": 1},
        "sudden": {"red": 9},
        "ties": "red",
    },
)


def with_value(path, value):
    document = holder = deepcopy(SOUND)
    *keys, last = (int(key) if key.isdigit() and len(key) == 1 else key for key in path.split("."))
    for key in keys:
        holder = holder[key]
    holder[last] = value
    return document


@pytest.mark.parametrize("path, value, words", [
    ("format", 2, "format"),
    ("turn", 3, "'turns'"),
    ("turns", 0, "1"),
    ("rules", "world-at-wra", "'world-at-war'"),
    ("map", "north-chian", "'north-china'"),
    ("sides", ["red", "red", "blue"], "twice"),
    ("map.grid", "flta", "'flat'"),
    ("map.columns", -1, "1"),
    ("map.hexes.mountian", ["0101"], "'mountain'"),
    ("map.hexes.city", ["0909"], "0909"),
    ("map.hexsides.rivre", ["0101-0102"], "'river'"),
    ("map.hexsides.river", ["0101-0103"], "0103"),
    ("conditions.theatre", "europe", "'theater'"),
    ("conditions.theater", "pacfic", "'pacific'"),
    ("conditions.winter", "cold", "whole number"),
    ("side.rde", {}, "'red'"),
    ("side.red.trainig", 1, "'training'"),
    ("control.blue", ["suoth"], "'south'"),
    ("supply.red.unlimted", [], "'unlimited'"),
    ("supply.red.unlimited", ["0104"], "0104"),
    ("neutral", ["suoth"], "'south'"),
    ("fronts", ["suoth"], "'south'"),
    ("changes.0.last", 1, "before the first"),
    ("changes.0.conditions.theater", "europe", "whole map"),
    ("changes.0.hexes.swmap", [], "'swamp'"),
    ("victory.objectives.0909", 1, "0909"),
    ("victory.ties", "bleu", "'blue'"),
    ("units.1.id", "r", "duplicate"),
    ("units.0.side", "rde", "'red'"),
    ("units.0.type", "armour", "'armor'"),
    ("units.0.at", "0909", "0909"),
    ("units.0.strength", -1, "-1"),
    ("units.0.move", "far", "far"),
    ("units.0.strenght", 1, "'strength'"),
    ("units.0.traits", ["japnese"], "'japanese'"),
    ("units.0.status", ["landng"], "'landing'"),
    ("units.0.damage", -1, "-1"),
])  # fmt: skip
def test_a_mistake_is_named(tmp_path, path, value, words):
    file = tmp_path / "mine.toml"
    file.write_text(tomli_w.dumps(with_value(path, value)), encoding="utf-8")
    with pytest.raises(sim.InputError) as caught:
        sim.load(file)
    problem = caught.value.problems[0]
    assert problem.file == str(file)
    assert path.split(".")[-1] in problem.place
    assert words in problem.cause


def test_every_mistake_is_reported_at_once():
    document = with_value("units.0.type", "armour") | {"fronts": ["suoth"], "turns": 0}
    with pytest.raises(sim.InputError) as caught:
        sim.load(document)
    assert len(caught.value.problems) == 3


def test_a_damaged_scenario_plays_or_raises_only_input_errors():
    dice, trials, played = random.Random(1), how_many(60, 3000), 0
    for _ in range(trials):
        with suppress(sim.InputError):
            game = sim.load(mutated(SOUND, dice))
            for _ in range(12):
                if not game.over:
                    game.apply(dice.choice(game.legal_actions()))
            played += 1
    assert 0 < played < trials
