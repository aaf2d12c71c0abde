"""Reading a file's bytes, and its text in whichever encoding it was saved."""

import codecs
import logging
import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from sim.core.errors import InputError
from sim.core.hints import nearest
from sim.core.report import Report
from sim.core.schema import text_encoding
from sim.formats.limits import MAX_FILE_BYTES, megabytes

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_WESTERN = "cp1252"
_ADVICE = 'save it as UTF-8, or set the `encoding` key of the scenario, such as encoding = "gbk"'

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `decode` says what could not be read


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
    from bs4.dammit import EncodingDetector

    data = read_bytes(path)
    return decode(data, str(path), EncodingDetector.find_declared_encoding(data) or encoding)


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """By a byte-order mark, else as UTF-8, else as `encoding`, else as Windows-1252 with a warning.

    Every line of the result ends in a plain newline, however the file ended it.
    """
    from bs4.dammit import UnicodeDammit  # commands that read no file start sooner without it

    named = encoding or _WESTERN
    # Unmarked UTF-16 would pass for UTF-8 that is full of zeros.
    read = UnicodeDammit(data, user_encodings=[named] if b"\0" in data else ["utf-8", named])
    text = read.unicode_markup or ""
    if control := _CONTROL.search(text):
        raise _not_text(text, control, file)
    used = _codec(read.original_encoding or "utf-8", file) if text else "utf-8"
    meant = read.detector.sniffed_encoding or named
    # What the library cannot read as asked, it guesses at or mends.
    if (text and read.contains_replacement_characters) or (used != "utf-8" and used != _codec(meant, file)):
        line = data.decode(_codec(meant, file), "replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError.of(f"cannot be read as {meant} text; {_ADVICE}", file, "", line)
    if not encoding and used == _WESTERN:
        cause = f"is not UTF-8, so it was read as Windows-1252; if names look wrong, {_ADVICE}"
        Report(file).warn(cause)
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _codec(encoding: str, file: str) -> str:
    try:
        return codecs.lookup(text_encoding(encoding)).name
    except ValueError as error:
        raise InputError.of(str(error), file) from None


def _not_text(text: str, control: re.Match[str], file: str) -> InputError:
    if re.match(r"(\0?[\t-~]\0){2}", text):
        return InputError.of(f"seems to be UTF-16 with no byte-order mark; {_ADVICE}", file)
    if "\0" in text:
        return InputError.of("is not text, but a picture, an archive or some other binary file", file)
    line = text.count("\n", 0, control.start()) + 1
    return InputError.of(f"is not plain text: it holds the control character {control[0]!r}", file, "", line)


def _missing(file: Path) -> str:
    with suppress(OSError):
        alike = (other.name for other in file.parent.iterdir() if other.suffix.lower() == file.suffix.lower())
        if hint := nearest(file.name, alike):
            return f"no such file; did you mean {hint!r}?"
    return "no such file"
