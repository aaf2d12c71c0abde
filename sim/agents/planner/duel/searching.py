"""The deep setting: each taker's likely options race, by playing the model on with the same dice for all."""

import math

import numpy as np

from sim.agents.planner.duel.kernels.layout import ATTACKED, Model
from sim.agents.planner.duel.tactics import decide, fitted_weights, mind_of, playouts
from sim.agents.planner.kernels.layout import FAR, NONE, Floats

_PLIES = 10
_THEATRE = 12  # holdings: the most that the network was fitted to judge together
_USUAL_CROWD = 20  # takers; a larger war gets fewer playouts
_BATCH = 24  # playouts of each option between looks at the race
_SHORTFALL = 10.0  # an option that the network scores so far under its best is not tried
_TRUST = 0.001  # in worth: what a point of the network's score is supposed to mean before any playout
_DOUBT = 0.01  # and how far out that may be
_HOPE = 1.5  # standard errors by which an option may trail and stay in the race


def searched(model: Model, budget: int, seed: int) -> list[list[int]]:
    """As `decide`, with about `budget` playouts for each decision."""
    mind, dice, log = mind_of(fitted_weights(), 2), np.random.RandomState(seed % 2**32), list[list[int]]()
    while not log or log[-1][2] != ATTACKED:
        trial = model._replace(war=model.war.copy(), takers=model.takers.copy())
        if not decide(trial, mind, 1):
            break
        question = mind.questions[1]
        scores = question["scores"][: question["options"]].tolist()
        priors = {
            way: _TRUST * (score - max(scores))
            for way, score in zip(question["ways"].tolist(), scores, strict=False)
            if score > max(scores) - _SHORTFALL
        }
        theatre = _theatre(model, question["taker"]) if len(priors) > 1 else None
        if theatre is not None:
            way = _winner(theatre, priors, budget, dice)
            model.war["first"], model.war["first_way"] = question["taker"], way
        log += decide(model, mind, 1)
    return log


def _theatre(model: Model, number: int) -> Model | None:
    """The part of the war around a taker, which acts first in it. None if the enemy holds nothing there."""
    takers, war = model.takers.copy(), model.war.copy()
    turns = model.fields[takers["costs"], takers["cell"]] * takers["speed"][:, None]
    slots = np.sort(turns[number].argsort(kind="stable")[:_THEATRE])
    slots = slots[turns[number, slots] < FAR]
    if 1 not in model.holdings["owner"][slots]:
        return None
    is_elsewhere = turns[:, slots].min(axis=1) > np.minimum(turns.min(axis=1), FAR)
    is_elsewhere[number], war["first"], war["veiled"] = False, number, False
    takers["cell"][is_elsewhere] = NONE
    fields = np.ascontiguousarray(model.fields[:, :, slots])
    return model._replace(war=war, takers=takers, holdings=model.holdings[slots], fields=fields)


def _winner(model: Model, priors: dict[int, float], budget: int, dice: np.random.RandomState) -> int:
    """The best direction for the first taker."""
    mind, found = mind_of(fitted_weights()), {way: np.empty(0) for way in priors}
    leader = max(priors, key=priors.__getitem__)
    budget = budget * _USUAL_CROWD // max(int((model.takers["cell"] != NONE).sum()), _USUAL_CROWD)
    while len(found) > 1 and budget >= _BATCH * len(found):
        seeds, budget = dice.randint(2**62, size=_BATCH, dtype=np.int64), budget - _BATCH * len(found)
        for way in found:
            model.war["first_way"] = way
            worth, luck = playouts(model, mind, seeds, _PLIES).T
            found[way] = np.append(found[way], worth - luck)
        beliefs = {way: _belief(found[way] - found[leader], priors[way] - priors[leader]) for way in found}
        leader = max(beliefs, key=lambda way: beliefs[way][0])
        for way in [way for way in found if way != leader]:
            gain, error = _belief(found[way] - found[leader], priors[way] - priors[leader])
            if gain + _HOPE * error <= 0:
                del found[way]
    return leader


def _belief(gains: Floats, prior: float) -> tuple[float, float]:
    """The mean and standard error of what an option gains over another. The sums are exact everywhere."""
    mean = math.fsum(gains) / len(gains)
    variance = math.fsum((gains - mean) * (gains - mean)) / len(gains) / len(gains)
    weight = _DOUBT * _DOUBT / (_DOUBT * _DOUBT + variance)
    return prior + weight * (mean - prior), math.sqrt(weight * variance)
