"""What one battle is worth, by the referee's own odds. It is exact, and far slower than a forecast."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from sim.agents.planner.effects import checks_of, prospect_of
from sim.agents.planner.gates import gates
from sim.agents.planner.kernels.placing import REPULSE
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.tables import hampered_by
from sim.engine import (
    NONE,
    RULES,
    Engagement,
    Position,
    Refused,
    Round,
    battle_choices,
    dice_modifier,
    last_rolls,
    least_losses,
    opening_round,
    passing,
    perils_of,
    sides_affected,
)
from sim.rules.effects import Effect

_HAMPERED = 0.25  # of a unit's strength: the price of a status from a result
_MOST_CHOICES = 4
IMPOSSIBLE = -1e6


class Ending(NamedTuple):
    """One way in which a battle can end. `ours` and `theirs` are the attackers' and the defenders' losses."""

    result: str
    countering: bool
    chance: float
    ours: float
    theirs: float
    is_repulse: bool
    takes_hex: bool
    wipes_out: bool  # the defenders, even those of no strength


def endings(engagement: Engagement, opening: Round) -> list[Ending]:
    state, found = engagement.state, []
    table = state.scenario.rules.tables[opening.table]
    perils = perils_of(engagement, table, opening)
    attacking, defending = (
        sum(map(state.strength, force))
        for force in (engagement.exposed(engagement.attackers), engagement.defenders)
    )
    is_whole = _is_whole(engagement)
    for last, name, chance in last_rolls(table, opening):
        ours, theirs = least_losses(table, last, name, perils)
        attacker, defender = table.results[name].fates[:: -1 if last.countering else 1]
        is_emptied = bool(defender.eliminated or defender.retreat) or theirs >= defending > 0
        is_repulse = bool(attacker.retreat)
        takes_hex = is_whole and is_emptied and ours < attacking and not is_repulse
        figures = float(chance), float(ours), float(theirs)
        found.append(Ending(name, last.countering, *figures, is_repulse, takes_hex, defender.eliminated))
    return found


def _is_whole(engagement: Engagement) -> bool:
    """Whether all in the hex defend, so that it could be emptied."""
    return len(engagement.defenders) >= len(engagement.state.defenders(engagement.cell, engagement.side))


def usual_endings(
    state: Position, units: Sequence[int], cells: Sequence[int], defenders: Sequence[int] = ()
) -> list[Ending]:
    """On the table and column that apply unless others are chosen. There are none if it cannot be fought."""
    if not (state.scenario.rules.data.table and state.enemy_holds(cells[0], state.profile[units[0]].side)):
        return []
    engagement = Engagement(state, units, cells[0], None, cells[1:], defenders)
    try:
        return endings(engagement, opening_round(engagement))
    except Refused:
        return []


def appraise(
    stakes: Stakes,
    units: Sequence[int],
    cells: Sequence[int],
    choosing: bool = False,
    defenders: Sequence[int] = (),
) -> tuple[float, int]:
    """The mean gain, in strength points; and, if `choosing`, the best of the tables and columns open."""
    engagement = Engagement(stakes.state, units, cells[0], None, cells[1:], defenders)
    choices = battle_choices(engagement) if choosing else [NONE]
    choices = choices[: _MOST_CHOICES - 1] + choices[_MOST_CHOICES - 1 :][-1:]
    values = [_value(stakes, engagement, choice) for choice in choices]
    return (max(values), choices[values.index(max(values))]) if values else (IMPOSSIBLE, NONE)


def picks(state: Position, units: Sequence[int], cells: Sequence[int]) -> list[tuple[int, ...]]:
    """Whom to attack: all, which is `()`; or, where the rules allow, one unit or the weakest."""
    if not state.scenario.rules.data.combat.part_of_stack or len(cells) > 1:
        return [()]
    if any(state.profile[unit].assault for unit in units):  # a landing is lost unless it empties the hex
        return [()]
    stack = sorted(state.defenders(cells[0], state.phasing), key=state.defense)
    fresh = tuple([unit for unit in stack if not state.has_defended[unit]])
    parts = [(unit,) for unit in fresh] + [fresh[:count] for count in range(2, len(fresh) + 1)]
    return [(), *(part for part in parts if len(part) < len(stack))]


def _value(stakes: Stakes, engagement: Engagement, choice: int) -> float:
    state, weights = stakes.state, stakes.weights
    try:
        opening = opening_round(engagement, choice, state.phase.declares)
    except Refused:
        return IMPOSSIBLE
    table = state.scenario.rules.tables[opening.table]
    exposed = sum(map(stakes.strength, engagement.exposed(engagement.attackers)))
    openings = gates(stakes)
    heads = [stakes.quarry.get(cell, 0.0) for cell in engagement.cells]
    hexes = [stakes.prize.item(cell) + openings.get(cell, 0.0) for cell in engagement.cells]
    prize = stakes.capture * max(map(sub, hexes, heads)) + weights.ground * stakes.typical * stakes.future
    prize *= _is_whole(engagement)
    value, defending = 0.0, sum(map(stakes.strength, engagement.defenders))
    bounty = stakes.capture * sum(heads)
    for name, _, chance, ours, theirs, is_repulse, takes_hex, _ in endings(engagement, opening):
        gain = theirs - stakes.caution * ours + prize * takes_hex - REPULSE * exposed * is_repulse
        gain += bounty * (theirs / defending if defending else takes_hex)
        hampered = state.cached(
            RULES, ("hampered", opening.table, name), hampered_by, state.scenario, table.results[name]
        )
        gain += _HAMPERED * (
            ("defender" in hampered) * max(defending - theirs, 0) - ("attacker" in hampered) * exposed
        )
        for role, check in state.cached(
            RULES, ("checks", opening.table, name), checks_of, table.results[name]
        ):
            if role == "defender":
                harm, flight = _toll(state, check, engagement.defenders)
                gain += harm * max(defending - theirs, 0) + prize * flight * (not takes_hex)
            else:
                harm, flight = _toll(state, check, engagement.exposed(engagement.attackers))
                gain -= (stakes.caution * harm + REPULSE * flight) * max(exposed - ours, 0)
        value += chance * gain
    return round(value - 1e-3 * len(engagement.attackers), 6)


def _toll(state: Position, check: Effect, units: Sequence[int]) -> tuple[float, float]:
    """The mean share of some units that a roll costs, and the share that it takes out of their hex."""
    harm = flight = 0.0
    takers = passing(state, check.units, units)
    for unit in takers:
        side = state.profile[unit].side
        if sides_affected(state, check, None, side):
            modifier = dice_modifier(state, check.roll or "", side, [unit] if check.each else takers)
            lost, steps, retreat, _ = prospect_of(state.scenario.rules, check, True, modifier)
            harm += min(lost + steps / 2, 1) / len(units)
            flight += (lost + retreat) / len(units)
    return harm, flight
