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

    source: str | None = Field(None, description="The name of one of the recipe's `sources`.")
    where: dict[str, Values] = Field(
        {}, description='Properties that a shape must have, as in `{ name = ["Don", "Volga"] }`.'
    )
    unless: dict[str, Values] = Field({}, description="Properties that rule a shape out.")
    at_least: dict[str, Finite] = Field(
        {}, description="The lowest values of properties, as in `{ pop_max = 500000 }`."
    )
    at_most: dict[str, Finite] = Field({}, description="The highest values of properties.")

    @model_validator(mode="after")
    def _filters_have_a_source(self) -> Self:
        if self.source is None and (self.where or self.unless or self.at_least or self.at_most):
            raise ValueError("where, unless, at_least and at_most need a source")
        return self


class Area(Selection):
    """The selected features and `polygons` together, cut down to `within`."""

    polygons: list[Ring] = Field(
        [], description="For an area, rings of points that are added to the selection."
    )
    within: Ring | None = Field(None, description="For an area, one ring to which all the rest is cut.")

    @property
    def is_given(self) -> bool:
        return bool(self.source or self.polygons or self.within)


class Water(Area):
    feature: Name = Field(description="The feature that water hexes get.")
    outside: bool = Field(False, description="The area is the land, and everything else is water.")
    cover: Share = Field(0.5, description="The share of a hex that must be water.")
    coast: Name | None = Field(
        None, description="The feature for land hexes that touch this water or hold some of it."
    )
    coast_cover: Share = Field(0.05, description="The share of water that makes a hex coast.")
    hexside: Name | None = Field(
        None,
        description="The feature for a hexside where this water separates two land hexes. A hex that has "
        "both shores of a strait counts as the larger shore.",
    )
    waterway: Name | None = Field(
        None,
        description="The feature for hexsides that water crosses between two coast hexes, where ships "
        "would otherwise be stopped.",
    )
    isthmus: Name | None = Field(
        None,
        description="The feature for hexsides that ships would otherwise cross, although the two hexes' "
        "waters do not meet.",
    )
    land_at: list[Spot] = Field([], description="Points whose hexes are land, whatever their cover.")
    water_at: list[Spot] = Field([], description="Points whose hexes are water.")

    @model_validator(mode="after")
    def _channels_have_a_coast(self) -> Self:
        if (self.waterway or self.isthmus) and self.coast is None:
            raise ValueError(
                "waterway and isthmus need coast, the feature of the hexes that they lie between"
            )
        return self


class Places(Selection):
    features: Names = Field(
        [], description="The features of each place's hex. With none, a place is only a name."
    )
    name_key: str = Field("name", description="The property that holds a shape's name.")
    beside: str | None = Field(None, description="A water feature that the hex must touch.")
    at: dict[Name, Spot] = Field(
        {},
        description="Names, each with its point or its name in the selection. Without this, every "
        "selected shape becomes a place.",
    )


class Terrain(Area):
    feature: Name | None = Field(
        None, description="The feature that its hexes get. With none, they stay clear."
    )
    at: list[Spot] = Field(
        [], description="Points whose hexes fit whatever their height. With no area, only these fit."
    )
    cover: Share = Field(0.5, description="The share of a hex's land that must be in the area.")
    min_height: Finite | None = Field(None, description="The least mean height of its land, in metres.")
    max_height: Finite | None = Field(None, description="The greatest mean height.")
    min_relief: Finite | None = Field(
        None,
        description="The least relief, which is a hex's highest point less its lowest, averaged half and "
        "half with its neighbours'. It tells a range from a plateau, and grows with hex size.",
    )
    max_relief: Finite | None = Field(None, description="The greatest relief.")
    beside: str | None = Field(None, description="A water feature that the hex must touch.")
    spare_places: bool = Field(False, description="Hexes with a place do not fit.")
    overlay: bool = Field(False, description="The feature is added to whatever else the hex has.")


class River(Selection):
    feature: Name = Field(description="The feature of its hexsides.")
    name: str = Field("", description="A note for the recipe's reader.")
    through: Line | None = Field(
        None, description="Points from source to mouth. With a selection, they extend it to the mouth."
    )
    each: str | None = Field(
        None, description='A property, such as "name", each value of which makes a river of its own.'
    )

    @model_validator(mode="after")
    def _has_a_course(self) -> Self:
        if self.source is None and self.through is None:
            raise ValueError("give a source, or the points that the river runs through")
        if self.each and self.through:
            raise ValueError("through belongs to one river, so it cannot go with each")
        return self


class Walls(Record):
    feature: Name = Field(description="The feature of its hexsides.")
    lines: dict[str, Line] = Field(description="Names, each with the points that a wall runs through.")
    gate: Name | None = Field(None, description="The feature of a gate.")
    gates: list[Spot] = Field([], description="Points whose nearest wall hexside becomes a gate.")

    @model_validator(mode="after")
    def _gates_have_a_feature(self) -> Self:
        if self.gates and self.gate is None:
            raise ValueError("gates need gate, the hexside feature that they become")
        return self


class Hexsides(Record):
    features: Names = Field(description="The features to put on the hexsides.")
    between: list[Annotated[list[Spot], Field(min_length=2, max_length=2)]] = Field(
        [], description="Pairs of points, for the hexside between each pair."
    )
    around: list[Spot] = Field([], description="Points, for the hexsides around their hexes.")
    polygons: list[Ring] = Field([], description="Rings of points, for the land hexsides inside them.")
    one_sided: bool = Field(
        False, description="The features belong to a pair's first hex, or to the hex surrounded."
    )


class Routes(Record):
    feature: Name = Field(description="The feature of its hexsides.")
    lines: dict[str, Line] = Field(description="Names, each with the points that a route runs through.")
    costs: dict[str, Cost] = Field({}, description="Features, each with what it adds to a step's cost of 1.")
    never: Names = Field([], description="Features that a route never enters.")
    crossings: dict[str, Name] = Field(
        {},
        description="Hexside features, each with the one added where a route crosses it, as in `{ creek = "
        '"bridge" }`.',
    )


class Region(Area):
    edge: Edge | None = Field(None, description="Keep only the hexes along this edge of the map.")
    bounded_by: Names = Field(
        [],
        description="Names of `lines` in `routes` that bound the region. It keeps only the hexes that can "
        "be reached from `seed` without stepping on them.",
    )
    seed: Spot | None = Field(None, description="A point inside the region, for `bounded_by`.")

    @model_validator(mode="after")
    def _bounds_have_a_seed(self) -> Self:
        if bool(self.bounded_by) != (self.seed is not None):
            raise ValueError("bounded_by and seed go together")
        return self


class Regions(Record):
    """Regions that share no hex. Where their areas overlap, the first listed has the ground."""

    areas: dict[Name, Region] = Field(
        min_length=1,
        description="Names, each with its area, where `{}` is everywhere. Where areas overlap, the first "
        "has the ground.",
    )
    border: Name | None = Field(None, description="The hexside feature for the regions' boundaries.")
    fill: bool = Field(False, description="Unclaimed hexes go to the nearest region.")
    water: bool = Field(False, description="Water hexes are included.")


class Recipe(Record):
    format: Literal[1]
    name: str = Field("", description="The map's title.")
    data: str = Field(
        ".", description="The folder of data files, from the recipe's own. `--data` overrides it."
    )
    meta: dict[str, Any] = Field(
        {},
        description="Anything to copy to the map's `meta`, which also gets `hex_km` and the sources' "
        "`credits`.",
    )
    window: Window = Field(
        description="The limits `west`, `east`, `south` and `north`, in degrees, and `hex_km` from centre "
        "to centre. It takes `grid` and `shifted` as a map does."
    )
    sources: dict[str, Source] = Field(
        {}, description="Names, each with a GeoJSON `file` in WGS 84 and its `credit`."
    )
    elevation: Source | None = Field(
        None,
        description="A `file` and its `credit`. It is a `.npy` array of metres with north first, beside a "
        "`.json` of the same name that gives the first sample's `north_lat` and `west_lon`, "
        "and `step_deg`.",
    )
    water: list[Water] = []
    places: list[Places] = []
    terrain: list[Terrain] = []
    rivers: list[River] = []
    walls: list[Walls] = []
    hexsides: list[Hexsides] = []
    routes: list[Routes] = []
    regions: list[Regions] = []
