"""The battles of a side's last turn, where only winning counts and not the mean gain."""

from collections.abc import Sequence
from dataclasses import replace

from sim.agents.planner.appraisal import Ending, usual_endings
from sim.agents.planner.plans import Planned, battles_of, drafted, improve_battles
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.wear import victims_of, wear_by_roll
from sim.engine import ANYTHING, NONE, Position, at_turn_end, suppose, without

Outcome = tuple[Planned, Ending]


def is_losing(stakes: Stakes) -> bool:
    """Whether this is the side's last turn of an open game, and it would not win if nothing changed."""
    return _is_last_turn(stakes) and not _wins(stakes, stakes.state)


def _is_last_turn(stakes: Stakes) -> bool:
    return not (stakes.turns_left or stakes.state.knowledge)


def _wins(stakes: Stakes, state: Position) -> bool:
    return state.cached(ANYTHING, "last winner", lambda: at_turn_end(state).winner) == stakes.side


def may_lose_the_game(stakes: Stakes, battle: Planned) -> bool:
    """Whether the side has all but won, and some result would undo that. Troops afloat must fight anyway."""
    if stakes.enemy_replies or NONE in battle.origins or not _is_last_turn(stakes):
        return False
    setbacks = [each for each in _outcomes(stakes, battle) if each[1].ours or each[1].is_repulse]
    if not setbacks or is_losing(stakes):
        return False
    return not all(_wins(stakes, _after(stakes, [outcome])) for outcome in setbacks)


def is_last_chance(stakes: Stakes) -> bool:
    """Whether the side is not winning, and has no march to come."""
    later = stakes.state.scenario.rules.phases[stakes.state.phase_number + 1 :]
    return not any(each.marches and not each.exploits for each in later) and is_losing(stakes)


def gambles(stakes: Stakes, fighting: list[int]) -> list[Planned]:
    """Battles at any odds, if with luck they would win the game."""
    reckless = Stakes(stakes.state, stakes.side, replace(stakes.weights, caution=0.0, effort=0.0))
    battles = battles_of(drafted(reckless, (), fighting, improve_battles))
    return battles if could_win(stakes, battles) else []


def could_win(stakes: Stakes, battles: list[Planned]) -> bool:
    """If each had its best result, whether for the hex or for the losses."""
    each = [outcomes for battle in battles if (outcomes := _outcomes(stakes, battle))]
    bests = {tuple([max(outcomes, key=merit) for outcomes in each]) for merit in (_for_the_hex, _for_losses)}
    return any(_wins(stakes, _after(stakes, best)) for best in bests)


def _for_losses(outcome: Outcome) -> tuple[float, bool, bool]:
    _, end = outcome
    return end.theirs - end.ours, end.wipes_out, end.takes_hex


def _for_the_hex(outcome: Outcome) -> tuple[bool, bool, float]:
    _, end = outcome
    return end.takes_hex, end.wipes_out, end.theirs - end.ours


def could_win_by_attrition(stakes: Stakes, front: str) -> bool:
    state = stakes.state
    most = max([each.killed for each in wear_by_roll(state, front).values()])
    return _wins(stakes, without(state, _casualties(stakes, victims_of(state, front), most), ()))


def is_in_vain(stakes: Stakes, front: str) -> bool:
    """Whether attrition could not save a lost game. A breakthrough still might."""
    return is_losing(stakes) and not could_win_by_attrition(stakes, front)


def _outcomes(stakes: Stakes, battle: Planned) -> list[Outcome]:
    ends = usual_endings(stakes.state, battle.units, battle.cells, battle.defenders)
    return [(battle, end) for end in ends]


def _after(stakes: Stakes, outcomes: Sequence[Outcome]) -> Position:
    """Units that retreat are taken to be nowhere, and the strongest attacker that is left to advance."""
    state, lost, absent, advances = stakes.state, list[int](), list[int](), dict[int, int]()
    for battle, end in outcomes:
        defenders = battle.defenders or [unit for cell in battle.cells for unit in state.holders(cell)]
        lost += defenders if end.wipes_out else _casualties(stakes, defenders, end.theirs)
        lost += _casualties(stakes, battle.units, end.ours)
        absent += defenders if end.takes_hex else battle.units if end.is_repulse else ()
        if end.takes_hex and (left := [unit for unit in battle.units if unit not in lost]):
            advances[max(left, key=stakes.strength)] = battle.cells[0]
    return suppose(without(state, lost, absent), advances)


def _casualties(stakes: Stakes, units: Sequence[int], loss: float) -> list[int]:
    """The whole units that would about make up a loss of strength."""
    lost = []
    for unit in sorted(units, key=stakes.strength, reverse=True):
        if 0 < stakes.strength(unit) <= loss + 1e-9:
            lost.append(unit)
            loss -= stakes.strength(unit)
    return lost
