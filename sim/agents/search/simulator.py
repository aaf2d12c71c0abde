"""Playing plans out in games sampled from a view, and counting the work."""

import random
from collections.abc import Hashable, Iterable
from fractions import Fraction

from sim.agents.greedy import GreedyAgent
from sim.agents.search.judge import Judge
from sim.agents.search.plans import Plan
from sim.core.errors import IllegalAction
from sim.engine import Event, Position
from sim.game.actions import END_PHASE, Action
from sim.game.game import Game, View
from sim.game.questions import position_of

# Work, in rough proportion to the time that each takes.
_PLANNING, _OTHER_PHASE, _REPLAY, _GLANCE = 12, 3, 2, 1
_FOG = 3  # times the work, since worlds must be guessed and each side's knowledge kept


def is_foreseeable(state: Position) -> bool:
    """Whether the same orders in a movement phase always lead to the same position."""
    return not (state.scenario.fog or state.scenario.rules.data.duel)


class Simulator:
    """For one decision. The nth playout of every plan has the same world and dice, so luck mostly cancels."""

    def __init__(self, view: View, dice: random.Random) -> None:
        state = position_of(view)
        self.view, self.side, self.foreseeable = view, state.phasing, is_foreseeable(state)
        self.judge = Judge(state, self.side)
        self.work = 0
        self._rate = _FOG if state.scenario.fog else 1
        self._first_seed = int(dice.random() * 2**48)
        self._worlds: dict[int, Game] = {}
        self._moves: dict[Hashable, Game] = {}  # a position, and the game after `greedy` has moved from it

    def world(self, number: int = 0) -> Game:
        number = number if self._rate == _FOG else 0
        if number not in self._worlds:
            self._worlds[number] = self.view.sample(self._first_seed + number)
        return self._worlds[number].copy()

    def drafted(self, seed: int, noise: float) -> Plan:
        """The plan of a variant of `greedy`."""
        plan = Plan(seed, noise)
        if self.foreseeable:
            plan.moved = self.world()
            self._play_phase(plan.moved, plan.player())
            plan.orders = tuple(decision.action for decision in plan.moved.history)
        return plan

    def replayed(self, orders: Iterable[Action]) -> Game:
        """The game after those of the orders that are legal, with the phase not yet ended."""
        game = self.world()
        self.work += _REPLAY
        for order in orders:
            if order != END_PHASE:
                try:
                    game.apply(order)
                except IllegalAction:
                    continue
        return game

    def glance(self, game: Game, order: Action) -> float:
        """How the position would look just after one more order."""
        game = game.copy()
        game.apply(order)
        self.work += _GLANCE
        return self.judge.value(position_of(game))

    def play_out(self, plan: Plan) -> None:
        """Add to the plan's values one for the rest of this turn and the other sides' replies."""
        number = len(plan.values)
        game, luck = plan.moved or self.world(number), 0.0
        start, sides = position_of(self.view), len(self.view.sides)
        player = plan.player()
        while not game.over:
            state = position_of(game)
            elapsed = (state.turn - start.turn) * sides + state.phasing - start.phasing
            if elapsed >= sides:
                break
            if elapsed and self.foreseeable and state.phase.name == "movement" and not state.task:
                game = self._after_moving(game)
                continue
            # Each side's turn has its own dice, so that more battles in one do not shift the next's.
            game = Game(state, (self._first_seed + number) * 64 + elapsed, None)
            luck += self._luck(self._play_phase(game, GreedyAgent() if elapsed else player))
        self.work += _GLANCE
        plan.values.append(self.judge.value(position_of(game)) - luck)

    def _after_moving(self, game: Game) -> Game:
        key = position_of(game).fingerprint()
        if key not in self._moves:
            self._moves[key] = game.copy()
            self._play_phase(self._moves[key], GreedyAgent())
        return self._moves[key]

    def _play_phase(self, game: Game, player: GreedyAgent) -> list[tuple[int, Event]]:
        """Returns each event, with the side whose turn it was."""
        state, events = position_of(game), list[tuple[int, Event]]()
        moment, defender = (game.turn, game.phasing_side, game.phase), GreedyAgent()
        self.work += self._rate * (_PLANNING if state.phase.name == "movement" else _OTHER_PHASE)
        while not game.over and moment == (game.turn, game.phasing_side, game.phase):
            side = game.side
            action = (player if side == game.phasing_side else defender).act(game.observe(side))
            events += [(state.phasing, event) for event in game.apply(action)]
        return events

    def _luck(self, events: list[tuple[int, Event]]) -> float:
        """What battles gave beyond their expected losses. Its mean is 0, so it is only noise."""
        luck = 0.0
        for attacker, event in events:
            if event["event"] == "battle":
                lost, killed, to_lose, to_kill = map(_number, (*event["losses"], *event["expected"]))
                luck += (killed - to_kill - lost + to_lose) * (1 if attacker == self.side else -1)
        return luck * self.judge.strength_worth


def _number(plain: int | str) -> float:
    return float(Fraction(plain))
