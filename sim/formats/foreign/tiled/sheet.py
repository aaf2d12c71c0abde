"""The picture of an export's tiles."""

import colorsys
import math
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from sim.formats.foreign.tiled.geometry import Layout
from sim.formats.foreign.tiled.tilesets import Meaning
from sim.grid import Grid

Point = tuple[float, float]

_LONG, _SHORT, _SIDE = 64, 56, 32
_BLANK_COLOUR = "#f2eedf"
_COLOUR = re.compile(r"[#\w(),.% ]+", re.ASCII)
_LANES = (0.91, 0.78, 0.65)  # how far out features that share a hexside run
_DIGIT_WIDTH = 8
# Strokes, so that no font is needed.
_DIGITS = {
    "0": "M0 0h5v10h-5z", "1": "M3 0v10", "2": "M0 0h5v5h-5v5h5", "3": "M0 0h5v10h-5M0 5h5",
    "4": "M0 0v5h5M5 0v10", "5": "M5 0h-5v5h5v5h-5", "6": "M5 0h-5v10h5v-5h-5", "7": "M0 0h5v10",
    "8": "M0 0h5v10h-5zM0 5h5", "9": "M5 5h-5v-5h5v10h-5",
}  # fmt: skip


def layout_for(grid: Grid) -> Layout:
    width, height = {"flat": (_LONG, _SHORT), "pointy": (_SHORT, _LONG), "square": (_SHORT, _SHORT)}[
        grid.kind
    ]
    return Layout(grid.kind, int(grid.shifted == "even"), width, height, _SIDE)


@dataclass(frozen=True)
class Sheet:
    meanings: list[Meaning]
    layout: Layout
    colours: Mapping[str, str]
    crossing: Collection[str]

    @property
    def columns(self) -> int:
        return max(8, math.isqrt(len(self.meanings)))

    @property
    def size(self) -> tuple[int, int]:
        return self.columns * self.layout.width, math.ceil(
            len(self.meanings) / self.columns
        ) * self.layout.height

    def png(self) -> bytes:
        import resvg_py

        tiles = []
        width, height = self.layout.width, self.layout.height
        for number, meaning in enumerate(self.meanings):
            row, column = divmod(number, self.columns)
            tiles.append(
                f'<svg x="{column * width}" y="{row * height}" width="{width}" height="{height}" '
                f'viewBox="{-width / 2} {-height / 2} {width} {height}">{self._tile(meaning)}</svg>'
            )
        size = f'width="{self.size[0]}" height="{self.size[1]}"'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill="none">{"".join(tiles)}</svg>'
        return bytes(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True))

    def _tile(self, meaning: Meaning) -> str:
        colour = self._colour(meaning)
        if meaning.role in ("hexside", "two-sided"):
            line = _path(self._hexside(meaning))
            return f'<path d="{line}" stroke="{colour}" stroke-width="4.5" stroke-linecap="round"/>'
        if meaning.role == "region":
            turn = self._rank[meaning.role, meaning.name] * math.pi / 3
            centre = f'cx="{11 * math.sin(turn):.1f}" cy="{-11 * math.cos(turn):.1f}"'
            return f'<circle {centre} r="4" fill="{colour}" stroke="#fff"/>'
        if meaning.role == "number":
            return _number(meaning.detail, colour)
        return f'<path d="{_path(self._corners)}z" fill="{colour}" stroke="#555" stroke-width="0.7"/>'

    def _colour(self, meaning: Meaning) -> str:
        if meaning.role == "blank":
            return _BLANK_COLOUR
        if _COLOUR.fullmatch(given := self.colours.get(meaning.name, "")):
            return given
        hue = zlib.crc32(meaning.name.encode(errors="replace")) % 360 / 360
        parts = colorsys.hls_to_rgb(hue, 0.68 if meaning.role == "terrain" else 0.35, 0.55)
        return "#" + "".join(f"{round(255 * part):02x}" for part in parts)

    def _hexside(self, meaning: Meaning) -> list[Point]:
        direction, corners = meaning.detail, self._corners
        if self.layout.kind == "square" and direction % 2:
            x, y = corners[(direction // 2 + 1) % 4]
            ends = [(x, y * 0.6), (x * 0.6, y)]
        else:
            first = direction // 2 if self.layout.kind == "square" else direction
            ends = [corners[first], corners[(first + 1) % len(corners)]]
        if meaning.name in self.crossing:
            return [(0, 0), ((ends[0][0] + ends[1][0]) / 2, (ends[0][1] + ends[1][1]) / 2)]
        lane = _LANES[self._rank[meaning.role, meaning.name] % len(_LANES)]
        return [(x * lane, y * lane) for x, y in ends]

    @cached_property
    def _corners(self) -> list[Point]:
        """Clockwise, from the start of the first direction's side."""
        x, y, half = self.layout.width / 2, self.layout.height / 2, self.layout.side / 2
        if self.layout.kind == "flat":
            return [(-half, -y), (half, -y), (x, 0), (half, y), (-half, y), (-x, 0)]
        if self.layout.kind == "pointy":
            return [(0, -y), (x, -half), (x, half), (0, y), (-x, half), (-x, -half)]
        return [(-x, -y), (x, -y), (x, y), (-x, y)]

    @cached_property
    def _rank(self) -> dict[tuple[str, str], int]:
        """A number for each feature, by which neighbours in the list are drawn apart."""
        features = dict.fromkeys(
            (m.role, m.name) for m in self.meanings if m.role not in ("blank", "terrain")
        )
        return {feature: rank for rank, feature in enumerate(features)}


def _path(points: list[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _number(value: int, colour: str) -> str:
    """Right-aligned on white, so that the tile for 5 covers the last 0 of the tile for 40."""
    marks = ['<path d="M-24 0h5" stroke-width="2"/>'] if value < 0 else []
    for place, digit in enumerate(reversed(str(abs(value)))):
        marks.append(
            f'<g transform="translate({12 - place * _DIGIT_WIDTH} -5)">'
            f'<rect x="-1.5" y="-2" width="{_DIGIT_WIDTH}" height="14" fill="#fff" stroke="none"/>'
            f'<path d="{_DIGITS[digit]}"/></g>'
        )
    return f'<g stroke="{colour}" stroke-width="1.4">{"".join(marks)}</g>'
