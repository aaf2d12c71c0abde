"""Rivers, roads and the like, learnt from a few examples and perhaps no counter-examples.

The examples show which inks a line has. A hexside has the line if a path of them runs through its strip.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from sim.board.image import Floats
from sim.tracing.joints import Joints, Mask
from sim.tracing.ridges import Plane
from sim.tracing.strips import Strips

_ROUNDS = 5
_FAINT = 15  # a look that differs this little from its surroundings is as likely to be ground as line
_SAME_INK = 13
_WIDE, _NARROW = 5.5, 3  # how far a look stands for those like it, given few pixels and given many
# On a scale from the usual hexside without the line, 0, to the usual one with it, 1:
_WITHOUT, _THRESHOLD, _SURELY_WITH = 0.5, 0.55, 0.8
_WORTH_FOLLOWING, _LEAD = 0.2, 0.25


@dataclass(frozen=True, eq=False)
class Line:
    """`margins` are above 0 where the line seems to be; about 0.5 is sure. `clearness` compares courses."""

    strips: Strips
    joints: Joints
    examples: Mask
    margins: Floats
    paths: Plane
    clearness: float


def learn_line(strips: Strips, joints: Joints, examples: Mask, refused: Mask) -> Line:
    def pooled(codes: Plane, width: float) -> Floats:
        shares: Floats = strips.palette.shares(codes.reshape(1, -1), width)[0]
        return shares

    usual = pooled(strips.codes[:: len(strips.codes) // 4000 + 1], _WIDE)
    own = strips.palette.shares(strips.codes[examples], _WIDE)
    # The ink is what nearly every example has more of than the map at large, and stands out.
    worth = np.quantile(np.log((own + 1e-3) / (usual + 1e-3)), 0.3, axis=0)
    contrast = np.linalg.norm(strips.palette.looks[:, 3:6], axis=1)
    worth += 2 * np.log(contrast / (contrast + _FAINT) + 0.02)
    tangles, followed = np.zeros((2, len(examples)), bool)
    for learnt in range(_ROUNDS):
        scores, paths = strips.best_paths(worth)
        codes = strips.on(paths)
        ink = strips.colour(codes)
        unlike = _shores(strips, ink, examples) if strips.course == "along" else _other_inks(ink, examples)
        barred = (refused | unlike) & ~examples
        levels = _levels(scores, examples, barred, trusting=learnt > 0)
        found = (levels > _THRESHOLD) & ~barred
        tangles |= joints.tangled(found) & ~examples
        found = examples | (found & ~tangles)
        if learnt > 1:  # where a line seems to stop, it may only have entered ground that no example shows
            leads = joints.leads(found | followed, np.where(refused | tangles, 0, levels))
            followed |= (leads > _LEAD) & (levels > _WORTH_FOLLOWING)
        barred &= ~followed
        taken = examples | (found & (levels > _SURELY_WITH) & (learnt > 0))
        left = ((levels < _WITHOUT) | barred | tangles) & ~examples & ~followed
        if not left.any():
            break
        inked = 0.3 * pooled(codes[examples], _WIDE) + 0.7 * pooled(codes[taken], _NARROW)
        bare = pooled(codes[left], _NARROW)
        if followed.any():
            inked = inked + min(0.3, 0.03 * followed.sum()) * pooled(codes[followed], _WIDE)
        for mistaken in filter(np.any, (refused, tangles)):
            bare = bare + min(0.3, 0.05 * mistaken.sum()) * pooled(codes[mistaken], _NARROW)
        worth = np.log((inked + 6e-4) / (bare + 2e-3)).clip(-2, 4)
    clearness = float(np.quantile(scores[examples], 0.25) - np.median(scores))
    return Line(strips, joints, examples, np.where(barred, -1, levels - _THRESHOLD), paths, clearness)


def _levels(scores: Floats, examples: Mask, barred: Mask, trusting: bool) -> Floats:
    given = high = np.median(scores[examples])
    low = np.quantile(scores, 0.3)
    for _ in range(5):
        above = scores >= low + _THRESHOLD * (high - low)
        if not above.all():
            low = np.median(scores[~above])
        if trusting:  # the examples score better than their like, since the inks were learnt from them
            high = 0.3 * given + 0.7 * np.median(scores[(above & ~barred) | examples])
    levels: Floats = (scores - low) / (high - low) if high - low > 0.2 else np.zeros_like(scores)
    return levels


def _other_inks(ink: Floats, examples: Mask) -> Mask:
    """Far in colour from the examples, of which an odd one may have a second line over it."""
    apart = np.linalg.norm(ink - np.median(ink[examples], axis=0), axis=1)
    far = apart > max(_SAME_INK, 2 * np.median(apart[examples]))
    like_odd = (np.linalg.norm(ink[:, None] - ink[examples & far][:50], axis=-1) < _SAME_INK / 2).sum(
        axis=1
    ) > 1
    return np.asarray(far & ~like_odd)


def _shores(strips: Strips, ink: Floats, examples: Mask) -> Mask:
    """A coast has a river's ink, but stands out from only one of its banks, or from neither."""
    contrasts = ink[:, None] - strips.banks
    usual = np.median(contrasts[examples].reshape(-1, 3), axis=0)
    least = (contrasts @ usual).min(axis=1) / (usual @ usual + 1e-6)
    return np.asarray(least < min(0.5, np.quantile(least[examples], 0.3) - 0.1))


def told_apart(line: Line, rival: Line) -> Floats:
    """The line's margins, less where it has mistaken a rival of similar ink, as a road for a railroad."""
    own, theirs = line.examples & ~rival.examples, rival.examples & ~line.examples
    if (
        line.strips is not rival.strips
        or not own.any()
        or 3 * (line.margins[theirs] > 0).sum() <= theirs.sum()
    ):
        return line.margins
    disputed = (
        (line.margins > 0) & (np.abs(line.paths - rival.paths).mean(axis=1) < 5) & (rival.margins > -0.2)
    )
    used = disputed | own | theirs
    sections = _cross_sections(line, used)
    kinds, known = own[used], (own | theirs)[used]
    model = LogisticRegression(C=30, class_weight="balanced", max_iter=300).fit(sections[known], kinds[known])
    margins = line.margins.copy()
    margins[used] = np.minimum(margins[used], model.predict_proba(sections)[:, 1] - 0.5)
    return np.where(disputed, margins, line.margins)


def _cross_sections(line: Line, used: Mask) -> Floats:
    """The inks on a path, and how much of the line is left at each distance from it."""
    strips = line.strips
    middle = strips.on(line.paths)[used]
    inks = np.sqrt(strips.palette.shares(middle, _NARROW))
    colour = strips.colour(middle)
    fading = [
        sum(
            np.linalg.norm(strips.colour(strips.on(line.paths, way * aside)[used]) - colour, axis=1)
            for way in (-1, 1)
        )
        for aside in (1, 2, 3, 5)
    ]
    widths = np.column_stack(fading) / (np.max(fading, axis=0)[:, None] + 1)
    return np.column_stack([inks, colour / 30, widths])
