"""The parts of a position on which a cached answer can depend, as bits. Every answer depends on the rules."""

RULES = 0
TERRAIN = 1  # implied by each of those below
PHASE = 2  # whose phase it is, and what the units that have yet to move are
NEUTRALS = 4
CONTROL = 8  # of any hex; `Position.control_of` is narrower
ROOM = 16  # which stacks are too full to take some unit
BASES = 32  # where based units are, and how strong
BOOKINGS = 64  # capacity, quotas, assaults, breakthroughs and production
PROGRESS = 128  # any order at all
ANYTHING = 2**32 - 1 - TERRAIN
_FIRST_SIDE, ALL_SIDES = 256, 0xF00
FIRST_AREA, AREAS = 1 << 12, 20


def units_of(side: int) -> int:
    """Where a side's units are, and what they are."""
    return _FIRST_SIDE << side


def enemies_of(side: int) -> int:
    return ALL_SIDES & ~(_FIRST_SIDE << side)
