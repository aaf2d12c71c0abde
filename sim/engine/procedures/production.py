"""Holdings that build and repair units."""

from dataclasses import replace
from hashlib import blake2b
from itertools import count

from sim.engine.arrival import may_stand
from sim.engine.codes import Code, refuse_if
from sim.engine.facts import facts_of
from sim.engine.orders import Parts, Verb, order
from sim.engine.overlays.control import holdings_of
from sim.engine.procedures.changes import enter, hurt
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.stacking import has_room
from sim.engine.state.aspects import BOOKINGS, RULES, TERRAIN
from sim.engine.state.columns import NONE
from sim.engine.state.position import Position
from sim.engine.state.works import set_work, type_built
from sim.rules.facts import Exact
from sim.scenario.units import Unit


def buildable(state: Position, cell: int) -> dict[str, int]:
    """The types that a holding can build, and that could stand there, with the turns of work each needs."""
    return state.cached(TERRAIN, ("buildable", cell, state.control[cell]), _buildable, state, cell)


def _buildable(state: Position, cell: int) -> dict[str, int]:
    rules, words = state.scenario.rules, state.scenario.profiles.side_words[state.control[cell]]
    rows = rules.data.production.builds if state.builds and rules.data.production else []
    listed = {type: n for row in rows if row.applies(facts_of(state, cell)) for type, n in row.turns.items()}
    return {type: n for type, n in listed.items() if may_stand(state, rules.type_words(type) | words, cell)}


def output(state: Position, cell: int) -> Exact:
    """The turns of work that a holding does each turn."""
    key = ("output", state.terrain.hex_kind_view[cell])
    return state.cached(RULES, key, lambda: state.scenario.rules.output.evaluate(facts_of(state, cell)).value)


def _why_not_build(state: Position, cell: int, type: str) -> Code | None:
    """An idle holding may start anything; a busy one may change once a phase, losing its work."""
    if not state.terrain.holdings[cell] or state.control[cell] != state.phasing:
        return "builds-nothing"
    if type not in buildable(state, cell):
        return "cannot-build"
    is_begun = state.builds[cell] != NONE and type_built(state, cell) == type
    return "already-building" if state.was_ordered[cell] or is_begun else None


def build_orders(state: Position) -> list[int]:
    types = state.scenario.rules.type_names
    cells = holdings_of(state, state.phasing) if state.builds else []
    return [
        order(Verb.BUILD, cell=cell, option=types.index(type))
        for cell in sorted(cells, key=lambda cell: state.builds[cell] != NONE)
        for type in buildable(state, cell)
        if not _why_not_build(state, cell, type)
    ]


def has_idle_holding(state: Position) -> bool:
    return any(
        state.builds[cell] == NONE and buildable(state, cell)
        for cell in (holdings_of(state, state.phasing) if state.builds else ())
    )


def plan_build(state: Position, build: Parts) -> Deed:
    cell, type = build.cell, state.scenario.rules.type_names[build.option]
    refuse_if(_why_not_build(state, cell, type), cell=cell, type=type)

    def begin(referee: Referee) -> None:
        set_work(referee.state, cell, type)
        referee.state.was_ordered[cell] = True
        referee.tell({"event": "building", "hex": state.label(cell), "type": type}, state.phasing)

    return begin


def work(referee: Referee) -> None:
    """A turn's repairs and building. Orders given on one turn bear their first work on the next."""
    state, holdings = referee.state, referee.state.scenario.rules.data.holdings
    if holdings is None:
        return
    side, builds, done = state.phasing, state.builds, state.work_done
    paces = state.cached(TERRAIN, ("paces of work", side), dict[tuple[int, int], tuple[int, int | None]])
    for cell in holdings_of(state, side):
        for unit in state.stacks.get(cell, ()):
            if state.damage[unit]:
                hurt(referee, unit, -min(holdings.repairs, state.damage[unit]), "repair")
        if builds and builds[cell] != NONE:
            job = cell, builds[cell]
            pace, needed = paces.get(job) or paces.setdefault(job, _pace_of_work(state, cell))
            if needed is None:  # the holding can no longer build that type
                set_work(state, cell, None)
            elif done[cell] + pace < needed:
                done[cell] += pace
            else:
                done[cell] = needed
                _deliver(referee, cell)
    state.changed(BOOKINGS)


def _pace_of_work(state: Position, cell: int) -> tuple[int, int | None]:
    """In parts: what a busy holding does in a turn, and what its order needs."""
    parts, needed = state.scenario.work_parts, buildable(state, cell).get(type_built(state, cell))
    return int(output(state, cell) * parts), needed and needed * parts


def _deliver(referee: Referee, cell: int) -> None:
    """A finished unit waits for room."""
    state = referee.state
    counter = new_unit(state, state.phasing, type_built(state, cell), batch=state.turn)
    if has_room(state, state.scenario.profiles.of(counter), cell):
        set_work(state, cell, None)
        enter(referee, state.recruit([counter]), cell, "built")


def new_unit(state: Position, side: int, type: str, batch: int) -> Unit:
    """With the first id of its batch that is not taken."""
    for number in count():
        key = side, type, batch, number
        if (counter := state.cached(RULES, ("new unit", key), _counter, state, *key)).id not in state.index:
            break
    return counter


def _counter(state: Position, side: int, type: str, batch: int, number: int) -> Unit:
    """Enemies see its id, and can undo so short a hash: it must hold neither a place nor a running total."""
    scenario, kind = state.scenario, state.scenario.rules.data.types[type]
    stem, ticks = f"{scenario.sides[side]}-{type}", scenario.catalog.ticks_per_point
    id = f"{stem}-{blake2b(f'{stem} {batch} {number}'.encode(), digest_size=2).hexdigest()}"
    return replace(state.cached(RULES, ("new unit", side, type), Unit.of, "", side, type, kind, ticks), id=id)
