"""The keys of a ruleset file that are gone once it is read: what it extends, and its spreadsheets."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from sim.core.schema import Names, Record


class ChartTable(Record):
    """A terrain effects chart in a spreadsheet, and how to read it."""

    sheet: str = Field(description="The spreadsheet's path, from the ruleset's folder.")
    columns: dict[str, str] = Field(
        default_factory=dict, description='Your headings, each with the one to read instead, or "notes".'
    )
    replaces: dict[str, Names] = Field(
        default_factory=dict, description="Features, each with those that are ignored wherever it lies."
    )
    costs: Literal["highest", "sum"] = Field(
        "highest",
        description="Whether a hex with several terrains costs the `highest` of them, or their `sum`.",
    )
    effects: Literal["all", "best"] = Field(
        "all",
        description="Whether `all` the shifts, die modifiers and defense multipliers in a battle count, "
        "or only the defender's `best` of each kind.",
    )
    across: Literal["all", "any"] = Field(
        "all",
        description="Whether a hexside affects a battle if `all` the attackers cross it, or if `any` does.",
    )
    written: Names = Field(
        default_factory=list,
        description="The footnotes whose rules you have written, each given by its mark or its first words.",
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
