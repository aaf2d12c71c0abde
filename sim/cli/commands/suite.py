"""`hexsim suite`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import common, studying


def register(app: typer.Typer) -> None:
    app.command("suite")(suite)


def suite(
    agent: Annotated[
        str, typer.Option("--agent", metavar="NAME", help="A name or module:Class, then any ,key=value.")
    ],
    version: Annotated[int, typer.Option("--version", metavar="N", help="The suite's version.")] = 1,
    games: Annotated[int, typer.Option("--games", metavar="N", min=1, help="Attempts at each task.")] = 1,
    seed: common.SeedOption = 0,
    workers: studying.WorkersOption = None,
    scheduler: studying.SchedulerOption = None,
    out: studying.OutOption = None,
    save_tasks: Annotated[
        Path | None,
        typer.Option("--save-tasks", metavar="FOLDER", help="Save each task as a scenario, to replay."),
    ] = None,
    time_limit: studying.TimeLimitOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Score an agent on movement tasks whose best answers are known."""
    common.check_outputs(out)
    studying.prepare_workers(scheduler)
    from sim.study import tables
    from sim.study.suite import run_suite, tasks_of
    from sim.study.variants import save_variants

    common.allow_local_agents([agent])
    tasks = tasks_of(version)
    if save_tasks:
        save_variants(tasks, save_tasks)
    with studying.execution(workers, scheduler, out, time_limit) as execution:
        result = run_suite(tasks, version, agent, games, seed, execution)
    if as_json:
        common.print_json(result.to_json())
    else:
        common.say(
            f"Score {result.score:.1%}: {result.finished} of {result.games} attempts finished, "
            f"{result.perfect} in the fewest turns"
        )
        studying.print_tables([tables.suite_table(result)])
    studying.tell_faults((), result.faults)
