"""`hexsim check`."""

from typing import Annotated

import typer

from sim.cli.common import JsonOption, print_json, say, tell

FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="A map, a ruleset or a scenario: a file or a bundled name.")
]
RulesOption = Annotated[
    str | None, typer.Option("--rules", metavar="RULESET", help="The ruleset to check a bare map against.")
]


def register(app: typer.Typer) -> None:
    app.command("check")(check)


def check(file: FileArgument, rules: RulesOption = None, as_json: JsonOption = False) -> None:
    """List every error in a map, ruleset or scenario, and what looks like a slip."""
    from sim.check.checking import check_file

    findings = check_file(file, rules)
    for level, problems in (("error", findings.errors), ("warning", findings.warnings)):
        for problem in problems:
            tell(f"{level}: {problem}")
    if as_json:
        print_json(findings)
    else:
        counts = f"{_count(len(findings.errors), 'error')}, {_count(len(findings.warnings), 'warning')}"
        say(f"{file}: {f'a {findings.kind} with ' if findings.kind else ''}{counts}")
    if findings.errors:
        raise typer.Exit(2)


def _count(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'s' * (number != 1)}"
