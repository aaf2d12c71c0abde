"""`hexsim bench`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.common import JsonOption, print_json, print_table, progress, say, tell

if TYPE_CHECKING:
    from sim.bench.movement import Comparison
    from sim.bench.movingai import MovingAiResult

_MISSES_SHOWN = 10


def register(app: typer.Typer) -> None:
    bench = typer.Typer(
        help="Time hexsim beside other libraries.", no_args_is_help=True, rich_markup_mode=None
    )
    bench.command("movement")(movement)
    bench.command("movingai")(movingai)
    app.add_typer(bench, name="bench")


def movement(
    sizes: Annotated[
        list[int] | None,
        typer.Option(
            "--size", metavar="N", help="A generated map of N by N hexes. Default: 64, 256 and 1024."
        ),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, help="About how long to time each rival at each task.")
    ] = 1.0,
    as_json: JsonOption = False,
) -> None:
    """Time reach, distances, routes, supply and play against each installed peer (a few minutes)."""
    from sim.bench.contests import Disagreement
    from sim.bench.movement import DEFAULT_SIZES, run_movement

    try:
        result = run_movement(sizes or DEFAULT_SIZES, seconds, lambda stage: tell(f"timing: {stage}"))
    except Disagreement as error:
        tell(f"error: {error}")
        raise typer.Exit(1) from None
    if result.missing_peers:
        missing = ", ".join(result.missing_peers)
        tell(f'not installed: {missing}; in hexsim\'s folder, run pip install ".[peers]"')
    if as_json:
        print_json(result)
        return
    say(f"{result.machine}; {', '.join(f'{name} {version}' for name, version in result.versions.items())}")
    say("Every peer's answers agree with hexsim's. The ratio is the peer's time over hexsim's.\n")
    headings = ["work", "map", "hexsim", "peer's", "ratio", "peer"]
    print_table(headings, map(_row, result.comparisons), right=headings[2:5])
    say()
    figures = [(f"{figure.value:.3g} {figure.unit}", figure.measure) for figure in result.scaling]
    print_table(["figure", "measure"], figures, right=["figure"])


def _row(row: "Comparison") -> list[str]:
    ours = [row.work, row.map + "²" * row.map.isdigit(), _duration(row.seconds)]
    if row.peer_seconds is None or row.ratio is None:
        return [*ours, "", "", ""]
    ratio = f"{row.ratio:,.{1 if row.ratio >= 3 else 2}f}×"
    return [*ours, _duration(row.peer_seconds), ratio, f"{row.peer}, {row.method}"]


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def movingai(
    file: Annotated[Path, typer.Argument(metavar="FILE.scen", help="Its .map must be beside it.")],
    as_json: JsonOption = False,
) -> None:
    """Check each route of a Moving AI Lab benchmark against its published length. Exits 1 on a miss."""
    from sim.bench.movingai import run_queries

    with ExitStack() as stack:
        bars: list[Any] = []

        def show(done: int, total: int) -> None:
            if not bars:
                bars.append(stack.enter_context(progress("queries", total)))
            bars[0](done)

        result = run_queries(file, show)
    if as_json:
        print_json(result)
    else:
        _print_queries(result)
    if result.misses:
        tell(f"error: {len(result.misses):,} of {result.queries:,} queries missed their published length")
        raise typer.Exit(1)


def _print_queries(result: "MovingAiResult") -> None:
    from sim.bench.movingai import TOLERANCE

    say(f"{result.matched:,} of {result.queries:,} queries match their published length within {TOLERANCE}.")
    each = _duration(result.seconds / result.queries)
    say(f"Searching took {_duration(result.seconds)}, or {each} a query.")
    for miss in result.misses[:_MISSES_SHOWN]:
        found = "no way" if miss.found is None else miss.found
        say(f"  query {miss.query}: published {miss.published}, found {found}")
