"""Writing a file so that a failure leaves the old one whole."""

import os
import uuid
from pathlib import Path

from sim.core.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    target = Path(path)
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        draft.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        draft.replace(target)
    except OSError as error:
        raise InputError.of(f"cannot write the file: {error.strerror}", target) from error
    finally:
        if draft.exists():
            draft.unlink()
