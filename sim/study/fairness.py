"""A study's finding in a sentence: which side is favoured, or which of a sweep's settings are fair."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.core.words import agreeing, counted, listed
from sim.draw.markup import caption
from sim.study.batch import Batch
from sim.study.statistics import wilson
from sim.study.variants import AS_WRITTEN

_NEGLIGIBLE = 0.55  # a share of the wins that is no advantage, however surely it is measured
_SURE = 0.65  # a setting is called fair only if the games rule out a greater share
_MOST_NAMED = 6


class _Edge(NamedTuple):
    """The side that wins most, and its share of the games won by it or by the side that wins least."""

    setting: str
    side: str
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, setting: str, wins: Mapping[str, int]) -> "_Edge":
        side = max(wins, key=wins.__getitem__)
        share = wilson(wins[side], wins[side] + min(wins.values()))
        return cls(setting, side, share.value or 0.5, share.low or 0.0, share.high or 1.0)

    @property
    def is_uneven(self) -> bool:
        return self.low > 0.5 and self.high > _NEGLIGIBLE

    def __str__(self) -> str:
        interval = f"{100 * self.low:.0f} to {100 * self.high:.0f}"
        return f"{self.setting} ({caption(self.side)} {self.share:.0%}, {interval})"


def finding(batch: Batch) -> str:
    wins = {each.name: each.outcome.wins for each in batch.findings}
    written = batch.findings[0].outcome.wins
    return fair_settings(wins) if len(wins) > 1 and len(written) > 1 else favoured_side(written)


def favoured_side(wins: Mapping[str, int]) -> str:
    """Whether the games tell the sides' chances apart."""
    first, *others = sorted(wins, key=lambda side: -wins[side])
    if not others:
        return f"{caption(first)} won {counted(wins[first], 'game')}."
    most, next_most, fewest = (wins[side] for side in (first, others[0], others[-1]))
    for rival, won in ((" and ".join(map(caption, others)), next_most), (caption(others[-1]), fewest)):
        if (wilson(most, most + won).low or 0) > 0.5:
            return f"With these agents, {caption(first)} {agreeing(first, 'wins')} more often than {rival}."
    return "These games are too few or too close to show that a side is favoured."


def fair_settings(wins: Mapping[str, Mapping[str, int]]) -> str:
    """From each setting's wins by side. The most even come first."""
    edges = sorted((_Edge.of(*each) for each in wins.items()), key=lambda edge: (edge.high, edge.share))
    uneven = sorted((edge for edge in edges if edge.is_uneven), key=lambda edge: edge.share)
    fair = [edge for edge in edges if not edge.is_uneven and edge.high <= _SURE]
    unsure = [edge for edge in edges if not edge.is_uneven and edge.high > _SURE]
    if not (fair or unsure):
        return f"With these agents no setting is fair, with 95% confidence; the nearest is {uneven[0]}."
    clauses = []
    if fair:
        most = max(edge.high for edge in fair)
        bound = f"with 95% confidence that no side takes more than {most:.0%} of the wins"
        clauses.append(f"the game is fair {_settings(fair)}, {bound}")
    if unsure:
        subject = "it" if fair else "the game"
        clauses.append(f"{subject} may be fair {_settings(unsure)}, but the games are too few to be sure")
    if uneven:
        clauses.append(f"it favours a side {_settings(uneven)}")
    return f"With these agents {'; '.join(clauses)}."


def _settings(edges: Sequence[_Edge]) -> str:
    names = [str(edge) if edge.setting == AS_WRITTEN else f"with {edge}" for edge in edges[:_MOST_NAMED]]
    names += [f"with {counted(len(edges) - _MOST_NAMED, 'other setting')}"] * (len(edges) > _MOST_NAMED)
    return listed(names, "and")
