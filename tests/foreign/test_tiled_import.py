import json
import math
from itertools import combinations

import numpy as np
import pytest

from sim.core.errors import InputError, InputWarning
from sim.draw.looks import HexLook, channels, resolve
from sim.formats.foreign import import_map
from tests.foreign import maps
from tests.foreign.maps import json_layer, layer, save, terrain, tmj, tmx, where

GIDS = [[1, 2 | 0x80000000, 0], [3 | 0x50000000, 1, 2 | 0xF0000000]]
FLAT = [gid for row in GIDS for gid in row]
TERRAIN = {"sea": [(0, 0), (1, 1)], "wood": [(0, 1), (1, 2)], "set-2": [(1, 0)]}
XML_TILES = "".join(f'\n <tile gid="{gid}"/>' if gid else "\n <tile/>" for gid in FLAT)
ENCODED = {
    "tmx csv": tmx(layer(GIDS)),
    "tmx tiles": tmx(layer(GIDS, f"<data>{XML_TILES}\n</data>")),
    "json list": tmj(json_layer(FLAT)),
}
for packer in maps.PACKERS:
    data = maps.packed(GIDS, packer)
    ENCODED[f"tmx {packer}"] = tmx(
        layer(GIDS, f'<data encoding="base64" compression="{packer}">\n {data}\n</data>')
    )
    ENCODED[f"json {packer}"] = tmj(json_layer(data, encoding="base64", compression=packer))


@pytest.fixture
def load(tmp_path):
    return lambda text: import_map(save(tmp_path, "map.txt", text)).board


@pytest.mark.parametrize("encoding", ENCODED)
def test_every_encoding_gives_the_same_map(load, encoding):
    board = load(ENCODED[encoding])
    assert terrain(board) == TERRAIN
    assert where(~board.present) == [(0, 2)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_by_notepad_loads(load, encoding):
    assert terrain(load(ENCODED["tmx csv"].replace("\n", "\r\n").encode(encoding))) == TERRAIN


@pytest.mark.parametrize(("axis", "index"), maps.LAYOUTS)
@pytest.mark.parametrize("corner", [None, (-3, -2), (-2, -3), (5, 7)])
def test_neighbours_are_the_hexes_that_touch_in_tiled(load, axis, index, corner):
    """Every cell has its own tile, so a hex is known by its name wherever the import puts it."""
    gids = np.arange(1, 21).reshape(4, 5)
    left, top = corner or (0, 0)
    body = layer(gids)
    if corner:
        halves = ((left - 1, np.pad(gids[:, :2], ((0, 0), (1, 0)))), (left + 2, gids[:, 2:]))
        chunks = "".join(
            f'<chunk x="{x}" y="{top}" width="3" height="4">{maps.csv(g)}</chunk>' for x, g in halves
        )
        body = layer(gids, f'<data encoding="csv">\n{chunks}</data>')
    keys = {
        "width": 5,
        "height": 4,
        "staggeraxis": axis,
        "staggerindex": index,
        "infinite": int(bool(corner)),
    }
    board = load(tmx(body, '<tileset firstgid="1" name="t"/>', **keys))
    assert board.grid.shape == (4, 5)
    centres = {
        where(board.terrain[f"t-{gid - 1}"])[0]: maps.tiled_centre(axis, index, left + x, top + y)
        for (y, x), gid in np.ndenumerate(gids)
    }
    for position, centre in centres.items():
        touching = {other for other, there in centres.items() if math.isclose(math.dist(centre, there), 1)}
        assert maps.neighbours(board, position) == touching


def test_an_orthogonal_map_is_square(load):
    assert load(tmx(layer(GIDS), orientation="orthogonal")).grid.kind == "square"


def test_json_chunks_and_a_blank_infinite_layer(load):
    chunks = [{"x": -4, "y": -1, "width": 3, "height": 2, "data": FLAT}]
    layers = (json_layer(None, chunks=chunks), json_layer(None, chunks=[]))
    assert terrain(load(tmj(*layers, infinite=True))) == TERRAIN


def test_layers_and_groups_add_up(load):
    upper = layer([[2, 0, 2], [0, 0, 0]])
    board = load(tmx(f'{layer(GIDS)}<group><imagelayer/><group visible="0">{upper}</group></group>'))
    assert terrain(board) == TERRAIN | {"wood": [(0, 0), (0, 1), (0, 2), (1, 2)]}
    assert board.present.all()


def test_tiles_keep_the_best_name_they_have(load):
    tilesets = """<tileset firstgid="1" name="a">
        <tile id="0" type="sea"><image source="blue.png"/></tile>
        <tile id="1"><properties><property name="name" value="hill"/></properties></tile>
        <tile id="2"><image source="art\\old town.png"/></tile>
        <tile id="3"><image source="wet/1.png"/></tile><tile id="4"><image source="dry/1.png"/></tile>
        </tileset><tileset firstgid="10" name="a"/>"""
    board = load(tmx(layer([[1, 2, 3], [4, 5, 13]]), tilesets))
    assert list(board.terrain) == ["sea", "hill", "old town", "a(1)-3", "a(1)-4", "a(2)-3"]


@pytest.mark.parametrize(
    "tileset",
    [
        maps.TILESET,
        json.dumps({"name": "set", "tiles": [{"id": 0, "type": "sea"}, {"id": 1, "type": "wood"}]}),
        json.dumps({"name": "set", "tiles": {"0": {"type": "sea"}, "1": {"image": "wood.png"}}}),
    ],
)
def test_external_tilesets(load, tmp_path, tileset):
    save(tmp_path, "my tiles.tsx", tileset)
    assert terrain(load(tmx(layer(GIDS), '<tileset firstgid="1" source="my tiles.tsx"/>'))) == TERRAIN


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("gone/set.tsx", "is missing"),
        ("scheme://nowhere/set.tsx", "not fetched"),
        ("x" * 300 + "/set.tsx", "missing"),
    ],
)
def test_a_tileset_out_of_reach_is_a_warning(load, source, cause):
    with pytest.warns(InputWarning, match=cause):
        board = load(tmx(layer(GIDS), f'<tileset firstgid="1" source="{source}"/>'))
    assert list(board.terrain) == ["set-0", "set-1", "set-2"]


def test_named_points_are_places(load):
    """Tiles are 60 × 52 with sides of 30, so columns are 45 apart and the second sits 26 lower."""
    points = [("Ford", 75, 52), ("Edge", 58, 26), ("ford", 30, 80), ("Lost", 120, 26), ("", 30, 26)]
    objects = "".join(f'<object name="{n}" x="{x - 100}" y="{y}"><point/></object>' for n, x, y in points)
    objects += '<object name="Area" x="-70" y="26" width="5" height="5"/>'
    with pytest.warns(InputWarning) as caught:
        board = load(
            tmx(f'{layer(GIDS)}<group offsetx="60"><objectgroup offsetx="40">{objects}</objectgroup></group>')
        )
    assert board.places == {"Ford": (0, 1), "Edge": (0, 0), "ford (2)": (1, 0)}
    assert ["'ford (2)'" in str(caught[0].message), "'Lost' is off" in str(caught[1].message)] == [True, True]


def test_places_move_with_an_infinite_map(load):
    chunks = [{"x": -3, "y": -2, "width": 3, "height": 2, "data": FLAT}]
    point = {"name": "Ford", "x": -45 + 30, "y": -52 + 26 + 26, "point": True}
    board = load(
        tmj(json_layer(None, chunks=chunks), {"type": "objectgroup", "objects": [point]}, infinite=True)
    )
    assert board.places == {"Ford": (1, 2)}


def test_a_large_layer_offset_is_a_warning(load):
    with pytest.warns(InputWarning, match="offset"):
        load(tmj(json_layer(FLAT, offsetx=60)))


def test_the_doctype_of_old_maps_is_passed_over(load):
    assert terrain(load(tmx(layer(GIDS)).replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map'))) == TERRAIN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tmx(layer(GIDS), orientation="isometric"), "only hexagonal and orthogonal.*isometric"),
        (tmx(layer(GIDS), orientation="staggered"), "only hexagonal and orthogonal.*staggered"),
        (tmx(layer(GIDS), staggerindex="od"), "staggerindex.*did you mean 'odd'"),
        (tmx(layer(GIDS), width=2), "outside the 2 × 2 map"),
        (tmx(layer([[0]])), "no hexes"),
        (tmx(layer(GIDS, '<data encoding="csv">1,2,3</data>')), "layer 'ground'.*3 tiles.*6"),
        (tmx(layer([[1, 2, "x"], [1, 2, 3]])), "'x' is not a tile number"),
        (tmx(layer([[1, 2, ""], [1, 2, 3]])), "'' is not a tile number"),
        (tmx(layer([[1, 2, 2**32], [1, 2, 3]])), "4294967296 is not a tile number"),
        (tmj(json_layer([1, 1, 1, 1, 1, 1.5])), "1.5 is not a tile number"),
        (tmj(json_layer("?", encoding="base64")), "not valid base64"),
        (tmj(json_layer(maps.packed(GIDS), encoding="base64", compression="zstd")), "zstd data is damaged"),
        (tmj(json_layer(maps.packed(GIDS, "gzip")[:-8], encoding="base64", compression="gzip")), "cut short"),
        (tmj(json_layer(FLAT, compression="lzma")), "unknown value 'lzma'"),
        (tmj(json_layer(FLAT, name="\ud800")), "half a character"),
        (tmx("<layer>"), r"map.txt:5: column \d+: not valid XML"),
        ('{\n"width": }', "map.txt:2: not valid JSON"),
        (maps.TILESET, "not a Tiled map, but a 'tileset'"),
        ("name,side\n", "not a Tiled .* Wesnoth or Moving AI map"),
        ("", "it is empty"),
    ],
    ids=lambda value: value if len(value) < 50 else "file",
)
def test_refusals_name_their_cause(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_a_tile_past_the_end_of_its_tileset_gets_a_warning(tmp_path):
    tileset = '<tileset firstgid="1" name="set" tilecount="2" columns="2"/>'
    with pytest.warns(InputWarning, match="in no tileset, such as 'set-2'"):
        import_map(save(tmp_path, "a.tmx", tmx(layer(GIDS), tileset)))


def tile(id, kind="", more="", **properties):
    listed = "".join(f'<property name="{name}" value="{value}"/>' for name, value in properties.items())
    return f'<tile id="{id}" type="{kind}" x="{32 * id}">{more}<properties>{listed}</properties></tile>'


def terrain_of(load, *tiles):
    row = [*range(1, len(tiles) + 1), 99][:3]
    return list(
        load(
            tmx(
                layer([row, [row[0], row[1], 99]]),
                f'<tileset firstgid="1" name="s">{"".join(tiles)}</tileset>',
            )
        ).terrain
    )[:-1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("tiles", "names"),
    [
        ([tile(n, more='<image source="atlas.png"/>') for n in (0, 1)], ["s-0", "s-1"]),
        ([tile(0, "Terrain", name="woods"), tile(1, "Terrain", name="swamp")], ["woods", "swamp"]),
        ([tile(0, Type="woods"), tile(1, terrain="swamp")], ["woods", "swamp"]),
        ([tile(0, name="a", type="dry"), tile(1, name="a", type="wet")], ["dry", "wet"]),
        ([tile(0, "a", name="x"), tile(1, "a", name="y"), tile(2, "b", name="x")], ["a-x", "y", "b"]),
        ([tile(n, "woods", f'<image source="oak{n}.png"/>') for n in (0, 1)], ["woods"]),
    ],
)
def test_only_variants_of_a_tile_share_a_name(load, tiles, names):
    assert terrain_of(load, *tiles) == names


@pytest.mark.parametrize(
    "tiles",
    [
        [tile(0, "Terrain", cost=1), tile(1, "Terrain", cost=2)],
        [tile(0, "Terrain", '<image source="woods.png"/>'), tile(1, "Terrain", '<image source="sea.png"/>')],
    ],
)
def test_tiles_that_differ_under_one_name_get_a_warning(load, tiles):
    with pytest.warns(InputWarning, match="2 tiles all become 'Terrain'"):
        assert terrain_of(load, *tiles) == ["Terrain"]


def test_numbered_tiles_are_drawn_in_colours_that_differ_plainly():
    fills = [channels(look.fill) for look in resolve(HexLook, [f"set-{n}" for n in range(10)], []).values()]
    assert min(math.dist(*pair) for pair in combinations(fills, 2)) > 20
