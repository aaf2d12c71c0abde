"""Opening a picture, within the stated limits. Needs Pillow, which is imported on first use."""

import io
import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from sim.board.image import Floats, scaling
from sim.core.errors import InputError
from sim.formats.text import read_bytes

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 100_000_000
MAX_SIDE = 30_000
SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "GIF": ".gif", "WEBP": ".webp"}
_WORKING_PIXELS = 16_000_000
_BAND = 256
_ORIENTATION = 0x0112
_LIMIT = f"the limit is {MAX_PIXELS // 10**6} megapixels, and {MAX_SIDE:,} pixels a side"


@dataclass(frozen=True, eq=False)
class Scan:
    """A picture in RGB, upright, and reduced if it is huge. `size` is in the file's pixels, rounded up."""

    pixels: "Image"
    size: tuple[int, int]

    @property
    def reduction(self) -> Floats:
        """From the file's pixels to these."""
        return scaling(self.pixels.width / self.size[0], self.pixels.height / self.size[1])

    def flattened(self, matrix: Floats, size: tuple[int, int]) -> "Image":
        """A new picture, each of whose points `matrix` takes to a pixel of the file."""
        from PIL.Image import Resampling, Transform

        matrix = self.reduction @ matrix
        matrix = matrix / (matrix[2] @ (size[0] / 2, size[1] / 2, 1))
        # Sampling more sparsely than this would skip thin lines.
        step = math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))
        source = self.pixels
        if step > 1.25:
            smaller = max(1, round(source.width / step)), max(1, round(source.height / step))
            matrix = scaling(smaller[0] / source.width, smaller[1] / source.height) @ matrix
            source = source.resize(smaller, Resampling.HAMMING)
        numbers = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        return source.transform(size, Transform.PERSPECTIVE, numbers, Resampling.BILINEAR, fillcolor="white")


def read_scan(path: str | os.PathLike[str]) -> Scan:
    return decode_scan(read_bytes(path), path)


def decode_scan(data: bytes, file: object, place: str = "") -> Scan:
    from PIL import ImageOps

    with opened_image(io.BytesIO(data), file, place) as image:
        width, factor = image.width, _reduction(image)
        image.draft("RGB", (image.width // factor or 1, image.height // factor or 1))  # quick, for a JPEG
        drafted, factor = round(width / image.width), _reduction(image)
        image.load()
        pixels = _reduced(image, factor)
        if turn := turned(image):
            pixels.getexif()[_ORIENTATION] = turn
            ImageOps.exif_transpose(pixels, in_place=True)
        return Scan(pixels, (pixels.width * drafted * factor, pixels.height * drafted * factor))


def _reduction(image: "Image") -> int:
    return math.ceil(math.sqrt(image.width * image.height / _WORKING_PIXELS))


def _reduced(image: "Image", factor: int) -> "Image":
    """In RGB, a band at a time, so that a huge picture is never in memory twice."""
    from PIL import Image

    result = Image.new("RGB", (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, result.height, _BAND):
        band = image.crop((0, top * factor, image.width, min((top + _BAND) * factor, image.height)))
        result.paste(_in_rgb(band).reduce(factor), (0, top))
    return result


def turned(image: "Image") -> int:
    """How a camera says that its picture should be turned or mirrored: 2 to 8, or 0 for not at all."""
    turn = image.getexif().get(_ORIENTATION, 0)
    return int(turn) if turn in range(2, 9) else 0


@contextmanager
def opened_image(stream: IO[bytes], file: object, place: str = "") -> Iterator["Image"]:
    """The picture with only its heading read. A failure to read the rest is reported too."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's own, lower limit, and remarks on metadata
            image = Image.open(stream, formats=[*SUFFIXES])
            check_image_size(image.width, image.height, file, place)
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError.of(f"the picture is too large: {_LIMIT}", file, place) from None
    except UnidentifiedImageError:
        cause = "this is not a PNG, JPEG, GIF or WebP picture, or it is damaged"
        raise InputError.of(cause, file, place) from None
    except MemoryError:
        raise InputError.of("there is not enough memory for a picture of this size", file, place) from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError.of(f"the picture is damaged: {str(error)[:100]}", file, place) from None


def check_image_size(width: int, height: int, file: object, place: str = "") -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise InputError.of(f"the picture is too large: {width:,} × {height:,} pixels; {_LIMIT}", file, place)


def _in_rgb(image: "Image") -> "Image":
    """What is transparent becomes white paper."""
    from PIL import Image

    if image.mode.startswith("I"):  # 16 bits of grey
        return image.point(lambda value: value / 256).convert("L").convert("RGB")
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    sheet = image if image.mode == "RGBA" else image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(sheet, mask=sheet)
    return paper
