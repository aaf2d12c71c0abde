"""The games of a study that were forfeited or crashed."""

from dataclasses import dataclass

from sim.study.rows import Row

_FAULTS_LISTED = 10


@dataclass(frozen=True)
class Fault:
    """A game that `side` forfeited or, with no side, that crashed."""

    game: int
    of: str
    seed: int
    side: str | None
    agent: str | None
    reason: str


class Faults:
    """The first few of each kind, as examples."""

    def __init__(self) -> None:
        self.listed: list[Fault] = []

    def note(self, row: Row) -> None:
        reason = row.error or row.reason
        if (
            reason
            and sum((fault.side is None) == (row.forfeit is None) for fault in self.listed) < _FAULTS_LISTED
        ):
            agent = row.agents.get(row.forfeit or "")
            self.listed.append(
                Fault(row.game, row.variant or row.scenario, row.seed, row.forfeit, agent, reason)
            )
