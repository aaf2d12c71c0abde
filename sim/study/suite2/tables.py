"""A scorecard as text."""

from collections.abc import Sequence

from sim.core.words import counted
from sim.study.statistics import Estimate
from sim.study.suite2.scoring import GroupScore, Scorecard
from sim.study.tables import Table

_MOST_TASKS_LISTED = 10


def headline(card: Scorecard) -> str:
    return (
        f"Score {Estimate(card.score, card.low, card.high).percent()} on {counted(len(card.tasks), 'task')} "
        f"of version {card.version}, seed {card.seed}. {card.agent} took {card.seconds:.1f} s."
    )


def tables_of(card: Scorecard) -> list[Table]:
    listed = sorted(card.tasks, key=lambda task: task.score)[:_MOST_TASKS_LISTED]
    rows = [[task.name, f"{task.points:.3g}", task.best, task.basis, f"{task.score:.0%}"] for task in listed]
    title = "Tasks" if len(listed) == len(card.tasks) else "The lowest scores"
    return [
        _groups("Kind", card.kinds),
        _groups("Tier", card.tiers),
        Table(title, ["Task", "Points", "Out of", "Basis", "Score"], rows),
    ]


def _groups(heading: str, groups: Sequence[GroupScore]) -> Table:
    rows = [
        [
            group.name,
            group.tasks,
            group.proven,
            Estimate(group.score, group.low, group.high).percent(".0f"),
            f"{group.seconds:.2f}",
        ]
        for group in groups
    ]
    return Table(f"By {heading.lower()}", [heading, "Tasks", "Proven", "Score", "Seconds"], rows)
