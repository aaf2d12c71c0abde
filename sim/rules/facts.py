"""What a rule may look at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

Value = bool | int | str
Exact = Fraction | int
Words = frozenset[str]
"""All that is true of a unit: its type, tags, traits, statuses, and the engine's words below."""

Level = Literal["full", "limited", "none"]
"""Of supply."""

UNSUPPLIED = "unsupplied"
LIMITED_SUPPLY = "limited-supply"
DAMAGED = "damaged"
CRIPPLED = "crippled"  # has taken half its hits or more
GARRISON = "garrison"  # a holding that defends itself
ENGINE_WORDS = frozenset({UNSUPPLIED, LIMITED_SUPPLY, DAMAGED, CRIPPLED, GARRISON})


def side_word(switch: str) -> str:
    """The word that every unit of a side has while one of the side's switches is on."""
    return f"side:{switch}"


@dataclass(frozen=True, eq=False)
class HexFacts:
    """A kind of hex. `names` holds features, their tags and what is derived from them."""

    names: frozenset[str] = frozenset()
    regions: frozenset[str] = frozenset()
    numbers: Mapping[str, int] = field(default_factory=dict)
    conditions: Mapping[str, Value] = field(default_factory=dict)


class Crossing(NamedTuple):
    """A kind of hexside, crossed one way. `into` belongs to the hex entered, `out_of` to the hex left."""

    across: frozenset[str] = frozenset()
    into: frozenset[str] = frozenset()
    out_of: frozenset[str] = frozenset()
    diagonal: bool = False
    within: bool = False


NOWHERE = HexFacts()


@dataclass(frozen=True, eq=False)
class Probe:
    """A test on the position.

    Where rows are compiled to arrays, `word` among a unit's words says that it holds.
    """

    word: str
    key: str
    value: Any


PROBED = "?"  # among a unit's words: those of the probes that hold are there too


class Situation(NamedTuple):
    """One case put to the rules. Rows only read the parts that their section supplies."""

    unit: Words
    hex: HexFacts
    origin: HexFacts = NOWHERE
    crossing: Crossing = Crossing()
    controlled: bool = False
    enemy: Words = frozenset()
    side: Mapping[str, Value] = {}
    attackers: Sequence[tuple["Situation", Exact]] = ()  # each with its printed strength
    isolated: int = 0
    probe: Callable[["Probe"], bool] | None = None  # answers tests on the position, if there is one
    bearing: int | None = None  # of an attack from a neighbouring hex, in degrees
