import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.board.board import Board
from sim.core.errors import InputError
from sim.core.report import Report
from sim.draw import Counter, Scene, map_svg, parse_looks, side_colours, svg_text
from sim.draw.artwork import artwork
from sim.draw.looks import HexLook, HexsideLook, _relative, channels, resolve
from sim.formats.mapfile import read_map

ROOT = Path(__file__).parents[2]
# Linear RGB as seen without red cones and without green cones (Viénot, Brettel and Mollon, 1999).
DICHROMATS = [
    [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.004, -0.004, 1]],
    [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
]


@pytest.mark.parametrize("path", sorted((ROOT / "maps").glob("*.toml")), ids=lambda path: path.stem)
def test_bundled_maps_have_a_look_for_every_feature(path):
    board = read_map(path)
    assert [name for name in board.terrain if not _relative(name, "hexes")] == []
    assert [name for name in board.hexsides if not _relative(name, "hexsides")] == []
    assert len(svg_text(Scene(board))) < 1_000_000


def test_every_word_leads_to_a_look_or_symbol():
    looks, symbols = artwork("looks"), artwork("symbols")
    for table in ("hexes", "hexsides"):
        assert set(looks["words"][table]) <= set(looks[table])
    assert set(symbols["words"]) <= {*symbols["framed"], *symbols["silhouettes"]}


@pytest.mark.parametrize(("model", "count"), [(HexLook, 150), (HexsideLook, 40)])
def test_unknown_names_get_distinct_looks_in_any_order(model, count):
    names = [f"tile-{number}" for number in range(count)] + [f"river-{number}" for number in range(10)]
    looks = resolve(model, names, [])
    assert len({look.model_copy(update={"legend": ""}) for look in looks.values()}) == len(names)
    assert looks == resolve(model, reversed(names), [])
    assert looks["tile-7"].legend == "Tile 7"


@pytest.mark.parametrize(
    ("name", "relative"), [("PineForest", "forest"), ("low_hills", "hill"), ("bog 2", "swamp")]
)
def test_a_known_word_suggests_the_look(name, relative):
    assert resolve(HexLook, [name], [])[name].pattern == artwork("looks")["hexes"][relative]["pattern"]


def test_overrides_change_only_their_keys_and_the_scenes_win():
    board = Board.from_arrays({"forest": np.ones((1, 1), bool), "Gg": np.ones((1, 1), bool)})
    own = {"hexes": {"forest": {"fill": "#111111", "legend": "Taiga"}, "Gg": {"like": "swamp"}}}
    svg = svg_text(Scene(replace(board, meta={"looks": own}), looks={"hexes": {"forest": {"fill": "#ABC"}}}))
    assert "#111111" not in svg
    assert all(part in svg for part in ("#aabbcc", "Taiga", "hexsim-spires", "hexsim-tufts", ">Gg<"))


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ({"fill": '#fff"/><script>'}, "hexes.x.fill: should be a colour"),
        ({"fill": "#fff\n"}, "should be a colour"),
        ({"colour": "url(#a)"}, "should be a colour"),
        ({"pattern": "peeks"}, "did you mean 'peaks'"),
        ({"like": "forrest"}, "did you mean 'forest'"),
        ({"color": "#fff"}, "did you mean 'colour'"),
        ({"size": float("nan")}, "hexes.x.size"),
    ],
)
def test_bad_looks_are_reported(look, message):
    report = Report("rules.toml")
    assert parse_looks({"hexes": {"x": look}}, report) is None
    assert message in str(report.problems[0])
    board = replace(Board.from_arrays({}, shape=(1, 1)), meta={"looks": {"hexes": {"x": look}}})
    with pytest.raises(InputError, match=re.escape("meta.looks.hexes.x")):
        svg_text(Scene(board))


@pytest.mark.parametrize("sight", [np.eye(3), *DICHROMATS])
def test_four_sides_stay_apart_for_colour_blind_players(sight):
    linear = (np.array([channels(colour) for colour in side_colours("abcd").values()]) / 255) ** 2.2
    seen = np.clip(linear @ np.transpose(sight), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 0.35


def test_a_side_has_its_chosen_colour_or_the_one_it_is_named_for():
    usual = list(side_colours("abc").values())
    assert side_colours(["blue", "rebels"]) == {"blue": usual[1], "rebels": usual[0]}
    red, other = side_colours(["axis", "red-army"])["red-army"], side_colours(["axis", "red-army"])["axis"]
    assert channels(red)[0] > 3 * max(channels(red)[1:])
    assert other == usual[1]  # vermilion would be too like it
    assert side_colours(["blue", "b"], {"blue": "#102030"})["blue"] == "#102030"
    assert len(set(side_colours(["blue-1", "blue-2"]).values())) == 2
    board = Board.from_arrays({}, shape=(1, 1))
    scene = Scene(
        board, sides=["a"], counters=[Counter("1", "a", "x", "1", "0101")], colours={"a": "#102030"}
    )
    assert svg_text(scene).count("#102030") >= 2  # the counter and the legend


def strokes_of(colour, **map):
    """The number of separate lines of a colour on a map."""
    board = sim.load({"rules": "war-of-the-suns", "sides": ["a"], "turns": 1, "map": map}).board
    return re.search(f'd="([^"]*)"[^>]*stroke="{colour}"', map_svg(Scene(board)))[1].count("M")


def test_a_stream_is_one_line_whether_it_runs_between_hexes_or_through_them():
    for stream in (["0101-0102-0103-0104-0105"], ["0101:SE", "0102:NE,SE", "0103:NE,SE"]):
        assert strokes_of("#5b9bc6", columns=3, rows=5, hexsides={"small-river": stream}) == 1


def test_a_channel_two_hexes_wide_has_no_rungs():
    wide = np.zeros((9, 4), bool)
    wide[:, 1:3] = True
    svg = map_svg(Scene(Board.from_arrays({"river": wide})))
    assert re.search('d="([^"]*)"[^>]*stroke="#7db4d6"', svg)[1].count("M") <= 3
