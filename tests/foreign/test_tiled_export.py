import base64
import json
import math
import os
import shutil
import struct
import subprocess
import zlib
from dataclasses import replace

import numpy as np
import pytest

from sim.board import Board
from sim.core.errors import InputError, InputWarning
from sim.core.report import Report
from sim.formats.foreign import export_tiled, import_map
from sim.formats.mapfile import board_from_table
from tests.foreign.maps import contents, full_board, packed, save, terrain, where

GRIDS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]


class Editor:
    """Changes an exported map as Tiled's brush would."""

    def __init__(self, board, folder, **options):
        self.path = folder / "edited.tmj"
        export_tiled(board, self.path, **options)
        self.map = json.loads(self.path.read_text())

    def gid(self, name, **properties):
        for tile in self.map["tilesets"][0]["tiles"]:
            has = {entry["name"]: entry["value"] for entry in tile["properties"]}
            if tile["type"] == name and properties.items() <= has.items():
                return tile["id"] + 1
        raise LookupError(name)

    def paint(self, layer_name, position, gid):
        layer = next(layer for layer in self.map["layers"] if layer["name"] == layer_name)
        gids = np.frombuffer(zlib.decompress(base64.b64decode(layer["data"])), "<u4").copy()
        gids.reshape(layer["height"], layer["width"])[position] = gid
        layer["data"] = packed(gids, "zlib")

    def imported(self):
        self.path.write_text(json.dumps(self.map))
        return import_map(self.path)


def small_board(kind="flat", shifted="even"):
    board = Board.from_arrays({"wood": np.eye(3), "town": np.zeros((3, 3))}, grid=kind, shifted=shifted)
    none = np.zeros(board.has_neighbour.shape, bool)
    river = none.copy()
    river[1, 1, 0] = True
    sides = {"wall": none, "river": river | board.mirrored(river)}
    numbers = {"height": np.full((3, 3), 45, np.int32)}
    return replace(board, hexsides=sides, two_sided=frozenset({"river"}), numbers=numbers)


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
@pytest.mark.parametrize("seed", range(len(GRIDS)))
def test_a_round_trip_loses_nothing(tmp_path, seed, suffix):
    board = full_board(*GRIDS[seed], seed)
    export_tiled(board, tmp_path / f"map{suffix}")
    imported = import_map(tmp_path / f"map{suffix}")
    assert contents(imported.board) == contents(board)
    assert imported.legend_text is None


def test_a_label_scheme_and_a_blank_map_come_back(tmp_path):
    labels = {"first": "row", "separator": "-", "row": {"style": "letters"}, "column": {"descending": True}}
    board = board_from_table({"columns": 4, "rows": 3, "labels": labels}, Report())
    export_tiled(board, tmp_path / "map.tmx")
    back = import_map(tmp_path / "map.tmx").board
    assert back.label(0, 0) == "A-4"
    assert contents(back) == contents(board)


def test_the_picture_is_the_size_that_the_tileset_says(tmp_path):
    tileset = Editor(full_board(), tmp_path, colours={"wood": '"/><oops'}).map["tilesets"][0]
    size = struct.unpack(">II", (tmp_path / tileset["image"]).read_bytes()[16:24])
    assert size == (tileset["imagewidth"], tileset["imageheight"])


def test_edits_come_through(tmp_path):
    editor = Editor(small_board(), tmp_path)
    editor.paint("terrain", (0, 0), editor.gid("town"))
    editor.paint("terrain 2", (1, 1), editor.gid("town"))
    editor.paint("terrain", (2, 2), 0)
    editor.paint("height 10s", (2, 2), 0)
    editor.paint("height 1s", (2, 2), 0)
    editor.paint("height 10s", (0, 0), editor.gid("height", value="70"))
    editor.paint("hexsides N", (1, 1), 0)
    editor.paint("hexsides N", (0, 0), editor.gid("wall", direction="S"))
    editor.paint("hexsides NE", (0, 2), editor.gid("river", direction="S"))
    board = editor.imported().board
    assert terrain(board) == {"wood": [(1, 1)], "town": [(0, 0), (1, 1)]}
    assert where(~board.present) == [(2, 2)]
    assert where(board.hexsides["wall"]) == [(0, 0, 3)]
    assert where(board.hexsides["river"]) == [(0, 2, 3), (1, 2, 0)]
    assert board.numbers["height"][0].tolist() == [75, 45, 45]


def test_a_tile_from_elsewhere_needs_a_legend_entry_and_ours_do_not(tmp_path):
    editor = Editor(small_board(), tmp_path)
    editor.map["tilesets"].append({"firstgid": 500, "name": "more"})
    editor.paint("terrain", (0, 1), 502)
    assert 'more-2 = "more-2"' in editor.imported().legend_text
    legend = save(tmp_path, "legend.toml", 'format = 1\ntiles.more-2 = "town"')
    assert terrain(import_map(editor.path, legend).board) == {"wood": where(np.eye(3)), "town": [(0, 1)]}


def test_a_hexside_that_faces_no_hex_is_a_warning(tmp_path):
    editor = Editor(small_board(), tmp_path)
    editor.paint("hexsides N", (0, 0), editor.gid("wall", direction="N"))
    with pytest.warns(InputWarning, match="'wall'.*0101"):
        assert not editor.imported().board.hexsides["wall"].any()


def test_two_tiles_for_one_digit_are_refused(tmp_path):
    editor = Editor(small_board(), tmp_path)
    editor.paint("height 10s", (0, 1), editor.gid("height", value="7"))
    with pytest.raises(InputError, match=r"hex 0201.*two tiles for one digit"):
        editor.imported()


@pytest.mark.parametrize(
    ("kind", "start", "ends"),
    [("flat", "NE", "NW SE SE S"), ("pointy", "NE", "NW SE E SE"), ("square", "N", "N S W N")],
)
def test_a_flipped_hexside_tile_points_where_it_is_seen_to(tmp_path, kind, start, ends):
    editor = Editor(small_board(kind), tmp_path)
    for bit, end in zip((31, 30, 29, 28), ends.split(), strict=True):
        editor.paint("terrain 2", (1, 1), editor.gid("wall", direction=start) | 1 << bit)
        board = editor.imported().board
        assert where(board.hexsides["wall"]) == [(1, 1, board.grid.compass.index(end))]


@pytest.mark.parametrize(
    ("name", "cause"), [("map.png", "should end in .tmx"), ("map.tmx", "XML cannot hold")]
)
def test_a_refused_export_writes_nothing(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        export_tiled(Board.from_arrays({"bell\a": [[1]]}), tmp_path / name)
    assert not list(tmp_path.iterdir())


needs_tiled = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")


def run_tiled(folder, *command):
    homes = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder))
    environment = os.environ | homes | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)


@needs_tiled
@pytest.mark.parametrize(("written", "form"), [("map.tmx", "json"), ("map.tmj", "tmx")])
def test_a_map_saved_again_by_tiled_loses_nothing(tmp_path, written, form):
    board = full_board("pointy", "odd")
    export_tiled(board, tmp_path / written)
    run_tiled(tmp_path, "tiled", "--export-map", form, tmp_path / written, tmp_path / f"saved.{form}")
    assert contents(import_map(tmp_path / f"saved.{form}").board) == contents(board)


@needs_tiled
@pytest.mark.parametrize(("kind", "shifted"), GRIDS)
def test_tiled_draws_each_flipped_hexside_between_the_hexes_that_we_say(tmp_path, kind, shifted):
    image = pytest.importorskip("PIL.Image")
    board = Board.from_arrays({}, grid=kind, shifted=shifted, shape=(6, 6))
    board = replace(board, hexsides={"wall": np.zeros(board.has_neighbour.shape, bool)})
    editor = Editor(board, tmp_path, colours={"wall": "#ff0000"})
    for flips in range(16):
        tile = editor.gid("wall", direction=board.grid.compass[2])
        editor.paint("terrain 2", (1 + flips // 4, 1 + flips % 4), tile | flips << 28)
    walls = where(editor.imported().board.hexsides["wall"])
    run_tiled(tmp_path, "tmxrasterizer", editor.path, tmp_path / "drawn.png")
    picture = image.open(tmp_path / "drawn.png").convert("RGB")
    width, height = editor.map["tilewidth"], editor.map["tileheight"]
    scale = {"flat": (48 / math.sqrt(0.75), 56), "pointy": (56, 48 / math.sqrt(0.75)), "square": (56, 56)}[
        kind
    ]
    assert len(walls) == 16
    for row, column, direction in walls:
        here = np.array(board.grid.centre(row, column))
        there = np.array(board.grid.centre(*board.grid.neighbour(row, column, direction)))
        x, y = (here + 0.455 * (there - here)) * scale + (width / 2, height / 2)
        red, green, _ = picture.getpixel((int(x), int(y)))
        assert red > 200 > 120 > green
