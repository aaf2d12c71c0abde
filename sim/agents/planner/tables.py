"""A ruleset's settings and its results table, as the kernels read them."""

from collections import defaultdict
from typing import Any

import numpy as np

from sim.agents.planner.effects import usual_checks
from sim.agents.planner.hazards import starves
from sim.agents.planner.kernels.layout import MOST_COLUMNS, MOST_PIPS, MOST_STEPS, OUTCOME, RULES, Records
from sim.agents.planner.leanings import pip_sign
from sim.agents.planner.supply import minds_control
from sim.engine import BELOW, Fighter, Position, Round, last_rolls
from sim.rules.battle import Fate, Result, ResultsTable
from sim.rules.facts import HexFacts, Situation
from sim.rules.matching import matches, walk
from sim.scenario.scenario import Scenario

_DUEL_EDGES = (5 / 4, 3 / 2, 2, 5 / 2, 3, 4, 6, 8, 12, 20, 40, 100)
_DUEL_ODDS = (*(1 / odds for odds in _DUEL_EDGES[::-1]), 1, *_DUEL_EDGES)


def rules_record(scenario: Scenario) -> Records:
    """The fields that last the whole game."""
    data, grid, record = scenario.rules.data, scenario.board.grid, np.zeros(1, RULES)
    rules, directions = record[0], range(grid.directions)
    rules["directions"], rules["zones_join"] = grid.directions, True
    rules["offsets"][directions], rules["opposite"][directions] = (
        grid.offsets,
        list(map(grid.opposite, directions)),
    )
    rules["attrition"], rules["exploitation"] = bool(data.attrition), bool(data.exploitation)
    rules["displaces"] = bool(data.retreats.displace)
    if table := data.table:
        thresholds = _thresholds(table)
        rules["columns"], rules["thresholds"][: len(thresholds)] = len(thresholds), thresholds
        rules["by_ratio"], rules["fights_below"] = table.by_ratio, table.below is not None
        rules["shifts_below"], rules["whole_stacks"] = table.shifts_below, data.combat.whole_stacks
        rules["counters"] = table.has_counterattacks
        shares = [test.attacker_share for row in scenario.rules.defense.rows for test in walk(row.tests)]
        rules["lander_share"] = max((share.at_least for share in shares if share), default=0)
        checks = [
            check for result in table.results.values() for _, check in usual_checks(scenario.rules, result)
        ]
        fates = [result.fates[1] for result in table.results.values()]
        rules["retreats"] = any(fate.retreat for fate in fates) or any(check.retreat for check in checks)
    if data.duel:
        rules["columns"], rules["thresholds"][: len(_DUEL_ODDS)] = len(_DUEL_ODDS), _DUEL_ODDS
        rules["by_ratio"] = rules["fights_below"] = True
    if zones := data.zones:
        moving = zones.movement
        rules["zones_stop"], rules["zones_lock"], rules["zones_join"] = (
            moving.stop,
            moving.lock,
            moving.zone_to_zone,
        )
        rules["zone_enter"], rules["zone_leave"] = scenario.ticks(moving.enter), scenario.ticks(moving.leave)
        is_dear = any(test.in_zone for toll in data.retreats.tolls for test in walk(toll.tests))
        is_dear = is_dear or any(test.in_zone is False for test in walk(data.retreats.end))
        rules["zones_close_retreat"] = closed = zones.retreat.closed or is_dear
        rules["zones_only_toll"] = is_dear and not zones.retreat.closed
        rules["retreat_cancels"] = zones.retreat.friends_cancel or not closed
        rules["zones_close_supply"] = zones.supply.effect == "closed"
        rules["zones_end_supply"] = zones.supply.effect == "dead-end"
        rules["supply_cancels"] = zones.supply.friends_cancel
    if supply := data.supply:
        rules["supply_repeats"], rules["fatal"] = supply.repeat, starves(scenario)
        rules["sources_exempt"], rules["sources_fall"] = supply.sources_exempt, supply.lost_with_control
        rules["trails"] = any(minds_control(leg.avoid) for leg in supply.legs)
    return record


def _thresholds(table: ResultsTable) -> list[float]:
    return [float(threshold) for threshold in table.thresholds[:MOST_COLUMNS]]


def outcome_table(state: Position) -> Records:
    """`[die modifier, column, column of a counterattack]`, from the engine's exact distributions."""
    scenario, table, sign = state.scenario, state.scenario.rules.data.table, pip_sign(state)
    if table is None:
        return _duel_outcomes() if scenario.rules.data.duel else np.zeros((1, 1, 1), OUTCOME)
    thresholds = _thresholds(table)
    counters = table.has_counterattacks
    pips = range(-MOST_PIPS, MOST_PIPS + 1) if scenario.rules.die.rows else [0]
    outcomes = np.zeros((len(pips), len(thresholds) + 1, len(thresholds) + 1 if counters else 1), OUTCOME)
    for slot, column, counter in np.ndindex(outcomes.shape):
        if column or table.below:
            back = (
                table.thresholds[counter - 1] if counter else 0 if table.by_ratio else table.thresholds[0] - 1
            )
            printed = (1, back) if table.by_ratio else (0, back)
            strikers, struck = ((Fighter(n, n, (n, 0)),) for n in printed)
            rolled = column + BELOW if column or table.below in table.results else 0
            for name, chance in _chances(
                scenario, table, Round(strikers, struck, rolled, sign * pips[slot])
            ).items():
                outcomes[name][slot, column, counter] = chance
    return outcomes


def _duel_outcomes() -> Records:
    """A duel of single hits is won in proportion to strength. For more, that is only a rough guide."""
    outcomes, odds = np.zeros((1, len(_DUEL_ODDS) + 1, 1), OUTCOME), np.array([0, *_DUEL_ODDS])
    outcomes["attacker_lost"][0, :, 0], outcomes["defender_lost"][0, :, 0] = 1 / (1 + odds), odds / (1 + odds)
    return outcomes


def hampered_by(scenario: Scenario, result: Result) -> set[str | None]:
    """The sides of a battle to which a result gives a status, under the scenario's own conditions."""
    facts = Situation(frozenset(), HexFacts(conditions=dict(scenario.conditions)))
    return {act.who for act in result.acts("") if act.key == "status" and matches(act.effect.when, facts)}


def _as_dealt(fate: Fate, hits: int) -> Fate:
    """To take as many steps from each unit as any has is to eliminate them."""
    return Fate(eliminated=True) if fate.steps_each >= hits else fate


def _chances(scenario: Scenario, table: ResultsTable, opening: Round) -> dict[str, Any]:
    found: dict[str, Any] = defaultdict(float)
    hits = max([unit.kind.hits for unit in scenario.units], default=1)
    for last, name, chance in last_rolls(table, opening):
        result = table.results[name]
        fates = [_as_dealt(fate, hits) for fate in result.fates[:: -1 if last.countering else 1]]
        shares: dict[str, float] = (
            {"printed" if last.countering else result.exchange: 1} if result.exchange else {}
        )
        hampered = hampered_by(scenario, result)
        for role, fate in zip(("attacker", "defender"), fates, strict=True):
            shares[f"{role}_lost"], shares[f"{role}_retreats"] = (
                fate.eliminated or bool(fate.culls) / 3,
                fate.retreat is not None,
            )
            shares[f"{role}_steps"], shares[f"{role}_hampered"] = (
                fate.steps + 2 * fate.steps_each,
                role in hampered,
            )
        for role, check in usual_checks(scenario.rules, result):
            shares[f"{role}_lost"] += check.lost
            shares[f"{role}_steps"] += check.steps
            shares[f"{role}_retreats"] += check.retreat
        found["at_least"] += float(chance) * (np.arange(MOST_STEPS) < fates[1].steps + fates[1].steps_each)
        shares["mauled"] = bool(fates[1].retreat and (fates[1].steps or fates[1].steps_each))
        if fates[0].match:
            shares["avenged" if fates[1].eliminated else "traded"] = 1
        if fates[1].match:
            shares["defender_steps"] += 1
        for field, share in shares.items():
            found[field] += float(chance) * share
    return found
