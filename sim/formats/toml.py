"""Reading and writing TOML."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from typing import Any

import tomli_w

from sim.core.errors import InputError
from sim.core.report import Place, Report
from sim.formats.bundled import is_bundled
from sim.formats.limits import MAX_NESTING
from sim.formats.text import decode, read_bytes
from sim.formats.toml_lines import LineFinder, line_nested_too_deep

FORMAT = 1

_OWN_ENCODING = re.compile(rb"""^[ \t]*encoding[ \t]*=[ \t]*["']([\w -]{1,40})["']""", re.MULTILINE)
_WHERE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_TOO_DEEP = f"is nested too deeply: the limit is {MAX_NESTING} levels"
_SLIPS = (
    (
        r"^(<\?xml|<map|\{|type octile|border_size|(\d+ )?[A-Z_]\S* *, )",
        "if this is another tool's map, convert it with `hexsim map import`",
    ),
    ("^```", "delete the lines of backticks that came with the pasted text"),
    ("[\u00a0\u3000]", "retype the spaces: this line holds a no-break or wide one"),
    (r"[“”‘’]", 'use straight quotes ("), not curly ones'),
    (r'"[^"]*\\', "write a path with / or in single quotes, since \\ is special in double quotes"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in small letters"),
    (r"=\s*\d+,\d", "write a decimal with a point"),
    (r"[=\[,]\s*(0\d|\d+/\d)", "put labels and fractions in quotes"),
    (r"=\s*(?!true|false)[^\W\d]", "put text in quotes"),
    (r"""^\s*[^"'=#]*([^\x00-\x7f]|\w \w)[^"'=#]*=""", "put a key with spaces or accents in quotes"),
)


def read_toml(
    path: str | os.PathLike[str], report: Report | None = None, encoding: str | None = None
) -> tuple[dict[str, Any], Report]:
    """The document, and a report that knows its lines. A file that cannot be parsed raises."""
    file, text = str(path), _own_text(path) if is_bundled(path) else _users_text(path, encoding)
    text = unicodedata.normalize("NFC", text)  # so that an accented name is the same however it was typed
    if line := line_nested_too_deep(text):
        raise InputError.of(_TOO_DEEP, file, "", line)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text, file) from None
    except ValueError:
        raise InputError.of("holds a number with too many digits", file) from None
    find_line = LineFinder(text)
    if place := _unreadable_place(document, ()):
        cause = _TOO_DEEP if len(place) > MAX_NESTING else "holds a number with too many digits"
        raise InputError.of(cause, file, "", find_line(place))
    return document, (report or Report()).about(file, find_line)


def _own_text(path: str | os.PathLike[str]) -> str:
    """Bundled files are UTF-8, so a command that reads no others need not import the decoding library."""
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise InputError.of("is among hexsim's own files, which must be saved as UTF-8", path) from None


def _users_text(path: str | os.PathLike[str], encoding: str | None) -> str:
    data = read_bytes(path)
    own_encoding = _OWN_ENCODING.search(data)
    return decode(data, str(path), own_encoding[1].decode() if own_encoding else encoding)


def toml_text(document: Mapping[str, Any]) -> str:
    return tomli_w.dumps(document)


def check_format(document: Mapping[str, Any], report: Report) -> bool:
    """Whether the document is in the format that this version reads; if not, the report says why."""
    given = document.get("format")
    if type(given) is int and given == FORMAT:
        return True
    if given is None:
        cause = f"this key is required: start the file with format = {FORMAT}"
    elif type(given) is int and given > FORMAT:
        cause = f"this file is in format {given}, and this hexsim reads format {FORMAT}; upgrade hexsim"
    else:
        cause = f"should be {FORMAT}, but is {repr(given)[:60]}"
    report.error(cause, "format")
    return False


def _syntax_error(message: str, text: str, file: str) -> InputError:
    lines = text.rstrip("\n").split("\n")
    where = _WHERE.search(message)
    line = min(int(where[1]), len(lines)) if where and where[1] else len(lines)
    source = lines[line - 1].strip(" \t")[:200]
    what = _WHERE.sub("", message)[:200]
    advice = next((f"; {advice}" for slip, advice in _SLIPS if re.search(slip, source)), "")
    if what.startswith(("Cannot overwrite", "Cannot declare")):
        advice = "; a key or a table may be given only once"
    return InputError.of(
        f"not valid TOML: {what[0].lower()}{what[1:]} in {source[:80]!r}{advice}", file, "", line
    )


def _unreadable_place(container: dict[str, Any] | list[Any], place: Place) -> Place | None:
    """The first value that is nested too deeply, or is an integer beyond TOML's 64 bits."""
    if len(place) > MAX_NESTING:
        return place
    for key, value in container.items() if isinstance(container, dict) else enumerate(container):
        if isinstance(value, int) and value.bit_length() > 64:
            return (*place, key)
        if isinstance(value, dict | list) and (found := _unreadable_place(value, (*place, key))):
            return found
    return None
