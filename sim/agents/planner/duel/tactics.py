"""How takers choose their holdings and their steps. The module `fitting` fits these."""

from typing import NamedTuple


class Tactics(NamedTuple):
    """Choosing a holding, each is a cost in turns; choosing a step, a gain in steps. Any may be negative."""

    # A holding that is nobody's, the enemy's, or ours
    neutral_crowding: float = 4.25  # for each taker already sent
    neutral_foes: float = 2.87  # for the enemy's strength near it
    neutral_race: float = -0.03  # for each turn by which the enemy is nearer
    enemy_delay: float = -0.84
    enemy_crowding: float = 2.15
    enemy_foes: float = 0.02
    enemy_friends: float = -3.55  # for our strength near it
    own_delay: float = 1.99
    own_crowding: float = 3.52
    own_foes: float = -2.32
    own_calm: float = 1.48  # for each turn that the nearest enemy is away
    own_race: float = -0.38

    # Where a step ends
    trapped: float = -1.76  # in a holding with an enemy beside it
    besieged: float = -0.26  # in one with an enemy two turns off
    contact: float = 0.48  # for each enemy beside it
    company: float = -0.43  # and each friend
    guarding: float = 1.72  # beside a holding of ours that is threatened
    forward: float = 1.7  # for a guard: a step nearer the enemy's holdings
    cover: float = 0.96

    # Attacking a holding
    storm: float = -0.14
    storm_neutral: float = -0.14
    storm_inside: float = 3.19  # for each enemy that would be lost with it
    storm_foes: float = -0.78  # for each enemy beside it
    storm_friends: float = 1.88
    storm_work: float = 2.62  # for the share of a unit that it has built
    storm_late: float = 2.01  # as the game ends

    # Attacking a unit
    duel: float = 0.7
    duel_odds: float = 2.38  # for the mean gain, in units
    duel_defending: float = -0.78  # it is beside a holding of ours
    duel_saving: float = 2.5  # and we are not, so could not take it back
    duel_clearing: float = 0.86  # or beside another's
    duel_sortie: float = 0.86  # we are in a holding
    duel_numbers: float = 0.38  # for each more friend than enemies around the two
    duel_late: float = 1.1  # defending, as the game ends
