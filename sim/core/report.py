"""Collecting every fault in a file, so that the user sees them all at once."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sim.core.errors import InputError, InputWarning, Problem

Place = tuple[str | int, ...]
"""Keys and list positions (from 0) leading to a value in a document."""


def place_text(place: Place) -> str:
    """`("units", 2, "at")` as `units[3].at`: people count from 1."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in place).removeprefix(".")


def _no_line(place: Place) -> int | None:
    return None


@dataclass(frozen=True)
class Report:
    """The faults of one load. Reports made by `under` and `about` share this one's list."""

    file: str = ""
    find_line: Callable[[Place], int | None] = _no_line
    prefix: Place = ()
    problems: list[Problem] = field(default_factory=list)

    def under(self, *place: str | int) -> "Report":
        """A report whose places are relative to `place`."""
        return replace(self, prefix=self.prefix + place)

    def about(self, file: str, find_line: Callable[[Place], int | None] = _no_line) -> "Report":
        """A report on another file that the same load reads."""
        return Report(file, find_line, (), self.problems)

    def at_line(self, line: int) -> "Report":
        """A report on one line of the file, such as a row of a sheet."""
        return self.about(self.file, lambda _: line)

    def error(self, cause: str, *place: str | int) -> None:
        self.problems.append(self._problem(cause, place))

    def warn(self, cause: str, *place: str | int) -> None:
        warnings.warn(InputWarning(self._problem(cause, place)), stacklevel=2)

    def absorb(self, error: InputError) -> None:
        """Take in another error's faults. One that names no file belongs to this report's place."""
        for problem in error.problems:
            if problem.file:
                self.problems.append(problem)
            else:
                self.error(problem.cause)

    def raise_errors(self) -> None:
        if self.problems:
            raise InputError(dict.fromkeys(self.problems))

    def _problem(self, cause: str, place: Place) -> Problem:
        whole = self.prefix + place
        return Problem(self.file, place_text(whole), cause, self.find_line(whole))
