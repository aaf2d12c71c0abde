import tomllib
from importlib.resources import files

import pytest

from sim.core.errors import InputError, InputWarning
from sim.core.report import Report
from sim.draw import parse_looks
from sim.formats.foreign import import_map
from sim.formats.foreign.looks import source_looks
from tests.foreign.maps import WESNOTH, neighbours, save, terrain, where

TERRAIN = {
    "Gg": [(0, 1), (1, 1)],
    "Kh": [(0, 0)],
    "Ww": [(0, 2), (1, 2)],
    "^Bw/": [(0, 2)],
    "^Bw\\": [(1, 2)],
    "^Fp": [(0, 1)],
}


@pytest.fixture
def load(tmp_path):
    return lambda text: import_map(save(tmp_path, "a.map", text)).board


@pytest.mark.parametrize(
    "text",
    [
        WESNOTH,
        "border_size=1\nusage=map\n\n" + WESNOTH,
        "\ufeff\n" + WESNOTH.replace(", ", "     ,\t").replace("\n", " \r\n") + "\r\n",
        WESNOTH.replace("\n", ",\n"),
        "usage=mask\nborder_size = 0\n\n1 Kh, Gg^Fp, Ww^Bw/\n_off^_usr, Gg, 2 ford Ww^Bw\\",
    ],
)
def test_codes_overlays_starts_and_the_border(load, text):
    board = load(text)
    assert terrain(board) == TERRAIN
    assert where(~board.present) == [(1, 0)]
    assert board.places == {"start-1": (0, 0), "start-2": (1, 2), "ford": (1, 2)}


def test_neighbours_and_labels_are_the_games(load):
    """In the game x and y count from 1, and a hex with an even x sits lower than those beside it."""
    board = load("Gg, Gg, Gg, Gg, Gg, Gg, Gg, Gg\n" * 7)
    for x in range(2, 6):
        for y in range(2, 5):
            beside = (y, y + 1) if x % 2 == 0 else (y - 1, y)
            touching = [(x, y - 1), (x, y + 1), *((x + step, row) for step in (-1, 1) for row in beside)]
            found = {board.label(*position) for position in neighbours(board, board.index(f"0{x}0{y}"))}
            assert found == {f"0{column}0{row}" for column, row in touching}


def test_a_start_in_the_border_is_a_warning(load):
    with pytest.warns(InputWarning, match="'start-3' is off the map"):
        assert "start-3" not in load("3 " + WESNOTH).places


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WESNOTH.replace("Gg, ", ""), "a.map:3: this row has 4 cells, but the first has 5"),
        (WESNOTH.replace("Gg^Fp", "Gg^"), r"a.map:2: cell 3: 'Gg\^' is not a terrain code"),
        ("border_size=x\n" + WESNOTH, "a.map:1: border_size: should be 0 or 1"),
        ("Gg, Gg\nGg, Gg\n", "nothing inside its border"),
        ("usage=map\n", "no rows"),
    ],
)
def test_refusals(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


@pytest.mark.parametrize("tool", ["wesnoth", "movingai"])
def test_every_look_is_one_that_can_be_drawn(tool):
    codes = tomllib.loads(files("sim.formats.foreign").joinpath("looks.toml").read_text())[tool]
    report = Report()
    looks = parse_looks(source_looks(tool, codes), report)
    assert report.problems == []
    assert looks.hexes.keys() == codes.keys()


def test_codes_are_drawn_as_what_they_stand_for(load):
    looks = load(WESNOTH).meta["looks"]["hexes"]
    assert looks["^Bw/"] == {"like": "bridge", "legend": "Bridge (^Bw/)"}
    assert looks["^Fp"]["like"] == "forest"


def test_codes_of_one_kind_are_drawn_differently():
    codes = [f"{kind}{letter}" for kind in ("R", "K", "^V") for letter in "acdefghijk"]
    looks = source_looks("wesnoth", codes)["hexes"].values()
    assert len({str(look | {"legend": ""}) for look in looks}) == len(codes)
