"""The movement suite: tasks with known best answers. Each version is a folder of files that never change."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.scenariofile import read_opening, whole_document
from sim.study.faults import Fault, Faults
from sim.study.plan import Fixture, Plan
from sim.study.rows import Row
from sim.study.running import Execution, carry_out
from sim.study.statistics import ratio
from sim.study.variants import Variant

SUITES = Path(__file__).parent / "suites"
OBSTACLES = "passive"


@dataclass(frozen=True)
class TaskResult:
    """`turns` is the mean of the attempts that `finished`. Each of those scores `best` over its turns."""

    name: str
    best: int
    finished: int
    turns: float | None
    score: float


@dataclass(frozen=True)
class SuiteResult:
    """`finished` and `perfect` count attempts, out of `games`."""

    version: int
    agent: str
    seed: int
    score: float
    games: int
    finished: int
    perfect: int
    seconds_per_decision: float | None
    tasks: list[TaskResult]
    faults: list[Fault]

    def to_json(self) -> dict[str, Any]:
        return {"format": 1, **asdict(self)}


def tasks_of(version: int) -> list[Variant]:
    """In each, the first side must take every objective. `meta.best` is the fewest turns that can take."""
    versions = [folder.name for folder in SUITES.iterdir() if folder.is_dir()]
    if str(version) not in versions:
        raise InputError.of(unknown("version", version, versions), place="--version")
    openings = {path.stem: read_opening(path) for path in sorted((SUITES / str(version)).glob("*.toml"))}
    return [Variant(name, whole_document(opening.scenario), opening) for name, opening in openings.items()]


class _Scores:
    def __init__(self, tasks: Sequence[Variant]) -> None:
        self._tasks = tasks
        self.best: list[int] = [task.document["meta"]["best"] for task in tasks]
        self.finished, self.turns, self.points = [0] * len(tasks), [0] * len(tasks), [0.0] * len(tasks)
        self.perfect = self.choices = 0
        self.seconds = 0.0
        self.faults = Faults()

    def add(self, row: Row) -> None:
        task = (row.game - 1) % len(self._tasks)
        side = self._tasks[task].opening.scenario.sides[0]
        self.faults.note(row)
        self.choices += row.choices.get(side, 0)
        self.seconds += row.seconds.get(side, 0)
        if row.winner == side:
            self.finished[task] += 1
            self.turns[task] += row.turns
            self.points[task] += self.best[task] / row.turns
            self.perfect += row.turns == self.best[task]


def run_suite(
    tasks: Sequence[Variant], version: int, agent: str, attempts: int, seed: int, execution: Execution
) -> SuiteResult:
    fixtures = []
    for place, task in enumerate(tasks):
        mover, *others = task.opening.scenario.sides
        fixtures.append(Fixture(task.name, place, [{mover: agent, **dict.fromkeys(others, OBSTACLES)}]))
    scores = _Scores(tasks)
    plan = Plan("tournament", [task.document for task in tasks], fixtures, seed)
    carry_out(plan, attempts, execution, scores.add)
    results = [
        TaskResult(task.name, best, finished, ratio(turns, finished), points / attempts)
        for task, best, finished, turns, points in zip(
            tasks, scores.best, scores.finished, scores.turns, scores.points, strict=True
        )
    ]
    return SuiteResult(
        version=version,
        agent=agent,
        seed=seed,
        score=sum(result.score for result in results) / len(results),
        games=attempts * len(tasks),
        finished=sum(scores.finished),
        perfect=scores.perfect,
        seconds_per_decision=ratio(scores.seconds, scores.choices),
        tasks=results,
        faults=scores.faults.listed,
    )
