"""Timing rivals turn and turn about, so that a busy moment slows them all alike."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

_LEAST_ROUNDS, _MOST_ROUNDS = 3, 15
_BURST_SECONDS = 0.02
# The processor's time leaves out other programs, but Windows counts it only in sixtieths of a second.
_WORKING_TIME = time.perf_counter if sys.platform == "win32" else time.thread_time


def _nothing() -> None:
    return None


@dataclass(frozen=True)
class Trial:
    """`run(prepare())` does `count` pieces of work. Only `run` is timed."""

    run: Callable[[Any], object]
    count: int = 1
    prepare: Callable[[], Any] = _nothing
    clock: Callable[[], float] = _WORKING_TIME

    def seconds(self) -> float:
        """The time of a piece of work, in one run."""
        prepared = self.prepare()
        began = self.clock()
        self.run(prepared)
        return (self.clock() - began) / self.count


@contextmanager
def frozen_heap() -> Iterator[None]:
    """Otherwise garbage collections would walk the peers' graphs during everyone's time."""
    gc.collect()
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def best_times(trials: Mapping[Any, Trial], seconds_each: float) -> dict[Any, float]:
    """Each trial's least time for a piece of work. A trial leaves the rounds once it has had its seconds."""
    best, spent = dict.fromkeys(trials, float("inf")), dict.fromkeys(trials, 0.0)
    with frozen_heap():
        for round in range(_MOST_ROUNDS):
            for name, trial in trials.items():
                if spent[name] < seconds_each * (_LEAST_ROUNDS if round < _LEAST_ROUNDS else 1) or not round:
                    began = time.perf_counter()
                    best[name] = min(best[name], trial.seconds())
                    while time.perf_counter() - began < min(_BURST_SECONDS, seconds_each):
                        best[name] = min(best[name], trial.seconds())
                    spent[name] += time.perf_counter() - began
    return best
