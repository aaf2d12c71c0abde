"""What one game of self-play teaches: an actor and critic's gradient, with the luck of duels taken out."""

import math

from sim.agents.planner.duel.kernels.lanes import plus, put, row, spread, times, where_positive
from sim.agents.planner.duel.kernels.layout import (
    COMMON_FACTS,
    MIND,
    MOST_SITES,
    OPTION_FACTS,
    SITE_FACTS,
    TABLE,
    Mind,
)
from sim.agents.planner.duel.kernels.network import OUTPUT, answer, best_option, likelihood
from sim.agents.planner.kernels.compiling import kernel, part
from sim.agents.planner.kernels.layout import Records
from sim.paths.compiling import INTEGER, REAL

_FUSS = 2e-4  # the price of a step, so that a taker with nothing to do stands still
_DECIDED, _HASTE = 0.75, 0.02  # beyond this worth, a game is supposed to end at any moment with this chance


@part
def _add(gradient: Records, number: int, lanes: Records) -> None:
    put(gradient, number, plus(row(gradient, number), lanes))


@part
def add_gradient(weights: Records, layers: Records, question: Records, gradient: Records) -> None:
    """Of the sum of an answered question's scores, each multiplied by the number in its `odds`."""
    base, for_sites, for_options = question.base, spread(0.0), spread(0.0)
    for option in range(question.options):
        slope, layer = spread(question.odds[option]), row(layers, MOST_SITES + option)
        _add(gradient, base + OUTPUT, times(slope, layer))
        lanes = where_positive(layer, times(slope, row(weights, base + OUTPUT)))
        put(layers, MOST_SITES + option, lanes)
        for_options = plus(for_options, lanes)
        for number in range(OPTION_FACTS if question.taker else 0):
            _add(gradient, base + question.option_facts[option * OPTION_FACTS + number], lanes)
    for site in range(question.sites):
        layer, lanes = row(layers, site), spread(0.0)
        for option in range(question.options):
            gate, above = base + question.gates[option * MOST_SITES + site], row(layers, MOST_SITES + option)
            _add(gradient, gate, times(above, layer))
            lanes = plus(lanes, times(above, row(weights, gate)))
        lanes = where_positive(layer, lanes)
        for_sites = plus(for_sites, lanes)
        for number in range(question.depth):
            _add(gradient, base + question.site_facts[site * SITE_FACTS + number], lanes)
    for number in range(COMMON_FACTS):
        _add(gradient, base + question.common[number], for_sites)
        _add(gradient, base + question.common[number] + 1, for_options)


@part
def _credit_choice(question: Records, advantage: float, curiosity: float) -> None:
    top, weight, mean = question.scores[best_option(question)], 0.0, 0.0
    for option in range(question.options):
        question.odds[option] = likelihood(top - question.scores[option])
        weight, mean = weight + question.odds[option], mean + question.odds[option] * question.scores[option]
    for option in range(question.options):
        share = question.odds[option] / weight
        question.odds[option] = advantage * ((option == question.chosen) - share) - curiosity * share * (
            question.scores[option] - mean / weight
        )


@kernel(MIND, INTEGER, REAL, REAL, REAL, TABLE)
def learn(mind: Mind, asked: int, result: float, memory: float, curiosity: float, gradient: Records) -> None:
    """Add the gradient for a game's questions, which are spent.

    `memory` is the λ of temporal differences, and `curiosity` the reward for entropy.
    """
    questions, outcome, expected = mind.questions, result, 0.0
    for number in range(asked):
        expected = expected if questions[number].taker else questions[number].worth
        questions[number].worth = expected
    for number in range(asked - 1, -1, -1):
        question = questions[number]
        if not question.taker and abs(question.worth) > _DECIDED and question.worth * question.standing > 0:
            outcome += _HASTE * (question.standing - outcome)
        gain = (outcome - question.worth) * (1 - 2 * question.side)
        answer(mind.weights, mind.layers, question)
        if question.taker:
            _credit_choice(question, gain - _FUSS * (question.chosen > 0), curiosity)
        else:
            question.odds[0] = gain * math.sqrt(max(1 - question.worth * question.worth, 0.0))
            outcome = question.worth - question.luck + memory * (outcome - question.worth)
        add_gradient(mind.weights, mind.layers, question, gradient)
