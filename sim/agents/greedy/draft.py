"""A plan for a phase's moves, as it is drawn up unit by unit."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.agents.greedy.forecast import Floats
from sim.agents.greedy.goals import Goals
from sim.agents.greedy.outlook import Outlook
from sim.agents.greedy.prizes import supplied_cells
from sim.engine import Ints, Search, enemy_zones, of_others, search, suppose
from sim.rules.facts import UNSUPPLIED

_RAIDERS = 3  # typical units, in a raid that cannot be seen coming
_FULL = -1e9
_RESTLESSNESS = 0.02  # of a unit's strength: a move must gain this much


class Order(NamedTuple):
    unit: int
    cell: int
    by: str | None = None


class Draft:
    """Orders are to be carried out in the order given, which keeps each within the stacking limit.

    `free` units have no place yet. `state` supposes the rides and assaults planned so far.
    """

    def __init__(self, outlook: Outlook, units: Sequence[int], vary: Callable[[], float]) -> None:
        self.outlook, self.weights, self.vary = outlook, outlook.weights, vary
        state = self.state = outlook.state
        self.orders: list[Order] = []
        self.units = list(units)
        self.marches = search(state, outlook.side, units)
        bounds = self.marches.starts.tolist()
        self._spans = {unit: slice(*bounds[slot : slot + 2]) for slot, unit in enumerate(units)}
        on_foot = state.phase.name in ("movement", "exploitation")
        self.free = {
            unit: self.marches.cells[span][: None if on_foot else 1] for unit, span in self._spans.items()
        }
        self.placed: dict[int, int] = {}
        self.room = state.terrain.stacking_limits - np.frombuffer(state.load, np.int32)
        self.goals = Goals(outlook, vary)
        self._survey()
        for unit in outlook.friends:
            if unit not in self.free and state.profile[unit].holds:
                self._hold(unit, state.at[unit])

    def _survey(self) -> None:
        outlook, weights = self.outlook, self.weights
        threat, cover = outlook.threat_and_cover
        support = self.support = outlook.massed(self.units, self.marches)
        deterred = threat * threat / (threat + 0.5 * support + 1e-9)
        self._odds = (
            np.where(
                outlook.prize > 0, np.maximum(threat, outlook.raid * _RAIDERS * outlook.typical), deterred
            )
            / cover
        )
        self._held = np.zeros(len(threat))
        self.value = outlook.prize * (1 - outlook.raid) * (self.state.controllers() == outlook.side)
        self._screened = np.zeros(len(threat))
        self._crowding = weights.spread * outlook.typical * (threat > 0)
        self.hardship = self._supply_hardship() * weights.supply * min(1, outlook.turns_left)
        self.comfort = weights.cover * np.log2(cover) - self.hardship
        self.value -= self._stranded()
        self.exposure = weights.danger * outlook.perils(self._odds / (2 * outlook.typical))[0] + self.hardship

    def _supply_hardship(self) -> Floats:
        """1 out of supply, supposing that we take the hexes that we can get to; more where that is fatal."""
        side, supposed = self.outlook.side, self.state
        supply = supposed.scenario.rules.data.supply
        if supply is None or supposed.scenario.sources[side] is None:
            return np.zeros(len(supposed.control))
        taken = (self.outlook.prize > 0) & ~of_others(supposed.holding_sides(), side)
        taken[self.marches.cells] = True
        supposed = suppose(supposed, control=(side, taken))
        hardship: Floats = (~supplied_cells(supposed, side)).astype(np.float64)
        if supply.isolation:
            overextended = ~supplied_cells(self.state, side) & (self.outlook.arrivals > 0)
            return 3 * hardship + 0.25 * overextended
        return hardship

    def _stranded(self) -> Floats:
        """The strength about to die of isolation that a unit could bring supply to from each cell."""
        state, supply = self.state, self.state.scenario.rules.data.supply
        relief = np.zeros(len(state.control))
        units = [unit for unit in self.outlook.friends if UNSUPPLIED in state.profile[unit].words]
        if units and supply and supply.isolation:
            supplied = supplied_cells(state, self.outlook.side)
            for unit in units:
                if not supplied[state.at[unit]]:
                    relief[self.outlook.offsets + state.at[unit]] += self.outlook.strength[unit]
            relief *= self.hardship < self.weights.supply
            relief *= ~enemy_zones(state, self.outlook.side)
        return relief

    def march_of(self, unit: int) -> Search:
        return self.marches.part(self._spans[unit])

    def _worth(self, prize: Any, odds: Any, held: Any) -> Any:
        """What hexes are worth with this much defending them, less what the enemy would destroy."""
        loss, eviction = self.outlook.perils(odds / (held + 1e-3))
        tempting = prize / (prize + self.outlook.typical)
        return prize * (1 - tempting * eviction) - self.weights.danger * held * loss

    def gains(self, cells: Ints, defense: float | Floats) -> Floats:
        """What more defense would add in each cell."""
        prize, odds, held = self.outlook.prize.take(cells), self._odds.take(cells), self._held.take(cells)
        gains: Floats = self._worth(prize, odds, held + defense) - self.value.take(cells)
        return gains

    def scores(self, unit: int, cells: Ints) -> Floats:
        """How good each cell is as the unit's place; `_FULL` where it would not fit."""
        state, size = self.state, self.state.profile[unit].size
        strength = self.outlook.strength[unit] + 0.2 * self.outlook.typical
        progress = self.comfort.take(cells) - self.weights.pace * self.goals.delay(unit, cells)
        scores = self.gains(cells, float(state.defense(unit))) - self._screened.take(cells)
        staying = cells == state.at[unit]
        scores += strength * (progress + _RESTLESSNESS * staying)
        if size:
            scores[self.room.take(cells) + size * staying < size] = _FULL
        return scores

    def best(self, unit: int, cells: Ints) -> tuple[float, int | None]:
        """The best of some cells, with its score; None if the unit fits in none."""
        scores = self.scores(unit, cells) if len(cells) else np.array([_FULL])
        slot = scores.argmax()
        return scores.item(slot), cells.item(slot) if scores[slot] > _FULL else None

    def fits(self, unit: int, cell: int) -> bool:
        size = self.state.profile[unit].size
        return not size or self.room.item(cell) >= (0 if cell == self.state.at[unit] else size)

    def settle(self, unit: int, cell: int, by: str | None = None) -> None:
        if by or cell != self.state.at[unit]:
            self.orders.append(Order(unit, cell, by))
        self.release(unit, self.state.at[unit])
        self.room[cell] -= self.state.profile[unit].size
        self._hold(unit, cell)
        if by:
            del self.placed[unit]  # it may be barred from attacking

    def release(self, unit: int, cell: int) -> None:
        """Take a unit off the free list, and out of the cell that it leaves."""
        del self.free[unit]
        self.room[cell] += self.state.profile[unit].size

    def _hold(self, unit: int, cell: int) -> None:
        self.placed[unit] = cell
        held = self._held[cell] = self._held.item(cell) + float(self.state.defense(unit))
        prize = self.outlook.prize.item(cell)
        if not (odds := self._odds.item(cell)):
            self.value[cell] = prize
            return
        self.value[cell] = self._worth(prize, np.float64(odds), held)
        around = self.outlook.offsets + cell
        self._screened[cell] += self._crowding[cell]
        self._screened[around] += self._crowding[around] * (0.5 if self.state.zone_class[unit] >= 0 else 0.1)

    def reachers(self, wanted: Floats | Ints) -> dict[int, list[int]]:
        """The free units that can get to each cell where `wanted` is not zero."""
        entries = np.flatnonzero(wanted.take(self.marches.cells))
        slots = self.marches.starts.searchsorted(entries, "right") - 1
        found: dict[int, list[int]] = {}
        for cell, slot in zip(self.marches.cells[entries].tolist(), slots.tolist(), strict=True):
            unit = self.units[slot]
            if unit in self.free and (len(self.free[unit]) > 1 or cell == self.state.at[unit]):
                found.setdefault(cell, []).append(unit)
        return found
