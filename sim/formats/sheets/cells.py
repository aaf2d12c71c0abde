"""One cell of a sheet, read as text or as names."""

import datetime
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from sim.core.hints import unknown
from sim.core.report import Report

Moment = datetime.date | datetime.time | datetime.timedelta
Value = str | int | float | Moment

AS_TEXT = "format the column as Text and type it again"
UNCALCULATED = "#FORMULA!"
_FAILED = re.compile(r"#(N/A|[A-ZÀ-Ü/0_¡¿]{3,12}[!?]|#{2,})|Err:\d{3}")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))


class CellError(ValueError):
    """Why a cell cannot be read as what its column holds."""


class Shown(str):
    """What a workbook's cell shows, where its number format says more than the `number` that it holds."""

    number: float

    def __new__(cls, text: str, number: float) -> "Shown":
        shown = super().__new__(cls, text)
        shown.number = number
        return shown


class Cell(NamedTuple):
    """A value and where it stands. `report` is the whole sheet's."""

    value: Value
    line: int
    heading: str
    report: Report

    def here(self) -> Report:
        """A report on this cell alone."""
        return self.report.at_line(self.line).under(*filter(None, [self.heading]))

    def error(self, cause: object) -> None:
        self.here().error(str(cause))


def tidy(value: Value) -> Value:
    """Without the spaces and the guards (`'0101`, `="0101"`) that spreadsheets and typists add."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if type(value) is not str:
        return value
    text = " ".join(
        (value if value.isascii() else unicodedata.normalize("NFC", value).translate(_INVISIBLE)).split()
    )
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text[1:] if text.startswith("'") and re.fullmatch(r"'[-+=\d][^' ]*", text) else text


def text_of(value: Value) -> str:
    if isinstance(value, Moment):
        kind = "date" if isinstance(value, datetime.date) else "time"
        raise CellError(
            f"the spreadsheet turned this into the {kind} {str(value).removesuffix(' 00:00:00')}; {AS_TEXT}"
        )
    text = str(value)
    if text == UNCALCULATED:
        raise CellError(
            "holds a formula with no saved result; open the workbook in a spreadsheet and save it"
        )
    if _FAILED.fullmatch(text):
        raise CellError(f"holds the spreadsheet error {text}; mend the formula, or {AS_TEXT}")
    return text


def slug(text: object) -> str:
    """What is left of a name without its letter case, spacing and punctuation: `light-woods`."""
    small = unicodedata.normalize("NFKC", str(text)).casefold()
    kept = (character if unicodedata.category(character)[0] in "LNM" else " " for character in small)
    return "-".join("".join(kept).split())


def folded(name: str) -> str:
    """In small letters, with hyphens for spaces. Other marks stay, since `DR*` is not `DR`."""
    return re.sub(r"[ _‐-—]+", "-", unicodedata.normalize("NFKC", name).casefold())


def match_name(text: str, known: Collection[str]) -> str | None:
    """The known name that `text` spells, in any letter case and with spaces for hyphens."""
    if text in known:
        return text
    alike = _by_folded(frozenset(known)).get(folded(text), [])
    if len(alike) > 1:
        raise CellError(f"{text!r} could be {' or '.join(map(repr, alike))}; write it exactly")
    return alike[0] if alike else None


def name_of(value: Value, kind: str, known: Collection[str] | None) -> str:
    text = text_of(value)
    name = text if known is None else match_name(text, known)
    if name is None:
        raise CellError(unknown(kind, text, known or ()))
    return name


def names_of(value: Value, known: Collection[str] | None = None) -> list[str]:
    """Names parted by commas or the like, or by spaces where each word is known. Unknown ones stay."""
    names: list[str] = []
    for part in filter(None, map(str.strip, re.split("[,;|/+，、；]", text_of(value)))):
        if whole := match_name(part, known or ()):
            names.append(whole)
        elif part not in ("-", "–", "—"):
            words = [match_name(word, known or ()) or "" for word in part.split()]
            names += words if all(words) else [part]
    return names


@lru_cache(maxsize=32)
def _by_folded(known: frozenset[str]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in sorted(known):
        names.setdefault(folded(name), []).append(name)
    return names
