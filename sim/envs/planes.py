"""A side's view as named feature planes, each from 0 to 1."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.engine import (
    OFF_MAP,
    Battle,
    Due,
    Position,
    buildable,
    declared_battles,
    due,
    objectives,
    replacement_points,
    scores,
    ticks_left,
    work_in_hand,
)
from sim.envs.layout import Layout, ground_layers, squashed
from sim.envs.picks import Picker, buildable_types
from sim.game.game import View
from sim.game.questions import position_of
from sim.rules.facts import UNSUPPLIED
from sim.scenario.scenario import NOBODY, Scenario

Observation = dict[str, Any]
Amounts = NDArray[np.float64]
_UNIT_COLUMNS = ("at", "profile_number", "damage", "spent", "has_moved", "has_fought", "flown")
"""With the terrain, all that a unit's facts depend on."""


def lead(state: Position, side: int) -> float:
    """A side's points less those of its best rival."""
    points = scores(state)
    return float(points.pop(side) - max(points, default=0))


class Planes:
    """One side's. The values depend on the view alone, but only what differs from the last is redrawn."""

    def __init__(self, layout: Layout, scenario: Scenario, side: int) -> None:
        self._layout, self._side, self.scenario = layout, side, scenario
        data, terms = scenario.rules.data, scenario.victory
        counters: list[Any] = [*scenario.units, *(data.types[type] for type in buildable_types(scenario))]
        self._strength = float(max([counter.strength for counter in counters], default=0)) or 1
        self._move = float(max([counter.move for counter in counters], default=0)) or 1
        self._points = float(max([*terms.objectives.values(), *terms.each.values()], default=0)) or 1
        self._index = index = {name: plane for plane, name in enumerate(layout.names)}
        self._slot = {name: slot for slot, name in enumerate(layout.fills)}
        self._filled = [index[name] for name in layout.fills if name in index]
        self._own, self._enemy = self._span("own"), self._span("enemy")
        self._full = layout.dtype(layout.encoded(1.0))
        self._planes = np.zeros(layout.shape, layout.dtype)
        self._by_pick = self._planes.reshape(len(index), -1)
        self._values = np.zeros(len(layout.fills), np.float32)
        self._marks: list[tuple[int, int]] = []
        self._printed: dict[tuple[int, int, int], Amounts] = {}
        self._board: Board | None = None
        self._drawn: Position | None = None

    def _span(self, whose: str) -> slice:
        first = self._index[f"{whose}:units"]
        return slice(first, first + sum(f"{whose}:{fact}" in self._index for fact in self._layout.facts))

    def of(self, view: View, picker: Picker | None) -> Observation:
        """New arrays, without the mask. `picker` is the decision that the side is in the middle of."""
        state = position_of(view)
        if state is not self._drawn:
            self._draw(view, state)
        planes, values = self._planes.copy(), self._values.copy()
        if picker:
            if picker.hex is not None:
                planes[self._index["selected:hex"]].flat[picker.hex] = self._full
            if picker.verb:
                values[self._slot[f"verb:{picker.verb}"]] = 1
            if picker.unit is not None:
                values[: len(self._layout.facts)] = squashed(self._facts(state, picker.unit))
        if self._layout.compact:
            return {"observation": planes, "vector": values}
        planes[self._filled] = values[:, None, None]
        return {"observation": planes}

    def _draw(self, view: View, state: Position) -> None:
        before, self._drawn = self._drawn, None
        if before is None or before.units is not state.units:
            before = None
            self._printed.clear()
        if before is None or before.terrain is not state.terrain:
            before = None
            self._draw_ground(view, state)
        if before is None or before.control.tobytes() != state.control.tobytes():
            control = view.control
            self._flag("own:control", control == self._side)
            self._flag("enemy:control", (control != self._side) & (control != NOBODY))
        supplied = view.supply_map(view.observer)
        self._flag("own:supply", supplied & (view.explored if state.knowledge else view.board.present))
        self._flag("enemy:zone", view.zones(view.observer))
        if before is None:
            self._planes[self._own] = self._planes[self._enemy] = 0
        for cell in state.stacks if before is None else _changed_cells(before, state):
            self._draw_stack(state, cell)
        self._draw_marks(state)
        self._values[:] = 0
        for name, value in self._standing(view, state):
            self._values[self._slot[name]] = value
        self._drawn = state

    def _flag(self, name: str, layer: NDArray[np.bool_]) -> None:
        np.multiply(layer.view(np.uint8), self._full, out=self._planes[self._index[name]])

    def _draw_ground(self, view: View, state: Position) -> None:
        layout, index = self._layout, self._index
        if view.board is not self._board:
            self._board = view.board
            layers = dict(ground_layers(view.board), explored=view.explored)
            for name in index.keys() & {*layout.ground, "explored"}:
                self._planes[index[name]] = layout.encoded(layers.get(name, 0))
        self._planes[index["objective"]] = 0
        for cell, points in objectives(state).items():
            self._put("objective", cell, float(points) / self._points)

    def _put(self, name: str, cell: int, amount: float) -> tuple[int, int]:
        place = self._index[name], self._layout.picks.of_cell.item(cell)
        self._by_pick[place] = self._layout.encoded(squashed(amount))
        return place

    def _draw_stack(self, state: Position, cell: int) -> None:
        column, totals = self._by_pick[:, self._layout.picks.of_cell.item(cell)], dict[bool, Amounts]()
        column[self._own] = column[self._enemy] = 0
        for unit in state.stacks.get(cell, ()):
            own, facts = state.profile[unit].side == self._side, self._facts(state, unit)
            totals[own] = totals[own] + facts if own in totals else facts
        for own, total in totals.items():
            span = self._own if own else self._enemy
            column[span] = self._layout.encoded(squashed(total[: span.stop - span.start]))

    def _draw_marks(self, state: Position) -> None:
        while self._marks:
            self._by_pick[self._marks.pop()] = 0
        for cell, (type, done) in work_in_hand(state).items():
            if state.control[cell] == self._side and type in (needs := buildable(state, cell)):
                self._marks.append(self._put(f"building:{type}", cell, 1 / max(float(needs[type] - done), 1)))
        if (task := state.task) and task.kind == Due.OPEN_BATTLE:
            attackers, cells, picked = Battle.of(task.units, task.values)
            committed = float(sum(map(state.strength, attackers))) / self._strength
            for cell in cells:
                self._marks += [
                    self._put("battle:hex", cell, 1),
                    self._put("battle:strength", cell, committed),
                ]
            if picked:
                defense = float(sum(map(state.defense, picked))) / self._strength
                self._marks.append(self._put("battle:picked", task.cell, defense))
        for battle in declared_battles(state).values() if state.declared_in else ():
            for cell in {*battle.cells, *(state.at[unit] for unit in battle.attackers)}:
                self._marks.append(self._put("battle:declared", cell, 1))

    def _standing(self, view: View, state: Position) -> Iterator[tuple[str, float]]:
        side, ahead = self._side, lead(state, self._side)
        yield f"phase:{state.phase.name}", 1
        yield f"side:{state.scenario.sides[side]}", 1
        yield "phasing", state.phasing == side
        yield "turn", state.turn / state.scenario.turns
        yield "lead", (1 + ahead / (abs(ahead) + self._points)) / 2
        yield "reinforcements", squashed(len(due(state)) if state.phasing == side else 0)
        if "replacements" in self._slot and state.phasing == side:
            yield "replacements", squashed(max(replacement_points(state), 0))
        for slot, (name, value) in self._layout.settings.items():
            yield slot, view.conditions[name] == value

    def _facts(self, state: Position, unit: int) -> Amounts:
        """In the order of the layout's `facts`, and in typical amounts. Do not modify it."""
        key = (unit, state.profile_number[unit], state.damage[unit])
        if (facts := self._printed.get(key)) is None:
            known = dict(self._lasting_facts(state, unit))
            facts = self._printed[key] = np.array([known.get(fact, 0) for fact in self._layout.facts], float)
        spent, fought, flown = state.spent[unit], state.has_fought[unit], state.flown[unit]
        if (spent or fought or flown) and state.at[unit] != OFF_MAP:
            left, fuel = 0 if state.has_moved[unit] else ticks_left(state, unit), state.units[unit].kind.range
            facts = facts.copy()
            facts[-3] = spent and 1 - left / (left + spent)
            facts[-2] = bool(fought)
            facts[-1] = flown / state.scenario.ticks(fuel) if fuel else 0
        return facts

    def _lasting_facts(self, state: Position, unit: int) -> Iterator[tuple[str, float]]:
        counter, profile = state.units[unit], state.profile[unit]
        yield "units", 1
        yield f"type:{counter.type}", 1
        yield "strength", float(state.strength(unit)) / self._strength
        yield "defense", float(state.defense(unit)) / self._strength
        yield "move", float(counter.move) / self._move
        yield "damage", state.damage[unit] / counter.kind.hits
        yield "unsupplied", UNSUPPLIED in profile.words
        for status in profile.statuses:
            yield f"status:{status}", 1


def _changed_cells(before: Position, now: Position) -> set[int]:
    units: set[int] = set()
    for name in _UNIT_COLUMNS:
        old, new = getattr(before, name), getattr(now, name)
        if old.tobytes() != new.tobytes():
            units.update(np.not_equal(old, new).nonzero()[0].tolist())
    if (
        now.scenario.rules.allowance.probes
    ):  # the part of its move that is spent depends on more than the unit
        units.update(unit for unit, spent in enumerate(now.spent) if spent and not now.has_moved[unit])
    return {state.at[unit] for unit in units for state in (before, now)} - {OFF_MAP}
