"""`list` and `chart`: what comes with hexsim."""

import tomllib
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.common import JsonOption, print_json, print_table, say

if TYPE_CHECKING:
    from sim.formats.bundled import BundledKind


def register(app: typer.Typer) -> None:
    app.command("list")(list_bundled)
    app.command("chart")(chart)


def list_bundled(as_json: JsonOption = False) -> None:
    """The bundled scenarios, maps and rulesets, and the agents."""
    from sim.agents.registry import known_agents
    from sim.cli.answers.maps import map_size

    found = {
        "scenarios": _bundled("scenario", "rules", "sides", "turns", "description"),
        "maps": _bundled("map", "grid", "columns", "rows"),
        "rulesets": _bundled("ruleset", "description"),
        "agents": [{"name": name, "description": words} for name, words in sorted(known_agents().items())],
    }
    if as_json:
        print_json(found)
        return
    rows = [(s["name"], s["rules"], s["turns"], ", ".join(s["sides"])) for s in found["scenarios"]]
    print_table(("Scenario", "Ruleset", "Turns", "Sides"), rows, right={"Turns"})
    say()
    print_table(
        ("Map", "Size"), [(m["name"], map_size(m["columns"], m["rows"], m["grid"])) for m in found["maps"]]
    )
    for heading, key in (("Ruleset", "rulesets"), ("Agent", "agents")):
        say()
        print_table((heading, "What it is"), [(each["name"], each["description"]) for each in found[key]])


def _bundled(kind: "BundledKind", *keys: str) -> list[dict[str, Any]]:
    from sim.formats.bundled import bundled_names, locate

    documents = {name: tomllib.loads(locate(kind, name).read_text("utf-8")) for name in bundled_names(kind)}
    return [{"name": name} | {key: found.get(key, "") for key in keys} for name, found in documents.items()]


def chart(
    ruleset: Annotated[str, typer.Argument(metavar="RULESET", help="A bundled ruleset or a file.")],
    as_json: JsonOption = False,
) -> None:
    """A ruleset's charts, as Markdown."""
    from sim.formats.rulesetfile import read_rules
    from sim.rules.chart import chart_markdown

    rules = read_rules(ruleset)
    markdown = chart_markdown(rules)
    if as_json:
        print_json({"name": rules.data.name, "markdown": markdown})
    else:
        say(markdown.rstrip("\n"))
