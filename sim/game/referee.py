"""The changes that every procedure is made of, each recorded as an event."""

from collections.abc import Iterable, Sequence
from typing import Any

from sim.board.board import Layer
from sim.core.errors import IllegalAction, InputError
from sim.core.numbers import plain
from sim.core.reasons import Reason
from sim.game.dice import COMBAT, die
from sim.position import fog
from sim.position.berths import carrier_for
from sim.position.lookup import cell_number, unit_number
from sim.position.state import ASHORE, OFF_MAP, State
from sim.rules.facts import Words
from sim.scenario.scenario import NOBODY

Event = dict[str, Any]
"""Plain JSON data. `event` is its kind; under fog, `seen_by` lists the sides that learn of it."""


def cited(reasons: Iterable[Reason]) -> list[str]:
    return [str(reason) for reason in reasons]


def counter_record(state: State, unit: int) -> dict[str, Any]:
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


class Referee:
    """Carries out one action on a state."""

    __slots__ = ("events", "rolled", "rolls", "seed", "state")

    def __init__(self, state: State, seed: int, rolled: int) -> None:
        self.state = state
        self.seed = seed
        self.rolled = rolled  # dice thrown in the game so far
        self.rolls: list[int] = []
        self.events: list[Event] = []

    def roll(self, faces: int, dice: int = 1) -> int:
        thrown = [die(self.seed, COMBAT, self.rolled + number, faces) for number in range(dice)]
        self.rolled += dice
        self.rolls += thrown
        return sum(thrown)

    def tell(self, event: Event, *sides: int) -> None:
        """Record an event that, under fog, only these sides learn of."""
        if self.state.knowledge:
            names = self.state.scenario.sides
            event["seen_by"] = [names[side] for side in sorted(set(sides) - {NOBODY})]
        self.events.append(event)

    def announce(self, event: Event) -> None:
        self.events.append(event)

    def push(self, *tasks: Any) -> None:
        """Put tasks, in this order, before any that are waiting."""
        self.state.tasks = (*tasks, *self.state.tasks)

    def known(self) -> State:
        """The state as the phasing side knows it."""
        state = self.state
        return fog.known_to(state, state.phasing) if state.knowledge else state

    def own_unit(self, id: str) -> int:
        state = self.state
        try:
            unit = unit_number(self.known(), id)
        except InputError as error:
            raise IllegalAction(str(error)) from None
        if state.profile[unit].side != state.phasing:
            sides = state.scenario.sides
            raise IllegalAction(
                f"{id} belongs to {sides[state.units[unit].side]}, and it is {sides[state.phasing]}'s turn"
            )
        return unit

    def cell(self, label: str) -> int:
        try:
            return cell_number(self.known(), label)
        except InputError as error:
            raise IllegalAction(str(error)) from None

    def relocate(
        self,
        unit: int,
        path: Sequence[int],
        by: str,
        cost: int | None = None,
        taking: Sequence[int] | None = None,
    ) -> None:
        """Move a unit and its cargo along a path, taking those hexes (or `taking`) if it is one that does."""
        state = self.state
        scenario, counter, end = state.scenario, state.units[unit], path[-1]
        labels = scenario.board.cell_labels
        event: Event = {
            "event": "move",
            "unit": counter.id,
            "hexes": [labels[cell] for cell in path],
            "by": by,
        }
        if cost is not None:
            event["cost"] = scenario.remembered(("cost", cost), _cost_text, state, cost)
        if scenario.rules.data.cargo:
            cargo = state.cargo(unit) if counter.kind.capacity else []
            state.carrier[unit] = ASHORE
            state.carrier[unit] = carrier_for(state, unit, end)
            for other in cargo:
                state.put(other, end)
                event.setdefault("carrying", []).append(state.units[other].id)
        state.put(unit, end)
        self.tell(event, counter.side)
        if state.profile[unit].fleeting:
            state.aims.pop(unit, None)
            self.set_statuses(unit, lose=state.profile[unit].fleeting)
        if state.profile[unit].takes_control:
            self.take(counter.side, path[1:] if taking is None else taking)
        if state.knowledge:
            self.explore(
                counter.side,
                (seen for cell in path for seen in fog.in_sight(state, cell, counter.kind.sight)),
            )

    def take(self, side: int, cells: Iterable[int]) -> None:
        """Give a side control of hexes, and overrun the enemy's based units there."""
        state = self.state
        control, scenario = state.control, state.scenario
        taken = [cell for cell in dict.fromkeys(cells) if control[cell] != side]
        if not taken:
            return
        sights = [fog.sight_of(state, other) for other in range(len(state.knowledge))] if scenario.fog else []
        state.set_control(taken, side)
        label = scenario.board.cell_labels.__getitem__
        for seen, audience in self._witnesses(side, taken, sights) if sights else [(taken, [side])]:
            self.tell(
                {"event": "control", "side": scenario.sides[side], "hexes": [*map(label, seen)]}, *audience
            )
        if state.scenario.rules.data.basing:
            for unit in [unit for cell in taken for unit in state.stacks.get(cell, ())]:
                if state.profile[unit].pool and state.profile[unit].side != side:
                    self.eliminate(unit, "its base was overrun")

    def _witnesses(
        self, side: int, taken: list[int], sights: list[Layer]
    ) -> list[tuple[list[int], list[int]]]:
        """Each side learns only of the hexes that it saw change hands: those hexes, and who saw them."""
        state, audiences = self.state, {tuple(taken): [side]}
        for other, sight in enumerate(sights):
            if seen := tuple(cell for cell in taken if other == side or sight[cell]):
                fog.look(state, other, [cell for cell in seen if state.knowledge[other].explored[cell]])
                audiences.setdefault(seen, []).append(other)
        return [(list(seen), audience) for seen, audience in audiences.items()]

    def explore(self, side: int, cells: Iterable[int]) -> None:
        state = self.state
        if new := fog.look(state, side, set(cells)):
            self.tell(
                {
                    "event": "explored",
                    "side": state.scenario.sides[side],
                    "hexes": list(map(state.label, new)),
                },
                side,
            )

    def enter(self, unit: int, cell: int, cause: str) -> None:
        """Bring a unit onto the map."""
        state, counter = self.state, self.state.units[unit]
        state.put(unit, cell)
        self.tell(
            {
                "event": "placed",
                "unit": counter_record(state, unit),
                "hex": state.label(cell),
                "cause": cause,
            },
            counter.side,
        )
        if state.profile[unit].takes_control:
            self.take(counter.side, [cell])
        if state.knowledge:
            self.explore(counter.side, fog.in_sight(state, cell, counter.kind.sight))

    def eliminate(self, unit: int, cause: str, *witnesses: int) -> None:
        state, counter = self.state, self.state.units[unit]
        for other in state.cargo(unit) if counter.kind.capacity else ():
            self.eliminate(other, f"lost with {counter.id}")
        event = {
            "event": "eliminated",
            "unit": counter.id,
            "hex": state.label(state.at[unit]),
            "cause": cause,
        }
        state.carrier[unit] = ASHORE
        state.put(unit, OFF_MAP)
        state.aims.pop(unit, None)
        state.losses[counter.side] += counter.strength
        self.tell(event, counter.side, *witnesses)

    def hurt(self, unit: int, hits: int, cause: str, *witnesses: int) -> None:
        """Damage a unit, or with negative hits repair it."""
        state = self.state
        if hits >= state.hits_left(unit):
            self.eliminate(unit, cause, *witnesses)
        elif hits:
            state.set_damage(unit, state.damage[unit] + hits)
            record = counter_record(state, unit)
            changed = {key: record[key] for key in ("damage", "strength", "defense")}
            self.tell(
                {"event": "damage", "unit": record["id"], **changed, "cause": cause},
                state.units[unit].side,
                *witnesses,
            )

    def set_statuses(self, unit: int, gain: Words = frozenset(), lose: Words = frozenset()) -> None:
        state = self.state
        before = state.profile[unit].statuses
        state.reword(unit, gain, lose)
        if (statuses := state.profile[unit].statuses) != before:
            self.tell(
                {"event": "status", "unit": state.units[unit].id, "status": sorted(statuses)},
                state.units[unit].side,
            )


def _cost_text(state: State, ticks: int) -> int | str:
    return plain(state.scenario.points(ticks))
