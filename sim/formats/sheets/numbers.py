"""Cells read as numbers and as odds, undoing what spreadsheets do to them."""

import datetime
import math
import re
import unicodedata
from fractions import Fraction
from itertools import pairwise

from sim.core.numbers import exact
from sim.formats.factors import as_one_number
from sim.formats.sheets.cells import AS_TEXT, Cell, CellError, Shown, Value, text_of, tidy

_SIGNS = str.maketrans("−–—⁄∕", "---//")
_VULGAR = re.compile("([¼-¾⅐-⅞])")
_MIXED = re.compile(r"([+-]?)(\d{1,9}) (\d{1,9}/\d{1,9})")
_PAIR = re.compile(r"[+-]?(\d{1,9})/(\d{1,9})")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_EXPONENT = re.compile(r"[+-]?\d{1,9}(\.\d{1,17})?[eE][+-]?0?\d")
_MONTHS = (
    "jan|ene|gen|jän", "feb|fév|fev", "mar|mär|mrz|mrt", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|ott|out", "nov", "dec|déc|dez|dic",
)  # fmt: skip
_NAMED_DATE = re.compile(r"(\d\d?)[-./ ]+([^\W\d]{3,9})\.?(?:[-./ ]+\d{2,4})?|([^\W\d]{3,9})[-./ ]+(\d\d?)")
_NUMERIC_DATE = re.compile(
    r"\d{4}[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T]00:00:00)?"
    r"|(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}"
    r"|(\d\d?)月(\d\d?)日"
)
_OPEN_END = re.compile(
    r"^(?:[≤≥]|[<>]=)\s*|(?<=\d)\s*(?:[-+]|\(?(?:or|and) (?:less|more|lower|higher|worse|better)\)?)$"
)
_RATIO = re.compile(r"(\d{1,4}(?:[.,]\d{1,2})?) ?(?:[-:/]|to) ?(\d{1,4}(?:[.,]\d{1,2})?)")
_SIGNED_RUN = re.compile(r"(?:[-+]\d{1,6}|0)(?: ?(?:,|to) ?(?:[-+]\d{1,6}|0))+")
_MINUTES_AND_SECONDS = re.compile(r"(?=0\d|\d+:0\d|\d\d:\d\d)(\d\d?):(\d\d)[.,](\d)0*")
_HALF_DAY = r"[ap]\.? ?m\.?|上午|下午|午前|午後|오전|오후"
_CLOCK = re.compile(rf"({_HALF_DAY})? ?(\d\d?):(\d\d)(?::00)? ?({_HALF_DAY})?")
_AFTERNOON = ("p", "下午", "午後", "오후")
_DAY_SERIALS = range(36_526, 73_051)  # the years 2000 to 2099, as spreadsheets count days
_DAY_ZERO = datetime.date(1899, 12, 31).toordinal()
_ROUNDED_DIGITS = 6


def plain_signs(text: str) -> str:
    """Typographic minus signs, wide digits and `1½` in ASCII."""
    return (
        unicodedata.normalize("NFKC", _VULGAR.sub(r" \1", text)).translate(_SIGNS).replace("  ", " ").strip()
    )


def parse_number(text: str) -> Fraction:
    """`2`, `0.5`, `0,5`, `1/3`, `⅓` or `1 1/2`, exactly."""
    if any(unicodedata.category(character) == "No" and not _VULGAR.match(character) for character in text):
        raise CellError(f"{text[:40]!r} holds a raised or circled digit; write a plain number")
    bare = re.sub(r"(?<=[-+/]) | (?=/)", "", plain_signs(text))
    if _GROUPED.fullmatch(bare):
        whole = re.sub("[.,]", "", bare)
        raise CellError(f"{text!r} could be a decimal or a number of thousands; write {bare}0 or {whole}")
    if (
        (pair := _PAIR.fullmatch(bare))
        and int(pair[2])
        and (int(pair[2]) == 1 or math.gcd(*map(int, pair.groups())) > 1)
    ):
        raise CellError(
            f"{text!r} looks like two values; give each a column, or write {Fraction(bare)} if it is one"
        )
    try:
        if mixed := _MIXED.fullmatch(bare):
            return (exact(mixed[2]) + exact(mixed[3])) * (-1 if mixed[1] == "-" else 1)
        return _unrounded(bare.replace(",", "."))
    except ValueError as error:
        raise CellError(str(error)) from None


def number_of(cell: Cell) -> Fraction:
    """Only 1/2, 1/3 and 1/4 are recovered from a date: 2 March may have been 2/3, 3/2 or 2.3."""
    value = cell.value
    if isinstance(value, Shown):
        check_rounding(cell)
        value = value.number
    parts = day_and_month(value)
    if parts is None:
        return parse_number(f"{value:.12f}" if isinstance(value, float) else text_of(value))
    small, large = sorted(parts)
    date = f"the spreadsheet turned this into the date {str(cell.value).removesuffix(' 00:00:00')}"
    if small != 1 or large not in (2, 3, 4):
        raise CellError(f"{date}, which could be {small}/{large}, {large}/{small} or a decimal; {AS_TEXT}")
    cell.here().warn(f"{date}, which was read as 1/{large}; to be sure, {AS_TEXT}")
    return Fraction(1, large)


def check_rounding(cell: Cell) -> None:
    shown = cell.value
    if not isinstance(shown, Shown) or not (whole := re.fullmatch(r"[^\d%]*(\d{1,20})[^\d%]*", shown)):
        return
    if int(whole[1]) != (shown.number if shown.isdigit() else abs(shown.number)):
        cell.here().warn(f"the cell shows {shown} but holds {shown.number:g}, which is what was read")


def factor_of(cell: Cell) -> Fraction:
    """A number on a counter, where `5/3` is more often its two sides than a fraction."""
    if fraction := as_one_number(plain_signs(str(cell.value)).replace(" / ", "/")):
        raise CellError(
            f"{str(cell.value)!r} could be two values, such as full and reduced strength, or a fraction; "
            f"give each value its own column, or write {fraction}"
        )
    return number_of(cell)


def whole_number_of(value: Value) -> int:
    if isinstance(value, Shown):
        value = tidy(value.number)
    _refuse_date(value)
    number = parse_number(text_of(value))
    if number.denominator != 1:
        raise CellError(f"should be a whole number, but is {value}")
    return number.numerator


def day_and_month(value: Value) -> tuple[int, int] | None:
    """The two numbers of a date, in no sure order; None if the value is no date."""
    if isinstance(value, datetime.date):
        return value.day, value.month
    text = str(value).lower()
    if match := _NUMERIC_DATE.fullmatch(text):
        first, second = map(int, filter(None, match.groups()))
        return first, second
    if match := _NAMED_DATE.fullmatch(text):
        for month, names in enumerate(_MONTHS, 1):
            if re.match(names, match[2] or match[3]):
                return int(match[1] or match[4]), month
    return None


def is_day_serial(value: Value) -> bool:
    return bool(re.fullmatch("[0-9]{5}", str(value))) and int(str(value)) in _DAY_SERIALS


def refuse_day_serial(value: Value) -> None:
    """Where no true number is so large: a date whose column was then formatted as text or as numbers."""
    if is_day_serial(value):
        raise CellError(f"{value} is a spreadsheet's number for a date, as 1/2 or 3-1 becomes; {AS_TEXT}")


def odds_of(value: Value) -> str:
    """A results table's heading, as a ratio (`3:1`) or a differential (`-2`, `0`, `+3`)."""
    if (minutes := _minutes(value)) is not None:
        return _ratio(*map(Fraction, divmod(minutes, 60)))
    _refuse_date(value)
    text = _OPEN_END.sub("", plain_signs(text_of(value)).lower())
    if (lap := _MINUTES_AND_SECONDS.fullmatch(text)) and (int(lap[1]) != 1 or lap[3] == "1"):
        first, second, tenths = map(int, lap.groups())
        meanings = f"{first}.{second}:{tenths} or {first}:{second}.{tenths}"
        raise CellError(
            f"the spreadsheet turned this into the time {value}, which could be {meanings}; {AS_TEXT}"
        )
    if ratio := _RATIO.fullmatch(text):
        return _ratio(parse_number(ratio[1]), parse_number(ratio[2]))
    if differential := re.fullmatch(r"([-+±]?) ?(\d{1,6})(?:[.,]0{1,2})?", text):
        number = int(differential[2]) * (-1 if differential[1] == "-" else 1)
        return f"{number:+d}" if number else "0"
    if (run := _SIGNED_RUN.fullmatch(text)) and (ends := _run_of(run[0])):
        return ",".join(f"{number:+d}" if number else "0" for number in ends)
    raise CellError(f"{str(value)[:40]!r} is neither odds such as 3:1 nor one differential such as +2")


def _run_of(text: str) -> list[int]:
    """The numbers of "2,3" or "+4 to +6"; none if they do not run upward without a gap."""
    numbers = [int(number) for number in re.findall(r"[-+]?\d+", text)]
    is_run = all(low + 1 == high or ("to" in text and low < high) for low, high in pairwise(numbers))
    return numbers if is_run else []


def rolls_of(value: Value) -> range:
    """A die roll (`3`, `≤0`, `7+`) or a run of them (`2-4`)."""
    _refuse_date(value)
    text = _OPEN_END.sub("", plain_signs(text_of(value)).lower())
    text = str(Fraction(text)) if _EXPONENT.fullmatch(text) else text
    if re.fullmatch(r"-?\d{1,3}(, ?-?\d{1,3})+", text) and (run := _run_of(text)):
        return range(run[0], run[-1] + 1)
    match = re.fullmatch(r"([-+]?\d{1,3})(?:[.,]0{1,2}| ?(?:-|to) ?([-+]?\d{1,3}))?", text)
    if not match or not (rolls := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise CellError(f"{str(value)[:40]!r} is not a die roll such as 3, or 2-4")
    return rolls


def _refuse_date(value: Value) -> None:
    refuse_day_serial(value)
    if isinstance(value, str) and day_and_month(value):
        raise CellError(f"the spreadsheet turned this into the date {value}; {AS_TEXT}")


def _unrounded(text: str) -> Fraction:
    """0.333333 is how a spreadsheet saves 1/3."""
    number = exact(Fraction(text) if _EXPONENT.fullmatch(text) else text)
    digits = len(text.partition(".")[2].rstrip("0"))
    simple = number.limit_denominator(100)
    return (
        simple if digits >= _ROUNDED_DIGITS and abs(simple - number) * 10 ** min(digits, 12) < 1 else number
    )


def _minutes(value: Value) -> int | None:
    """The time of day that odds were turned into, however it was saved."""
    slack = 0.01
    if isinstance(value, datetime.timedelta):
        minutes = value.total_seconds() / 60
    elif isinstance(value, datetime.time) or (isinstance(value, datetime.datetime) and value.year < 1905):
        days = max(0, value.toordinal() - _DAY_ZERO) if isinstance(value, datetime.datetime) else 0
        minutes = (days * 24 + value.hour) * 60 + value.minute + (value.second + value.microsecond / 1e6) / 60
    elif part_of_day := re.fullmatch(r"0[.,](\d{4,20})", str(value)):
        minutes = float(f"0.{part_of_day[1]}") * 24 * 60
        slack += 12 * 60 / 10 ** len(part_of_day[1])  # half of the last digit
    elif clock := _CLOCK.fullmatch(str(value).lower()):
        half, hour, minute = clock[1] or clock[4], int(clock[2]), int(clock[3])
        hour = hour % 12 + 12 * half.startswith(_AFTERNOON) if half else hour
        return hour * 60 + minute if minute < 60 else None
    else:
        return None
    return round(minutes) if abs(minutes - round(minutes)) < slack else None


def _ratio(attack: Fraction, defense: Fraction) -> str:
    if attack <= 0 or defense <= 0:
        raise CellError(f"odds of {attack}:{defense} are not possible; head a differential with one number")
    if attack.denominator == defense.denominator == 1:
        return f"{attack}:{defense}"
    return "{}:{}".format(*(attack / defense).as_integer_ratio())
