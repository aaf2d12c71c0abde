"""Spreading over bitboards, which hold 64 consecutive cells in each word.

A step in one direction is the same shift for every cell, so a word takes 64 steps at once. Boards have
spare words at both ends, so that a shift always lands inside them.
"""

import numpy as np

from sim.paths.compiling import INTEGER, Array, helper, index, kernel, reads, whole, writes

# The rows of the working array.
REACHED = 0
EXITS = 1  # cells that may be left
_LEFT = 2  # reached cells whose steps have been taken
_LISTED = 3  # whether the word is in the list for the next round
_WORDS, _NEXT_WORDS, _MOVING, ROWS = range(4, 8)

UNLIMITED = -1
_ONE, _TOP = np.uint64(1), np.uint64(63)
_WORTH_A_SWEEP = 8  # Sweeps go on while one word in this many has work in it.
_RUSH_DOUBLINGS = 2  # More would cost more than leaving the odd long run for later.


@kernel(
    reads(np.uint64, 2), reads(np.int64), INTEGER,
    *[reads(np.uint64)] * 3, INTEGER, writes(np.uint64, 2), writes(np.uint64),
)  # fmt: skip
def spread_bits(
    steps: Array, offsets: Array, spare: int,
    seeds: Array, blocked: Array, dead_ends: Array, limit: int, boards: Array, reached: Array,
) -> None:  # fmt: skip
    """Fill `reached`. `steps` is `[direction, word]` of the open steps, in the order of their offsets."""
    if not len(seeds) == len(blocked) == len(dead_ends) == len(reached):
        raise ValueError("a set of cells does not fit the grid")
    clear(boards)
    for word in range(len(reached)):
        boards[REACHED, index(spare + word)] = seeds[word]
        # A blocked cell is searched as a dead end, and struck out afterwards.
        boards[EXITS, index(spare + word)] = seeds[word] | ~(blocked[word] | dead_ends[word])
    grow(steps, offsets, limit, boards)
    for word in range(len(reached)):
        reached[word] = boards[REACHED, index(spare + word)] & (seeds[word] | ~blocked[word])


@helper
def clear(boards: Array) -> None:
    for row in range(_LISTED + 1):
        for word in range(boards.shape[1]):
            boards[row, word] = 0


@helper
def grow(steps: Array, offsets: Array, limit: int, boards: Array) -> None:
    """Spread REACHED on from EXITS, in boards that are otherwise clear."""
    waiting = steps.shape[1]
    if limit == UNLIMITED and offsets[len(offsets) // 2 + 1] >= 64:
        waiting = _rush(steps, offsets, boards)
    while limit == UNLIMITED and waiting * _WORTH_A_SWEEP > steps.shape[1]:
        waiting = _sweep_both_ways(steps, offsets, boards)
    if not waiting:
        return
    # What is left is thin or winding: visit only the words that changed in the round before.
    listed = whole(0)
    for word in range(steps.shape[1]):
        if _waiting(boards, word):
            listed = _list_if_waiting(boards, word, listed)
    rounds = 0
    while listed and rounds != limit:
        listed = _round(steps, offsets, limit == UNLIMITED, boards, listed)
        rounds += 1


@helper
def _rush(steps: Array, offsets: Array, boards: Array) -> int:
    """Take most of open country, if its lines are longer than a word. Return how many words still wait."""
    gap = offsets[len(offsets) // 2 + 1]
    _rush_up(steps, gap, boards)
    _rush_down(steps, gap, boards)
    _step_everywhere(steps, offsets, boards)
    return _count_waiting(boards)


@helper
def _rush_up(steps: Array, gap: int, boards: Array) -> None:
    """Step only along lines and into the next, whose nearest neighbour is `gap` cells on."""
    up, ahead, shift = len(steps) // 2, gap >> 6, index(gap & 63)
    along = spilt = before = index(0)  # what the word before has passed on: along, or towards the next line
    for word in range(steps.shape[1] - ahead):
        reached, exits = boards[REACHED, index(word)] | along, boards[EXITS, index(word)]
        if reached | spilt | before:
            reached |= _along(steps, word, reached & exits, exits, _RUSH_DOUBLINGS)
            boards[REACHED, index(word)], moving = reached, reached & exits
            along, second = (moving & steps[up, index(word)]) >> _TOP, moving & steps[up + 2, index(word)]
            entered = moving & steps[up + 1, index(word)] | second << _ONE | spilt
            boards[REACHED, index(word + ahead)] |= entered << shift | before >> _ONE >> (_TOP - shift)
            spilt, before = second >> _TOP, entered


@helper
def _rush_down(steps: Array, gap: int, boards: Array) -> None:
    """The mirror image of `_rush_up`."""
    down, ahead, shift = len(steps) // 2 - 1, gap >> 6, index(gap & 63)
    along = spilt = before = index(0)
    for word in range(steps.shape[1] - 1, ahead - 1, -1):
        reached, exits = boards[REACHED, index(word)] | along, boards[EXITS, index(word)]
        if reached | spilt | before:
            reached |= _along(steps, word, reached & exits, exits, _RUSH_DOUBLINGS)
            boards[REACHED, index(word)], moving = reached, reached & exits
            along, second = (moving & steps[down, index(word)]) << _TOP, moving & steps[down - 2, index(word)]
            entered = moving & steps[down - 1, index(word)] | second >> _ONE | spilt
            boards[REACHED, index(word - ahead)] |= entered >> shift | before << _ONE << (_TOP - shift)
            spilt, before = second << _TOP, entered


@helper
def _step_everywhere(steps: Array, offsets: Array, boards: Array) -> None:
    """Step from all that waits, in loops that the compiler vectorizes."""
    moving, margin = boards[_MOVING], (offsets[-1] >> 6) + 1
    for word in range(len(moving)):
        moving[word] = _waiting(boards, word)
        boards[_LEFT, word] |= moving[word]
    for direction in range(len(offsets)):
        ahead, shift, is_open = offsets[direction] >> 6, index(offsets[direction] & 63), steps[direction]
        for word in range(margin, len(moving) - margin):
            own, before = index(word), index(word - 1)
            carried = (moving[before] & is_open[before]) >> _ONE >> (_TOP - shift)
            boards[REACHED, index(word + ahead)] |= (moving[own] & is_open[own]) << shift | carried


@helper
def _along(steps: Array, word: int, moving: int, exits: int, doublings: int) -> int:
    """With the cells that they reach along the word: any number up it, and fewer than `2**doublings` down."""
    up = index(len(steps) // 2)
    rising, falling = steps[up, index(word)] & exits, steps[up - _ONE, index(word)] & exits
    moving |= ((moving & rising) + rising) ^ rising  # The carry runs up each unbroken row of steps.
    for power in range(doublings):  # Nothing carries downwards, so double the stride instead.
        moving |= (moving & falling) >> (1 << power)
        falling &= falling << (1 << power)
    return index(moving)


@helper
def _sweep_both_ways(steps: Array, offsets: Array, boards: Array) -> int:
    """Carry the spread across open country in one pass each way. Return how many words still wait."""
    for word, onwards in ((whole(1), whole(1)), (steps.shape[1] - 2, whole(-1))):
        while 0 < word < steps.shape[1] - 1:
            if _waiting(boards, word):
                _take_steps(steps, offsets, boards, word, _leave(steps, True, boards, word))
                if _waiting(boards, word - onwards):  # Finish this line before the next.
                    word -= 2 * onwards
            word += onwards
    return _count_waiting(boards)


@helper
def _count_waiting(boards: Array) -> int:
    waiting = 0
    for word in range(boards.shape[1]):
        waiting += _waiting(boards, word) != 0
    return waiting


@helper
def _round(steps: Array, offsets: Array, run: bool, boards: Array, count: int) -> int:
    """Step from all that waits in the listed words, and list the words for the next round."""
    for place in range(count):
        word = whole(boards[_NEXT_WORDS, place])
        boards[_WORDS, place], boards[_LISTED, index(word)] = word, 0
        boards[_MOVING, place] = _leave(steps, run, boards, word)
    listed = whole(0)
    for place in range(count):
        word = whole(boards[_WORDS, place])
        _take_steps(steps, offsets, boards, word, boards[_MOVING, place])
        for direction in range(len(offsets)):
            if boards[_MOVING, place] & steps[direction, index(word)]:
                listed = _list_if_waiting(boards, word + (offsets[direction] >> 6), listed)
                listed = _list_if_waiting(boards, word + (offsets[direction] >> 6) + 1, listed)
    return listed


@helper
def _waiting(boards: Array, word: int) -> int:
    """The cells of a word that are reached and have yet to be left."""
    bits: int = boards[REACHED, index(word)] & boards[EXITS, index(word)] & ~boards[_LEFT, index(word)]
    return bits


@helper
def _list_if_waiting(boards: Array, word: int, listed: int) -> int:
    waiting = bool(_waiting(boards, word))
    boards[_NEXT_WORDS, index(listed)] = word
    listed += waiting > bool(boards[_LISTED, index(word)])
    boards[_LISTED, index(word)] = waiting
    return listed


@helper
def _leave(steps: Array, run: bool, boards: Array, word: int) -> int:
    """Mark a word's waiting cells as left and return them; with `run`, also all they reach along it."""
    moving, exits = _waiting(boards, word), boards[EXITS, index(word)]
    if run:
        moving = _along(steps, word, moving, exits, 6)
        boards[REACHED, index(word)] |= moving
        moving &= exits
    boards[_LEFT, index(word)] |= moving
    return moving


@helper
def _take_steps(steps: Array, offsets: Array, boards: Array, word: int, moving: int) -> None:
    for direction in range(6):  # Constant bounds let the compiler unroll.
        _take_step(boards, word, offsets[direction], moving & steps[direction, index(word)])
    if len(offsets) == 8:
        for direction in range(6, 8):
            _take_step(boards, word, offsets[direction], moving & steps[direction, index(word)])


@helper
def _take_step(boards: Array, word: int, offset: int, bits: int) -> None:
    target, shift = word + (offset >> 6), index(offset & 63)
    boards[REACHED, index(target)] |= bits << shift
    boards[REACHED, index(target + 1)] |= bits >> index(1) >> (index(63) - shift)
