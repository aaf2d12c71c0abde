"""What a game and a side's view of it can both be asked. Questions change nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.engine.codes import Refused
from sim.engine.combat.battle import Battle
from sim.engine.combat.line_of_sight import sight_line, sight_reasons
from sim.engine.combat.odds import Odds, odds
from sim.engine.facts import facts_of
from sim.engine.fog.redaction import known_board, known_to
from sim.engine.movement.allowance import allowance_reasons, ticks_left
from sim.engine.movement.reach import destinations
from sim.engine.movement.routes import Route, plan_move, route
from sim.engine.overlays.zones import enemy_zones
from sim.engine.play import legal
from sim.engine.procedures.battles import why_not_end
from sim.engine.procedures.victory import objectives, scores
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import cell_number, side_number, unit_number
from sim.engine.state.position import Position
from sim.engine.state.works import work_in_hand
from sim.engine.supply.cuts import SupplyCut, supply_cut
from sim.engine.supply.explaining import SupplyStatus, supply_status
from sim.engine.supply.tracing import supplied_set
from sim.engine.wording.refusals import explain, explained
from sim.game import graph
from sim.game.actions import Action, as_names
from sim.game.reach import Reach, Reaches
from sim.game.roster import Roster
from sim.game.spelling import actions_of, parse_choice, parse_hexes
from sim.paths.cellsets import unpack_by_position
from sim.rules.facts import Value

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Allowance:
    points: Fraction
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Sighting:
    clear: bool
    hexes: tuple[str, ...]
    reasons: tuple[Reason, ...]


class Questions:
    """Under fog, a question about a unit is answered from what the unit's own side knows."""

    _state: Position

    @property
    def name(self) -> str:
        return self._state.scenario.name

    @property
    def sides(self) -> tuple[str, ...]:
        """In order of play."""
        return self._state.scenario.sides

    @property
    def side(self) -> str:
        """The side that decides now."""
        return self._state.scenario.sides[self._state.deciding]

    @property
    def phasing_side(self) -> str:
        """The side whose turn it is."""
        return self._state.scenario.sides[self._state.phasing]

    @property
    def turn(self) -> int:
        return self._state.turn

    @property
    def turns(self) -> int:
        """The last turn of the scenario."""
        return self._state.scenario.turns

    @property
    def phase(self) -> str:
        return self._state.phase.name

    @property
    def over(self) -> bool:
        return bool(self._state.verdict)

    @property
    def winner(self) -> str | None:
        winner = self._state.winner
        return None if winner is None else self.sides[winner]

    @property
    def verdict(self) -> str:
        """Who won and why; empty until the game is over."""
        return self._state.verdict

    @property
    def board(self) -> Board:
        """The map, with the features in force this turn."""
        return known_board(self._state)

    @property
    def units(self) -> Roster:
        return Roster(position_of(self))

    @property
    def control(self) -> NDArray[np.int8]:
        """`[row, column]`: the controlling side's place in `sides`, or -1."""
        return self._state.terrain.grid.by_position(self._state.controllers())

    @property
    def objectives(self) -> dict[str, Fraction | int]:
        """The points for controlling each hex that has any."""
        return {self._state.label(cell): points for cell, points in objectives(self._state).items()}

    @property
    def score(self) -> dict[str, Fraction | int]:
        return dict(zip(self.sides, scores(self._state), strict=True))

    @property
    def losses(self) -> dict[str, Fraction | int]:
        """The printed strength that each side has had eliminated."""
        return dict(zip(self.sides, self._state.losses, strict=True))

    @property
    def conditions(self) -> dict[str, Value]:
        """The weather and other conditions that hold now, except those of a region."""
        return dict(facts_of(self._state, NONE).hex.conditions)

    @property
    def building(self) -> dict[str, tuple[str, Fraction | int]]:
        """For each busy holding, the type in hand and the turns of work done."""
        return {self._state.label(cell): work for cell, work in work_in_hand(self._state).items()}

    def legal_actions(self, unit: str | None = None) -> Sequence[Action]:
        """All that the deciding side may do now, or one unit's part of it, in a stable order."""
        state = self._state
        if unit is None:
            return actions_of(state, legal(state))
        number = state.index.get(unit) if isinstance(unit, str) else None
        if number is None or state.units[number].side != state.deciding:
            number = unit_number(state, unit)  # refuses one that is not on the map
        return actions_of(state, legal(state, number))

    def allowance(self, unit: str) -> Allowance:
        """The MP that a unit has left, and the rules that change them."""
        state, number = self._find(unit)
        return Allowance(
            state.scenario.points(ticks_left(state, number)), tuple(allowance_reasons(state, number))
        )

    def reach(self, unit: str) -> Reach:
        """Every hex where a unit could end a move under its own power, with the MP."""
        state, number = self._find(unit)
        found = destinations(state, state.units[number].side, [number])
        return Reach(state.scenario, found.cells, found.ticks)

    def reach_all(self, side: str, *, threads: int = 1) -> Reaches:
        """The reach of each of a side's units, searched now in one call."""
        number = side_number(self._state, side)
        state = known_to(self._state, number)
        units = state.forces[number]
        return Reaches(state.scenario, state.units, units, destinations(state, number, units, threads))

    def route(self, unit: str, hex: str) -> Route:
        """In reach, the cheapest move; beyond it, the cheapest way round enemy units."""
        state, number = self._find(unit)
        try:
            return route(state, number, cell_number(state, hex))
        except Refused as refused:
            raise explain(state, refused) from None

    def why_not(self, unit: str, hex: str) -> IllegalAction | None:
        """Why a hex is not in a unit's reach, or None if it is."""
        state, number = self._find(unit)
        cell = cell_number(state, hex)
        try:
            if cell != state.at[number]:
                plan_move(state, number, cell)
        except Refused as refused:
            return explain(state, refused)
        return None

    def distances(self, unit: str) -> NDArray[np.float64]:
        """`[row, column]`: MP from a unit over terrain alone; inf where there is no way."""
        return graph.distances(*self._find(unit))

    def costs(self, unit: str) -> NDArray[np.float64]:
        """`[row, column, direction]`: the MP of each step; inf where it is closed."""
        return graph.step_costs(*self._find(unit))

    def graph(self, unit: str) -> "nx.DiGraph[str]":
        """The same steps between labels, each with `cost` (a Fraction) and `weight` (a float)."""
        return graph.movement_graph(*self._find(unit))

    def zones(self, side: str) -> NDArray[np.bool_]:
        """`[row, column]`: the hexes in a zone of control of that side's enemies."""
        state = self._state
        return state.terrain.grid.by_position(enemy_zones(state, side_number(state, side)))

    def supply(self, unit: str) -> SupplyStatus:
        """A unit's supply, traced now."""
        return supply_status(*self._find(unit))

    def supply_cut(self, unit: str) -> SupplyCut | None:
        """The fewest other hexes whose loss would cut a unit off; None if none would."""
        return supply_cut(*self._find(unit))

    def supply_map(self, side: str) -> NDArray[np.bool_]:
        """`[row, column]`: where a unit of that side would have any supply."""
        state = self._state
        return unpack_by_position(state.terrain.grid, supplied_set(state, side_number(state, side)))

    def odds(
        self,
        units: Sequence[str],
        hex: str | Sequence[str],
        column: str | None = None,
        table: str | None = None,
        defenders: Sequence[str] = (),
    ) -> Odds:
        """The exact chances of an attack, whoever's turn it is and whoever has attacked."""
        found = [self._find(unit) for unit in as_names(units, "units")]
        state = found[0][0] if found else self._state
        picked = tuple(unit_number(state, id) for id in as_names(defenders, "defenders"))
        battle = Battle(tuple(number for _, number in found), tuple(parse_hexes(state, hex)), picked)
        with explained(state):
            return odds(state, battle, parse_choice(state, battle, column, table))

    def line_of_sight(self, a: str, b: str) -> Sighting:
        """Whether the line between two hexes' centres is clear, the hexes between them, and what blocks
        it."""
        state = self._state
        line = sight_line(state, cell_number(state, a), cell_number(state, b))
        return Sighting(
            not line.obstacles, tuple(map(state.label, line.cells)), tuple(sight_reasons(state, line))
        )

    def _find(self, id: str) -> tuple[Position, int]:
        unit = unit_number(self._state, id)
        return known_to(self._state, self._state.units[unit].side), unit


def position_of(source: Questions) -> Position:
    """The read-only arrays, for hexsim's own packages. Later play does not change them."""
    return source._state.frozen()


def may_end_phase(source: Questions) -> bool:
    """Without listing thousands of moves."""
    return not (source._state.task or why_not_end(source._state))


def glance_at(source: Questions) -> Position:
    """As `position_of`, and as read-only, but without the copy. Do not keep it past the next action."""
    return source._state.glance()
