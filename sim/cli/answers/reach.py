"""Where a unit can go."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from sim.cli.answers.words import figure, introduced, listed, place
from sim.cli.common import cited, print_reasons, print_table, say, wrapped
from sim.core.reasons import Reason
from sim.core.words import counted
from sim.engine import Step, Trip, why_not_stop
from sim.game.game import View
from sim.game.questions import position_of
from sim.rules.wording import fee_text

if TYPE_CHECKING:
    from sim.draw import Scene

_MOST_LISTED = 12
_MOST_IN_A_TABLE = 24


@dataclass(frozen=True)
class Special:
    """A special move that is open to a unit: where it could end, and what it could assault."""

    by: str
    reason: Reason
    phase: str
    hexes: list[str]
    assaults: list[str]


@dataclass(frozen=True)
class ReachAnswer:
    """`steps` has the last step of the cheapest way to each hex."""

    unit: str
    at: str
    allowance: Fraction
    reasons: Sequence[Reason]
    reach: dict[str, Fraction]
    steps: dict[str, Step]
    special_moves: list[Special]


def reach_answer(view: View, unit: str) -> ReachAnswer:
    allowance, at = view.allowance(unit), view.units[unit].at
    reach = dict(sorted(view.reach(unit).items(), key=lambda entry: entry[::-1]))
    steps = {label: view.route(unit, label).steps[-1] for label in reach if label != at}
    specials = list(special_moves(view, unit))
    return ReachAnswer(unit, at, allowance.points, allowance.reasons, reach, steps, specials)


def special_moves(view: View, id: str) -> Iterator[Special]:
    state = position_of(view)
    unit = state.index[id]
    for move in state.scenario.rules.data.special_move:
        free, targets = (cells.tolist() for cells in Trip(state, unit, move).destinations())
        free = [
            cell for cell in free if cell == state.at[unit] or not why_not_stop(state, unit, cell, "march")
        ]
        if free or targets:
            hexes, assaults = (sorted(map(state.label, cells)) for cells in (free, targets))
            yield Special(move.id, move.reason(fee_text(move) or "no MP"), move.phase, hexes, assaults)


def print_reach(view: View, answer: ReachAnswer, every_hex: bool) -> None:
    say(wrapped(f"{introduced(view, answer.unit)} has {figure(answer.allowance)} MP."))
    print_reasons(answer.reasons)
    if not answer.steps:
        say("\nIt can reach no other hex. 'hexsim route' says what bars the way to one.")
    else:
        say(f"\nIt can reach {counted(len(answer.steps), 'other hex')}:")
        if every_hex or len(answer.steps) <= _MOST_IN_A_TABLE:
            _print_each_hex(view, answer)
        else:
            _print_by_cost(view, answer)
    note_unexplored(view, answer.reach)
    if answer.special_moves:
        say("\nSpecial moves open to it:")
    for special in answer.special_moves:
        print_reasons([special.reason])
        when = "" if special.phase == "movement" else f"in {special.phase}, "
        for verb, labels in (("to", special.hexes), ("assaulting", special.assaults)):
            if labels:
                names = sorted((place(view, label) for label in labels), key=lambda name: "(" not in name)
                say(
                    wrapped(
                        f"{when}{verb} {listed(names, None if every_hex else _MOST_LISTED // 2)}", "      "
                    )
                )


def _print_each_hex(view: View, answer: ReachAnswer) -> None:
    rows = [
        (place(view, label), figure(answer.reach[label]), step.origin, priced(step))
        for label, step in answer.steps.items()
    ]
    print_table(("Hex", "MP", "From", "Last step"), rows, right={"MP"})


def _print_by_cost(view: View, answer: ReachAnswer) -> None:
    by_cost: dict[Fraction, list[str]] = defaultdict(list)
    by_reason: dict[str, list[str]] = defaultdict(list)
    for label, step in answer.steps.items():
        by_cost[answer.reach[label]].append(place(view, label))
        for reason in dict.fromkeys(step.reasons):
            by_reason[cited(reason)].append(label)
    rows = [(figure(cost), listed(names, 3 * _MOST_LISTED)) for cost, names in by_cost.items()]
    print_table(("MP", "Hexes"), rows, right={"MP"})
    say("\nRows that priced the last step into them (--all gives each hex its own line):")
    for row, labels in sorted(by_reason.items(), key=lambda entry: -len(entry[1])):
        say(wrapped(f"{row}: {listed(labels, 4)}", "  - "))


def note_unexplored(view: View, labels: Iterable[str]) -> None:
    explored, board = view.explored, view.board
    if unknown := sum(not explored[board.index(label)] for label in labels):
        say(
            "\n" + wrapped(f"Unexplored: {unknown} of these. What lies there may cost more, or end the move.")
        )


def priced(step: Step) -> str:
    return "; ".join(cited(reason) for reason in step.reasons)


def reach_scene(view: View, answer: ReachAnswer) -> "Scene":
    from sim.draw.markup import numeral  # an answer with no picture comes sooner without these
    from sim.draw.scenes import scene_of

    return scene_of(
        view,
        selected=[answer.unit],
        subtitle=f"Reach of {introduced(view, answer.unit)}, with {figure(answer.allowance)} MP",
        reach={label: "" if label == answer.at else numeral(cost) for label, cost in answer.reach.items()},
        zones=zones_near(view, answer.reach),
        focus=list(answer.reach),
    )


def zones_near(view: View, labels: Iterable[str]) -> list[str]:
    """The hexes in enemy zones of control that bear on a move: those among these, or beside them."""
    state = position_of(view)
    zones = state.terrain.grid.by_cell(view.zones(view.observer))
    cells = set(map(state.scenario.board.cell, labels))
    cells |= {beside for cell in cells for _, beside in state.terrain.neighbours(cell)}
    return [state.label(cell) for cell in sorted(cells) if zones[cell]]
