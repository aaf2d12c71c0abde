"""A side's view as named feature planes, each from 0 to 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.engine import (
    Battle,
    Due,
    Position,
    buildable,
    declared_battles,
    due,
    enemy_zones,
    objectives,
    replacement_points,
    scores,
    supplied_set,
    work_in_hand,
)
from sim.envs.layout import Layout, ground_layers, squashed
from sim.envs.picker import Picker
from sim.envs.stacks import Stacks, Watch
from sim.game.game import View
from sim.game.questions import glance_at
from sim.scenario.scenario import NOBODY, Scenario

Observation = dict[str, Any]


def lead(state: Position, side: int) -> float:
    """A side's points less those of its best rival."""
    points = scores(state)
    return float(points.pop(side) - max(points, default=0))


class Planes:
    """One side's. The values depend on the view alone, but only what differs from the last is redrawn."""

    _state: Position
    _watch: Watch
    _stacks: Stacks

    def __init__(self, layout: Layout, scenario: Scenario, side: int) -> None:
        self._layout, self._side, self.scenario = layout, side, scenario
        terms = scenario.victory
        self._points = float(max([*terms.objectives.values(), *terms.each.values()], default=0)) or 1
        self._index = index = {name: plane for plane, name in enumerate(layout.names)}
        self._slot = {name: slot for slot, name in enumerate(layout.fills)}
        self._filled = [index[name] for name in layout.fills if name in index]
        self._full = layout.dtype(layout.encoded(1.0)).item()
        self._planes = np.zeros(layout.shape, layout.dtype)
        self._by_pick = self._planes.reshape(len(index), -1)
        self._values = np.zeros(len(layout.fills), np.float32)
        self._marks: list[tuple[int, int]] = []
        self._board: Board | None = None
        self._units: object = None
        self._terrain: object = None
        self._zones: object = None

    def observation(self, picker: Picker | None) -> Observation:
        """New arrays for the view last drawn, without the mask. `picker` is the side's decision in hand."""
        planes, values = self._planes.copy(), self._values.copy()
        if picker:
            if picker.hex is not None:
                planes.put(
                    self._index["selected:hex"] * len(self._layout.picks.hexes) + picker.hex, self._full
                )
            if picker.verb:
                values[self._slot[f"verb:{picker.verb}"]] = 1
            if picker.unit is not None:
                values[: len(self._layout.facts)] = self._stacks.of_unit(self._state, picker.unit)
        if self._layout.compact:
            return {"observation": planes, "vector": values}
        planes[self._filled] = values[:, None, None]
        return {"observation": planes}

    def draw(self, view: View) -> None:
        """It holds until the next action."""
        state = self._state = glance_at(view)
        if state.units is not self._units:
            self._stacks = Stacks(self._layout, self.scenario, self._side)
        if state.units is not self._units or state.terrain is not self._terrain:
            self._draw_afresh(view, state)
        watch, pick_of, side = self._watch, self._layout.picks.by_cell, self._side
        taken = watch.changed_cells(state)
        for cell in taken:
            holder = state.control[cell]
            self._by_pick[self._index["own:control"], pick_of[cell]] = self._full * (holder == side)
            self._by_pick[self._index["enemy:control"], pick_of[cell]] = self._full * (
                holder not in (side, NOBODY)
            )
        for cell in watch.changed_stacks(state):
            self._by_pick[self._stacks.span, pick_of[cell]] = self._stacks.of_hex(state, cell)
        if watch.differs("supply", supplied_set(state, side).tobytes()) or state.knowledge:
            self._flag("own:supply", view.supply_map(view.observer) & view.explored)
        if (zones := enemy_zones(state, side)) is not self._zones:
            self._zones = zones
            self._flag("enemy:zone", view.zones(view.observer))
        self._draw_marks(state)
        self._draw_values(view, state, not objectives(state).keys().isdisjoint(taken))

    def _flag(self, name: str, layer: NDArray[np.bool_]) -> None:
        plane = self._planes[self._index[name]]
        plane[:] = layer
        plane *= self._full

    def _draw_afresh(self, view: View, state: Position) -> None:
        layout, index = self._layout, self._index
        self._units, self._terrain, self._watch = state.units, state.terrain, Watch(state)
        if view.board is not self._board:
            self._board = view.board
            layers = dict(ground_layers(view.board), explored=view.explored)
            for name in index.keys() & {*layout.ground, "explored"}:
                self._planes[index[name]] = layout.encoded(layers.get(name, 0))
        self._planes[index["objective"]] = self._planes[self._stacks.span] = 0
        for cell, points in objectives(state).items():
            self._put("objective", cell, float(points) / self._points)
        control = view.control
        self._flag("own:control", control == self._side)
        self._flag("enemy:control", (control != self._side) & (control != NOBODY))
        for cell in state.stacks:
            self._by_pick[self._stacks.span, layout.picks.by_cell[cell]] = self._stacks.of_hex(state, cell)

    def _put(self, name: str, cell: int, amount: float) -> tuple[int, int]:
        place = self._index[name], self._layout.picks.by_cell[cell]
        self._by_pick[place] = self._layout.encoded(squashed(amount))
        return place

    def _draw_marks(self, state: Position) -> None:
        while self._marks:
            self._by_pick[self._marks.pop()] = 0
        for cell, (type, done) in work_in_hand(state).items():
            if state.control[cell] == self._side and type in (needs := buildable(state, cell)):
                self._marks.append(self._put(f"building:{type}", cell, 1 / max(float(needs[type] - done), 1)))
        if (task := state.task) and task.kind == Due.OPEN_BATTLE:
            attackers, cells, picked = Battle.of(task.units, task.values)
            committed = float(sum(map(state.strength, attackers))) / self._stacks.strength
            for cell in cells:
                self._marks += [
                    self._put("battle:hex", cell, 1),
                    self._put("battle:strength", cell, committed),
                ]
            if picked:
                defense = float(sum(map(state.defense, picked))) / self._stacks.strength
                self._marks.append(self._put("battle:picked", task.cell, defense))
        for battle in declared_battles(state).values() if state.declared_in else ():
            for cell in {*battle.cells, *(state.at[unit] for unit in battle.attackers)}:
                self._marks.append(self._put("battle:declared", cell, 1))

    def _draw_values(self, view: View, state: Position, has_objective_fallen: bool) -> None:
        side, scenario, watch = self._side, state.scenario, self._watch
        tallies = state.strength_lost.tobytes() + state.scored.tobytes()
        has_scored = watch.differs("points", tallies) or has_objective_fallen or scenario.victory.terms
        moment = (state.turn, state.phasing, state.phase_number, state.fate.tobytes())
        if has_scored:
            self._lead = lead(state, side)
        if not (watch.differs("moment", moment) or has_scored or state.set_by or state.replaced_now):
            return
        is_phasing = state.phasing == side
        values = {
            f"phase:{state.phase.name}": 1,
            f"side:{scenario.sides[side]}": 1,
            "phasing": is_phasing,
            "turn": state.turn / scenario.turns,
            "lead": (1 + self._lead / (abs(self._lead) + self._points)) / 2,
            "reinforcements": is_phasing and squashed(len(due(state))),
        }
        if state.replaced_now and is_phasing:
            values["replacements"] = squashed(max(replacement_points(state), 0))
        for slot, (name, value) in self._layout.settings.items():
            values[slot] = view.conditions[name] == value
        self._values[:] = 0
        for name, amount in values.items():
            self._values[self._slot[name]] = amount
