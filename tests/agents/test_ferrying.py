"""What greedy does with transports, on islands where the right voyage is plain."""

import sim
from tests.agents.playing import play
from tests.empire.fields import at, field

CITIES = {"each": {"city": 1}}


def landings(game):
    """The hexes to which red's infantry stepped off a ship, in order."""
    water = game.board.terrain["water"]
    moves = [e for d in game.history for e in d.events if e["event"] == "move" and e["unit"].startswith("ri")]
    ends = [[game.board.index(label) for label in (move["hexes"][0], move["hexes"][-1])] for move in moves]
    return [game.board.label(*end) for start, end in ends if water[start] and not water[end]]


def test_a_full_load_goes_to_the_island_with_more_to_take_though_it_is_further():
    picture = "C.~~~R.~~~~.C.C.C ~~~~~~~~~~~...... ~~~~~..~~~~.C.C.B"
    infantry = [f"ri{n} infantry 6" for n in range(5)]
    game = field(picture, "rt transport 6", *infantry, turns=12, victory=CITIES)
    play(game, "greedy", "passive")
    columns = [int(label[:2]) for label in landings(game)]
    assert len(columns) >= 4
    assert min(columns[:4]) >= 12


def test_takers_that_no_ship_has_room_for_wait_at_the_shortest_crossing():
    picture = "R.......~~~.C ........~~~.. ........~~~.B"
    infantry = [f"ri{n} infantry {at(1 + n % 3, 1 + n // 3)}" for n in range(9)]
    game = field(picture, "rt transport 9", *infantry, turns=30, victory=CITIES, level="basic")
    agents = {"red": sim.make_agent("greedy"), "blue": sim.make_agent("passive")}
    while game.turn < 8:
        game.apply(agents[game.side].act(game.observe(game.side)))
    columns = sorted(int(game.units[f"ri{n}"].at[:2]) for n in range(9))
    assert columns[1] >= 5  # one may guard the city


def test_nobody_boards_a_ship_that_can_take_them_nowhere():
    picture = "~...~~~~C. ....~~~~.. ....~~~~.B"
    ships = ["r-pond transport 1", "r-sea transport 5"]
    game = field(picture, *ships, "ri1 infantry 2", "ri2 infantry 0102", turns=12, victory=CITIES)
    play(game, "greedy", "passive")
    moves = [e for d in game.history for e in d.events if e["event"] == "move" and e["unit"].startswith("ri")]
    assert "0101" not in [move["hexes"][-1] for move in moves]
    assert landings(game)
