"""Where things stand in the text of a TOML file, which `tomllib` does not tell."""

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property

from sim.core.report import Place
from sim.formats.limits import MAX_NESTING

# Closing quotes are optional so that a broken file is still scanned in one pass.
_STRING = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
)
_TOKEN = re.compile(rf"""{_STRING}|#.*|[\[\]{{}},=.\n]|[^\s\[\]{{}},=.#"']+""")
_NESTING = re.compile(rf"{_STRING}|#.*|([\[\]{{}},=.\n])")


def line_nested_too_deep(text: str) -> int | None:
    """The first line with too many open brackets or dotted keys. The text need not be valid."""
    depth = dots = 0
    for match in _NESTING.finditer(text):
        if mark := match[1]:
            depth += (mark in "[{") - (mark in "]}")
            dots = dots + 1 if mark == "." else 0
            if depth > MAX_NESTING or dots > MAX_NESTING:
                return text.count("\n", 0, match.start()) + 1
    return None


class LineFinder:
    """Maps a place in a valid document to its line. The text is scanned on first use."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __call__(self, place: Place) -> int | None:
        """The line of `place`, or of the nearest thing around it that the file does hold."""
        around = (place[:length] for length in range(len(place), 0, -1))
        return next((self._lines[outer] for outer in around if outer in self._lines), None)

    @cached_property
    def _lines(self) -> dict[Place, int]:
        return _Scanner(self._text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self._token, self._line = next(self._tokens)
        self._lines: dict[Place, int] = {}
        self._last_index: dict[Place, int] = {}

    def scan(self) -> dict[Place, int]:
        table: Place = ()
        while self._token:
            if self._token == "\n":
                self._advance()
            elif self._token == "[":
                table = self._header()
            else:
                self._pair(table)
        return self._lines

    def _advance(self) -> str:
        token = self._token
        self._token, self._line = next(self._tokens, ("", self._line))
        return token

    def _skip(self, *tokens: str) -> int:
        count = 0
        while self._token in tokens:
            self._advance()
            count += 1
        return count

    def _key(self, place: Place) -> Place:
        while True:
            if place in self._last_index:
                place = (*place, self._last_index[place])
            line, name = self._line, self._advance()
            place = (*place, tomllib.loads(f"key = {name}")["key"] if name[0] in "\"'" else name)
            self._lines.setdefault(place, line)
            if not self._skip("."):
                return place

    def _header(self) -> Place:
        is_list = self._skip("[") == 2
        place = self._key(())
        if is_list:
            index = self._last_index[place] = self._last_index.get(place, -1) + 1
            place = (*place, index)
        self._lines[place] = self._line
        self._skip("]")
        return place

    def _pair(self, table: Place) -> None:
        place = self._key(table)
        self._advance()
        self._value(place)

    def _value(self, place: Place) -> None:
        self._lines.setdefault(place, self._line)
        line, token = self._line, self._advance()
        if token in ("[", "{"):
            self._items(place, is_table=token == "{")
        elif "\n" in token:
            # The lines of a long string can be named as a list's items are.
            first = line + (token[3] == "\n")
            self._lines.update({(*place, index): first + index for index in range(token.count("\n"))})
        else:
            while self._token not in (",", "]", "}", "\n", ""):
                self._advance()

    def _items(self, place: Place, is_table: bool) -> None:
        index = 0
        self._skip("\n")
        while self._token not in ("]", "}", ""):
            if is_table:
                self._pair(place)
            else:
                self._value((*place, index))
            index += 1
            self._skip(",", "\n")
        self._advance()


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] != "#":
            yield token, line
            line += token.count("\n")
    yield "", line
