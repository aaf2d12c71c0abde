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
from sim.envs.stacks import Stacks
from sim.envs.watch import Watch
from sim.game.game import View
from sim.paths.cellsets import unpack_by_position
from sim.scenario.scenario import NOBODY, Scenario

Observation = dict[str, Any]


def lead(state: Position, side: int) -> float:
    """A side's points less those of its best rival."""
    points = scores(state)
    return float(points.pop(side) - max(points, default=0))


class Planes:
    """One side's. The values depend on the view alone, but only what differs from the last is redrawn."""

    _position: Position
    _lead: float
    _explored: NDArray[np.bool_]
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
        self._own_control, self._enemy_control = (
            self._by_pick[index[f"{whose}:control"]].data for whose in ("own", "enemy")
        )
        self._selected = index["selected:hex"] * len(layout.picks.hexes)
        self._values = np.zeros(len(layout.fills), np.float32)
        self._marks: list[tuple[int, int]] = []
        self._board: Board | None = None
        self._units: object = None
        self._terrain: object = None
        self._zones: object = None
        self._supply: bytes | None = None
        self._moment: object = None
        self._objectives: object = None
        self._prizes: set[int] = set()

    def observation(self, picker: Picker | None) -> Observation:
        """New arrays for the view last drawn, without the mask. `picker` is the side's decision in hand."""
        planes, values = self._planes.copy(), self._values.copy()
        if picker:
            if picker.hex is not None:
                planes.flat[self._selected + picker.hex] = self._full
            if picker.verb:
                values[self._slot[f"verb:{picker.verb}"]] = 1
            if picker.unit is not None:
                values[: len(self._layout.facts)] = self._stacks.of_unit(self._position, picker.unit)
        if self._layout.compact:
            return {"observation": planes, "vector": values}
        planes[self._filled] = values[:, None, None]
        return {"observation": planes}

    def draw(self, state: Position) -> None:
        """`state` is what the side knows."""
        self._position, side, pick_of = state, self._side, self._layout.picks.by_cell
        if state.units is not self._units:
            self._draw_afresh(state)
        if is_new_ground := state.terrain is not self._terrain:
            self._draw_ground(state)
        taken, stacks, is_tallied = self._watch.changes(state, is_new_ground)
        for cell in taken:
            holder, pick = state.control[cell], pick_of[cell]
            self._own_control[pick] = self._full * (holder == side)
            self._enemy_control[pick] = self._full * (holder != side and holder != NOBODY)
        for cell in stacks:
            self._by_pick[self._stacks.span, pick_of[cell]] = self._stacks.of_hex(state, cell)
        supplied = supplied_set(state, side)
        if (supply := supplied.tobytes()) != self._supply:
            self._supply = supply
            self._flag("own:supply", unpack_by_position(state.terrain.grid, supplied) & self._explored)
        if (zones := enemy_zones(state, side)) is not self._zones:
            self._zones = zones
            self._flag("enemy:zone", state.terrain.grid.by_position(zones))
        if self._marks or state.task or state.builds or state.declared_in:
            self._draw_marks(state)
        has_scored = is_tallied or is_new_ground or not self._prizes.isdisjoint(taken)
        if has_scored or state.scenario.victory.terms:
            self._lead, self._moment = lead(state, side), None
        moment = (state.turn, state.phasing, state.phase_number)
        if moment != self._moment or state.set_by or state.replaced_now:
            self._moment = moment
            self._draw_values(state)

    def _flag(self, name: str, layer: NDArray[np.bool_]) -> None:
        np.multiply(layer, self._layout.dtype(self._full), out=self._planes[self._index[name]])

    def _draw_afresh(self, state: Position) -> None:
        self._units, self._terrain, self._watch = state.units, None, Watch(state)
        self._stacks = Stacks(self._layout, self.scenario, self._side)
        control = View(state, self._side).control
        self._flag("own:control", control == self._side)
        self._flag("enemy:control", (control != self._side) & (control != NOBODY))
        self._planes[self._stacks.span] = 0
        for cell in state.stacks:
            pick = self._layout.picks.by_cell[cell]
            self._by_pick[self._stacks.span, pick] = self._stacks.of_hex(state, cell)

    def _draw_ground(self, state: Position) -> None:
        layout, index, view = self._layout, self._index, View(state, self._side)
        self._terrain, self._supply = state.terrain, None
        if view.board is not self._board:
            self._board, self._explored = view.board, view.explored
            layers = dict(ground_layers(view.board), explored=self._explored)
            for name in index.keys() & {*layout.ground, "explored"}:
                if (layer := np.asarray(layers.get(name, False))).dtype == bool:
                    self._flag(name, layer)
                else:
                    self._planes[index[name]] = layout.encoded(layer)
        if (prizes := objectives(state)) != self._objectives:
            self._objectives, self._prizes, self._planes[index["objective"]] = prizes, set(prizes), 0
            for cell, points in prizes.items():
                self._put("objective", cell, float(points) / self._points)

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

    def _draw_values(self, state: Position) -> None:
        side, scenario = self._side, state.scenario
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
            values[slot] = View(state, side).conditions[name] == value
        self._values[:] = 0
        for name, amount in values.items():
            self._values[self._slot[name]] = amount
