"""What the game is about, and how it is won."""

from collections import defaultdict

from sim.core.words import counted
from sim.draw.markup import caption
from sim.engine import Position
from sim.game.questions import Questions, position_of
from sim.scenario.scenario import Scenario
from sim.web.closed import some_hexes
from sim.web.english import does
from sim.web.figures import decimal
from sim.web.pictures import Json, place_names


def briefing(seen: Questions) -> Json:
    """Under fog, the objectives that the viewer knows of, and who held each when last seen."""
    state, names, board = position_of(seen), place_names(seen.board), seen.board
    holders = {label: int(state.control[board.cell(label)]) for label in seen.objectives}
    by_worth = sorted(seen.objectives.items(), key=lambda objective: -objective[1])
    return {
        "description": state.scenario.description,
        "terms": _terms(state.scenario),
        "arrivals": _arrivals(state),
        "objectives": [
            {"hex": label, "name": names.get(label, label), "points": decimal(worth), "side": holders[label]}
            for label, worth in by_worth
        ],
    }


def _arrivals(state: Position) -> list[Json]:
    """The reinforcements to come, by turn. Under fog, only the viewer's own."""
    groups: dict[tuple[int, int, tuple[int, ...]], list[str]] = defaultdict(list)
    for unit in state.waiting:
        counter, entry = state.units[unit], state.scenario.deployments[unit]
        if state.viewer in (None, counter.side):
            groups[entry.arrives or 1, counter.side, entry.cells].append(counter.id)
    return [
        {"turn": turn, "side": side, "words": f"{', '.join(units)}, at {some_hexes(state, cells)}"}
        for (turn, side, cells), units in sorted(groups.items())
    ]


def _terms(scenario: Scenario) -> list[str]:
    victory, sides = scenario.victory, list(map(caption, scenario.sides))
    tie = "is a draw" if victory.ties is None else f"goes to {sides[victory.ties]}"
    terms = [f"The most victory points (VP) after {counted(scenario.turns, 'turn')} win. A tie {tie}."]
    terms += [
        f"{does(scenario.sides[side], 'wins')} outright with {decimal(needed)} VP at the end of any turn."
        for side, needed in victory.sudden.items()
    ]
    if victory.last_standing:
        terms.append("A side with nothing left is out, and the last side standing wins.")
    terms += [
        f"{caption(name)}: {decimal(worth)} VP for each one held." for name, worth in victory.each.items()
    ]
    if victory.losses:
        terms.append(f"Each strength point that an enemy loses is worth {decimal(victory.losses)} VP.")
    return terms + [
        f"{does(side, 'starts')} with {decimal(bonus)} VP."
        for side, bonus in zip(scenario.sides, victory.bonus, strict=True)
        if bonus
    ]
