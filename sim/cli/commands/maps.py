"""`map build`, `generate`, `import`, `export` and `graph`."""

import re
import tomllib
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.common import JsonOption, SeedOption, check_outputs, print_json, say, wrapped
from sim.cli.saving import MapOut, save_map
from sim.cli.tracing import BoardOption, fit, is_module, module_board, save_untraced, suggest, trace
from sim.core.atomic import write_atomically
from sim.core.errors import InputError

_DEFAULT_RULES = tomllib.loads(files("sim.cli").joinpath("defaults.toml").read_text("utf-8"))[
    "generator_rules"
]


class GridKind(StrEnum):
    FLAT = "flat"
    POINTY = "pointy"
    SQUARE = "square"


class Shifted(StrEnum):
    EVEN = "even"
    ODD = "odd"


def register(app: typer.Typer) -> None:
    maps = typer.Typer(help="Build, generate, import, trace and export maps.", no_args_is_help=True)
    maps.command("build")(build)
    maps.command("generate")(generate)
    maps.command("import")(import_)
    maps.command("fit")(fit)
    maps.command("suggest")(suggest)
    maps.command("trace")(trace)
    maps.command("export")(export)
    maps.command("graph")(graph)
    app.add_typer(maps, name="map")


def build(
    recipe: Annotated[Path, typer.Argument(metavar="RECIPE", help="A recipe file.")],
    out: MapOut,
    data: Annotated[
        Path | None,
        typer.Option(
            "--data", metavar="FOLDER", help="Where the data files are, if not where the recipe says."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Build a map of a real place from GeoJSON and elevations."""
    check_outputs(out, inputs=[recipe], suffixes=[".toml"])
    from sim.mapmaking.geography import build_map

    save_map(build_map(recipe, data), out, as_json)


def generate(
    out: MapOut,
    rules: Annotated[
        str,
        typer.Option("--rules", metavar="RULESET", help="Whose features to use: a bundled name or a file."),
    ] = _DEFAULT_RULES,
    size: Annotated[
        str, typer.Option("--size", metavar="COLUMNSxROWS", help="Or one number for both.")
    ] = "40x30",
    grid: Annotated[
        GridKind, typer.Option("--grid", help="Hexes either way up, or squares.")
    ] = GridKind.FLAT,
    shifted: Annotated[
        Shifted, typer.Option("--shifted", help="Which columns sit lower, or rows to the right.")
    ] = Shifted.EVEN,
    seed: SeedOption = 0,
    sides: Annotated[int, typer.Option("--sides", metavar="N", help="How many fair starts: 2 to 4.")] = 2,
    land: Annotated[
        float | None,
        typer.Option(
            "--land", metavar="SHARE", help="How much is land, up to 1. Default: 0.65; islands 0.38."
        ),
    ] = None,
    islands: Annotated[bool, typer.Option("--islands", help="An archipelago, not one continent.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Generate a map from a seed."""
    check_outputs(out, inputs=[rules], suffixes=[".toml"])
    columns, rows = _columns_and_rows(size)
    from sim.formats.rulesetfile import read_rules
    from sim.mapmaking.generator import generate_map

    palette = read_rules(rules).data.generator
    if palette is None:
        raise InputError.of(
            "the ruleset needs this table, to say which feature plays each role", rules, "generator"
        )
    board = generate_map(
        palette,
        columns=columns,
        rows=rows,
        grid=grid.value,
        shifted=shifted.value,
        seed=seed,
        sides=sides,
        land=land,
        islands=islands,
    )
    save_map(board, out, as_json)


def _columns_and_rows(size: str) -> tuple[int, int]:
    given = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×*,]\s*(\d{1,9})\s*)?", size)
    if not given:
        raise InputError.of(f"should be columns by rows, such as 40x30, but is {size[:60]!r}", place="--size")
    return int(given[1]), int(given[2] or given[1])


def import_(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A VASSAL module, or a Tiled, Wesnoth or Moving AI map.")
    ],
    out: MapOut,
    legend: Annotated[
        Path | None,
        typer.Option(
            "--legend", metavar="FILE", help="Each tile's terrain. Without it, one is drafted to edit."
        ),
    ] = None,
    board: BoardOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import a map from VASSAL, Tiled, Battle for Wesnoth or Moving AI."""
    check_outputs(out, inputs=filter(None, (file, legend)), suffixes=[".toml"])
    from sim.formats.foreign import import_map

    if is_module(file):
        if legend:
            raise InputError.of("a VASSAL module holds no terrain, so it takes no legend", file, "--legend")
        save_untraced(module_board(file, out, board), out, as_json)
        return
    if board is not None:
        raise InputError.of("only a VASSAL module has boards to choose from", file, "--board")
    imported = import_map(file, legend)
    if imported.legend_text is None:
        save_map(imported.board, out, as_json, legend=None)
        return
    draft = out.with_suffix(".legend.toml")
    if not draft.exists():
        write_atomically(draft, imported.legend_text)
    save_map(imported.board, out, as_json, legend=draft)
    if as_json:
        return
    if draft.is_file() and draft.read_bytes() == imported.legend_text.encode():
        advice = f"To rename them, edit {draft} and import again with --legend {draft}"
    else:
        advice = (
            f"{draft} was already there, and is neither changed nor used; to use it, add --legend {draft}"
        )
    say(wrapped(f"The map keeps the source's names. {advice}"))


def export(
    source: Annotated[
        str, typer.Argument(metavar="MAP", help="A map or a scenario: a bundled name or a file.")
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The Tiled map: .tmx, .tmj or .json.")],
    as_json: JsonOption = False,
) -> None:
    """Export a map to Tiled, to edit it there."""
    check_outputs(out, inputs=[source], suffixes=[".tmx", ".tmj", ".json"])
    from sim.board import Board
    from sim.cli.sources import argument, open_game_or_map
    from sim.draw import Scene
    from sim.draw.swatches import swatches
    from sim.formats.foreign import export_tiled
    from sim.game.questions import position_of

    found = open_game_or_map(source)
    if isinstance(found, Board):
        scene = Scene(found)
    else:
        scenario = position_of(found).scenario
        scene = Scene(scenario.board, looks=scenario.rules.data.looks)
    with argument(source, ""):
        picture = export_tiled(scene.board, out, *swatches(scene))
    if as_json:
        print_json({"out": out, "tiles": picture})
    else:
        say(f"Wrote {out} and its tiles, {picture}")


def graph(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A bundled scenario, a file or a log.")],
    unit: Annotated[str, typer.Argument(metavar="UNIT", help="The unit whose costs the edges have.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The graph, as .graphml or .xml.")],
    as_json: JsonOption = False,
) -> None:
    """Write a unit's movement graph as GraphML."""
    check_outputs(out, inputs=[scenario], suffixes=[".graphml", ".xml"])
    from sim.cli.sources import open_game, view_of_unit
    from sim.formats.foreign import write_graphml

    steps = view_of_unit(open_game(scenario), scenario, unit).graph(unit)
    write_graphml(steps, out)
    if as_json:
        print_json({"out": out, "nodes": len(steps), "edges": steps.number_of_edges()})
    else:
        say(f"Wrote {out}: {len(steps):,} hexes and {steps.number_of_edges():,} steps")
