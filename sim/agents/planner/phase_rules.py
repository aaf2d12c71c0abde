"""The record of the weights and the rules with which a phase's draft begins."""

import numpy as np

from sim.agents.planner.counters import unsupplied_shares, usual_profile
from sim.agents.planner.kernels import layout
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.rides import lander_for
from sim.agents.planner.sequence import next_fight
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.tables import rules_record
from sim.agents.planner.terms import fighters_of
from sim.engine import RULES
from sim.scenario.units import Profile

_NEXT_TURN = 0.5  # what an attack is worth that must wait until the enemy has moved


def phase_rules(stakes: Stakes, moving: bool) -> Records:
    """All of it but what `set_out` reads from the units."""
    state, weights = stakes.state, stakes.weights.packed
    ours, theirs = (
        usual_profile(state, units[0]) for units in (stakes.friends, stakes.enemies or stakes.friends)
    )
    case = (
        moving,
        next_fight(state) is not None and not (moving and stakes.closes_up_first),
        stakes.is_desperate,
        stakes.urgency,
        ours,
        theirs,
    )
    key = "phase rules", state.turn, state.phasing, state.phase_number, case
    record = state.cached(RULES, key, _record, stakes, *case)
    rules = np.frombuffer(bytearray(weights + record[len(weights) :]), layout.RULES)
    rules["capture"], rules["caution"], rules["seeks_gaps"] = stakes.capture, stakes.caution, stakes.is_column
    if moving and rules[0]["attrition"]:
        rules["contact"] = stakes.contact
    return rules


def _record(
    stakes: Stakes,
    moving: bool,
    fights: bool,
    desperate: bool,
    urgency: float,
    ours: Profile,
    theirs: Profile,
) -> bytes:
    state, phase = stakes.state, stakes.state.phase
    record = layout.copied(state.cached(RULES, "rules record", rules_record, state.scenario))
    rules = record[0]
    rules["typical"], rules["future"] = stakes.typical, stakes.future
    rules["turns_left"], rules["replies"] = stakes.turns_left, stakes.enemy_replies
    rules["enemy_moves"] = stakes.turns_left + (state.phasing < len(state.forces) - 1)
    rules["desperate"], rules["urgency"] = desperate, urgency
    rules["moving"], rules["promise"] = moving, 1.0 if fights else _NEXT_TURN
    rules["compulsory"] = fights and state.scenario.rules.data.combat.compulsory and not phase.exploits
    rules["attrition"] &= phase.marches and not phase.exploits
    rules["exploitation"] &= not phase.exploits
    if moving:
        rules["our_fighter"], rules["their_fighter"] = map(fighters_of(state).number, (ours, theirs))
        rules["their_lander"] = lander_for(state, theirs)
        pace, attack = unsupplied_shares(state, ours)
        rules["hampered"] = min(1.0, 2 - pace - attack)
        rules["hampered_attack"] = unsupplied_shares(state, theirs)[1]
    return bytes(record.tobytes())
