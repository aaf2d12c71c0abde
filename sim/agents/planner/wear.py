"""What a roll for attrition could do to the enemy."""

from typing import NamedTuple

from sim.engine import Position, contact, roll_modifier


class Wear(NamedTuple):
    """The strength and the hexes that the enemy would lose, if it gave up its weakest units."""

    chance: float
    killed: float
    hexes: int


def wear_by_roll(state: Position, front: str) -> dict[int, Wear]:
    """For the phasing side, by the unmodified roll."""
    rules = state.scenario.rules.data.attrition
    assert rules
    touching = contact(state, list(state.scenario.fronts).index(front))
    factors = sum(map(state.strength, touching.units))
    modifier = roll_modifier(state, state.phasing, touching.cells, factors, [])
    victims = sorted([float(state.strength(unit)) for unit in victims_of(state, front)])
    found = {}
    for roll, chance in rules.roll_chances.items():
        counters, hexes = rules.counters_and_hexes(roll + modifier, factors)
        found[roll] = Wear(float(chance), sum(victims[:counters]), hexes)
    return found


def victims_of(state: Position, front: str) -> list[int]:
    cells = contact(state, list(state.scenario.fronts).index(front)).cells
    return [unit for cell in cells for unit in state.defenders(cell, state.phasing)]
