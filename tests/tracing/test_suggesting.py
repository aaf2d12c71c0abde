"""Filling in a map from five examples of each feature."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sim.board import Board
from sim.formats.mapfile import read_map, write_map
from sim.tracing.filling import filled_in
from sim.tracing.joints import Joints
from sim.tracing.suggesting import Suggester
from tests.shared_data import needs_data
from tests.tracing.painter import painted
from tests.tracing.scans import bundled, scanned
from tests.tracing.scoring import examples_of, five, precision_and_recall, share_right, waterloo
from tests.tracing.worn import WornSheet


def test_the_command_fills_in_a_busy_map(hexsim):
    hexsim("map generate --rules war-of-the-suns --size 26x20 --seed 4 --grid pointy --out truth.toml")
    scan, truth = scanned(read_map("truth.toml"), pitch=56, degrees=1)
    scan.pixels.save("scan.jpg", quality=85)
    truth = replace(truth, image=replace(truth.image, path=Path("scan.jpg").absolute()))
    lines = ["small-river", "big-river", "road", "railroad"]
    examples = examples_of(
        truth, ["sea", "mountain-1", "mountain-2", "mountain-top", "desert", "swamp"], lines
    )
    write_map(examples, "examples.toml")
    answer = hexsim("map suggest examples.toml --out map.toml --json").json
    found = read_map("map.toml")
    assert share_right(found, truth) > 0.93
    for name in lines:
        assert min(precision_and_recall(found, truth, name)) > 0.88, name
    assert all((found.terrain[name] >= examples.terrain[name]).all() for name in found.terrain)
    given = np.any(list(examples.terrain.values()), axis=0)
    assert len(answer["doubtful"]) == 12 and not any(given[found.index(hex)] for hex in answer["doubtful"])


def test_a_feature_that_shares_hexes_and_one_that_faces_a_way():
    random = np.random.default_rng(1)
    woods, town = random.random((2, 12, 16)) < np.reshape((0.4, 0.15), (2, 1, 1))
    slope = random.random((12, 16, 6)) < 0.03
    drawn = Board.from_arrays({"woods": woods, "city": town}, {"slope": slope})
    scan, truth = scanned(drawn)
    known = five(woods & town) | five(woods & ~town) | five(~woods & town) | five(~woods & ~town)
    terrain = {"woods": woods & known, "city": town & known, "clear": ~woods & ~town & known}
    examples = replace(truth, terrain=terrain, hexsides={"slope": five(truth.hexsides["slope"])})
    found = filled_in(examples, Suggester(scan, examples).suggest(examples, "clear"))
    assert share_right(found, truth) > 0.95
    real, seen = truth.hexsides["slope"], found.hexsides["slope"]
    assert (real & seen).sum() > 0.8 * max(real.sum(), seen.sum())


def test_a_river_is_followed_into_ground_that_no_example_shows():
    scan, truth, _ = painted(19, busy=False, columns=18, rows=14, pitch=48)
    wooded = truth.terrain["woods"][..., None] & truth.has_neighbour
    hidden = truth.hexsides["river"] & (wooded | truth.mirrored(wooded))
    examples = replace(truth, terrain={}, hexsides={"river": five(truth.hexsides["river"] & ~hidden)})
    found = filled_in(examples, Suggester(scan, examples).suggest(examples, "clear"))
    assert min(precision_and_recall(found, truth, "river")) > 0.95
    assert found.hexsides["river"][hidden].mean() > 0.9


@pytest.mark.parametrize("routes", [("solid", "ties"), ("solid", "dashes")], ids="-".join)
def test_roads_and_railroads_in_one_ink(routes):
    kind = type("OneInk", (WornSheet,), {"ROUTES": (routes,)})
    scan, truth, _ = painted(11, busy=False, columns=20, rows=14, pitch=84, kind=kind)
    examples = replace(examples_of(truth, [], ["road", "railroad"]), terrain={})
    found = filled_in(examples, Suggester(scan, examples).suggest(examples, "clear"))
    for name in examples.hexsides:
        assert min(precision_and_recall(found, truth, name)) > 0.8, name


@pytest.mark.parametrize("course", ["along", "across"])
def test_a_gap_is_closed_and_a_speck_dropped(course):
    board = Board.from_arrays({}, shape=(9, 9))
    sides = board.has_neighbour[..., :3]
    layer = np.zeros_like(board.has_neighbour)
    if course == "across":
        layer[:, 4, 0] = True
    else:
        layer[:, 4, 1:3] = True
    line, joints = layer[..., :3][sides], Joints(board, sides, course)
    seen = np.where(line, 5.0, -5.0)
    seen[np.flatnonzero(line)[3]] = -2
    layer[:] = False
    layer[4, 1, 0] = True
    seen[layer[..., :3][sides]] = 2
    urged = joints.urged(np.column_stack([seen, seen]), joints.costs(line))
    assert np.array_equal(seen + urged.sum(axis=1) > 0, line)


def test_what_is_missing_is_named(hexsim):
    write_map(bundled("empire-duel"), "plain.toml")
    assert "no picture" in hexsim("map suggest plain.toml --out out.toml", exits=2).err
    start = 'format = 1\ncolumns = 3\nrows = 3\n[image]\nfile = "gone.png"\n'
    start += "origin = [9, 9]\nacross = [52, 0]\ndown = [0, 60]\n[hexes]\nwoods = ['0101']\n"
    Path("map.toml").write_text(start)
    assert "too few examples" in hexsim("map suggest map.toml --out out.toml", exits=2).err
    Path("map.toml").write_text(start + "clear = ['0202']")
    assert "gone.png" in hexsim("map suggest map.toml --out out.toml", exits=2).err


@needs_data
def test_a_published_map():
    scan, truth = waterloo()
    examples = examples_of(truth, truth.terrain, truth.hexsides)
    found = filled_in(examples, Suggester(scan, examples).suggest(examples, "clear"))
    assert share_right(found, truth) > 0.93
    assert (
        min(*precision_and_recall(found, truth, "river"), *precision_and_recall(found, truth, "road")) > 0.9
    )
