"""Ships on built maps keep to the water that the geography has."""

import pytest

import sim
from sim.formats.mapfile import write_map
from sim.mapmaking.geography import build_map
from tests.mapmaking.test_geography import LAYOUTS, box

pytest.importorskip("shapely")
pytest.importorskip("pyproj")

RECIPE = """
format = 1
window = {{ west = 0, east = 3, south = 0, north = 2, hex_km = 22, grid = "{grid}", shifted = "{shifted}" }}

[[water]]
feature = "ocean"
polygons = {seas}
cover = 0.85
coast = "coast"
hexside = "ocean"
{marks}

[[places]]
features = "port"
beside = "ocean"
at = {ports}
"""
MARKS = 'waterway = "waterway"\nisthmus = "isthmus"'
NECK = {
    # Half a hex of land lies between the seas, aslant to the grid.
    "seas": [[[-1, -1], [1, -1], [1.8, 3], [-1, 3]], [[1.1, -1], [4, -1], [4, 3], [1.9, 3]]],
    "ports": "{ Home = [1.28, 0.4], Away = [1.62, 1.6] }",
}
FJORD = {
    "seas": box(-1, -1, 1, 3) + box(0.9, 0.97, 2.5, 1.03),  # a third of a hex wide
    "ports": "{ Home = [1.0, 0.3], Away = [2.45, 1.0] }",
}


@pytest.fixture
def sails(tmp_path):
    def sails(world, marks=MARKS, grid="flat", shifted="even", extra=""):
        recipe, built = tmp_path / "recipe.toml", tmp_path / "map.toml"
        recipe.write_text(RECIPE.format(grid=grid, shifted=shifted, marks=marks, **world) + extra)
        write_map(build_map(recipe), built)
        fleet = {"id": "fleet", "side": "red", "type": "naval", "at": "Home", "move": 99}
        scenario = {"rules": "world-at-war", "map": str(built), "sides": ["red", "blue"], "turns": 1}
        return sim.load(scenario | {"units": [fleet]}).why_not("fleet", "Away") is None

    return sails


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
def test_land_narrower_than_a_hex_parts_two_seas(sails, grid, shifted):
    assert sails(NECK, "", grid, shifted)
    assert not sails(NECK, MARKS, grid, shifted)


@pytest.mark.parametrize(("grid", "shifted"), LAYOUTS)
def test_water_narrower_than_a_hex_leads_to_its_port(sails, grid, shifted):
    assert sails(FJORD, MARKS, grid, shifted)


def test_a_recipe_may_cut_a_canal(sails):
    canal = '[[hexsides]]\nfeatures = "waterway"\naround = [[1.45, 1.0]]'
    assert sails(NECK, extra=canal)
