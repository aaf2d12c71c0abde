"""The stated limits on what a file may hold, and checks that refuse before the memory is taken."""

import os

from sim.core.errors import InputError
from sim.core.report import Report

MAX_HEXES = 4_500_000
MAX_MAP_SIDE = 50_000
MAX_LAYERS = 10_000
MAX_LAYER_BYTES = 2**30
MAX_UNITS = 50_000
MAX_FILE_BYTES = 128 * 2**20
MAX_DECOMPRESSED_BYTES = 256 * 2**20
MAX_NESTING = 32
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_SHEET_CELLS = 10_000_000

Where = Report | str | os.PathLike[str]
"""With a report, a check adds its refusal and returns False. With a file's name, it raises."""


def check_map_size(columns: int, rows: int, where: Where = "") -> bool:
    if min(columns, rows) < 1:
        return _refuse("a map needs at least one column and one row", where)
    if max(columns, rows) > MAX_MAP_SIDE:
        return _refuse(f"the map is too large: the limit is {MAX_MAP_SIDE:,} columns or rows", where)
    return check_count(columns * rows, MAX_HEXES, "hexes", where)


def check_layers(hexes: int, layers: int, where: Where = "", *, bytes_per_hex: int | None = None) -> bool:
    """A layer takes a byte a hex, unless `bytes_per_hex` gives the sum over all of them."""
    needed = hexes * (layers if bytes_per_hex is None else bytes_per_hex)
    if needed > MAX_LAYER_BYTES:
        cause = f"{layers:,} features, regions and numbers on {hexes:,} hexes would take {megabytes(needed)}"
        return _refuse(f"{cause}; the limit is {megabytes(MAX_LAYER_BYTES)}", where)
    return check_count(layers, MAX_LAYERS, "features, regions and numbers", where)


def check_unit_count(units: int, where: Where = "") -> bool:
    return check_count(units, MAX_UNITS, "units", where)


def check_decompressed(size: int, where: Where = "") -> bool:
    limit = megabytes(MAX_DECOMPRESSED_BYTES)
    return size <= MAX_DECOMPRESSED_BYTES or _refuse(f"unpacks to more than the limit of {limit}", where)


def check_count(count: int, limit: int, things: str, where: Where = "") -> bool:
    return count <= limit or _refuse(f"too many {things}: {count:,}, and the limit is {limit:,}", where)


def megabytes(size: int) -> str:
    return f"{-(-size // 2**20):,} MiB"


def _refuse(cause: str, where: Where) -> bool:
    if not isinstance(where, Report):
        raise InputError.of(cause, where)
    where.error(cause)
    return False
