"""The limit on attacks in a front where attrition is used."""

from collections.abc import Sequence

from sim.core.reasons import Reason
from sim.position.state import State
from sim.rules.facts import Exact
from sim.scenario.building import WHOLE_MAP


def front_name(front: str) -> str:
    return "the map" if front == WHOLE_MAP else f"the {front} front"


def _fronts_at(state: State, cell: int) -> list[str]:
    return [name for name, cells in state.scenario.fronts.items() if cells[cell]]


def has_used_attrition(state: State, front: str) -> bool:
    return ("attrition", front) in state.tallies


def over_limit(state: State, front: str, more: Exact = 0) -> Reason | None:
    """The rule, if this turn's attacks on a front and `more` factors leave no room for attrition."""
    attrition = state.scenario.rules.data.attrition
    factors = state.tallies.get(("offensive", front), 0) + more
    if attrition is None or attrition.offensive_limit is None or factors < attrition.offensive_limit:
        return None
    limit = f"under {attrition.offensive_limit} factors"
    effect = f"with attrition, this turn's attacks on {front_name(front)} must total {limit}, not {factors}"
    return Reason(attrition.offensive_limit_row, effect, "chart", attrition.id)


def offensive_refusal(state: State, units: Sequence[int], cell: int) -> Reason | None:
    if state.tallies and state.scenario.rules.data.attrition:
        for front in _fronts_at(state, cell):
            if has_used_attrition(state, front) and (
                reason := over_limit(state, front, sum(map(state.strength, units)))
            ):
                return reason
    return None


def add_offensive(state: State, units: Sequence[int], cell: int) -> None:
    for front in _fronts_at(state, cell) if state.scenario.rules.data.attrition else ():
        state.tallies["offensive", front] = state.tallies.get(("offensive", front), 0) + sum(
            map(state.strength, units)
        )
