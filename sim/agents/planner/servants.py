"""What relays and leaders are worth beyond their strength, for the units that would be lost without them."""

from collections.abc import Mapping, Sequence

from sim.agents.planner.armies import Armies
from sim.agents.planner.kernels.layout import Records
from sim.agents.planner.stakes import Stakes

_TURNS_CUT_OFF = 3
_NEEDED, _HELPFUL = 0.8, 0.15  # the share of an army's worth that goes with all its leaders of a kind


def price_servants(stakes: Stakes, rules: Records, units: Sequence[int], records: Records) -> None:
    """A relay that is lost leaves its share of the others without supply for some turns.

    The enemy's leaders are priced too, so that they are hunted.
    """
    slots, sides = {unit: slot for slot, unit in enumerate(units)}, range(len(stakes.state.forces))
    prices = [
        _price(slots, records, army.friends, leaders, share * stakes.future)
        for army in (stakes if side == stakes.side else Armies(stakes.state, side) for side in sides)
        for command, leaders in army.chains
        for share in [_NEEDED if command.is_needed or command.is_vital else _HELPFUL]
    ]
    if stakes.relays and rules[0]["moving"]:
        prices.append(
            _price(slots, records, stakes.friends, stakes.relays, _TURNS_CUT_OFF * rules[0]["starving"])
        )
    for servants, price in prices:
        records["worth"][servants] += price
        records["step"][servants] += price


def _price(
    slots: Mapping[int, int], records: Records, army: Sequence[int], servants: Sequence[int], share: float
) -> tuple[list[int], float]:
    """The servants' slots, and each one's part of a share of the others' worth."""
    served = records["worth"][[slots[unit] for unit in army if unit in slots and unit not in servants]]
    return [slots[unit] for unit in servants if unit in slots], share * sum(served.tolist()) / len(servants)
