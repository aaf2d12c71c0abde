"""The small network that answers a question.

A site's facts are summed into one layer. An option's facts are summed into a second, with each site's layer
through a gate that says what the option does about that site. Negative lanes are dropped from both.
"""

import math

from sim.agents.planner.duel.kernels.lanes import plus, put, row, spread, times, total, where_positive
from sim.agents.planner.duel.kernels.layout import COMMON_FACTS, MOST_SITES, OPTION_FACTS, SITE_FACTS
from sim.agents.planner.kernels.compiling import part, real
from sim.agents.planner.kernels.layout import Records

OUTPUT = 0  # the row that turns an option's layer into its score


@part
def answer(weights: Records, layers: Records, question: Records) -> None:
    """Set the `scores`. A common fact has two rows: for the sites, and for the options."""
    base, for_sites, for_options = question.base, spread(0.0), spread(0.0)
    for number in range(COMMON_FACTS):
        for_sites = plus(for_sites, row(weights, base + question.common[number]))
        for_options = plus(for_options, row(weights, base + question.common[number] + 1))
    for site in range(question.sites):
        lanes = for_sites
        for number in range(question.depth):
            lanes = plus(lanes, row(weights, base + question.site_facts[site * SITE_FACTS + number]))
        put(layers, site, where_positive(lanes, lanes))
    for option in range(question.options):
        lanes = for_options
        for number in range(OPTION_FACTS if question.taker else 0):
            lanes = plus(lanes, row(weights, base + question.option_facts[option * OPTION_FACTS + number]))
        for site in range(question.sites):
            gate = row(weights, base + question.gates[option * MOST_SITES + site])
            lanes = plus(lanes, times(gate, row(layers, site)))
        lanes = where_positive(lanes, lanes)
        put(layers, MOST_SITES + option, lanes)
        question.scores[option] = total(times(lanes, row(weights, base + OUTPUT)))


@part
def squashed(score: float) -> float:
    """From -1 to 1. Square roots, unlike the library's other functions, are exact everywhere."""
    return score / math.sqrt(1 + score * score)


@part
def likelihood(shortfall: float) -> float:
    """Nearly `exp(-shortfall)`."""
    value = 1 - min(shortfall, 30.0) / 256
    for _ in range(8):
        value *= value
    return real(value)


@part
def best_option(question: Records) -> int:
    best = 0
    for option in range(question.options):
        best = option if question.scores[option] > question.scores[best] else best
    return best
