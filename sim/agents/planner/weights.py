"""What the planner cares about, and how much."""

import random
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import exp

_LAST_DANGER, _LAST_CAUTION = 4, 0.2
_HOLDING = {
    "objectives": 2,
    "ground": 0.25,
    "forward": 0.15,
    "front": 4,
    "rally": 3,
    "depth": 2,
    "contact": 0.1,
}
"""What some weights are multiplied by. These are set by hand, from games of defense in several rulesets."""
_DUELLING = {"caution": 0.55, "nerve": 0.6, "body": 3, "ground": 0.3}
"""The same where units duel. Both sides then risk as much, so no attack has the odds that a table gives."""


@dataclass(frozen=True)
class Weights:
    """Values are counted in strength points. No weight is negative. The module `fitting` fits them."""

    # What things are worth
    objectives: float = 0.16  # scales the worth of victory hexes
    strongpoints: float = 0.264  # how much of the rest goes to one that would be hard to take back
    keeping: float = 1.0  # and how much of it is lost with one that the enemy has only to walk into
    sources: float = 1.8  # our only supply source, in typical units
    entries: float = 0.2  # a strength point that is yet to enter at a hex
    body: float = 0.329  # a counter, whatever its strength, in typical units
    ground: float = 0.568  # driving the enemy out of any hex, in typical units

    # Our attacks
    caution: float = 1.68  # our losses, against the enemy's
    effort: float = 0.00984  # the price of giving a strength point to an attack
    capture: float = 1.42  # the share of a prize that is won by emptying its hex
    breakthrough: float = 0.263  # a breakthrough, for each unit that can exploit it, in typical units
    soak: float = 1.45  # a strength point of the enemy's that we must attack, and have no unit for
    contact: float = 2.5  # a strength point's taking part in attrition

    # The enemy's reply
    danger: float = 0.145  # how likely it is to make an attack that is open to it
    nerve: float = 1.95  # its losses in that attack, against ours
    garrison: float = 0.346  # the share of a prize that is lost with its garrison
    trust: float = 0.847  # the odds that our line holds, against its being walked through
    dilution: float = 0.294  # how much each further target divides an enemy's attention
    support: float = 0.336  # how much our strength near a hex deters an attack on it
    trap: float = 1.61  # how likely it is to close a retreat that it could close
    surprise: float = 0.5  # the share of the force that it could land at a hex that it would
    invasion: float = 0.04  # `danger`, for a landing, which it can make in only one of many places
    beachhead: float = 0.7  # `garrison`, against a landing: no army is at hand to take the prize back
    raid: float = 0.155  # the odds that it takes an empty prize which is behind our line, or two turns off

    # The front
    block: float = 0.073  # standing on the enemy's way to our prizes
    spread: float = 0.0147  # covering any hex that the enemy could march to, in typical units
    line: float = 0.0375  # having a friend beside one, up to two, in typical units
    cover: float = 0.0244  # a strength point's being doubled by terrain near the enemy

    # Supply
    supply: float = 0.301  # a strength point's being out of supply
    isolation: float = 0.294  # more, where that is fatal
    exposure: float = 0.12  # the share of those for a line that the enemy could cut
    cut: float = 2.33  # the enemy's being out of supply, against ours

    # Marching
    pace: float = 0.149  # a strength point's being a turn nearer its goal
    influence: float = 0.816  # being stronger than the enemy near each prize
    patience: float = 0.223  # how fast a goal's pull fades with distance
    defense: float = 0.558  # the pull of our own prizes, against the enemy's
    superiority: float = 3.35  # the strength wanted for each point that defends a goal
    forward: float = 1.35  # turns that a defender may stand in front of its goal
    queueing: float = 0.212  # turns spent waiting for ships that could carry the whole army at once
    fare: float = 0.0505  # what a ride must gain over marching, in typical units

    # Holding a line
    front: float = 0.768  # manning one of its hexes, in typical units
    rally: float = 0.463  # a strength point's being a turn nearer to it
    depth: float = 2.0  # turns from the enemy, beyond which no line is sought and nothing is given up

    # Late marches
    lateness: float = 0.7  # the share of a goal that is lost by its takers' no longer being in time

    # Patience, early in a game
    reprieve: float = 0.6  # the share of `capture` that can wait for better odds
    wear: float = 1.0  # what else attrition is worth for costing nothing, and leaving the army whole

    # Giving ground
    giving: float = 2.0  # a strength point's being a turn further from the enemy

    @cached_property
    def packed(self) -> bytes:
        """As the kernels' rules begin."""
        return array("d", [getattr(self, name) for name in NAMES]).tobytes()

    @cached_property
    def holding(self) -> "Weights":
        """For a side that need only keep what it has."""
        return self._scaled(_HOLDING)

    @cached_property
    def duelling(self) -> "Weights":
        return self._scaled(_DUELLING)

    @cached_property
    def rash(self) -> "Weights":
        """For a side that must win a duel with its last move, or lose the game."""
        return self._scaled({"caution": _LAST_CAUTION, "effort": 0})

    def _scaled(self, factors: Mapping[str, float]) -> "Weights":
        return replace(self, **{name: getattr(self, name) * times for name, times in factors.items()})

    @cached_property
    def wary(self) -> "Weights":
        """For a side that is winning as it makes its last move: the enemy will try anything."""
        return replace(self, danger=self.danger * _LAST_DANGER)

    def varied(self, noise: float, dice: random.Random) -> "Weights":
        return Weights(*[getattr(self, name) * wobble(noise, dice) for name in NAMES])


NAMES = tuple(field.name for field in fields(Weights))


def wobble(noise: float, dice: random.Random) -> float:
    """A factor between `exp(-noise)` and `exp(noise)`, rounded because machines differ in the last digit."""
    return round(exp(noise * (2 * dice.random() - 1)), 4)
