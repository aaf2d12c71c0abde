"""What the agent cares about, and how much."""

import random
from dataclasses import dataclass, fields
from math import exp


@dataclass(frozen=True)
class Weights:
    """Values are counted in strength points. No weight is negative."""

    objectives: float = 0.7  # scales the worth of victory hexes
    sources: float = 2.0  # the worth of all a side's supply sources, in typical units
    caution: float = 1.4  # our losses in an attack, against the enemy's
    ground: float = 0.3  # driving the enemy out of any hex, in typical units
    effort: float = 0.03  # the price of giving a strength point to an attack
    garrison: float = 0.45  # the price of giving a strength point to a garrison
    block: float = 0.2  # the share of a prize that a roadblock on the way to it is worth
    danger: float = 0.35  # how likely the enemy is to make an attack that is open to it
    pace: float = 0.6  # a strength point's being a turn nearer its goal
    patience: float = 0.6  # a goal's pull halves for each 1 / patience turns of distance
    defense: float = 0.8  # the pull of our own objectives, against the enemy's
    supply: float = 0.4  # a strength point's being out of supply
    cover: float = 0.08  # a strength point's being doubled by terrain near the enemy
    spread: float = 0.1  # standing where a friend already screens, in typical units
    breakthrough: float = 0.9  # a breakthrough, in typical units

    def varied(self, noise: float, dice: random.Random) -> "Weights":
        return Weights(*[getattr(self, field.name) * wobble(noise, dice) for field in fields(self)])


def wobble(noise: float, dice: random.Random) -> float:
    """A factor between `exp(-noise)` and `exp(noise)`."""
    return exp(noise * (2 * dice.random() - 1))
