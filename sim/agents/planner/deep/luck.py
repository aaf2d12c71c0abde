"""How far a battle's result lies from its mean. Luck averages 0, so taking it off only removes noise."""

from collections.abc import Container
from fractions import Fraction

from sim.agents.planner.appraisal import Ending, usual_endings
from sim.engine import Event
from sim.game.actions import Action, Attack
from sim.game.game import Game
from sim.game.questions import glance_at


def luck_of(battle: Event) -> float:
    """The strength that the attacker gained beyond its mean."""
    lost, killed, to_lose, to_kill = (
        float(Fraction(each)) for each in (*battle["losses"], *battle["expected"])
    )
    return killed - to_kill - lost + to_lose


def endings_at(game: Game, action: Action, cells: Container[int]) -> list[Ending]:
    """There are none unless the action is a plain attack, on the table, against one of the cells."""
    if not isinstance(action, Attack) or action.column or action.table or not isinstance(action.hex, str):
        return []
    state = glance_at(game)
    if (cell := state.scenario.board.cell(action.hex)) not in cells:
        return []
    units, defenders = ([state.index[id] for id in ids] for ids in (action.units, action.defenders))
    return usual_endings(state, units, [cell], defenders)


def luck_in_taking(battle: Event, ends: list[Ending]) -> float:
    """Whether the hex fell, less the chance that it would."""
    came = battle["result"], battle["rounds"][-1]["counterattack"]
    fell = any(end.takes_hex for end in ends if (end.result, end.countering) == came)
    return fell - sum([end.chance * end.takes_hex for end in ends])
