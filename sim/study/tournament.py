"""A round robin between agents, with paired seeds and swapped sides."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from sim.core.errors import InputError
from sim.engine import Position, objectives
from sim.formats.scenariofile import whole_document
from sim.study.faults import Fault, Faults
from sim.study.marches import unopposed_turns
from sim.study.plan import Fixture, Plan
from sim.study.ratings import ratings
from sim.study.rows import Row
from sim.study.running import Execution, carry_out
from sim.study.statistics import Estimate, ratio, wilson


@dataclass(frozen=True)
class Standing:
    """`turns_taken` and `turns_shortest` are means over the objectives that it took and could march to."""

    name: str
    rating: Estimate
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    seconds_per_decision: float | None
    seconds_per_turn: float | None
    objectives_taken: float | None
    turns_taken: float | None
    turns_shortest: float | None
    in_supply: float | None


@dataclass(frozen=True)
class Pairing:
    """The first agent's record against the second in one scenario. A draw scores a half."""

    scenario: str
    agents: tuple[str, str]
    wins: int
    draws: int
    losses: int
    score: Estimate


@dataclass(frozen=True)
class Tournament:
    scenarios: list[str]
    seed: int
    games: int
    errors: int
    seconds: float
    standings: list[Standing]
    pairings: list[Pairing]
    faults: list[Fault]

    def to_json(self) -> dict[str, Any]:
        return {"format": 1, **asdict(self)}


@dataclass
class _Match:
    """`results` counts the first agent's points: 1, ½ or 0 a game."""

    scenario: int
    players: tuple[int, int]
    results: Counter[float] = field(default_factory=Counter)


def seatings(sides: Sequence[str], players: tuple[int, int], swapped: bool) -> list[dict[str, int]]:
    """One player has a single side, each in rotation, and the other has all the rest."""
    lone, rest = players[::-1] if swapped else players
    singles = sides[:1] if len(sides) == 2 else sides
    return [{side: lone if side == single else rest for side in sides} for single in singles]


def numbered(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return labels


class _Table:
    """The tournament's fixtures, and what their games add up to."""

    def __init__(self, openings: Sequence[Position], players: int) -> None:
        self.openings = openings
        pairs = list(combinations(range(players), 2))
        self.matches = [_Match(scenario, pair) for scenario in range(len(openings)) for pair in pairs]
        self.fixtures = [
            (match, seatings(openings[match.scenario].scenario.sides, match.players, swapped))
            for match in self.matches
            for swapped in (False, True)
        ]
        self.totals: list[Counter[str]] = [Counter() for _ in range(players)]
        self.seconds = [0.0] * players
        self.errors = 0
        self.faults = Faults()
        self._shortest: dict[tuple[int, str], dict[str, int]] = {}

    def add(self, row: Row) -> None:
        self.faults.note(row)
        if row.error:
            self.errors += 1
            return
        round, place = divmod(row.game - 1, len(self.fixtures))
        match, rotation = self.fixtures[place]
        seats = rotation[round % len(rotation)]
        match.results[_points(row, seats, match.players[0])] += 1
        for side, player in seats.items():
            self._add_side(row, match.scenario, side, self.totals[player])
            self.seconds[player] += row.seconds.get(side, 0)

    def _add_side(self, row: Row, scenario: int, side: str, total: Counter[str]) -> None:
        opening, taken = self.openings[scenario], row.taken.get(side, {})
        total["forfeits"] += row.forfeit == side
        total["turns"] += row.turns
        total["choices"] += row.choices.get(side, 0)
        total["unit_turns"] += row.unit_turns.get(side, 0)
        total["supplied"] += row.supplied.get(side, 0)
        total["to_take"] += len(_to_take(opening, side))
        total["taken"] += len(taken)
        for hex, turn in taken.items():
            if shortest := self._shortest_turns(scenario, side).get(hex):
                total.update(marched=1, turns_taken=turn, turns_shortest=shortest)

    def _shortest_turns(self, scenario: int, side: str) -> dict[str, int]:
        if (scenario, side) not in self._shortest:
            opening = self.openings[scenario]
            found = unopposed_turns(opening, opening.scenario.sides.index(side), _to_take(opening, side))
            self._shortest[scenario, side] = {opening.label(cell): turn for cell, turn in found.items()}
        return self._shortest[scenario, side]


def _to_take(opening: Position, side: str) -> set[int]:
    number = opening.scenario.sides.index(side)
    return {cell for cell in objectives(opening) if opening.control[cell] != number}


def _points(row: Row, seats: Mapping[str, int], player: int) -> float:
    """An agent that forfeits one of its sides loses, even if another of its sides is ahead."""
    if row.forfeit is not None:
        return float(seats[row.forfeit] != player)
    return 0.5 if row.winner is None else float(seats[row.winner] == player)


def run_tournament(
    openings: Sequence[Position], agents: Sequence[str], games: int, seed: int, execution: Execution
) -> Tournament:
    """Each pair of agents plays `games` games of each scenario, or one more to make the number even."""
    if len(agents) < 2:
        raise InputError.of("a tournament needs two agents or more", place="--agent")
    scenarios = numbered(opening.scenario.name for opening in openings)
    for name, opening in zip(scenarios, openings, strict=True):
        if len(opening.scenario.sides) < 2:
            raise InputError.of("a tournament needs a scenario with two sides or more", place=name)
    table, names = _Table(openings, len(agents)), numbered(agents)
    fixtures = [
        Fixture(
            scenarios[match.scenario],
            match.scenario,
            [{side: agents[player] for side, player in seats.items()} for seats in rotation],
        )
        for match, rotation in table.fixtures
    ]
    plan = Plan("tournament", [whole_document(opening.scenario) for opening in openings], fixtures, seed)
    rounds = (games + 1) // 2
    seconds = carry_out(plan, rounds, execution, table.add)
    return Tournament(
        scenarios=scenarios,
        seed=seed,
        games=rounds * len(fixtures),
        errors=table.errors,
        seconds=seconds,
        standings=_standings(table, names),
        pairings=[_pairing(match, scenarios, names) for match in table.matches],
        faults=table.faults.listed,
    )


def _pairing(match: _Match, scenarios: Sequence[str], names: Sequence[str]) -> Pairing:
    wins, draws, losses = (match.results[points] for points in (1, 0.5, 0))
    agents = (names[match.players[0]], names[match.players[1]])
    score = wilson(wins + draws / 2, wins + draws + losses)
    return Pairing(scenarios[match.scenario], agents, wins, draws, losses, score)


def _standings(table: _Table, names: Sequence[str]) -> list[Standing]:
    wins, draws = np.zeros((2, len(names), len(names)))
    for match in table.matches:
        first, second = match.players
        wins[first, second] += match.results[1]
        wins[second, first] += match.results[0]
        draws[[first, second], [second, first]] += match.results[0.5]
    standings = []
    for player, (rating, total) in enumerate(zip(ratings(wins + draws / 2), table.totals, strict=True)):
        won, drawn, lost = int(wins[player].sum()), int(draws[player].sum()), int(wins[:, player].sum())
        standings.append(
            Standing(
                name=names[player],
                rating=rating,
                games=won + drawn + lost,
                wins=won,
                draws=drawn,
                losses=lost,
                forfeits=total["forfeits"],
                seconds_per_decision=ratio(table.seconds[player], total["choices"]),
                seconds_per_turn=ratio(table.seconds[player], total["turns"]),
                objectives_taken=ratio(total["taken"], total["to_take"]),
                turns_taken=ratio(total["turns_taken"], total["marched"]),
                turns_shortest=ratio(total["turns_shortest"], total["marched"]),
                in_supply=ratio(total["supplied"], total["unit_turns"]),
            )
        )
    return sorted(standings, key=lambda standing: -(standing.rating.value or 0))
