"""Everything that a side can decide. Actions name units by id and hexes by label."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Any, ClassVar

from sim.core.errors import InputError
from sim.core.hints import unknown

_KINDS: dict[str, type["Action"]] = {}
_LISTS = ("units", "via", "defenders")


@dataclass(frozen=True)
class Action:
    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls.kind, _KINDS[kind] = kind, cls

    def to_json(self) -> dict[str, Any]:
        """A dict that `json.dumps` takes and `Action.from_json` reads."""
        record = {"action": self.kind}
        for name, value in self.__dict__.items():
            if value not in ((), None):
                record[name] = list(value) if isinstance(value, tuple) else value  # type: ignore[assignment]
        return record

    @staticmethod
    def from_json(record: Mapping[str, Any] | str) -> "Action":
        """From what `to_json` gave, or its JSON text."""
        try:
            given = json.loads(record) if isinstance(record, str) else record
        except (ValueError, RecursionError) as error:
            raise InputError.of(f"an action should be JSON: {error}") from None
        if not isinstance(given, Mapping):
            raise InputError.of(
                f'an action should be like {{"action": "end-phase"}}, but is {repr(given)[:60]}'
            )
        values = dict(given)
        kind = values.pop("action", None)
        if not isinstance(kind, str) or kind not in _KINDS:
            raise InputError.of(unknown("action", kind, _KINDS))
        declared = {field.name: field.default is MISSING for field in fields(_KINDS[kind])}
        for name in {*values, *(name for name, required in declared.items() if required)}:
            value = values.get(name)
            if name not in declared:
                raise InputError.of(unknown("key", name, declared), place=kind)
            texts = (
                value
                if name in _LISTS
                or (name == "hex" and issubclass(_KINDS[kind], _Battle) and isinstance(value, list))
                else [value]
            )
            if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
                raise InputError.of(
                    f"{name} should be {'a list of texts' if name in _LISTS else 'text'}", place=kind
                )
        return _KINDS[kind](**values)


def as_names(names: Iterable[str], argument: str) -> tuple[str, ...]:
    """Several ids or labels, or just one."""
    try:
        return (names,) if isinstance(names, str) else tuple(names)
    except TypeError:
        raise InputError.of(f"should be a list of texts, but is {names!r:.60}", place=argument) from None


@dataclass(frozen=True)
class EndPhase(Action, kind="end-phase"):
    """Do no more in this phase."""


@dataclass(frozen=True)
class Move(Action, kind="move"):
    """Move under the unit's own power: by its route, or through the hexes in `via`."""

    unit: str
    hex: str
    via: Sequence[str] = ()

    def __post_init__(self) -> None:
        if type(self.via) is not tuple:
            object.__setattr__(self, "via", as_names(self.via, "via"))


@dataclass(frozen=True)
class SpecialMove(Action, kind="special-move"):
    """Go to a hex, or assault it, `by` one of the ruleset's special moves."""

    unit: str
    hex: str
    by: str


class _Battle:
    """An action about a battle, whose optional parts are left out of its `repr` unless they are given."""

    def __post_init__(self) -> None:
        given = self.__dict__
        for name in ("units", "defenders"):
            if type(given.get(name, ())) is not tuple:
                given[name] = as_names(given[name], name)
        if isinstance(hexes := given.get("hex"), (list, tuple)):
            given["hex"] = hexes[0] if len(hexes) == 1 else tuple(hexes)

    def __repr__(self) -> str:
        given = [f"{name}={value!r}" for name, value in self.__dict__.items() if value not in ((), None)]
        return f"{type(self).__name__}({', '.join(given)})"


@dataclass(frozen=True, repr=False)
class Attack(_Battle, Action, kind="attack"):
    """Commit each unit and resolve; or, where units duel, attack with the one.

    Where the rules allow it: several hexes, a lower `column`, another `table`, or just some `defenders`.
    """

    units: Sequence[str]
    hex: Any  # a label, or a tuple of them
    column: str | None = None
    table: str | None = None
    defenders: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Declare(_Battle, Action, kind="declare"):
    """Declare the open battle, or the one given, to be rolled when all have been declared."""

    units: Sequence[str] = ()
    hex: Any = None
    defenders: Sequence[str] = ()


@dataclass(frozen=True)
class Commit(Action, kind="commit"):
    """Add a unit, or its hex, to the battle, opening one if none is open.

    An enemy unit is picked to defend.
    """

    unit: str
    hex: str


@dataclass(frozen=True, repr=False)
class Resolve(_Battle, Action, kind="resolve"):
    """Roll for the open battle, perhaps on a lower `column` or another `table`; or make a roll that is
    due."""

    column: str | None = None
    table: str | None = None


@dataclass(frozen=True)
class Decline(Action, kind="decline"):
    """Call off the open battle, whose units are then spent; or advance or occupy no more."""


@dataclass(frozen=True)
class Lose(Action, kind="lose"):
    """Take the loss that is due from this unit."""

    unit: str


@dataclass(frozen=True)
class Retreat(Action, kind="retreat"):
    unit: str
    hex: str


@dataclass(frozen=True)
class Advance(Action, kind="advance"):
    """Move into a hex that a battle has emptied, or take one by attrition."""

    unit: str
    hex: str


@dataclass(frozen=True)
class Place(Action, kind="place"):
    """Bring on a reinforcement."""

    unit: str
    hex: str


@dataclass(frozen=True)
class Replace(Action, kind="replace"):
    """Restore a step to the unit in that hex, or bring an eliminated unit back there."""

    unit: str
    hex: str


@dataclass(frozen=True)
class Exit(Action, kind="exit"):
    """March to an edge hex, and leave the map."""

    unit: str
    hex: str


@dataclass(frozen=True)
class Exploit(Action, kind="exploit"):
    """Put a unit on a breakthrough hex, to move and attack again."""

    unit: str
    hex: str


@dataclass(frozen=True)
class Attrition(Action, kind="attrition"):
    """Roll for attrition with every unit in contact on a front that has not attacked."""

    front: str


@dataclass(frozen=True)
class DeclareWar(Action, kind="declare-war"):
    region: str


@dataclass(frozen=True)
class Build(Action, kind="build"):
    """Set a holding building a type of unit."""

    hex: str
    type: str


END_PHASE, RESOLVE, DECLINE = EndPhase(), Resolve(), Decline()
