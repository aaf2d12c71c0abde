"""How takers choose their holdings and their steps. The module `fitting` fits these."""

from typing import NamedTuple


class Tactics(NamedTuple):
    """Choosing a holding, each is a cost in turns; choosing a step, a gain in steps. Any may be negative."""

    # A holding that is nobody's, the enemy's, or ours
    neutral_crowding: float = 4.15  # for each taker already sent
    neutral_foes: float = 1.26  # for the enemy's strength near it
    neutral_race: float = -0.17  # for each turn by which the enemy is nearer
    enemy_delay: float = 1.02
    enemy_crowding: float = 1.45
    enemy_foes: float = -1.11
    enemy_friends: float = -1.72  # for our strength near it
    own_delay: float = 3.24
    own_crowding: float = 3.2
    own_foes: float = -2.39
    own_calm: float = 0.49  # for each turn that the nearest enemy is away
    own_race: float = 0.16

    # Where a step ends
    trapped: float = -1.62  # in a holding with an enemy beside it
    besieged: float = -0.59  # in one with an enemy two turns off
    contact: float = 0.54  # for each enemy beside it
    company: float = -0.4  # and each friend
    guarding: float = 1.13  # beside a holding of ours that is threatened
    forward: float = 1.35  # for a guard: a step nearer the enemy's holdings
    cover: float = 0.18

    # Attacking a holding
    storm: float = 0.26
    storm_neutral: float = -0.62
    storm_inside: float = 0.85  # for each enemy that would be lost with it
    storm_foes: float = -1.21  # for each enemy beside it
    storm_friends: float = 1.68
    storm_work: float = 2.28  # for the share of a unit that it has built
    storm_late: float = 1.85  # as the game ends

    # Attacking a unit
    duel: float = -0.54
    duel_odds: float = 2.83  # for the mean gain, in units
    duel_defending: float = 0.52  # it is beside a holding of ours
    duel_clearing: float = 1.37  # or beside another's
    duel_sortie: float = 1.57  # we are in a holding
    duel_numbers: float = 0.36  # for each more friend than enemies around the two
    duel_late: float = 1.91  # defending, as the game ends
