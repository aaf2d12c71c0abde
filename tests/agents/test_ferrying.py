"""What the planner does with transports, on islands where the right voyage is plain."""

import numpy as np
import pytest

import sim
from sim.agents.planner.duel.campaign import Campaign
from sim.agents.planner.duel.charting import Overseas
from sim.agents.planner.duel.outlook import Outlook, Whims
from sim.agents.planner.duel.voyages.evolving import COPIES, evolve
from sim.agents.planner.duel.voyages.layout import MOST_STOPS
from sim.engine import NONE
from sim.game.questions import position_of
from tests.agents.playing import play
from tests.empire.fields import at, field, moving, variant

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


@pytest.mark.parametrize("agent", ["greedy", "search,budget=200"])
def test_a_ship_shuttles_when_one_load_is_too_few(agent):
    picture = "R...~~~.C.C.C.C.C ....~~~.......... ....~~~.C.C.C.C.C ~~~~~~~~~~~~~~~~~ ~~~~~~~~~~~~~~~~B"
    infantry = [f"ri{n} infantry {at(2 + n % 3, 1 + n // 3)}" for n in range(9)]
    rules = variant()
    rules["types"]["transport"]["capacity"] = 2
    game = field(picture, "rt transport 5", *infantry, turns=16, victory=CITIES, rules=rules)
    play(game, agent, "passive")
    assert len(landings(game)) >= 4


def test_two_ships_share_two_islands_between_them():
    picture = "C.~~~~~R~~~~~.C C.~~~~~.~~~~~.C ~~~~~~~~~~~~~~~ ~~~~~~~B~~~~~~~"
    infantry = [f"ri{n} infantry 8" for n in range(6)]
    game = field(picture, "rt1 transport 7", "rt2 transport 9", *infantry, turns=6, victory=CITIES)
    play(game, "search,budget=200", "passive")
    columns = {int(e["hex"][:2]) for d in game.history for e in d.events if e["event"] == "duel"}
    assert {1, 15} <= columns


def test_it_makes_a_crossing_that_is_longer_than_it_usually_looks_ahead():
    picture = f"R.{'~' * 70}.C ..{'~' * 70}.. ~~{'~' * 70}~~ B~{'~' * 70}~~"
    rules = variant()
    del rules["production"]
    infantry = [f"ri{n} infantry 1" for n in range(3)]
    game = field(picture, "rt transport 3", *infantry, turns=45, victory=CITIES, rules=rules)
    play(game, "greedy", "passive")
    assert any(e["event"] == "duel" for d in game.history for e in d.events)


def test_under_fog_a_loaded_ship_sails_for_land_that_it_has_yet_to_find():
    rows = [f"{left}{'~' * 12}{right}" for left, right in [("..", "...C.")] * 3 + [("R.", ".C...")]]
    picture = " ".join([*rows, *rows[:3], "~" * 19, "~" * 18 + "B"])
    infantry = [f"ri{n} infantry 0104" for n in range(4)]
    game = field(picture, "rt transport 0304", *infantry, turns=16, victory=CITIES, fog=True)
    play(game, "greedy", "passive")
    assert [label for label in landings(game) if int(label[:2]) >= 15]


@pytest.mark.parametrize("seed", range(4))
def test_schedules_add_up_and_more_tries_never_make_them_worse(seed):
    game = sim.load("empire-islands", seed)
    agent = sim.make_agent("greedy", seed)
    while game.turn < 3 + seed or game.phase != "movement":
        game.apply(agent.act(game.observe(game.side)))
    outlook = Outlook(position_of(game.observe(game.side)), Whims(seed, 0.0))
    chart = Overseas(outlook, Campaign(outlook, {}), (), (), 30).chart
    copies = np.full((COPIES, len(chart.ferries), MOST_STOPS, 2), NONE, np.int64)
    worths = [evolve(chart, copies, tries, 0.2) for tries in (0, 100, 2000)]
    assert worths == sorted(worths) and worths[0] < worths[-1]
    for number, stops in enumerate(copies[0].tolist()):
        load = chart.sizes[number, chart.takers["aboard"] == number].sum()
        for call, (berth, wanted) in enumerate(stop for stop in stops if stop[0] != NONE):
            fetched = (chart.takers["booked"] == number) & (chart.takers["call"] == call)
            assert chart.sizes[number, fetched].sum() == max(wanted - load, 0)
            assert np.isfinite(chart.boarding[berth, fetched]).all()
            assert load != wanted <= chart.ferries["capacity"][number]
            load = wanted


def objective_overseas(start):
    """Without holdings, a ship could sail into the objective."""
    rules = variant()
    for table in ("holdings", "production", "output", "fog"):
        del rules[table]
    rules["movement"]["takes_control"] = ["land"]
    rules["ban"] = [ban for ban in rules["ban"] if ban["id"] != "city-attack"]
    units = [f"rt transport {start}", f"ri infantry {start}"]
    return field(".~~~~~B ~~~~~~~", *units, turns=8, victory=CITIES, rules=rules)


def test_a_ship_keeps_off_the_objective_that_its_cargo_is_to_take():
    afar, inside = objective_overseas(2), objective_overseas(6)
    moving(inside).apply(sim.Move("rt", "0701"))
    for game in (afar, inside):
        play(game, "greedy", "passive")
        assert landings(game)[:1] == ["0701"]


def test_takers_board_where_one_that_no_ship_carries_is_not_in_the_way():
    rules = variant()
    rules["types"]["transport"] |= {"move": 1, "carries": {"infantry": 1}}
    units = ["rt transport 0302", "ra armor 0202", "ri infantry 0102"]
    game = field("~~~~~~.C R.~~~~.B", *units, turns=12, victory=CITIES, rules=rules)
    play(game, "greedy", "passive")
    assert landings(game)


def test_nobody_boards_a_ship_that_cannot_move():
    rules = variant()
    rules["types"]["hulk"] = rules["types"]["transport"] | {"move": 0}
    units = ["rh hulk 3", "ri infantry 2", "rt transport 0103"]
    game = field("..~~~~.C ..~~~~.. ~~~~~~.B", *units, turns=14, victory=CITIES, rules=rules)
    play(game, "greedy", "passive")
    assert landings(game)


@pytest.mark.parametrize("carrier", [{}, {"tags": ["air"], "range": 90}])
def test_takers_step_off_a_carrier_that_keeps_no_schedule(carrier):
    rules = variant()
    rules["types"]["transport"] |= carrier | {"move": 0}
    game = field("~..C ~..B", "rt transport 1", "ri infantry 1", turns=5, victory=CITIES, rules=rules)
    play(game, "greedy", "passive")
    assert landings(game)


@pytest.mark.parametrize("order", [1, -1])
def test_a_ship_and_an_aircraft_each_carry_by_a_way_that_is_open_to_it(order):
    rules = variant()
    rules["types"]["airship"] = rules["types"]["transport"] | {"tags": ["air"]}
    picture = "~.~~~~~.......C ..~~~~~........ ~~~~~~~......CB"
    loads = [["ra airship 1", "ri1 infantry 1"], ["rt transport 3", "ri2 infantry 3"]][::order]
    game = field(picture, *loads[0], *loads[1], turns=16, victory=CITIES, rules=rules)
    play(game, "greedy", "passive")
    assert {"ra", "rt"} <= {e["unit"] for d in game.history for e in d.events if e["event"] == "move"}


def test_a_ship_that_has_just_landed_its_cargo_does_not_take_it_back():
    game = objective_overseas(2)
    play(game, "greedy", "passive")
    assert game.units["ri"].at == "0701"


def test_a_ship_does_not_wait_for_armor_at_a_quay_behind_mountains():
    picture = "~~~~~~~~~.C ....m~~~~.. ~~~~~~~~~.B ~~~~~~~~~~~ ~~~~~~~~~~~ .~~~~~~~~~~"
    units = ["rt transport 0602", "ra armor 0402", "ri infantry 0106"]
    rules = variant()
    rules["types"]["transport"] |= {"move": 1, "carries": {"armor": 1}}
    game = field(picture, *units, turns=14, victory=CITIES, rules=rules)
    play(game, "greedy", "passive")
    assert any(e["event"] == "duel" for d in game.history for e in d.events)


def test_armor_is_not_shipped_to_a_coast_of_mountains():
    picture = "~~~~m.C " + "~~~~m.. " * 4 + ".~~~~~. ~~~~~~~"
    game = field(picture, "rt transport 1", "ra armor 1", "ri infantry 0106", turns=25, victory=CITIES)
    play(game, "greedy", "passive")
    assert any(e["event"] == "move" and e["unit"] == "ra" for d in game.history for e in d.events)


def test_armor_is_not_landed_where_mountains_would_send_it_the_long_way_round():
    rows = ["~" * 9, "~~.mmC..~", *["~~.mmm..~"] * 12, "~~......~", "~" * 9]
    units = ["rt transport 0104", "ri infantry 0104", "ra armor 0104"]
    game = field(" ".join(rows), *units, victory=CITIES, turns=20)
    play(game, "greedy", "passive")
    moves = [e for d in game.history for e in d.events if e["event"] == "move" and e["unit"] == "ra"]
    assert moves
    assert not [move for move in moves if move["hexes"][-1].startswith("03")]


def test_a_ship_fetches_the_armor_that_can_get_to_it_first():
    """The further one is as near by the way that infantry would take, and is held up behind the other."""
    rows = ["~~~~~~~~~~", "~~.m.~~~.C", "~~.m.~~~..", "~~...~~~~~"]
    units = ["rt transport 0301", "ra armor 0502", "rb armor 0304", "ri infantry 1003"]
    state = position_of(moving(field(" ".join(rows), *units, victory=CITIES)))
    outlook = Outlook(state, Whims(0, 0))
    overseas = Overseas(outlook, Campaign(outlook, {}), (), (), 20)
    far, near, _ = overseas.chart.boarding[overseas.shores.berths.index(state.at[state.index["rt"]])]
    assert (near, far) == (2, 3)
