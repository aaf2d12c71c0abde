"""How far a battle's result lies from its mean. Luck averages 0, so taking it off only removes noise."""

from fractions import Fraction

from sim.agents.planner.appraisal import Ending, usual_endings
from sim.agents.planner.deep.approaches import might
from sim.agents.planner.wear import wear_by_roll
from sim.engine import ATTACKER_WINS, Battle, Due, Event, Position
from sim.game.actions import Action, Attack, Resolve
from sim.game.spelling import parse_hexes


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


def luck_in_attrition(state: Position, attrition: Event) -> float:
    """In strength. The `state` is the one in which it was rolled."""
    rolls = wear_by_roll(state, attrition["front"])
    return rolls[attrition["roll"]].killed - sum([each.chance * each.killed for each in rolls.values()])


def battle_in(state: Position, action: Action) -> Battle | None:
    """The one that an action would roll for."""
    if isinstance(action, Attack):
        units, defenders = (
            tuple([state.index[id] for id in ids]) for ids in (action.units, action.defenders)
        )
        return Battle(units, tuple(parse_hexes(state, action.hex)), defenders)
    task = state.task if isinstance(action, Resolve) else None
    return Battle.of(task.units, task.values) if task and task.kind == Due.OPEN_BATTLE else None


def endings_at(state: Position, action: Action, battle: Battle) -> list[Ending]:
    """There are none unless the action's battle is for one hex, on the usual table and column."""
    if not isinstance(action, Attack | Resolve) or action.column or action.table or len(battle.cells) > 1:
        return []
    return usual_endings(state, *battle)


def luck_in_taking(battle: Event, ends: list[Ending]) -> float:
    """Whether the hex fell, less the chance that it would."""
    came = battle["result"], battle["rounds"][-1]["counterattack"]
    fell = any(end.takes_hex for end in ends if (end.result, end.countering) == came)
    return fell - sum([end.chance * end.takes_hex for end in ends])
