"""Filling in a map from five examples of each feature."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from sim.board import Board
from sim.formats.images import read_scan
from sim.formats.mapfile import read_map, write_map
from sim.tracing.filling import filled_in
from sim.tracing.opening import board_from_picture
from sim.tracing.suggesting import Suggester
from tests.shared_data import DATA, needs_data
from tests.tracing.scans import bundled, scanned


def five(layer, seed=0):
    chosen = np.zeros(layer.size, bool)
    chosen[np.random.default_rng(seed).choice(np.flatnonzero(layer), 5, replace=False)] = True
    return chosen.reshape(layer.shape)


def examples_of(truth, terrain, hexsides):
    layers = {name: truth.terrain[name] for name in terrain}
    layers["clear"] = truth.present & ~np.any(list(truth.terrain.values()), axis=0)
    alone = sum(layer.astype(int) for layer in truth.terrain.values()) < 2
    return replace(
        truth,
        terrain={name: five(layer & alone) for name, layer in layers.items()},
        hexsides={name: five(truth.hexsides[name]) for name in hexsides},
        two_sided=frozenset(),
    )


def share_right(found, truth):
    return np.all([layer == truth.terrain[name] for name, layer in found.terrain.items()], axis=0).mean()


def precision_and_recall(found, truth, name):
    real, seen = truth.hexsides[name] | truth.mirrored(truth.hexsides[name]), found.hexsides[name]
    return (real & seen).sum() / seen.sum(), (real & seen).sum() / real.sum()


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
    path, facts = DATA / "scans" / "waterloo.jpg", json.loads((DATA / "scans" / "truth.json").read_text())
    scan, facts = read_scan(path), facts[path.name]
    board = board_from_picture(path, scan)
    terrain = {name: np.zeros(board.grid.shape, bool) for name in ("town", "stream")}
    hexsides = {name: np.zeros_like(board.has_neighbour) for name in ("river", "road")}
    for name, layer in terrain.items():
        layer[tuple(np.transpose(facts[name])[::-1])] = True
    for name, layer in hexsides.items():
        for (column, row), other in facts[name]:
            layer[row, column, board.grid.direction((row, column), other[::-1])] = True
    truth = replace(board, terrain=terrain, hexsides=hexsides)
    examples = examples_of(truth, terrain, hexsides)
    found = filled_in(examples, Suggester(scan, examples).suggest(examples, "clear"))
    assert share_right(found, truth) > 0.93
    assert (
        min(*precision_and_recall(found, truth, "river"), *precision_and_recall(found, truth, "road")) > 0.9
    )
