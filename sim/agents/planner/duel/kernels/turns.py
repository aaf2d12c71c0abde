"""One side's turn in the model. Takers decide one at a time, and all think again after each duel."""

from sim.agents.planner.duel.kernels.facts import ask_options, ask_worth, survey, tally
from sim.agents.planner.duel.kernels.layout import ATTACKED, STAY, STAYED, STEPPED, Mind, Model
from sim.agents.planner.duel.kernels.network import answer, best_option, likelihood, squashed
from sim.agents.planner.kernels.compiling import chance, part, real
from sim.agents.planner.kernels.layout import NONE, Records
from sim.paths.compiling import index

_IDLE = 1e30  # the rank of a taker that has nothing to decide; those that could attack are below 0
_EARLY = 1000.0
_MARGIN_SHARE = 0.25  # of a result; the rest is for winning


@part
def place(war: Records, squares: Records, taker: Records, number: int) -> None:
    """Put a taker down in its cell, or lift it if `number` is NONE."""
    if squares[taker.cell].holding == NONE:
        squares[taker.cell].taker = number
    for direction in range(war.directions):
        near = squares[index(taker.cell + war.offsets[direction])]
        near.beside[index(taker.side)] += -1 if number == NONE else 1


@part
def _rank_takers(model: Model) -> None:
    """Those that could attack go first, so that the rest know how it went; then the nearest to a prize."""
    war, holdings = model.war[0], model.holdings
    war.fighters = 0
    for number in range(war.count):
        taker = model.takers[number]
        taker.rank = _IDLE
        if taker.cell != NONE and taker.side == war.side and taker.left > 0 and not taker.resting:
            least = _EARLY / 2 * war.fee
            for slot in range(len(holdings)):
                if holdings[slot].owner != war.side:
                    least = min(least, model.fields[index(taker.costs), index(taker.cell), slot])
            could_attack = least <= war.fee or model.squares[taker.cell].beside[1 - war.side] > 0
            taker.rank = least / war.fee - _EARLY * could_attack
            war.fighters += could_attack


@part
def _next_taker(war: Records, takers: Records) -> int:
    best = 0
    for number in range(war.count):
        best = number if takers[number].rank < takers[best].rank else best
    return max(war.first, 0) or best


@part
def _keep_question(war: Records, questions: Records) -> None:
    war.asked = min(war.asked + 1, len(questions) - 1)


@part
def _worth(war: Records, holdings: Records, mind: Mind) -> float:
    """Of the surveyed position to side 0."""
    question = mind.questions[war.asked]
    ask_worth(war, holdings, question)
    answer(mind.weights, mind.layers, question)
    return real(squashed(question.scores[0]) * (1 - 2 * war.side))


@part
def standing(holdings: Records) -> float:
    """Side 0's result if the game ended now, from -1 to 1."""
    lead = 0
    for slot in range(len(holdings)):
        lead += (holdings[slot].owner == 0) - (holdings[slot].owner == 1)
    return real((1 - _MARGIN_SHARE) * ((lead > 0) - (lead < 0)) + _MARGIN_SHARE * lead / len(holdings))


@part
def take_stock(model: Model, mind: Mind) -> float:
    """The position's worth to side 0. It books the luck of the duel that led here, if one did."""
    war = model.war[0]
    survey(model, NONE)
    question, worth = mind.questions[war.asked], _worth(war, model.holdings, mind)
    question.worth, question.luck = worth, (worth - war.missed) * war.surprise
    question.standing = standing(model.holdings)
    war.luck, war.surprise = war.luck + question.luck, 0
    _keep_question(war, mind.questions)
    return worth


@part
def _choose(war: Records, question: Records) -> int:
    chosen = best_option(question)
    top, weight = question.scores[chosen], 0.0
    for option in range(question.options):
        if war.first:
            chosen = option if question.ways[option] == war.first_way else chosen
        elif war.heat:
            own = likelihood((top - question.scores[option]) / war.heat)
            weight += own
            chosen = option if chance(war) * weight < own else chosen
    war.first, question.chosen = 0, chosen
    return chosen


@part
def _fight(model: Model, mind: Mind, taker: Records, there: int, odds: float) -> None:
    """Fight the lifted taker's duel, and note the worth of the other result.

    Each holding has its own dice, so that playouts with one seed stay alike though their duels differ.
    """
    war, square = model.war[0], model.squares[there]
    holding, is_storm = model.holdings[max(square.holding, 0)], square.holding != NONE
    roll = chance(holding) if is_storm else abs(taker.side - chance(war))
    has_won, owner, wait = roll < odds, holding.owner, holding.wait
    for supposing in range(2):
        wins = has_won == supposing
        taker.cell = there if wins else NONE
        holding.owner = taker.side if wins and is_storm else owner
        holding.wait = holding.period + 1 if wins and is_storm else wait
        if not supposing:
            survey(model, taker.cell)
            war.missed, war.surprise = _worth(war, model.holdings, mind), odds if wins else 1 - odds
    for number in range(war.count):
        other = model.takers[number]
        other.resting = 0
        if has_won and other.cell == there and other.side != taker.side:
            place(war, model.squares, other, NONE)
            other.cell = NONE


@part
def take_turn(model: Model, mind: Mind, log: Records) -> None:
    """With a `log`, it stops when that is full, or before the first duel.

    A row of the log has the taker, the cell, and what it did.
    """
    war, takers, has_fought = model.war[0], model.takers, True
    while war.logged < len(log) or not len(log):
        if has_fought:
            take_stock(model, mind)
            _rank_takers(model)
        number = _next_taker(war, takers)
        if not number:
            return
        taker, question = takers[number], mind.questions[war.asked]
        war.fighters -= taker.rank < 0
        place(war, model.squares, taker, NONE)
        tally(war, model.holdings, model.fields, taker, -1)
        ask_options(model, number, question)
        answer(mind.weights, mind.layers, question)
        chosen = _choose(war, question)
        way, odds, here = question.ways[chosen], real(question.odds[chosen]), taker.cell
        _keep_question(war, mind.questions)
        has_fought, taker.resting = odds >= 0, way == STAY
        there = here if way == STAY else here + war.offsets[way]
        if len(log):
            deed = STAYED if way == STAY else ATTACKED if has_fought else STEPPED
            log[war.logged, 0], log[war.logged, 1], log[war.logged, 2] = number, there, deed
            war.logged += 1
            if has_fought:
                return
        if way != STAY:
            taker.left -= war.fee if has_fought else max(model.costs[taker.costs, here, way], 1)
            taker.left *= not model.halts[taker.costs, here] >> way & 1
            taker.cell = there
            if has_fought:
                _fight(model, mind, taker, there, odds)
        taker.rank = _IDLE if way == STAY or taker.left <= 0 else 0
        if taker.cell != NONE:
            place(war, model.squares, taker, number)
            tally(war, model.holdings, model.fields, taker, 1)
