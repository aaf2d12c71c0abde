"""Where isolation kills: guarding a small army against the enemy's stepping behind it."""

from sim.agents.planner.drafting import Drafting
from sim.agents.planner.kernels.raiding import post_guards

_PRICE = 2.0  # times that of being out of supply, since a unit may then be unable to walk back
_MOST_TRACED = 10_000_000  # cells, over all of a draft's traces


def guard_the_rear(drafting: Drafting) -> None:
    _post(drafting, _MOST_TRACED // len(drafting.cells))


def risk_of_raids(drafting: Drafting) -> float:
    """In strength points."""
    return _post(drafting, 0)


def _post(drafting: Drafting, effort: int) -> float:
    stakes, rules = drafting.stakes, drafting.rules[0]
    price = _PRICE * rules["starving"] * rules["fatal"]
    if not (price and stakes.turns_left and stakes.enemies and stakes.is_column) or stakes.is_pressed:
        return 0.0
    return post_guards(drafting.draft, drafting.ground, drafting.lines, price, effort)
