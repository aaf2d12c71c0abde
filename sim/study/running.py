"""Playing whatever a plan's file still lacks, here or on a cluster."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from sim.agents.registry import make_agent
from sim.core.errors import InputError
from sim.paths import warm_up
from sim.study.cluster import ClusterExecutor
from sim.study.executing import Executor, Notify
from sim.study.ledger import Ledger
from sim.study.local import LocalExecutor, cores
from sim.study.plan import Plan
from sim.study.rows import Row

MOST_GAMES = 50_000_000


def _ignore(*news: object) -> None:
    """The default for callers who want no news."""


@dataclass(frozen=True)
class Execution:
    """How games are played and kept. `progress` gets games done and due.

    Only `time_limit`, the seconds that an agent may take over a decision, can change a result.
    """

    workers: int | None = None
    scheduler: str | None = None
    out: Path | None = None
    progress: Callable[[int, int], None] = _ignore
    notify: Notify = _ignore
    time_limit: float | None = None


def _check_agents(agents: Iterable[str]) -> None:
    with redirect_stdout(sys.stderr):
        for agent in agents:
            make_agent(agent)


def carry_out(
    plan: Plan,
    rounds: int,
    execution: Execution,
    tally: Callable[[Row], None],
    objectives: Sequence[str] | None = None,
) -> float:
    """Give `tally` every game's row, in order. Returns the seconds of play, once workers were ready."""
    games = rounds * len(plan.fixtures)
    if not 1 <= games <= MOST_GAMES:
        raise InputError.of(
            f"a study can have from 1 to {MOST_GAMES:,} games, not {games:,}", place="--games"
        )
    if execution.scheduler is not None and execution.workers is not None:
        execution.notify("warning: --workers has no effect on a cluster, which uses all that it has")
    if execution.time_limit is not None and not execution.time_limit > 0:
        raise InputError.of("should be a number of seconds above 0", place="--time-limit")
    _check_agents(plan.agents)
    with closing(Ledger(plan, games, execution.out, objectives)) as ledger:
        ledger.resume()
        if ledger.finished:
            execution.notify(f"resuming: {execution.out} holds {ledger.finished} of {games} games")
        seconds = _play(plan, games, ledger, execution) if ledger.finished < games else 0.0
        for row in ledger.rows():
            tally(row)
        ledger.put_in_order()
    return seconds


def _play(plan: Plan, games: int, ledger: Ledger, execution: Execution) -> float:
    execution.progress(ledger.finished, games)
    with closing(_executor(plan, games - ledger.finished, execution)) as executor:
        executor.start()
        start = perf_counter()
        for game, results in executor.play(ledger.unplayed()):
            ledger.add(Row.of(plan, game, **results))
            execution.progress(ledger.finished, games)
        return perf_counter() - start


def _executor(plan: Plan, games: int, execution: Execution) -> Executor:
    if execution.scheduler is not None:
        return ClusterExecutor(plan, execution.scheduler, execution.notify, execution.time_limit)
    warm_up()  # or every worker would compile the kernels for itself
    workers = min(execution.workers or cores(), games)
    return LocalExecutor(plan.to_json(), workers, execution.notify, execution.time_limit)
