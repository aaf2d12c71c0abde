"""Playing an agent through tasks, and its scores by kind and by tier."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean, variance
from typing import Any

from sim.agents.playing import play_decision, seat
from sim.formats.scenariofile import read_opening, whole_document
from sim.game.game import Game
from sim.study.faults import Fault, Faults
from sim.study.plan import Fixture, Plan
from sim.study.rows import Row
from sim.study.running import Execution, carry_out
from sim.study.statistics import Estimate, ratio, student, wilson
from sim.study.suite2.catalog import VERSION, Key, scenario_of, task_of
from sim.study.suite2.players import ENEMY_AGENT
from sim.study.suite2.task import ENEMY, MOVER
from sim.study.variants import Variant


@dataclass(frozen=True)
class TaskScore:
    """`best` is the `optimum` or a `bound`, as `basis` says, and `known` is what the task's answer scores.

    `points` and `score` are means over the attempts, and `seconds` is the agent's time over them all.
    """

    name: str
    kind: str
    tier: str
    basis: str
    best: int
    known: int
    points: float
    score: float
    seconds: float


@dataclass(frozen=True)
class GroupScore:
    """The mean of some tasks' scores, with its 95% interval. `proven` of them have a proven optimum."""

    name: str
    tasks: int
    proven: int
    score: float
    low: float | None
    high: float | None
    seconds: float


@dataclass(frozen=True)
class Scorecard:
    version: int
    agent: str
    seed: int
    score: float
    low: float | None
    high: float | None
    games: int
    seconds: float
    seconds_per_decision: float | None
    kinds: list[GroupScore]
    tiers: list[GroupScore]
    tasks: list[TaskScore]
    faults: list[Fault]
    first_attempts: list[Row] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        return {"format": 1, **{key: value for key, value in asdict(self).items() if key != "first_attempts"}}


def variant_of(key: Key) -> Variant:
    opening = read_opening(scenario_of(key))
    return Variant(key.name, whole_document(opening.scenario), opening)


def score_agent(
    keys: Sequence[Key], tasks: Sequence[Variant], agent: str, attempts: int, execution: Execution
) -> Scorecard:
    """`tasks` are the keys' variants. A forfeit scores nothing."""
    fixtures = [
        Fixture(key.name, place, [{MOVER: agent, ENEMY: ENEMY_AGENT}]) for place, key in enumerate(keys)
    ]
    points, seconds, choices = [0.0] * len(keys), [0.0] * len(keys), [0] * len(keys)
    first_attempts, faults = list[Row](), Faults()

    def add(row: Row) -> None:
        round, place = divmod(row.game - 1, len(keys))
        faults.note(row)
        points[place] += 0 if row.forfeit else row.score.get(MOVER, 0)
        seconds[place] += row.seconds.get(MOVER, 0)
        choices[place] += row.choices.get(MOVER, 0)
        if round == 0:
            first_attempts.append(row)

    seed = keys[0].seed
    carry_out(Plan("tournament", [task.document for task in tasks], fixtures, seed), attempts, execution, add)
    scores = [
        _task_score(key, won / attempts, time) for key, won, time in zip(keys, points, seconds, strict=True)
    ]
    whole = _group("", scores)
    return Scorecard(
        version=VERSION,
        agent=agent,
        seed=seed,
        score=whole.score,
        low=whole.low,
        high=whole.high,
        games=attempts * len(keys),
        seconds=whole.seconds,
        seconds_per_decision=ratio(whole.seconds, sum(choices)),
        kinds=_groups("kind", scores),
        tiers=_groups("tier", scores),
        tasks=scores,
        faults=faults.listed,
        first_attempts=first_attempts,
    )


def _task_score(key: Key, points: float, seconds: float) -> TaskScore:
    task = task_of(key)
    basis = "optimum" if task.is_proven else "bound"
    return TaskScore(
        key.name, key.kind, key.tier, basis, task.best, task.known, points, points / task.best, seconds
    )


def _groups(by: str, scores: Sequence[TaskScore]) -> list[GroupScore]:
    names = dict.fromkeys(getattr(score, by) for score in scores)
    return [_group(name, [score for score in scores if getattr(score, by) == name]) for name in names]


def _group(name: str, scores: Sequence[TaskScore]) -> GroupScore:
    strata = defaultdict(list)
    for score in scores:
        strata[score.kind, score.tier].append(score.score)
    mean, found = fmean(score.score for score in scores), interval(list(strata.values()))
    proven = sum(score.basis == "optimum" for score in scores)
    return GroupScore(
        name, len(scores), proven, mean, found.low, found.high, sum(each.seconds for each in scores)
    )


def interval(strata: Sequence[Sequence[float]]) -> Estimate:
    """For the mean that other seeds would give: Student's t, from the spread within each stratum.

    Where the scores show no spread, it is Wilson's, which allows the most that shares of one can have.
    """
    every = [score for stratum in strata for score in stratum]
    strata = strata if min(map(len, strata)) > 1 else [every]
    mean, freedom = fmean(every), len(every) - len(strata)
    spread = math.sqrt(sum(len(each) * variance(each) for each in strata)) / len(every) if freedom else 0
    if not spread:
        return wilson(sum(every), len(every))
    margin = student(freedom) * spread
    return Estimate(mean, max(0.0, mean - margin), min(1.0, mean + margin))


def played_again(task: Variant, row: Row) -> Game:
    """An attempt, as far as it went. It ends in the row's digest, if the agent repeats itself."""
    game = Game(task.opening, row.seed, task.opening)
    agents = seat(game, row.agents)
    while not (game.over or ((row.forfeit or row.error) and game.decisions >= row.decisions)):
        if play_decision(game, agents[game.side]):
            break
    return game
