"""A small force that is behind goes for what it needs in time, and takes no risk that it need not."""

import tomllib
from itertools import pairwise

import pytest

import sim
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.agents.playing import after, events, play, play_turn, wins
from tests.kit.cookbook import BASE
from tests.positions import box, column, foot, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=200"])
OFF = {"row": "Off", "side": "red", "points": 5, "for_each": {"units": {}, "that_are": "exited"}}
BY_LEAVING = {"terms": [OFF], "ties": "blue"}


def plain(**more):
    """The cookbook's rules, in which every attack has its risks, and whole units are lost."""
    zones = {"movement": {"stop": True}, "retreat": {"closed": True}, "supply": {"effect": "closed"}}
    return tomllib.loads(BASE) | {"types": {"infantry": {}, "armor": {}}, "zones": zones} | more


def for_red(objectives):
    return {"objectives": objectives, "ties": "blue"}


@both
@pytest.mark.parametrize("enemy", ["2-1", "4-4", "9-4", "20-1"])
def test_it_fights_nobody_on_the_way_to_an_empty_objective_that_wins(agent, enemy):
    units = [foot("r1", "4-4", "0205"), foot("b1", enemy, "0705")]
    game = position(plain(), (13, 9), units, turns=8, victory=for_red({"1205": 5}))
    assert after(3, game, agent).score["red"] == 5
    assert not events(game, "battle")


@both
def test_it_gives_up_a_post_whose_keeping_would_lose_the_game(agent):
    units, victory = [foot("r1", "4-4", "0303"), foot("b1", "4-4", "0601")], for_red({"0303": 5, "1208": 6})
    wins(
        position("blue-and-gray", (13, 9), units, turns=14, control={"blue": ["1208"]}, victory=victory),
        agent,
    )


def test_it_keeps_a_post_that_wins_the_game():
    units, victory = [foot("r1", "4-4", "0303"), foot("b1", "4-4", "0601")], for_red({"0303": 6, "1208": 5})
    game = position("blue-and-gray", (13, 9), units, turns=3, control={"blue": ["1208"]}, victory=victory)
    wins(game, "greedy", "greedy")


@both
def test_it_leaves_even_an_only_source_rather_than_lose_by_standing_on_it(agent):
    units = [foot("r1", "4-3", "0403"), unit("b1", "armor", "2-5", "0901")]
    supply = {"red": {"unlimited": ["0103"]}, "blue": {"unlimited": column(1, 5, 22)}}
    rules = plain(supply={"isolation": {}})
    wins(position(rules, (22, 5), units, turns=14, supply=supply, victory=for_red({"2104": 5})), agent)


def long_march(turns, **objectives):
    """Blue's armor could step behind red. `0107` is on an island."""
    units = [foot("r1", "4-3", "0603"), unit("b1", "armor", "9-5", "0901")]
    return position(
        "world-at-war", (22, 7), units, turns=turns, hexes={"lake": box(1, 22, 6, 6)},
        control={"red": box(1, 7, 1, 5), "blue": [*box(8, 22, 1, 5), "0107"]},
        supply={"red": {"unlimited": column(1, 2)}, "blue": {"unlimited": column(1, 5, 22)}},
        victory=for_red({"2104": 5} | objectives),
    )  # fmt: skip


def is_pressed(game):
    return Stakes(position_of(game), 0, Weights()).is_pressed


@pytest.mark.parametrize("points", [1, 9])
def test_an_objective_that_cannot_be_marched_to_makes_no_haste(points):
    assert not is_pressed(long_march(20, **{"0107": points}))
    assert is_pressed(long_march(9, **{"0107": points}))


def test_once_it_hurries_it_does_not_turn_back():
    game, columns = long_march(20), []
    while game.score["red"] == 0 and not game.over:
        if game.side == "blue":
            game.apply(sim.make_agent("passive").act(game.observe("blue")))
            continue
        if columns or is_pressed(game):
            columns.append(int(game.units["r1"].at[:2]))
        play_turn(game)
    assert game.score["red"] == 5
    assert len(columns) > 3
    assert all(first < second for first, second in pairwise(columns))


@both
@pytest.mark.parametrize("opening", [{"turn": {"at_least": 2}}, {"turn": 5}, {"condition": {"frozen": True}}])
def test_it_makes_for_an_exit_that_has_yet_to_open(agent, opening):
    exits = [{"row": "East", "when": {"region": "east", **opening}}]
    rules = plain(regions=["east"], conditions={"frozen": {"default": False}}, exit=exits)
    game = position(
        rules, (18, 5), [foot("r1", "4-4", "0203")], regions={"east": column(1, 5, 18)},
        changes=[{"first": 5, "conditions": {"frozen": True}}], victory=BY_LEAVING,
    )  # fmt: skip
    wins(game, agent)


@both
@pytest.mark.parametrize("more", [{"ties": "blue"}, {"objectives": {"0202": 2}, "bonus": {"blue": 9}}])
@pytest.mark.parametrize("army", [["6-4", "6-4"], ["9-4"]])
def test_it_attacks_the_last_enemy_where_only_the_last_side_standing_could_win(agent, more, army):
    units = [foot(f"r{n}", factors, f"020{2 + n}") for n, factors in enumerate(army)]
    game = position(
        plain(),
        (12, 7),
        [*units, foot("b1", "1-3", "0902")],
        turns=12,
        victory={"last_standing": True} | more,
    )
    sim.run(game, [agent, "passive"])
    assert events(game, "battle")


def test_it_is_not_so_careful_that_a_faster_enemy_beats_it():
    units = [foot("r1", "6-4", "0305"), foot("r2", "6-4", "0304"), foot("b1", "4-5", "0505")]
    parts = {"control": {"red": ["0105"], "blue": ["1305"]}, "victory": for_red({"0105": 5, "1305": 5})}
    games = [position(plain(), (13, 9), units, turns=6, seed=seed, **parts) for seed in range(30)]
    assert sum(play(game).winner == "red" for game in games) >= 24


@pytest.mark.parametrize(
    ("more", "stays"),
    [
        ({"bonus": {"blue": 10}}, False),
        ({"bonus": {"blue": 10}, "sudden": {"blue": 23}}, True),
        ({"bonus": {"blue": 30}}, True),
        ({"bonus": {"blue": 7}}, True),
    ],
    ids=["losing", "sudden death", "hopeless", "drawing"],
)
def test_it_leaves_its_post_only_where_that_could_save_the_game(more, stays):
    units = [foot("r1", "9-4", "0303"), foot("b1", "1-4", "0101")]
    victory, control = {"objectives": {"0303": 10, "1208": 3}} | more, {"red": ["0303"], "blue": ["1208"]}
    game = position(plain(), (13, 9), units, turns=3, control=control, victory=victory)
    play_turn(game)
    assert (game.board.distance(game.units["r1"].at, "0303") <= 2) == stays


@both
@pytest.mark.parametrize(
    "never", [{"turn": 1}, {"turn": 30}, {"near": {"of": {"unit": "armor"}, "hexes": 2}}]
)
def test_it_passes_over_an_exit_that_will_not_open(agent, never):
    exits = [
        {"row": "West", "when": {"region": "west"}},
        {"row": "East", "when": {"region": "east", **never}},
    ]
    regions = {"west": column(1, 5, 1), "east": column(1, 5, 18)}
    rules, units = plain(regions=list(regions), exit=exits), [foot("r1", "4-4", "1203")]
    wins(position(rules, (18, 5), units, regions=regions, victory=BY_LEAVING), agent)


@pytest.mark.parametrize("turns", [{"at_most": 4}, {"at_least": 3}])
def test_it_takes_a_hex_that_scores_on_some_turns(turns):
    counted = {"hexes": {"controlled": True, "turn": turns}, "at": ["1003"]}
    term = {"row": "Harvest", "side": "red", "points": 2, "every_turn": True, "for_each": counted}
    units = [foot("r1", "4-4", "0203"), foot("b1", "1-0", "0109")]
    wins(position(plain(), (13, 9), units, victory={"terms": [term], "ties": "blue"}), "greedy")


@both
def test_a_unit_that_a_zone_has_locked_fights_its_way_out(agent):
    rules = plain(zones={"movement": {"stop": True, "lock": True}})
    units = [foot("r1", "9-4", "0605"), foot("b1", "1-4", "0705")]
    game = position(rules, (13, 9), units, turns=8, victory=for_red({"1205": 5}))
    assert events(after(2, game, agent), "battle")


@pytest.mark.parametrize(("arrives", "waits"), [(2, True), (9, False)])
def test_it_waits_only_for_reinforcements_that_could_be_in_time(arrives, waits):
    units = [foot("r1", "4-3", "0403"), foot("b1", "2-5", "0901"), foot("r2", "4-3", "0103", arrives=arrives)]
    game = position(plain(), (22, 5), units, turns=9, victory=for_red({"2104": 5}))
    assert Stakes(position_of(game), 0, Weights()).must_attack != waits


@both
def test_it_risks_a_strong_unit_to_kill_the_last_weak_one(agent):
    units = [foot("r1", "6-4", "0303"), foot("r2", "6-4", "0304"), foot("b1", "1-0", "0101")]
    game = position(plain(), (6, 6), units, turns=2, victory={"last_standing": True, "ties": "blue"})
    assert events(after(1, game, agent), "battle")
