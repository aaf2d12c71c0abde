"""What the game is about, and how it is won."""

from collections import defaultdict
from collections.abc import Iterator

from sim.check.arrivals import never_enters
from sim.core.words import counted, is_plural
from sim.draw.markup import caption
from sim.engine import Position
from sim.game.questions import Questions, position_of
from sim.rules.wording import row_text
from sim.scenario.scenario import Scenario
from sim.scenario.schema import Term
from sim.web.closed import some_hexes
from sim.web.english import does, sentence
from sim.web.figures import decimal
from sim.web.pictures import Json, place_names

_COUNTED = {"units": "unit", "strength": "strength point", "steps": "step"}


def briefing(seen: Questions) -> Json:
    """Under fog, the objectives that the viewer knows of, and who held each when last seen."""
    state, names, board = position_of(seen), place_names(seen.board), seen.board
    holders = {label: int(state.control[board.cell(label)]) for label in seen.objectives}
    by_worth = sorted(seen.objectives.items(), key=lambda objective: -objective[1])
    return {
        "description": state.scenario.description,
        "terms": _terms(state.scenario),
        "rules": list(_rules(state.scenario)),
        "calendar": [
            f"{_period(change.first, change.last, state.scenario.turns)}: {change.note}"
            for change in state.scenario.changes
            if change.note
        ],
        "arrivals": _arrivals(state),
        "objectives": [
            {"hex": label, "name": names.get(label, label), "points": decimal(worth), "side": holders[label]}
            for label, worth in by_worth
        ],
    }


def _period(first: int, last: int, turns: int) -> str:
    if first == last:
        return f"Turn {first}"
    return "Every turn" if first == 1 and last >= turns else f"Turns {first} to {last}"


def _arrivals(state: Position) -> list[Json]:
    """The reinforcements to come, by turn. Under fog, only the viewer's own."""
    groups: dict[tuple[int, int, tuple[int, ...]], list[str]] = defaultdict(list)
    for unit in state.waiting:
        counter, entry = state.units[unit], state.scenario.deployments[unit]
        if state.viewer in (None, counter.side):
            groups[entry.arrives or 1, counter.side, entry.cells].append(
                counter.id + " (which cannot arrive)" * never_enters(state, unit)
            )
    return [
        {"turn": turn, "side": side, "words": f"{', '.join(units)}, at {some_hexes(state, cells)}"}
        for (turn, side, cells), units in sorted(groups.items())
    ]


def _rules(scenario: Scenario) -> Iterator[str]:
    """The procedures that a newcomer would not expect."""
    data = scenario.rules.data
    if data.combat.compulsory:
        yield "Attacks are compulsory: every engaged unit must attack, and every engaged enemy be attacked."
    for row in data.fire:
        sight = ", with a clear line of sight" * row.needs_sight
        yield f"{row.row}: some units attack from up to {counted(row.hexes, 'hex')} away{sight}."
    if data.overrun:
        least = f", at {data.overrun.least} or better" * bool(data.overrun.least)
        yield f"{data.overrun.row}: some units may attack while moving{least}."
    if data.retreats.steered_by != "owner":
        yield f"The {data.retreats.steered_by} chooses the way of a retreat."
    for side, values in zip(scenario.sides, scenario.profiles.side_values, strict=True):
        if data.replacements and (points := int(values[data.replacements.points])):
            varying = " (more or fewer on some turns)" * bool(data.replacements.schedule)
            kept = "may be saved" if data.replacements.saved else "cannot be saved"
            given = counted(points, "replacement point")
            yield f"{does(side, 'gets')} {given} a turn{varying}, which {kept}."
    for exit in data.exit:
        yield f"{exit.row}: a unit may leave from the map's edge, {row_text(exit)}."


def _term(term: Term) -> str:
    counts = term.for_each.counts if term.for_each else ""
    thing = "hex" if term.for_each and term.for_each.units is None else _COUNTED.get(counts)
    whose = f" to {' or '.join(map(caption, term.side))}" if term.side else ""
    each = f" for each {thing}" * bool(thing) + ", every turn" * term.every_turn
    return f"{sentence(term.row)}: {decimal(term.points)} VP{whose}{each}."


def _proviso(row: str) -> str:
    """A row in lower case is a clause, and one with a capital is a title."""
    return f" if {row}" if row[:1].islower() else f": {row}"


def _terms(scenario: Scenario) -> list[str]:
    victory, sides = scenario.victory, list(map(caption, scenario.sides))
    tie = (
        "is a draw"
        if victory.ties is None
        else f"goes to {'the ' * is_plural(sides[victory.ties])}{sides[victory.ties]}"
    )
    length = counted(scenario.turns, "turn")
    moments = {True: "at the end of any turn", False: f"after {length}"}
    terms = [f"{does(win.side, 'wins')} {moments[win.sudden]}{_proviso(win.row)}." for win in victory.wins]
    if victory.by_points:
        terms.append(
            f"{'Otherwise the' if terms else 'The'} most victory points (VP) after {length} win. A tie {tie}."
        )
    else:
        terms.append("Anything else is a draw, whatever the points.")
    if victory.levels:
        levels = sorted(victory.levels.items(), key=lambda level: level[1])
        leads = ", ".join(f"{decimal(lead)} is {name}" for name, lead in levels)
        terms.append(f"A lead of {leads}. A smaller lead {tie}.")
    terms += [_term(term) for term in victory.terms]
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
