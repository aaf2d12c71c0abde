"""A move taken one step at a time: for routes that a player chooses, and for explanations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sim.core.reasons import Reason
from sim.engine.arrival import why_not_enter
from sim.engine.facts import Marks
from sim.engine.movement.allowance import mover
from sim.engine.movement.costs import OwnCosts, move_marks, own_costs
from sim.engine.overlays.flags import Flags, movement_overlays
from sim.engine.state.position import Position
from sim.paths import BERTH, CLOSED, DEAD_END, ZONE
from sim.rules.facts import Words
from sim.rules.terrain import Terrain
from sim.scenario.scenario import Scenario

_UNMARKED = Marks(frozenset())


class Price(NamedTuple):
    ticks: int
    ends_move: bool


@dataclass(slots=True)
class Walker:
    """The prices that a unit pays. It holds nothing that later play changes."""

    scenario: Scenario
    terrain: Terrain
    flags: Flags
    words: Words
    cost_class: int
    allowance: int
    at_least_one_hex: bool
    own: OwnCosts | None  # where rows test the position
    marks: Marks

    @classmethod
    def of(cls, state: Position, unit: int) -> "Walker":
        _, allowance, cost_class, layer, at_least_one_hex = mover(state, unit)
        profile = state.profile[unit]
        flags = movement_overlays(state, profile.side)[layer]
        is_marked = state.scenario.rules.move_probes
        own, marks = (own_costs(state, unit), move_marks(state, unit)) if is_marked else (None, _UNMARKED)
        return cls(
            state.scenario,
            state.terrain,
            flags,
            profile.words,
            cost_class,
            allowance,
            bool(at_least_one_hex),
            own,
            marks,
        )

    def terrain_price(
        self, here: int, there: int, reasons: list[Reason] | None = None, lasting: bool = False
    ) -> Price | None:
        """A `lasting` price leaves out the rows that test the position."""
        direction, own = self.terrain.grid.direction_of[there - here], None if lasting else self.own
        if own:
            ticks, halts = own.ticks.item(here, direction), own.halts.item(here)
        else:
            costs, halting = self.terrain.cost_arrays()
            ticks, halts = costs.item(self.cost_class, here, direction), halting.item(self.cost_class, here)
        if ticks == CLOSED:
            return None
        if reasons is not None:
            words = self.words | self.marks.on_step(here, there) if own else self.words
            rules, situation = self.terrain.rules, self.terrain.step(words, here, direction)
            rules.move.evaluate(situation, reasons=reasons)
            reasons += rules.bans["move"].waivers(situation) + absence_reasons(self.terrain, there)
        return Price(ticks, bool(halts >> direction & 1))

    def price(
        self, here: int, there: int, spent: int, first: bool, reasons: list[Reason] | None = None
    ) -> Price | None:
        """What a step that the unit may take costs with `spent` ticks gone; None if that is too much."""
        data, entered = self.scenario.rules.data, self.flags.item(there)
        if entered & BERTH and data.cargo:
            price: Price | None = Price(self.scenario.ticks(data.cargo.cost), True)
            _cite(reasons, data.cargo.reason(f"{data.cargo.cost} MP, and ends the move"))
        else:
            price = self.terrain_price(here, there, reasons)
        if price is None:
            return None
        price = self._with_zones(price, here, there, reasons) if data.zones else price
        if spent + price.ticks <= self.allowance:
            return Price(price.ticks, True) if entered & DEAD_END else price
        if first and self.at_least_one_hex and self.allowance and data.minimum_move:
            _cite(reasons, data.minimum_move.reason("one hex takes the whole allowance"))
            return Price(self.allowance, True)
        return None

    def full_price(self, here: int, there: int) -> Price | None:
        """Terrain and zones, whatever the unit has left."""
        price = self.terrain_price(here, there)
        return price and self._with_zones(price, here, there, None)

    def _with_zones(self, price: Price, here: int, there: int, reasons: list[Reason] | None) -> Price:
        zones = self.scenario.rules.data.zones
        if zones is None:
            return price
        (ticks, ends_move), settings = price, zones.movement
        for cell, cost, verb in ((here, settings.leave, "leave"), (there, settings.enter, "enter")):
            if cost and self.flags.item(cell) & ZONE:
                ticks += self.scenario.ticks(cost)
                _cite(reasons, zones.reason(f"+{cost} MP to {verb}"))
        if settings.stop and self.flags.item(there) & ZONE:
            ends_move = True
            _cite(reasons, zones.reason("ends the move"))
        return Price(ticks, ends_move)


def walk_along(state: Position, unit: int, path: Sequence[int], is_open: bool = False) -> list[Price]:
    """The price of each step, as far as the unit can get. It may enter each hex if the path `is_open`."""
    walker, spent = Walker.of(state, unit), 0
    prices: list[Price] = []
    for here, there in pairwise(path):
        if prices and prices[-1].ends_move:
            break
        if not is_open and why_not_enter(state, unit, here, there, "march"):
            break
        if (price := walker.price(here, there, spent, not prices)) is None:
            break
        prices.append(price)
        spent += price.ticks
    return prices


def absence_reasons(terrain: Terrain, cell: int) -> list[Reason]:
    """The rows that make a feature drawn in this hex count for nothing."""
    position, present = terrain.grid.position(cell), terrain.facts(cell).names
    if not present:  # unexplored
        return []
    return [
        row.reason(f"the {name} there is ignored")
        for row in terrain.rules.data.absent
        for name in terrain.rules.hexes_named(row.features)
        if terrain.board.terrain[name][position] and name not in present
    ]


def _cite(reasons: list[Reason] | None, reason: Reason) -> None:
    if reasons is not None:
        reasons.append(reason)
