"""Holdings that build and repair units."""

from hashlib import blake2b
from itertools import count

from sim.core.errors import IllegalAction
from sim.core.hints import unknown
from sim.game.actions import Action, Build
from sim.game.referee import Referee
from sim.position.fog import holdings_of
from sim.position.lookup import hex_name
from sim.position.state import State
from sim.rules.facts import Exact, Situation
from sim.scenario.units import Unit


def buildable(state: State, cell: int) -> dict[str, int]:
    """The types that a holding can build, and the turns of work each needs. Do not modify it."""
    rules, situation = state.scenario.rules.data.production, Situation(frozenset(), state.terrain.facts(cell))
    rows = rules.builds if rules else []
    return state.scenario.remembered(
        ("buildable", situation.hex),
        lambda: {type: turns for row in rows if row.applies(situation) for type, turns in row.turns.items()},
    )


def output(state: State, cell: int) -> Exact:
    """The turns of work that a holding does each turn."""
    situation = Situation(frozenset(), state.terrain.facts(cell))
    return state.scenario.remembered(
        ("output", situation.hex), state.scenario.rules.output.evaluate, situation
    ).value


def build_options(state: State) -> list[Action]:
    """An idle holding may start anything; a busy one may change once a phase, losing its work."""
    cells = sorted(holdings_of(state, state.phasing), key=state.building.__contains__)
    return [
        Build(state.label(cell), type)
        for cell in cells
        if ("built", cell) not in state.tallies
        for type in buildable(state, cell)
        if cell not in state.building or state.building[cell][0] != type
    ]


def has_idle_holding(state: State) -> bool:
    return any(
        cell not in state.building and buildable(state, cell) for cell in holdings_of(state, state.phasing)
    )


def build(referee: Referee, action: Build) -> None:
    state, cell = referee.state, referee.cell(action.hex)
    if cell not in holdings_of(state, state.phasing):
        raise IllegalAction(
            f"{state.scenario.sides[state.phasing]} has nothing in {state.label(cell)} that builds"
        )
    if action.type not in state.scenario.rules.data.types:
        raise IllegalAction(unknown("unit type", action.type, buildable(state, cell)))
    if action.type not in buildable(state, cell):
        rules = state.scenario.rules.data.production
        rows = [
            row.reason(row.note or "not here")
            for row in (rules.builds if rules else ())
            if action.type in row.turns
        ]
        raise IllegalAction(f"{hex_name(state, cell)} cannot build {action.type}", rows)
    if ("built", cell) in state.tallies or state.building.get(cell, ("", 0))[0] == action.type:
        raise IllegalAction(f"{hex_name(state, cell)} is already set to build {state.building[cell][0]}")
    state.building[cell] = (action.type, 0)
    state.tallies["built", cell] = 1
    referee.tell({"event": "building", "hex": state.label(cell), "type": action.type}, state.phasing)


def work(referee: Referee) -> None:
    """A turn's repairs and building. Orders given on one turn bear their first work on the next."""
    state, holdings = referee.state, referee.state.scenario.rules.data.holdings
    if holdings is None:
        return
    for cell in holdings_of(state, state.phasing):
        for unit in state.stacks.get(cell, ()):
            referee.hurt(unit, -min(holdings.repairs, state.damage[unit]), "repair")
        if cell in state.building:
            _work_on_order(referee, cell)


def _work_on_order(referee: Referee, cell: int) -> None:
    """An order lapses if the holding can no longer build its type."""
    state = referee.state
    type, done = state.building.pop(cell)
    needed, done = buildable(state, cell).get(type), done + output(state, cell)
    if needed is None:
        return
    if done < needed:
        state.building[cell] = (type, done)
    else:
        referee.enter(state.recruit(new_unit(state, state.phasing, type, batch=state.turn)), cell, "built")


def new_unit(state: State, side: int, type: str, batch: int) -> Unit:
    """Enemies see its id, and can undo so short a hash: it must hold neither a place nor a running total."""
    scenario, kind = state.scenario, state.scenario.rules.data.types[type]
    stem = f"{scenario.sides[side]}-{type}"
    seeds = (f"{stem} {batch} {number}".encode() for number in count())
    ids = (f"{stem}-{blake2b(seed, digest_size=2).hexdigest()}" for seed in seeds)
    id = next(id for id in ids if id not in state.index)
    return Unit.of(id, side, type, kind, scenario.catalog.ticks_per_point)
