"""Units that pass supply on, such as trucks: a chain of them, laid toward where the others want to go."""

import numpy as np

from sim.agents.planner.distances import goal_fields, turns_from
from sim.agents.planner.drafting import Drafting
from sim.agents.planner.gaits import march_class, pace_of
from sim.agents.planner.kernels.layout import FAR, NONE, Floats, Records
from sim.agents.planner.kernels.marching import sweep
from sim.agents.planner.kernels.supplying import supply_value
from sim.agents.planner.supply import supply_lines
from sim.board.board import Layer

_MOST_NEEDS, _MOST_TRIED = 32, 48  # hexes to be supplied, and hexes tried for each relay
_LEAST_PRICE = 0.1  # of a unit's worth, for its supply: a victory term may ask for it, though no rule does
_GOAL = 0.4  # what a unit's goal being in supply counts for, beside the hex that it wants now
_EXPOSED = 0.6  # the share of its use that a relay loses by standing alone in the enemy's reach
_FOLLOWING = 0.02  # of the greatest need, for each turn that a relay is from the head of the chain
_DETOUR = 3.0  # turns
_UNSEEN = -2


def lay_relays(drafting: Drafting, order: Records) -> None:
    """Before the others have their places. They choose as if supply were everywhere, and then it follows."""
    draft, relays = drafting.draft, [drafting.slots[unit] for unit in drafting.stakes.relays]
    if not relays:
        return
    draft.cells["hardship"], draft.cells["starved"] = 0, False
    sweep(draft, order[draft.units["serves"][order] == 0], 0.0)
    _Chain(drafting, relays).lay()
    drafting.look_again()


class _Chain:
    """`needs` are cells, each with the `worths` of its being in supply, and `turns` to it from every cell."""

    def __init__(self, drafting: Drafting, relays: list[int]) -> None:
        self._drafting, self._draft, stakes = drafting, drafting.draft, drafting.stakes
        self._lines = supply_lines(stakes.state, stakes.side, None)
        self._counts, self._cells = self._draft.cells["relays"], self._draft.options["cell"]
        hops = self._traced()[0].astype(np.uint32)  # so that those out of supply come last
        self._relays = sorted(relays, key=lambda slot: hops.item(self._place(slot)))
        self._laid: list[int] = []  # the relays that are counted in their cells
        self._price, wanted = max(self._draft.rules[0]["starving"], _LEAST_PRICE), _wanted(drafting)
        self.needs = sorted(wanted, key=wanted.__getitem__, reverse=True)[:_MOST_NEEDS]
        self.worths = np.array([wanted[cell] for cell in self.needs])
        self.turns = _turns_to(drafting, self.needs)

    def lay(self) -> None:
        """From the source outward, each going as far as those before it allow. Then gaps are closed."""
        fixed = self._draft.options["fixed"].copy()
        for slot in self._relays:
            self._counts[self._place(slot)] -= 1
        for slot in self._relays:
            self._move(slot, fixed)
        for slot in self._relays[::-1]:
            self._counts[self._place(slot)] -= 1
            self._laid.remove(slot)
            self._move(slot, fixed)

    def _place(self, slot: int) -> int:
        return int(self._cells[self._draft.units["option"][slot]])

    def _move(self, slot: int, fixed: Records) -> None:
        """For a relay that is not counted in its cell. Its options keep their scores for later sweeps."""
        unit = self._draft.units[slot]
        own = slice(unit["first"], unit["last"])
        self._draft.options["fixed"][own] = fixed[own] + self._uses(slot, self._cells[own])
        self._counts[self._place(slot)] += 1
        self._laid.append(slot)
        sweep(self._draft, np.array([slot]), 0.0)

    def _uses(self, slot: int, places: Records) -> Floats:
        """What a relay would add in each of some cells."""
        hops, is_live = self._traced()
        if not (is_live.any() and self.needs):
            return np.zeros(len(places))
        is_fed, cells, unit = hops != NONE, self._draft.cells, self._drafting.ours[slot]
        gaps = self.turns[is_fed].min(axis=0, initial=FAR)
        promise = (self.worths * (1.01 - is_fed[self.needs]) / (1 + self.turns)).sum(axis=1) * is_live
        to_head = turns_from(self._drafting.stakes.state, [int(promise.round(6).argmax())], unit, True)
        uses: Floats = -_FOLLOWING * self.worths.max() * to_head[places]
        record = self._draft.units[slot]
        uses -= self._price * record["worth"] * record["needs_supply"] * ~is_live[places]
        before, tried = self._worth(is_fed, gaps), np.unique(places[is_live[places]])
        for cell in tried[to_head[tried].argsort(kind="stable")[:_MOST_TRIED]].tolist():
            self._counts[cell] += 1
            now_fed = self._traced()[0] != NONE
            self._counts[cell] -= 1
            nearer = np.minimum(self.turns[now_fed & ~is_fed].min(axis=0, initial=FAR), gaps)
            is_alone = cells["count"][cell] == (cell == self._place(slot))
            risk = _EXPOSED * (is_alone and cells["threat"][cell] > 0 and self._draft.rules[0]["columns"] > 0)
            uses[places == cell] += (self._worth(now_fed, nearer) - before) * (1 - risk)
        return uses

    def _worth(self, is_fed: Layer, gaps: Floats) -> float:
        """Units can march no faster than their supply, so a turn's gap costs what a turn's delay does."""
        shares = is_fed[self.needs] * self._price - self._draft.rules[0]["pace"] * gaps
        relays = [self._draft.units["worth"][each] for each in self._laid if is_fed[self._place(each)]]
        return round(float((self.worths * shares).sum()) + self._price * float(sum(relays)), 6)

    def _traced(self) -> tuple[Records, Layer]:
        """By cell, the steps from a source, or NONE; and whether some leg gets there."""
        hops, before = self._drafting.ground.scratch[:2]
        before[:] = _UNSEEN
        supply_value(self._draft, self._drafting.ground, self._lines)
        return hops, before != _UNSEEN


def _turns_to(drafting: Drafting, needs: list[int]) -> Floats:
    """`[cell, need]`, round the enemy and any zones that stop supply, unless that is far longer."""
    stakes, cells, rules = drafting.stakes, drafting.cells, drafting.rules[0]
    state, is_zone_closed = stakes.state, bool(rules["zones_close_supply"] or rules["zones_end_supply"])
    closed = (cells["battle"] != NONE) | ((cells["neutral"] | cells["enemy_zone"] * is_zone_closed) > 0)
    closed[needs] = False
    costs, pace = march_class(state, stakes.usual), pace_of(state, stakes.usual)
    straight, round_about = (
        goal_fields(state, stakes.side, needs, [costs], each)[costs] for each in (None, closed)
    )
    turns: Floats = np.minimum(np.minimum(straight / pace + _DETOUR, round_about / pace), FAR).astype(float)
    return turns


def _wanted(drafting: Drafting) -> dict[int, float]:
    """The cells that the other units would like to be in, now and in the end."""
    draft, wanted = drafting.draft, dict[int, float]()
    for unit in draft.units[: len(drafting.ours)]:
        if unit["needs_supply"] and not unit["serves"]:
            places = [(int(draft.options["cell"][unit["option"]]), 1.0)]
            places += [(drafting.goals.cells[unit["goal"]], _GOAL)] if unit["goal"] != NONE else []
            for cell, share in places:
                wanted[cell] = wanted.get(cell, 0.0) + share * float(unit["worth"])
    return wanted
