"""Playing games in worker processes on this machine.

The standard pools cannot say which task a dead worker held, and give up or hang when one dies.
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
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.study.executing import FATAL, Notify, Pace, Played

START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_MOST_DEATHS = 3
_SECONDS_QUEUED = 0.05
_MOST_QUEUED = 32
_SECONDS_TO_DIE = 0.5
_READY = "ready"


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


class _Worker:
    def __init__(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.connection: Connection
        self.connection, its_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(its_end,))
        self.process.start()
        its_end.close()
        self.ready = False
        self.queue: deque[int] = deque()  # the first is being played
        self.depth = 1  # how many games it may hold

    def send(self, message: object) -> None:
        with suppress(OSError):  # its death shows when it is next read
            self.connection.send(message)

    def stop(self) -> None:
        self.connection.close()
        self.process.kill()
        self.process.join()


def _new_worker() -> _Worker:
    with suppress(OSError, EOFError):
        return _Worker()
    time.sleep(_SECONDS_TO_DIE)  # whatever killed a worker may have killed the fork server too
    try:
        start_fork_server()
        return _Worker()
    except (OSError, EOFError) as error:
        raise InputError.of(f"cannot start a worker: {error}; try fewer with --workers") from error


class LocalExecutor:
    def __init__(self, plan: str, workers: int, notify: Notify) -> None:
        self._plan, self._count, self._notify = plan, workers, notify
        self._workers: dict[Any, _Worker] = {}  # by connection
        self._again: deque[int] = deque()
        self._deaths: Counter[int] = Counter()
        self._failed_starts = 0
        self._pace = Pace()

    def start(self) -> None:
        start_fork_server()
        self._hire(self._count)
        while not all(worker.ready for worker in self._workers.values()):
            self._listen()

    def play(self, games: Iterator[int]) -> Iterator[Played]:
        self._pace = Pace()
        while True:
            self._deal(games)
            if all(worker.ready and not worker.queue for worker in self._workers.values()):
                return
            yield from self._listen()

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].stop()

    def _hire(self, count: int) -> None:
        hired = []
        for _ in range(count):
            hired.append(worker := _new_worker())
            self._workers[worker.connection] = worker
        for worker in hired:
            worker.send(self._plan)

    def _deal(self, games: Iterator[int]) -> None:
        """Quick games are queued, so that no worker waits for its next; slow ones go to whoever is free."""
        for worker in self._workers.values():
            while worker.ready and len(worker.queue) < worker.depth:
                game = self._again.popleft() if self._again else next(games, None)
                if game is None:
                    return
                worker.queue.append(game)
                worker.send(game)

    def _listen(self) -> list[Played]:
        played: list[Played] = []
        for worker in [self._workers[connection] for connection in wait(list(self._workers))]:
            try:
                message = worker.connection.recv()
            except (EOFError, OSError):
                played += self._replace(worker)
                continue
            if isinstance(message, InputError):
                raise message
            if message == _READY:
                worker.ready, self._failed_starts = True, 0
            else:
                played.append((worker.queue.popleft(), message))
                self._pace.games += 1
                worker.depth = self._pace.games_in(_SECONDS_QUEUED, self._count, _MOST_QUEUED)
        return played

    def _replace(self, worker: _Worker) -> list[Played]:
        """Returns its game as failed, if that has now ended too many workers."""
        del self._workers[worker.connection]
        worker.stop()
        death = f"a worker died (exit code {worker.process.exitcode})"
        self._failed_starts += not worker.ready
        if self._failed_starts >= _MOST_DEATHS * self._count:
            raise InputError.of(f"workers cannot start: {death} each time")
        failed: list[Played] = []
        if worker.queue:
            game = worker.queue[0]
            self._deaths[game] += 1
            if self._deaths[game] >= _MOST_DEATHS:
                failed.append((worker.queue.popleft(), FATAL))
            death += f" in game {game}, which is {'given up' if failed else 'played again'}"
        self._notify(death)
        self._again += worker.queue
        self._hire(1)
        return failed


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.dup2(2, 1)  # what an agent prints is no part of the result
    sys.stdout = sys.stderr
    from sim.study.host import Host
    from sim.study.plan import Plan

    with suppress(EOFError, ConnectionError):
        try:
            host = Host(Plan.from_json(connection.recv()))
        except InputError as error:
            connection.send(error)
            return
        connection.send(_READY)
        while True:
            connection.send(host.play(connection.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
