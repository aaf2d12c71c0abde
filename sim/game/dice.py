"""Dice as a specified function of seed, stream and counter, the same on every machine and release."""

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
