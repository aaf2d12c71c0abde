"""Which hexsides have which lines, decided for whole networks at once.

Lines in one ink, as a road and a railroad often are, are told apart by their strokes. A line seldom stops or
changes its kind, so each hexside's neighbours have a say. What that settles shows more of each stroke than
the examples do.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression

from sim.board.image import Floats
from sim.tracing.lines import Line
from sim.tracing.ridges import Plane
from sim.tracing.strokes import stroke_looks

# Evidence is in natural logarithms of odds.
_PER_MARGIN = 12
_GIVEN = 50
_HIDDEN = {"across": 1.5, "along": 6.0}  # against a line's running unseen under another
_SUREST_STROKE = 5
_PASSES, _LESSONS = 12, 3
_MOST_GUESSES = 1000
_SCRAP = 3  # hexsides
_STRETCH = 4  # for how many hexsides an example speaks, each way


def settled_margins(lines: Mapping[str, Line]) -> dict[str, Floats]:
    """Above 0 where each line seems to be; about 0.5 is sure."""
    margins: dict[str, Floats] = {}
    for names in _families(lines):
        family = [lines[name] for name in names]
        if len(family) > 1:
            odds = _told_apart(family)
        else:
            seen = _PER_MARGIN * _sifted(family[0], family[0].margins, family[0].paths)
            odds = _agreed(family, np.array([[0], [1]]), np.column_stack([0 * seen, seen]))
        margins |= dict(zip(names, odds.T / _PER_MARGIN, strict=True))
    return margins


def _families(lines: Mapping[str, Line]) -> Iterator[list[str]]:
    """Features are of a family if one is found on much of another."""

    def mistakes(line: Line, rival: Line) -> bool:
        own, theirs = line.examples & ~rival.examples, rival.examples & ~line.examples
        if line.strips is not rival.strips or not own.any() or not theirs.any():
            return False
        apart = np.where(line.margins > 0, np.abs(line.paths - rival.paths).mean(axis=1), np.inf)
        found = rival.examples | (rival.margins > 0)
        return bool((apart[theirs] < 5).mean() > 1 / 3 or (apart[found] < 2).mean() > 0.15)

    left = list(lines)
    while left:
        family = [left.pop(0)]
        for name in family:
            kin = [o for o in left if mistakes(lines[name], lines[o]) or mistakes(lines[o], lines[name])]
            family += kin
            left = [other for other in left if other not in kin]
        yield family


def _told_apart(family: Sequence[Line]) -> Floats:
    """`[hexside, line]`: the evidence for each."""
    strips, count = family[0].strips, len(family)
    examples = np.column_stack([line.examples for line in family])
    seen, paths = _two_paths(family)
    given = examples.sum(axis=1) > 0
    seen[given, 0] = seen[given, 0].clip(3)
    sides, ranks = np.nonzero(seen > (-6, -2))  # no neighbours could make a line of the rest
    looks, blank = stroke_looks(strips, sides, paths[sides, ranks], given[sides] & (ranks == 0))
    seen[sides[blank & (ranks > 0)], 1] = -_GIVEN  # the fringe of a line can look like the gaps in dashes

    # A state is the lines that a hexside has: none, one or two.
    pairs, alone = np.array(list(combinations(range(count), 2))).T, np.eye(count, dtype=int)
    states = np.vstack([0 * alone[0], alone, alone[pairs[0]] + alone[pairs[1]]])
    shown = 1 / (1 + np.exp(-seen[sides, ranks].clip(-20, 20)))
    crowded = seen[sides, 1] > 0
    taught = examples[sides] * (np.where(crowded, 0.2, 1) * np.where(ranks, shown, 1))[:, None]
    plain = (shown * ~crowded * (ranks == 0))[:, None]
    lone = examples & (seen[:, 1:] < 0)
    stretches = [family[0].joints.stretches(seen[:, 0] > 0, each, _STRETCH) for each in lone.T]
    guessed = np.column_stack(stretches)[sides] * plain
    for _ in range(_LESSONS):
        strokes = np.full((*seen.shape, count), -np.log(count))
        strokes[sides, ranks] = np.log(_chances(looks, taught, guessed) + np.exp(-_SUREST_STROKE))
        first, second = np.moveaxis(seen[..., None] + strokes, 1, 0)
        one = np.maximum(first + second.clip(0), second)
        two = np.maximum(first[:, pairs[0]] + second[:, pairs[1]], first[:, pairs[1]] + second[:, pairs[0]])
        two = np.maximum(two, one[:, pairs].max(axis=1) - _HIDDEN[strips.course])
        odds = _agreed(family, states, np.column_stack([0 * seen[:, 0], one, two]))
        only = (odds > 1) & ((odds > -0.5).sum(axis=1, keepdims=True) == 1)
        guessed = only[sides] * plain
    return odds


def _two_paths(family: Sequence[Line]) -> tuple[Floats, Plane]:
    """`[hexside, 2]`: the evidence for each strip's plainest line and for one beside it; and their paths."""
    each = np.arange(len(family[0].margins))

    def plainest(options: Sequence[tuple[Floats, Plane]]) -> tuple[Floats, Plane]:
        margins, paths = (np.array(part) for part in zip(*options, strict=True))
        return margins.max(axis=0), paths[margins.argmax(axis=0), each]

    margins, paths = plainest([(line.margins, line.paths) for line in family])
    others, beside = plainest([line.beside(paths) for line in family])
    margins = _sifted(family[0], margins, paths)
    others = np.minimum(others - 0.05, margins)
    if family[0].strips.course == "along":  # what lies beside a river is its other bank
        others[:] = -_GIVEN
    return _PER_MARGIN * np.column_stack([margins, others]), np.stack([paths, beside], axis=1)


def _sifted(line: Line, margins: Floats, paths: Plane) -> Floats:
    """Lettering passes for scraps of road. The scraps show what it looks like, and the long roads do not."""
    if line.strips.course == "along":
        return margins
    margins = line.joints.uncut(margins)
    sizes = line.joints.sizes(line.examples | (margins > 0))
    sides = np.flatnonzero(sizes)
    scraps = ((sizes <= _SCRAP) & ~line.examples)[sides]
    if scraps.sum() < 3 or np.median(sizes[line.examples]) <= _SCRAP:  # a ford is a scrap itself
        return margins
    strokes, _ = stroke_looks(line.strips, sides, paths[sides], line.examples[sides])
    looks = np.column_stack([strokes, 8 * margins[sides]])
    weights = np.where(scraps, 1 / (scraps.sum() + 10), 1 / (~scraps).sum())
    model = LogisticRegression(C=6, max_iter=300, tol=1e-3).fit(looks, scraps, weights)
    margins[sides] -= (2 * model.decision_function(looks)).clip(0, 6) / _PER_MARGIN
    return margins


def _chances(looks: Floats, taught: Floats, guessed: Floats) -> Floats:
    """`[stroke, line]`, from how much each stroke counts as an example of each line, and as a guess."""
    guessed = guessed * (np.arange(len(looks)) % (len(looks) // _MOST_GUESSES + 1) == 0)[:, None]
    weights = taught / taught.sum(axis=0) + 3 * guessed / (guessed.sum(axis=0) + 10)
    strokes, kinds = np.nonzero(weights)
    model = LogisticRegression(C=6, max_iter=300, tol=1e-3)
    model.fit(looks[strokes], kinds, weights[strokes, kinds])
    return np.asarray(model.predict_proba(looks))


def _agreed(family: Sequence[Line], states: Plane, evidence: Floats) -> Floats:
    """`[hexside, line]`, from the evidence for each state, by passing messages along the lines."""
    for number, line in enumerate(family):
        evidence = evidence + _GIVEN * np.outer(line.examples * 1 - line.refused, states[:, number])

    def odds_of(worth: Floats) -> Floats:
        return np.column_stack(
            [worth[:, has > 0].max(axis=1) - worth[:, has == 0].max(axis=1) for has in states.T]
        )

    joints, odds = family[0].joints, odds_of(evidence)
    costs = joints.costs(odds.max(axis=1) > 0)
    heard = np.zeros((len(family), len(odds), 2))
    for _ in range(_PASSES):
        for number in range(len(family)):
            urged = joints.urged(odds[:, number, None] - heard[number], costs)
            heard[number] = 0.3 * heard[number] + 0.7 * urged  # or messages would swing round loops
        odds = odds_of(evidence + heard.sum(axis=-1).T @ states.T)
    return odds
