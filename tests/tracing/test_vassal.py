"""Importing VASSAL modules. The build files in modules/ were written for these tests."""

import io
import json
import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from PIL import Image

from sim.formats.mapfile import read_map
from sim.tracing.vassal import import_module

MODULES = Path(__file__).parent / "modules"
CASES = json.loads((MODULES / "cases.json").read_text())
NUMBERED = '<HexGrid x0="40" y0="40" dy="60"><HexGridNumbering {}/></HexGrid>'


def picture(size=(400, 300), kind="PNG"):
    Image.new("RGB", size, "white").save(data := io.BytesIO(), kind)
    return data.getvalue()


def claiming(width, height):
    """A PNG whose heading gives this size."""
    heading = b"IHDR" + struct.pack(">II5B", width, height, 8, 2, 0, 0, 0)
    return picture()[:12] + heading + struct.pack(">I", zlib.crc32(heading)) + picture()[33:]


def zipped(members, path="game.vmod"):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return Path(path)


def build_file(grid=None, image="map.png", name="Main"):
    grid = NUMBERED.format("") if grid is None else grid
    board = f'<Board name="{name}" image="{image}">{grid}</Board>'
    return f'<GameModule name="Game"><Map><BoardPicker>{board}</BoardPicker></Map></GameModule>'


def module(grid=None, image="map.png", content=None, name="Main"):
    return zipped({"buildFile.xml": build_file(grid, image, name), f"images/{image}": content or picture()})


def sample(file):
    cases = [case for case in CASES if case["file"] == file]
    images = {f"images/{case['image']}": picture((case["width"], case["height"])) for case in cases}
    build = {cases[0]["name_in_archive"]: (MODULES / file).read_text()}
    return zipped(build | images | {"images/track.png": picture((360, 60))})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["board"])
def test_labels_land_on_their_pixels(case, hexsim):
    sample(case["file"])
    hexsim(
        "map import game.vmod --out map.toml" + f" --board {case['board']}" * (case["file"] == "letters.xml")
    )
    board = read_map("map.toml")
    assert (board.grid.kind, board.present.sum(), dict(board.terrain)) == (
        case["grid"],
        case["whole_cells"],
        {},
    )
    assert Image.open(board.image.path).size == (case["width"], case["height"])
    for label, x, y in case["centres"]:
        assert board.pixel(label) == pytest.approx((x, y), abs=0.1)
        assert board.label(*board.index(label)) == label


def test_several_likely_boards_are_listed(hexsim):
    path = sample("letters.xml")
    refusal = hexsim("map import game.vmod --out map.toml", exits=2).err
    assert "--board" in refusal and "'North'" in refusal and "'South'" in refusal
    assert "South" in hexsim("map import game.vmod --out map.toml --board Suth", exits=2).err
    assert import_module(path, choose=lambda lines: 1).board.name == "Letters: South"


@pytest.mark.parametrize(
    ("keys", "first", "beside"),
    [
        ('hOff="-1" vOff="-1" sep="."', "-01.-01", "00.00"),
        ('hType="A" hOff="-1" stagger="false"', "-B01", "A01"),
        ('locationFormat="W$gridLocation$"', "W0101", "W0202"),
        ('locationFormat="$row$/$column$" hOff="5"', "01/05", "02/06"),
    ],
)
def test_unusual_labels_survive_the_map_file(keys, first, beside, hexsim):
    module(NUMBERED.format(keys))
    hexsim("map import game.vmod --out map.toml")
    board = read_map("map.toml")
    assert (board.label(0, 0), board.label(0, 1)) == (first, beside)
    assert board.pixel(beside) == pytest.approx((91.96, 70), abs=0.1)


def test_a_drawing_becomes_a_png(hexsim):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300"><path d="M0 0H99V99z"/></svg>'
    module(image="map.svg", content=drawing)
    hexsim("map import game.vmod --out map.toml")
    assert Image.open("map.png").getpixel((90, 10)) == (0, 0, 0, 255)


def test_no_name_in_a_module_chooses_a_file_and_none_is_overwritten(hexsim, tmp_path):
    Path("maps").mkdir()
    Path("maps/mine.png").write_text("precious")
    module(image="../../escape.png", name="&lt;b&gt;&#10;../x")
    hexsim("map import game.vmod --out maps/mine.toml")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert written == {"game.vmod", "maps/mine.png", "maps/mine-2.png", "maps/mine.toml"}
    assert Path("maps/mine.png").read_text() == "precious"
    assert read_map("maps/mine.toml").name == "Game: <b> ../x"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Path("game.vmod").write_bytes(module().read_bytes()[:200]), "does not open as a zip"),
        (lambda: zipped({"readme": ""}), "no buildFile"),
        (lambda: zipped({"buildFile": "<a><b>"}), "well-formed"),
        (lambda: zipped({"buildFile": '<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>'}), "plain"),
        (lambda: zipped({"buildFile": "<a>" * 300}), "200 levels"),
        (lambda: zipped({"buildFile": b" " * (65 * 2**20)}), "the limit is"),
        (lambda: zipped({"buildFile": build_file()}), "is not in the module"),
        (lambda: module(""), "has a grid"),
        (lambda: module('<HexGrid dy="0"/>'), "dy should be a number"),
        (lambda: module('<HexGrid dy="1"/>', content=picture((900, 900))), "too fine"),
        (lambda: module(content=picture()[:100]), "damaged"),
        (lambda: module(content=claiming(20_000, 20_000)), "100 megapixels"),
    ],
)
def test_a_bad_module_is_refused_and_nothing_is_written(make, cause, hexsim, tmp_path):
    make()
    refusal = hexsim("map import game.vmod --out map.toml", exits=2).err
    assert "game.vmod" in refusal and cause in refusal
    assert [path.name for path in tmp_path.iterdir()] == ["game.vmod"]
