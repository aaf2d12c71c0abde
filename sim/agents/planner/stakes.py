"""What holding each hex is worth, in strength points."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from sim.agents.planner.armies import Armies
from sim.agents.planner.bounties import bounties_on
from sim.agents.planner.care import care_for, daring_for
from sim.agents.planner.counters import counters_in_play
from sim.agents.planner.countings import countings, is_a_race, is_plain, points_decide
from sim.agents.planner.deadlines import (
    Needs,
    could_win_by_ground,
    is_help_coming,
    is_short_of_time,
    needs_of,
)
from sim.agents.planner.kernels.layout import NONE, POST, Floats, Records
from sim.agents.planner.losses import mean_head_price
from sim.agents.planner.prizes import (
    decisive_points,
    entry_strengths,
    rumours,
    source_shares,
    strongpoints,
    unowned_homes,
)
from sim.agents.planner.sequence import next_fight
from sim.agents.planner.terms import limbers
from sim.agents.planner.victory import Aims, aims_of, holds_in_vain, lead_of, lives_by_kills, outright_winner
from sim.agents.planner.weights import Weights
from sim.core.shelf import Shelf
from sim.engine import ANYTHING, BASES, TERRAIN, Position, of_others
from sim.scenario.scenario import NOBODY

_LONG_GAME = 4  # turns; with fewer left, units matter less and hexes more
_BASED = 0.4  # of a based unit's strength: what its base is worth
_CHIEF = 1.5  # times the points of the next objective
_NEARLY_ALL, _MOST = 0.9, 2 / 3  # of the objectives' points
_OUTNUMBERED = 1.25  # enemies for each of its units
_FEW = 4  # units
_MATCHED = 1.4  # times the enemy's strength
_OUTMATCHED, _LEVEL = 0.7, 0.95  # the same, between which attrition comes to pay
_KILLS = 0.2  # of `contact`, where losses score
_FIND = 4  # typical units
_TIE = 1e-6  # points, for the side that wins one
_MOST_KEPT = 64  # maps of prizes


class Stakes(Armies):
    """What one side now stands to win and lose."""

    def __init__(self, state: Position, side: int, weights: Weights) -> None:
        super().__init__(state, side)
        self._weights = weights
        self.turns_left = state.scenario.turns - state.turn
        self.enemy_replies = self.turns_left > 0 or state.phasing < len(state.forces) - 1
        self.future = min(1.0, self.turns_left / _LONG_GAME)
        # The share of a ride's usual wait that counts: the first in the queue need not wait.
        self.patience = self.future**2

    def of(self, state: Position) -> "Stakes":
        """The same side's, in another position."""
        return Stakes(state, self.side, self._weights)

    @cached_property
    def weights(self) -> Weights:
        weights = self._weights
        if self.state.scenario.rules.data.duel:
            weights = weights.duelling.rash if self.is_desperate else weights.duelling
        weights = weights.holding if self.is_holding else weights
        return weights.wary if self.enemy_replies and (self.last_lead or 0) > 0 else weights

    @property
    def caution(self) -> float:
        """Apart from the `weights`, as `care` is slow to find and only attacks need it."""
        return self.weights.caution * (1 if self.is_holding else self.care)

    @cached_property
    def closes_up_first(self) -> bool:
        """Whether none of its units may attack after moving, so that a march is for next turn's battles."""
        state = self.state
        if not (state.deeds and self.turns_left and state.phase.marches and next_fight(state)):
            return False
        kinds = set(map(state.profile.__getitem__, self.friends))
        return all(state.cached(TERRAIN, ("limbers", kind), limbers, state, kind) for kind in kinds)

    @cached_property
    def is_holding(self) -> bool:
        """Whether the side is winning, with little left to take, against an enemy that it cannot hunt down.

        Where contact compels battle, it is still better to strike first.
        """
        state = self.state
        if (
            not (self.enemy_replies and self._ranked() and self.holds_nearly_all)
            or state.scenario.rules.data.combat.compulsory
        ):
            return False
        is_matched = len(self.friends) < len(self.enemies) or self.might <= _MATCHED * self.enemy_might
        return is_matched and (self._lead > 0 or not points_decide(state))

    @cached_property
    def _lead(self) -> float:
        return lead_of(self.state, self.side) + _TIE * (self.state.scenario.victory.ties == self.side)

    @property
    def aims(self) -> Aims:
        return aims_of(self.state, self.side)

    @property
    def bars_the_way(self) -> bool:
        """Whether most of what is at stake is the enemy's getting to an area too wide to garrison."""
        wide = {
            cell
            for each in self.aims.postings
            if each.mover != self.side and each.is_wide
            for cell in each.cells
        }
        return (
            bool(wide) and sum([points if cell in wide else -points for points, cell in self._ranked()]) > 0
        )

    @property
    def points_per_strength(self) -> float:
        """What a strength point is worth: the points for its loss, and its share of what is to be won."""
        stake = sum([points for points, _ in self._ranked()])
        share = stake / (self.typical * max(len(counters_in_play(self.state.scenario)), 1))
        return (
            self.aims.losses + share * (0.2 + 1.3 * self.future)
            or mean_head_price(self.state, self.side)
            or 1.0
        )

    @property
    def last_lead(self) -> float | None:
        """On the side's last turn of an open game that objectives and losses decide, its lead."""
        state, victory = self.state, self.state.scenario.victory
        if self.turns_left or state.knowledge or not (victory.by_points and is_plain(state)):
            return None
        return self._lead

    @cached_property
    def is_behind(self) -> bool:
        """Whether it would not win if nothing changed, and has some way to."""
        state, victory = self.state, self.state.scenario.victory
        if victory.wins and (winner := outright_winner(state)) is not None:
            return winner != self.side
        if not points_decide(state):
            return any(win.side == state.scenario.sides[self.side] for win in victory.wins)
        if self._is_too_close_to_call:
            return victory.ties != self.side
        return self._lead <= 0

    @property
    def has_a_draw(self) -> bool:
        """Whether it would neither win nor lose if nothing changed."""
        victory = self.state.scenario.victory
        if victory.ties is not None or (victory.wins and outright_winner(self.state) is not None):
            return False
        return self._lead == 0 or self._is_too_close_to_call or not points_decide(self.state)

    @property
    def _is_too_close_to_call(self) -> bool:
        return abs(self._lead) < min(self.state.scenario.victory.levels.values(), default=0)

    @property
    def must_attack(self) -> bool:
        """Whether it is behind, and has no reinforcements to wait for."""
        has_more_to_win = not self.holds_nearly_all or holds_in_vain(self.state, self.side)
        return (has_more_to_win and self.is_behind and not self._awaits_help) or self._must_hunt

    @cached_property
    def _awaits_help(self) -> bool:
        """A column does not wait for reinforcements that would be too late."""
        return bool(self.coming) and (not self.is_column or is_help_coming(self, self.needs))

    @cached_property
    def _must_hunt(self) -> bool:
        """Whether it is behind, can change that only by the enemy's losses, and has the strength to."""
        state = self.state
        if self.aims.postings or not (self.aims.losses or state.scenario.victory.last_standing):
            return False
        if not (self.is_behind and lives_by_kills(state, self.side)):
            return False
        return not could_win_by_ground(self, self._lead, self.wanted, self.future < 1) and self.is_fit_to_hunt

    @cached_property
    def is_late(self) -> bool:
        """Whether it is a column that is behind, with little time to spare."""
        return self.is_column and self.is_behind and is_short_of_time(self, self.needs, self.turns_left)

    @property
    def is_pressed(self) -> bool:
        """Whether it has no time for guarding its supply."""
        return bool(self.state.scenario.sources[self.side]) and self.is_late

    @cached_property
    def care(self) -> float:
        """What its caution is multiplied by: over 1 if it need only walk, and under if it must fight soon."""
        if not (self.is_column and self.state.scenario.rules.data.table):
            return 1.0
        if not (self.is_behind or self.aims.postings):
            return 1.0
        care = care_for(self, self.needs, self.held, self.turns_left, self.is_behind)
        return daring_for(self, self.needs, self.turns_left) if care == 1 and self.must_attack else care

    @cached_property
    def needs(self) -> Needs:
        """A side that must hunt needs to catch someone."""
        if self._must_hunt:
            return Needs(0.0, [(1.0, self.state.at[unit]) for unit in self.enemies])
        return needs_of(self.state, self.side, self._lead, self.wanted)

    @property
    def is_desperate(self) -> bool:
        """Whether it has a `last_lead`, and that would not win."""
        return (lead := self.last_lead) is not None and lead <= 0

    def _ranked(self) -> list[tuple[float, int]]:
        key = "ranked objectives", self.side, self.turns_left
        return self.state.cached(TERRAIN, key, _ranked, self.state, self.side, self.turns_left)

    @cached_property
    def held(self) -> list[tuple[float, int]]:
        """The points and cell of each objective that the side holds, the greatest last."""
        control, side = self.control.data, self.side
        return [objective for objective in self._ranked() if control[objective[1]] == side]

    @property
    def wanted(self) -> list[tuple[float, int]]:
        """The same of those that it does not."""
        control, side = self.control.data, self.side
        return [objective for objective in self._ranked() if control[objective[1]] != side]

    @property
    def held_worth(self) -> float:
        """The objectives that the side holds, in strength points and at their full worth."""
        return sum([points for points, _ in self.held]) / self.points_per_strength

    @property
    def holds_nearly_all(self) -> bool:
        """Less will do for a small force that is winning against greater numbers."""
        held, whole = (sum([points for points, _ in each]) for each in (self.held, self._ranked()))
        if held >= _NEARLY_ALL * whole:
            return True
        if held < _MOST * whole:
            return False
        is_outnumbered = len(self.enemies) >= max(_OUTNUMBERED * len(self.friends), _FEW)
        return self.is_column and is_outnumbered and not self.is_behind

    @property
    def chief(self) -> int:
        """The cell of an objective that the side holds, if it is worth far more than each of its others."""
        held = self.held
        return held[-1][1] if len(held) > 1 and held[-1][0] >= _CHIEF * held[-2][0] else NONE

    @cached_property
    def urgency(self) -> float:
        """The share of its points that holding a hex is worth now, while there is time to take it back."""
        waiting = 0.0 if is_a_race(self.state) else self.future
        helplessness = max(_FEW / max(len(self.friends), 1), 1.0) ** 2  # a few units can take little back
        return min(self.weights.objectives * helplessness, 1.0) * waiting + 1 - waiting

    @property
    def capture(self) -> float:
        """The share of a prize that is won by emptying its hex now."""
        return self.weights.capture * (1 - min(self.weights.reprieve, 1.0) * (1 - self.urgency))

    @property
    def contact(self) -> float:
        """What closing up for attrition is worth, to a side that can afford the enemy's in return.

        Most of that is gained in later turns.
        """
        ratio = (self.might + self.coming) / (self.enemy_might + 1e-9)
        edge = min(max((ratio - _OUTMATCHED) / (_LEVEL - _OUTMATCHED), 0.0), 1.0)
        kills = _KILLS * bool(self.aims.losses)
        return self.weights.contact * edge * (kills + (1 - kills) * self.future**2)

    @cached_property
    def prize(self) -> Floats:
        """`[cell]`: what the hex is worth, and any `quarry` in it."""
        prize = self._for_hexes.copy() if self.quarry else self._for_hexes
        for cell, price in self.quarry.items():
            prize[cell] += price
        return prize

    @cached_property
    def _for_hexes(self) -> Floats:
        """Victory hexes and, while there is time, supply sources.

        Our based units add to a prize. They make none, as a guard would follow them each time they fled.
        """
        state, weights = self.state, self.weights
        left = self._sources_left()
        worths = weights.strongpoints, weights.sources, weights.entries
        key = self.side, state.turn, self.urgency, worths, left
        kept = state.cached(ANYTHING if state.knowledge else TERRAIN, "prizes", Shelf, None, _MOST_KEPT)
        prize = kept.answer(key, self._fixed_prizes, left)
        if state.scenario.rules.data.basing:
            on = ANYTHING if state.knowledge else BASES
            prize = state.cached(on, ("prizes", key), self._with_bases, prize)
        if self.is_desperate:
            prize = prize * self._decisiveness()
        if state.scenario.victory.sudden or any(term.is_sudden for term in countings(state)):
            prize = prize + decisive_points(state, self.side) / self.points_per_strength
        return prize

    @cached_property
    def quarry(self) -> dict[int, float]:
        """By cell: the price on the heads of the units there. Nothing is won by only driving them off."""
        state, found = self.state, defaultdict[int, float](float)
        bounties = bounties_on(state, self.side, self.enemies, True) if countings(state) else {}
        for unit, points in bounties.items():
            found[state.at[unit]] += points * self.urgency / self.points_per_strength
        if self._must_hunt and (found or self._has_distractions or state.scenario.victory.last_standing):
            for unit in self.enemies:
                found[state.at[unit]] += self._head_price(unit) * self.urgency
        return dict(found)

    @property
    def _has_distractions(self) -> bool:
        """With no prize, and no enemy too strong for it, a hunter does best to make for the nearest."""
        return bool(self._for_hexes.any() or self.aims.fined) or self.enemy_might > self.might

    def _head_price(self, enemy: int) -> float:
        """For a side that must hunt. Where it must kill them all, its own army is worth no more than that."""
        share = self.might / len(self.enemies) * (1 - self.future) * self.state.scenario.victory.last_standing
        return max(self.strength(enemy), share)

    @property
    def gift(self) -> Floats:
        """`[cell]`: what an objective costs, beyond its `prize`, if it is lost without a fight."""
        key = self.side, self.turns_left, self.weights.keeping * (1 - self.urgency)
        kept = self.state.cached(TERRAIN, "gifts", Shelf, None, _MOST_KEPT)
        return kept.answer(
            key, lambda: self.aims.points(self.turns_left) * key[-1] / self.points_per_strength
        )

    def _decisiveness(self) -> Floats:
        """`[cell]`: a losing side's last battles are for hexes that would turn the game, at whatever odds.

        With no enemy move to come, a hex is worth no more for turning it by a wide margin.
        """
        swings, behind = 2 * self.aims.points(0) * (self.control != self.side), -self._lead
        is_held = of_others(self.state.holding_sides(), self.side) & (swings > 0)
        shares = np.ones(len(swings))
        shares[is_held] = (
            np.minimum(swings[is_held] / min(behind + _TIE, swings[is_held].max(initial=0)), 1) ** 4
        )
        return shares if self.enemy_replies else shares * np.minimum((behind + 1) / (swings + _TIE), 1)

    def _with_bases(self, fixed: Floats) -> Floats:
        state, prize = self.state, fixed.copy()
        for unit in state.forces[self.side]:
            if state.profile[unit].pool and prize.item(state.at[unit]):
                prize[state.at[unit]] += _BASED * self.strength(unit) * self.future
        return prize

    @property
    def lasting(self) -> Floats:
        return self.state.cached(TERRAIN, ("lasting", self.side), strongpoints, self.state, self.side)

    @property
    def _source_shares(self) -> Floats:
        return self.state.cached(TERRAIN, ("source shares", self.side), source_shares, self.state, self.side)

    def _sources_left(self) -> tuple[int, ...]:
        """Those it holds and has no time to guard; never an only one, whose loss would starve everyone."""
        if not (self.is_pressed and self.must_attack):
            return ()
        shares = self._source_shares
        return tuple(np.flatnonzero((self.control == self.side) & (shares > 0) & (shares < 1)).tolist())

    @property
    def _worth_of_a_find(self) -> float:
        """In points, for a side that must hunt and sees nobody."""
        is_blind = self.state.knowledge and not self.enemies and self._must_hunt
        return self.typical * self.points_per_strength * _FIND if is_blind else 0.0

    def _fixed_prizes(self, left: tuple[int, ...]) -> Floats:
        shares = self._source_shares.copy()
        shares[list(left)] = 0
        points = self.aims.points(self.turns_left) + rumours(self, self._worth_of_a_find)
        urgency = self.urgency + (1 - self.urgency) * np.minimum(
            self.weights.strongpoints * self.lasting, 1.0
        )
        victory = points * urgency / self.points_per_strength
        prizes: Floats = victory + self.future * (
            shares * self.weights.sources * self.typical
            + self.weights.entries * entry_strengths(self.state, self.side)
        )
        return prizes

    @cached_property
    def control(self) -> Records:
        """`[cell]`: a hex that our units must get to is never won, and one of the enemy's never lost.

        Our own sources and entry hexes need not be taken, only kept from the enemy.
        """
        control = self.state.controllers()
        if homes := self.state.cached(TERRAIN, ("homes", self.side), unowned_homes, self.state, self.side):
            control = control.copy()
            control[[cell for cell in homes if control.item(cell) == NOBODY]] = self.side
        if self.state.scenario.victory.terms or self.state.scenario.victory.wins:
            control = np.where(self.aims.ours, POST, np.where(self.aims.theirs, self.side, control)).astype(
                np.int8
            )
        return control

    def is_sole_garrison(self, unit: int) -> bool:
        cell = self.state.at[unit]
        return bool(self.prize[cell]) and self.state.holders(cell) == [unit]


def _ranked(state: Position, side: int, turns_left: int) -> list[tuple[float, int]]:
    """The points and cell of each objective, the greatest last."""
    points = aims_of(state, side).points(turns_left)
    cells = points.nonzero()[0]
    return sorted(zip(points[cells].tolist(), cells.tolist(), strict=True))
