"""The limit on attacks in a front where attrition is used. Fronts are numbered as in the scenario."""

from collections.abc import Sequence

from sim.core.reasons import Reason
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.rules.facts import Exact
from sim.scenario.building import WHOLE_MAP


def front_name(state: Position, front: int) -> str:
    name = list(state.scenario.fronts)[front]
    words = name.replace("-", " ").removeprefix("the ").removesuffix(" front")
    return "the map" if name == WHOLE_MAP else f"the {words} front"


def _fronts_at(state: Position, cell: int) -> list[int]:
    return (
        [front for front, cells in enumerate(state.scenario.fronts.values()) if cells[cell]]
        if state.offensive
        else []
    )


def over_limit(state: Position, front: int, more: Exact = 0) -> Reason | None:
    """The rule, if this turn's attacks on a front and `more` factors leave no room for attrition."""
    attrition = state.scenario.rules.data.attrition
    factors = state.scenario.in_strength(max(state.offensive[front], 0)) + more
    if attrition is None or attrition.offensive_limit is None or factors < attrition.offensive_limit:
        return None
    limit = f"under {attrition.offensive_limit} factors"
    effect = (
        f"with attrition, this turn's attacks on {front_name(state, front)} must total {limit}, not {factors}"
    )
    return Reason(attrition.offensive_limit_row, effect, "chart", attrition.id)


def offensive_refusal(state: Position, units: Sequence[int], cell: int) -> Reason | None:
    for front in _fronts_at(state, cell) if any(state.rolled_attrition) else ():
        if state.rolled_attrition[front] and (
            reason := over_limit(state, front, sum(map(state.strength, units)))
        ):
            return reason
    return None


def add_offensive(state: State, units: Sequence[int], cell: int) -> None:
    for front in _fronts_at(state, cell):
        parts = int(sum(map(state.strength, units)) * state.scenario.strength_parts)
        state.offensive[front] = max(state.offensive[front], 0) + parts
