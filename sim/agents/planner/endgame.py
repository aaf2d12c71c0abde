"""The battles of a game's last move, where only winning counts and not the mean gain."""

from dataclasses import replace

from sim.agents.planner.plans import Planned, battles_of, drafted, improve_battles
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import lead_of
from sim.engine import (
    NONE,
    Engagement,
    Refused,
    last_rolls,
    least_losses,
    objectives,
    opening_round,
    perils_of,
)


def is_decided_now(stakes: Stakes) -> bool:
    """Whether the enemy has made its last move, in an open game that objectives and losses decide."""
    victory = stakes.state.scenario.victory
    return (
        not (stakes.enemy_replies or victory.terms or victory.wins or stakes.state.knowledge)
        and victory.by_points
    )


def may_lose_the_game(stakes: Stakes, battle: Planned) -> bool:
    """Whether the side is winning, and some result would undo that. Troops afloat must fight anyway."""
    if NONE in battle.origins or (lead := lead_of(stakes.state, stakes.side)) <= 0:
        return False
    return min(_swings(stakes, battle), default=0) <= -lead


def gambles(stakes: Stakes, fighting: list[int]) -> list[Planned]:
    """For a side that is not winning: battles at any odds, if with luck they would win the game."""
    if (lead := lead_of(stakes.state, stakes.side)) > 0:
        return []
    reckless = Stakes(stakes.state, stakes.side, replace(stakes.weights, caution=0.0, effort=0.0))
    battles = battles_of(drafted(reckless, (), fighting, improve_battles))
    return battles if lead + sum(max(_swings(stakes, each), default=0) for each in battles) > 0 else []


def _swings(stakes: Stakes, battle: Planned) -> list[float]:
    """What each way in which a battle could end would add to the lead."""
    state, cell = stakes.state, battle.cells[0]
    if not state.enemy_holds(cell, stakes.side):
        return []
    engagement = Engagement(state, battle.units, cell)
    try:
        opening = opening_round(engagement)
    except Refused:
        return []
    table, swings = state.scenario.rules.tables[opening.table], []
    perils, forces = perils_of(engagement, table, opening), (battle.units, engagement.defenders)
    for last, name, _ in last_rolls(table, opening):
        losses = least_losses(table, last, name, perils)
        fates = table.results[name].fates[:: -1 if last.countering else 1]
        ours_stay, theirs_stay = (
            not fate.retreat and loss < sum(map(state.strength, force))
            for fate, loss, force in zip(fates, losses, forces, strict=True)
        )
        taken = 2 * objectives(state).get(cell, 0) * (ours_stay and not theirs_stay)
        swings.append(float(taken + state.scenario.victory.losses * (losses[1] - losses[0])))
    return swings
