"""What the two ways of playing many games have in common."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, Protocol

Played = tuple[int, dict[str, Any]]
"""A game's number, and the fields of its row."""

Notify = Callable[[str], None]
FATAL = {"error": "its worker died each time that it was played"}


class Executor(Protocol):
    def start(self) -> None:
        """Return when the workers are ready to play."""

    def play(self, games: Iterator[int]) -> Iterator[Played]:
        """Each game once, as it ends. Only a few are taken from `games` ahead of that."""

    def close(self) -> None: ...


class Pace:
    """How quickly games are ending, which says how many to hand out at once."""

    def __init__(self) -> None:
        self._start = perf_counter()
        self.games = 0

    def games_in(self, seconds: float, workers: int, most: int) -> int:
        """How many one worker plays in that time: from 1 to `most`."""
        rate = self.games / max(perf_counter() - self._start, seconds) / max(workers, 1)
        return max(1, min(most, int(rate * seconds)))
