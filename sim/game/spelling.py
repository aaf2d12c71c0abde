"""Between actions, which name units and hexes, and the engine's integer orders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, overload

from sim.core.errors import IllegalAction, InputError
from sim.core.hints import unknown
from sim.engine.codes import Refused
from sim.engine.combat.attackers import check_attackers
from sim.engine.combat.battle import Battle
from sim.engine.combat.table import choice_of, chosen, tables_for
from sim.engine.movement.lazy_orders import Orders
from sim.engine.orders import Verb, order, parts_of
from sim.engine.play import legal
from sim.engine.procedures.reinforcement import due
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import cell_number, unit_number
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due
from sim.engine.wording.refusals import explain, explained
from sim.game.actions import (
    DECLINE,
    END_PHASE,
    RESOLVE,
    Action,
    Advance,
    Attack,
    Attrition,
    Build,
    Commit,
    Declare,
    DeclareWar,
    Decline,
    EndPhase,
    Exit,
    Exploit,
    Lose,
    Move,
    Place,
    Replace,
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
    DeclareWar: Verb.DECLARE_WAR, Build: Verb.BUILD, Declare: Verb.DECLARE,
    Replace: Verb.REPLACE, Exit: Verb.EXIT,
}  # fmt: skip
_KINDS: dict[int, Callable[..., Action]] = {verb: kind for kind, verb in _VERBS.items()}
_OPTIONS: dict[int, tuple[str, str, Callable[[Scenario], Iterable[str]]]] = {  # the key, its noun, its names
    Verb.SPECIAL_MOVE: ("by", "special move", lambda scenario: scenario.rules.special_moves),
    Verb.ATTRITION: ("front", "front", lambda scenario: scenario.fronts),
    Verb.DECLARE_WAR: ("region", "neutral region", lambda scenario: sorted(scenario.neutral)),
    Verb.BUILD: ("type", "unit type", lambda scenario: scenario.rules.data.types),
}
_BARE = {Verb.END_PHASE: END_PHASE, Verb.RESOLVE: RESOLVE, Verb.DECLINE: DECLINE}
_EXAMPLES_SHOWN = 3
_new = object.__new__


def spell(scenario: Scenario, units: Sequence[Unit], order: int) -> Action:
    if order in _BARE:
        return _BARE[order]
    verb, unit, cell, option, _, _ = parts_of(order)
    if verb in (Verb.MOVE, Verb.SPECIAL_MOVE):
        return spell_move(scenario, units, unit, cell, option)
    if verb == Verb.RESOLVE and option != NONE:
        return _resolution(scenario, option)
    names: list[Any] = [] if unit == NONE else [units[unit].id]
    if cell != NONE:
        names.append(scenario.board.cell_labels[cell])
    if option != NONE:
        names.append(list(_OPTIONS[verb][2](scenario))[option])
    return _KINDS[verb](*names)


def spell_move(scenario: Scenario, units: Sequence[Unit], unit: int, cell: int, by: int) -> Action:
    id, label = units[unit].id, scenario.board.cell_labels[cell]
    if by != NONE:
        return SpecialMove(id, label, scenario.rules.data.special_move[by].id)
    move = _new(Move)  # most actions are, and a frozen dataclass is slow to build
    fields = move.__dict__
    fields["unit"], fields["hex"], fields["via"] = id, label, ()
    return move


def _resolution(scenario: Scenario, choice: int) -> Resolve:
    number, column = chosen(choice)
    name = None if number <= 0 else list(scenario.rules.data.tables)[number - 1]
    return Resolve(None if column == NONE else scenario.rules.tables[max(number, 0)].columns[column], name)


def parse_choice(state: Position, battle: Battle | None, column: object, table: object) -> int:
    """A column is looked up in the table on which the battle would be fought."""
    rules, number = state.scenario.rules, NONE
    if table is not None:
        if not isinstance(table, str) or table not in rules.data.tables:
            raise IllegalAction(unknown("table", table, rules.data.tables))
        number = list(rules.data.tables).index(table) + 1
    if column is None:
        return choice_of(number)
    if number == NONE and rules.data.tables and battle:
        with explained(state):
            check_attackers(state, battle.attackers, battle.cells[0], battle.cells[1:], battle.defenders)
        number = tables_for(battle.engagement(state))[0] or NONE
    columns = rules.tables[max(number, 0)].columns if rules.tables else []
    if isinstance(column, str) and column not in columns and column.replace("-", ":") in columns:
        column = column.replace("-", ":")  # as many charts print odds
    if column not in columns:
        raise IllegalAction(unknown("column", column, columns))
    return choice_of(number, columns.index(column))


def parse_hexes(state: Position, hexes: Any) -> list[int]:
    labels = hexes if isinstance(hexes, tuple | list) and hexes else [hexes]
    return [cell_number(state, label) for label in labels]


def parse_action(state: Position, action: Any) -> tuple[int, Sequence[int], Sequence[int]]:
    """The order, with an attack's units and a move's waypoints. `state` is what the deciding side knows."""
    kind = type(action)
    if (kind is Move and not action.via) or kind is SpecialMove:  # the commonest, when its names are right
        try:
            unit, by = (
                state.index[action.unit],
                NONE if kind is Move else state.scenario.rules.move_numbers[action.by],
            )
            if state.units[unit].side == state.phasing and state.viewer is None:
                return order(_VERBS[kind], unit, state.scenario.board.cell(action.hex), by), (), ()
        except (KeyError, TypeError, InputError):
            pass
    return (Verb.END_PHASE, (), ()) if kind is EndPhase else _parse_any(state, action)


def _parse_any(state: Position, action: Any) -> tuple[int, Sequence[int], Sequence[int]]:
    verb = _VERBS.get(type(action)) or _inherited_verb(action)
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
        units: Sequence[int] = [_unit(state, id, verb) for id in named["units"]] if "units" in named else ()
        if verb == Verb.ATTACK or (verb == Verb.DECLARE and action.hex is not None):
            cell, *cells = parse_hexes(state, action.hex)
            units = (
                [*units, NONE, *(unit_number(state, id) for id in action.defenders)]
                if action.defenders
                else units
            )
        else:
            cell = cell_number(state, named["hex"]) if "hex" in named and verb != Verb.DECLARE else NONE
            cells = [cell_number(state, label) for label in named["via"]] if named.get("via") else []
    except InputError as error:
        raise IllegalAction(str(error)) from None
    if "column" in named and (action.column, action.table) != (None, None):
        task = state.task if state.task and state.task.kind == Due.OPEN_BATTLE else None
        battle = (
            Battle.of(task.units, task.values)
            if task
            else Battle.of(units, (cell, *cells))
            if units
            else None
        )
        option = parse_choice(
            state,
            battle if battle and len(state.on_map(battle.attackers)) == len(battle.attackers) else None,
            action.column,
            action.table,
        )
    return order(verb, unit, cell, option), units, cells


def _inherited_verb(action: object) -> int:
    for kind, verb in _VERBS.items():
        if isinstance(action, kind):
            return verb
    raise IllegalAction(f"{repr(action)[:60]} is not an action")


def _unit(state: Position, id: str, verb: int) -> int:
    """One of the deciding side's own, wherever it is; or another on the map."""
    unit = state.index.get(id) if isinstance(id, str) else None
    if unit is not None and state.units[unit].side == state.deciding:
        return unit
    if verb == Verb.REPLACE and unit is not None:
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

    __slots__ = ("_count", "_scenario", "_units", "orders")

    def __init__(self, state: Position, orders: Sequence[int]) -> None:
        self._scenario, self._units, self.orders = state.scenario, state.units, orders
        self._count = len(orders)

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, number: int) -> Action: ...
    @overload
    def __getitem__(self, number: slice) -> list[Action]: ...
    def __getitem__(self, number: int | slice) -> Action | list[Action]:
        orders = self.orders
        if type(number) is int and type(orders) is Orders and 0 <= number < orders.moves:
            return spell_move(self._scenario, self._units, *orders.move(number))
        if isinstance(number, slice):
            return [*map(self.__getitem__, range(len(self))[number])]
        return spell(self._scenario, self._units, self.orders[range(self._count)[number]])

    def __iter__(self) -> Iterator[Action]:
        return map(partial(spell, self._scenario, self._units), self.orders)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"


def actions_of(state: Position, orders: Sequence[int]) -> Sequence[Action]:
    """A tuple, unless there are moves, of which there may be very many."""
    if type(orders) is Orders:
        return LegalActions(state, orders)
    scenario, units = state.scenario, state.units
    return tuple([spell(scenario, units, order) for order in orders])
