"""Who may attack whom across which hexside. Assault moves need this as much as combat does."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.core.reasons import Reason
from sim.engine.codes import Code, Refused, refuse_if
from sim.engine.facts import facts_of, step_kind
from sim.engine.overlays.control import neutral_region, of_others
from sim.engine.state.aspects import RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.rules.facts import GARRISON, Words
from sim.rules.rows import Purpose
from sim.scenario.units import Profile

_GARRISON_WORDS = frozenset({GARRISON})


def is_enemy_holding(state: Position, cell: int, side: int) -> bool:
    holdings = state.scenario.rules.data.holdings
    return holdings is not None and bool(state.terrain.holdings[cell]) and state.control[cell] != side


def words_of(state: Position, units: Iterable[int]) -> Words:
    return frozenset().union(*[state.profile[unit].words for unit in units])


def defending_words(state: Position, cell: int, against: int) -> Words:
    """A holding defends as a garrison, whatever is in it."""
    return (
        _GARRISON_WORDS
        if is_enemy_holding(state, cell, against)
        else words_of(state, state.defenders(cell, against))
    )


def attack_refusals(
    state: Position, profile: Profile, origin: int, target: int, purpose: Purpose = "attack"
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
    kind, enemy = step_kind(state, origin, target), defending_words(state, target, profile.side)
    key = (purpose, profile, kind, state.terrain.hex_kinds.item(target), state.control[target], enemy)
    return state.cached(
        RULES,
        key,
        lambda: scenario.rules.bans[purpose].refusals(facts_of(state, target, profile, origin, enemy=enemy)),
    )


def is_target(state: Position, cell: int, side: int) -> bool:
    return state.enemy_holds(cell, side) or is_enemy_holding(state, cell, side)


def near_the_enemy(state: Position, units: Sequence[int]) -> Sequence[int]:
    """Of some units of one side, those in or beside a hex that the enemy holds."""
    if not units:
        return units
    nearby = state.cached(TERRAIN, "nearby", np.array, (0, *state.terrain.grid.offsets))
    cells = np.array([state.at[unit] for unit in units])[:, None] + nearby
    is_near = of_others(state.holding_sides().take(cells), state.profile[units[0]].side).any(axis=1)
    return [units[slot] for slot in np.flatnonzero(is_near).tolist()]


def targets(state: Position, unit: int) -> list[int]:
    """The hexes that a unit may attack from where it stands, whoever's turn it is."""
    side, here = state.profile[unit].side, state.at[unit]
    near = [here, *(cell for _, cell in state.terrain.neighbours(here))]
    return [cell for cell in near if is_target(state, cell, side) and not why_not_attack(state, unit, cell)]


def assault_target(state: Position, unit: int) -> int:
    """The one hex that an assaulting unit may attack, or NONE."""
    within = state.aim[unit] == NONE and state.profile[unit].assault == "within"
    return state.at[unit] if within else state.aim[unit]


def why_not_attack(state: Position, unit: int, cell: int) -> Code | None:
    profile, here, aim = state.profile[unit], state.at[unit], assault_target(state, unit)
    if aim not in (NONE, cell):
        return "aimed-elsewhere"
    if aim == NONE and cell - here not in state.terrain.grid.direction_of:
        return "not-adjacent"
    if not is_target(state, cell, profile.side):
        return "no-enemy"
    return "attack-banned" if attack_refusals(state, profile, here, cell) else None


def check_attackers(state: Position, units: Sequence[int], cell: int) -> None:
    """Refuse unless these units may attack the hex together, whoever's turn it is."""
    data = state.scenario.rules.data
    if not (data.table or data.duel):
        raise Refused("no-combat")
    if not units or len(set(units)) < len(units):
        raise Refused("named-twice" if units else "no-attacker")
    if len({state.profile[unit].side for unit in units}) > 1:
        raise Refused("mixed-sides")
    if data.duel and len(units) > 1:
        raise Refused("one-at-a-time")
    for unit in units:
        refuse_if(why_not_attack(state, unit, cell), unit, cell)
