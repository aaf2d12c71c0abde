"""Playing games in worker processes on this machine.

This module imports nothing heavy, so that `start_fork_server` can overlap the command's own start.
"""

import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from sim.core.errors import InputError
from sim.study import worker
from sim.study.executing import FATAL, Notify, Overrun, Played

START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_MOST_DEATHS = 3
_GAMES_A_WORKER = 4  # in hand at once, so that no worker waits for its next
_TICK_SECONDS = 0.05


def cores() -> int:
    """Those that this process may use, within a container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        count = min(count, math.ceil(quota / period))
    return count


def start_fork_server() -> None:
    """Where workers can be forked from one clean process, begin loading the engine in it."""
    if START_METHOD == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["sim.study.preload"])
        with _shielded():
            forkserver.ensure_running()


@contextmanager
def _shielded() -> Iterator[None]:
    """A process started inside is deaf to Ctrl-C, and takes no module from the current folder unasked."""
    is_main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if is_main else None
    was_set = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]
        if handler is not None:
            signal.signal(signal.SIGINT, handler)


@dataclass
class _Task:
    """`choice` is what its slot held when last looked at, and `seconds` how long that has stood."""

    game: int
    overrun: Overrun | None = None
    slot: int = 0
    choice: int = 0
    seconds: float = 0.0


class LocalExecutor:
    """Plays a game again if its worker dies. So it does if an agent overruns `time_limit`, since a
    hung worker cannot report: the second time, that agent forfeits without being asked."""

    def __init__(self, plan: str, workers: int, notify: Notify, time_limit: float | None = None) -> None:
        self._plan, self._count, self._notify, self._limit = plan, workers, notify, time_limit
        self._pool: Any = None
        self._running: dict[Future[Any], _Task] = {}
        self._again: deque[_Task] = deque()
        self._deaths: Counter[int] = Counter()
        self._restarts = 0
        self._looked = 0.0

    def start(self) -> None:
        from pebble import ProcessPool

        context: Any = multiprocessing.get_context(START_METHOD)
        slots = 2 * _GAMES_A_WORKER * self._count  # spare ones, as a worker takes a moment to stop
        self._free = deque(range(slots))
        self._done: SimpleQueue[Future[Any]] = SimpleQueue()
        self._starts_due = self._count
        try:
            start_fork_server()
            self._pending, self._started = context.RawArray("q", slots), context.Semaphore(0)
            arguments = (self._plan, self._pending, self._started)
            self._pool = ProcessPool(self._count, 0, worker.set_up, arguments, context)
            while self._starts_due and self._pool.active:
                self._starts_due -= self._started.acquire(timeout=_TICK_SECONDS)
        except (OSError, BrokenExecutor) as error:
            cause = f"cannot start a worker: {error.__cause__ or error}; try fewer with --workers"
            raise InputError.of(cause) from error

    def play(self, games: Iterator[int]) -> Iterator[Played]:
        while self._deal(games):
            with suppress(Empty):
                yield from self._collect(self._done.get(timeout=_TICK_SECONDS))
            if time.monotonic() - self._looked >= _TICK_SECONDS:
                self._stop_overruns()
                if self._done.empty() and self._has_lost_track():
                    self._restart()

    def close(self) -> None:
        if self._pool is not None:
            self._pool.stop()
            self._pool.join()
            self._pool = None

    def _deal(self, games: Iterator[int]) -> bool:
        """Returns whether any game is unfinished."""
        while len(self._running) < _GAMES_A_WORKER * self._count:
            if not self._again:
                if (game := next(games, None)) is None:
                    break
                self._again.append(_Task(game))
            game, overrun, slot = self._again[0].game, self._again[0].overrun, self._free[0]
            self._pending[slot] = 0
            try:
                future = self._pool.schedule(worker.play, (game, slot if self._limit else None, overrun))
            except RuntimeError:  # the pool has broken, and will be restarted
                break
            self._again.popleft()
            self._running[future] = _Task(game, overrun, self._free.popleft())
            future.add_done_callback(self._done.put)
        return bool(self._running or self._again)

    def _collect(self, future: Future[Any]) -> Iterator[Played]:
        from pebble import ProcessExpired

        task = self._running.pop(future)
        self._free.append(task.slot)
        if future.cancelled() or isinstance(error := future.exception(), BrokenExecutor):
            self._again.append(task)
            return
        self._restarts = 0
        if not isinstance(error, ProcessExpired):
            yield task.game, future.result()
            return
        self._starts_due += 1
        self._deaths[task.game] += 1
        is_fatal = self._deaths[task.game] >= _MOST_DEATHS
        fate = "given up" if is_fatal else "played again"
        self._notify(f"a worker died (exit code {error.exitcode}) in game {task.game}, which is {fate}")
        if is_fatal:
            yield task.game, FATAL
        else:
            self._again.append(task)

    def _stop_overruns(self) -> None:
        """Time for which the command was suspended is not held against an agent."""
        before, self._looked = self._looked, time.monotonic()
        if not self._limit:
            return
        for future, task in self._running.items():
            choice = self._pending[task.slot]
            is_same = choice and choice == task.choice
            task.seconds = task.seconds + min(self._looked - before, 4 * _TICK_SECONDS) if is_same else 0.0
            task.choice = choice
            if task.seconds > self._limit and not future.done() and future.cancel():
                task.overrun = Overrun(choice, self._limit)
                self._starts_due += 1

    def _has_lost_track(self) -> bool:
        """A worker that died between games may have taken one with it, or the pool's lock."""
        while self._done.empty() and self._started.acquire(block=False):
            self._starts_due -= 1
        return not self._pool.active or (self._starts_due < 0 and self._done.empty())

    def _restart(self) -> None:
        self.close()
        self._restarts += 1
        if self._restarts > _MOST_DEATHS:
            raise InputError.of("workers cannot start: one died each time")
        self._notify("a worker died; the unfinished games are played again")
        self._again += self._running.values()
        self._running.clear()
        self.start()
