"""The keys of a ruleset file that are gone once it is read: what it extends, and its spreadsheets."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from sim.core.schema import Names, Record


class ChartTable(Record):
    """A terrain effects chart in a spreadsheet, and how to read it."""

    sheet: str = Field(description="The spreadsheet's path, from this file's folder.")
    columns: dict[str, str] = Field(
        default_factory=dict, description='Headings, each with the one to read in its place, or "notes".'
    )
    replaces: dict[str, Names] = Field(
        default_factory=dict, description="Features, each with those whose rows do not count where it lies."
    )
    costs: Literal["highest", "sum"] = Field("highest", description="For a hex with several terrains.")
    effects: Literal["all", "best"] = Field(
        "all", description="Which count, of several shifts, die modifiers or defense multipliers."
    )
    across: Literal["all", "any"] = Field(
        "all", description="The attackers that must cross a hexside for it to affect the battle."
    )
    written: Names = Field(
        default_factory=list, description="The marks, or first words, of footnotes that need no more rules."
    )


def _sheet_alone(value: object) -> object:
    return {"sheet": value} if isinstance(value, str) else value


class Parts(Record):
    extends: str | None = Field(
        None, description="The ruleset that this one changes: a bundled name or a path."
    )
    remove: Names = Field(default_factory=list, description="The ids of inherited rules to drop.")
    chart: (
        Annotated[ChartTable, BeforeValidator(_sheet_alone, json_schema_input_type=ChartTable | str)] | None
    ) = Field(None, description="A terrain effects chart: a spreadsheet's path, or a table with `sheet`.")
