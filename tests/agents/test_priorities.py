"""Where a game can be won in several ways, a side goes for one that would be enough."""

import pytest

from tests.agents.playing import invented, played, wins
from tests.positions import box, foot, lake, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=200"])
KILLS = {"units": {}, "enemy": True, "that_are": "eliminated"}
SMALL_PRIZES = {"objectives": {"0102": 1, "0106": 1}, "bonus": {"blue": 15}}


def held(hexes, **bounds):
    return {"at": hexes, "hexes": {"controlled": True}, **bounds}


def win(side, count, sudden=False):
    return [{"row": "Outright", "side": side, "sudden": sudden, "when": {"count": count}}]


def term(counted, points, **more):
    return [{"row": "Term", "for_each": counted, "points": points, **more}]


def three_against(enemies, victory, turns, factors="6-3", **more):
    reds = [foot(f"r{n}", factors, f"080{n}") for n in (1, 2, 3)]
    return position(invented(), (15, 7), reds + enemies, victory=victory, turns=turns, **more)


def weaklings(type="infantry", factors="1-0"):
    return [unit(f"b{n}", type, factors, f"14{2 * n:02}") for n in (1, 2, 3)]


@both
@pytest.mark.parametrize("points", [1, 10])
def test_a_capital_is_not_left_for_a_town_that_scores_every_turn(agent, points):
    victory = {"terms": term(held("0103"), points, every_turn=True), "wins": win("blue", held("0703"), True)}
    units = [foot("r1", "4-2", "0703"), foot("b1", "4-2", "1303")]
    game = position(invented(), (15, 5), units, turns=8, victory=victory, control={"red": ["0703"]})
    assert "Outright" not in played(game, agent, "greedy").verdict


@both
@pytest.mark.parametrize(
    "count",
    [held(["1501", "1504", "1507"], at_least=3), {"units": {}, "at": ["far"], "at_least": 3}],
    ids=["hexes", "units"],
)
def test_a_side_that_cannot_catch_up_spares_no_unit_for_points(agent, count):
    objectives = {"1501": 1, "1504": 1, "1507": 1, "0102": 10}
    victory = {"bonus": {"blue": 50}, "objectives": objectives, "wins": win("red", count)}
    wins(
        three_against([foot("b1", "1-0", "0807")], victory, 5, "3-2", regions={"far": box(15, 15, 1, 7)}),
        agent,
    )


@both
@pytest.mark.parametrize(
    "kills",
    [
        {"losses": 10},
        {"terms": term(KILLS, 10, side="red")},
        {"wins": win("red", KILLS | {"at_least": 3}, True)},
        {"wins": win("red", {"units": {}, "enemy": True, "at_most": 0}, True)},
    ],
    ids=["losses", "a term", "three kills", "no enemy left"],
)
def test_it_hunts_if_the_objectives_would_not_be_enough(agent, kills):
    wins(three_against(weaklings(), SMALL_PRIZES | kills, 4), agent)


@pytest.mark.parametrize(
    ("more", "victory", "hexes"),
    [
        ([], {"bonus": {"blue": 3}}, {}),
        ([foot("r9", "1-3", "0101", arrives=4)], {}, {}),
        ([], {"objectives": {"0102": 1, "0807": 20}}, {"lake": ["0806", "0707", "0907"]}),
        ([foot("b9", "30-0", "0807")], {}, {}),
        ([foot("b9", "30-0", "0807")], {"objectives": {}}, {}),
    ],
    ids=["just short", "trifling help", "an island", "a fort", "a fort and no objectives"],
)
def test_it_is_not_put_off_the_hunt(more, victory, hexes):
    wins(three_against(weaklings() + more, SMALL_PRIZES | {"losses": 10} | victory, 4, hexes=hexes), "greedy")


@both
@pytest.mark.parametrize(
    "victory",
    [
        {"terms": term({"units": {}}, -1, side="red")},
        {"terms": term({"units": {}, "enemy": True}, 1, side="blue")},
        {"wins": win("blue", {"units": {}, "enemy": True})},
    ],
    ids=["a fine", "the enemy scores", "the enemy wins"],
)
def test_a_side_leaves_the_map_if_staying_counts_against_it(agent, victory):
    rules = invented(regions=["west"], exit=[{"row": "Exit", "when": {"region": "west"}}])
    units = [*(foot(f"r{n}", "3-3", f"070{n}") for n in (1, 2, 3)), foot("b1", "1-0", "1205")]
    wins(
        position(
            rules, (12, 5), units, regions={"west": box(1, 1, 1, 5)}, victory=victory | {"bonus": {"red": 1}}
        ),
        agent,
    )


@both
def test_it_hunts_the_type_that_pays_though_that_is_half_the_enemy(agent):
    enemies = weaklings("armor", "3-0") + [foot(f"b{n + 4}", "2-0", f"03{2 * n:02}") for n in (1, 2, 3)]
    victory = SMALL_PRIZES | {"terms": term(KILLS | {"units": {"unit": "armor"}}, 10, side="red")}
    wins(three_against(enemies, victory, 3, "15-3"), agent)


def test_it_does_not_gamble_against_enemies_that_will_starve():
    units = [foot("r1", "4-3", "0302"), foot("r2", "4-3", "0304"), foot("r3", "3-3", "0603")]
    units += [foot("b1", "2-3", "0402"), foot("b2", "2-3", "0405")]
    for seed in range(8):
        game = position(
            "world-at-war", (10, 5), units, control={"red": box(1, 7, 1, 5), "blue": box(8, 10, 1, 5)},
            supply={"red": {"unlimited": ["0103"]}, "blue": {"unlimited": ["1003"]}}, turns=3, seed=seed,
            victory={"objectives": {"0803": 3}, "losses": 1, "bonus": {"blue": 6}},
        )  # fmt: skip
        wins(game, "greedy")


@both
def test_on_the_last_turn_it_breaks_through_where_attrition_could_not_win(agent):
    units = [unit("r1", "armor", "4-6", "0403"), foot("r2", "3-3", "0403"), foot("r3", "3-3", "0402")]
    units += [unit("r4", "armor", "4-6", "0402"), foot("b1", "1-3", "0603")]
    game = position(
        "world-at-war", (18, 5), units, hexes=lake(6, 5, "0603"), turns=1,
        control={"red": box(1, 5, 1, 5), "blue": box(6, 18, 1, 5)}, victory={"objectives": {"1003": 5}},
    )  # fmt: skip
    wins(game, agent)


def test_a_few_that_are_winning_hold_the_pass_though_the_enemy_has_an_objective():
    units = [foot("r1", "7-4", "0305"), foot("r2", "7-4", "0405")]
    units += [foot(f"b{n}", "3-4", f"120{n}") for n in range(1, 7)]
    hexes = {"lake": lake(6, 9, "0605")["lake"] + lake(7, 9, "0705")["lake"], "mountain-1": ["0605"]}
    objectives = dict.fromkeys(["0202", "0208", "0105", "0401"], 2) | {"1305": 1}
    game = position(
        "war-of-the-suns", (13, 9), units, hexes=hexes, turns=8,
        control={"red": box(1, 6, 1, 9), "blue": box(7, 13, 1, 9)},
        victory={"objectives": objectives, "bonus": {"blue": 6}},
    )  # fmt: skip
    wins(game, "greedy", "greedy")
