"""Who is in supply, along which line, and what cuts it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sim.cli.answers.words import introduced, listed, place
from sim.cli.common import print_reasons, print_table, say, wrapped
from sim.core.reasons import Reason
from sim.core.words import counted
from sim.draw import Scene
from sim.draw.scenes import scene_of
from sim.engine import SupplyCut
from sim.game.game import Game, View
from sim.game.questions import Questions

_LEVELS = {"full": "in full supply", "limited": "in limited supply", "none": "out of supply"}


@dataclass(frozen=True)
class UnitSupply:
    """`route` runs from the unit to its source; without supply, `cut_at` has hexes that break the line."""

    unit: str
    side: str
    at: str
    level: str
    route: Sequence[str]
    reasons: Sequence[Reason]
    cut_at: Sequence[str]


@dataclass(frozen=True)
class SupplyAnswer(UnitSupply):
    """`cut` is the fewest hexes whose loss would cut a supplied unit off, if any would."""

    cut: SupplyCut | None


def all_supply(game: Game, side: str | None) -> list[UnitSupply]:
    return [_unit_supply(game, id) for id, unit in game.units.items() if side in (None, unit.side)]


def _unit_supply(source: Questions, id: str) -> UnitSupply:
    unit, status = source.units[id], source.supply(id)
    return UnitSupply(id, unit.side, unit.at, status.level, status.route, status.reasons, status.cut_at)


def supply_answer(view: View, unit: str) -> SupplyAnswer:
    found = _unit_supply(view, unit)
    return SupplyAnswer(**vars(found), cut=view.supply_cut(unit) if found.route else None)


def print_all_supply(game: Game, units: Sequence[UnitSupply]) -> None:
    for side in dict.fromkeys(unit.side for unit in units):
        own = [unit for unit in units if unit.side == side]
        levels = Counter(unit.level for unit in own)
        say(
            wrapped(
                f"{side}: " + ", ".join(f"{levels[k]} {words}" for k, words in _LEVELS.items() if levels[k])
            )
        )
        rows = [(unit.unit, unit.at, unit.level, _in_brief(game, unit)) for unit in own]
        print_table(("Unit", "Hex", "Supply", "Why"), rows)
        say()
    say("Name a unit for its line and the rules behind it." if units else "There are no units on the map.")


def _in_brief(game: Game, unit: UnitSupply) -> str:
    if len(unit.route) > 1:
        return f"{counted(len(unit.route) - 1, 'hex')} from {place(game, unit.route[-1])}"
    if unit.cut_at:
        return f"cut at {listed([place(game, label) for label in unit.cut_at], 3)}"
    return unit.reasons[0].effect


def print_supply(view: View, answer: SupplyAnswer) -> None:
    say(wrapped(f"{introduced(view, answer.unit)} is {_LEVELS[answer.level]}."))
    print_reasons(answer.reasons)
    if len(answer.route) > 1:
        say(f"\nThe line from its source, {counted(len(answer.route) - 1, 'hex')}:")
        say(wrapped(listed([place(view, label) for label in reversed(answer.route)]), "  "))
    if answer.cut:
        fewest = "The fewest hexes" if answer.cut.proven else "The fewest hexes found"
        say("\n" + wrapped(f"{fewest} whose loss would cut it off, zones of control aside:"))
        say(wrapped(listed([place(view, label) for label in answer.cut.hexes]), "  "))
    elif answer.route:
        say("\nOnly the loss of its own hex would cut it off.")


def supply_scene(view: View, answer: SupplyAnswer) -> Scene:
    cut = answer.cut.hexes if answer.cut else answer.cut_at
    return scene_of(
        view,
        selected=[answer.unit],
        subtitle=f"{introduced(view, answer.unit)} is {_LEVELS[answer.level]}",
        supplied=view.supply_map(answer.side),
        line=answer.route[::-1],
        costs=dict.fromkeys(answer.route[-1:], "source"),
        cut=cut,
        focus=[answer.at, *answer.route, *cut],
    )


def side_supply_scene(view: View) -> Scene:
    return scene_of(
        view, subtitle=f"Where {view.observer} has supply", supplied=view.supply_map(view.observer)
    )
