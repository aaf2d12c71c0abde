"""What a cluster's workers run. The scheduler imports this too, so the engine is loaded only to play."""

import logging
import multiprocessing
import threading
from importlib.metadata import version

from sim.core.errors import InputError
from sim.study.executing import Played
from sim.study.local import LocalExecutor

Parcel = tuple[str, str, dict[str, str]]
"""The version of hexsim, the plan, and the source of the user's agents."""

_thread = threading.local()  # a scenario's caches are not shared between a worker's threads
_setting_up = threading.Lock()
_idle: list[tuple[tuple[Parcel, float], LocalExecutor]] = []


def keep(parcel: Parcel) -> Parcel:
    return parcel


def play(parcel: Parcel, games: list[int], time_limit: float | None = None) -> list[Played]:
    with _setting_up:
        _set_up(parcel)
    if time_limit:
        return _play_in_child(parcel, games, time_limit)
    return [(game, _thread.host.play(game)) for game in games]


def dismiss() -> None:
    """End the processes that were kept for games with a time limit."""
    with _setting_up:
        while _idle:
            _idle.pop()[1].close()


def _play_in_child(parcel: Parcel, games: list[int], time_limit: float) -> list[Played]:
    """A thread that hangs cannot be stopped, but a process can. It is kept for the study's next games."""
    terms = (parcel, time_limit)
    with _setting_up:
        kept, child = _idle.pop() if _idle else (None, None)
    if child is None or kept != terms:
        if child:
            child.close()
        # Dask's workers are daemons, which may start no process lest it outlive them. Ours cannot.
        multiprocessing.current_process().daemon = False
        child = LocalExecutor(parcel[1], 1, logging.getLogger(__name__).warning, time_limit)
        child.start()
    try:
        played = list(child.play(iter(games)))
    except BaseException:
        child.close()
        raise
    _idle.append((terms, child))
    return played


def _set_up(parcel: Parcel) -> None:
    from sim.paths import warm_up
    from sim.study.host import Host
    from sim.study.plan import Plan
    from sim.study.sources import install_sources

    wanted, plan, sources = parcel
    install_sources(sources)  # each time, as another thread may have played another study since
    if getattr(_thread, "parcel", None) != parcel:
        if version("hexsim") != wanted:
            raise InputError.of(f"hexsim is version {version('hexsim')}, not {wanted}")
        warm_up()
        _thread.host, _thread.parcel = Host(Plan.from_json(plan)), parcel
