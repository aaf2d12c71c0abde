"""Who may attack whom across which hexside. Assault moves need this as much as combat does."""

from collections.abc import Iterable

from sim.core.reasons import Reason
from sim.position.lookup import hex_name
from sim.position.overlays import neutral_region
from sim.position.state import State
from sim.rules.catalog import NO_STEP
from sim.rules.facts import GARRISON, WITHIN, Situation, Words
from sim.rules.rows import Purpose
from sim.scenario.units import Profile

_GARRISON_WORDS = frozenset({GARRISON})


def is_enemy_holding(state: State, cell: int, side: int) -> bool:
    holdings = state.scenario.rules.data.holdings
    return holdings is not None and bool(state.terrain.holdings[cell]) and state.control[cell] != side


def words_of(state: State, units: Iterable[int]) -> Words:
    return frozenset().union(*[state.profile[unit].words for unit in units])


def defending_words(state: State, cell: int, against: int) -> Words:
    """A holding defends as a garrison, whatever is in it."""
    return (
        _GARRISON_WORDS
        if is_enemy_holding(state, cell, against)
        else words_of(state, state.defenders(cell, against))
    )


def approach(state: State, origin: int, target: int) -> int:
    """The kind of step from an attacker to its neighbour; NO_STEP from within."""
    if origin == target:
        return NO_STEP
    kind: int = state.terrain.step_kinds.item(origin, state.terrain.grid.direction_of[target - origin])
    return kind


def attack_situation(state: State, profile: Profile, step_kind: int, target: int, enemy: Words) -> Situation:
    controlled = state.control[target] == profile.side
    if step_kind == NO_STEP:
        facts = state.terrain.facts(target)
        return Situation(profile.words, facts, facts, WITHIN, controlled, enemy, profile.values)
    step = state.scenario.catalog.situation(profile.words, step_kind, controlled)
    return step._replace(enemy=enemy, side=profile.values)


def attack_refusals(
    state: State, profile: Profile, origin: int, target: int, purpose: Purpose = "attack"
) -> list[Reason]:
    """The rules that forbid acting against a neighbouring hex, or the unit's own. Do not modify them."""
    scenario = state.scenario
    if (
        state.neutral
        and (region := neutral_region(state, target, profile.side))
        and scenario.rules.data.neutrals
    ):
        effect = f"{hex_name(state, target)} is in neutral {region}; no attack until war is declared"
        return [scenario.rules.data.neutrals.reason(effect)]
    step_kind, enemy = approach(state, origin, target), defending_words(state, target, profile.side)
    key = (purpose, profile, step_kind, state.terrain.hex_kinds.item(target), state.control[target], enemy)
    return scenario.remembered(
        key,
        lambda: scenario.rules.bans[purpose].refusals(
            attack_situation(state, profile, step_kind, target, enemy)
        ),
    )
