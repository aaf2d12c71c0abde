"""The zip archive of XML that .xlsx and .ods files are, opened within the limits."""

import io
import zipfile
from xml.parsers import expat

from sim.core.errors import InputError
from sim.formats.limits import MAX_NESTING, check_count, check_decompressed
from sim.formats.sheets.workbooks.page import SAVE_AS

Attributes = dict[str, str]


def unpacked(data: bytes, file: str) -> dict[str, bytes]:
    """The XML parts, by name."""
    contents = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        check_decompressed(sum(part.file_size for part in parts), file)
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("unusual compression")
            with archive.open(part) as stream:
                contents[part.filename] = stream.read(part.file_size)
    return contents


class Scanner:
    """Goes through XML without building a tree. Names lose their prefixes; `open` lists those now open."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.open: list[str] = []

    def scan(self, content: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self.end(self.open.pop())
        parser.CharacterDataHandler = self.text
        parser.Parse(content, True)

    def start(self, name: str, attributes: Attributes) -> None:
        """An element has begun."""

    def end(self, name: str) -> None:
        """An element has ended."""

    def text(self, text: str) -> None:
        """The next piece of the innermost element's text."""

    def _start(self, tag: str, attributes: Attributes) -> None:
        self.open.append(name := tag.rpartition(":")[2])
        if len(self.open) > MAX_NESTING:
            check_count(len(self.open), MAX_NESTING, "levels of nesting", self.file)
        self.start(name, {key.rpartition(":")[2]: value for key, value in attributes.items()})

    def _refuse_doctype(self, *_: object) -> None:
        raise InputError.of(f"declares XML entities, which are never read; {SAVE_AS}", self.file)
