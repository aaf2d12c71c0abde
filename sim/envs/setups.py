"""Where episodes start: one scenario, or any of a list."""

import random
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from sim.core.errors import InputError
from sim.engine import ASHORE, OFF_MAP, Position, destinations, objectives, suppose
from sim.envs.layout import Layout
from sim.formats.scenariofile import Source, read_opening, whole_document
from sim.game.actions import as_names
from sim.game.game import Game
from sim.game.questions import position_of
from sim.scenario.scenario import NOBODY, Scenario
from sim.study.suite2 import catalog
from sim.study.suite2.catalog import TASKS_EACH

Sources = Source | Sequence[Source]


class Setups:
    """The first fixes the spaces. Each is read once, however many environments play it."""

    def __init__(self, scenario: Sources, observation: str) -> None:
        sources: Sequence[Any] = scenario if isinstance(scenario, list | tuple) else [scenario]
        if not sources:
            raise InputError.of("a list of set-ups needs at least one", place="scenario")
        self.games = [Game(opening, 0, opening) for opening in map(read_opening, sources)]
        self.layout = Layout(scenario_of(self.games[0]), observation)
        for number, game in enumerate(self.games):
            self.check(game, f"scenario[{number}]")

    def check(self, game: Game, place: str) -> None:
        if cause := self.layout.misfit(scenario_of(game)):
            first = self.layout.scenario.name
            raise InputError.of(f"{game.name!r} does not fit the spaces of {first!r}: {cause}", place=place)


def scenario_of(game: Game) -> Scenario:
    return position_of(game).scenario


def check_count(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError.of(f"should be a whole number from {least}, but is {value!r:.60}", place=name)
    return int(value)


def varied_setups(scenario: Source, count: int, *, hexes: int = 2, seed: int = 0) -> list[dict[str, Any]]:
    """Scenarios in which each unit starts up to `hexes` from its own place, where it could have marched."""
    count, hexes = check_count("count", count, 1), check_count("hexes", hexes, 0)
    opening, chance = read_opening(scenario), random.Random(check_count("seed", seed, 0))
    document, setups = whole_document(opening.scenario), []
    for _ in range(count):
        places = _scattered(opening, hexes, chance)
        units = [unit | {"at": places.get(unit["id"], unit["at"])} for unit in document["units"]]
        setups.append(document | {"units": units})
    return setups


def suite_tasks(
    seeds: int | Iterable[int],
    *,
    tier: str = "small",
    kinds: str | Iterable[str] = (),
    count: int = TASKS_EACH,
) -> list[dict[str, Any]]:
    """What `hexsim suite --version 2` sets for these seeds. A tier's tasks all have the same spaces."""
    seeds, count = seeds if isinstance(seeds, Iterable) else [seeds], check_count("count", count, 1)
    kinds = list(as_names(kinds, "kinds"))
    numbers = [check_count("seeds", seed, 0) for seed in seeds]
    return [
        catalog.scenario_of(key) for seed in numbers for key in catalog.keys_of(seed, kinds, [tier], count)
    ]


def _scattered(state: Position, hexes: int, chance: random.Random) -> dict[str, str]:
    """Units on objectives stay, and none takes one or enters enemy ground, so that the score is the same."""
    board, prizes, places = state.scenario.board, objectives(state), {}
    for unit in sorted(range(len(state.units)), key=lambda _: chance.random()):
        here, side = state.at[unit], state.units[unit].side
        if here == OFF_MAP or here in prizes or any(state.carrier[u] != ASHORE for u in state.stacks[here]):
            continue
        cells = [here] + [
            cell
            for cell in destinations(state, side, [unit]).cells.tolist()
            if cell not in prizes and cell not in state.stacks and state.control[cell] in (side, NOBODY)
            and board.distance(state.label(here), state.label(cell)) <= hexes
        ]  # fmt: skip
        cell = sorted(cells)[int(chance.random() * len(cells))]
        places[state.units[unit].id], state = state.label(cell), suppose(state, {unit: cell})
    return places
