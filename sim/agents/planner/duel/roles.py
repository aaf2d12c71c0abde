"""What each type of unit is for, and what it is worth, as the rules' data shows."""

import math
from enum import Enum, auto

from sim.engine import RULES, Position, cargo_of
from sim.rules.rules import Rules

_WORTH_OF_A_HIT = 6  # for a type that nothing builds


class Role(Enum):
    TAKER = auto()  # takes holdings
    FERRY = auto()  # carries takers
    FLYER = auto()  # has a range
    ESCORT = auto()  # only fights


def role_of(state: Position, type: str) -> Role:
    return state.cached(RULES, ("duel role", type), _role, state.scenario.rules, type)


def types_of(state: Position, role: Role) -> list[str]:
    return [type for type in state.scenario.rules.data.types if role_of(state, type) is role]


def _role(rules: Rules, type: str) -> Role:
    kind = rules.data.types[type]
    if kind.range is not None:
        return Role.FLYER
    if _takes(rules, type):
        return Role.TAKER
    carries_takers = kind.capacity and any(_takes(rules, cargo) for cargo in kind.carries)
    return Role.FERRY if carries_takers and kind.move != 0 else Role.ESCORT


def _takes(rules: Rules, type: str) -> bool:
    data = rules.data
    takers = data.holdings.taken_by if data.holdings else data.movement.takes_control
    return takers is None or not rules.type_words(type).isdisjoint(takers)


def price(state: Position, type: str) -> int:
    """The turns of work that a type takes to build."""
    return state.cached(RULES, ("duel price", type), _price, state.scenario.rules, type)


def _price(rules: Rules, type: str) -> int:
    rows = rules.data.production.builds if rules.data.production else []
    return min(
        (row.turns[type] for row in rows if type in row.turns),
        default=_WORTH_OF_A_HIT * rules.data.types[type].hits,
    )


def merit(state: Position, type: str) -> float:
    """What a taker's building buys for each turn of work. Hits count most, since a winner is repaired."""
    kind = state.scenario.rules.data.types[type]
    return kind.hits * math.sqrt(float(kind.strength * kind.damage * kind.move)) / price(state, type)


def worth(state: Position, unit: int) -> float:
    """In turns of work, with its cargo. An enemy's ferry is supposed half full."""
    counter = state.units[unit]
    own = price(state, counter.type) * (1 + state.hits_left(unit) / counter.kind.hits) / 2
    if not counter.kind.carries:
        return own
    if counter.side == state.phasing:
        return own + sum(price(state, state.units[other].type) for other in cargo_of(state, unit))
    cheapest = min(price(state, type) / places for type, places in counter.kind.carries.items())
    return own + cheapest * counter.kind.capacity / 2
