"""Hex maps of real places, built from a recipe, GeoJSON and an elevation grid."""

import os
from pathlib import Path

from sim.board import Board
from sim.core.extras import require_extra

__all__ = ["build_map"]


def build_map(recipe_path: str | os.PathLike[str], data_folder: Path | None = None) -> Board:
    """The map that a recipe describes. `data_folder` stands in for the recipe's `data`."""
    require_extra("geo", "building a map from geography", "shapely", "pyproj")
    from sim.mapmaking.geography.build import build

    return build(Path(recipe_path), data_folder)
