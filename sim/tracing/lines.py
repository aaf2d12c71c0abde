"""Rivers, roads and the like, learnt from a few examples and perhaps no counter-examples.

The examples show which inks a line has. A hexside has the line if a path of them runs through its strip.
"""

from dataclasses import dataclass, replace

import numpy as np

from sim.board.image import Floats
from sim.tracing.artwork import Palette
from sim.tracing.joints import Joints, Mask
from sim.tracing.ridges import Plane
from sim.tracing.strips import Strips

_ROUNDS = 5
_FAINT = 15  # a look that differs this little from its surroundings is as likely to be ground as line
_SAME_INK, _SAME_COLOUR = 13, 8
_ELSEWHERE = {
    "along": 0.3,
    "across": 0.1,
}  # trust in colour alone; lettering often has a road's, but not a river's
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
    refused: Mask
    margins: Floats
    paths: Plane
    clearness: float
    worth: Floats
    scale: tuple[float, float]

    def beside(self, taken: Plane) -> tuple[Floats, Plane]:
        """The margins and the paths of a second line, clear of those taken."""
        scores, paths = self.strips.best_paths(self.worth, taken)
        return (scores - self.scale[0]) / self.scale[1] - _THRESHOLD, paths


def learn_line(strips: Strips, joints: Joints, examples: Mask, refused: Mask) -> Line:
    def pooled(codes: Plane, width: float) -> Floats:
        shares: Floats = strips.palette.shares(codes.reshape(1, -1), width)[0]
        return shares

    def unusual(palette: Palette) -> Floats:
        """What nearly every example has more of than the map at large."""
        usual = palette.shares(strips.codes[:: len(strips.codes) // 4000 + 1].reshape(1, -1), _WIDE)
        own = palette.shares(strips.codes[examples], _WIDE)
        return np.asarray(np.quantile(np.log((own + 1e-3) / (usual + 1e-3)), 0.3, axis=0))

    # The ink is unusual, and stands out. So does the ground just beside it, but that has a usual colour.
    looks = strips.palette.looks
    worth = (unusual(strips.palette) + unusual(replace(strips.palette, looks=looks[:, :3]))) / 2
    contrast = np.linalg.norm(looks[:, 3:6], axis=1)
    stands_out = contrast / (contrast + _FAINT)
    worth += 2 * np.log(stands_out + 0.02)
    tangles, followed = np.zeros((2, len(examples)), bool)
    for learnt in range(_ROUNDS):
        scores, paths = strips.best_paths(worth)
        codes = strips.on(paths)
        ink = strips.colour(codes)
        unlike = _shores(strips, ink, examples) if strips.course == "along" else _other_inks(ink, examples)
        barred = (refused | unlike) & ~examples
        low, span = _scale(scores, examples, barred, trusting=learnt > 0)
        levels = (scores - low) / span
        found = (levels > _THRESHOLD) & ~barred
        tangles |= joints.tangled(found) & ~examples
        found = examples | (found & ~tangles)
        if learnt > 1:  # where a line seems to stop, it may only have entered ground that no example shows
            leads = joints.leads(found | followed, np.where(refused | tangles, 0, levels))
            followed |= (leads > _LEAD) & (levels > _WORTH_FOLLOWING)
        barred &= ~followed
        taken = examples | (found & (levels > _SURELY_WITH) & (learnt > 0))
        left = ((levels < _WITHOUT) | barred | tangles) & ~examples & ~followed
        if not left.any() or learnt == _ROUNDS - 1:
            break
        inked = 0.3 * pooled(codes[examples], _WIDE) + 0.7 * pooled(codes[taken], _NARROW)
        core = np.median(looks[codes[taken], :3], axis=(0, 1))
        # On other ground the line has the same colour, and stands out in another way.
        elsewhere = stands_out * np.exp(-((looks[:, :3] - core) ** 2).sum(axis=1) / (2 * _SAME_COLOUR**2))
        inked = inked + _ELSEWHERE[strips.course] * elsewhere / (elsewhere.sum() + 1)
        bare = pooled(codes[left], _NARROW)
        if followed.any():
            inked = inked + min(0.3, 0.03 * followed.sum()) * pooled(codes[followed], _WIDE)
        for mistaken in filter(np.any, (refused, tangles)):
            bare = bare + min(0.3, 0.05 * mistaken.sum()) * pooled(codes[mistaken], _NARROW)
        worth = np.log((inked + 6e-4) / (bare + 2e-3)).clip(-2, 4)
    clearness = float(np.quantile(scores[examples], 0.25) - np.median(scores))
    margins = np.where(barred, -1, levels - _THRESHOLD)
    return Line(strips, joints, examples, refused & ~examples, margins, paths, clearness, worth, (low, span))


def _scale(scores: Floats, examples: Mask, barred: Mask, trusting: bool) -> tuple[float, float]:
    """The usual score without the line, and how much higher it is with it."""
    given = high = np.median(scores[examples])
    low = np.quantile(scores, 0.3)
    for _ in range(5):
        above = scores >= low + _THRESHOLD * (high - low)
        if not above.all():
            low = np.median(scores[~above])
        if trusting:  # the examples score better than their like, since the inks were learnt from them
            high = 0.3 * given + 0.7 * np.median(scores[(above & ~barred) | examples])
    return float(low), float(high - low) if high - low > 0.2 else np.inf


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
