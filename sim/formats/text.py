"""Reading a file's bytes, and its text in whichever encoding it was saved."""

import codecs
import os
import re
import stat
import warnings
from contextlib import suppress
from pathlib import Path

from sim.core.errors import InputError, InputWarning, Problem
from sim.core.hints import nearest
from sim.core.schema import text_encoding
from sim.formats.limits import MAX_FILE_BYTES, megabytes

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_XML_ENCODING = re.compile(rb"""<\?xml\s[^<>]{0,80}encoding=["']([\w.-]{1,40})["']""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_ADVICE = 'save it as UTF-8, or set the `encoding` key of the scenario, such as encoding = "gbk"'


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    file = Path(path)
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            cause = "is a folder, not a file" if file.is_dir() else "is not an ordinary file"
        elif status.st_size > limit:
            cause = f"the file is too large: {megabytes(status.st_size)}, and the limit is {megabytes(limit)}"
        else:
            return file.read_bytes()
    except FileNotFoundError:
        cause = _missing(file)
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
    except ValueError:
        cause = "is not a possible file name"
    raise InputError.of(cause, path)


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """As `decode` reads it. XML that is not UTF-8 names its own encoding."""
    data = read_bytes(path)
    declared = _XML_ENCODING.match(data)
    return decode(data, str(path), declared[1].decode() if declared else encoding)


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """By a byte-order mark, else as UTF-8, else as `encoding`, else as Windows-1252 with a warning.

    Every line of the result ends in a plain newline, however the file ended it.
    """
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if marked is None and b"\0" in data and not _is_wide(encoding):
        cause = "holds a zero byte, so it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8"
        raise InputError.of(cause, file, "", data.count(b"\n", 0, data.index(0)) + 1)
    chosen = marked or ("utf-8" if _is_utf8(data) else encoding)
    text = _decode_as(data, chosen or "cp1252", file)
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError.of(
            f"is not plain text: it holds the control character {control[0]!r}", file, "", line
        )
    if chosen is None:
        cause = f"is not UTF-8, so it was read as Windows-1252; if names look wrong, {_ADVICE}"
        warnings.warn(InputWarning(Problem(file, "", cause)), stacklevel=2)
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _is_wide(encoding: str | None) -> bool:
    return bool(re.match(r"utf.?(16|32)", encoding or "", re.IGNORECASE))


def _is_utf8(data: bytes) -> bool:
    try:
        return "\0" not in data.decode("utf-8")
    except UnicodeDecodeError:
        return False


def _decode_as(data: bytes, encoding: str, file: str) -> str:
    try:
        return data.decode(text_encoding(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError.of(f"cannot be read as {encoding} text; {_ADVICE}", file, "", line) from None
    except ValueError as error:
        raise InputError.of(str(error), file) from None


def _missing(file: Path) -> str:
    with suppress(OSError):
        alike = (other.name for other in file.parent.iterdir() if other.suffix.lower() == file.suffix.lower())
        if hint := nearest(file.name, alike):
            return f"no such file; did you mean {hint!r}?"
    return "no such file"
