"""What a batch's games add up to. Memory does not grow with their number."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from sim.core.errors import InputError
from sim.engine import Position, objectives
from sim.scenario.scenario import NOBODY
from sim.study.rows import Number, Row, control_runs, number
from sim.study.statistics import Estimate, Mean, median, paired_shares, wilson


@dataclass(frozen=True)
class Objective:
    """It `fell` if a side other than its `first_holder` ever took it; `turn` is when that first happened."""

    hex: str
    name: str
    points: Number
    first_holder: str | None
    fell: Estimate
    turn: Estimate
    held: dict[str, Estimate]


@dataclass(frozen=True)
class Outcome:
    """`margin` is the first side's points less the best of the others'. Rates leave out the `errors`."""

    games: int
    wins: dict[str, int]
    draws: int
    errors: int
    forfeits: dict[str, int]
    decisions: int
    win_rates: dict[str, Estimate]
    draw_rate: Estimate
    turns: Estimate
    losses: dict[str, Estimate]
    score: dict[str, Estimate]
    median_margin: float | None
    objectives: list[Objective]


@dataclass(frozen=True)
class Differences:
    """A variant less the scenario as written, over the seeds on which both gave a result."""

    pairs: int
    win_rates: dict[str, Estimate]
    turns: Estimate
    losses: dict[str, Estimate]
    score: dict[str, Estimate]


class _Means:
    def __init__(self, sides: tuple[str, ...]) -> None:
        self.turns = Mean()
        self.losses = {side: Mean() for side in sides}
        self.score = {side: Mean() for side in sides}

    def add(self, row: Row, less: Row | None = None) -> None:
        self.turns.add(row.turns - (less.turns if less else 0))
        for side in self.losses:
            self.losses[side].add(row.losses[side] - (less.losses[side] if less else 0))
            self.score[side].add(row.score[side] - (less.score[side] if less else 0))


def _estimates(means: dict[str, Mean]) -> dict[str, Estimate]:
    return {side: mean.estimate() for side, mean in means.items()}


class Tally:
    """One variant's games. `control[side, row, column]` counts those that ended with the hex held."""

    def __init__(self, opening: Position) -> None:
        self.opening = opening
        self.sides = opening.scenario.sides
        self.played = self._errors = self._decisions = 0
        self.lengths: Counter[float] = Counter()
        self.margins: Counter[float] = Counter()
        self.losses: dict[str, Counter[float]] = {side: Counter() for side in self.sides}
        self.battles: Counter[str] = Counter()
        self.control = np.zeros((len(self.sides), *opening.scenario.board.grid.shape), np.int64)
        self._winners: Counter[str | None] = Counter()
        self._forfeits: Counter[str | None] = Counter()
        self._means = _Means(self.sides)
        self._falls: Counter[str] = Counter()
        self._fall_turns: defaultdict[str, Mean] = defaultdict(Mean)

    def add(self, row: Row) -> None:
        if row.error:
            self._errors += 1
            return
        self.played += 1
        self._decisions += row.decisions
        self._winners[row.winner] += 1
        self._forfeits[row.forfeit] += 1
        self._means.add(row)
        self.lengths[row.turns] += 1
        first, *others = (row.score[side] for side in self.sides)
        self.margins[round(first - max(others, default=0), 2)] += 1
        for side in self.sides:
            self.losses[side][round(row.losses[side], 2)] += 1
        for hex, turn in row.fell.items():
            self._falls[hex] += 1
            self._fall_turns[hex].add(turn)
        self.battles.update(row.battles)
        self._add_control(row)

    def _add_control(self, row: Row) -> None:
        sides, lengths = control_runs(row.control)
        if sum(lengths) != self.control[0].size:
            raise InputError.of("its control does not fit the map; delete the row", place=f"game {row.game}")
        holders = np.repeat(sides, lengths).reshape(self.control[0].shape)
        self.control += holders == np.arange(len(self.sides))[:, None, None]

    def outcome(self) -> Outcome:
        return Outcome(
            games=self.played + self._errors,
            wins={side: self._winners[side] for side in self.sides},
            draws=self._winners[None],
            errors=self._errors,
            forfeits={side: self._forfeits[side] for side in self.sides},
            decisions=self._decisions,
            win_rates={side: wilson(self._winners[side], self.played) for side in self.sides},
            draw_rate=wilson(self._winners[None], self.played),
            turns=self._means.turns.estimate(least=1.0),
            losses={side: mean.estimate(least=0.0) for side, mean in self._means.losses.items()},
            score=_estimates(self._means.score),
            median_margin=median(self.margins),
            objectives=[self._objective(cell) for cell in objectives(self.opening)],
        )

    def _objective(self, cell: int) -> Objective:
        board, holder, hex = self.opening.scenario.board, self.opening.control[cell], self.opening.label(cell)
        row, column = board.grid.position(cell)
        held = self.control[:, row, column].tolist()
        return Objective(
            hex=hex,
            name=board.place_names.get(cell, ""),
            points=number(objectives(self.opening)[cell]),
            first_holder=None if holder == NOBODY else self.sides[holder],
            fell=wilson(self._falls[hex], self.played),
            turn=self._fall_turns[hex].estimate(least=1.0),
            held={side: wilson(games, self.played) for side, games in zip(self.sides, held, strict=True)},
        )


class PairedTally:
    def __init__(self, sides: tuple[str, ...]) -> None:
        self._sides = sides
        self._pairs = 0
        self._gained: Counter[str | None] = Counter()
        self._lost: Counter[str | None] = Counter()
        self._means = _Means(sides)

    def add(self, varied: Row, written: Row) -> None:
        if varied.error or written.error:
            return
        self._pairs += 1
        self._means.add(varied, written)
        if varied.winner != written.winner:
            self._gained[varied.winner] += 1
            self._lost[written.winner] += 1

    def differences(self) -> Differences:
        return Differences(
            self._pairs,
            {side: paired_shares(self._gained[side], self._lost[side], self._pairs) for side in self._sides},
            self._means.turns.estimate(),
            _estimates(self._means.losses),
            _estimates(self._means.score),
        )
