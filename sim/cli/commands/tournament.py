"""`hexsim tournament`."""

from typing import Annotated

import typer

from sim.cli import common, studying


def register(app: typer.Typer) -> None:
    app.command("tournament")(tournament)


def tournament(
    scenarios: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="Bundled scenarios or files.")
    ],
    agents: Annotated[
        list[str],
        typer.Option(
            "--agent", metavar="NAME", help="A name or module:Class, then any ,key=value. Two or more."
        ),
    ],
    games: Annotated[
        int,
        typer.Option(
            "--games", metavar="N", min=1, help="Of each scenario for each pair; rounded up to even."
        ),
    ] = 20,
    seed: common.SeedOption = 0,
    workers: studying.WorkersOption = None,
    scheduler: studying.SchedulerOption = None,
    out: studying.OutOption = None,
    time_limit: studying.TimeLimitOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Rate agents in a round robin, with paired seeds and swapped sides."""
    common.check_outputs(out, inputs=scenarios)
    studying.prepare_workers(scheduler)
    from sim.core.words import counted
    from sim.formats.scenariofile import read_opening
    from sim.study import tables
    from sim.study.tournament import run_tournament

    common.allow_local_agents(agents)
    openings = [read_opening(scenario) for scenario in scenarios]
    with studying.execution(workers, scheduler, out, time_limit) as execution:
        result = run_tournament(openings, agents, games, seed, execution)
    if as_json:
        common.print_json(result.to_json())
    else:
        played = counted(result.games, "game")
        common.say(f"{played}, from seed {seed}; {result.seconds:.1f} s of play. {tables.INTERVALS}")
        studying.print_tables(tables.tournament_tables(result))
    forfeits = sum(standing.forfeits for standing in result.standings)
    studying.tell_faults(tables.troubles(forfeits, result.errors), result.faults)
