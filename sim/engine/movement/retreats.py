"""Where a unit may go when a battle moves it."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sim.engine.arrival import Way, why_not_enter, why_not_stop
from sim.engine.codes import Code
from sim.engine.facts import facts_of
from sim.engine.stacking import fits_among, has_room
from sim.engine.state.aspects import ANYTHING, ROOM
from sim.engine.state.columns import NONE, OFF_MAP
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.fighting import RetreatToll
from sim.scenario.scenario import NOBODY


class Flight(NamedTuple):
    """A retreat with `hexes` still to go, away from `battle`.

    With none, it withdraws to a hex of its side's.
    """

    battle: int
    hexes: int = 1
    started: bool = False

    @property
    def way(self) -> Way:
        return "withdraw" if self.battle == NONE else "retreat"

    def onward(self) -> "Flight":
        return Flight(self.battle, self.hexes - 1, True)


def flight_of(state: Position, unit: int, battle: int, hexes: int) -> Flight:
    """From where the unit stands, unless it must go away from a `battle` elsewhere."""
    return Flight(
        battle if state.scenario.rules.data.retreats.away and battle != OWN_HEX else state.at[unit], hexes
    )


OWN_HEX = -2


def retreat_cells(
    state: Position, unit: int, battle: int, hexes: int = 1, started: bool = False
) -> list[int]:
    """The next hexes of a retreat."""
    codes = retreat_codes(state, unit, Flight(battle, hexes, started))
    return [cell for cell, code in codes.items() if not code]


def retreat_codes(state: Position, unit: int, flight: Flight) -> dict[int, Code | None]:
    """For each neighbour, why the unit may not retreat there. It displaces a friend only if it must."""
    rules, here = state.scenario.rules.data.retreats, state.at[unit]
    for squeezing in (False, True) if rules.displace and flight.way == "retreat" else (False,):
        codes = {
            cell: _why_not_step(state, unit, here, cell, flight, squeezing)
            for _, cell in state.terrain.neighbours(here)
        }
        losses = {}
        for cell in [
            cell for cell, code in codes.items() if not code and (flight.hexes > 1 or rules.cheapest)
        ]:
            if ends := _ends(state, unit, cell, flight.onward(), squeezing):
                losses[cell] = retreat_toll(state, unit, here, cell) + min(ends.values())
            else:
                codes[cell] = "dead-end"
        for cell in losses if rules.cheapest else ():
            codes[cell] = "costlier" if losses[cell] > min(losses.values()) else None
        if not all(codes.values()):
            break
    return codes


def tolls_on(state: Position, unit: int, here: int, cell: int) -> list[RetreatToll]:
    rows = state.scenario.rules.data.retreats.tolls
    return [row for row in rows if row.applies(facts_of(state, cell, state.profile[unit], here, unit=unit))]


def retreat_toll(state: Position, unit: int, here: int, cell: int) -> int:
    return sum([row.steps for row in tolls_on(state, unit, here, cell)])


def _why_not_step(
    state: Position, unit: int, here: int, cell: int, flight: Flight, squeezing: bool
) -> Code | None:
    """Each hex is further from the battle, but an attacker that goes back just one may flank it."""
    if code := why_not_enter(state, unit, here, cell, way := flight.way):
        return code
    if (battle := flight.battle) not in (NONE, here):
        distance = state.terrain.grid.distance
        before, after = distance(battle, here), distance(battle, cell)
        if after <= before and not (flight.hexes == before == after == 1 and not flight.started):
            return "no-further"
    if flight.hexes > 1:
        return None
    code = why_not_stop(state, unit, cell, way)
    return None if code == "no-room" and squeezing and _room_beyond(state, unit, cell, {here}) else code


def _ends(state: Position, unit: int, start: int, flight: Flight, squeezing: bool) -> dict[int, int]:
    """Where the retreat can end, with the fewest steps lost on the way."""
    reached, has_tolls = {start: 0}, state.scenario.rules.data.retreats.tolls
    while flight.hexes:
        before, reached = reached, {}
        for here, lost in before.items():
            for _, cell in state.terrain.neighbours(here):
                if not _why_not_step(state, unit, here, cell, flight, squeezing):
                    more = lost + retreat_toll(state, unit, here, cell) if has_tolls else 0
                    reached[cell] = min(reached.get(cell, more), more)
        flight = flight.onward()
    return reached


def _exits(state: Position, unit: int, here: int, chain: Collection[int]) -> dict[int, Code | None]:
    """The hexes that a displaced unit could enter, each with no code or, if it is full, "no-room"."""
    near = [cell for _, cell in state.terrain.neighbours(here) if cell not in chain]
    codes = {cell: _why_not_step(state, unit, here, cell, Flight(here), False) for cell in near}
    return {cell: code for cell, code in codes.items() if code in (None, "no-room")}


def displaceable(state: Position, unit: int, cell: int) -> list[int]:
    """The friends in a full hex whose leaving would make room for a unit."""
    others = [other for other in state.holders(cell) if other != unit]
    return [other for other in others if fits_among(state, state.profile[unit], cell, set(others) - {other})]


def _room_beyond(state: Position, unit: int, cell: int, chain: set[int], wanted: int = 1) -> set[int]:
    """Hexes with room in which a chain of displacements from a hex could end, until as many as are `wanted`.

    Where several are, other retreats may fill the nearer ones, and the chain then goes on through them.
    """
    found, seen, waiting = set[int](), {*chain, cell}, [(unit, cell)]
    for pusher, here in waiting:
        is_full = not has_room(state, state.profile[pusher], here)
        for friend in displaceable(state, pusher, here) if is_full else [*state.holders(here), pusher]:
            for near, code in _exits(state, friend, here, seen).items():
                seen.add(near)
                waiting.append((friend, near))
                if not code:
                    found.add(near)
        if len(found) >= wanted:
            break
    return found


def displacement_cells(state: Position, friend: int, chain: Collection[int]) -> list[int]:
    """Where a displaced unit may go, never back into the `chain` of hexes so far."""
    exits = _exits(state, friend, state.at[friend], chain)
    roomy = [cell for cell, code in exits.items() if not code]
    return roomy or [cell for cell in exits if _room_beyond(state, friend, cell, set(chain))]


def retreat_losses(state: Position, units: Sequence[int], battle: int, hexes: int) -> dict[int, int]:
    """The steps that each unit loses by retreating, if as much strength as can be finds room at the end."""
    key = ("retreat losses", battle, hexes, *units)
    return state.cached(ANYTHING, key, _retreat_losses, state, units, battle, hexes)


def _retreat_losses(state: Position, units: Sequence[int], battle: int, hexes: int) -> dict[int, int]:
    profile, at = state.profile, state.at
    firsts: dict[Hashable, int] = {}
    differing = range(len(at)) if state.scenario.rules.retreats_vary else state.came_from
    alike = {u: firsts.setdefault((profile[u], at[u], differing[u] if differing else 0), u) for u in units}
    unlike = firsts.values()
    if hexes == 1 and _all_find_room(state, alike, battle):
        return dict.fromkeys(units, 0)
    vacated = {at[unit] for unit in units}
    if len(vacated) > 1:  # each may go where another has left
        state = without(state, units, keep_places=True)
    for crowd in (0, len(units)) if state.scenario.rules.data.retreats.displace else (0,):
        ends = {unit: _resting_places(state, unit, battle, hexes, crowd) for unit in unlike}
        losses = _lodged(state, {unit: ends[alike[unit]] for unit in units})
        if not any(losses.values()):  # so nobody need be displaced
            break
    return losses


def _lodged(state: Position, ends: dict[int, dict[int, int]]) -> dict[int, int]:
    """Each unit's loss, given what it would lose on the way to each of its ends."""
    profile, units = state.profile, ends.keys()
    lodged: dict[int, list[int]] = defaultdict(list)

    def lodge(unit: int, tried: set[int]) -> bool:
        open_cells = ends[unit]
        for cell in sorted(open_cells.keys() - tried, key=open_cells.__getitem__):
            tried.add(cell)
            there = {*(other for other in state.holders(cell) if other not in units), *lodged[cell]}
            if fits_among(state, profile[unit], cell, there):
                lodged[cell].append(unit)
                return True
            for slot, other in enumerate(lodged[cell]):
                if fits_among(state, profile[unit], cell, there - {other}) and lodge(other, tried):
                    lodged[cell][slot] = unit
                    return True
        return False

    for unit in sorted(units, key=state.strength, reverse=True):
        lodge(unit, set())
    losses = {unit: ends[unit][cell] for cell, stack in lodged.items() for unit in stack}
    return {unit: losses.get(unit, state.hits_left(unit)) for unit in units}


def _all_find_room(state: Position, alike: dict[int, int], battle: int) -> bool:
    """Whether each unit, taking the first step that is free and has room, gets away; as they usually do.

    `alike` has for each unit the first that retreats just as it does.
    """
    if state.scenario.rules.data.retreats.tolls:
        return False
    lodged: dict[int, list[int]] = {}
    ways: dict[int, tuple[int, Iterator[int]]] = {}
    for unit, first in alike.items():
        profile = state.profile[unit]
        cell, others = ways.get(first) or (NONE, _free_steps(state, first, battle))
        while cell == NONE or (
            cell in lodged and not fits_among(state, profile, cell, state.holders(cell) + lodged[cell])
        ):
            if profile.assault or (cell := next(others, NONE)) == NONE:
                return False
        ways[first] = cell, others
        lodged.setdefault(cell, []).append(unit)
    return True


def _free_steps(state: Position, unit: int, battle: int) -> Iterator[int]:
    here, flight, own = state.at[unit], flight_of(state, unit, battle, 1), (NOBODY, state.profile[unit].side)
    for _, cell in state.terrain.neighbours(here):
        if state.holder[cell] in own and not _why_not_step(state, unit, here, cell, flight, False):
            yield cell


def _resting_places(state: Position, unit: int, battle: int, hexes: int, crowd: int) -> dict[int, int]:
    """Where a retreat would take up room: at its end or, as one of a `crowd`, where its displacements end."""
    if state.profile[unit].assault:
        return {}
    displacing = crowd > 0
    ends = _ends(state, unit, state.at[unit], flight_of(state, unit, battle, hexes), displacing)
    for cell, lost in list(ends.items()) if displacing else ():
        ends = dict.fromkeys(_room_beyond(state, unit, cell, {state.at[unit]}, crowd), lost) | ends
    return ends


def without(state: Position, units: Iterable[int], keep_places: bool = False) -> Position:
    """With these units off the map or, if they `keep_places`, taking up no room there."""
    emptier = State.of(state)
    for unit in units:
        if keep_places:
            emptier.load[state.at[unit]] -= state.profile[unit].size * (unit in state.holders(state.at[unit]))
        else:
            emptier.put(unit, OFF_MAP)
    emptier.changed(ROOM)
    return emptier
