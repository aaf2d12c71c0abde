"""Between actions, which name units and hexes, and the engine's integer orders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, overload

from sim.core.errors import IllegalAction, InputError
from sim.core.hints import unknown
from sim.engine.codes import Refused
from sim.engine.movement.listing import Orders
from sim.engine.orders import Verb, order, parts_of
from sim.engine.play import legal
from sim.engine.procedures.reinforcement import due
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import cell_number, unit_number
from sim.engine.state.position import Position
from sim.engine.wording.refusals import explain
from sim.game.actions import (
    Action,
    Advance,
    Attack,
    Attrition,
    Build,
    Commit,
    DeclareWar,
    Decline,
    EndPhase,
    Exploit,
    Lose,
    Move,
    Place,
    Resolve,
    Retreat,
    SpecialMove,
)
from sim.scenario.scenario import Scenario
from sim.scenario.units import Unit

_VERBS: dict[type[Action], int] = {
    EndPhase: Verb.END_PHASE, Move: Verb.MOVE, SpecialMove: Verb.SPECIAL_MOVE, Attack: Verb.ATTACK,
    Commit: Verb.COMMIT, Resolve: Verb.RESOLVE, Decline: Verb.DECLINE, Lose: Verb.LOSE, Retreat: Verb.RETREAT,
    Advance: Verb.ADVANCE, Place: Verb.PLACE, Exploit: Verb.EXPLOIT, Attrition: Verb.ATTRITION,
    DeclareWar: Verb.DECLARE_WAR, Build: Verb.BUILD,
}  # fmt: skip
_KINDS: dict[int, Callable[..., Action]] = {verb: kind for kind, verb in _VERBS.items()}
_OPTIONS: dict[int, tuple[str, str, Callable[[Scenario], Iterable[str]]]] = {  # the key, its noun, its names
    Verb.SPECIAL_MOVE: ("by", "special move", lambda scenario: scenario.rules.special_moves),
    Verb.ATTRITION: ("front", "front", lambda scenario: scenario.fronts),
    Verb.DECLARE_WAR: ("region", "neutral region", lambda scenario: sorted(scenario.neutral)),
    Verb.BUILD: ("type", "unit type", lambda scenario: scenario.rules.data.types),
}
_EXAMPLES_SHOWN = 3


def spell(scenario: Scenario, units: Sequence[Unit], order: int) -> Action:
    verb, unit, cell, option, _, _ = parts_of(order)
    names: list[Any] = [] if unit == NONE else [units[unit].id]
    if cell != NONE:
        names.append(scenario.board.cell_labels[cell])
    if option != NONE:
        names.append(list(_OPTIONS[verb][2](scenario))[option])
    return _KINDS[verb](*names)


def parse_action(state: Position, action: Any) -> tuple[int, Sequence[int], Sequence[int]]:
    """The order, with an attack's units and a move's waypoints. `state` is what the deciding side knows."""
    verb = _VERBS.get(type(action)) or next(
        (v for kind, v in _VERBS.items() if isinstance(action, kind)), None
    )
    if verb is None:
        raise IllegalAction(f"{repr(action)[:60]} is not an action")
    named, option = action.__dict__, NONE
    if verb in _OPTIONS:
        key, noun, names = _OPTIONS[verb]
        if verb == Verb.ATTRITION and not state.scenario.rules.data.attrition:
            raise IllegalAction(f"the ruleset {state.scenario.rules.name!r} has no attrition")
        if named[key] not in (known := list(names(state.scenario))):
            raise IllegalAction(unknown(noun, named[key], known))
        option = known.index(named[key])
    try:
        unit = _unit(state, named["unit"], verb) if "unit" in named else NONE
        units = [_unit(state, id, verb) for id in named["units"]] if "units" in named else ()
        cell = cell_number(state, named["hex"]) if "hex" in named else NONE
        cells = [cell_number(state, label) for label in named["via"]] if named.get("via") else ()
    except InputError as error:
        raise IllegalAction(str(error)) from None
    return order(verb, unit, cell, option), units, cells


def _unit(state: Position, id: str, verb: int) -> int:
    """One of the deciding side's own, wherever it is; or another on the map."""
    unit = state.index.get(id) if isinstance(id, str) else None
    if unit is not None and state.units[unit].side == state.deciding:
        return unit
    if verb == Verb.PLACE:
        raise IllegalAction(unknown("reinforcement", id, state.ids(due(state))))
    return unit_number(state, id)


def refusal_of(state: Position, action: Action, refused: Refused) -> IllegalAction:
    refusal = explain(state, refused)
    if refused.code != "not-an-option":
        return refusal
    options = LegalActions(state, legal(state))
    examples = ", ".join(map(repr, options[:_EXAMPLES_SHOWN])) + ", ..." * (len(options) > _EXAMPLES_SHOWN)
    return IllegalAction(f"{action!r} is not open: {refusal} ({examples})")


class LegalActions(Sequence[Action]):
    """Orders, spelt only when read. Later play does not change it."""

    __slots__ = ("_scenario", "_units", "orders")

    def __init__(self, state: Position, orders: Sequence[int]) -> None:
        self._scenario, self._units, self.orders = state.scenario, state.units, orders

    def __len__(self) -> int:
        return len(self.orders)

    @overload
    def __getitem__(self, number: int) -> Action: ...
    @overload
    def __getitem__(self, number: slice) -> list[Action]: ...
    def __getitem__(self, number: int | slice) -> Action | list[Action]:
        if isinstance(number, slice):
            return [self[each] for each in range(len(self))[number]]
        return spell(self._scenario, self._units, self.orders[range(len(self.orders))[number]])

    def __iter__(self) -> Iterator[Action]:
        return map(partial(spell, self._scenario, self._units), self.orders)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"


def actions_of(state: Position, orders: Sequence[int]) -> Sequence[Action]:
    """A tuple, unless there are moves, of which there may be very many."""
    lazy = LegalActions(state, orders)
    return lazy if isinstance(orders, Orders) else tuple(lazy)
