"""A unit's way to a hex, or as near as the enemy allows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from sim.cli.answers.reach import Special, note_unexplored, priced, special_moves, zones_near
from sim.cli.answers.words import figure, introduced, listed, place
from sim.cli.common import print_reasons, print_table, say, wrapped
from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.core.words import counted
from sim.draw import Scene
from sim.draw.markup import numeral
from sim.draw.scenes import scene_of
from sim.engine import Step, attack_refusals
from sim.game.game import View
from sim.game.questions import position_of


@dataclass(frozen=True)
class RouteAnswer:
    """Beyond reach, `why_not` and `reasons` say what stops the unit, and `special_moves` what would do."""

    unit: str
    hexes: Sequence[str]
    cost: Fraction
    allowance: Fraction
    in_reach: bool
    steps: Sequence[Step]
    why_not: str | None
    reasons: Sequence[Reason]
    special_moves: list[str]


def route_answer(view: View, unit: str, goal: str) -> RouteAnswer:
    try:
        route = view.route(unit, goal)
    except IllegalAction as refusal:
        others = [special.reason for special in _specials_to(view, unit, goal)]
        if not others:
            raise
        message = f"{refusal.message} under its own power, though {others[-1].rule} would take it there"
        raise IllegalAction(message, refusal.reasons) from None
    why_not = None if route.in_reach else view.why_not(unit, goal)
    return RouteAnswer(
        unit=unit,
        hexes=route.hexes,
        cost=route.cost,
        allowance=view.allowance(unit).points,
        in_reach=route.in_reach,
        steps=route.steps,
        why_not=why_not.message if why_not else None,
        reasons=why_not.reasons if why_not else (),
        special_moves=[special.by for special in _specials_to(view, unit, goal)] if why_not else [],
    )


def approach_answer(view: View, unit: str, goal: str) -> RouteAnswer | None:
    """The way to the best hex beside an enemy's: one to attack from, then one in reach, then the cheapest."""
    state = position_of(view)
    profile, target = state.profile[state.index[unit]], state.scenario.board.cell(goal)
    if not state.enemy_holds(target, profile.side):
        return None
    ways = []
    for _, cell in state.terrain.neighbours(target):
        with suppress(IllegalAction):
            route = view.route(unit, state.label(cell))
            barred = bool(attack_refusals(state, profile, cell, target))
            ways.append((barred, not route.in_reach, route.cost, route.hexes[-1]))
    return route_answer(view, unit, min(ways)[-1]) if ways else None


def print_approach(view: View, answer: RouteAnswer, goal: str) -> None:
    say(wrapped(f"The best hex beside {place(view, goal)} is {place(view, answer.hexes[-1])}."))
    print_route(view, answer)


def _specials_to(view: View, unit: str, goal: str) -> list[Special]:
    return [special for special in special_moves(view, unit) if goal in special.hexes + special.assaults]


def print_route(view: View, answer: RouteAnswer) -> None:
    if not answer.steps:
        say(wrapped(f"{introduced(view, answer.unit)} is already there."))
        return
    say(wrapped(f"{introduced(view, answer.unit)} {_summary(view, answer)}."))
    say()
    rows = [
        (place(view, step.hex), figure(step.cost), figure(total), priced(step))
        for step, total in zip(answer.steps, _running_totals(answer.steps), strict=True)
    ]
    print_table(("Enter", "MP", "Total", "Why"), rows, right={"MP", "Total"})
    note_unexplored(view, answer.hexes)
    if answer.why_not:
        say(
            "\n"
            + wrapped("That is the cheapest way round enemy units, allowance and zones of control aside.")
        )
        say(wrapped(f"This turn, {answer.why_not}."))
        print_reasons(answer.reasons)
    if answer.special_moves:
        say(wrapped(f"It could get there by a special move: {listed(answer.special_moves)}."))


def _summary(view: View, answer: RouteAnswer) -> str:
    verdict = "in reach" if answer.in_reach else "beyond reach"
    return (
        f"to {place(view, answer.hexes[-1])}: {counted(len(answer.steps), 'step')}, "
        f"{figure(answer.cost)} MP, {verdict} with {figure(answer.allowance)} MP"
    )


def _running_totals(steps: Sequence[Step]) -> Iterator[Fraction]:
    return accumulate(step.cost for step in steps)


def route_scene(view: View, answer: RouteAnswer) -> Scene:
    totals = zip(answer.hexes[1:], _running_totals(answer.steps), strict=True)
    return scene_of(
        view,
        selected=[answer.unit],
        subtitle=f"Route of {answer.unit} {_summary(view, answer)}",
        costs={label: numeral(total) for label, total in totals},
        line=answer.hexes,
        zones=zones_near(view, answer.hexes),
        focus=answer.hexes,
    )
