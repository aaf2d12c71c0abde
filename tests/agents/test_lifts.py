"""One seat is enough to take an empty objective that no march could reach."""

import pytest

from tests.agents.playing import wins
from tests.positions import box, foot, position

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=200"])


@both
def test_one_unit_of_an_army_walks_to_the_only_train(agent):
    units = [foot(f"r{n}", "4-4", at) for n, at in enumerate(box(1, 4, 1, 2))]
    game = position(
        "war-of-the-suns", (50, 9), units, hexsides={"railroad": ["-".join(box(1, 50, 9, 9))]},
        side={"red": {"rail_capacity": 1}}, victory={"objectives": {"5006": 5}},
    )  # fmt: skip
    wins(game, agent)


@both
@pytest.mark.parametrize("count", [1, 3])
def test_a_unit_walks_back_to_a_port_to_sail_round_a_wall(agent, count):
    units = [*(foot(f"r{n}", "4-4", f"060{n + 3}") for n in range(count)), foot("b1", "14-0", "0804")]
    hexes = {
        "sea": box(1, 13, 1, 2),
        "port": ["0303"],
        "lake": ["0803", "0805", "0806"],
        "small-city": ["0804"],
    }
    game = position(
        "war-of-the-suns", (13, 6), units, hexes=hexes, control={"red": box(1, 7, 3, 6)}, turns=7,
        side={"red": {"sea_capacity": 1}}, victory={"objectives": {"1304": 2}, "bonus": {"blue": 1}},
    )  # fmt: skip
    wins(game, agent)
