"""Victory terms that want units somewhere: who goes, by what way and by when; and barring the enemy's way."""

from functools import cache
from math import inf

import numpy as np

from sim.agents.planner.countings import able_units, count_for, countings, is_placed, places_counted
from sim.agents.planner.distances import ticks_from, turns_to_places
from sim.agents.planner.gaits import march_class, march_ticks, pace_of
from sim.agents.planner.kernels.layout import FAR, Draft, Records
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.victory import Posting
from sim.engine import Ints, enemy_zones, of_others
from sim.paths import UNREACHED

_SPARES = 1.5  # units that are sent, for each that is needed
_MARGIN = 1.5  # turns in hand, with fewer of which a unit begins to fear being late
_DEPTH = 0.3  # of a penalty, for each turn that a unit would need to get clear of it
Spans = dict[int, slice]
"""Each of our units' options."""


class Posts:
    """For one draft. `sent` are the units that make for each of our `postings`."""

    def __init__(self, stakes: Stakes) -> None:
        self._stakes, state = stakes, stakes.state
        self.postings = [each for each in stakes.aims.postings if each.mover == stakes.side]
        self._held = of_others(state.holding_sides(), stakes.side)
        self.ticks, self.shunned = cache(self._ticks), cache(self._shunned)
        self.sent: list[list[int]] = []
        for posting in self.postings:
            self.sent.append(self._chosen(posting))
        self._are_shut = [
            bool(sent)
            and self._turns(self.postings[number], sent[0])[state.at[sent[0]]] < FAR
            and self.ticks(number, march_class(state, sent[0])) is None
            for number, sent in enumerate(self.sent)
        ]

    def _chosen(self, posting: Posting) -> list[int]:
        """The nearest that would count, if only so many are needed; none if there are too few."""
        state, term = self._stakes.state, posting.term
        able = able_units(state, term, self._stakes.friends)
        coming = able_units(state, term, self._stakes.reinforcements)
        counts = {unit: count_for(state, term.counted, unit) for unit in coming + able}
        needed = posting.needed(state)
        if sum(counts.values()) < needed < inf:
            return []
        is_exact = getattr(term.counted, "at_most", None) is not None
        wanted, chosen, busy = (
            np.floor(np.ceil(needed) * (1 if is_exact else _SPARES)),
            [],
            self._busy(posting),
        )
        for unit in sorted(able, key=lambda unit: (unit in busy, self._turns(posting, unit)[state.at[unit]])):
            if wanted > 0 and counts[unit]:
                chosen.append(unit)
                wanted -= counts[unit]
        return chosen

    def _busy(self, posting: Posting) -> set[int]:
        """Those that have been picked for some other area."""
        earlier = zip(self.postings, self.sent, strict=False)
        return {
            unit
            for other, sent in earlier
            if other.term.enough < inf and not (other.area & posting.area).any()
            for unit in sent
        }

    def _turns(self, posting: Posting, unit: int) -> Records:
        """`[cell]`: until it would count, with any fee for leaving."""
        state = self._stakes.state
        fee = min([row.cost for row in state.scenario.rules.data.exit]) if posting.is_exit else 0
        turns = turns_to_places(state, posting.area.nonzero()[0], unit)
        return turns + state.scenario.ticks(fee) / pace_of(state, unit) if fee else turns

    def _ticks(self, number: int, costs: int) -> Ints | None:
        """To anywhere in a posting's area, round the enemy and, if may be, its zones.

        None if no unit that is sent has such a way.
        """
        stakes, area = self._stakes, self.postings[number].area
        state, places = stakes.state, [stakes.state.at[unit] for unit in self.sent[number]]
        zones = (
            [self._held | enemy_zones(state, stakes.side) & ~area] if state.scenario.rules.data.zones else []
        )
        for barred in (*zones, self._held):
            barred = barred.copy()
            barred[[state.at[unit] for unit in stakes.friends]] = False
            ticks = ticks_from(state, stakes.side, costs, (area & ~barred).nonzero()[0], True, barred)
            if ticks[places].min(initial=UNREACHED) < UNREACHED:
                return ticks
        return None

    def _shunned(self, unit: int) -> set[int]:
        """The cells that stand for a term, but in which a unit would do nothing for it.

        Any unit may help to open a way that the enemy has shut. To stand in a wide area does not keep
        the enemy out of it.
        """
        stakes, wanted = self._stakes, set[int]()
        for posting, sent, is_shut in zip(self.postings, self.sent, self._are_shut, strict=True):
            if unit in sent or (is_shut and stakes.strength(unit)):
                wanted.update(posting.cells)
        idle = [each for each in stakes.aims.postings if each.mover == stakes.side or each.is_wide]
        return {cell for each in idle for cell in each.cells if not stakes.aims.held[cell]} - wanted

    def score(self, draft: Draft) -> None:
        """Add to our options what the terms make of them. Merely to stand on an exit is worth nothing."""
        stakes, cells, fixed = self._stakes, draft.options["cell"], draft.options["fixed"]
        exits = [cell for each in self.postings if each.is_exit for cell in each.cells]
        spans = _options_of(stakes, draft)
        for unit, own in spans.items():
            if idle := [cell for cell in (*self.shunned(unit), *exits) if not stakes.aims.held[cell]]:
                fixed[own] -= np.isin(cells[own], idle) * draft.cells["prize"][cells[own]]
        for posting, sent in zip(self.postings, self.sent, strict=True):
            if not posting.term.every_turn:
                self._hurry(draft, spans, posting, sent)
            self._make_room(draft, spans, posting, sent)
        _score_standing(stakes, draft, spans)

    def _hurry(self, draft: Draft, spans: Spans, posting: Posting, sent: list[int]) -> None:
        """A unit stands to lose its points as its time runs short."""
        stakes = self._stakes
        for unit in sent:
            record, own = draft.units[stakes.friends.index(unit)], spans[unit]
            spare = float(record["marches_after"]) - self._turns(posting, unit)[draft.options["cell"][own]]
            risk = np.where(spare < -1e-6, 1.0, np.maximum(1 - spare / _MARGIN, 0) * bool(stakes.enemies) / 2)
            points = abs(posting.term.points) * count_for(stakes.state, posting.term.counted, unit)
            draft.options["fixed"][own] -= risk * points / stakes.points_per_strength

    def _make_room(self, draft: Draft, spans: Spans, posting: Posting, sent: list[int]) -> None:
        """The weakest of those that fill a post leaves it, for a unit that would score there."""
        state, cells = self._stakes.state, draft.options["cell"]
        for cell in () if posting.is_exit else posting.cells:
            comers = [unit for unit in sent if state.at[unit] != cell and cell in cells[spans[unit]]]
            others = [unit for unit in state.holders(cell) if unit in spans and unit not in sent]
            if comers and others and draft.cells["room"][cell] < state.profile[comers[0]].size:
                own = spans[min(others, key=state.defense)]
                draft.options["fixed"][own] -= 2 * draft.cells["prize"][cell] * (cells[own] == cell)


def fastest_runner(stakes: Stakes) -> int | None:
    """Of the enemy's units that would score by getting to a wide area, and that have a way there."""
    state = stakes.state
    runners = [
        unit
        for each in stakes.aims.postings
        for unit in (able_units(state, each.term, stakes.enemies) if each.is_wide else ())
        if turns_to_places(state, each.area.nonzero()[0], unit)[state.at[unit]] < FAR
    ]
    return max(runners, key=lambda unit: march_ticks(state, unit), default=None)


def _options_of(stakes: Stakes, draft: Draft) -> Spans:
    spans = draft.units[["first", "last"]].tolist()
    return {unit: slice(*span) for unit, span in zip(stakes.friends, spans, strict=False)}


def _score_standing(stakes: Stakes, draft: Draft, spans: Spans) -> None:
    """What a unit scores, or costs, by standing where it would be counted."""
    state, cells, fixed = stakes.state, draft.options["cell"], draft.options["fixed"]
    for term in countings(state):
        counted, enough = term.counted, term.enough
        is_ours = counted.units is not None and term.counts_units_of(stakes.side)
        if not (is_ours and is_placed(counted) and counted.that_are == "on-map"):
            continue
        points = (term.points if term.side == stakes.side else -term.points) / stakes.points_per_strength
        for unit, own in spans.items():
            ends, area = cells[own], places_counted(state, counted, state.profile[unit])
            gain = area[ends] * (
                points * count_for(state, counted, unit) * (term.every_turn or stakes.urgency)
            )
            if points < 0 and gain.any() and len(outside := np.flatnonzero(state.terrain.present & ~area)):
                gain *= 1 + _DEPTH * turns_to_places(state, outside, unit)[ends]
            if points > 0 and area[state.at[unit]]:  # any more than are `enough` are free to go
                gain *= enough > 0
                enough -= count_for(state, counted, unit)
            fixed[own] += gain
