"""What a worker process on this machine runs."""

import multiprocessing
import os
import sys
import threading
from collections.abc import MutableSequence
from functools import partial
from multiprocessing.synchronize import Semaphore
from typing import TYPE_CHECKING, Any

from sim.core.errors import InputError
from sim.study.executing import Overrun

if TYPE_CHECKING:
    from sim.study.host import Host

_host: "Host | InputError"
_pending: MutableSequence[int]


def set_up(plan: str, pending: MutableSequence[int], started: Semaphore) -> None:
    """`pending` is shared with the command: for each game in hand, the choice that an agent is making."""
    global _host, _pending
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.dup2(2, 1)  # what an agent prints is no part of the result
    sys.stdout = sys.stderr
    from sim.study.host import Host
    from sim.study.plan import Plan

    _pending = pending
    try:
        _host = Host(Plan.from_json(plan))
    except InputError as error:
        _host = error
    started.release()


def play(game: int, slot: int | None, overrun: Overrun | None) -> dict[str, Any]:
    if isinstance(_host, InputError):
        raise _host
    return _host.play(game, None if slot is None else partial(_pending.__setitem__, slot), overrun)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
