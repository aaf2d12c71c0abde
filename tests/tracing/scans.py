"""Pictures to trace: the project's own maps, drawn and then spoilt as a scanner or a camera would."""

import io
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw

from sim.board.image import MapImage, project, scaling
from sim.draw import Scene, map_svg
from sim.draw.layout import Layout
from sim.draw.png import png_bytes
from sim.formats.bundled import locate
from sim.formats.images import Scan
from sim.formats.mapfile import read_map
from sim.grid import Labels
from sim.tracing.placing import centres

MARGIN = 1.5  # in hexes


@cache
def bundled(name):
    return read_map(locate("map", name))


def turned(board):
    """The same map with rows and columns exchanged, which makes flat hexes pointy."""
    grid = replace(board.grid, kind="pointy", rows=board.grid.columns, columns=board.grid.rows)
    return replace(
        board,
        grid=grid,
        labels=Labels.default(grid),
        present=board.present.T,
        terrain={name: layer.T for name, layer in board.terrain.items()},
        hexsides={
            name: layer.swapaxes(0, 1)[..., [4, 3, 2, 1, 0, 5]] for name, layer in board.hexsides.items()
        },
        regions={},
        numbers={},
        places={name: place[::-1] for name, place in board.places.items()},
    )


@cache
def scanned(board, pitch=48, degrees=0.0, stretch=1.0, tilt=0.0, blur=0.6, noise=3, seed=0):
    """A picture with a margin and a chart beside the map, and the board with its true `image`."""
    layout = Layout(board.grid)
    left, top, right, bottom = np.add(layout.box(board.present), (-6, -6, 6, 6))
    width, height = right - left, bottom - top
    drawn = Image.open(io.BytesIO(png_bytes(map_svg(Scene(board)), width, height, round(width * pitch / 60))))
    margin = round(MARGIN * pitch)
    sheet = Image.new("RGB", (drawn.width + 4 * margin, drawn.height + 2 * margin), "#d9d2bd")
    sheet.paste(drawn, (margin, margin), drawn)
    _chart(sheet, drawn.width + 1.5 * margin, margin, pitch)
    zoom = drawn.width / width
    matrix = scaling(zoom, origin=(margin, margin)) @ scaling(*layout.unit, (-left, -top))

    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    warp = np.array(
        [[cos * stretch, -sin, 0], [sin, cos, 0], [tilt / sheet.width / 2, tilt / sheet.height, 1]]
    )
    corners = project(warp, [(0, 0), (sheet.width, 0), (0, sheet.height), sheet.size])
    warp = scaling(1, origin=-corners.min(axis=0)) @ warp
    half = scaling(1, origin=(0.5, 0.5))
    size = np.ptp(corners, axis=0).astype(int).tolist()
    pixels = cv2.warpPerspective(
        np.asarray(sheet), np.linalg.inv(half) @ warp @ half, size, borderValue=(90, 80, 70)
    )
    pixels = cv2.GaussianBlur(pixels, (0, 0), blur) * np.linspace(1, 0.92, size[0], dtype=np.float32)[:, None]
    pixels += noise * np.random.default_rng(seed).standard_normal(pixels.shape, np.float32)
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    return Scan(picture, picture.size), replace(board, image=MapImage(None, warp @ matrix))


def _chart(sheet, left, top, pitch):
    draw = ImageDraw.Draw(sheet)
    for row, y in enumerate(np.arange(top, sheet.height - top - pitch, pitch * 0.8)):
        draw.rectangle((left, y, left + 3 * pitch, y + pitch * 0.8), "white", "black")
        draw.text((left + 6, y + 6), f"Turn {row + 1}: clear", "black", font_size=pitch / 3)


def compared(matrix, grid, present, truth):
    """The worst centre's error as a share of a hex, and how many hexes are missed and how many extra."""
    found = project(np.linalg.inv(truth.image.matrix) @ matrix, centres(grid)[present])
    real = centres(truth.grid)[truth.present]
    gaps = np.abs((found @ (1, 1j)).astype(np.complex64)[:, None] - (real @ (1, 1j)).astype(np.complex64))
    nearest = gaps.min(axis=0)
    return nearest[nearest < 0.5].max(), (nearest >= 0.5).sum(), (gaps.min(axis=1) >= 0.5).sum()
