"""`hexsim suite`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import common, studying
from sim.core.errors import InputError

if TYPE_CHECKING:
    from sim.study.rows import Row
    from sim.study.suite import SuiteResult
    from sim.study.suite2.catalog import Key
    from sim.study.suite2.scoring import Scorecard
    from sim.study.variants import Variant

_GENERATED = 2


def register(app: typer.Typer) -> None:
    app.command("suite")(suite)


def suite(
    agent: Annotated[
        str, typer.Option("--agent", metavar="NAME", help="A name or module:Class, then any ,key=value.")
    ],
    version: Annotated[
        int,
        typer.Option("--version", metavar="N", help="1 has fixed tasks; 2 makes harder ones from --seed."),
    ] = 1,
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
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="NAME",
            help="Version 2: only bridge, transport, supply, cut, screen, pocket or scout. May be repeated.",
        ),
    ] = None,
    tiers: Annotated[
        list[str] | None,
        typer.Option(
            "--tier", metavar="NAME", help="Version 2: only small, medium or large. May be repeated."
        ),
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(
            "--tasks", metavar="N", min=1, max=100, help="Version 2: tasks of each kind and tier. Default: 3."
        ),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--task", metavar="NAME", help="Version 2: only this task, such as bridge-small-1."),
    ] = None,
    replays: Annotated[
        Path | None,
        typer.Option("--replays", metavar="FOLDER", help="Version 2: write a replay page for each task."),
    ] = None,
) -> None:
    """Score an agent on movement tasks whose best answers are known."""
    common.check_outputs(out)
    choice = {"--kind": kinds, "--tier": tiers, "--tasks": count, "--task": names, "--replays": replays}
    given = [option for option, value in choice.items() if value]
    if given and version == 1:
        raise InputError.of("goes only with --version 2", place=given[0])
    if names and given[0] != "--task":
        raise InputError.of("cannot be combined with --task, which names each task", place=given[0])
    studying.prepare_workers(scheduler)
    from sim.agents.registry import make_agent
    from sim.study.suite import run_suite, tasks_of
    from sim.study.suite2.scoring import score_agent
    from sim.study.variants import save_variants

    common.allow_local_agents([agent])
    if version == _GENERATED:
        keys = _keys(seed, kinds or (), tiers or (), count, names or ())
        with redirect_stdout(sys.stderr):
            make_agent(agent)  # so that a wrong one is refused before the tasks are made
        if replays:
            save_variants([], replays)  # likewise a folder that cannot be made
        tasks = _made(keys)
    else:
        tasks = tasks_of(version)
    if save_tasks:
        save_variants(tasks, save_tasks)
    with studying.execution(workers, scheduler, out, time_limit) as execution:
        result = (
            score_agent(keys, tasks, agent, games, execution)
            if version == _GENERATED
            else run_suite(tasks, version, agent, games, seed, execution)
        )
    if as_json:
        common.print_json(result.to_json())
    else:
        _say(result)
    studying.tell_faults((), result.faults)
    if replays:
        _write_replays(tasks, getattr(result, "first_attempts", ()), replays)


def _keys(
    seed: int, kinds: Sequence[str], tiers: Sequence[str], count: int | None, names: Sequence[str]
) -> list["Key"]:
    from sim.study.suite2.catalog import TASKS_EACH, key_named, keys_of

    named = dict.fromkeys(key_named(seed, name) for name in names)
    return list(named) or keys_of(seed, kinds, tiers, count or TASKS_EACH)


def _made(keys: Sequence["Key"]) -> list["Variant"]:
    from sim.study.suite2.scoring import variant_of

    tasks = []
    with common.progress("Making tasks", len(keys)) as made:
        for key in keys:
            tasks.append(variant_of(key))
            made(len(tasks))
    return tasks


def _say(result: "SuiteResult | Scorecard") -> None:
    from sim.study.suite import SuiteResult
    from sim.study.suite2.tables import headline, tables_of
    from sim.study.tables import INTERVALS, suite_table

    if isinstance(result, SuiteResult):
        common.say(
            f"Score {result.score:.1%}: {result.finished} of {result.games} attempts finished, "
            f"{result.perfect} in the fewest turns"
        )
        studying.print_tables([suite_table(result)])
    else:
        common.say(headline(result))
        studying.print_tables(tables_of(result))
        common.say(f"\n{INTERVALS} To watch a task, give --task NAME and --replays FOLDER.")


def _write_replays(tasks: Sequence["Variant"], rows: Sequence["Row"], folder: Path) -> None:
    from sim.core.words import counted
    from sim.formats.log import log_of
    from sim.study.suite2.scoring import played_again
    from sim.web.replay_page import write_replay_page

    with common.progress("Replaying", len(tasks)) as written, redirect_stdout(sys.stderr):
        for done, (task, row) in enumerate(zip(tasks, rows, strict=True), 1):
            game = played_again(task, row)
            if row.digest and game.digest != row.digest:
                common.tell(
                    f"warning: the agent played {task.name} otherwise for its page than for its score"
                )
            write_replay_page(log_of(game, row.agents), folder / f"{task.name}.html")
            written(done)
    common.tell(f"Wrote {counted(len(tasks), 'page')} in {folder}")
