"""Effects that cost a unit steps for where it stands, or for being out of supply, as a turn goes by."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.agents.planner.kernels.layout import Draft
from sim.agents.planner.stakes import Stakes
from sim.engine import RULES, hexes_where, sides_affected
from sim.rules.effects import Effect, sum_chances
from sim.rules.facts import UNSUPPLIED
from sim.rules.rules import Rules, words_tested


class _Hazard(NamedTuple):
    """For each of the effect's `units`: the chance that it is `lost`, and the `steps` to expect."""

    effect: Effect
    lost: float
    steps: float


def _hazards(rules: Rules) -> Iterator[_Hazard]:
    data = rules.data
    timed = [data.turn_start, data.turn_end, *(each for p in data.phases for each in (p.at_start, p.at_end))]
    for effect in (effect for effects in timed for effect in effects if effect.units):
        outcomes = [(1.0, effect)]
        if table := data.dice.get(effect.roll or ""):
            rolls = sum_chances(table.faces, table.dice).items()
            outcomes += [
                (float(chance), each) for roll, chance in rolls for each in table.rows[table.row_for(roll)]
            ]
        lost = sum(chance * each.eliminated for chance, each in outcomes)
        steps = sum(chance * each.steps for chance, each in outcomes)
        if lost or steps:
            yield _Hazard(effect, lost, steps)


def starves(rules: Rules) -> bool:
    """Whether being out of supply can cost a unit its life."""
    is_isolated = rules.data.supply and rules.data.supply.isolation
    return bool(is_isolated) or any(
        UNSUPPLIED in words_tested((), each.effect.units) for each in _hazards(rules)
    )


def shun_hazards(stakes: Stakes, draft: Draft) -> None:
    """Take off each option what its unit would lose by standing there."""
    state, side, options = stakes.state, stakes.side, draft.options
    for effect, lost, steps in state.cached(RULES, "hazards", lambda: [*_hazards(state.scenario.rules)]):
        if sides_affected(state, effect, "own", side):
            for unit, record in zip(stakes.friends, draft.units, strict=False):
                own, words = slice(record["first"], record["last"]), state.profile[unit].words - {UNSUPPLIED}
                price = min(lost * record["worth"] + steps * record["step"], record["worth"])
                options["fixed"][own] -= (
                    price * hexes_where(state, side, effect.units, words, unit)[options["cell"][own]]
                )
