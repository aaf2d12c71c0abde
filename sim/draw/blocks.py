"""A map too large for outlines, as an embedded image with one block of pixels a hex."""

import base64
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from sim.draw.looks import channels
from sim.draw.markup import tag
from sim.draw.overlays import tints
from sim.draw.sheet import Sheet


def blocks(sheet: Sheet) -> str:
    rows, columns = (np.flatnonzero(sheet.shown.any(axis=axis)) for axis in (1, 0))
    pixels = _colours(sheet)[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    left, top, right, bottom = sheet.box
    return tag(
        "image",
        x=left,
        y=top,
        width=right - left,
        height=bottom - top,
        preserveAspectRatio="none",
        image_rendering="optimizeSpeed",
        href="data:image/png;base64," + base64.b64encode(_png(pixels)).decode(),
    )


def _colours(sheet: Sheet) -> NDArray[np.uint8]:
    pixels = np.zeros((*sheet.shown.shape, 4), np.uint8)
    pixels[sheet.shown] = (*channels(sheet.ground), 255)
    for name, look in sheet.hex_looks.items():
        if look.fill or look.marker or look.pattern or look.shape == "channel":
            pixels[sheet.terrain[name], :3] = channels(look.fill or look.colour)
    for tint in tints(sheet):
        opacity = max(tint.opacity, 0.25)  # there is no band to show a faint tint's edge
        wash = np.array(channels(tint.colour)) * opacity
        pixels[tint.hexes, :3] = pixels[tint.hexes, :3] * (1 - opacity) + wash
    return pixels


def _png(pixels: NDArray[np.uint8]) -> bytes:
    height, width, _ = pixels.shape
    lines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with filter type 0
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(lines.tobytes(), 3),
        b"IEND",
    )
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
