"""The generator's stages, in order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.board import Board
from sim.core.errors import InputError
from sim.grid import Grid, Labels
from sim.grid.geometry import Kind, Shifted
from sim.mapmaking.generator.canvas import Canvas
from sim.mapmaking.generator.coasts import draw_coasts
from sim.mapmaking.generator.landscape import Landscape, shape_landscape
from sim.mapmaking.generator.names import invent_names
from sim.mapmaking.generator.noise import Chance
from sim.mapmaking.generator.painting import paint_hexes, paint_hexsides, paint_numbers
from sim.mapmaking.generator.request import Request, checked_request
from sim.mapmaking.generator.settlements import Settlements, settle, sites
from sim.mapmaking.generator.starts import Starts, choose_starts
from sim.rules.palette import Palette

_MOST_NAMES = 500
_GOOD_ENOUGH = 0.85
_MOST_ATTEMPTS = 16
_HEXES_FOR_ATTEMPTS = 300_000


def generate_map(
    palette: Palette,
    *,
    columns: int,
    rows: int,
    grid: Kind = "flat",
    shifted: Shifted = "even",
    seed: int = 0,
    sides: int = 2,
    land: float | None = None,
    islands: bool = False,
    name: str = "",
) -> Board:
    """A map with regions `start-1` to `start-<sides>`. The same arguments always give the same map.

    `land` is the share of the map that is land: by default 0.65 for a continent and 0.38 for islands.
    """
    request = checked_request(
        palette,
        columns=columns,
        rows=rows,
        grid=grid,
        shifted=shifted,
        seed=seed,
        sides=sides,
        land=land,
        islands=islands,
        name=name,
    )
    geometry = Grid(grid, request.columns, request.rows, shifted)
    chance = Chance(str(request.seed))
    landscape, starts = _fairest_landscape(palette, request, Canvas(geometry), chance)
    settlements = settle(palette, landscape, starts, chance)
    hexsides = paint_hexsides(palette, landscape, settlements, chance)
    regions = {f"start-{side}": np.arange(geometry.size) == cell for side, cell in enumerate(starts.cells, 1)}
    named = settlements.cells[:_MOST_NAMES].tolist()
    return Board(
        geometry,
        Labels.default(geometry),
        np.ones(geometry.shape, bool),
        name,
        terrain=_by_position(geometry, paint_hexes(palette, landscape, settlements, hexsides)),
        hexsides=_by_position(geometry, hexsides),
        regions=_by_position(geometry, regions),
        numbers=_by_position(geometry, paint_numbers(palette, landscape, settlements)),
        places=dict(zip(invent_names(chance, len(named)), map(geometry.position, named), strict=True)),
        two_sided=frozenset(feature for feature, layer in hexsides.items() if layer.any()),
        meta={"generator": request.model_dump(), "fairness": _fairness(starts, settlements)},
    )


def _fairest_landscape(
    palette: Palette, request: Request, canvas: Canvas, chance: Chance
) -> tuple[Landscape, Starts]:
    """Small maps often have no fair starts, and are cheap to draw again."""
    affordable = _HEXES_FOR_ATTEMPTS // (request.columns * request.rows)
    best: tuple[Landscape, Starts] | None = None
    for number in range(1, _MOST_ATTEMPTS + 1):
        attempt = chance.branch(number)
        coasts = draw_coasts(canvas, attempt, request.land, request.islands, bool(palette.inland_water))
        landscape = shape_landscape(palette, coasts, attempt)
        starts = choose_starts(coasts, sites(palette, landscape), attempt, request.sides, request.islands)
        if starts and (best is None or starts.merit > best[1].merit):
            best = landscape, starts
        if best and (best[1].merit >= _GOOD_ENOUGH or number >= affordable):
            break
    if best is None:
        raise InputError.of(
            f"a {request.columns} × {request.rows} map with {request.land:.0%} land has no room for "
            f"{request.sides} starts that do not touch; ask for a larger map, more land or fewer sides"
        )
    return best


def _by_position(grid: Grid, layers: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {
        name: np.ascontiguousarray(grid.by_position(layer)) for name, layer in layers.items() if layer.any()
    }


def _fairness(starts: Starts, settlements: Settlements) -> dict[str, Any]:
    neutral = settlements.cells[settlements.standing > 0]
    homes = [starts.home == side for side in range(len(starts.cells))]
    return {
        "apart": starts.apart,
        "home_land": [int(home.sum()) for home in homes],
        "home_settlements": [int(home[neutral].sum()) for home in homes],
        "near_steps": starts.radius,
        "near_land": [int((home & starts.near).sum()) for home in homes],
        "near_settlements": [int((home & starts.near)[neutral].sum()) for home in homes],
    }
