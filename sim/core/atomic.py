"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sim.core.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write(content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A draft that takes the file's place, and its permissions, once it is whole. A link is followed."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise InputError.of("this is not an ordinary file; give a file's name", path)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError.of(f"cannot write the file: {error.strerror}", path) from error
    finally:
        with suppress(OSError):
            draft.unlink()
