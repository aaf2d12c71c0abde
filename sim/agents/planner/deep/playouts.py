"""Playing plans out in games sampled from a view, and counting the work."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from sim.agents.planner.agent import GreedyAgent
from sim.agents.planner.deep.judging import Judge
from sim.agents.planner.deep.luck import (
    battle_in,
    endings_at,
    luck_in_attrition,
    luck_in_duel,
    luck_in_taking,
    luck_of,
)
from sim.agents.planner.deep.rolls import Rolls
from sim.agents.planner.deep.scoring import Scorer
from sim.agents.planner.kernels.layout import Floats
from sim.agents.planner.ordering import Order
from sim.agents.planner.weights import Weights
from sim.engine import Position
from sim.game.actions import Action
from sim.game.game import Game, View, last_decision
from sim.game.questions import position_of

_MOVES = ("move", "special-move", "place")
_ROLLED = ("attack", "resolve", "attrition")
_BATTLE, _COMPULSORY_BATTLE = 6, 80  # decisions' worth of work; duties are shared out by exact odds
_FOG = 2  # times the work, since worlds must be guessed and each side's knowledge kept
_MARCH, _RIDE = 0.02, 0.08  # strength points that an order must gain, so that units do not wander
_TRUST = 0.7  # in the draft's own score, beside the playouts
_HASTE = 0.05  # of the lead at the end of each turn played: sooner is better
_RIVAL = Weights(objectives=0.6)  # keener than `greedy`, so that it takes what a plan leaves unguarded


def planning_work(units: int) -> float:
    """Work is counted in decisions. This is for drafting a phase's moves, with so many units in view."""
    return 12 + units


@dataclass(eq=False)
class Candidate:
    """This phase's orders, and the variant of the quick setting that plays on after them."""

    orders: list[Order]
    seed: int = 0
    noise: float = 0.0
    score: float = 0.0  # by the quick setting
    moved: Game | None = None  # after the orders
    values: list[Floats] = field(default_factory=list)  # of the playouts so far; the nth has the nth dice
    is_certain: bool = False  # no die is rolled in its playouts

    def total(self, playouts: int) -> float:
        return round(sum(float(value.sum()) for value in self.values[:playouts]), 6)


class Playouts:
    """For one decision. The nth playout of every plan has the same world and dice, so luck mostly cancels."""

    def __init__(self, view: View, judge: Judge, scorer: Scorer | None, seed: int) -> None:
        self._view, self._start, self.judge, self._seed = view, position_of(view), judge, seed
        self._scorer, self.work, self.turns = scorer, 0.0, 1
        self._is_foggy, self._rolls = bool(self._start.scenario.fog), Rolls(seed)
        self._planning = planning_work(sum(map(len, self._start.forces)))
        self._moved: dict[Hashable, Position] = {}  # by the position before the moves

    def play(self, candidate: Candidate) -> None:
        """Add to its values one for the rest of this turn, and what follows until the side's next."""
        number, start, sides = len(candidate.values), self._start, len(self._view.sides)
        if candidate.is_certain:
            candidate.values.append(candidate.values[0])
            return
        player, value = GreedyAgent(candidate.seed, candidate.noise), self.judge.nothing()
        fuss = sum([_RIDE if order.by else _MARCH for order in candidate.orders])
        value[-1] -= fuss * self.judge.strength_worth * self.judge.sees_progress
        if self._scorer and not number:
            candidate.score = self._scorer.score(candidate.orders)
        value[-1] += _TRUST * candidate.score
        game = candidate.moved or self._carry_out(candidate, player, number)
        candidate.is_certain, ply = not self._is_foggy, 0
        while not game.over and ply < self.turns * sides:
            # Each side's turn has its own dice, so that more battles in one do not shift the next's.
            game = Game(position_of(game), (self._seed + number) * 4096 + ply, None)
            game, rolled = self._play_turn(game, player, value, number)
            candidate.is_certain &= not rolled
            state = position_of(game)
            ply = (state.turn - start.turn) * sides + state.phasing - start.phasing
            if self.turns > 1:
                value[-1] += (
                    _HASTE * self.judge.lead(state) * (1 + max(self.turns * sides - ply, 0) * game.over)
                )
        self.work += self._planning / 4
        candidate.values.append(value + self.judge.value(position_of(game)))

    def _carry_out(self, candidate: Candidate, player: GreedyAgent, number: int) -> Game:
        game = self._view.sample(self._seed + number)
        player.adopt(position_of(game.observe(game.side)), candidate.orders)
        while player.has_orders() and not game.over:
            action = player.act(game.observe(game.side))
            if not (player.has_orders() or action.kind in _MOVES):
                break
            game.apply(action)
            self.work += 1
        candidate.moved = None if self._is_foggy else game
        return game

    def _play_turn(self, game: Game, player: GreedyAgent, value: Floats, number: int) -> tuple[Game, bool]:
        """Returns the game after it, and whether dice were rolled. Their luck comes off `value`."""
        state, rolled = position_of(game), False
        turn, phasing, side, phase = state.turn, game.phasing_side, self._view.observer, None
        is_first = (state.turn, state.phasing) == (self._start.turn, self._start.phasing)
        other = GreedyAgent(weights=_RIVAL)
        if is_first:
            player.adopt(position_of(game.observe(game.side)), [])
        elif phasing != side and state.phase.marches and not (self._is_foggy or state.task):
            game = self._after_moving(game)
            if not state.scenario.rules.data.overrun:
                other.adopt(position_of(game), [])
        while not game.over and (game.turn, game.phasing_side) == (turn, phasing):
            action = (player if game.side == side else other).act(game.observe(game.side))
            self.work += _FOG if self._is_foggy else 1
            if action.kind == "move" and phase != (phase := game.phase):
                self.work += self._planning
            if action.kind in _ROLLED:
                self._fight(game, action, value, number)
            else:
                game.apply(action)
            rolled = rolled or bool(last_decision(game).rolls)
        return game, rolled

    def _fight(self, game: Game, action: Action, value: Floats, number: int) -> None:
        """Apply an action with the dice of the nth playout, and take their luck off `value`."""
        state, judge = position_of(game), self.judge
        battle, sign = battle_in(state, action), 1 if game.phasing_side == self._view.observer else -1
        ends = endings_at(state, action, battle) if battle and battle.cells[0] in judge.objectives else []
        for event in game.apply(action, self._rolls.first_roll(state, action, battle, number)):
            if event["event"] == "attrition":
                value[-1] -= sign * luck_in_attrition(state, event) * judge.strength_worth
            elif event["event"] in ("battle", "duel"):
                cell = state.scenario.board.cell(event["hex"])
                strength, taking = (
                    luck_in_duel(state, event)
                    if event["event"] == "duel"
                    else (luck_of(event), luck_in_taking(event, ends))
                )
                luck = strength * judge.strength_worth + taking * judge.swing(state, cell)
                value[judge.sectors[cell]] -= sign * luck
                self.work += _COMPULSORY_BATTLE if state.scenario.rules.data.combat.compulsory else _BATTLE

    def _after_moving(self, game: Game) -> Game:
        """The other side's first moves, which are the same whenever the position is."""
        key = position_of(game).fingerprint()
        if key not in self._moved:
            moved, other = game.copy(), GreedyAgent(weights=_RIVAL)
            while (action := other.act(moved.observe(moved.side))).kind in _MOVES:
                moved.apply(action)
                self.work += 1
            self._moved[key] = position_of(moved)
            self.work += self._planning
        return Game(self._moved[key], game.seed, None)
