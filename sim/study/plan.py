"""Which games a study plays. Each follows from the plan and its number alone, wherever it is played."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal

from sim.agents.playing import DICE_SEEDS
from sim.study.sources import agent_sources

AGENT_SEEDS = 10**6  # with the dice's nine digits, fifteen: all that a spreadsheet keeps
FINGERPRINT_PARTS = ("scenario or variants", "agents or their code", "seed", "version of hexsim")
Kind = Literal["batch", "tournament"]


def game_seed(study_seed: int, round: int) -> int:
    """A million rounds in a row give the agents different seeds; the dice's digits are a hash."""
    agents = (int(_hashed(study_seed), 16) + round) % AGENT_SEEDS
    return agents * DICE_SEEDS + int(_hashed([study_seed, round]), 16) % DICE_SEEDS


def _hashed(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


@dataclass(frozen=True)
class Fixture:
    """A game of every round. Its `seatings`, each an agent for each side, are used in rotation."""

    name: str
    document: int
    seatings: list[dict[str, str]]


@dataclass(frozen=True)
class Job:
    fixture: Fixture
    agents: dict[str, str]
    seed: int


@dataclass(frozen=True)
class Plan:
    """Games are numbered from 1, round after round. All the games of a round have the same seed."""

    kind: Kind
    documents: list[dict[str, Any]]
    fixtures: list[Fixture]
    seed: int

    def job(self, game: int) -> Job:
        round, place = divmod(game - 1, len(self.fixtures))
        fixture = self.fixtures[place]
        return Job(fixture, fixture.seatings[round % len(fixture.seatings)], game_seed(self.seed, round))

    @property
    def agents(self) -> list[str]:
        seatings = (seating for fixture in self.fixtures for seating in fixture.seatings)
        return list(dict.fromkeys(agent for seating in seatings for agent in seating.values()))

    @cached_property
    def sources(self) -> dict[str, str]:
        return agent_sources(self.agents)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of each of `FINGERPRINT_PARTS`. Not of the number of games, so that a study can grow."""
        players = [self.kind, [fixture.seatings for fixture in self.fixtures], self.sources]
        parts = (self.documents, players, self.seed, version("hexsim"))
        return "s" + "-".join(_hashed(part)[:8] for part in parts)

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)  # a free `meta` table may hold dates

    @classmethod
    def from_json(cls, text: str) -> "Plan":
        fields = json.loads(text)
        return cls(**fields | {"fixtures": [Fixture(**fixture) for fixture in fields["fixtures"]]})
