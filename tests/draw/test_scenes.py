"""From games and logs to scenes."""

from fractions import Fraction
from xml.etree import ElementTree

import sim
from sim.draw import Counter, counter_svg, geometry, map_svg
from sim.draw.markup import numeral, text_width
from sim.draw.scenes import counter_of, scene_of
from sim.formats.log import log_of


def test_a_logs_records_give_the_games_counters():
    game = sim.load("north-china-1937")
    logged = {counter_of(record) for record in log_of(game).header["opening"]["units"]}
    assert logged == set(scene_of(game).counters)
    assert {counter.id: counter.at for counter in logged} == {id: unit.at for id, unit in game.units.items()}


def test_a_counter_shows_factors_and_marks():
    record = {"id": "a", "name": "", "side": "red", "symbol": "armor", "strength": "5/2", "defense": 1}
    record |= {"move": 4, "damage": 1, "status": ["landing"], "supply": "none"}
    counter = counter_of(record, "0101", selected=True)
    assert (counter.factors, counter.marks) == ("2½-1-4", ("selected", "unsupplied", "damaged", "landing"))


def test_long_ids_keep_what_tells_them_apart():
    assert ">infantry-12<" in counter_svg(
        Counter("red-infantry-12", "red", "infantry", "2-1", "0101"), ["red"]
    )


def test_numerals():
    numbers = (0, Fraction(1, 3), Fraction(17, 6), Fraction(1, 7), Fraction(8, 7))
    assert [numeral(number) for number in numbers] == ["0", "⅓", "2⅚", "1/7", "1 1/7"]


def test_a_bare_map_leaves_room_for_a_counter_on_a_named_place():
    game = sim.load("river-crossing")
    x, y = geometry(game.board)["centres"][game.board.label(*game.board.index("Linchai"))]
    name = next(e for e in ElementTree.fromstring(map_svg(scene_of(game))).iter() if e.text == "Linchai")
    size = float(name.get("font-size"))
    across, down = abs(float(name.get("x")) - x), abs(float(name.get("y")) - size / 3 - y)
    assert down - size / 2 > 18 or across - text_width("Linchai", size) / 2 > 18
