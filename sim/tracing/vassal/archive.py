"""The zip file of a module. Its members are only ever read into memory, within the stated limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from sim.core.errors import InputError
from sim.formats.images import SUFFIXES, check_image_size, decode_scan, opened_image, turned
from sim.formats.limits import MAX_FILE_BYTES, megabytes
from sim.formats.text import read_bytes

MAX_BUILD_FILE_BYTES = 64 * 2**20
_MAX_SVG_BYTES = 16 * 2**20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            read_bytes(path)  # says why not
        try:
            self._zip = zipfile.ZipFile(path)
        except _DAMAGE:
            cause = "this is not a VASSAL module, or it is damaged: it does not open as a zip file"
            raise InputError.of(cause, path) from None
        self._names = set(self._zip.namelist())

    def close(self) -> None:
        self._zip.close()

    @property
    def build_file(self) -> str:
        for name in ("buildFile.xml", "buildFile"):
            if name in self._names:
                return name
        raise InputError.of("this is not a VASSAL module: it holds no buildFile.xml", self.path)

    @contextmanager
    def member(self, name: str, limit: int) -> Iterator[IO[bytes]]:
        """zipfile unpacks no more than the size that a member declares."""
        info = self._zip.getinfo(name)
        if info.file_size > limit:
            cause = f"it unpacks to {megabytes(info.file_size)}, and the limit is {megabytes(limit)}"
            raise InputError.of(cause, self.path, name)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.flag_bits & 1:
            raise InputError.of(
                "it is encrypted, or packed in a way that VASSAL cannot read", self.path, name
            )
        try:
            with self._zip.open(info) as stream:
                yield stream
        except InputError:
            raise
        except (ParseError, DefusedXmlException, LookupError) as error:
            raise InputError.of(f"this is not plain, well-formed XML: {error}", self.path, name) from None
        except _DAMAGE as error:
            raise InputError.of(f"the module is damaged: {str(error)[:100]}", self.path, name) from None

    def picture_size(self, image: str) -> tuple[int, int]:
        name = self._picture_name(image)
        if name.lower().endswith(".svg"):
            return self._svg(name)[1]
        with self.member(name, MAX_FILE_BYTES) as stream, opened_image(stream, self.path, name) as picture:
            return picture.size

    def picture(self, image: str) -> tuple[bytes, str]:
        """A sound picture file, and the suffix that its content calls for."""
        name = self._picture_name(image)
        if name.lower().endswith(".svg"):
            return self._drawn(name), ".png"
        with self.member(name, MAX_FILE_BYTES) as stream:
            data = stream.read(MAX_FILE_BYTES)
        decode_scan(data, self.path, name)
        with opened_image(io.BytesIO(data), self.path, name) as picture:
            if not turned(picture):
                return data, SUFFIXES.get(picture.format or "", ".jpg")
            # VASSAL pays no heed to a camera's note of which way is up, so the copy must have none.
            picture.convert("RGB").save(upright := io.BytesIO(), "JPEG", quality=95)
            return upright.getvalue(), ".jpg"

    def _picture_name(self, image: str) -> str:
        for name in (f"images/{image}", f"images/{image}.gif"):
            if name in self._names:
                return name
        raise InputError.of(f"the board's picture, {image[:80]!r}, is not in the module", self.path)

    def _svg(self, name: str) -> tuple[Element, tuple[int, int]]:
        with self.member(name, _MAX_SVG_BYTES) as stream:
            root = fromstring(stream.read(_MAX_SVG_BYTES))
        box = [*root.get("viewBox", "").replace(",", " ").split(), "", "", "", ""]
        width, height = (
            _length(root.get(key, "")) or _length(box[n]) for key, n in (("width", 2), ("height", 3))
        )
        if not (width and height):
            raise InputError.of("the drawing does not give its width and height", self.path, name)
        check_image_size(width, height, self.path, name)
        return root, (width, height)

    def _drawn(self, name: str) -> bytes:
        from resvg_py import svg_to_bytes

        root, (width, height) = self._svg(name)
        for element in root.iter():  # a drawing may not bring in files from this computer
            for key, value in list(element.items()):
                if key.endswith("href") and not value.startswith(("#", "data:image/png", "data:image/jp")):
                    del element.attrib[key]
        root.attrib |= {"width": str(width), "height": str(height)}
        try:
            return bytes(svg_to_bytes(svg_string=tostring(root, "unicode")))
        except (ValueError, RecursionError) as error:
            raise InputError.of(f"the drawing is damaged: {str(error)[:100]}", self.path, name) from None


def _length(text: str) -> int:
    found = re.fullmatch(r"\s*(\d{1,9}(?:\.\d*)?)\s*([a-z]*)\s*", text)
    return round(float(found[1]) * _PIXELS_PER.get(found[2], 0)) if found else 0
