"""Writing SVG elements. Users' text enters a picture only through `escape`."""

import html
import re
import unicodedata
from fractions import Fraction

FONTS = "'Liberation Sans',Arial,Helvetica,'DejaVu Sans','Noto Sans',sans-serif"
INK = "#2b2620"
PAPER = "#faf6ea"

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

_RARE_FRACTION = re.compile("[⅐-⅚]")
_FRACTIONS = {Fraction(unicodedata.numeric(sign)).limit_denominator(8): sign for sign in "½⅓⅔¼¾⅙⅚⅛⅜⅝⅞"}
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def escape(words: str) -> str:
    return html.escape(_ILLEGAL.sub("", words))


def tag(name: str, content: str = "", /, **attributes: str | float | None) -> str:
    """An element round `content`, which is markup. `stroke_width=1` is written `stroke-width="1"`."""
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else round(value, 3)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def group(content: str, /, **attributes: str | float | None) -> str:
    return tag("g", content, **attributes) if content else ""


def placed(content: str, x: float, y: float, scale: float = 1) -> str:
    scaling = f"scale({scale:.3g})" if scale != 1 else ""
    return group(content, transform=f"translate({round(x, 1)} {round(y, 1)}){scaling}")


def stroke(path: str, colour: str, width: float, **attributes: str | float | None) -> str:
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes) if path else ""


def text(words: str, x: float, y: float, size: float | None = None, **attributes: str | float | None) -> str:
    # The first choices of font lack these, and the renderer's stand-in is poor.
    if _RARE_FRACTION.search(words):
        attributes["font_family"] = f"'DejaVu Sans',{FONTS}"
    return tag("text", escape(words), x=round(x, 1), y=round(y, 1), font_size=size, **attributes)


def haloed(content: str, width: float = 3) -> str:
    """Centred bold text that stays legible on any ground."""
    return group(
        content,
        fill=INK,
        stroke=PAPER,
        stroke_width=width,
        paint_order="stroke",
        text_anchor="middle",
        font_weight="bold",
    )


def text_width(words: str, size: float) -> float:
    """An estimate, since the reader's font is unknown."""
    return size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWm…" or letter in _FRACTIONS.values():
        return 1
    return 0.34 if letter in "iljtfrI .,:'-/()" else 0.74 if letter.isupper() else 0.6


def shortened(words: str, size: float, room: float) -> str:
    if text_width(words, size) <= room:
        return words
    kept = words[: int(3 * room / size)]
    while kept and text_width(f"{kept}…", size) > room:
        kept = kept[:-1]
    return f"{kept}…"


def words_in(name: str) -> list[str]:
    """`TwoWords_3` as `two`, `words`, `3`."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def caption(name: str) -> str:
    """`two-words` as `Two words`."""
    spaced = re.sub(r"(?<=\w)[-_](?=\w)", " ", name)
    return spaced[:1].upper() + spaced[1:]


def numeral(number: Fraction | int | str) -> str:
    """Exact and short, as a map prints it: `7/3` as `2⅓`."""
    whole, part = divmod(Fraction(number), 1)
    if part and whole >= 0:
        return f"{whole or ''}{_FRACTIONS.get(part, f' {part}')}".strip()
    return str(number)


def document(content: str, box: Box) -> str:
    left, top, right, bottom = map(round, box)
    return tag(
        "svg",
        content,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{left} {top} {right - left} {bottom - top}",
        width=right - left,
        height=bottom - top,
        font_family=FONTS,
        stroke_linejoin="round",
    )
