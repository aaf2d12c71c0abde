"""Estimates with 95% intervals, gathered one game at a time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
_T_FOR_FEW = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}


@dataclass(frozen=True)
class Estimate:
    """Whatever too few games cannot give is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def text(self, form: str = ".1f", scale: float = 1, unit: str = "") -> str:
        if self.value is None:
            return "–"
        value = f"{self.value * scale:{form}}{unit}"
        if self.low is None or self.high is None or self.low == self.high:
            return value
        return f"{value} ({self.low * scale:{form}} to {self.high * scale:{form}})"

    def percent(self, form: str = ".1f") -> str:
        return self.text(form, 100, "%")


def wilson(successes: float, trials: int) -> Estimate:
    if not trials:
        return Estimate()
    share, weight = successes / trials, Z * Z / trials
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
    return Estimate(share, centre - margin if successes else 0.0, centre + margin if share < 1 else 1.0)


def paired_shares(gained: int, lost: int, pairs: int) -> Estimate:
    """Agresti and Min's interval, which keeps a width when no pair differs."""
    if not pairs:
        return Estimate()
    net, padded = gained - lost, pairs + 2
    margin = Z * math.sqrt(gained + lost + 1 - net * net / padded) / padded
    return Estimate(net / pairs, max(-1.0, net / padded - margin), min(1.0, net / padded + margin))


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t: the Cornish-Fisher series, good to 0.001."""
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return _T_FOR_FEW.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))


class Mean:
    """Welford's running mean and variance."""

    def __init__(self) -> None:
        self._count = 0
        self._mean = 0.0
        self._squares = 0.0

    def add(self, value: float) -> None:
        self._count += 1
        step = value - self._mean
        self._mean += step / self._count
        self._squares += step * (value - self._mean)

    def estimate(self, least: float = -math.inf) -> Estimate:
        """`least` is a value that the mean cannot be under, however few the games."""
        if self._count < 2:
            return Estimate(self._mean if self._count else None)
        margin = student(self._count - 1) * math.sqrt(self._squares / (self._count - 1) / self._count)
        return Estimate(self._mean, max(least, self._mean - margin), self._mean + margin)


def median(counts: Mapping[float, int]) -> float | None:
    """Of values given with how often each occurs."""
    total, passed, middle = sum(counts.values()), 0, []
    for value in sorted(counts):
        places = range(passed, passed := passed + counts[value])
        middle += [value for place in ((total - 1) // 2, total // 2) if place in places]
    return sum(middle) / 2 if middle else None


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
