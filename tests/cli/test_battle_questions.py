"""`odds` for the general battle, and `sight`."""

from pathlib import Path

import pytest
import tomli_w

from tests.positions import scenario, unit


@pytest.fixture(autouse=True)
def field(hexsim):
    units = [unit("r", "infantry", "9-6", "0202"), unit("b1", "infantry", "1-6", "0302")]
    units.append(unit("b2", "infantry", "2-6", "0303"))
    document = scenario("blue-and-gray", (4, 4), units, hexes={"forest": ["0102"]})
    Path("field.toml").write_text(tomli_w.dumps(document), encoding="utf-8")


def test_odds_against_two_hexes_on_a_lower_column(hexsim):
    answer = hexsim("odds field.toml 0302 r --also 0303 --json").json
    assert (answer["hexes"], answer["defenders"], answer["column"]) == (["0302", "0303"], ["b1", "b2"], "3:1")
    assert "column 2:1" in hexsim("odds field.toml 0302 r --also 0303 --column 2:1").out
    assert "table" in hexsim("odds field.toml 0302 r --table mobile", exits=2).err


def test_a_line_of_sight(hexsim):
    assert "by way of 0402, is clear" in hexsim("sight field.toml 0401 0403").out
    blocked = hexsim("sight field.toml 0101 0103 --json").json
    assert (blocked["clear"], blocked["hexes"]) == (False, ["0102"])
    assert "forest" in hexsim("sight field.toml 0101 0103").out
