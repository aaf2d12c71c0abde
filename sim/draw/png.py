"""PNG from SVG, with whatever font the machine has."""

import math
import os
import struct
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import resvg_py

from sim.core.report import Report
from sim.draw.markup import document, text

_USUAL_ZOOM = 2
_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 8_000
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
_FAMILY_NAME = 1


def png_bytes(svg: str, width: float, height: float, pixels_wide: int | None = None) -> bytes:
    wanted = pixels_wide / width if pixels_wide else _USUAL_ZOOM
    zoom = min(wanted, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    fonts = _font_options()
    if fonts is None:
        Report().warn("no font is installed, so the PNG has no text; install one, or write an SVG")
    return _render(svg, zoom=zoom, **fonts or {})


def _render(svg: str, **options: Any) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, **options))


@cache
def _font_options() -> dict[str, Any] | None:
    """Options under which text shows. The renderer leaves it out, silently, if it has no font by name."""
    box = (0, 0, 16, 16)
    sample, empty = document(text("A1", 0, 14, 14), box), _render(document("", box))
    return next((options for options in _candidates() if _render(sample, **options) != empty), None)


def _candidates() -> Iterator[dict[str, Any]]:
    yield {}
    for folder in _font_folders():
        files = (file for file in folder.rglob("*") if file.suffix.lower() in (".ttf", ".otf", ".ttc"))
        for file in sorted(files, key=lambda file: ("sans" not in file.name.lower(), len(file.name), file)):
            for family in _families(file):
                yield {"font_dirs": [str(file.parent)], "sans_serif_family": family}


def _font_folders() -> Iterator[Path]:
    yield from (Path(os.path.expanduser(folder)) for folder in _FONT_FOLDERS)  # noqa: PTH111 (may have no home)
    plots = find_spec("matplotlib")
    if plots and plots.origin:
        yield Path(plots.origin).parent / "mpl-data" / "fonts" / "ttf"


def _families(file: Path) -> list[str]:
    """The family names in an OpenType file's `name` table; none if it cannot be read."""
    try:
        data = file.read_bytes()
        (table,) = struct.unpack_from(">I", data, data.index(b"name") + 8)
        count, strings = struct.unpack_from(">HH", data, table + 2)
        records = [struct.unpack_from(">6H", data, table + 6 + 12 * index) for index in range(count)]
    except (OSError, ValueError, struct.error):
        return []
    return [
        data[table + strings + start :][:length].decode(
            "latin-1" if platform == 1 else "utf-16-be", "replace"
        )
        for platform, _, _, kind, length, start in records
        if kind == _FAMILY_NAME
    ]
