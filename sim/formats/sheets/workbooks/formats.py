"""Number formats, as far as they change what a cell says: `+1`, `x2`, `3:1`, `007`, `50%`."""

import math
import re
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

from sim.formats.sheets.cells import Shown, Value

BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%"}
BUILT_IN |= dict.fromkeys((5, 6, 37, 38, 41, 42), "0")

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]{1,2}) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<": lt, "<=": le, "=": eq, "<>": ne, ">=": ge, ">": gt}
_DIGITS = ("0", "#", "?")
_LONGEST_CODE = 255
_ONLY_A_NUMBER = re.compile(r"[-−(]? ?(?:[\d.,'’ ]*(?:/ ?\d+|[eE][-+]\d+)?|#+)\)?")


def as_shown(number: float, text: str) -> Value:
    """The number itself, unless `text` says more than it does, or hides its fraction."""
    text = " ".join(text.split())
    if not math.isfinite(number):
        return text or str(number)
    if plain := re.fullmatch(r"(\d+)(?:[.,](\d+))?", text):
        is_exact = float(f"{plain[1]}.{plain[2] or 0}") == number
        has_last_zero = text.endswith("0") and not number.is_integer()
        says_more = bool(re.match(r"0\d", text)) or (has_last_zero if is_exact else not plain[2])
    elif pair := re.fullmatch(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})", text):  # a fraction is only rounded
        says_more = abs(int(pair[1]) - number * int(pair[2])) > 0.5
    else:
        says_more = text in ("-", "−") or not _ONLY_A_NUMBER.fullmatch(text)
    return Shown(text, number) if says_more else number


def formatted(value: Value, code: str) -> Value:
    """`value` under one of Excel's format codes."""
    sections = _sections(code[:_LONGEST_CODE])
    if isinstance(value, str):
        tokens = next((section for section in sections if "@" in section), None)
        return "".join(value if t == "@" else _literal(t) for t in tokens) if tokens and value else value
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        return value
    numeric = [section for section in sections if "@" not in section]
    if not numeric:
        return value
    tokens, sign = _section_for(value, numeric)
    return as_shown(float(value), sign + _rendered(abs(value), tokens))


@lru_cache(maxsize=256)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(number: float, sections: list[list[str]]) -> tuple[list[str], str]:
    """Also the minus sign, unless the section is one for negative numbers, which spells its own."""
    minus = "-" if number < 0 else ""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if test is None or _COMPARISONS.get(test[1], eq)(number, float(test[2])):
                return section, "" if test and test[1] in ("<", "<=") and float(test[2]) <= 0 else minus
        return [], ""
    if number < 0 and len(sections) > 1:
        return sections[1], ""
    return sections[2] if number == 0 and len(sections) > 2 else sections[0], minus


def _rendered(number: float, tokens: list[str]) -> str:
    number *= 100 ** min(tokens.count("%"), 2)
    places = [index for index, token in enumerate(tokens) if token in _DIGITS or token.lower() == "general"]
    if not places:
        return "".join(map(_literal, tokens))
    start = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    before, middle, after = tokens[:start], tokens[start : places[-1] + 1], tokens[places[-1] + 1 :]
    is_free = any(token.lower() in ("general", "/", "e+", "e-") for token in middle)
    digits = f"{number:.12g}" if is_free else _fixed(number, middle)
    if "/" in after:  # a fixed denominator, as in ?/3
        digits, after = f"{number:.12g}", [token for token in after if token not in "/123456789"]
    return "".join([*map(_literal, before), digits, *map(_literal, after)])


def _fixed(number: float, tokens: list[str]) -> str:
    """Digits fill their places from the right, around any text between them."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    decimals = [token for token in tokens[point:] if token in _DIGITS]
    whole, _, part = f"{number:.{len(decimals)}f}".partition(".")
    digits, shown = list(whole.lstrip("0")), []
    for token in reversed(tokens[:point]):
        shown.append(
            _literal(token) if token not in _DIGITS else digits.pop() if digits else token.strip("#?")
        )
    part = part.rstrip("0").ljust(decimals.count("0"), "0")
    return "".join([*digits, *reversed(shown), f".{part}" if part else ""])


def _literal(token: str) -> str:
    """Colours, padding and thousands' separators say nothing."""
    if token[0] in '"\\':
        return token[1:].removesuffix('"')
    return "" if token[0] in "[_*," else token
