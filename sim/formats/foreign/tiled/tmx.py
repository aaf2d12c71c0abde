"""Tiled's XML form, to and from the tables of its JSON form."""

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, indent, tostring
from xml.parsers.expat import ErrorString

from defusedxml.ElementTree import DefusedXMLParser, ParseError

from sim.core.errors import InputError
from sim.formats.limits import MAX_NESTING

MAX_PARTS = 1_000_000
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


class _Builder:
    """Builds a bounded tree, in which the `<tile>` elements of a layer's data become CSV."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tree = TreeBuilder()
        self._open: list[str] = []
        self._parts = 0
        self._separator = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) == MAX_NESTING:
            raise InputError.of(f"the limit on nesting is {MAX_NESTING} levels", self._path)
        if self._is_cell(tag):
            self._tree.data(self._separator + attributes.get("gid", "0"))
            self._separator = ","
        else:
            self._parts += 1
            if self._parts > MAX_PARTS:
                raise InputError.of(
                    f"the limit is {MAX_PARTS:,} layers, tiles, objects and properties", self._path
                )
            self._tree.start(tag, attributes)
            self._separator = ""
        self._open.append(tag)

    def end(self, tag: str) -> None:
        self._open.pop()
        if not self._is_cell(tag):
            self._tree.end(tag)

    def data(self, text: str) -> None:
        if not self._separator:
            self._tree.data(text)

    def close(self) -> Element:
        return self._tree.close()

    def doctype(self, name: str, system: str | None, public: str | None, has_declarations: int) -> None:
        """Old maps name a DTD, which is never read. Declarations of their own could swell the file."""
        if has_declarations:
            raise InputError.of("XML entities and other DOCTYPE declarations are not read", self._path)

    def _is_cell(self, tag: str) -> bool:
        return tag == "tile" and bool(self._open) and self._open[-1] in ("data", "chunk")


def tmx_to_table(text: str, path: Path) -> dict[str, Any]:
    builder = _Builder(path)
    parser: Any = DefusedXMLParser(target=builder)
    parser.parser.StartDoctypeDeclHandler = builder.doctype
    try:
        parser.feed(text.lstrip())
        root = parser.close()
    except ParseError as error:
        line, column = error.position
        raise InputError.of(
            f"not valid XML: {ErrorString(error.code)}", path, f"column {column + 1}", line
        ) from None
    table = _map(root) if root.tag == "map" else _tileset(root)
    return table | {"type": root.tag}


def _map(element: Element) -> dict[str, Any]:
    tilesets = [_tileset(tileset) for tileset in element.findall("tileset")]
    return {
        **element.attrib,
        "properties": _properties(element),
        "tilesets": tilesets,
        "layers": _layers(element),
    }


def _properties(element: Element) -> list[dict[str, Any]]:
    """A property whose type is a class has properties for its value."""
    entries = element.findall("properties/property")
    return [{"value": _properties(entry) or entry.text or "", **entry.attrib} for entry in entries]


def _tileset(element: Element) -> dict[str, Any]:
    tiles = []
    for tile in element.findall("tile"):
        image = tile.find("image")
        source = "" if image is None else image.get("source", "")
        tiles.append({**tile.attrib, "image": source, "properties": _properties(tile)})
    return {**element.attrib, "tiles": tiles}


def _layers(parent: Element) -> list[dict[str, Any]]:
    return [_layer(element) for element in parent if element.tag in _LAYER_TYPES]


def _layer(element: Element) -> dict[str, Any]:
    objects = [
        {**entry.attrib, "point": entry.find("point") is not None} for entry in element.findall("object")
    ]
    layer = {
        **element.attrib,
        "type": _LAYER_TYPES[element.tag],
        "layers": _layers(element),
        "objects": objects,
    }
    if (data := element.find("data")) is None:
        return layer
    chunks = [{**chunk.attrib, "data": chunk.text or ""} for chunk in data.findall("chunk")]
    coding = {key: data.get(key, "") for key in ("encoding", "compression")}
    return {**layer, **coding, "data": data.text or "", "chunks": chunks}


def table_to_tmx(table: dict[str, Any]) -> str:
    """The TMX of a map that `export` laid out: embedded tilesets, and tile and point layers."""
    root = _element(None, "map", table, "type")
    for tileset in table["tilesets"]:
        element = _element(root, "tileset", tileset, "image", "imagewidth", "imageheight")
        size = {"width": tileset["imagewidth"], "height": tileset["imageheight"]}
        _element(element, "image", {"source": tileset["image"], **size})
        for tile in tileset["tiles"]:
            _element(element, "tile", tile)
    for layer in table["layers"]:
        if layer["type"] == "tilelayer":
            element = _element(root, "layer", layer, "type", "data", "encoding", "compression")
            _element(element, "data", {key: layer[key] for key in ("encoding", "compression")}).text = layer[
                "data"
            ]
        else:
            element = _element(root, "objectgroup", layer, "type")
            for point in layer["objects"]:
                SubElement(_element(element, "object", point, "point"), "point")
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _element(parent: Element | None, tag: str, table: dict[str, Any], *left_out: str) -> Element:
    attributes = {
        key: str(int(value) if isinstance(value, bool) else value)
        for key, value in table.items()
        if key not in left_out and not isinstance(value, list)
    }
    element = Element(tag, attributes) if parent is None else SubElement(parent, tag, attributes)
    if table.get("properties"):
        properties = SubElement(element, "properties")
        for entry in table["properties"]:
            _element(properties, "property", entry)
    return element
