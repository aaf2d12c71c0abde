"""Playing games on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from queue import Empty, SimpleQueue
from time import monotonic, perf_counter, sleep
from typing import Any

from sim.agents.registry import error_text
from sim.core.errors import InputError
from sim.core.extras import require_extra
from sim.study import remote
from sim.study.executing import FATAL, Notify, Played
from sim.study.plan import Plan

CONNECT_SECONDS = 10.0
_POLL_SECONDS = 0.5
_TASK_SECONDS = 0.25
_MOST_IN_A_TASK = 200
_TASKS_A_THREAD = 2


class Pace:
    """How quickly games are ending, which says how many to hand out at once."""

    def __init__(self) -> None:
        self._start = perf_counter()
        self.games = 0

    def games_in(self, seconds: float, workers: int, most: int) -> int:
        """How many one worker plays in that time: from 1 to `most`."""
        rate = self.games / max(perf_counter() - self._start, seconds) / max(workers, 1)
        return max(1, min(most, int(rate * seconds)))


class ClusterExecutor:
    def __init__(self, plan: Plan, address: str, notify: Notify, time_limit: float | None = None) -> None:
        require_extra("cluster", "--scheduler", "distributed")
        self._parcel: remote.Parcel = (version("hexsim"), plan.to_json(), plan.sources)
        self._address, self._notify, self._limit = address, notify, time_limit
        self._client: Any = None
        self._threads: dict[str, int] = {}  # by worker
        self._polled = 0.0
        self._running: dict[Any, list[int]] = {}  # by future
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._suspects: deque[int] = deque()
        self._on_trial: int | None = None

    def start(self) -> None:
        import distributed

        dask: Any = distributed
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # faults are told here, in a line
        try:
            self._client = dask.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise self._fault(f"cannot reach a Dask scheduler there: {error_text(error)}") from error
        self._poll()
        if not self._threads:
            self._notify("the scheduler has no workers yet; waiting for one")
        while not self._threads:
            sleep(_POLL_SECONDS)
            self._poll()
        # Submitted, not scattered, so that the scheduler can send it again if every copy is lost.
        self._sent = self._client.submit(remote.keep, self._parcel, pure=False)
        for future in [
            self._client.submit(
                remote.play, self._sent, [], workers=[worker], allow_other_workers=True, pure=False
            )
            for worker in self._threads
        ]:
            self._result(future)

    def play(self, games: Iterator[int]) -> Iterator[Played]:
        pace = Pace()
        while self._deal(games, pace):
            with suppress(Empty):
                played = self._collect(self._done.get(timeout=_POLL_SECONDS))
                pace.games += len(played)
                yield from played
            if monotonic() - self._polled > _POLL_SECONDS:
                self._poll()
        self._poll()

    def close(self) -> None:
        if self._client is not None:
            if self._limit:
                with suppress(Exception):  # if the cluster is cut off, the next study there tidies up
                    self._client.run(remote.dismiss, on_error="ignore")
            self._client.close()

    def _deal(self, games: Iterator[int], pace: Pace) -> bool:
        """Returns whether any task is out. Dask blames a death on every task that the worker held, so the
        games of a blamed task are tried again one at a time, with nothing else running."""
        if self._suspects and not self._running:
            self._on_trial = self._suspects.popleft()
            self._submit([self._on_trial])
        threads = max(1, sum(self._threads.values()))
        while (
            not self._suspects and self._on_trial is None and len(self._running) < _TASKS_A_THREAD * threads
        ):
            if not (task := list(islice(games, pace.games_in(_TASK_SECONDS, threads, _MOST_IN_A_TASK)))):
                break
            self._submit(task)
        return bool(self._running)

    def _submit(self, games: list[int]) -> None:
        if self._client.status != "running":
            raise self._lost()
        future = self._client.submit(remote.play, self._sent, games, self._limit, pure=False)
        self._running[future] = games
        future.add_done_callback(self._done.put)

    def _collect(self, future: Any) -> list[Played]:
        games, played = self._running.pop(future), self._result(future)
        future.release()
        was_on_trial, self._on_trial = self._on_trial is not None, None
        if played is not None:
            return played
        if was_on_trial:
            self._notify(f"game {games[0]} ends each worker that plays it, and is given up")
            return [(games[0], FATAL)]
        self._suspects += games
        return []

    def _result(self, future: Any) -> list[Played] | None:
        """None if the task's workers kept dying."""
        from distributed import KilledWorker

        try:
            played: list[Played] = future.result()
        except KilledWorker:
            return None
        except InputError as error:
            raise self._fault(f"on a worker, {error}") from error
        except Exception as error:
            if future.cancelled() or self._client.status != "running":
                raise self._lost() from error
            advice = "install the same hexsim on the scheduler and on every worker"
            raise self._fault(f"the cluster could not play ({error_text(error)}); {advice}") from error
        return played

    def _poll(self) -> None:
        try:
            threads: dict[str, int] = self._client.nthreads()
        except Exception as error:  # Dask has many ways to say that it is cut off
            raise self._lost() from error
        for worker in sorted(self._threads.keys() - threads.keys()):
            self._notify(f"worker {worker} died or left; its games are played again")
        if self._threads and not threads:
            self._notify("the scheduler has no workers left; waiting for one")
        self._threads, self._polled = threads, monotonic()

    def _lost(self) -> InputError:
        return self._fault("the scheduler stopped answering; with --out, the same command resumes")

    def _fault(self, cause: str) -> InputError:
        return InputError.of(cause, place=f"--scheduler {self._address}")
