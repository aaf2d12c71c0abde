"""What a cluster's workers run. The scheduler imports this too, so the engine is loaded only to play."""

import threading
from importlib.metadata import version

from sim.core.errors import InputError
from sim.study.executing import Played

Parcel = tuple[str, str, dict[str, str]]
"""The version of hexsim, the plan, and the source of the user's agents."""

_thread = threading.local()  # a scenario's caches are not shared between a worker's threads
_setting_up = threading.Lock()


def keep(parcel: Parcel) -> Parcel:
    return parcel


def play(parcel: Parcel, games: list[int]) -> list[Played]:
    with _setting_up:
        _set_up(parcel)
    return [(game, _thread.host.play(game)) for game in games]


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
