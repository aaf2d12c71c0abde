"""The units on the map, as users see them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from sim.engine.movement.allowance import ticks_left
from sim.engine.state.columns import ASHORE, OFF_MAP
from sim.engine.state.position import Position
from sim.rules.facts import Level


@dataclass(frozen=True)
class UnitStatus:
    """`move` is printed and `move_left` is what remains of it; `supply` is as last judged."""

    id: str
    name: str
    side: str
    type: str
    at: str
    strength: Fraction | int
    defense: Fraction | int
    move: Fraction | int
    move_left: Fraction
    traits: tuple[str, ...]
    status: tuple[str, ...]
    supply: Level
    isolated: int
    damage: int
    aboard: str | None
    range_left: Fraction | None


class Roster(Mapping[str, UnitStatus]):
    """Id to unit, from a state that no longer changes. Lost units and reinforcements are not in it."""

    def __init__(self, state: Position) -> None:
        self._state = state

    def __getitem__(self, id: str) -> UnitStatus:
        state = self._state
        unit = state.index.get(id) if isinstance(id, str) else None
        if unit is None or state.at[unit] == OFF_MAP:
            raise KeyError(id)
        counter, scenario, carrier = state.units[unit], state.scenario, state.carrier[unit]
        return UnitStatus(
            id=id,
            name=counter.name,
            side=scenario.sides[counter.side],
            type=counter.type,
            at=state.label(state.at[unit]),
            strength=state.strength(unit),
            defense=state.defense(unit),
            move=counter.move,
            move_left=scenario.points(ticks_left(state, unit)),
            traits=tuple(sorted(counter.traits)),
            status=tuple(sorted(state.profile[unit].statuses)),
            supply=state.profile[unit].supply,
            isolated=state.isolated[unit],
            damage=state.damage[unit],
            aboard=None if carrier == ASHORE else state.units[carrier].id,
            range_left=None
            if counter.kind.range is None
            else counter.kind.range - scenario.points(state.flown[unit]),
        )

    def __iter__(self) -> Iterator[str]:
        return (self._state.units[unit].id for force in self._state.forces for unit in force)

    def __len__(self) -> int:
        return sum(map(len, self._state.forces))

    def __repr__(self) -> str:
        return f"<{len(self)} units>"
