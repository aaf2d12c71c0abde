"""A balance study: one scenario and its variants, over the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sim.engine import objectives
from sim.study.faults import Fault, Faults
from sim.study.plan import Fixture, Plan
from sim.study.rows import Row
from sim.study.running import Execution, carry_out
from sim.study.tallies import Differences, Outcome, PairedTally, Tally
from sim.study.variants import Variant

_MOST_OBJECTIVE_COLUMNS = 200


@dataclass(frozen=True)
class Finding:
    """What came of one variant. The scenario as written has no `differences`."""

    name: str
    outcome: Outcome
    differences: Differences | None
    tally: Tally


@dataclass(frozen=True)
class Batch:
    """The first finding is of the scenario as written."""

    scenario: str
    agents: dict[str, str]
    seed: int
    seconds: float
    findings: list[Finding]
    faults: list[Fault]

    def to_json(self) -> dict[str, Any]:
        written, *varied = self.findings
        return {
            "format": 1,
            "scenario": self.scenario,
            "agents": self.agents,
            "seed": self.seed,
            "seconds": self.seconds,
            **asdict(written.outcome),
            "variants": [
                {"name": each.name, **asdict(each.outcome), "differences": asdict(each.differences)}
                for each in varied
                if each.differences
            ],
            "faults": [asdict(fault) for fault in self.faults],
        }


class _Tallies:
    """Rows come in order, so a round's first is the one that its others are paired with."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.own = [Tally(variant.opening) for variant in variants]
        self.paired = [PairedTally(tally.sides) for tally in self.own]
        self.faults = Faults()

    def add(self, row: Row) -> None:
        place = (row.game - 1) % len(self.own)
        self.own[place].add(row)
        self.faults.note(row)
        if place == 0:
            self._written = row
        else:
            self.paired[place].add(row, self._written)


def run_batch(
    variants: Sequence[Variant], agents: Mapping[str, str], games: int, seed: int, execution: Execution
) -> Batch:
    """Play `games` games of each variant. `agents` names one for every side, in order of play."""
    fixtures = [Fixture(variant.name, place, [dict(agents)]) for place, variant in enumerate(variants)]
    plan = Plan("batch", [variant.document for variant in variants], fixtures, seed)
    tallies = _Tallies(variants)
    seconds = carry_out(plan, games, execution, tallies.add, _objective_columns(variants))
    findings = [
        Finding(
            variant.name, tally.outcome(), None if variant is variants[0] else paired.differences(), tally
        )
        for variant, tally, paired in zip(variants, tallies.own, tallies.paired, strict=True)
    ]
    return Batch(
        variants[0].opening.scenario.name, dict(agents), seed, seconds, findings, tallies.faults.listed
    )


def _objective_columns(variants: Sequence[Variant]) -> list[str] | None:
    hexes = {each.opening.label(cell): None for each in variants for cell in objectives(each.opening)}
    return list(hexes) if len(hexes) <= _MOST_OBJECTIVE_COLUMNS else None
