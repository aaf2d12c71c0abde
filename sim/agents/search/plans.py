"""A plan for one side's turn."""

from dataclasses import dataclass, field

from sim.agents.greedy import GreedyAgent
from sim.game.actions import Action
from sim.game.game import Game


@dataclass(eq=False)
class Plan:
    """The movement phase's `orders`, and the variant of `greedy` that plays the rest of the turn.

    Where dice or fog make movement unforeseeable there are no orders, and the variant plays it all.
    """

    seed: int = 0
    noise: float = 0.0
    orders: tuple[Action, ...] = ()
    moved: Game | None = None  # after the orders
    values: list[float] = field(default_factory=list)  # of the playouts so far; the nth has the nth dice

    def player(self) -> GreedyAgent:
        return GreedyAgent(self.seed, self.noise)
