"""The errors and the warning that users meet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sim.core.reasons import Reason


@dataclass(frozen=True)
class Problem:
    """One fault in a user's input. Any of `file`, `place` and `line` may be unknown."""

    file: str
    place: str
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        file = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (file, self.place, self.cause) if part)


class InputError(ValueError):
    """Bad input. `problems` lists every fault found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def of(cls, cause: str, file: object = "", place: str = "", line: int | None = None) -> "InputError":
        return cls([Problem(str(file), place, cause, line)])


class InputWarning(UserWarning):
    """Input that is odd but loads as written."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        super().__init__(problem)


class IllegalAction(ValueError):
    """An action or a question that the rules forbid. `reasons` cites the rules."""

    def __init__(self, message: str, reasons: Iterable[Reason] = ()) -> None:
        self.message = message
        self.reasons = tuple(reasons)
        cited = "; ".join(map(str, self.reasons))
        super().__init__(f"{message}: {cited}" if cited else message)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.reasons)


class MissingExtra(ImportError):
    """An optional dependency is needed and not installed."""
