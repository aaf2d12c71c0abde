"""The battles of a side's last turn, where only winning counts and not the mean gain."""

from dataclasses import replace

from sim.agents.planner.appraisal import usual_endings
from sim.agents.planner.plans import Planned, battles_of, drafted, improve_battles
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import rival_of
from sim.engine import NONE, objectives


def may_lose_the_game(stakes: Stakes, battle: Planned) -> bool:
    """Whether the side has all but won, and some result would undo that. Troops afloat must fight anyway."""
    if stakes.enemy_replies or NONE in battle.origins or (lead := stakes.last_lead or 0) <= 0:
        return False
    return min(_swings(stakes, battle), default=0) <= -lead


def is_last_chance(stakes: Stakes) -> bool:
    """Whether the side is not winning, and has no march to come."""
    later = stakes.state.scenario.rules.phases[stakes.state.phase_number + 1 :]
    return stakes.is_desperate and not any(each.marches and not each.exploits for each in later)


def gambles(stakes: Stakes, fighting: list[int]) -> list[Planned]:
    """Battles at any odds, if with luck they would give the side the lead."""
    reckless = Stakes(stakes.state, stakes.side, replace(stakes.weights, caution=0.0, effort=0.0))
    battles = battles_of(drafted(reckless, (), fighting, improve_battles))
    return battles if could_win(stakes, battles) else []


def could_win(stakes: Stakes, battles: list[Planned]) -> bool:
    return (stakes.last_lead or 0) + sum(max(_swings(stakes, each), default=0) for each in battles) > 0


def _swings(stakes: Stakes, battle: Planned) -> list[float]:
    """What each way in which a battle could end would add to the lead."""
    state, cell = stakes.state, battle.cells[0]
    prize = objectives(state).get(cell, 0) * (1 + (state.control[cell] == rival_of(state, stakes.side)))
    return [
        float(prize * end.takes_hex + state.scenario.victory.losses * (end.theirs - end.ours))
        for end in usual_endings(state, battle.units, battle.cells, battle.defenders)
    ]
