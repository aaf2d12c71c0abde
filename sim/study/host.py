"""Playing a plan's games, one at a time, and noting what a study wants of each."""

import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sim.agents.playing import Result, run, seat
from sim.agents.registry import error_text, make_agent
from sim.core.errors import InputWarning
from sim.engine import Position, objectives
from sim.formats.scenariofile import read_opening
from sim.game.game import Game
from sim.game.questions import position_of
from sim.study.executing import Overrun
from sim.study.plan import Plan
from sim.study.rows import control_text, number
from sim.study.stopwatch import Announce, Stopwatch

_BATTLES = ("battle", "duel")


def quiet_opening(document: dict[str, Any]) -> Position:
    """For a document whose oddities the user has been told of already."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)
        return read_opening(document)


class Host:
    """What a worker keeps between games. Making one raises `InputError` if an agent cannot be had."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._openings = [quiet_opening(document) for document in plan.documents]
        for agent in plan.agents:
            make_agent(agent)

    def play(
        self, game: int, announce: Announce | None = None, overrun: Overrun | None = None
    ) -> dict[str, Any]:
        """The fields of the game's row, as plain data."""
        try:
            return self._play(game, announce, overrun)
        except Exception as error:  # one game's crash must not end the study
            return {"error": error_text(error)}

    def _play(self, number: int, announce: Announce | None, overrun: Overrun | None) -> dict[str, Any]:
        job = self._plan.job(number)
        opening = self._openings[job.fixture.document]
        game = Game(opening, job.seed, opening)
        seated = enumerate(seat(game, job.agents).items())
        clocks = {side: Stopwatch(agent, place, announce, overrun) for place, (side, agent) in seated}
        if self._plan.kind == "batch":
            return _outcome(run(game, clocks), clocks) | _course(game, opening)
        supply = _SupplyCount()
        return _outcome(run(game, clocks, supply.note), clocks) | {
            "taken": _taken(game, opening),
            "unit_turns": dict(supply.unit_turns),
            "supplied": dict(supply.supplied),
            "choices": {side: clock.choices for side, clock in clocks.items()},
            "seconds": {side: round(clock.seconds, 6) for side, clock in clocks.items()},
        }


def _outcome(result: Result, clocks: dict[str, Stopwatch]) -> dict[str, Any]:
    return {
        "winner": result.winner,
        "turns": result.turns,
        "decisions": result.decisions,
        "digest": result.digest,
        "score": {side: number(points) for side, points in result.game.score.items()},
        "losses": {side: number(strength) for side, strength in result.game.losses.items()},
        "forfeit": result.forfeit and result.forfeit.side,
        "reason": result.forfeit and (clocks[result.forfeit.side].fault or result.forfeit.reason),
    }


def _course(game: Game, opening: Position) -> dict[str, Any]:
    fell: dict[str, int] = {}
    for turn, _, hex in _captures(game, opening):
        fell.setdefault(hex, turn)
    events = (event for decision in game.history for event in decision.events)
    battles = Counter(event["hex"] for event in events if event["event"] in _BATTLES)
    return {"fell": fell, "battles": dict(sorted(battles.items())), "control": control_text(game.control)}


def _taken(game: Game, opening: Position) -> dict[str, dict[str, int]]:
    taken: dict[str, dict[str, int]] = {}
    for turn, side, hex in _captures(game, opening):
        taken.setdefault(side, {}).setdefault(hex, turn)
    return taken


def _captures(game: Game, opening: Position) -> Iterator[tuple[int, str, str]]:
    """The turn, side and hex each time an objective goes to a side that did not hold it at set-up."""
    holders = {opening.label(cell): opening.control[cell] for cell in objectives(opening)}
    turn = opening.turn
    for decision in game.history:
        for event in decision.events:
            if event["event"] == "turn":
                turn = event["turn"]
            elif event["event"] == "control":
                side = game.sides.index(event["side"])
                for hex in event["hexes"]:
                    if holders.get(hex, side) != side:
                        yield turn, event["side"], hex


class _SupplyCount:
    """Counts a side's units as each of its turns begins, except the first, which is none of its doing."""

    def __init__(self) -> None:
        self.unit_turns: Counter[str] = Counter()
        self.supplied: Counter[str] = Counter()
        self._counted = (0, 0)

    def note(self, game: Game) -> None:
        state = position_of(game)
        if state.turn == 1 or self._counted == (state.turn, state.phasing):
            return
        self._counted = (state.turn, state.phasing)
        if state.scenario.sources[state.phasing] is not None:
            units = [unit for unit in state.forces[state.phasing] if state.profile[unit].needs_supply]
            self.unit_turns[game.phasing_side] += len(units)
            self.supplied[game.phasing_side] += sum(state.profile[unit].supply != "none" for unit in units)
