"""Supply found in one compiled call, against supply traced leg by leg."""

import random
from itertools import pairwise

import numpy as np
import pytest

from sim.engine.supply.relay import relayed
from sim.engine.supply.tracing import sources, trace
from sim.game.questions import position_of
from sim.paths.cellsets import unpack
from tests.positions import position, unit

OBSTACLES = ["enemy-units", "enemy-control", "uncontrolled", "zones", "straits"]


def random_rules(dice, obstacles=OBSTACLES):
    def some(values, share=0.4):
        return [value for value in values if dice.random() < share]

    def test():
        return {"hex": dice.sample(["clear", "wood", "town"], 2)} | dict(
            some([("controlled", dice.random() < 0.7)])
        )

    def leg():
        parts = [("hexes", dice.randint(0, 5)), ("start", test()), ("through", test()), ("end", test())]
        return {"avoid": some(obstacles)} | dict(some(parts, 0.3))

    zones = {"effect": dice.choice(["none", "dead-end", "closed"]), "friends_cancel": dice.random() < 0.5}
    supply = {
        "legs": [leg() for _ in range(dice.randint(1, 3))],
        "repeat": dice.random() < 0.5,
        "sources_exempt": dice.random() < 0.5,
        "sources": some(
            [{"row": "Town", "when": {"hex": "town"}, "level": level} for level in ("limited", "unlimited")],
            0.3,
        ),
        "dead_ends": some(
            [{"row": "Wood", "when": {"hex": "wood", "controlled": held}} for held in (True, False)]
        ),
    }
    return {
        "format": 1,
        "name": "random",
        "phases": ["supply", "movement"],
        "hexes": {"clear": {}, "wood": {}, "town": {}},
        "hexsides": {"strait": {}},
        "types": {"infantry": {}},
        "move": [{"row": "Any", "add": 1}],
        "zones": {"supply": zones},
        "straits": {"row": "Strait", "across": "strait", "units": "infantry"},
        "neutrals": {"row": "Neutral"},
        "supply": supply,
    }


def random_position(seed, **more):
    dice = random.Random(seed)
    columns, rows = dice.choice([(6, 6), (11, 9), (3, 70)])
    labels = [f"{column:02d}{row:02d}" for column in range(1, columns + 1) for row in range(1, rows + 1)]
    woods, mine, theirs, spots = (dice.sample(labels, len(labels) // share) for share in (4, 2, 8, 3))
    game = position(
        random_rules(dice, **more),
        (columns, rows),
        [unit(f"{'rb'[n % 2]}{n}", "infantry", "1-1", at) for n, at in enumerate(spots[:8])],
        grid=dice.choice(["flat", "square"]),
        hexes={"wood": woods, "town": dice.sample(labels, 5)},
        hexsides={
            "strait": [f"{a}-{b}" for a, b in pairwise(labels) if a[:2] == b[:2] and dice.random() < 0.1]
        },
        regions={"buffer": spots[8:]},
        neutral=["buffer"] * (seed % 2),
        control={"red": [hex for hex in mine if hex not in theirs], "blue": theirs},
        supply={"red": {"unlimited": dice.sample(labels, 3), "limited": dice.sample(labels, 1)}},
    )
    return game, position_of(game)


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_it_finds_what_tracing_finds(first_seed):
    spread = 0
    for seed in range(first_seed, first_seed + 50):
        _, state = random_position(seed)
        for limited_too in (True, False):
            traced, cells = trace(state, 0, sources(state, 0, limited_too)), relayed(state, 0, limited_too)
            if traced.flows:
                assert np.array_equal(unpack(cells, len(state.control)), traced.supplied), seed
                spread += traced.supplied.sum() > traced.sources.sum()
    assert spread > 50


def test_legs_that_avoid_contact_are_traced():
    game, state = random_position(0, obstacles=["contact"] * 20)
    assert relayed(state, 0, True) is None
    traced = trace(state, 0, sources(state, 0, True))
    assert np.array_equal(game.supply_map("red"), game.board.grid.by_position(traced.supplied))
