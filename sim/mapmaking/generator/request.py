"""The generator's arguments, checked."""

import numpy as np
from pydantic import Field

from sim.core.errors import InputError
from sim.core.report import Report
from sim.core.schema import Record, parse
from sim.formats.limits import check_map_size
from sim.grid.geometry import Kind, Shifted
from sim.rules.palette import Palette

_CONTINENT_LAND = 0.65
_ISLANDS_LAND = 0.38


class Request(Record):
    columns: int
    rows: int
    grid: Kind
    shifted: Shifted
    seed: int = Field(ge=-(2**63), lt=2**63)
    sides: int = Field(ge=2, le=4)
    islands: bool
    land: float = Field(gt=0, le=1, allow_inf_nan=False)
    name: str = Field(exclude=True)


def checked_request(palette: Palette, **arguments: object) -> Request:
    """With `land=None`, the usual share for the kind of map."""
    given = {
        key: value.item() if isinstance(value, np.generic) else value for key, value in arguments.items()
    }
    if given["land"] is None:
        usual = _ISLANDS_LAND if given["islands"] is True else _CONTINENT_LAND
        given["land"] = usual if palette.water else 1.0
    report = Report()
    request = parse(Request, given, report)
    if request is None:
        raise InputError(report.problems)
    check_map_size(request.columns, request.rows, report)
    if not palette.water and (request.islands or request.land < 1):
        cause = "the ruleset's [generator] table names no water, so its maps are all land"
        report.error(cause, "islands" if request.islands else "land")
    elif request.islands and request.land == 1:
        report.error("islands need water between them, so this must be less than 1", "land")
    report.raise_errors()
    return request
