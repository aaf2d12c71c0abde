"""Reading GeoJSON features and the elevation grid."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pydantic import ConfigDict, Field
from shapely.errors import ShapelyError
from shapely.geometry.base import BaseGeometry

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.core.report import Report
from sim.core.schema import Record, parse
from sim.formats.text import decode
from sim.mapmaking.geography.recipe import Finite, Recipe, Selection
from sim.mapmaking.geography.sheet import Floats, Sheet


@dataclass(frozen=True)
class Feature:
    properties: dict[str, Any]
    shape: BaseGeometry


class _GridDescription(Record):
    """The .json beside an elevation grid: where its first sample is, and how far apart samples are."""

    model_config = ConfigDict(extra="ignore")

    north_lat: Finite
    west_lon: Finite
    step_deg: Finite = Field(gt=0)


class Sources:
    """A recipe's data files. `heights` is `[hex, sample]` in metres, if there is an elevation grid."""

    def __init__(self, recipe: Recipe, folder: Path, sheet: Sheet, report: Report) -> None:
        _check_present(recipe, folder, report)
        report.raise_errors()
        self._sheet = sheet
        self._features = {
            name: _read_features(folder / source.file, report) for name, source in recipe.sources.items()
        }
        self.heights = (
            _read_heights(folder / recipe.elevation.file, sheet, report) if recipe.elevation else None
        )
        report.raise_errors()

    def select(self, selection: Selection, report: Report) -> list[Feature]:
        """The features picked that lie on or near the sheet, in sheet coordinates."""
        if selection.source is None:
            return []
        if selection.source not in self._features:
            report.error(unknown("source", selection.source, self._features), "source")
            return []
        features = self._features[selection.source]
        _check_filters(selection, features, report)
        picked = (feature for feature in features if _is_picked(feature.properties, selection))
        placed = (Feature(feature.properties, self._sheet.place(feature.shape)) for feature in picked)
        return [feature for feature in placed if not feature.shape.is_empty]


def check_property(key: str, features: list[Feature], report: Report) -> bool:
    """Whether any feature has a property; a fault if there are features and none does."""
    if not features or any(key in feature.properties for feature in features):
        return True
    report.error(unknown("property", key, {name for feature in features for name in feature.properties}))
    return False


def _check_filters(selection: Selection, features: list[Feature], report: Report) -> None:
    for group in ("where", "unless", "at_least", "at_most"):
        for key, wanted in getattr(selection, group).items():
            if check_property(key, features, report.under(group, key)) and isinstance(wanted, list):
                known = {value for f in features if isinstance(value := f.properties.get(key), str)}
                for value in wanted:
                    if isinstance(value, str) and value not in known:
                        report.error(unknown(key, value, known), group, key)


def _is_picked(properties: dict[str, Any], selection: Selection) -> bool:
    def number(key: str) -> float:
        value = properties.get(key)
        return value if isinstance(value, int | float) else np.nan

    return (
        all(properties.get(key) in values for key, values in selection.where.items())
        and not any(properties.get(key) in values for key, values in selection.unless.items())
        and all(number(key) >= least for key, least in selection.at_least.items())
        and all(number(key) <= most for key, most in selection.at_most.items())
    )


def _check_present(recipe: Recipe, folder: Path, report: Report) -> None:
    files = {source.file: source.credit for source in recipe.sources.values()}
    if recipe.elevation:
        files[recipe.elevation.file] = recipe.elevation.credit
        files[recipe.elevation.file.removesuffix(".npy") + ".json"] = "says where the elevation grid lies"
    missing = [
        f"{file} ({credit})" if credit else file
        for file, credit in files.items()
        if not _exists(folder / file)
    ]
    if missing:
        needed = "".join(f"\n  {file}" for file in missing)
        report.error(
            f"{folder} lacks these files; put them there, or name their folder with --data:{needed}", "data"
        )


def _exists(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _read_json(path: Path, report: Report) -> Any:
    try:
        return json.loads(decode(path.read_bytes(), str(path)))
    except InputError as error:
        report.error(f"should be JSON, but {error.problems[0].cause}")
        report.raise_errors()
    except (OSError, ValueError, RecursionError) as error:
        report.error(f"cannot be read as JSON: {error}")
        report.raise_errors()


def _read_features(path: Path, report: Report) -> list[Feature]:
    report = report.about(str(path))
    document = _read_json(path, report)
    if isinstance(document, dict) and "features" not in document:
        document = {"features": [document if "geometry" in document else {"geometry": document}]}
    if not isinstance(document, dict) or not isinstance(document["features"], list):
        report.error("should be a GeoJSON feature collection")
        return []
    features = []
    for index, entry in enumerate(document["features"]):
        try:
            if entry["geometry"] is not None:
                shape = shapely.geometry.shape(_flat(entry["geometry"]))
                features.append(Feature(dict(entry.get("properties") or {}), shape))
        except (ShapelyError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            report.error(f"is not a GeoJSON feature with a sound geometry ({error})", "features", index)
    if not (np.abs(shapely.get_coordinates([feature.shape for feature in features])) <= (361, 91)).all():
        report.error("coordinates should be [longitude, latitude] in degrees (WGS 84)")
    return features


def _flat(geometry: dict[str, Any]) -> dict[str, Any]:
    """Without the height, the measure or whatever else follows a position's first two numbers."""

    def cut(part: list[Any]) -> list[Any]:
        return [cut(each) for each in part] if part and isinstance(part[0], list) else part[:2]

    if "geometries" in geometry:
        return geometry | {"geometries": [_flat(each) for each in geometry["geometries"]]}
    return geometry | {"coordinates": cut(geometry["coordinates"])}


def _read_heights(path: Path, sheet: Sheet, report: Report) -> Floats | None:
    beside = path.with_name(path.name.removesuffix(".npy") + ".json")
    about = report.about(str(beside))
    description = parse(_GridDescription, _read_json(beside, about), about)
    report = report.about(str(path))
    try:
        grid = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, EOFError) as error:
        report.error(f"cannot be read as a .npy array of numbers: {error}")
        return None
    if grid.ndim != 2 or grid.dtype.kind not in "iuf" or min(grid.shape) < 2:
        report.error(f"should be rows and columns of heights, but is {grid.dtype} of shape {grid.shape}")
        return None
    if description is None:
        return None
    degrees = sheet.unproject(sheet.samples)
    rows = (description.north_lat - degrees[..., 1]) / description.step_deg
    columns = (degrees[..., 0] - description.west_lon) % 360 / description.step_deg
    if not ((rows >= -1) & (rows <= grid.shape[0]) & (columns <= grid.shape[1])).all():
        report.error("the elevation grid does not cover the whole map")
        return None
    return _interpolate(grid, rows, columns)


def _interpolate(grid: Any, rows: Floats, columns: Floats) -> Floats:
    top = np.clip(rows.astype(int), 0, grid.shape[0] - 2)
    left = np.clip(columns.astype(int), 0, grid.shape[1] - 2)
    down, right = np.clip(rows - top, 0, 1), np.clip(columns - left, 0, 1)
    upper, lower = (grid[row, left] * (1 - right) + grid[row, left + 1] * right for row in (top, top + 1))
    return np.asarray(np.nan_to_num(upper * (1 - down) + lower * down), float)
