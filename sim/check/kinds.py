"""Telling the kinds of file apart."""

import os
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.bundled import BundledKind, bundled_names, locate
from sim.formats.mapfile import MapTable
from sim.formats.rulesetfile.schema import Parts
from sim.rules.schema import Ruleset
from sim.scenario.schema import ScenarioTable

Kind = Literal["scenario", "ruleset", "map", "recipe", "legend"]
KINDS: tuple[Kind, ...] = typing.get_args(Kind)

_SHARED_KEYS = frozenset({"format", "name", "description", "meta", "encoding"})
_SHEET = "a spreadsheet is checked through the ruleset, map or scenario that names it"
_CHECKED_ELSEWHERE = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"), _SHEET),
    **dict.fromkeys((".tmx", ".tmj", ".json", ".map"), "such a map is checked by `hexsim map import`"),
    ".jsonl": "a log is checked by `hexsim replay`",
}


def model_of(kind: Kind) -> type[BaseModel]:
    from sim.formats.foreign.legend import LegendFile
    from sim.mapmaking.geography.recipe import Recipe

    models: dict[Kind, type[BaseModel]] = {
        "scenario": ScenarioTable,
        "ruleset": Ruleset,
        "map": MapTable,
        "recipe": Recipe,
        "legend": LegendFile,
    }
    return models[kind]


def find_file(source: str | os.PathLike[str]) -> Path:
    """A name that a scenario and a map share means the scenario, which checks both."""
    path = Path(source)
    if cause := _CHECKED_ELSEWHERE.get(path.suffix.lower()):
        raise InputError.of(cause, source)
    if not isinstance(source, str) or path.suffix or path.name != source:
        return path
    names = {name: kind for kind in reversed(typing.get_args(BundledKind)) for name in bundled_names(kind)}
    if source in names:
        return locate(names[source], source)
    if not os.path.isfile(source):  # noqa: PTH113 (never raises)
        cause = unknown("scenario, map or ruleset", source, names)
        raise InputError.of(f"{cause} For a file of your own, give its path and suffix.")
    return path


def kind_of(document: Mapping[str, Any], path: Path) -> Kind:
    """The kind that has most of the document's keys, counting those that it needs twice."""

    def likeness(kind: Kind) -> int:
        fields = model_of(kind).model_fields | (Parts.model_fields if kind == "ruleset" else {})
        return sum(1 + fields[key].is_required() for key in (fields.keys() & document.keys()) - _SHARED_KEYS)

    kind = max(KINDS, key=likeness)
    if not likeness(kind):
        raise InputError.of(
            "this is no scenario (which has `rules`, `map` and `sides`), ruleset (`types` or `extends`) "
            "or map (`columns` and `rows`)",
            path,
        )
    return kind
