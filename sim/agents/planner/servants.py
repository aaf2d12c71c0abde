"""What relays and leaders are worth beyond their strength, for the units that would be lost without them."""

from collections.abc import Mapping, Sequence

from sim.agents.planner.commands import chains_of_command
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes

_TURNS_CUT_OFF = 3
_NEEDED, _HELPFUL = 0.8, 0.15  # the share of an army's worth that goes with all its leaders of a kind


def price_servants(stakes: Stakes, rules: Records, units: Sequence[int], records: Records) -> None:
    """A relay that is lost leaves its share of the others without supply for some turns.

    The enemy's leaders are priced too, so that they are hunted.
    """
    slots, state = {unit: slot for slot, unit in enumerate(units)}, stakes.state
    prices = [
        _price(slots, records, army, leaders, stakes.future * share)
        for army in (stakes.friends, *([u for u in force if u in slots] for force in _others(stakes)))
        for command, leaders in (chains_of_command(state, army) if state.scenario.rules.probes else ())
        for share in [_NEEDED if command.is_needed or command.is_vital else _HELPFUL]
    ]
    if stakes.relays and rules[0]["moving"]:
        prices.append(
            _price(slots, records, stakes.friends, stakes.relays, _TURNS_CUT_OFF * rules[0]["starving"])
        )
    for servants, price in prices:
        records["worth"][servants] += price
        records["step"][servants] += price


def _others(stakes: Stakes) -> list[tuple[int, ...]]:
    return [force for side, force in enumerate(stakes.state.forces) if side != stakes.side]


def _price(
    slots: Mapping[int, int], records: Records, army: Sequence[int], servants: Sequence[int], share: float
) -> tuple[list[int], float]:
    """The servants' slots, and each one's part of a share of the others' worth."""
    served = records["worth"][[slots[unit] for unit in army if unit not in servants]]
    return [slots[unit] for unit in servants], share * sum(served.tolist()) / len(servants)
