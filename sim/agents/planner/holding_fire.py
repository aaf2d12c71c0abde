"""What an attack costs a unit where the rules then forbid it to move, as in many tactical games."""

from sim.agents.planner.plans import drafted, fighters_now, improve_moves, movers_of
from sim.agents.planner.sequence import at_phase, phases_of
from sim.agents.planner.stakes import Stakes
from sim.engine import suppose, ticks_left


def marches_forgone(stakes: Stakes, units: list[int]) -> dict[int, float]:
    """For those of some units that would lose a later march of this turn, what they would gain by it."""
    state = stakes.state
    later = phases_of(state, state.turn, state.phasing, state.phase_number + 1)
    if (phase := next((each for each in later if each.marches), None)) is None:
        return {}
    then = at_phase(state, phase)
    fought, movers = suppose(then, attacked=units), movers_of(then)
    still_able = set(movers_of(fought))
    stopped = [u for u in units if u in movers and not (u in still_able and ticks_left(fought, u))]
    if not stopped:
        return {}
    marching = stakes.of(then)
    drafting = drafted(marching, movers, fighters_now(marching), improve_moves)
    scores, records = drafting.draft.options["score"], drafting.draft.units
    gains = scores[records["option"][: len(drafting.ours)]] - scores[records["first"][: len(drafting.ours)]]
    return {unit: max(float(gains[drafting.slots[unit]]), 0.0) for unit in stopped}
