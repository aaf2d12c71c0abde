"""The keys of a map file, and of a scenario's `[map]`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag, WithJsonSchema

from sim.core.numbers import LARGEST
from sim.core.report import Report
from sim.core.schema import Encoding, Names, Record, as_list, parse
from sim.grid.geometry import Kind, Shifted
from sim.grid.labels import Slant, Style
from sim.scenario.schema import ScenarioTable

MAX_AFFIX = 20


@dataclass(frozen=True)
class Vocabulary:
    """The names that a ruleset lets a map use."""

    hexes: frozenset[str]
    hexsides: frozenset[str]
    numbers: frozenset[str]


def _text_or_table(value: object) -> str:
    return "<text>" if isinstance(value, str) else "<table>"


def _lines_or_table(value: object) -> str:
    return "<lines>" if isinstance(value, str | list | tuple) else "<table>"


def _as_lines(value: object) -> object:
    return value.rstrip(" \t").removesuffix("\n").split("\n") if isinstance(value, str) else as_list(value)


# The items of these lists are checked as they are used, so that one bad item hides no other fault.
_TEXTS = {"type": ["string", "array"], "items": {"type": "string"}}
Hex = Annotated[Any, WithJsonSchema({"type": "string"})]
Hexes = Annotated[list[Any], BeforeValidator(as_list), WithJsonSchema(_TEXTS)]
Hexsides = Annotated[list[Any], BeforeValidator(as_list), WithJsonSchema({**_TEXTS, "items": _TEXTS})]
Lines = Annotated[list[str], BeforeValidator(_as_lines), WithJsonSchema(_TEXTS)]
Count = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Width = Annotated[int, Field(ge=1, le=9)]

_Sheet = Annotated[str, Tag("<text>")]
_HexLists = Annotated[Annotated[dict[str, Hexes], Tag("<table>")] | _Sheet, Discriminator(_text_or_table)]
_SideLists = Annotated[Annotated[dict[str, Hexsides], Tag("<table>")] | _Sheet, Discriminator(_text_or_table)]
_Places = Annotated[Annotated[dict[str, Hex], Tag("<table>")] | _Sheet, Discriminator(_text_or_table)]
_Numbers = Annotated[
    Annotated[dict[str, Count], Tag("<table>")] | Annotated[Lines, Tag("<lines>")],
    Discriminator(_lines_or_table),
]
_Start = Annotated[
    Annotated[Count, Tag("<table>")] | Annotated[str, Field(max_length=9), Tag("<text>")],
    Discriminator(_text_or_table),
]


class AxisTable(Record):
    """How the columns, or the rows, are counted."""

    style: Style = Field(
        default="numbers",
        description='Count in "numbers", in "letters" that go on from Z to AA and AB, or in '
        '"doubled-letters" that go on to AA and BB.',
    )
    start: _Start | None = Field(
        default=None,
        description="The number or letter in the top left hex. By default the lowest is 1, or A.",
    )
    descending: bool = Field(default=False, description="Count down from the left, or from the top.")
    width: Width | None = Field(
        default=None, description="Pad this part alone with zeros to this many digits."
    )
    skip: str = Field(default="", pattern="^[A-Za-z]{0,13}$", description='Letters left out, such as "IO".')
    signed: bool = Field(default=False, description="The count may go on below 0 as -1, or below A as -B.")


class LabelsTable(Record):
    """The labels printed in the hexes. The default is column then row, from 0101."""

    first: Literal["column", "row"] = Field(
        default="column", description='Whether the "column" or the "row" comes first.'
    )
    separator: str = Field(
        default="", max_length=3, description="Up to three characters that stand between the two parts."
    )
    width: Width | None = Field(
        default=None,
        description="Pad numbers with zeros to this many digits. By default they are padded only where "
        "two run together.",
    )
    slant: Slant | None = Field(
        default=None,
        description='The way in which equal numbers run, if that is diagonally: "NE" or "SE" for flat '
        'hexes, and "SE" or "SW" for pointy ones.',
    )
    stagger: int = Field(
        default=0,
        ge=-9,
        le=9,
        description="A number added to the row's number in every second column, for maps whose numbering "
        "zigzags. On other grids than flat hexes, it is added to the column's number in every "
        "second row.",
    )
    prefix: str = Field(
        default="",
        max_length=MAX_AFFIX,
        description="Text before every label, such as the W of W0101. You may leave it out when you type "
        "one.",
    )
    suffix: str = Field(default="", max_length=MAX_AFFIX, description="Text after every label.")
    column: AxisTable = Field(default_factory=AxisTable, description="How columns are counted.")
    row: AxisTable = Field(default_factory=AxisTable, description="How rows are counted.")


class Symbol(Record):
    """What one character of a picture stands for."""

    hexes: Names = Field(default=[], description="Features of the hex.")
    regions: Names = Field(default=[], description="Regions that the hex lies in.")
    hexsides: dict[str, Names] = Field(
        default={}, description="Hexside features, each with its compass points."
    )
    numbers: dict[str, Count] = Field(default={}, description="Numbers on the hex.")
    absent: bool = Field(default=False, description="The hex is not part of the map.")


_Features = Annotated[Sequence[str], BeforeValidator(as_list), WithJsonSchema(_TEXTS), Tag("<lines>")]
_Meaning = Annotated[Annotated[Symbol, Tag("<table>")] | _Features, Discriminator(_lines_or_table)]


class Picture(Record):
    """The map drawn in text."""

    rows: Lines = Field(description="A line for each row, a character for each hex.")
    legend: dict[str, _Meaning] = Field(
        description='Each character\'s features, or a table of what it stands for. "." is nothing by default.'
    )


_Pair = Annotated[
    list[Annotated[float, Field(ge=-LARGEST, le=LARGEST, allow_inf_nan=False)]],
    BeforeValidator(as_list),
    Field(min_length=2, max_length=2),
]


class ImageTable(Record):
    """The map's picture, and where the grid lies on it, in pixels from the top left."""

    file: str = Field(default="", description="A PNG, JPEG, GIF or WebP, relative to this file.")
    origin: _Pair = Field(description="The x and y of the top left hex's centre.")
    across: _Pair = Field(
        description="The step in x and y from one column to the next, apart from the shift of alternate "
        "lines."
    )
    down: _Pair = Field(description="The step in x and y from one row to the next.")
    perspective: _Pair = Field(
        default=[0, 0],
        description="In a photograph, how much farther from the camera each column and each row lies, as "
        "a share of the first hex's distance.",
    )


class MapTable(Record):
    """A map: its grid, its labels and what lies in its hexes and on its hexsides."""

    format: Literal[1] = Field(
        default=1, description="The version of the file format. A map file must give it."
    )
    name: str = Field(default="", description="The map's title.")
    grid: Kind = Field(
        default="flat",
        description='The map has "flat" or "pointy" hexes, or is a "square" grid with eight neighbours.',
    )
    shifted: Shifted = Field(
        default="even",
        description='Whether the "even" or the "odd" columns sit lower. With pointy hexes, those rows sit '
        "to the right.",
    )
    columns: int = Field(ge=1, description="The number of hexes from left to right.")
    rows: int = Field(ge=1, description="The number of hexes from top to bottom.")
    labels: LabelsTable = Field(default_factory=LabelsTable, description="The labels printed in the hexes.")
    absent: Hexes = Field(default=[], description="Hexes that are not part of the map.")
    places: _Places = Field(
        default={}, description="Names for hexes. A name works wherever a label does, in any letter case."
    )
    hexes: _HexLists = Field(
        default={},
        description="Features, each with its hexes. A hex may have several, and with none it is open ground.",
    )
    hexsides: _SideLists = Field(
        default={},
        description="Features, each with its hexsides.",
    )
    two_sided: Names = Field(
        default=[],
        description="Hexside features, such as a hedge, that belong to both of their hexes equally. This "
        "matters only when the map is read without a ruleset.",
    )
    regions: _HexLists = Field(default={}, description="Names, each with its hexes.")
    numbers: dict[str, _Numbers] = Field(
        default={},
        description="Whole numbers on hexes, given by label or as a line for each row. Any other hex has 0.",
    )
    pictures: list[Picture] = Field(
        default=[], description="The map drawn in text. Pictures and lists add up."
    )
    image: ImageTable | None = Field(default=None, description="The picture that the map was traced from.")
    encoding: Encoding | None = Field(
        default=None,
        description="The encoding of its spreadsheets, if that is neither UTF-8 nor the scenario's.",
    )
    meta: dict[str, Any] = Field(default={}, description="Anything else, such as credits.")


_GEOMETRY = ("grid", "shifted", "columns", "rows", "labels")


def usable_part(table: object, report: Report) -> MapTable | None:
    """The table without its faulty parts, which go in the report; None if its geometry is faulty."""
    whole = parse(MapTable, table, report, ScenarioTable.model_fields if report.prefix else ())
    if whole is not None or not isinstance(table, dict):
        return whole
    kept = {key: table[key] for key in _GEOMETRY if key in table}
    if not _is_valid(kept):
        return None
    for key in (MapTable.model_fields.keys() & table.keys()) - kept.keys():
        value, size = table[key], {"columns": 1, "rows": 1}
        if isinstance(value, dict) and key != "image":
            value = {name: item for name, item in value.items() if _is_valid(size | {key: {name: item}})}
        if _is_valid(size | {key: value}):
            kept[key] = value
    return MapTable.model_validate(kept)


def _is_valid(table: dict[str, Any]) -> bool:
    try:
        MapTable.model_validate(table)
    except ValueError:
        return False
    return True
