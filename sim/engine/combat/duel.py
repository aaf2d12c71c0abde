"""Fights in which one side or the other hits each round, until one is lost."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from sim.engine.cargo import all_aboard
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import worth_by_step
from sim.rules.facts import Exact


class Duellist(NamedTuple):
    rating: Exact
    hits: int  # left
    damage: int  # done by each hit


class Duel(NamedTuple):
    attacker: Duellist
    defender: Duellist

    @property
    def hit_chance(self) -> Fraction:
        """The attacker's, each round."""
        attack = self.attacker.rating
        return Fraction(attack, attack + self.defender.rating) if attack else Fraction(0)


def duel_of(engagement: Engagement) -> Duel:
    state, holdings = engagement.state, engagement.state.scenario.rules.data.holdings

    def duellist(unit: int, rating: Exact) -> Duellist:
        return Duellist(rating, state.hits_left(unit), state.units[unit].kind.damage)

    attacker, defense = (
        duellist(engagement.attackers[0], engagement.attack_values()[0]),
        engagement.defense_values()[0],
    )
    if holdings and engagement.garrison:
        return Duel(attacker, Duellist(defense, holdings.hits, holdings.damage))
    return Duel(attacker, duellist(engagement.defenders[0], defense))


@lru_cache(maxsize=4096)
def damage_chances(duel: Duel) -> tuple[tuple[tuple[int, int], Fraction], ...]:
    """The chance of each pair of damage, to the attacker and to the defender."""
    attacker, defender, hit = *duel, duel.hit_chance
    to_win, to_lose = -(-defender.hits // attacker.damage), -(-attacker.hits // defender.damage)
    wins = [
        (
            (taken * defender.damage, defender.hits),
            comb(to_win - 1 + taken, taken) * hit**to_win * (1 - hit) ** taken,
        )
        for taken in range(to_lose)
    ]
    defeats = [
        (
            (attacker.hits, dealt * attacker.damage),
            comb(to_lose - 1 + dealt, dealt) * (1 - hit) ** to_lose * hit**dealt,
        )
        for dealt in range(to_win)
    ]
    return tuple((damage, chance) for damage, chance in wins + defeats if chance)


@lru_cache(maxsize=4096)
def win_chance(duel: Duel) -> Fraction:
    return Fraction(sum(chance for (_, dealt), chance in damage_chances(duel) if dealt == duel.defender.hits))


def expected_duel_losses(engagement: Engagement, duel: Duel) -> tuple[Fraction, Fraction]:
    """The mean printed strength that each side loses, with cargo and what a taken holding shelters."""
    state, holdings, attacker = (
        engagement.state,
        engagement.state.scenario.rules.data.holdings,
        engagement.attackers[0],
    )

    def loss(units: Sequence[int], damage: int, hits: int) -> Exact:
        if damage >= hits:
            return sum(state.strength(each) for unit in units for each in (unit, *all_aboard(state, unit)))
        return sum(
            state.strength(u) - worth_by_step(state, u)[damage]
            for u in units
            if not engagement.garrison or u == attacker
        )

    defenders: Sequence[int] = engagement.defenders
    if engagement.garrison and holdings and not state.profile[attacker].words.isdisjoint(holdings.taken_by):
        defenders = state.holders(engagement.cell)
    ways = damage_chances(duel)
    return (
        Fraction(sum(chance * loss([attacker], taken, duel.attacker.hits) for (taken, _), chance in ways)),
        Fraction(sum(chance * loss(defenders, dealt, duel.defender.hits) for (_, dealt), chance in ways)),
    )
