"""The options and the output that `batch`, `tournament` and `suite` share."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.common import print_table, progress, say, tell

if TYPE_CHECKING:
    from sim.study.faults import Fault
    from sim.study.running import Execution
    from sim.study.tables import Table

_FEWEST_GAMES_LOGGED = 100

WorkersOption = Annotated[
    int | None,
    typer.Option(
        "--workers", metavar="N", min=1, max=1024, help="Processes to play in. Default: one a core."
    ),
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster instead.")
]
TimeLimitOption = Annotated[
    float | None,
    typer.Option(
        "--time-limit", metavar="SECONDS", help="An agent that takes longer over a decision forfeits."
    ),
]
OutOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Keep a row a game in a .csv or .jsonl file, or resume it."),
]


def prepare_workers(scheduler: str | None) -> None:
    """Call this before importing the engine, which the workers' parent can then import at the same time."""
    if scheduler is None:
        from sim.study.local import start_fork_server

        start_fork_server()


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal. In a log, where a bar cannot be drawn, a line for each tenth of a long study."""
    tenths = {total * tenth // 10 for tenth in range(1, 11)}

    def log(done: int) -> None:
        if total >= _FEWEST_GAMES_LOGGED and done in tenths:
            tell(f"played {done:,} of {total:,} games")

    with progress("Playing", total) as bar:
        yield bar if sys.stderr.isatty() else log


@contextmanager
def execution(
    workers: int | None, scheduler: str | None, out: Path | None, time_limit: float | None = None
) -> Iterator["Execution"]:
    """With a progress bar, and a word on what is kept if the user interrupts."""
    from sim.study.running import Execution

    bars: list[Callable[[int], None]] = []

    def advance(done: int, total: int) -> None:
        if not bars:
            bars.append(stack.enter_context(_progress(total)))
        bars[0](done)

    try:
        with ExitStack() as stack:
            yield Execution(workers, scheduler, out, advance, tell, time_limit)
    except KeyboardInterrupt:
        kept = f"{out} keeps the finished games, and the same command resumes"
        tell(f"interrupted: {kept if out else 'with --out, the finished games would have been kept'}")
        raise


def print_tables(tables: Iterable["Table"]) -> None:
    for table in tables:
        say(f"\n{table.title}")
        print_table(table.headings, table.rows)


def tell_faults(troubles: Iterable[str], faults: Sequence["Fault"]) -> None:
    from sim.study.tables import faults_table

    for line in troubles:
        tell(f"warning: {line}")
    for game, of, seed, what in faults_table(faults).rows:
        tell(f"warning: game {game} ({of}, seed {seed}): {what}")
