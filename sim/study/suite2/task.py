"""A task with its answer, and the scenario that sets it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sim.study.suite import SUITES
from sim.study.suite2.field import Field, Hex, Hexes, each

MOVER, ENEMY = SIDES = ("mover", "enemy")
TIERS = {"small": (12, 9), "medium": (16, 12), "large": (22, 16)}
MOVES = {
    "infantry": 3,
    "truck": 3,
    "cavalry": 4,
    "scout": 2,
    "outpost": 0,
    "guard": 2,
    "raider": 4,
    "hunter": 4,
}


class Counter(NamedTuple):
    type: str
    at: Hex
    strength: int = 1


class Step(NamedTuple):
    """`unit` is a place among the mover's units; `by` is a special move."""

    unit: int
    to: Hex
    by: str | None = None


@dataclass
class Task:
    """No play scores more than `best`. The `answer`, a list of steps for each turn, scores `known`."""

    rules: str
    ground: Field
    movers: list[Counter]
    goals: dict[Hex, int]
    answer: list[list[Step]]
    best: int
    known: int
    enemies: list[Counter] = field(default_factory=list)
    is_hidden: bool = False
    """Under fog: the answer uses what the mover cannot see."""
    is_defensive: bool = False
    """The mover starts with the goals, and the enemy scores those that it takes."""
    keys: dict[str, Any] = field(default_factory=dict)
    """More of the scenario."""
    victory: dict[str, Any] = field(default_factory=dict)

    @property
    def is_proven(self) -> bool:
        return self.known == self.best and not self.is_hidden

    def labels(self, hexes: Hexes) -> list[str]:
        return list(map(self.ground.label, each(hexes)))

    def scenario(self) -> dict[str, Any]:
        """The enemy's bonus is such that the mover wins by doing as well as the answer."""
        ground, label = self.ground, self.ground.label
        points = {label(hex): self.goals[hex] for hex in sorted(self.goals)}
        bonus = 2 * self.known - self.best if self.is_defensive else self.known
        return {
            "format": 1,
            "rules": str(SUITES / "2" / f"{self.rules}.toml"),
            "sides": list(SIDES),
            "turns": len(self.answer),
            "map": {
                "grid": "flat",
                "shifted": "even",
                "columns": ground.columns,
                "rows": ground.rows,
                "hexes": {
                    name: self.labels(hexes) for name, hexes in sorted(ground.terrain.items()) if hexes
                },
                "hexsides": {"railroad": ["-".join(map(label, ground.railroad))]} if ground.railroad else {},
            },
            "units": [
                {"id": unit_id(side, n), "side": side, "type": type, "at": label(at), "strength": strength}
                for side, force in zip(SIDES, (self.movers, self.enemies), strict=True)
                for n, (type, at, strength) in enumerate(force)
            ],
            "control": {MOVER: list(points)} if self.is_defensive else {},
            "victory": {
                **({"each": {"goal": 1}} if self.is_hidden else {"objectives": points}),
                "bonus": {ENEMY: bonus},
                "ties": MOVER,
                **self.victory,
            },
            **self.keys,
        }


def unit_id(side: str, number: int) -> str:
    return f"{side[0]}{number + 1}"
