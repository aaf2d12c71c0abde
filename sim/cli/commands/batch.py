"""`hexsim batch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import common, studying

if TYPE_CHECKING:
    from sim.study.batch import Batch

_MOST_OBJECTIVES = 20
_VARY = (
    "Also play the same seeds with other values of conditions.NAME, units.ID.KEY, side.SIDE.KEY, "
    "rules.ID, types.TYPE.KEY, victory.bonus.SIDE or turns."
)


def register(app: typer.Typer) -> None:
    app.command("batch")(batch)


def batch(
    scenario: common.ScenarioArgument,
    games: Annotated[int, typer.Option("--games", metavar="N", min=1, help="Games of each variant.")] = 100,
    agent: common.AgentOption = None,
    seed: common.SeedOption = 0,
    vary: Annotated[list[str] | None, typer.Option("--vary", metavar="NAME=A,B", help=_VARY)] = None,
    workers: studying.WorkersOption = None,
    scheduler: studying.SchedulerOption = None,
    out: studying.OutOption = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write a report with plots and heat maps.")
    ] = None,
    save_variants: Annotated[
        Path | None,
        typer.Option("--save-variants", metavar="FOLDER", help="Save each variant as a scenario, to replay."),
    ] = None,
    time_limit: studying.TimeLimitOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play a scenario many times, and report its balance."""
    common.check_outputs(out, html, inputs=[scenario])
    studying.prepare_workers(scheduler)
    from sim.formats.scenariofile import read_opening
    from sim.study import report, tables, variants
    from sim.study.batch import run_batch

    if html:
        report.require_plots()
    opening = read_opening(scenario)
    agents = common.parse_agents(agent, opening.scenario.sides)
    played = variants.variants_of(opening, vary or ())
    if save_variants:
        common.tell(f"saved {', '.join(map(str, variants.save_variants(played, save_variants)))}")
    with studying.execution(workers, scheduler, out, time_limit) as execution:
        result = run_batch(played, agents, games, seed, execution)
    if html:
        report.write_report(result, html)
        common.tell(f"Wrote {html}")
    if as_json:
        common.print_json(result.to_json())
    else:
        _print(result)
    studying.tell_faults(tables.batch_troubles(result), result.faults)


def _print(result: "Batch") -> None:
    from sim.study import tables
    from sim.study.fairness import finding

    outcome = result.findings[0].outcome
    common.say(f"{result.scenario}: {tables.batch_heading(result)}; {result.seconds:.1f} s of play")
    common.say(common.wrapped(f"{finding(result)} {tables.INTERVALS}"))
    studying.print_tables([tables.sides_table(result)])
    common.say(common.wrapped(tables.course(outcome), "  "))
    if outcome.objectives:
        studying.print_tables([tables.objectives_table(outcome, _MOST_OBJECTIVES)])
    studying.print_tables(tables.variant_tables(result))
