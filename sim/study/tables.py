"""Studies' results as tables of text, for the terminal and for the report alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sim.core.words import counted
from sim.study.batch import Batch
from sim.study.faults import Fault
from sim.study.suite import SuiteResult
from sim.study.tallies import Objective, Outcome
from sim.study.tournament import Standing, Tournament

INTERVALS = "Ranges in brackets are 95% intervals."


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


def _figure(value: float | None, form: str) -> str:
    return "–" if value is None else format(value, form)


def batch_heading(batch: Batch) -> str:
    games = counted(batch.findings[0].outcome.games, "game")
    each = f" of each of {len(batch.findings)} variants" if len(batch.findings) > 1 else ""
    return f"{games}{each}, from seed {batch.seed}"


def sides_table(batch: Batch) -> Table:
    outcome = batch.findings[0].outcome
    rows: list[list[object]] = [
        [
            side,
            agent,
            outcome.wins[side],
            outcome.win_rates[side].percent(),
            outcome.score[side].text(),
            outcome.losses[side].text(),
        ]
        for side, agent in batch.agents.items()
    ]
    rows.append(["draws", "", outcome.draws, outcome.draw_rate.percent(), "", ""])
    return Table("Results", ["Side", "Agent", "Wins", "Rate", "Points", "Strength lost"], rows)


def course(outcome: Outcome) -> str:
    first, *others = outcome.wins
    length = f"Mean length in turns: {outcome.turns.text()}."
    if not others or outcome.median_margin is None:
        return length
    rival = others[0] if len(others) == 1 else "the best of the others"
    return f"{length} Median lead in points of {first} over {rival}: {outcome.median_margin:+g}."


def objective_name(objective: Objective) -> str:
    return f"{objective.name} ({objective.hex})" if objective.name else objective.hex


def most_contested(outcome: Outcome, most: int) -> list[Objective]:
    """Those that fall most often come first."""
    return sorted(outcome.objectives, key=lambda each: (-(each.fell.value or 0), each.turn.value or 0))[:most]


def objectives_table(outcome: Outcome, most: int) -> Table:
    rows = [
        [
            objective_name(objective),
            f"{objective.points:g}",
            objective.first_holder or "nobody",
            objective.fell.percent(".0f"),
            _figure(objective.turn.value, ".1f"),
            *(_figure(share.value, ".0%") for share in objective.held.values()),
        ]
        for objective in most_contested(outcome, most)
    ]
    total = len(outcome.objectives)
    title = "Objectives" if total <= most else f"The {most} of {total} objectives that fall most often"
    ends = [f"Ends with {side}" for side in outcome.wins]
    return Table(title, ["Objective", "Points", "Held by", "Falls", "On turn", *ends], rows)


def variant_tables(batch: Batch) -> Iterator[Table]:
    for finding in batch.findings:
        if (change := finding.differences) is None:
            continue
        outcome, rows = finding.outcome, []
        for side, rate in outcome.win_rates.items():
            rows.append([f"{side} wins", rate.percent(), change.win_rates[side].percent("+.1f")])
        for side, points in outcome.score.items():
            rows.append([f"{side} points", points.text(), change.score[side].text("+.2f")])
        for side, lost in outcome.losses.items():
            rows.append([f"{side} strength lost", lost.text(), change.losses[side].text("+.2f")])
        rows.append(["turns", outcome.turns.text(), change.turns.text("+.2f")])
        title = f"With {finding.name}, over {counted(change.pairs, 'paired seed')}"
        yield Table(title, ["Measure", "Value", "Change from as written"], rows)


def batch_troubles(batch: Batch) -> list[str]:
    outcomes = [finding.outcome for finding in batch.findings]
    forfeits = sum(sum(outcome.forfeits.values()) for outcome in outcomes)
    return troubles(forfeits, sum(outcome.errors for outcome in outcomes))


def troubles(forfeits: int, errors: int) -> list[str]:
    lines = [f"{counted(forfeits, 'game')} ended in a forfeit."] if forfeits else []
    return lines + [f"{counted(errors, 'game')} crashed; the figures leave crashes out."] * bool(errors)


def faults_table(faults: Sequence[Fault]) -> Table:
    rows = [
        [
            fault.game,
            fault.of,
            fault.seed,
            f"{fault.side} ({fault.agent}) forfeits: {fault.reason}"
            if fault.side
            else f"crashed: {fault.reason}",
        ]
        for fault in faults
    ]
    return Table("The first forfeits and crashes", ["Game", "Of", "Seed", "What happened"], rows)


def _milliseconds(seconds: float | None) -> str:
    return _figure(None if seconds is None else seconds * 1000, ",.2f")


def _rating_row(standing: Standing) -> list[object]:
    record = f"{standing.wins}-{standing.draws}-{standing.losses}"
    times = map(_milliseconds, (standing.seconds_per_decision, standing.seconds_per_turn))
    return [standing.name, standing.rating.text(".0f"), record, standing.forfeits, *times]


def _movement_row(standing: Standing) -> list[object]:
    turns = (_figure(turn, ".2f") for turn in (standing.turns_taken, standing.turns_shortest))
    return [
        standing.name,
        _figure(standing.objectives_taken, ".0%"),
        *turns,
        _figure(standing.in_supply, ".1%"),
    ]


def tournament_tables(tournament: Tournament) -> Iterator[Table]:
    headings = ["Agent", "Rating", "Won-drawn-lost", "Forfeits", "ms a decision", "ms a turn"]
    yield Table("Ratings", headings, [*map(_rating_row, tournament.standings)])
    pairings = [
        [each.scenario, *each.agents, f"{each.wins}-{each.draws}-{each.losses}", each.score.percent()]
        for each in tournament.pairings
    ]
    yield Table("Pairings", ["Scenario", "Agent", "Against", "Won-drawn-lost", "Score"], pairings)
    headings = ["Agent", "Objectives taken", "On turn", "Shortest march", "Units in supply"]
    yield Table("Movement", headings, [*map(_movement_row, tournament.standings)])


def suite_table(result: SuiteResult) -> Table:
    attempts = result.games // len(result.tasks)
    rows = [
        [
            task.name,
            task.best,
            _figure(task.turns, ".3g"),
            f"{task.finished} of {attempts}",
            f"{task.score:.0%}",
        ]
        for task in result.tasks
    ]
    title = f"Movement suite, version {result.version}: {result.agent}"
    return Table(title, ["Task", "Fewest turns", "Turns", "Finished", "Score"], rows)
