"""Spreading over bitboards, which hold 64 consecutive cells in each word.

A step in one direction is the same shift for every cell, so a word takes 64 steps at once. Boards have
spare words at both ends, so that a shift always lands inside them.
"""

import numpy as np

from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes

# The rows of the working array.
_REACHED = 0
_EXITS = 1  # cells that may be left
_LEFT = 2  # reached cells whose steps have been taken
_LISTED = 3  # whether the word is in the list for the next round
_WORDS, _NEXT_WORDS, _MOVING, ROWS = range(4, 8)

UNLIMITED = -1
_WORTH_A_SWEEP = 8  # Sweeps go on while one word in this many has work in it.


@kernel(
    reads(np.uint64, 2), reads(np.int64), *[INTEGER] * 3,
    *[reads(np.uint64)] * 3, INTEGER, writes(np.uint64, 2), writes(np.uint64),
)  # fmt: skip
def spread_bits(
    steps: Array, offsets: Array, up: int, down: int, spare: int,
    seeds: Array, blocked: Array, dead_ends: Array, limit: int, boards: Array, reached: Array,
) -> None:  # fmt: skip
    """Fill `reached`. `steps` is `[word, direction]` of the open steps.

    `up` and `down` are the directions that lead to the next and to the previous cell.
    """
    if not len(seeds) == len(blocked) == len(dead_ends) == len(reached):
        raise ValueError("a set of cells does not fit the grid")
    for row in range(_LISTED + 1):
        for word in range(boards.shape[1]):
            boards[row, word] = 0
    for word in range(len(reached)):
        boards[_REACHED, index(spare + word)] = seeds[word]
        # A blocked cell is searched as a dead end, and struck out afterwards.
        boards[_EXITS, index(spare + word)] = seeds[word] | ~(blocked[word] | dead_ends[word])
    _grow(steps, offsets, up, down, limit, boards)
    for word in range(len(reached)):
        reached[word] = boards[_REACHED, index(spare + word)] & (seeds[word] | ~blocked[word])


@helper
def _grow(steps: Array, offsets: Array, up: int, down: int, limit: int, boards: Array) -> None:
    waiting = len(steps)
    while limit == UNLIMITED and waiting * _WORTH_A_SWEEP > len(steps):
        waiting = _sweep_both_ways(steps, offsets, up, down, boards)
    if not waiting:
        return
    # What is left is thin or winding: visit only the words that changed in the round before.
    listed = whole(0)
    for word in range(len(steps)):
        listed = _list_if_waiting(boards, word, listed)
    rounds = 0
    while listed and rounds != limit:
        listed = _round(steps, offsets, up, down, limit == UNLIMITED, boards, listed)
        rounds += 1


@helper
def _sweep_both_ways(steps: Array, offsets: Array, up: int, down: int, boards: Array) -> int:
    """Carry the spread across open country in one pass each way. Return how many words still wait."""
    for word, onwards in ((whole(1), whole(1)), (len(steps) - 2, whole(-1))):
        while 0 < word < len(steps) - 1:
            if _waiting(boards, word):
                _take_steps(steps, offsets, boards, word, _leave(steps, up, down, True, boards, word))
                if _waiting(boards, word - onwards):  # Finish this line before the next.
                    word -= 2 * onwards
            word += onwards
    waiting = 0
    for word in range(len(steps)):
        waiting += _waiting(boards, word) != 0
    return waiting


@helper
def _round(steps: Array, offsets: Array, up: int, down: int, run: bool, boards: Array, count: int) -> int:
    """Step from all that waits in the listed words, and list the words for the next round."""
    for place in range(count):
        word = whole(boards[_NEXT_WORDS, place])
        boards[_WORDS, place], boards[_LISTED, index(word)] = word, 0
        boards[_MOVING, place] = _leave(steps, up, down, run, boards, word)
    listed = whole(0)
    for place in range(count):
        word = whole(boards[_WORDS, place])
        _take_steps(steps, offsets, boards, word, boards[_MOVING, place])
        for direction in range(len(offsets)):
            if boards[_MOVING, place] & steps[index(word), direction]:
                listed = _list_if_waiting(boards, word + (offsets[direction] >> 6), listed)
                listed = _list_if_waiting(boards, word + (offsets[direction] >> 6) + 1, listed)
    return listed


@helper
def _waiting(boards: Array, word: int) -> int:
    """The cells of a word that are reached and have yet to be left."""
    bits: int = boards[_REACHED, index(word)] & boards[_EXITS, index(word)] & ~boards[_LEFT, index(word)]
    return bits


@helper
def _list_if_waiting(boards: Array, word: int, listed: int) -> int:
    waiting = bool(_waiting(boards, word))
    boards[_NEXT_WORDS, index(listed)] = word
    listed += waiting > bool(boards[_LISTED, index(word)])
    boards[_LISTED, index(word)] = waiting
    return listed


@helper
def _leave(steps: Array, up: int, down: int, run: bool, boards: Array, word: int) -> int:
    """Mark a word's waiting cells as left and return them; with `run`, also all they reach along it."""
    moving, exits = _waiting(boards, word), boards[_EXITS, index(word)]
    if run:
        rising, falling = steps[index(word), index(up)] & exits, steps[index(word), index(down)] & exits
        moving |= ((moving & rising) + rising) ^ rising  # The carry runs up each unbroken row of steps.
        for power in range(6):  # Nothing carries downwards, so double the stride instead.
            moving |= (moving & falling) >> (1 << power)
            falling &= falling << (1 << power)
        boards[_REACHED, index(word)] |= moving
        moving &= exits
    boards[_LEFT, index(word)] |= moving
    return moving


@helper
def _take_steps(steps: Array, offsets: Array, boards: Array, word: int, moving: int) -> None:
    for direction in range(6):  # Constant bounds let the compiler unroll.
        _take_step(boards, word, offsets[direction], moving & steps[index(word), direction])
    if len(offsets) == 8:
        for direction in range(6, 8):
            _take_step(boards, word, offsets[direction], moving & steps[index(word), direction])


@helper
def _take_step(boards: Array, word: int, offset: int, bits: int) -> None:
    target, shift = word + (offset >> 6), index(offset & 63)
    boards[_REACHED, index(target)] |= bits << shift
    boards[_REACHED, index(target + 1)] |= bits >> index(1) >> (index(63) - shift)
