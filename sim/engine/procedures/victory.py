"""Points, and the end of the game."""

import numpy as np

from sim.core.numbers import plain
from sim.engine.overlays.control import holdings_of
from sim.engine.procedures.referee import Referee
from sim.engine.state.aspects import TERRAIN
from sim.engine.state.position import Position
from sim.rules.facts import Exact


def objectives(state: Position) -> dict[int, Exact]:
    """The points for controlling each cell that has any. Do not modify it."""
    terrain, victory = state.terrain, state.scenario.victory

    def find() -> dict[int, Exact]:
        found = dict(victory.objectives)
        for name, points in victory.each.items():
            for cell in np.flatnonzero(terrain.hexes_with([name])).tolist():
                found[cell] = found.get(cell, 0) + points
        return found

    return state.cached(TERRAIN, "objectives", find)


def score_parts(state: Position, side: int) -> dict[str, Exact]:
    victory, control = state.scenario.victory, state.control
    return {
        "objectives": sum([points for cell, points in objectives(state).items() if control[cell] == side]),
        "enemy losses": victory.losses
        * state.scenario.in_strength(sum(state.strength_lost) - state.strength_lost[side]),
        "bonus": victory.bonus[side],
    }


def scores(state: Position) -> list[Exact]:
    return [sum(score_parts(state, side).values()) for side in range(len(state.scenario.sides))]


def end_game_turn(referee: Referee) -> None:
    state, scenario = referee.state, referee.state.scenario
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
    if sudden:
        _decide(referee, sudden, points, f"enough points to win outright on turn {state.turn}")
    elif state.turn >= scenario.turns:
        _decide(
            referee, standing, points, f"the most points after {state.turn} turn{'s' * (state.turn != 1)}"
        )


def _decide(referee: Referee, candidates: list[int], points: list[Exact], achievement: str) -> None:
    state, sides, ties = referee.state, referee.state.scenario.sides, referee.state.scenario.victory.ties
    leaders = [side for side in candidates if points[side] == max(points[other] for other in candidates)]
    tally = "; ".join(_score_text(state, side) for side in range(len(sides)))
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
