"""Nearest-name hints for misspelt input."""

from collections.abc import Iterable
from difflib import get_close_matches

_FEW_ENOUGH_TO_LIST = 8
_LONGEST_QUOTED = 80


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name[:_LONGEST_QUOTED].casefold(), by_folded, n=1, cutoff=0)
    return by_folded[matches[0]] if matches else None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The cause for a name that is not among `known`, with the nearest one that is."""
    names = sorted(known)
    text = str(name)[:_LONGEST_QUOTED]
    if not names:
        return f"unknown {kind} {text!r}; there are none"
    cause = f"unknown {kind} {text!r}; did you mean {nearest(text, names)!r}?"
    return f"{cause} (known: {', '.join(names)})" if 1 < len(names) <= _FEW_ENOUGH_TO_LIST else cause
