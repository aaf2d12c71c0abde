"""Second tries at a draft's battles and rides, for changes that no one unit would make by itself."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.attacking import plan_attacks
from sim.agents.planner.kernels.layout import NONE, Draft, Records
from sim.agents.planner.kernels.listing import plan_value
from sim.agents.planner.kernels.marching import impose, sweep
from sim.agents.planner.snapshots import Snapshot

_IN_HAND = 0.6  # the chance of taking a hex, from which its attackers are left as they are
_STRONGER = 1.3  # times a unit's attack, for another to be worth its place
_BARRED = 1e4


@contextmanager
def _if_better(draft: Draft) -> Iterator[None]:
    """Undo the changes unless they gain. That is judged with no regard to supply."""
    before, snapshot = plan_value(draft), Snapshot(draft)
    yield
    if plan_value(draft) <= before + 1e-3:
        snapshot.restore()


def try_soaking_off(draft: Draft, order: Records, notes: Records) -> None:
    """Choose the battles as if no others were owed, and then find units for those."""
    with _if_better(draft):
        impose(draft, draft.units["first"][: len(order)].astype(np.int64))
        draft.units["pinned"] = False
        for price in (0.0, draft.rules[0]["soak"]):
            draft.rules["soak"] = price
            plan_value(draft)  # which values the battles at that price
            plan_attacks(draft, 0.0, notes)
        sweep(draft, order, 0.0)


def try_making_room(drafting: Drafting, notes: Records) -> None:
    """A side that is behind takes weak units out of the hexes round a prize, for strong ones to attack it."""
    draft, neighbours = drafting.draft, drafting.stakes.state.terrain.neighbours
    battles, options = draft.battles, draft.options
    for number in battles["crowded"].nonzero()[0].tolist() if drafting.stakes.is_behind else ():
        cell = battles["cell"].item(number)
        if draft.cells["prize"].item(cell) and battles["taken"].item(number) < _IN_HAND:
            is_around = np.zeros(len(draft.cells), bool)
            is_around[[near for _, near in neighbours(cell)]] = True
            is_beside = is_around[options["cell"]]
            if len(weak := _in_the_way(draft, number, is_beside)):
                with _if_better(draft):
                    _step_back(draft, weak, is_beside)
                    plan_attacks(draft, 0.0, notes)
                    sweep(draft, weak, 0.0)


def _in_the_way(draft: Draft, battle: int, is_beside: Records) -> Records:
    """The units beside a battle that are weaker than one that could come. `is_beside` is by option."""
    units = draft.units[: draft.rules[0]["ours"]]
    is_there, strikes = is_beside[units["option"]], units["strike"]
    is_free = (units["pinned"] == 0) & ((strikes == NONE) | (draft.strikes["battle"][strikes] == battle))
    comers = draft.options["unit"][is_beside]
    strongest = units["attack"][comers[(is_free & ~is_there)[comers]]].max(initial=0)
    return (is_there & is_free & (units["attack"] * _STRONGER < strongest)).nonzero()[0]


def _step_back(draft: Draft, units: Records, is_barred: Records) -> None:
    options = draft.options
    fixed, scores = options["fixed"].copy(), options["score"].copy()
    options["fixed"][is_barred] -= _BARRED
    sweep(draft, units, 0.0)
    options["fixed"], options["score"] = fixed, scores


def try_reseating(drafting: Drafting, notes: Records) -> None:
    """Weak units choose first, and so may fill a ride that stronger ones would make more of."""
    draft, slots = drafting.draft, sorted({drafting.slots[unit] for unit, _ in drafting.riders})
    options, pools, worths = draft.options, draft.options["pool"], draft.units["worth"]
    seats = {
        slot: pools.item(draft.units["option"].item(slot))
        for slot in slots
        if not draft.units["pinned"][slot]
    }
    for pool in sorted(set(seats.values()) - {NONE}):
        is_ride = pools == pool
        has_no_room = is_ride & (options["load"] > draft.rules[0]["capacity"][pool])
        left = [slot for slot in set(options["unit"][has_no_room].tolist()) if seats.get(slot) == NONE]
        most = max([worths.item(slot) for slot in left], default=0)
        if weak := [slot for slot in seats if seats[slot] == pool and worths.item(slot) * _STRONGER < most]:
            with _if_better(draft):
                _step_back(draft, np.array(weak), is_ride)
                sweep(draft, np.array(sorted(left, key=lambda slot: (-worths.item(slot), slot))), 0.0)
                plan_attacks(draft, 0.0, notes)
                sweep(draft, np.array(weak), 0.0)
