"""Answers that are kept because they are dear to work out."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

Found = TypeVar("Found")
MOST_KEPT = 30_000


class Shelf(dict[Hashable, Any]):
    """Answers that depend on the same things. They are shared, so they are never modified."""

    def __init__(self, answers: Mapping[Hashable, Any] | None = None, most: int | None = MOST_KEPT) -> None:
        super().__init__(answers or ())
        self._most = most

    def answer(self, key: Hashable, build: Callable[..., Found], *arguments: Any) -> Found:
        try:
            found: Found = self[key]
        except KeyError:
            if self._most and len(self) >= self._most:
                self.clear()
            found = self[key] = build(*arguments)
        return found
