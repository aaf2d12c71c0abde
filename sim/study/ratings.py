"""Bradley-Terry ratings, on the Elo scale."""

import math

import numpy as np
from numpy.typing import NDArray

from sim.study.statistics import Estimate, Z

AVERAGE = 1500
_ELO = 400 / math.log(10)
_MOST_STEPS = 200


def ratings(points: NDArray[np.float64]) -> list[Estimate]:
    """`points[a, b]` is what a scored against b. One made-up draw a pair keeps a clean sweep finite."""
    count = len(points)
    points = points + (1 - np.eye(count)) / 2
    games, strengths = points + points.T, np.zeros(count)
    for _ in range(_MOST_STEPS):  # Newton's method
        chances = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        weights = games * chances * chances.T
        information = np.diag(weights.sum(axis=1)) - weights
        covariance = np.linalg.inv(information + 1 / count) - 1 / count  # with the average held fixed
        step = covariance @ (points - games * chances).sum(axis=1)
        longest = np.abs(step).max()
        strengths += step / max(1, longest)
        if longest < 1e-9:
            break
    values, margins = AVERAGE + _ELO * strengths, Z * _ELO * np.sqrt(np.diag(covariance))
    return [
        Estimate(round(value, 1), round(value - margin, 1), round(value + margin, 1))
        for value, margin in zip(values.tolist(), margins.tolist(), strict=True)
    ]
