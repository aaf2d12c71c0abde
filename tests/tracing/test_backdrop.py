"""Drawing on a map's own picture, and doing without it."""

import io
import json
import re
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import sim
from sim.draw import geometry
from sim.formats.foreign import import_map
from sim.formats.mapfile import read_map
from sim.web import snapshot
from sim.web.seating import resumed_game
from tests.web.driving import table_for

MAP = """format = 1
columns = 5
rows = 4
hexes = { swamp = ["0303"] }
[image]
file = "art/scan.png"
origin = [90, 70]
across = [70, 6]
down = [-7, 80]
perspective = [0.01, 0.02]
"""
SCENARIO = """format = 1
rules = "war-of-the-suns"
map = "map.toml"
sides = ["red", "blue"]
turns = 1
units = [{ id = "r", side = "red", type = "infantry", at = "0101" }]
"""
PICTURE = "data:image/jpeg"


@pytest.fixture(autouse=True)
def game(hexsim):
    Path("map.toml").write_text(MAP)
    Path("game.toml").write_text(SCENARIO)
    Path("art").mkdir()
    x, y = read_map("map.toml").pixel("0403")
    ImageDraw.Draw(sheet := Image.new("RGB", (480, 440), "white")).ellipse(
        (x - 9, y - 9, x + 9, y + 9), "black"
    )
    sheet.save("art/scan.png")


def test_the_picture_is_straightened_under_the_grid(hexsim):
    hexsim("show map.toml --image map.svg")
    keys = dict(re.findall(r'(\w+)="([^"]*)"', re.search("<image [^>]*>", Path("map.svg").read_text())[0]))
    drawn = Image.open(io.BytesIO(b64decode(keys["href"].partition(",")[2])))
    y, x = np.argwhere(np.asarray(drawn.convert("L")) < 128).mean(axis=0) + 0.5
    zoom = float(keys["width"]) / drawn.width
    spot = float(keys["x"]) + x * zoom, float(keys["y"]) + y * zoom
    assert spot == pytest.approx(geometry(read_map("map.toml"))["centres"]["0403"], abs=1)


def test_each_way_of_drawing_uses_it(hexsim):
    hexsim("reach game.toml r --image reach.svg")
    hexsim("run game.toml --agent random --html run.html --log art/game.jsonl")
    hexsim("replay art/game.jsonl --html replay.html --image end.svg")
    for file in ("reach.svg", "run.html", "replay.html", "end.svg"):
        assert PICTURE in Path(file).read_text(), file
    log = Path("art/game.jsonl")
    assert json.loads(log.read_text().partition("\n")[0])["scenario"]["map"]["image"]["file"] == "scan.png"
    assert PICTURE in snapshot.sheet(table_for(sim.load("game.toml"), Path("new.jsonl")))["svg"]
    assert PICTURE in snapshot.sheet(table_for(resumed_game(log).game, Path("art/more.jsonl")))["svg"]
    hexsim("show game.toml --plain --image plain.svg")
    assert PICTURE not in Path("plain.svg").read_text()


@pytest.mark.parametrize(
    "spoil", [Path.unlink, lambda path: path.write_text("torn")], ids=["gone", "damaged"]
)
def test_everything_works_without_it(spoil, hexsim):
    spoil(Path("art/scan.png"))
    assert "picture" not in hexsim("run game.toml --agent random --log game.jsonl").err
    assert "without its picture" in hexsim("show game.toml --image map.svg").err
    assert "Verified" in hexsim("replay game.jsonl --html replay.html").out
    assert "Swamp" in Path("map.svg").read_text()


@pytest.mark.parametrize(("flag", "covers"), [("", True), ("--plain", False)])
def test_labels_cover_those_that_the_picture_may_have(hexsim, flag, covers):
    hexsim(f"show map.toml {flag} --image map.svg")
    labels = re.search("(<g [^>]*>)<text[^>]*>0101<", Path("map.svg").read_text())[1]
    assert ('paint-order="stroke"' in labels) == covers


def test_importing_a_picture_points_to_tracing():
    with pytest.raises(sim.InputError, match="hexsim map trace"):
        import_map("art/scan.png")
