"""Points, and the end of the game."""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from sim.core.numbers import plain, simplest
from sim.engine.facts import facts_of
from sim.engine.overlays.control import holdings_of
from sim.engine.probes import count_of
from sim.engine.procedures.effects import score
from sim.engine.procedures.referee import Referee
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.rules.facts import Exact


def objectives(state: Position) -> dict[int, Exact]:
    """The points for controlling each cell that has any. Do not modify it."""
    return state.cached(TERRAIN, "objectives", _objectives, state)


def _objectives(state: Position) -> dict[int, Exact]:
    found = dict(state.scenario.victory.objectives)
    for name, points in state.scenario.victory.each.items():
        for cell in np.flatnonzero(state.terrain.hexes_with([name])).tolist():
            found[cell] = found.get(cell, 0) + points
    return {cell: simplest(points) for cell, points in found.items()}


def score_parts(state: Position, side: int) -> dict[str, Exact]:
    victory, control = state.scenario.victory, state.control
    taken = sum(state.strength_lost) - state.strength_lost[side]
    return {
        "objectives": sum([points for cell, points in objectives(state).items() if control[cell] == side]),
        "enemy losses": taken and victory.losses and victory.losses * state.scenario.in_strength(taken),
        "bonus": victory.bonus[side],
        "points won on the way": state.scored[side]
        and simplest(Fraction(state.scored[side], state.scenario.point_parts)),
        **(_term_points(state, side, every_turn=False) if victory.terms else {}),
    }


def _term_points(state: Position, side: int, every_turn: bool) -> dict[str, Exact]:
    found: dict[str, Exact] = defaultdict(int)
    for term in state.scenario.victory.terms:
        is_its = not term.side or state.scenario.sides[side] in term.side
        if term.every_turn == every_turn and is_its and term.applies(facts_of(state, NONE, side=side)):
            found[term.row] += simplest(
                term.points * (count_of(state, term.for_each, side) if term.for_each else 1)
            )
    return found


def scores(state: Position) -> list[Exact]:
    return [sum(filter(None, score_parts(state, side).values())) for side in range(len(state.scenario.sides))]


def end_game_turn(referee: Referee) -> None:
    state, scenario = referee.state, referee.state.scenario
    for side in range(len(scenario.sides)) if scenario.victory.terms else ():
        for cause, won in _term_points(state, side, every_turn=True).items():
            if won:
                score(referee, side, won, cause)
    points = scores(state)
    strengths = [sum(map(state.strength, force)) for force in state.forces]
    referee.tell({
        "event": "score", "turn": state.turn,
        "points": dict(zip(scenario.sides, map(plain, points), strict=True)),
        "strength": dict(zip(scenario.sides, map(plain, strengths), strict=True)),
    })  # fmt: skip
    standing = [side for side in range(len(points)) if not state.is_out[side]]
    sudden = [
        side
        for side, needed in scenario.victory.sudden.items()
        if side in standing and points[side] >= needed
    ]
    is_last = state.turn >= scenario.turns
    for win in scenario.victory.wins:
        side = scenario.sides.index(win.side)
        if (win.sudden or is_last) and side in standing and win.applies(facts_of(state, NONE, side=side)):
            _finish(referee, side, f"{win.side} wins on turn {state.turn}: {win.row}")
            return
    if is_last and not (sudden or scenario.victory.by_points):
        _finish(referee, None, f"a draw after turn {state.turn}: no side has met its conditions")
    elif sudden:
        _decide(referee, sudden, points, f"enough points to win outright on turn {state.turn}")
    elif is_last:
        _decide(
            referee, standing, points, f"the most points after {state.turn} turn{'s' * (state.turn != 1)}"
        )


def _decide(referee: Referee, candidates: list[int], points: list[Exact], achievement: str) -> None:
    state, sides, ties = referee.state, referee.state.scenario.sides, referee.state.scenario.victory.ties
    leaders = [side for side in candidates if points[side] == max(points[other] for other in candidates)]
    tally = "; ".join(_score_text(state, side) for side in range(len(sides)))
    lead = points[leaders[0]] - max((n for side, n in enumerate(points) if side != leaders[0]), default=0)
    levels = state.scenario.victory.levels
    if level := max((name for name in levels if lead >= levels[name]), key=levels.__getitem__, default=""):
        achievement += f" ({level})"
    elif levels and state.turn >= state.scenario.turns:
        leaders = candidates * 2  # too close to call
    if len(leaders) == 1 and (len(sides) > 1 or points[0] > 0):  # a side that plays alone must score to win
        _finish(referee, leaders[0], f"{sides[leaders[0]]} wins with {achievement}: {tally}")
    elif ties in leaders:
        _finish(referee, ties, f"{sides[ties or 0]} wins a tie after turn {state.turn}: {tally}")
    else:
        _finish(referee, None, f"a draw after turn {state.turn}: {tally}")


def _score_text(state: Position, side: int) -> str:
    def number(points: Exact) -> str:
        return f"{float(points):.12g}" if (points * 100).denominator == 1 else str(points)

    parts = {name: points for name, points in score_parts(state, side).items() if points}
    details = ", ".join(f"{number(points)} for {name}" for name, points in parts.items())
    return f"{state.scenario.sides[side]} {number(sum(parts.values()))}{f' ({details})' if details else ''}"


def strike_out_sides(referee: Referee) -> None:
    """Where the scenario says so, a side with no units, reinforcements or holdings is out."""
    state, sides = referee.state, referee.state.scenario.sides
    if all(state.forces) and not any(state.is_out):
        return
    for side, force in enumerate(state.forces):
        if force or state.is_out[side] or holdings_of(state, side):
            continue
        if not any(state.units[unit].side == side for unit in state.waiting):
            state.is_out[side] = True
            referee.announce({"event": "out", "side": sides[side]})
    standing = [side for side in range(len(sides)) if not state.is_out[side]]
    if any(state.is_out) and len(standing) == 1:
        _finish(
            referee, standing[0], f"{sides[standing[0]]} wins as the last side standing, on turn {state.turn}"
        )
    elif not standing:
        _finish(referee, None, f"a draw: no side is left standing on turn {state.turn}")


def _finish(referee: Referee, winner: int | None, verdict: str) -> None:
    state = referee.state
    state.winner, state.verdict = winner, verdict
    while state.task:
        state.pop()
    referee.announce(
        {
            "event": "end",
            "winner": None if winner is None else state.scenario.sides[winner],
            "verdict": verdict,
        }
    )
