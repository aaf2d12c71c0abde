"""From a recipe file to a board, step by step."""

from pathlib import Path

import numpy as np

from sim.board import Board
from sim.core.report import Report
from sim.core.schema import parse
from sim.formats.limits import check_count
from sim.formats.toml import check_format, read_toml
from sim.grid import Grid, Labels
from sim.mapmaking.geography.barriers import add_hexsides, add_walls
from sim.mapmaking.geography.channels import add_channels
from sim.mapmaking.geography.draft import Draft
from sim.mapmaking.geography.places import locate_places, settle_places
from sim.mapmaking.geography.recipe import Recipe
from sim.mapmaking.geography.regions import add_regions
from sim.mapmaking.geography.rivers import add_rivers
from sim.mapmaking.geography.routes import add_routes
from sim.mapmaking.geography.sheet import Mask, Sheet
from sim.mapmaking.geography.sources import Sources
from sim.mapmaking.geography.terrain import add_terrain
from sim.mapmaking.geography.water import add_water

MOST_HEXES = 100_000


def build(path: Path, data_folder: Path | None) -> Board:
    document, report = read_toml(path)
    check_format(document, report)
    report.raise_errors()
    recipe = parse(Recipe, document, report)
    report.raise_errors()
    assert recipe is not None
    sheet = Sheet(recipe.window)
    check_count(sheet.count, MOST_HEXES, "hexes", report.under("window", "hex_km"))
    report.raise_errors()
    folder = path.parent / recipe.data if data_folder is None else Path(data_folder)
    draft = Draft(sheet, Sources(recipe, folder, sheet, report))
    _follow(recipe, draft, report)
    report.raise_errors()
    return _board(draft, recipe, recipe.name or path.stem)


def _follow(recipe: Recipe, draft: Draft, report: Report) -> None:
    names = [locate_places(draft, group, report.under("places", i)) for i, group in enumerate(recipe.places)]
    for index, water in enumerate(recipe.water):
        add_water(draft, water, report.under("water", index))
    for index, group in enumerate(recipe.places):
        settle_places(draft, group, names[index], report.under("places", index))
    add_terrain(draft, recipe.terrain, report.under("terrain"))
    add_rivers(draft, recipe.rivers, report.under("rivers"))
    for index, walls in enumerate(recipe.walls):
        add_walls(draft, walls, report.under("walls", index))
    for index, hexsides in enumerate(recipe.hexsides):
        add_hexsides(draft, hexsides, report.under("hexsides", index))
    for water, shape in zip(recipe.water, draft.water_shapes, strict=True):
        add_channels(draft, water, shape)
    for index, routes in enumerate(recipe.routes):
        add_routes(draft, routes, report.under("routes", index))
    for index, regions in enumerate(recipe.regions):
        add_regions(draft, regions, report.under("regions", index))


def _board(draft: Draft, recipe: Recipe, name: str) -> Board:
    grid = draft.sheet.grid
    hexsides = {
        feature: _by_direction(draft, feature) for feature, marks in draft.hexsides.items() if marks.any()
    }
    sources = [*recipe.sources.values(), *filter(None, [recipe.elevation])]
    credits = list(dict.fromkeys(source.credit for source in sources if source.credit))
    return Board(
        grid,
        Labels.default(grid),
        np.ones(grid.shape, bool),
        name,
        terrain={
            feature: hexes.reshape(grid.shape) for feature, hexes in draft.terrain.items() if hexes.any()
        },
        hexsides=hexsides,
        regions={region: hexes.reshape(grid.shape) for region, hexes in draft.regions.items() if hexes.any()},
        places={place: draft.sheet.position(hex_) for place, hex_ in draft.places.items()},
        two_sided=frozenset(hexsides) - draft.one_sided,
        meta={"hex_km": recipe.window.hex_km, **({"credits": credits} if credits else {}), **recipe.meta},
    )


def _by_direction(draft: Draft, feature: str) -> Mask:
    grid, sides, marks = draft.sheet.grid, draft.sides, draft.hexsides[feature]
    layer = np.zeros((draft.sheet.count, grid.directions), bool)
    layer[sides.hexes[:, 0], sides.directions] = marks[:, 0]
    layer[sides.hexes[:, 1], sides.directions + grid.directions // 2] = marks[:, 1]
    layer = layer.reshape(*grid.shape, -1)
    if grid.kind != "square" or feature in draft.links:
        return layer
    return _with_diagonals(grid, layer, feature in draft.one_sided)


def _with_diagonals(grid: Grid, layer: Mask, one_sided: bool) -> Mask:
    """On squares, a diagonal step crosses a barrier if a way round the corner crosses it just once."""
    marks, present = grid.by_cell(layer), grid.by_cell(np.ones(grid.shape, bool))
    for diagonal in range(1, grid.directions, 2):
        left, right = diagonal - 1, (diagonal + 1) % grid.directions
        by_left = marks[:, left] ^ grid.from_neighbour(marks[:, right], left)
        by_right = marks[:, right] ^ grid.from_neighbour(marks[:, left], right)
        crosses = marks[:, left] & marks[:, right] if one_sided else by_left | by_right
        marks[:, diagonal] = crosses & grid.from_neighbour(present, diagonal)
    return grid.by_position(marks)
