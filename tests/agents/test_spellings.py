"""A game is played alike, however its file spells it."""

from fractions import Fraction

import pytest

import sim
from sim.agents.planner.losses import head_price, loss_rate
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.formats.scenariofile import whole_document
from sim.game.questions import position_of

KILLS = {"units": {}, "enemy": True, "that_are": "eliminated"}


def river(*changes):
    document = whole_document(position_of(sim.load("river-crossing")).scenario)
    for change in changes:
        change(document)
    return document


def actions(document, seed=0):
    result = sim.run(sim.load(document, seed), "greedy")
    assert result.forfeit is None
    return [decision.action for decision in result.game.history]


def stakes(document):
    return Stakes(position_of(sim.load(document)), 0, Weights())


def add(document, key, *rows):
    document["victory"].setdefault(key, []).extend({"row": "Added", **row} for row in rows)


def held(hexes, **bounds):
    return {"at": hexes, "hexes": {"controlled": True}, **bounds}


def objectives_as_terms(document):
    for hex, points in document["victory"].pop("objectives").items():
        add(document, "terms", {"for_each": held(hex), "points": points})


def objectives_as_tests(document):
    for hex, points in document["victory"].pop("objectives").items():
        add(document, "terms", {"when": {"count": held(hex)}, "points": points})


def objectives_for_one_side(document):
    for hex, points in document["victory"].pop("objectives").items():
        add(document, "terms", {"side": "japan", "for_each": held(hex), "points": 2 * points})
        document["victory"]["bonus"]["japan"] -= points


def losses_as_a_term(document):
    losses = document["victory"].pop("losses")
    add(document, "terms", {"for_each": KILLS | {"counts": "strength"}, "points": losses})


def losses_as_a_fine(document):
    own = {"units": {}, "that_are": "eliminated", "counts": "strength"}
    add(document, "terms", {"for_each": own, "points": -document["victory"].pop("losses")})


def spare_counters(document, **entry):
    spare = {"type": "infantry", "strength": 9, **entry}
    document["units"] += [
        {"id": f"{side}-{number}", "side": side, **spare} for side in document["sides"] for number in range(6)
    ]


def help_after_the_end(document):
    spare_counters(document, at="0103", arrives=document["turns"] + 1)


def counters_never_rebuilt(document):
    spare_counters(document, eliminated=True)


def sudden_victory_out_of_reach(document):
    document["victory"]["sudden"] = dict.fromkeys(document["sides"], 1000)


def eliminations_as_a_step_from_each(document):
    for result in document["rules"]["table"]["results"].values():
        for fate in (result.get(role, {}) for role in ("attacker", "defender")):
            if fate.pop("eliminated", False):
                fate |= {"steps": 1, "each": True}


def stacking_in_half_points(document):
    for kind in document["rules"]["types"].values():
        kind["size"] = 2 * kind.get("size", 1)
    for row in document["rules"]["stacking"]:
        row |= {key: 2 * row[key] for key in ("set", "add") if key in row}


def moves_added_by_a_row(document):
    for unit in document["units"]:
        unit["move"] = unit.get("move", document["rules"]["types"][unit["type"]].get("move")) - 2
    allowance = document["rules"].setdefault("allowance", [])
    allowance.insert(0, {"row": "Good roads", "add": 2})


def starving_that_is_switched_off(document):
    document["rules"]["conditions"]["famine"] = {"default": False}
    famine = {"when": {"condition": {"famine": True}}, "units": {"unit": "unsupplied"}, "eliminated": True}
    document["rules"]["turn_end"] = famine


def starving_for_no_side(document):
    document["rules"]["side_values"]["hungry"] = False
    document["rules"]["turn_end"] = {"units": {"unit": "unsupplied", "side": "hungry"}, "eliminated": True}


def no_move_without_orders_that_always_come(document):
    rules = document["rules"]
    rules["statuses"]["ordered"] = {"until": "cleared"}
    rules["allowance"].append({"row": "No orders", "unless": {"unit": "ordered"}, "set": 0})
    for unit in document["units"]:
        unit["status"] = ["ordered"]


def a_last_resort_that_is_never_needed(document):
    document["rules"]["allowance"] += [
        {"row": "In time", "when": {"turn": {"at_most": 99}}, "multiply": 1},
        {"row": "Too late", "otherwise": True, "multiply": 0},
    ]


@pytest.mark.parametrize(
    "change",
    [
        objectives_as_terms,
        objectives_as_tests,
        objectives_for_one_side,
        losses_as_a_term,
        losses_as_a_fine,
        help_after_the_end,
        counters_never_rebuilt,
        sudden_victory_out_of_reach,
        eliminations_as_a_step_from_each,
        stacking_in_half_points,
        starving_for_no_side,
        no_move_without_orders_that_always_come,
        a_last_resort_that_is_never_needed,
        starving_that_is_switched_off,
        moves_added_by_a_row,
    ],
)
def test_greedy_makes_the_same_moves(change):
    assert actions(river(change)) == actions(river())


def test_a_game_of_kills_alone_is_played_alike_at_any_scale():
    def at(points):
        return river() | {"victory": {"terms": [{"row": "Kills", "for_each": KILLS, "points": points}]}}

    assert actions(at(1)) == actions(at(16))


def test_points_for_each_kill_set_a_rate_and_put_no_price_on_ordinary_heads():
    document = river()
    document["victory"]["losses"] = 0
    add(document, "terms", {"for_each": KILLS, "points": 2})
    state = position_of(sim.load(document))
    assert loss_rate(state, 0) == pytest.approx((2 / 6 + 2 / 4) / 2)  # each side's middling strength
    assert [unit.id for n, unit in enumerate(state.units) if head_price(state, 0, n)] == ["4-cav"]


def test_a_prized_type_keeps_a_price_on_its_head():
    document = river(losses_as_a_term)
    add(document, "terms", {"for_each": KILLS | {"units": {"unit": "cavalry"}}, "points": 10})
    state = position_of(sim.load(document))
    prices = {unit.id: price for n, unit in enumerate(state.units) if (price := head_price(state, 0, n))}
    assert (loss_rate(state, 0), prices) == (Fraction(1, 2), {"4-cav": 10, "3-cav": 10})


def test_a_win_by_destroying_the_whole_army_does_not_make_each_kill_worth_a_win():
    document, nobody = river(), {"count": {"units": {}, "enemy": True, "at_most": 0}}
    add(document, "wins", *({"side": side, "sudden": True, "when": nobody} for side in document["sides"]))
    assert 0.5 < stakes(document).aims.losses < 1


def test_a_win_for_all_the_objectives_does_not_outweigh_their_points():
    document = river()
    hexes = list(document["victory"]["objectives"])
    add(document, "wins", {"side": "japan", "sudden": True, "when": {"count": held(hexes, at_least=6)}})
    plain = stakes(river()).aims.once.sum()
    assert plain < stakes(document).aims.once.sum() < 2 * plain
