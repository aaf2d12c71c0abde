"""The changes that every procedure is made of, each recorded as an event."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sim.board.board import Layer
from sim.core.numbers import plain
from sim.engine.cargo import all_aboard, cargo_of, carrier_for
from sim.engine.fog.sight import in_sight, look, sight_of
from sim.engine.overlays.straits import strait_shores
from sim.engine.procedures.referee import Event, Referee
from sim.engine.state.columns import ASHORE, BUMPED, EXITED, IN_PLAY, LOST, NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Words


def counter_record(state: Position, unit: int) -> dict[str, Any]:
    """All that a viewer needs to draw a unit."""
    counter = state.units[unit]
    return {
        "id": counter.id,
        "name": counter.name,
        "side": state.scenario.sides[counter.side],
        "type": counter.type,
        "symbol": counter.kind.symbol or counter.type,
        "strength": plain(state.strength(unit)),
        "defense": plain(state.defense(unit)),
        "move": plain(counter.move),
        "hits": counter.kind.hits,
        "damage": state.damage[unit],
        "status": sorted(state.profile[unit].statuses),
    }


def relocate(
    referee: Referee,
    unit: int,
    path: Sequence[int],
    by: str,
    cost: int | None = None,
    taking: Sequence[int] | None = None,
) -> None:
    """Move a unit and its cargo along a path, taking those hexes (or `taking`) if it is one that does."""
    state = referee.state
    scenario, counter, end = state.scenario, state.units[unit], path[-1]
    labels = scenario.board.cell_labels
    if state.deeds and (cost is not None or by == "overrun"):
        state.note_deed(unit, "moved")
    event: Event = {"event": "move", "unit": counter.id, "hexes": [*map(labels.__getitem__, path)], "by": by}
    if cost is not None:
        event["cost"] = _cost_text(cost, scenario.catalog.ticks_per_point)
    if scenario.rules.data.cargo:
        if cargo := carry(state, unit, end):
            event["carrying"] = state.ids(cargo)
    else:
        state.put(unit, end)
    if (
        state.came_from
        and len(path) > 1
        and scenario.profiles.layers[state.profile[unit].layer].minds_straits
    ):
        back = state.terrain.grid.direction_of[path[-2] - end]
        state.came_from[unit] = back if strait_shores(state)[1][end] else NONE
    referee.tell(event, counter.side)
    if state.profile[unit].fleeting:
        state.set_aim(unit, NONE)
        set_statuses(referee, unit, lose=state.profile[unit].fleeting)
    if state.profile[unit].takes_control:
        take_hexes(referee, counter.side, path[1:] if taking is None else taking)
    if state.knowledge:
        explore(referee, counter.side, path, counter.kind.sight)


def carry(state: State, unit: int, cell: int) -> list[int]:
    """Put a unit in a hex, aboard any friend that takes it, with its cargo, which is returned."""
    cargo = all_aboard(state, unit)
    state.carrier[unit] = ASHORE
    state.carrier[unit] = carrier_for(state, unit, cell)
    for other in (*cargo, unit):
        state.put(other, cell)
    return cargo


@lru_cache(maxsize=4096)
def _cost_text(ticks: int, ticks_per_point: int) -> int | str:
    return plain(Fraction(ticks, ticks_per_point))


def take_hexes(referee: Referee, side: int, cells: Iterable[int]) -> None:
    """Give a side control of hexes, and overrun the enemy's based units there."""
    state = referee.state
    scenario = state.scenario
    sights = [sight_of(state, other) for other in range(len(state.knowledge))] if state.knowledge else ()
    if not (taken := state.set_control(cells, side)):
        return
    name, label = scenario.sides[side], scenario.board.cell_labels.__getitem__
    if sights:
        for seen, audience in _witnesses(state, side, taken, sights):
            referee.tell({"event": "control", "side": name, "hexes": [*map(label, seen)]}, *audience)
    else:
        referee.events.append({"event": "control", "side": name, "hexes": [*map(label, taken)]})
    if scenario.rules.data.basing:
        for unit in [unit for cell in taken for unit in state.stacks.get(cell, ())]:
            if state.profile[unit].pool and state.profile[unit].side != side:
                eliminate(referee, unit, "its base was overrun")


def _witnesses(
    state: State, side: int, taken: list[int], sights: Sequence[Layer]
) -> list[tuple[list[int], list[int]]]:
    """Each side learns only of the hexes that it saw change hands: those hexes, and who saw them."""
    audiences = {tuple(taken): [side]}
    for other, sight in enumerate(sights):
        if seen := tuple(cell for cell in taken if other == side or sight[cell]):
            look(state, other, [cell for cell in seen if state.knowledge[other].explored[cell]])
            audiences.setdefault(seen, []).append(other)
    return [(list(seen), audience) for seen, audience in audiences.items()]


def explore(referee: Referee, side: int, lookouts: Iterable[int], sight: int) -> None:
    state = referee.state
    if new := look(state, side, {seen for cell in lookouts for seen in in_sight(state, cell, sight)}):
        hexes = list(map(state.label, new))
        referee.tell({"event": "explored", "side": state.scenario.sides[side], "hexes": hexes}, side)


def enter(referee: Referee, unit: int, cell: int, cause: str) -> None:
    """Bring a unit onto the map."""
    state, counter = referee.state, referee.state.units[unit]
    state.fate[unit] = IN_PLAY
    state.note_deed(unit, "arrived")
    state.put(unit, cell)
    event = {"event": "placed", "unit": counter_record(state, unit), "hex": state.label(cell), "cause": cause}
    referee.tell(event, counter.side)
    if state.profile[unit].takes_control:
        take_hexes(referee, counter.side, [cell])
    if state.knowledge:
        explore(referee, counter.side, [cell], counter.kind.sight)


def eliminate(referee: Referee, unit: int, cause: str, *witnesses: int) -> None:
    state, counter, cell = referee.state, referee.state.units[unit], referee.state.at[unit]
    if cell == OFF_MAP:  # lost already, with its carrier
        return
    for other in cargo_of(state, unit) if state.profile[unit].is_carrier else ():
        eliminate(referee, other, f"lost with {counter.id}")
    _remove(state, unit, LOST)
    state.strength_lost[counter.side] += int(counter.strength * state.scenario.strength_parts)
    if state.barred and state.barred[cell] == BUMPED:
        state.barred[cell] = 0
    event = {"event": "eliminated", "unit": counter.id, "hex": state.label(cell), "cause": cause}
    referee.tell(event, counter.side, *witnesses)


def leave_map(referee: Referee, unit: int, cause: str) -> None:
    state = referee.state
    for each in (*all_aboard(state, unit), unit):
        event = {
            "event": "exited",
            "unit": state.units[each].id,
            "hex": state.label(state.at[each]),
            "cause": cause,
        }
        referee.tell(event, state.units[each].side)
        _remove(state, each, EXITED)


def _remove(state: State, unit: int, fate: int) -> None:
    state.carrier[unit], state.fate[unit], state.left_from[unit] = ASHORE, fate, state.at[unit]
    state.put(unit, OFF_MAP)
    state.set_aim(unit, NONE)
    if fate == LOST and state.was_replaced:  # it may come back, as printed
        state.isolated[unit] = state.spent[unit] = state.flown[unit] = 0
        state.set_profile(unit, state.scenario.profiles.of(state.units[unit]))


def hurt(referee: Referee, unit: int, hits: int, cause: str, *witnesses: int) -> None:
    """Damage a unit, or with negative hits repair it."""
    state = referee.state
    if hits >= state.hits_left(unit):
        eliminate(referee, unit, cause, *witnesses)
    elif hits:
        state.set_damage(unit, state.damage[unit] + hits)
        record = counter_record(state, unit)
        changed = {key: record[key] for key in ("damage", "strength", "defense")}
        event = {"event": "damage", "unit": record["id"], **changed, "cause": cause}
        referee.tell(event, state.units[unit].side, *witnesses)


def set_statuses(referee: Referee, unit: int, gain: Words = frozenset(), lose: Words = frozenset()) -> None:
    state, counter = referee.state, referee.state.units[unit]
    before = state.profile[unit].statuses
    state.reword(unit, gain, lose)
    if (statuses := state.profile[unit].statuses) != before:
        referee.tell({"event": "status", "unit": counter.id, "status": sorted(statuses)}, counter.side)
