"""The recipe file's schema."""

# ruff: noqa: RUF012 (pydantic copies defaults)

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from sim.core.schema import Names, Record, as_list
from sim.grid.geometry import Kind, Shifted

Point = str | tuple[float, float]
"""A place's name, or longitude and latitude."""


def _point(value: object) -> Point:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and len(value) == 2 and all(type(part) in (int, float) for part in value):
        if not (-180 <= value[0] <= 360 and -90 <= value[1] <= 90):
            raise ValueError(f"{value} is not on the globe: give [longitude, latitude] in degrees")
        return float(value[0]), float(value[1])
    raise ValueError(f"should be a place's name or [longitude, latitude], but is {repr(value)[:60]}")


Spot = Annotated[Point, PlainValidator(_point)]
Line = Annotated[list[Spot], Field(min_length=2)]
Ring = Annotated[list[Spot], Field(min_length=3)]
Edge = Literal["north", "east", "south", "west"]
Name = Annotated[str, Field(min_length=1)]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Share = Annotated[float, Field(gt=0, le=1)]
Cost = Annotated[float, Field(ge=0, le=1e6)]
Values = Annotated[list[str | int | float], BeforeValidator(as_list)]


class Window(Record):
    west: float = Field(ge=-180, le=180)
    east: float = Field(ge=-180, le=360)
    south: float = Field(ge=-90, le=90)
    north: float = Field(ge=-90, le=90)
    hex_km: float = Field(ge=0.001, le=2000)
    grid: Kind = "flat"
    shifted: Shifted = "even"

    @model_validator(mode="after")
    def _is_a_window(self) -> Self:
        if self.south >= self.north:
            raise ValueError("south should be less than north")
        if self.west >= self.east:
            raise ValueError("west should be less than east; across the date line, write 170 W as 190")
        if self.east - self.west > 150 or self.north - self.south > 120:
            raise ValueError("may span at most 150 degrees of longitude and 120 of latitude")
        return self


class Source(Record):
    file: Name
    credit: str = ""


class Selection(Record):
    """Some of a GeoJSON source's features, picked by their properties."""

    source: str | None = None
    where: dict[str, Values] = {}
    unless: dict[str, Values] = {}
    at_least: dict[str, Finite] = {}
    at_most: dict[str, Finite] = {}

    @model_validator(mode="after")
    def _filters_have_a_source(self) -> Self:
        if self.source is None and (self.where or self.unless or self.at_least or self.at_most):
            raise ValueError("where, unless, at_least and at_most need a source")
        return self


class Area(Selection):
    """The selected features and `polygons` together, cut down to `within`."""

    polygons: list[Ring] = []
    within: Ring | None = None

    @property
    def is_given(self) -> bool:
        return bool(self.source or self.polygons or self.within)


class Water(Area):
    feature: Name
    outside: bool = False
    cover: Share = 0.5
    coast: Name | None = None
    coast_cover: Share = 0.05
    hexside: Name | None = None
    waterway: Name | None = None
    isthmus: Name | None = None
    land_at: list[Spot] = []
    water_at: list[Spot] = []

    @model_validator(mode="after")
    def _channels_have_a_coast(self) -> Self:
        if (self.waterway or self.isthmus) and self.coast is None:
            raise ValueError(
                "waterway and isthmus need coast, the feature of the hexes that they lie between"
            )
        return self


class Places(Selection):
    features: Names = []
    name_key: str = "name"
    beside: str | None = None
    at: dict[Name, Spot] = {}


class Terrain(Area):
    feature: Name | None = None
    at: list[Spot] = []
    cover: Share = 0.5
    min_height: Finite | None = None
    max_height: Finite | None = None
    min_relief: Finite | None = None
    max_relief: Finite | None = None
    beside: str | None = None
    spare_places: bool = False
    overlay: bool = False


class River(Selection):
    feature: Name
    name: str = ""
    through: Line | None = None
    each: str | None = None

    @model_validator(mode="after")
    def _has_a_course(self) -> Self:
        if self.source is None and self.through is None:
            raise ValueError("give a source, or the points that the river runs through")
        if self.each and self.through:
            raise ValueError("through belongs to one river, so it cannot go with each")
        return self


class Walls(Record):
    feature: Name
    lines: dict[str, Line]
    gate: Name | None = None
    gates: list[Spot] = []

    @model_validator(mode="after")
    def _gates_have_a_feature(self) -> Self:
        if self.gates and self.gate is None:
            raise ValueError("gates need gate, the hexside feature that they become")
        return self


class Hexsides(Record):
    features: Names
    between: list[Annotated[list[Spot], Field(min_length=2, max_length=2)]] = []
    around: list[Spot] = []
    polygons: list[Ring] = []
    one_sided: bool = False


class Routes(Record):
    feature: Name
    lines: dict[str, Line]
    costs: dict[str, Cost] = {}
    never: Names = []
    crossings: dict[str, Name] = {}


class Region(Area):
    edge: Edge | None = None
    bounded_by: Names = []
    seed: Spot | None = None

    @model_validator(mode="after")
    def _bounds_have_a_seed(self) -> Self:
        if bool(self.bounded_by) != (self.seed is not None):
            raise ValueError("bounded_by and seed go together")
        return self


class Regions(Record):
    """Regions that share no hex. Where their areas overlap, the first listed has the ground."""

    areas: dict[Name, Region] = Field(min_length=1)
    border: Name | None = None
    fill: bool = False
    water: bool = False


class Recipe(Record):
    format: Literal[1]
    name: str = ""
    data: str = "."
    meta: dict[str, Any] = {}
    window: Window
    sources: dict[str, Source] = {}
    elevation: Source | None = None
    water: list[Water] = []
    places: list[Places] = []
    terrain: list[Terrain] = []
    rivers: list[River] = []
    walls: list[Walls] = []
    hexsides: list[Hexsides] = []
    routes: list[Routes] = []
    regions: list[Regions] = []
