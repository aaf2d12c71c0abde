"""A ruleset's `[generator]` table: which of its features play each role on a generated map."""

from pydantic import Field, model_validator

from sim.core.numbers import LARGEST
from sim.core.schema import Names, Record


class SettlementNumber(Record):
    """A number that every settlement carries; better sites get higher ones."""

    name: str = Field(description="The name of the number.")
    least: int = Field(1, ge=0, le=LARGEST, description="Its value on the poorest settlements.")
    most: int = Field(ge=0, le=LARGEST, description="Its value on the richest.")

    @model_validator(mode="after")
    def _check_order(self) -> "SettlementNumber":
        if self.most < self.least:
            raise ValueError(f"most ({self.most}) must not be below least ({self.least})")
        return self


class Palette(Record):
    """Every role is optional: a generated map leaves out what the palette does not name."""

    water: str | None = Field(None, description="The sea. Without it the whole map is land.")
    inland_water: str | None = Field(
        None, description="Lakes. Without this there are fewer, and they are `water`."
    )
    heights: Names = Field([], description="High ground, from low to high.")
    wooded: str | None = Field(None, description="Moist ground.")
    wet: str | None = Field(None, description="The wettest of the low, flat ground.")
    arid: str | None = Field(None, description="The driest ground.")
    shore: str | None = Field(None, description="Stretches of low, open coast.")
    settlements: Names = Field(
        [],
        description="Settlements, from large to small. Each kind is three times as common as the one before.",
    )
    start: str | None = Field(None, description="The settlement where a side starts, if not the largest.")
    harbour: str | None = Field(None, description="Added to settlements on the coast.")
    settlement_number: SettlementNumber | None = Field(
        None,
        description='A number on every settlement, as in `{ name = "production", least = 1, most = 8 }`. '
        "The starts get the most.",
    )
    watercourse_hexsides: Names = Field([], description="Watercourses along hexsides, from small to large.")
    watercourse_hexes: str | None = Field(None, description="Instead, watercourses that fill hexes.")
    links: Names = Field(
        [],
        description="Hexside features that join settlements. The first joins them all, the second the "
        "largest fifth, and so on.",
    )
    links_avoid: Names = Field([], description="Hex features that links never enter, besides water.")
    one_feature_a_hex: bool = Field(
        False,
        description="A watercourse or a settlement replaces the ground, and a harbour replaces any "
        "settlement but a start.",
    )

    @model_validator(mode="after")
    def _check_roles(self) -> "Palette":
        if self.watercourse_hexes and self.watercourse_hexsides:
            raise ValueError("give watercourse_hexes or watercourse_hexsides, not both")
        return self

    def hex_features(self) -> set[str]:
        waters = (self.water, self.inland_water, self.watercourse_hexes)
        ground = (*self.heights, self.wooded, self.wet, self.arid, self.shore)
        built = (*self.settlements, self.start, self.harbour)
        return {name for name in (*waters, *ground, *built, *self.links_avoid) if name is not None}

    def hexside_features(self) -> set[str]:
        return {*self.watercourse_hexsides, *self.links}

    def number_names(self) -> set[str]:
        return {self.settlement_number.name} if self.settlement_number else set()
