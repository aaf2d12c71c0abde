"""How far a battle's result lies from its mean. Luck averages 0, so taking it off only removes noise."""

from collections.abc import Container
from fractions import Fraction

from sim.agents.planner.appraisal import Ending, usual_endings
from sim.agents.planner.deep.approaches import might
from sim.engine import ATTACKER_WINS, Event, Position
from sim.game.actions import Action, Attack
from sim.game.game import Game
from sim.game.questions import glance_at


def luck_of(battle: Event) -> float:
    """The strength that the attacker gained beyond its mean."""
    lost, killed, to_lose, to_kill = (
        float(Fraction(each)) for each in (*battle["losses"], *battle["expected"])
    )
    return killed - to_kill - lost + to_lose


def luck_in_duel(state: Position, duel: Event) -> tuple[float, float]:
    """In strength, and in taking the hex. The `state` is any in which both units still stand."""
    luck = (duel["result"] == ATTACKER_WINS) - float(Fraction(duel["chance"]))
    return luck * sum([might(state, state.index[id]) for id in duel["attackers"] + duel["defenders"]]), luck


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
