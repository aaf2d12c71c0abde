"""Losses, retreats and advances, each chosen by the units' owner."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sim.core.errors import IllegalAction
from sim.game.actions import DECLINE, Action, Advance, Lose, Retreat
from sim.game.referee import Referee
from sim.game.tasks import Task
from sim.movement.retreats import may_step, retreat_cells, why_no_retreat
from sim.position.attacks import attack_refusals
from sim.position.state import OFF_MAP, State
from sim.rules.facts import Exact


def on_map(state: State, units: Iterable[int]) -> list[int]:
    return [unit for unit in units if state.at[unit] != OFF_MAP]


@dataclass(frozen=True)
class Losses(Task):
    """Lose units until their `values` add up to what is `owed`; with `steps`, lose that many steps."""

    units: tuple[int, ...]
    values: tuple[Exact, ...]
    owed: Exact
    cause: str
    steps: bool = False
    asks = "choose its losses"

    def options(self, state: State) -> list[Action]:
        return [Lose(state.units[unit].id) for unit in on_map(state, self.units)] if self.owed > 0 else []

    def take(self, referee: Referee, action: Action) -> None:
        assert isinstance(action, Lose)
        unit = referee.state.index[action.unit]
        referee.hurt(unit, 1 if self.steps else referee.state.hits_left(unit), self.cause)
        referee.push(replace(self, owed=self.owed - self.values[self.units.index(unit)]))


@dataclass(frozen=True)
class Retreats(Task):
    """Each unit goes back `hexes` from a `battle`; with no battle, to a friendly neighbour."""

    units: tuple[int, ...]
    battle: int | None
    hexes: int = 1
    asks = "retreat"

    def options(self, state: State) -> list[Action]:
        return [
            Retreat(state.units[unit].id, state.label(cell))
            for unit in on_map(state, self.units)
            if not state.profile[unit].assault
            for cell in retreat_cells(state, unit, self.battle, friendly_only=self.battle is None)
        ]

    def take(self, referee: Referee, action: Action) -> None:
        assert isinstance(action, Retreat)
        state = referee.state
        unit = state.index[action.unit]
        referee.relocate(unit, [state.at[unit], state.scenario.board.cell(action.hex)], "retreat")
        if others := tuple([other for other in self.units if other != unit]):
            referee.push(Retreats(self.side, others, self.battle, self.hexes))
        if self.hexes > 1:
            referee.push(Retreats(self.side, (unit,), self.battle, self.hexes - 1))

    def lapse(self, referee: Referee) -> None:
        state = referee.state
        for unit in on_map(state, self.units):
            reasons = [] if state.profile[unit].assault else why_no_retreat(state, unit, self.battle)
            referee.eliminate(unit, str(IllegalAction("it could not retreat", reasons)))

    def check(self, referee: Referee, action: Action) -> None:
        state = referee.state
        if isinstance(action, Retreat) and state.index.get(action.unit) in on_map(state, self.units):
            unit, cell = state.index[action.unit], referee.cell(action.hex)
            if reasons := why_no_retreat(state, unit, self.battle, cell):
                raise IllegalAction(f"{action.unit} cannot retreat to {action.hex}", reasons)


def may_advance(state: State, unit: int, cell: int) -> bool:
    direction = state.terrain.grid.direction_of.get(cell - state.at[unit])
    profile = state.profile[unit]
    return (
        direction is not None
        and profile.holds
        and not state.enemy_holds(cell, profile.side)
        and state.has_room(unit, cell)
        and may_step(state, unit, direction)
    )


def land(referee: Referee, unit: int, cell: int) -> bool:
    """Let an assaulting unit hold its target, if it is empty of enemies and has room."""
    state = referee.state
    if state.enemy_holds(cell, state.profile[unit].side) or not state.has_room(unit, cell):
        return False
    referee.relocate(unit, list(dict.fromkeys([state.at[unit], cell])), "advance", taking=[cell])
    return True


def open_shores(state: State, unit: int) -> list[int]:
    """The undefended hexes that a unit set up to assault from next door may take."""
    profile, here = state.profile[unit], state.at[unit]
    if profile.assault != "adjacent" or unit in state.aims or unit in state.fought:
        return []
    return [
        cell
        for _, cell in state.terrain.neighbours(here)
        if not state.enemy_holds(cell, profile.side)
        and state.has_room(unit, cell)
        and not attack_refusals(state, profile, here, cell)
    ]


@dataclass(frozen=True)
class Landings(Task):
    """Assaulting units take an emptied hex before others may advance into it."""

    units: tuple[int, ...]
    cell: int

    def lapse(self, referee: Referee) -> None:
        for unit in on_map(referee.state, self.units):
            land(referee, unit, self.cell)


@dataclass(frozen=True)
class Advances(Task):
    units: tuple[int, ...]
    cell: int
    asks = "advance or decline to"

    def options(self, state: State) -> list[Action]:
        able = [unit for unit in on_map(state, self.units) if may_advance(state, unit, self.cell)]
        return [*(Advance(state.units[unit].id, state.label(self.cell)) for unit in able), DECLINE]

    def take(self, referee: Referee, action: Action) -> None:
        if isinstance(action, Advance):
            unit = referee.state.index[action.unit]
            referee.relocate(unit, [referee.state.at[unit], self.cell], "advance")
            referee.push(self)


def end_assaults(referee: Referee) -> None:
    """When combat ends, an assaulting unit holds its target or is lost."""
    state = referee.state
    for unit in state.forces[state.phasing]:
        if assault := state.profile[unit].assault:
            target = state.aims.get(unit, state.at[unit] if assault == "within" else None)
            if target is None or not land(referee, unit, target):
                referee.eliminate(unit, "its assault did not take the hex")
