import math
import random
import statistics

import numpy as np
import pytest

from sim.study.ratings import ratings
from sim.study.statistics import Estimate, Mean, median, paired_shares, student, wilson


def test_wilson_intervals_are_where_the_score_test_is_just_met():
    for successes, trials in [(1, 10), (81, 263), (19, 20)]:
        found = wilson(successes, trials)
        for end in (found.low, found.high):
            assert abs(found.value - end) / math.sqrt(end * (1 - end) / trials) == pytest.approx(1.959964)
    assert (wilson(0, 20).low, wilson(20, 20).high, wilson(0, 0)) == (0, 1, Estimate())
    assert wilson(0, 20).high == pytest.approx(0.1611, abs=1e-4)


def test_students_t_matches_its_density():
    for freedom in (1, 2, 3, 4, 5, 6, 10, 100):
        points = (np.arange(20_000) + 0.5) / 20_000 * student(freedom)
        scale = math.gamma((freedom + 1) / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
        density = scale * (1 + points**2 / freedom) ** (-(freedom + 1) / 2)
        assert density.mean() * student(freedom) == pytest.approx(0.475, abs=2e-5)


def test_running_means_and_medians_match_those_of_whole_lists():
    chance = random.Random(1)
    for size in (2, 3, 10, 51):
        values, mean = [chance.randrange(6) for _ in range(size)], Mean()
        for value in values:
            mean.add(value)
        margin = student(size - 1) * statistics.stdev(values) / math.sqrt(size)
        assert mean.estimate().high == pytest.approx(statistics.fmean(values) + margin)
        assert median({value: values.count(value) for value in values}) == statistics.median(values)
    assert (Mean().estimate(), median({})) == (Estimate(), None)


def test_paired_intervals_cover_the_truth():
    samples = np.random.default_rng(1).multinomial(50, [0.15, 0.05, 0.8], 2000).tolist()
    found = [paired_shares(gained, lost, 50) for gained, lost, _ in samples]
    assert 0.93 < statistics.fmean(each.low <= 0.1 <= each.high for each in found) < 0.98
    assert paired_shares(0, 0, 50).low < 0 < paired_shares(0, 0, 50).high


def test_ratings_recover_known_strengths_and_their_intervals_cover():
    true = np.array([1700.0, 1450, 1350])
    chances = 1 / (1 + 10 ** ((true[None, :] - true[:, None]) / 400))
    generator, covered = np.random.default_rng(1), []
    for _ in range(200):
        upper = np.triu(generator.binomial(100, chances), 1)
        found = ratings(upper + np.tril(100 - upper.T, -1))
        covered += [each.low <= rating <= each.high for each, rating in zip(found, true, strict=True)]
    assert 0.92 < statistics.fmean(covered) < 0.98


@pytest.mark.parametrize("games", [0, 2, 10**7])
def test_ratings_are_finite_at_a_clean_sweep(games):
    found = ratings(np.triu(np.full((4, 4), float(games)), 1))
    assert all(math.isfinite(each.high) and each.low < each.value < each.high for each in found)
    assert [each.value for each in found] == sorted((each.value for each in found), reverse=True)
    assert statistics.fmean(each.value for each in found) == pytest.approx(1500, abs=0.1)
