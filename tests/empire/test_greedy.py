"""The greedy player where units duel, and the two bundled scenarios."""

import random

import pytest

import sim
from sim.agents.greedy import GreedyAgent
from sim.agents.search import SearchAgent
from tests.empire.fields import at, field, moving, variant
from tests.empire.worlds import load, played, random_world


def play(game, turns, players=None):
    """Red is greedy and the others pass, unless `players` says otherwise. Returns every event."""
    players, last = players or {"red": GreedyAgent()}, game.turn + turns
    while game.turn < last and not game.over:
        player = players.get(game.side)
        game.apply(player.act(game.observe(game.side)) if player else sim.EndPhase())
    return [event for decision in game.history for event in decision.events]


def first_action(game):
    return GreedyAgent().act(moving(game).observe("red"))


def landings(game, side):
    water = game.board.terrain["water"]
    return sum(
        event["event"] == "move"
        and event["unit"].startswith((f"{side}-infantry", f"{side}-armor"))
        and water[game.board.index(event["hexes"][0])]
        and not water[game.board.index(event["hexes"][-1])]
        for decision in game.history
        for event in decision.events
    )


def test_it_explores_and_takes_a_city_that_it_finds():
    game = field("R.......C", "r1 armor 1", "r2 armor 1", fog=True)
    play(game, 8)
    assert game.control[0, 8] == 0


@pytest.mark.parametrize(
    ("picture", "units", "attacks"),
    [
        ("~~", ["r destroyer 1", "b transport 2"], True),
        ("~~", ["r destroyer 1", "b battleship 2"], False),
        ("~~", ["r transport 1", "b destroyer 2"], False),
        (".f", ["r infantry 1", "b infantry 2"], False),
        (".fR", ["r infantry 1", "b infantry 2"], True),
        (".C", ["r bomber 1"], False),
    ],
)
def test_it_attacks_only_where_that_pays(picture, units, attacks):
    assert (first_action(field(picture, *units)) == sim.Attack(["r"], at(2))) == attacks


def test_a_spare_unit_guards_a_city_from_beside_it():
    game = field("R...", "r infantry 4")
    play(game, 4)
    assert game.units["r"].at == at(2)


def test_a_crippled_ship_goes_to_port_until_it_is_whole():
    game = field("R~~~~~~", "r cruiser 5 5")
    play(game, 7)
    assert game.units["r"].damage == 0


@pytest.mark.parametrize("grid", ["square", "flat"])
def test_aircraft_explore_as_far_as_their_range_allows_and_come_back(grid):
    game = field(
        " ".join(["R" + "." * 23] + ["." * 24] * 2), "r fighter 1", "r2 bomber 1", fog=True, grid=grid
    )
    play(game, 14)
    assert {"r", "r2"} <= set(game.units)
    assert game.observe("red").explored[0].sum() >= 12


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("grid", ["square", "pointy"])
def test_it_loads_a_transport_and_invades(grid, fog):
    army = [f"r{number} infantry 1" for number in range(4)]
    game = field(".R~~~~~~.. ..~~~~~~.B ..~~~~~~..", *army, "rt transport 2", grid=grid, fog=fog)
    play(game, 22)
    assert game.control[1, 9] == 0


def test_the_city_nearest_the_enemy_is_guarded_first_by_a_unit_that_can_walk_there():
    sea = "~" * 12
    game = field(
        f"R.......R~~B {sea} ~~~~~~~~.~~~", "r infantry 3", "rx infantry 0903", level="basic", turns=6
    )
    play(game, 5)
    assert game.units["r"].at == at(8)


@pytest.mark.parametrize(("agent", "finds"), [(GreedyAgent, False), (SearchAgent, True)])
def test_only_the_deep_setting_sends_idle_aircraft_to_look_again(agent, finds):
    game = field("R~~~~~B", "r fighter 1", "b infantry 7", fog=True, turns=12)
    players = {"red": agent()}
    before = len(play(game, 6, players))
    flights = [event for event in play(game, 6, players)[before:] if event["event"] == "move"]
    assert any(at(4) in event["hexes"] for event in flights) == finds
    assert game.units["r"].at


def test_an_escort_keeps_near_a_loaded_transport():
    sea = "~" * 16
    units = ["rt transport 0202", "r infantry 0202", "rd destroyer 0103"]
    game = field(f"{sea}. {sea}B {sea}.", *units)
    play(game, 4)
    columns = [int(game.units[id].at[:2]) for id in ("rt", "rd")]
    assert (columns[0], abs(columns[0] - columns[1])) == (10, 2)


@pytest.mark.parametrize("seed", range(6))
def test_it_plays_legally_from_any_position(seed):
    world = random_world(seed) | {"fog": seed % 2 == 0} | ({"level": "basic"} if seed == 4 else {})
    game = played(world, seed, 10 + 7 * seed)
    player = GreedyAgent(seed, noise=seed % 3)
    before = game.turn
    play(game, 3, dict.fromkeys(game.sides, player))
    assert game.turn == before + 3 or game.over


def test_one_player_may_be_shown_the_positions_of_several_games_in_turn():
    opening = load(random_world(0))
    games, player, dice = (
        [opening.copy(seed=seed) for seed in range(3)],
        GreedyAgent(noise=1),
        random.Random(0),
    )
    for _ in range(90):
        game = dice.choice(games)
        action = player.act(game.observe(game.side))
        assert action in game.legal_actions()
        game.apply(action)


def test_a_seed_fixes_its_play_and_noise_varies_it():
    def digest(seed):
        game = sim.load("empire-duel", seed=1)
        play(game, 8, {"red": GreedyAgent(seed, noise=2)})
        return game.digest

    assert digest(1) == digest(1) != digest(2)


@pytest.mark.parametrize("side", ["red", "blue"])
def test_it_beats_random_in_the_duel(side):
    game = sim.load("empire-duel")
    assert [
        sim.run(game.copy(seed=seed), {"red": "random", "blue": "random", side: GreedyAgent()}).winner
        for seed in range(2)
    ] == [side] * 2


def test_two_greedy_players_both_land_across_the_sea_and_the_game_replays(tmp_path):
    game = sim.load("empire-islands", seed=1)
    play(game, 26, {"red": GreedyAgent(0), "blue": GreedyAgent(1)})
    assert landings(game, "red") and landings(game, "blue")
    assert not any(event.get("cause") == "out of range" for each in game.history for event in each.events)
    sim.write_log(game, tmp_path / "game.jsonl")
    assert sim.replay(tmp_path / "game.jsonl").digest == game.digest


def test_a_bomber_does_not_raid_a_city_where_nothing_is_built():
    rules = variant()
    del rules["production"], rules["output"]
    assert first_action(field("R.B", "r bomber 2", rules=rules)) != sim.Attack(["r"], at(3))
