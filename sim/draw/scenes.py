"""From a game, a side's view or a log's records to what a picture shows."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sim.draw.markup import caption, numeral
from sim.draw.scene import Counter, Scene
from sim.engine import ASHORE, Position, counter_record, open_exits
from sim.game.game import View
from sim.game.questions import Questions, position_of

_SUPPLY_MARKS = {"none": ("unsupplied",), "limited": ("limited-supply",)}


def scene_of(source: Questions, *, selected: Collection[str] = (), **overlays: Any) -> Scene:
    """The position as a game or a view has it. `overlays` are fields of `Scene`, and replace any set here."""
    state = position_of(source)
    fields: dict[str, Any] = {
        "title": source.name,
        "subtitle": _moment(source),
        "sides": source.sides,
        "colours": state.scenario.colours,
        "counters": tuple(_counters(state, selected)),
        "control": source.control,
        "objectives": dict.fromkeys(_named_objectives(source), ""),
        "exits": tuple(map(state.label, open_exits(state))),
        "explored": source.explored if isinstance(source, View) and state.knowledge else None,
        "looks": state.scenario.rules.data.looks,
    }
    return Scene(source.board, **fields | overlays)


def counter_of(record: Mapping[str, Any], at: str | None = None, selected: bool = False) -> Counter:
    """From a log's counter record, with its `supply` if it has one, at its own `at` unless one is given."""
    strength, defense, move = record["strength"], record["defense"], record["move"]
    factors = (strength, move) if defense == strength else (strength, defense, move)
    marks = (
        *("selected",) * selected,
        *_SUPPLY_MARKS.get(record.get("supply", "full"), ()),
        *("damaged",) * bool(record["damage"]),
        *record["status"],
    )
    return Counter(
        id=record["id"],
        side=record["side"],
        symbol=record["symbol"],
        factors="-".join(map(numeral, factors)),
        at=record["at"] if at is None else at,
        name=record["name"],
        marks=marks,
    )


def _counters(state: Position, selected: Collection[str]) -> Iterator[Counter]:
    """Those that hold a hex lie on top, the strongest first; then cargo, based units and assaults."""

    def depth(unit: int) -> tuple[bool, float]:
        return not state.profile[unit].holds or state.carrier[unit] != ASHORE, -float(state.strength(unit))

    for unit in sorted((unit for force in state.forces for unit in force), key=depth):
        record = counter_record(state, unit) | {"supply": state.profile[unit].supply}
        yield counter_of(record, state.label(state.at[unit]), record["id"] in selected)


def _named_objectives(source: Questions) -> list[str]:
    """Where every hex of some terrain scores, a star on each would say nothing."""
    state = position_of(source)
    return [state.label(cell) for cell in state.scenario.victory.objectives]


def _moment(source: Questions) -> str:
    if source.over:
        moment = f"Turn {source.turn}: {f'{caption(source.winner)} wins' if source.winner else 'a draw'}"
    else:
        moment = f"Turn {source.turn} of {source.turns}: {caption(source.phasing_side)}, {source.phase}"
    fogged = isinstance(source, View) and position_of(source).knowledge
    return (
        f"{moment}. What {caption(source.observer)} knows" if isinstance(source, View) and fogged else moment
    )
