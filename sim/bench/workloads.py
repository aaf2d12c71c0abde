"""The seeded maps and positions that benchmarks run on."""

import random
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sim.board import Board
from sim.formats.bundled import locate
from sim.formats.mapfile import read_map
from sim.formats.rulesetfile import read_rules
from sim.formats.scenariofile import load
from sim.game.game import Game
from sim.grid import Grid
from sim.mapmaking.generator import generate_map
from sim.rules.catalog import Catalog
from sim.rules.survey import fitted
from sim.rules.terrain import Terrain

SETTINGS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SIDES = ["red", "blue"]
SEED = 1
PATCHWORK = "patchwork"


@cache
def board_named(name: str, rules: str) -> Board:
    """The patchwork, a bundled map, or for a number, a generated one of that many columns and rows."""
    if name == PATCHWORK:
        return _patchwork(rules)
    if not name.isdigit():
        return read_map(locate("map", name))
    palette = read_rules(rules).data.generator
    assert palette
    return generate_map(palette, columns=int(name), rows=int(name), seed=SEED, land=SETTINGS["land"])


def _patchwork(rules: str) -> Board:
    settings = SETTINGS[PATCHWORK]
    names, grid = settings[rules], Grid("flat", settings["size"], settings["size"])
    is_line = np.arange(settings["size"]) % settings["link_every"] == 0
    linked = grid.by_cell(is_line[:, None] | is_line)
    links = np.stack([linked & grid.from_neighbour(linked, d) for d in range(grid.directions)], axis=1)
    draws = np.random.default_rng(SEED).random(grid.shape)
    lakes = (draws < settings["lakes"]) & ~grid.by_position(linked)
    terrain = {names["lake"]: lakes, names["hill"]: draws > 1 - settings["hills"]}
    return Board.from_arrays(terrain, {names["link"]: grid.by_position(links)} if "link" in names else {})


def is_made_up(name: str) -> bool:
    """Such a map is made afresh for each ruleset."""
    return name.isdigit() or name == PATCHWORK


@cache
def mainland(board: Board, rules_name: str, type: str) -> list[str]:
    """The hexes of the largest area that a type can cross, shuffled."""
    rules, grid = read_rules(rules_name), board.grid
    defaults = {name: condition.default for name, condition in rules.data.conditions.items()}
    terrain = Terrain.of(fitted(board, rules), Catalog(rules, rules.ticks_per_point(())), defaults)
    steps, shuffle = terrain.step_set("move", rules.type_words(type)), random.Random(SEED)
    areas = []
    for cell in shuffle.choices(grid.cells.ravel().tolist(), k=10):
        area = steps.spread(np.arange(grid.size) == cell, np.zeros(grid.size, np.uint8), None)
        area[cell] = False  # it may be a hex that can be left but not entered
        areas.append(np.flatnonzero(area).tolist())
    cells = max(areas, key=len)
    return [board.cell_labels[cell] for cell in shuffle.sample(cells, min(len(cells), 20_000))]


def _units(side: str, type: str, labels: list[str], **more: Any) -> list[dict[str, Any]]:
    return [
        {"id": f"{side}-{n}", "side": side, "type": type, "at": at, **more} for n, at in enumerate(labels)
    ]


def marching_scenario(map_name: str, units: int = SETTINGS["movement"]["units"]) -> dict[str, Any]:
    """One side's units, a hex each, with no enemy: peers know nothing of stacking or zones of control."""
    settings = SETTINGS["movement"]
    board = board_named(map_name, settings["rules"])
    labels = mainland(board, settings["rules"], settings["type"])[:units]
    forces = _units(SIDES[0], settings["type"], labels, move=settings["move"])
    return {"rules": settings["rules"], "map": board, "sides": SIDES, "turns": 1, "units": forces}


def battle_game(map_name: str, units: int) -> Game:
    """Two sides scattered over the map, with objectives to march on, for one turn."""
    scenario = marching_scenario(map_name, units + 20)
    objectives = {unit["at"]: 1 for unit in scenario["units"][units:]}
    forces = [{**unit, "side": SIDES[n % 2]} for n, unit in enumerate(scenario["units"][:units])]
    return load({**scenario, "units": forces, "victory": {"objectives": objectives}})


def supply_game(map_name: str) -> tuple[Game, str]:
    """The enemy, which moves first, has zones of control. Returns the game and the other side's source."""
    settings = SETTINGS["supply"]
    board = board_named(map_name, settings["rules"])
    source, *labels = mainland(board, settings["rules"], settings["type"])
    enemies = labels[: min(settings["enemies"], len(labels) // 100 + 1)]
    forces = _units(SIDES[0], settings["enemy_type"], enemies) + _units(SIDES[1], settings["type"], [source])
    scenario = {"rules": settings["rules"], "map": board, "sides": SIDES, "turns": 1, "units": forces}
    return load({**scenario, "supply": {SIDES[1]: {"unlimited": [source]}}}), source
