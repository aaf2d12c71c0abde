"""PNG from SVG."""

import math

import resvg_py

_LARGEST_ZOOM = 2
_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 8_000


def png_bytes(svg: str, width: float, height: float) -> bytes:
    zoom = min(_LARGEST_ZOOM, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=zoom))
