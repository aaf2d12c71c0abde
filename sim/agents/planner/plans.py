"""Improving a draft, and reading the battles that it comes to."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.attacking import plan_attacks
from sim.agents.planner.kernels.cutting import cut_and_mend
from sim.agents.planner.kernels.layout import MOST_ATTACKERS, NONE, Records
from sim.agents.planner.kernels.listing import plan_value
from sim.agents.planner.kernels.marching import sweep
from sim.agents.planner.kernels.relieving import relieve_garrisons, spare_reliefs
from sim.agents.planner.kernels.supplying import supply_value
from sim.agents.planner.leaders import bring_up_leaders
from sim.agents.planner.rearguards import guard_the_rear, risk_of_raids
from sim.agents.planner.relays import lay_relays
from sim.agents.planner.retrying import try_making_room, try_reseating, try_soaking_off
from sim.agents.planner.riders import Banned
from sim.agents.planner.sequence import fights_before_moving, next_fight
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.teamwork import hope_for_teamwork, team_up
from sim.engine import Position, able_to_move, passing, why_not_fight

ROUNDS = 2
TRACES = 16
_BOLDNESS = 1.6


class Planned(NamedTuple):
    """A battle, with the hexes from which its units are to attack, and any `defenders` that it picks."""

    value: float
    cells: tuple[int, ...]
    units: tuple[int, ...]
    origins: tuple[int, ...]
    defenders: tuple[int, ...] = ()


def movers_of(state: Position) -> list[int]:
    """Each unit is moved once a phase, even where the rules allow more; but one that has overrun goes on."""
    in_parts, profile = state.scenario.rules.data.movement.in_parts, state.profile
    able = able_to_move(state, state.forces[state.phasing])
    if in_parts:
        able = [u for u in able if not state.spent[u] or (state.unspent and state.unspent[u] == NONE)]
    return [unit for unit in able if profile[unit].holds]


def drafted(
    stakes: Stakes, moving: Sequence[int], fighting: Sequence[int], improve: Callable[[Drafting], None],
    vary: Callable[[int], float] = lambda goal: 1.0, banned: Banned | None = None,
) -> Drafting:  # fmt: skip
    drafting = Drafting(stakes, moving, fighting, banned or set())
    drafting.draw_up(vary)
    improve(drafting)
    return drafting


def improve_moves(drafting: Drafting) -> None:
    draft, notes = drafting.draft, np.empty(4 * MOST_ATTACKERS, np.int64)
    order = draft.units["worth"][: len(drafting.ours)].argsort(kind="stable")
    lay_relays(drafting, order)
    hope_for_teamwork(drafting)
    for number in range(ROUNDS):
        if number:
            supply_value(draft, drafting.ground, drafting.lines)
            drafting.look_again()
        sweep(draft, order, 0.0)
        plan_attacks(draft, 0.0, notes)
        if not number:
            cut_and_mend(draft, drafting.ground, drafting.lines, TRACES, 0.0, notes, np.empty(MOST_ATTACKERS))
    _dare(drafting, notes)
    if draft.rules[0]["compulsory"] and not draft.units["pinned"].any():  # it would undo cuts of supply
        try_soaking_off(draft, order, notes)
    if len(drafting.riders) > 1:
        try_reseating(drafting, notes)
    guard_the_rear(drafting)
    try_making_room(drafting, notes)
    team_up(drafting)
    relieve_garrisons(draft)
    spare_reliefs(draft)
    bring_up_leaders(drafting)


def improve_battles(drafting: Drafting) -> None:
    draft, notes = drafting.draft, np.empty(4 * MOST_ATTACKERS, np.int64)
    if plan_attacks(draft, 0.0, notes) or _dare(drafting, notes):
        sweep(draft, np.arange(len(drafting.ours)), 0.0)


def _dare(drafting: Drafting, notes: Records) -> int:
    """A side that would lose by standing still looks for battles at worse odds. Returns how many it finds."""
    draft, stakes = drafting.draft, drafting.stakes
    if draft.battles["count"].any() or any(stakes.state.has_fought) or not stakes.must_attack:
        return 0
    draft.rules["caution"] /= _BOLDNESS
    draft.rules["ground"] *= _BOLDNESS
    return plan_attacks(draft, 0.0, notes)


def value_of(drafting: Drafting) -> float:
    """The plan's score, in strength points, with the enemy's replies to it as it now is."""
    supply_value(drafting.draft, drafting.ground, drafting.lines)
    drafting.look_again()
    value = supply_value(drafting.draft, drafting.ground, drafting.lines) + plan_value(drafting.draft)
    return value - risk_of_raids(drafting)


def battles_of(drafting: Drafting) -> list[Planned]:
    """Those that rely on closing the retreat come first, before other results move anyone."""
    draft, found = drafting.draft, []
    members: dict[int, dict[int, int]] = {}  # by battle, each unit's origin
    if set(strikes := draft.units["strike"].tolist()) == {NONE}:
        return []
    targets, origins, afloat = draft.strikes["battle"], draft.options["cell"], draft.options["afloat"]
    for unit, strike, option in zip(drafting.ours, strikes, draft.units["option"].tolist(), strict=False):
        if strike != NONE:
            origin = NONE if afloat.item(option) else origins.item(option)
            members.setdefault(targets.item(strike), {})[unit] = origin
    values, cells, destroyed = [draft.battles[name] for name in ("value", "cell", "destroyed")]
    for number, units in members.items():
        planned = Planned(values.item(number), (cells.item(number),), tuple(units), tuple(units.values()))
        if planned.value > 0 or NONE in planned.origins:
            found.append((-destroyed.item(number), planned))
    return [battle for _, battle in sorted(found)]


def fighters_now(stakes: Stakes) -> list[int]:
    """The units that could attack from where this phase's moves leave them."""
    state = stakes.state
    if (phase := next_fight(state)) is None:
        return stakes.friends if stakes.turns_left and fights_before_moving(state) else []
    if phase is state.phase:
        return [unit for unit in stakes.friends if not why_not_fight(state, unit)]
    return passing(state, phase.row.units, stakes.friends)
