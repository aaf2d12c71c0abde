import io
import json
import math
import re
import struct
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from sim.board.board import Board
from sim.core.errors import InputError, InputWarning
from sim.draw import (
    Counter,
    Scene,
    counter_svg,
    geometry,
    legend_svg,
    map_svg,
    png,
    side_colours,
    svg_text,
    write_image,
)
from sim.draw.artwork import artwork
from sim.draw.curves import sides_of
from sim.draw.layout import Layout
from sim.draw.markup import document, text, text_width

LAYOUTS = [("flat", "even"), ("flat", "odd"), ("pointy", "even"), ("pointy", "odd"), ("square", "even")]
SVG = "{http://www.w3.org/2000/svg}"


def random_board(kind="flat", shifted="even", seed=0, shape=(7, 8)):
    """Every built-in feature and an unknown one, scattered."""
    rng = np.random.default_rng(seed)
    directions = 8 if kind == "square" else 6
    terrain = {name: rng.random(shape) < 0.08 for name in (*artwork("looks")["hexes"], "xyzzy")}
    sides = {
        name: rng.random((*shape, directions)) < 0.02 for name in (*artwork("looks")["hexsides"], "xyzzy")
    }
    return Board.from_arrays(terrain, sides, grid=kind, shifted=shifted)


def empty_board(rows=5, columns=5, **changes):
    return replace(Board.from_arrays({}, shape=(rows, columns)), **changes)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def pixels(scene):
    image = pytest.importorskip("PIL.Image")
    svg = map_svg(scene)
    left, top, width, height = map(float, ElementTree.fromstring(svg).get("viewBox").split())
    picture = image.open(io.BytesIO(png.png_bytes(svg, width, height))).convert("RGBA")
    zoom = picture.width / width
    return lambda x, y: (
        "#" + bytes(picture.getpixel((int((x - left) * zoom), int((y - top) * zoom)))[:3]).hex()
    )


@pytest.mark.parametrize(("kind", "shifted"), LAYOUTS)
def test_neighbours_share_their_hexside(kind, shifted):
    board = Board.from_arrays({}, grid=kind, shifted=shifted, shape=(4, 5))
    layout, grid, centres = Layout(board.grid), board.grid, geometry(board)["centres"]
    for row, column, direction in np.argwhere(board.has_neighbour).tolist():
        here = np.array(centres[board.label(row, column)])
        there = np.array(centres[board.label(*grid.neighbour(row, column, direction))])
        assert (here + layout.side(direction) == (there + layout.side(grid.opposite(direction)))[::-1]).all()
        assert (there - here == layout.step(direction)).all()


@pytest.mark.parametrize(("kind", "shifted"), LAYOUTS)
def test_an_outline_encloses_as_much_as_its_hexes(kind, shifted):
    def area(loop):
        return sum(a[0] * b[1] - a[1] * b[0] for a, b in sides_of(loop))

    layout = Layout(Board.from_arrays({}, grid=kind, shifted=shifted, shape=(9, 8)).grid)
    for seed in range(10):
        hexes = np.random.default_rng(seed).random((9, 8)) < 0.6
        assert sum(map(area, layout.outline(hexes))) == hexes.sum() * area(layout.corners)


@pytest.mark.parametrize(("kind", "shifted"), LAYOUTS)
def test_nothing_unexplored_is_in_the_picture(kind, shifted):
    explored = np.random.default_rng(5).random((7, 8)) < 0.6
    hidden = tuple(np.argwhere(~explored)[0].tolist())
    seen = random_board(kind, shifted)
    open_sides = np.stack(
        [explored & Layout(seen.grid).beyond(explored, d) for d in range(seen.grid.directions)], -1
    )

    def picture(seed):
        other, label = random_board(kind, shifted, seed), seen.label(*hidden)
        terrain = {
            name: np.where(explored, layer, other.terrain[name]) for name, layer in seen.terrain.items()
        }
        sides = {
            name: np.where(open_sides, layer, other.hexsides[name]) for name, layer in seen.hexsides.items()
        }
        board = replace(seen, terrain=terrain | {f"secret-{seed}": ~explored}, hexsides=sides)
        return Scene(
            replace(board, places={f"Secret {seed}": hidden}),
            sides=["a", "b"],
            explored=explored,
            counters=[Counter(f"spy-{seed}", f"side-{seed}", "armor", "1", label)],
            control=np.where(explored, 0, seed % 2).astype(np.int8),
            supplied=explored | bool(seed % 2),
            heat=(np.where(explored, 1.0, seed), "Heat"),
            objectives={label: str(seed)},
            zones=[label] * (seed % 2),
            cut=[label] * (seed % 2),
        )

    for draw in (svg_text, map_svg, legend_svg):
        assert draw(picture(1)) == draw(picture(2))
    assert svg_text(replace(picture(1), explored=None)) != svg_text(replace(picture(2), explored=None))


@pytest.mark.parametrize(("kind", "shifted"), LAYOUTS)
def test_hexes_are_painted_where_geometry_puts_them(kind, shifted):
    water, explored, present = np.zeros((3, 3), bool), np.ones((3, 3), bool), np.ones((3, 3), bool)
    water[1, 1], explored[0, 2], present[2, 0] = True, False, False
    board = replace(Board.from_arrays({"water": water}, grid=kind, shifted=shifted), present=present)
    centres = json.loads(json.dumps(geometry(board)))["centres"]
    colour = pixels(Scene(board, explored=explored))
    assert "0103" not in centres
    assert colour(*centres["0202"]) == artwork("looks")["hexes"]["water"]["fill"]
    assert colour(*centres["0101"]) == artwork("looks")["ground"]
    assert colour(*centres["0301"]) == "#000000"


def test_a_fortification_is_inside_its_owners_hex():
    south = np.zeros((2, 1, 6), bool)
    south[0, 0, 3] = True
    colour = pixels(Scene(Board.from_arrays({}, {"fortification": south})))
    assert colour(0, 24) == artwork("looks")["hexsides"]["fortification"]["colour"]
    assert colour(12, 36) == artwork("looks")["ground"]


def test_a_two_sided_hexside_looks_the_same_from_either_hex():
    board = random_board()
    sides = {name: board.hexsides[name] for name in ("river", "road", "railroad", "great-wall", "pass")}
    mirrored = {name: board.mirrored(layer) for name, layer in sides.items()}
    assert svg_text(Scene(replace(board, hexsides=sides))) == svg_text(
        Scene(replace(board, hexsides=mirrored))
    )


def test_users_text_stays_text():
    nasty = "<b x=\"'>&\x00\x1b\ud800\uffff"
    everywhere = np.ones((5, 5), bool)
    board = empty_board(places={nasty: (2, 2)}, terrain={nasty: everywhere}, name=nasty)
    counter = Counter(nasty, nasty, nasty, nasty, "0101", nasty, (nasty,))
    words = {"0202": nasty}
    scene = Scene(
        board, nasty, nasty, [nasty], [counter], objectives=words, reach=words, heat=(everywhere, nasty)
    )
    for svg in (svg_text(scene), map_svg(scene), legend_svg(scene), counter_svg(counter, [nasty])):
        root = ElementTree.fromstring(svg.encode())
        assert "<b" not in svg
        assert "<b x=\"'>&" in "".join(root.itertext())


def test_the_legend_lists_only_what_is_shown():
    terrain = {name: np.zeros((12, 12), bool) for name in ("forest", "swamp", "desert")}
    terrain["forest"][0, 0] = terrain["swamp"][11, 11] = True
    counters = [Counter("1", "red", "armor", "3-6", "0101"), Counter("2", "blue", "cavalry", "1-4", "1212")]
    scene = Scene(Board.from_arrays(terrain), sides=["red", "blue"], counters=counters)
    assert set(texts(legend_svg(scene))) == {"Clear", "Forest", "Swamp", "Red", "Blue", "Armor", "Cavalry"}
    assert set(texts(legend_svg(replace(scene, focus=["0101"])))) == {"Clear", "Forest", "Red", "Armor"}


def test_focus_keeps_a_margin_of_three_hexes():
    labels = texts(map_svg(Scene(empty_board(20, 20), focus=["1010", "1110"])))
    assert set(labels) == {f"{column:02}{row:02}" for column in range(7, 15) for row in range(7, 14)}


def test_names_avoid_counters_and_each_other():
    places = {"Northampton": (2, 2), "Southampton": (3, 2), "Easthampton": (2, 3), "Westhampton": (2, 1)}
    board = empty_board(7, 7, places=places)
    counters = [Counter(str(i), "a", "infantry", "1", name) for i, name in enumerate(places)]
    centres = geometry(board)["centres"]
    boxes = [(*centres[board.label(*position)], 18, 18) for position in places.values()]
    for element in ElementTree.fromstring(svg_text(Scene(board, counters=counters))).iter(f"{SVG}text"):
        if element.text in places:
            x, y, size = (float(element.get(key)) for key in ("x", "y", "font-size"))
            boxes.append((x, y - size / 3, text_width(element.text, size) / 2, size / 2))
    assert len(boxes) == 8
    for a, b in combinations(boxes, 2):
        assert abs(a[0] - b[0]) >= a[2] + b[2] or abs(a[1] - b[1]) >= a[3] + b[3]


def test_a_stack_has_its_selected_counter_on_top_and_its_depth():
    counters = [
        Counter(f"u{i}", "a", "infantry", "1", "0202", marks=("selected",) * (i == 5)) for i in range(7)
    ]
    shown = texts(svg_text(Scene(empty_board(), counters=counters)))
    assert [words for words in shown if re.fullmatch(r"u\d", words)] == ["u2", "u1", "u0", "u5"]
    assert "7" in shown


def test_a_city_shows_who_controls_it():
    board = Board.from_arrays({"city": np.ones((1, 3), bool)}, grid="square")
    svg = svg_text(Scene(board, sides=["a", "b"], control=np.array([[1, -1, 0]], np.int8)))
    plaques = [box for box in ElementTree.fromstring(svg).iter(f"{SVG}rect") if box.get("width") == "25"]
    assert [box.get("fill") for box in plaques] == list(side_colours(["a", "b"]).values())[::-1]


def test_every_symbol_differs():
    names = [*artwork("symbols")["framed"], *artwork("symbols")["silhouettes"], "war-elephant", "galley"]
    assert len({counter_svg(Counter("1", "a", name, "1", "0101"), ["a"]) for name in names}) == len(names)


def test_the_browsers_map_ends_in_empty_groups_and_has_no_counters():
    scene = Scene(empty_board(), "Title", counters=[Counter("unit", "a", "armor", "1", "0101")])
    root = ElementTree.fromstring(map_svg(scene))
    assert [(group.get("id"), len(group)) for group in root[-3:]] == [
        ("overlays", 0),
        ("counters", 0),
        ("arrows", 0),
    ]
    assert not {"Title", "unit"} & set(texts(map_svg(scene)))


def test_the_heat_scale_spans_the_finite_values():
    values = np.full((5, 5), np.nan)
    assert "Losses" not in texts(legend_svg(Scene(empty_board(), heat=(values, "Losses"))))
    values[0, :3] = 2, 12, np.inf
    assert texts(legend_svg(Scene(empty_board(), heat=(values, "Losses"))))[:4] == ["Losses", "2", "7", "12"]


def test_a_huge_map_becomes_an_image_unless_it_is_cropped():
    board = Board.from_arrays({"forest": np.random.default_rng(0).random((400, 400)) < 0.5})
    svg = svg_text(Scene(board))
    assert "<image" in svg
    assert len(svg) < 200_000
    assert "<image" not in svg_text(Scene(board, focus=["200200"]))


@pytest.mark.parametrize("shape", [(1, 1), (1, 300)])
def test_a_png_is_written_within_the_size_limit(tmp_path, shape):
    write_image(Scene(empty_board(*shape), "Thin"), tmp_path / "map.PNG")
    size = struct.unpack_from(">II", (tmp_path / "map.PNG").read_bytes(), 16)
    assert 100 < max(size) <= 8001
    assert math.prod(size) <= 16_100_000


def test_bad_input_is_refused_and_writes_nothing(tmp_path):
    board = empty_board()
    with pytest.raises(InputError, match=r"map\.jpg.*\.svg or \.png"):
        write_image(Scene(board), tmp_path / "map.jpg")
    with pytest.raises(InputError, match="'0909' is not on the map"):
        write_image(Scene(board, line=["0909"]), tmp_path / "map.svg")
    with pytest.raises(InputError, match="explored: has shape"):
        Scene(board, explored=np.ones((2, 2), bool))
    assert not list(tmp_path.iterdir())


@pytest.fixture
def only_fonts_in(monkeypatch, tmp_path):
    """A machine whose only fonts are those put in a folder."""
    render = png._render
    monkeypatch.setattr(png, "_render", lambda svg, **options: render(svg, skip_system_fonts=True, **options))
    monkeypatch.setattr(png, "_font_folders", lambda: [tmp_path])
    png._font_options.cache_clear()
    yield tmp_path
    png._font_options.cache_clear()


def test_text_renders_in_a_font_that_the_picture_does_not_name(only_fonts_in):
    font = Path(pytest.importorskip("matplotlib").get_data_path()) / "fonts/ttf/STIXGeneral.ttf"
    (only_fonts_in / "a.ttf").write_bytes(b"name, but no font")
    (only_fonts_in / font.name).write_bytes(font.read_bytes())
    box = (0, 0, 40, 20)
    assert png.png_bytes(document(text("Hi", 0, 15, 14), box), 40, 20) != png.png_bytes(
        document("", box), 40, 20
    )


def test_a_machine_with_no_font_gets_a_warning(only_fonts_in):
    with pytest.warns(InputWarning, match="no font"):
        write_image(Scene(empty_board(1, 1)), only_fonts_in / "map.png")
