"""How well maps are traced: painted ones that no setting was chosen on, and a published one."""

from collections import defaultdict

import numpy as np
import pytest

from sim.tracing.filling import filled_in
from sim.tracing.fitting import find_grid
from sim.tracing.suggesting import Suggester
from tests.shared_data import needs_data
from tests.tracing.painter import Sheet, painted
from tests.tracing.scans import compared
from tests.tracing.scoring import examples_of, precision_and_recall, share_right, waterloo
from tests.tracing.worn import WornSheet

SEEDS, DRAWS = range(200, 224), 2


def scores(scan, truth, draws):
    """For each of some random choices of five examples."""
    suggester = Suggester(scan, truth)
    for draw in range(draws):
        examples = examples_of(truth, truth.terrain, truth.hexsides, draw)
        found = filled_in(examples, suggester.suggest(examples, "clear"))
        yield f"hexes right, of {len(examples.terrain)} terrains", share_right(found, truth)
        for name in truth.hexsides:
            precision, recall = precision_and_recall(found, truth, name)
            yield from ((f"{name} precision", precision), (f"{name} recall", recall))


def painted_scores(seeds, kind):
    for seed in seeds:
        scan, truth, _ = painted(seed, busy=seed % 5 > 1, kind=kind)
        fit = find_grid(scan)
        worst, missed, extra = compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)
        yield from (("worst centre", worst), ("hexes missed or added", missed + extra))
        yield from scores(scan, truth, DRAWS)


def report(benchmark, measure):
    figures = defaultdict(list)
    for name, value in benchmark.pedantic(lambda: list(measure())):
        figures[name].append(value)
    for name, values in sorted(figures.items()):
        benchmark.extra_info[name] = mean = float(np.mean(values))
        print(f"\n{name}: mean {mean:.3f}, from {min(values):.3f} to {max(values):.3f}", end="")
    assert np.mean(figures["river recall"]) > 0.9


@pytest.mark.parametrize("kind", [Sheet, WornSheet], ids=["plain", "worn"])
def test_painted_maps(benchmark, kind):
    report(benchmark, lambda: painted_scores(SEEDS[:1] if benchmark.disabled else SEEDS, kind))


@needs_data
def test_a_published_map(benchmark):
    report(benchmark, lambda: scores(*waterloo(), 1 if benchmark.disabled else 10))
