"""The parts of a Tiled file that we read, in the shape of its JSON form. The rest is ignored."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from sim.core.errors import InputError
from sim.core.report import Report
from sim.core.schema import parse
from sim.formats.foreign.tiled.tmx import MAX_PARTS, tmx_to_table
from sim.formats.limits import MAX_NESTING, check_count

_FAR = 2**31
Text = Annotated[str, Field(max_length=10_000)]
Count = Annotated[int, Field(ge=0, lt=_FAR)]
Coordinate = Annotated[int, Field(gt=-_FAR, lt=_FAR)]
Pixels = Annotated[float, Field(gt=-1e15, lt=1e15)]


class _Part(BaseModel):
    # Not strict: in TMX every number is text.
    model_config = ConfigDict(extra="ignore", frozen=True, defer_build=True)


class Property(_Part):
    name: Text = ""
    value: Any = ""


class _WithProperties(_Part):
    properties: list[Property] | dict[str, Any] = []  # a table before Tiled 1.2

    def property(self, name: str) -> Any:
        if isinstance(self.properties, dict):
            return self.properties.get(name)
        return next((entry.value for entry in self.properties if entry.name == name), None)


class Tile(_WithProperties):
    id: Count = 0
    type: Text = Field("", validation_alias=AliasChoices("class", "type"))
    image: Text = ""
    x: Coordinate = 0  # of its part of the image
    y: Coordinate = 0


class Tileset(_Part):
    firstgid: Annotated[int, Field(ge=1, lt=_FAR)] = 1
    source: Text = ""
    name: Text = ""
    tilecount: Count = 0
    columns: Count = 0  # of its one picture; 0 in a collection of pictures, whose ids may have gaps
    tiles: list[Tile] | dict[Count, Tile] = []  # by id before Tiled 1.2


class Chunk(_Part):
    x: Coordinate = 0
    y: Coordinate = 0
    width: Count = 0
    height: Count = 0
    data: Any = None


class MapObject(_Part):
    name: Text = ""
    x: Pixels = 0
    y: Pixels = 0
    point: bool = False


class MapLayer(Chunk):
    type: Text
    name: Text = ""
    offsetx: Pixels = 0
    offsety: Pixels = 0
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    chunks: list[Chunk] = []
    objects: list[MapObject] = []
    layers: list["MapLayer"] = []


class TiledMap(_WithProperties):
    orientation: Text
    width: Count
    height: Count
    tilewidth: Annotated[int, Field(ge=1, lt=_FAR)]
    tileheight: Annotated[int, Field(ge=1, lt=_FAR)]
    hexsidelength: Coordinate = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    infinite: bool = False
    tilesets: list[Tileset] = []
    layers: list[MapLayer] = []


PartType = TypeVar("PartType", TiledMap, Tileset)


def read_document(model: type[PartType], text: str, path: Path) -> PartType:
    table = tmx_to_table(text, path) if text.lstrip().startswith("<") else json_to_table(text, path)
    expected = "map" if model is TiledMap else "tileset"
    if (kind := table.get("type", expected)) != expected:
        raise InputError.of(f"this is not a Tiled {expected}, but a {str(kind)[:40]!r}", path)
    report = Report(str(path))
    document = parse(model, table, report)
    report.raise_errors()
    assert document is not None
    return document


def json_to_table(text: str, path: Path, place: str = "") -> dict[str, Any]:
    check_count(text.count("{") + text.count("["), MAX_PARTS, "layers, tiles, objects and properties", path)
    try:
        table = json.loads(text)
        _require_readable(table, MAX_NESTING)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg} at column {error.colno}"
        raise InputError.of(cause, path, place, None if place else error.lineno) from None
    except RecursionError:
        raise InputError.of(f"the limit on nesting is {MAX_NESTING} levels", path, place) from None
    except UnicodeError:
        raise InputError.of("a \\u escape spells half a character", path, place) from None
    except ValueError:
        raise InputError.of("a number has too many digits", path, place) from None
    if not isinstance(table, dict):
        raise InputError.of("should be a JSON object", path, place)
    return table


def _require_readable(value: object, levels: int) -> None:
    """Raise if nesting goes deeper than `levels`, or if some text could not be written to a file."""
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, dict | list):
        if levels == 0:
            raise RecursionError
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            if type(item) is not int:
                _require_readable(item, levels - 1)
