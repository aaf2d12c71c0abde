"""What the planner cares about, and how much."""

import random
from dataclasses import dataclass, fields
from functools import cached_property
from math import exp


@dataclass(frozen=True)
class Weights:
    """Values are counted in strength points. No weight is negative. The module `fitting` fits them."""

    # What things are worth
    objectives: float = 0.7  # scales the worth of victory hexes
    sources: float = 0.9  # all a side's supply sources, in typical units
    body: float = 0.15  # a counter, whatever its strength, in typical units
    ground: float = 0.2  # driving the enemy out of any hex, in typical units

    # Our attacks
    caution: float = 1.2  # our losses, against the enemy's
    effort: float = 0.02  # the price of giving a strength point to an attack
    capture: float = 0.9  # the share of a prize that is won by emptying its hex
    breakthrough: float = 0.6  # a breakthrough, for each unit that can exploit it, in typical units
    soak: float = 0.6  # a strength point of the enemy's that we must attack, and have no unit for
    contact: float = 0.1  # a strength point's taking part in attrition

    # The enemy's reply
    danger: float = 0.45  # how likely it is to make an attack that is open to it
    nerve: float = 0.7  # its losses in that attack, against ours
    garrison: float = 0.7  # the share of a prize that is lost with its garrison
    trust: float = 0.7  # the odds that our line holds, against its being walked through
    dilution: float = 0.3  # how much each further target divides an enemy's attention
    support: float = 0.5  # how much our strength near a hex deters an attack on it
    trap: float = 0.7  # how likely it is to close a retreat that it could close
    raid: float = 0.35  # the odds that it takes an empty prize which is behind our line, or two turns off

    # The front
    block: float = 0.1  # standing on the enemy's way to our prizes
    spread: float = 0.035  # covering any hex that the enemy could march to, in typical units
    line: float = 0.05  # having a friend beside one, up to two, in typical units
    cover: float = 0.04  # a strength point's being doubled by terrain near the enemy

    # Supply
    supply: float = 0.35  # a strength point's being out of supply
    isolation: float = 0.5  # more, where that is fatal
    exposure: float = 0.15  # the share of those for a line that the enemy could cut
    cut: float = 0.8  # the enemy's being out of supply, against ours

    # Marching
    pace: float = 0.4  # a strength point's being a turn nearer its goal
    influence: float = 0.5  # being stronger than the enemy near each prize
    patience: float = 0.35  # how fast a goal's pull fades with distance
    defense: float = 0.8  # the pull of our own prizes, against the enemy's
    superiority: float = 3.0  # the strength wanted for each point that defends a goal
    forward: float = 0.5  # turns that a defender may stand in front of its goal
    fare: float = 0.1  # what a ride must gain over marching, in typical units

    @cached_property
    def values(self) -> tuple[float, ...]:
        return tuple([getattr(self, name) for name in NAMES])

    def varied(self, noise: float, dice: random.Random) -> "Weights":
        return Weights(*[getattr(self, name) * wobble(noise, dice) for name in NAMES])


NAMES = tuple(field.name for field in fields(Weights))


def wobble(noise: float, dice: random.Random) -> float:
    """A factor between `exp(-noise)` and `exp(noise)`, rounded because machines differ in the last digit."""
    return round(exp(noise * (2 * dice.random() - 1)), 4)
