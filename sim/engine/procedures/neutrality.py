"""Declarations of war."""

from sim.engine.codes import Refused
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.state.position import Position


def war_orders(state: Position) -> list[int]:
    return [
        order(Verb.DECLARE_WAR, option=region) for region, neutral in enumerate(state.is_neutral) if neutral
    ]


def plan_war(state: Position, war: Parts) -> Deed:
    region = sorted(state.scenario.neutral)[war.option]
    if region not in state.neutral:
        raise Refused("at-war", region=region)

    def declare(referee: Referee) -> None:
        referee.state.end_neutrality(region)
        referee.announce({"event": "war", "side": state.scenario.sides[state.phasing], "region": region})

    return declare
