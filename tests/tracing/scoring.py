"""Choosing examples from a map whose terrain is known, and scoring what is suggested from them."""

import json
from dataclasses import replace

import numpy as np

from sim.formats.images import read_scan
from sim.tracing.opening import board_from_picture
from tests.shared_data import DATA


def five(layer, seed=0):
    chosen = np.zeros(layer.size, bool)
    chosen[np.random.default_rng(seed).choice(np.flatnonzero(layer), 5, replace=False)] = True
    return chosen.reshape(layer.shape)


def examples_of(truth, terrain, hexsides, seed=0):
    layers = {name: truth.terrain[name] for name in terrain}
    layers["clear"] = truth.present & ~np.any(list(truth.terrain.values()), axis=0)
    alone = sum(layer.astype(int) for layer in truth.terrain.values()) < 2
    return replace(
        truth,
        terrain={name: five(layer & alone, seed) for name, layer in layers.items()},
        hexsides={name: five(truth.hexsides[name], seed) for name in hexsides},
        two_sided=frozenset(),
    )


def share_right(found, truth):
    return np.all([layer == truth.terrain[name] for name, layer in found.terrain.items()], axis=0).mean()


def precision_and_recall(found, truth, name):
    real, seen = truth.hexsides[name] | truth.mirrored(truth.hexsides[name]), found.hexsides[name]
    return (real & seen).sum() / seen.sum(), (real & seen).sum() / real.sum()


def waterloo():
    """A published map's picture, and its board."""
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
    return scan, replace(board, terrain=terrain, hexsides=hexsides)
