"""`hexsim schema`."""

from typing import Annotated

import typer

from sim.cli.common import JsonOption, print_json
from sim.core.errors import InputError
from sim.core.hints import unknown

KindArgument = Annotated[
    str, typer.Argument(metavar="KIND", help="scenario, ruleset, map, recipe or legend.")
]


def register(app: typer.Typer) -> None:
    app.command("schema")(schema)


def schema(kind: KindArgument, as_json: JsonOption = True) -> None:
    """Print the JSON Schema of a kind of file, for an editor."""
    from sim.check.kinds import KINDS
    from sim.check.schemas import json_schema

    if kind not in KINDS:
        raise InputError.of(unknown("kind", kind, KINDS))
    print_json(json_schema(kind))
