"""Every task, by seed, kind, tier and number."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.study.suite2 import advance, contests, scouting, traffic
from sim.study.suite2.field import Field
from sim.study.suite2.landscape import Lots, Unfit
from sim.study.suite2.task import TIERS, Task

VERSION, TASKS_EACH = 2, 3
KINDS: dict[str, tuple[Callable[[Field, Lots, int], Task], str]] = {
    "bridge": (traffic.bridge, "Cross by the bridges, and garrison the dearest goals"),
    "transport": (traffic.transport, "Share out the trains and ships, and garrison the dearest goals"),
    "supply": (advance.supply, "Take goals, and keep them in supply by a chain of trucks"),
    "cut": (contests.cut, "Cut the outposts off from their depots"),
    "screen": (contests.screen, "Keep the raiders out of the goals"),
    "pocket": (contests.pocket, "Escape the hunters, and reach the goals"),
    "scout": (scouting.scout, "Find the goals under fog, and enter them"),
}


class Key(NamedTuple):
    """Each task has its own lots, so it is the same whichever others are asked for."""

    seed: int
    kind: str
    tier: str
    number: int

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.tier}-{self.number}"


def keys_of(
    seed: int, kinds: Iterable[str] = (), tiers: Iterable[str] = (), count: int = TASKS_EACH
) -> list[Key]:
    """With no kinds or tiers given, all of them."""
    kinds, tiers = _chosen("kind", kinds, KINDS), _chosen("tier", tiers, TIERS)
    return [Key(seed, kind, tier, number + 1) for kind in kinds for tier in tiers for number in range(count)]


def key_named(seed: int, name: str) -> Key:
    parts = name.split("-")
    if len(parts) != 3 or not (parts[2].isdecimal() and len(parts[2]) < 10 and int(parts[2])):
        raise InputError.of(f"should be like bridge-small-1, but is {name!r:.60}", place="--task")
    return keys_of(seed, [parts[0]], [parts[1]], 1)[0]._replace(number=int(parts[2]))


def _chosen(noun: str, asked: Iterable[str], known: Iterable[str]) -> list[str]:
    asked = list(asked)
    for name in asked:
        if not isinstance(name, str) or name not in known:
            raise InputError.of(unknown(noun, name, known))
    return [name for name in known if name in asked or not asked]


@lru_cache(256)
def task_of(key: Key) -> Task:
    lots = Lots(f"{VERSION} {key.seed} {key.name}")
    while True:
        with suppress(Unfit):
            return KINDS[key.kind][0](Field(*TIERS[key.tier]), lots, list(TIERS).index(key.tier))


def scenario_of(key: Key) -> dict[str, Any]:
    """All the tasks of a tier are one family, with the same planes and picks."""
    task = task_of(key)
    about = {"version": VERSION, **key._asdict(), "best": task.best}
    return {
        "name": f"{key.name}, seed {key.seed}",
        "description": KINDS[key.kind][1],
        **task.scenario(),
        "meta": {"generated": True, "special_moves": ["rail", "sea"], "suite": about},
    }
