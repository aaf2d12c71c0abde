"""JSON Schemas of the files, made from the models that read them."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from sim.check.kinds import Kind, model_of
from sim.core.schema import as_list
from sim.draw import Looks
from sim.formats.mapfile import MapTable
from sim.formats.rulesetfile.schema import Parts
from sim.formats.toml import FORMAT
from sim.rules.schema import Ruleset
from sim.scenario.schema import UnitTable

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_INSIDE: dict[Kind, tuple[type[BaseModel], ...]] = {
    "ruleset": (Parts, Looks),
    "scenario": (Ruleset, Parts, Looks, MapTable, UnitTable),
}


class _ForToml(GenerateJsonSchema):
    """TOML has no null, and a key's name is title enough."""

    def nullable_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> Schema:
        found = super().default_schema(schema)
        return {key: value for key, value in found.items() if key != "default" or value is not None}

    def function_before_schema(self, schema: Any) -> Schema:
        found = super().function_before_schema(schema)
        takes_one_item = schema["function"]["function"] is as_list and found.get("type") == "array"
        return {"anyOf": [found["items"], found]} if takes_one_item else found

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema(kind: Kind) -> Schema:
    """A schema checks keys and the kinds of their values. Names and labels are left to `hexsim check`."""
    model = model_of(kind)
    models = [(each, "validation") for each in (model, *_INSIDE.get(kind, ()))]
    definitions = models_json_schema(models, schema_generator=_ForToml)[1]["$defs"]  # type: ignore[arg-type]
    if "Ruleset" in definitions:
        _allow_parts(definitions)
    top = definitions.pop(model.__name__)
    if kind == "scenario":
        units = {"type": "array", "items": _reference("UnitTable")}
        for key, table in (
            ("rules", _reference("Ruleset")),
            ("map", _reference("MapTable")),
            ("units", units),
        ):
            top["properties"][key]["anyOf"] = [_TEXT, table]
    if kind == "legend":
        top["properties"]["tiles"]["additionalProperties"] = {"type": ["string", "array"], "items": _TEXT}
    top["properties"]["format"] = {"const": FORMAT, "description": "The version of the file format."}
    top["required"] = list(dict.fromkeys(["format", *top.get("required", [])]))
    return {"$schema": _ForToml.schema_dialect, **top, "title": f"hexsim {kind}", "$defs": definitions}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _allow_parts(definitions: dict[str, Schema]) -> None:
    """A ruleset file may name spreadsheets, and give only what it changes in another."""
    ruleset = definitions["Ruleset"]
    ruleset["properties"] |= definitions.pop("Parts")["properties"]
    ruleset["properties"]["looks"] = _reference("Looks") | {"description": "How features are drawn."}
    del ruleset["required"]
    ruleset["anyOf"] = [{"required": ["types"]}, {"required": ["extends"]}]
    sheet = _TEXT | {"description": "A spreadsheet that gives `columns` and `rows`."}
    definitions["ResultsTable"]["properties"]["sheet"] = sheet
    sections = {key["$ref"].rpartition("/")[2] for key in ruleset["properties"].values() if "$ref" in key}
    for name, definition in definitions.items():
        if name in sections:
            definition.pop("required", None)
        elif "row" in definition.get("properties", ()) and name != "LabelsTable" and "required" in definition:
            definition["anyOf"] = [{"required": definition.pop("required")}, {"required": ["id"]}]
