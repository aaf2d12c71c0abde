"""Dice as a specified function of seed, stream and counter, the same on every machine and release."""

from collections.abc import Sequence

from sim.core.errors import InputError

_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
COMBAT, GUESSING = 0, 1


def _mix(value: int) -> int:
    """SplitMix64's finaliser."""
    value &= _MASK
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    value = (value ^ value >> 27) * 0x94D049BB133111EB & _MASK
    return value ^ value >> 31


def die(seed: int, stream: int, counter: int, faces: int) -> int:
    """From 1 to `faces`. The remainder's bias, under faces / 2**64, is far below any study's notice."""
    return _mix(_mix(seed + (stream + 1) * _GOLDEN) + (counter + 1) * _GOLDEN) % faces + 1


class Dice:
    """A game's dice, from the number `rolled` so far. The `given` faces come up first, in their place."""

    __slots__ = ("given", "rolled", "seed", "thrown")

    def __init__(self, seed: int, rolled: int = 0, given: Sequence[int] = ()) -> None:
        self.seed, self.rolled, self.given = seed, rolled, given
        self.thrown: list[int] = []

    def roll(self, faces: int, dice: int = 1) -> int:
        for _ in range(dice):
            is_given = len(self.thrown) < len(self.given)
            face = self.given[len(self.thrown)] if is_given else die(self.seed, COMBAT, self.rolled, faces)
            if face > faces:
                raise InputError.of(f"this die has {faces} faces, and cannot show {face}", place="rolls")
            self.rolled += 1
            self.thrown.append(face)
        return sum(self.thrown[-dice:])
