"""Each hex's terrain, learnt from a few examples."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from sim.board.board import Layer
from sim.board.image import Floats
from sim.tracing.artwork import Artwork
from sim.tracing.placing import outline

# How far out each part of a hex reaches, and its weight. Symbols stand in the middle.
_PARTS = ((0.88, 1), (0.5, 0.7), (0.22, 0.3))
_LOOKS = 100
_DOUBTFUL = 6  # a lead this small is often wrong, since learning from guesses breeds confidence
_GUESS = 0.08  # how much a guess counts, beside an example


def hex_looks(art: Artwork) -> Floats:
    """`[row, column, n]`: how much of each colour and texture each part of each hex has."""
    line = np.linspace(-0.55, 0.55, 34, dtype=np.float32)
    points = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    corners = outline(art.grid.kind)
    towards = 2 * points @ (corners + np.roll(corners, 1, axis=0)).T
    depth, nearest = towards.max(axis=1), towards.argmax(axis=1)
    inside = depth < _PARTS[0][0]
    depth, nearest = depth[inside], nearest[inside]
    parts = []
    for palette, width, weight in ((art.colours, 3, 1), (art.textures, 0.4, 0.7)):
        codes = art.at(palette.codes, points[inside]).reshape(art.centres[..., 0].size, -1)
        shares = [(share, palette.shares(codes[:, depth < reach], width)) for reach, share in _PARTS]
        # A road or a name crosses only some of a hex's wedges, so their median shows the ground beneath.
        wedges = [(nearest == side) & (depth > _PARTS[-1][0]) for side in range(len(corners))]
        shares.append((1, np.median([palette.shares(codes[:, wedge], width) for wedge in wedges], axis=0)))
        # The root makes a little of an ink count nearly as much as a lot.
        parts += [weight * share * (part + 1e-4) ** 0.25 for share, part in shares]
    looks = np.concatenate(parts, axis=1)
    looks = (looks - looks.mean(axis=0)) / np.sqrt(looks.std(axis=0) + 0.01)
    # Whatever varies most, such as decorative woods, would otherwise drown the small symbols.
    variances, axes = np.linalg.eigh(looks.T @ looks / len(looks))
    looks = looks @ (axes / np.sqrt(np.abs(variances) + 0.035 * variances.sum() + 1e-9))[:, -_LOOKS:]
    return np.reshape(looks / (np.sqrt((looks**2).sum(axis=1).mean()) + 1e-9), (*art.grid.shape, -1))


def suggest_terrain(
    looks: Floats, present: Layer, examples: Mapping[str, Layer], ground: str
) -> tuple[dict[str, Layer], Floats]:
    """Each feature's hexes among those that are not examples, and each hex's doubt, from 0 to 1."""
    examples = {name: layer[present] for name, layer in examples.items() if layer[present].any()}
    given = np.any([np.zeros(present.sum(), bool), *examples.values()], axis=0)
    found, doubt = {}, np.zeros(present.shape)
    for rank, group in enumerate(_exclusive_groups(examples, ground)):
        kinds = np.full(len(given), -1)
        if rank:
            kinds[given] = len(group)
        for number, name in enumerate(group):
            kinds[examples[name]] = number
        if given.all() or len(np.unique(kinds[kinds >= 0])) < 2:
            continue
        odds = _odds(looks[present], kinds)
        second, first = np.sort(odds, axis=1)[:, -2:].T
        doubt[present] = np.maximum(doubt[present], 0.5 ** ((first - second) / _DOUBTFUL) * ~given)
        for number, name in enumerate(group):
            found[name] = np.zeros(present.shape, bool)
            found[name][present] = (odds.argmax(axis=1) == number) & ~given
    return found, doubt


def _exclusive_groups(examples: Mapping[str, Layer], ground: str) -> list[list[str]]:
    """Features that share an example, as a town and its woods do, are learnt apart."""
    shared = {
        name: sum((layer & other).any() for other in examples.values()) for name, layer in examples.items()
    }
    groups: list[list[str]] = []
    for name in sorted(examples, key=lambda name: (name != ground, shared[name], -examples[name].sum())):
        free = (
            group for group in groups if not any((examples[name] & examples[other]).any() for other in group)
        )
        if group := next(free, None):
            group.append(name)
        else:
            groups.append([name])
    return groups


def _odds(looks: Floats, kinds: NDArray[np.int64]) -> Floats:
    """`[hex, kind]`, as logarithms. It learns again from its own guesses, which vary more than examples."""
    known = kinds >= 0
    model = LogisticRegression(C=50, max_iter=300, tol=1e-3)
    first = chances = model.fit(looks[known], kinds[known]).predict_proba(looks)
    for _ in range(3):  # the examples do not tell how common each kind is, but the guesses do
        chances = first * np.sqrt(chances.mean(axis=0) / np.bincount(kinds[known]))
        chances /= chances.sum(axis=1, keepdims=True)
    given, from_examples = np.eye(chances.shape[1])[kinds[known]], np.log(chances + 1e-9)
    for _ in range(4):  # the guesses show how hexes of one kind differ, which is then discounted
        chances[known] = given
        weights = chances**2 * (np.where(known, 1, _GUESS) / (chances**2).sum(axis=1))[:, None]
        totals = weights.sum(axis=0)
        means = weights.T @ looks / totals[:, None]
        spread = ((looks.T * weights.sum(axis=1)) @ looks - (means.T * totals) @ means) / totals.sum()
        ways = np.linalg.solve(spread + (0.005 * np.trace(spread) + 1e-6) * np.eye(len(spread)), means.T)
        fits = looks @ ways - (means.T * ways).sum(axis=0) / 2
        odds = fits / 1.5 + from_examples / 2 + np.log(chances.mean(axis=0))
        chances = np.exp(odds - np.logaddexp.reduce(odds, axis=1, keepdims=True))
    return np.asarray(odds)
