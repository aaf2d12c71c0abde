"""What the two ways of playing many games have in common."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

Played = tuple[int, dict[str, Any]]
"""A game's number, and the fields of its row."""

Notify = Callable[[str], None]
FATAL = {"error": "its worker died each time that it was played"}


class Overrun(NamedTuple):
    """A choice, numbered as `Stopwatch` does, over which an agent took more than `seconds`."""

    choice: int
    seconds: float


class Executor(Protocol):
    def start(self) -> None:
        """Return when the workers are ready to play."""

    def play(self, games: Iterator[int]) -> Iterator[Played]:
        """Each game once, as it ends. Only a few are taken from `games` ahead of that."""

    def close(self) -> None: ...
