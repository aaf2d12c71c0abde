"""Effects that fall on a unit for where it stands, as a turn goes by: losing steps, and recovering."""

from sim.agents.planner.effects import Prospect, prospect_of, timed_effects
from sim.agents.planner.kernels.layout import Draft
from sim.agents.planner.stakes import Stakes
from sim.engine import RULES, hexes_where, sides_affected
from sim.rules.effects import Effect
from sim.rules.facts import UNSUPPLIED
from sim.rules.rules import Rules, words_tested

_RECOVERY = 0.5  # of a unit's worth, for being rid of a status that hampers it


def _hazards(rules: Rules) -> list[tuple[Effect, Prospect]]:
    """Only those statuses are worth curing that a battle inflicts, or that a ban names."""
    results = [act for table in rules.tables for result in table.results.values() for act in result.acts("")]
    ills = words_tested((), [test for ban in rules.data.ban for test in ban.when])
    ills = ills.union(*(act.effect.status for act in results))
    found = []
    for effect in timed_effects(rules):
        prospect = prospect_of(rules, effect)
        cures = {status: chance for status, chance in prospect.cures.items() if status in ills}
        if prospect.lost or prospect.steps or cures:
            found.append((effect, prospect._replace(cures=cures)))
    return found


def starves(rules: Rules) -> bool:
    """Whether being out of supply can cost a unit its life."""
    harms = [effect for effect, each in _hazards(rules) if each.lost or each.steps]
    is_isolated = rules.data.supply and rules.data.supply.isolation
    return bool(is_isolated) or any(UNSUPPLIED in words_tested((), effect.units) for effect in harms)


def weigh_hazards(stakes: Stakes, draft: Draft) -> None:
    """Add to each option what its unit would gain or lose by standing there."""
    state, side, options = stakes.state, stakes.side, draft.options
    for effect, (lost, steps, _, cures) in state.cached(RULES, "hazards", _hazards, state.scenario.rules):
        if not any(side in sides_affected(state, effect, effect.who, by) for by in range(len(state.forces))):
            continue
        for unit, record in zip(stakes.friends, draft.units, strict=False):
            own, words = slice(record["first"], record["last"]), state.profile[unit].words - {UNSUPPLIED}
            gain = (
                _RECOVERY
                * bool(stakes.turns_left)
                * record["worth"]
                * sum(cures[ill] for ill in cures if ill in words)
            )
            if gain := gain - min(lost * record["worth"] + steps * record["step"], record["worth"]):
                options["fixed"][own] += (
                    gain * hexes_where(state, side, effect.units, words, unit)[options["cell"][own]]
                )
