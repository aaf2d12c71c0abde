"""The `map` commands."""

from pathlib import Path

import networkx as nx
import pytest

import sim
from sim.draw import Scene
from sim.draw.swatches import swatches
from sim.formats.mapfile import board_to_table, read_map

WESNOTH = "Gg, Gg, Gg, Gg\nGg, Hh, Zz^Fp, Gg\nGg, Gg, Gg, Gg\n"


def test_generate_passes_on_every_option(hexsim):
    options = "--rules empire-deluxe --size 24x18 --grid pointy --shifted odd --seed 4 --sides 3 --land 0.5"
    assert hexsim(f"map generate {options} --islands --out a.toml --json").json["hexes"] == 24 * 18
    settings = {"columns": 24, "rows": 18, "grid": "pointy", "shifted": "odd", "seed": 4, "sides": 3}
    assert read_map("a.toml").meta["generator"] == settings | {"land": 0.5, "islands": True}
    assert "40x30 flat hexes" in hexsim("map generate --out b.toml").out


def test_build_never_overwrites_its_recipe(hexsim):
    pytest.importorskip("shapely")
    recipe = "format = 1\nwindow = { west = 10, east = 11, south = 40, north = 41, hex_km = 30 }\n"
    Path("plain.toml").write_text(recipe)
    assert "also the input" in hexsim("map build plain.toml --out plain.toml", exits=2).err
    assert "a recipe" in hexsim("show plain.toml", exits=2).err
    assert (
        hexsim("map build plain.toml --out a.toml --json").json["hexes"] == read_map("a.toml").present.sum()
    )


def test_import_drafts_a_legend_and_keeps_an_edited_one(hexsim):
    Path("hill.map").write_text(WESNOTH)
    assert hexsim("map import hill.map --out a.toml --json").json["legend"] == "a.legend.toml"
    hexsim("show a.toml --image a.svg")
    assert "Zz" in Path("a.svg").read_text("utf-8")

    legend = Path("a.legend.toml")
    legend.write_text(edited := legend.read_text().replace('= "Hh"', '= "hill"'))
    assert "neither changed nor used" in hexsim("map import hill.map --out a.toml").out
    assert "also the input" in hexsim(f"map import hill.map --legend {legend} --out {legend}", exits=2).err
    assert legend.read_text() == edited
    assert hexsim(f"map import hill.map --legend {legend} --out a.toml --json").json["terrain"]["hill"] == 1


def test_a_scenarios_map_goes_to_tiled_and_back(hexsim, ford):
    assert Path(hexsim("map export ford.toml --out a.tmx --json").json["tiles"]).is_file()
    back = hexsim("map import a.tmx --out a.toml --json").json
    assert (back["legend"], back["hexsides"]) == (None, {"road": 2, "big-river": 1})
    assert board_to_table(read_map("a.toml")) == board_to_table(sim.load("ford.toml").board)


def test_tiles_take_the_pictures_looks(ford):
    looks = {"hexes": {"town": {"fill": "#123456"}}}
    colours, crossing = swatches(Scene(sim.load("ford.toml").board, looks=looks))
    assert (colours["town"], crossing) == ("#123456", {"road", "railroad"})


def test_graph(hexsim, ford):
    assert hexsim("map graph ford.toml r1 --out a.graphml --json").json["edges"] == 12
    assert nx.read_graphml("a.graphml")["0101"]["0102"]["cost"] == "1/3"
