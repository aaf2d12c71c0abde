"""The deep setting: find better orders for the takers by playing the model out.

Every playout gives each taker its best order so far, or now and then another, so that one playout tells
something about all of them.
"""

import numpy as np

from sim.agents.planner.duel.kernels.layout import FREE, HOLD, STEP, Model
from sim.agents.planner.duel.kernels.playouts import play_out
from sim.agents.planner.duel.modelling import tactics_record
from sim.agents.planner.duel.tactics import Tactics
from sim.agents.planner.kernels.layout import FAR, Floats, Records

PLIES = 24
ROUNDS = 4
_AIMS = 4  # the nearest holdings are a taker's choices
_NEAR = 2  # steps from an enemy or a holding, within which each first step is a choice too
_TRYING = 0.35  # the share of playouts in which a taker tries another order
DOUBT = 1.0  # standard errors by which an order must beat the one that it replaces
_RECRUITS = 3  # for each holding
_NO_LOG = np.empty((0, 3), np.int32)


def leads(model: Model, tactics: Records, orders: Records, plies: int, seed: int) -> Floats:
    """Side 0's lead after a playout with each row of orders."""
    room = len(model.takers) + _RECRUITS * len(model.holdings)
    copy = model._replace(
        war=model.war.copy(), holdings=model.holdings.copy(),
        takers=np.zeros(room, model.takers.dtype), queue=np.empty(room, np.int32),
    )  # fmt: skip
    copy.war["seed"], found = seed, np.empty(len(orders))
    play_out(model, copy, tactics, orders, plies, _NO_LOG, found)
    return found


def _choices(model: Model, number: int, is_close: bool) -> list[int]:
    taker = model.takers[number]
    turns = model.fields[taker["costs"], taker["cell"]] * taker["speed"]
    aims = [aim for aim in turns.argsort(kind="stable")[:_AIMS].tolist() if turns[aim] < FAR]
    steps = [HOLD, *(STEP - direction for direction in range(model.war["directions"][0]))] if is_close else []
    return [FREE, *aims, *steps]


def search_orders(model: Model, tactics: Tactics, distances: Records, playouts: int, seed: int) -> None:
    """Set the `order` of side 0's takers. `distances` are the steps from each to the nearest enemy."""
    takers, both, dice = model.takers, tactics_record(tactics, tactics), np.random.RandomState(seed % 2**32)
    movers = np.flatnonzero((takers["left"] > 0) & (takers["side"] == 0) & (takers["cell"] >= 0)).tolist()
    choices = {number: _choices(model, number, distances[number] <= _NEAR) for number in movers}
    choices = {number: each for number, each in choices.items() if len(each) > 1}
    count, tried, gains = playouts // ROUNDS, [], []
    for _ in range(ROUNDS if choices and count > 1 else 0):
        orders = np.tile(takers["order"], (count, 1))
        for number, each in choices.items():
            trying = dice.random_sample(count) < _TRYING
            orders[trying, number] = dice.choice(each, int(trying.sum()))
        found = leads(model, both, orders, PLIES, int(dice.randint(2**31 - 1)))
        tried.append(orders)
        gains.append((found - found.mean()).round(6))
        orders, found = np.concatenate(tried), np.concatenate(gains)
        for number, each in choices.items():
            takers["order"][number], choices[number] = _best(each, orders[:, number], found)


def _best(choices: list[int], tried: Records, gains: Floats) -> tuple[int, list[int]]:
    """The order to keep, and the better half of the choices."""
    slots = tried - tried.min()
    counts, totals = np.bincount(slots), np.bincount(slots, gains)
    spread, least = round(float(gains.std()), 6), int(tried.min())
    means, bounds = {}, {}
    for choice in choices:
        count = counts[choice - least] if 0 <= choice - least < len(counts) else 0
        means[choice] = totals[choice - least] / count if count else 0.0
        bounds[choice] = means[choice] - (choice != FREE) * DOUBT * spread / max(count, 0.01) ** 0.5
    ranked = sorted(choices[1:], key=lambda choice: -means[choice])
    kept = [FREE, *ranked[: max(2, (len(ranked) + 1) * 3 // 5)]]
    return max(kept, key=bounds.__getitem__), kept
