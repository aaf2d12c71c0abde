"""The kernels' forecast of a battle, against the referee's exact odds."""

import pytest

from sim.agents.planner.appraisal import usual_endings
from sim.agents.planner.plans import drafted, improve_battles
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.game.questions import position_of
from tests.agents.playing import invented
from tests.positions import foot, play_until, position

GERMAN, SOVIET = {"traits": ["german"]}, {"traits": ["soviet"]}


@pytest.mark.parametrize("damage", [0, 1])
@pytest.mark.parametrize("behind", [[], ["0304"]])
def test_it_knows_when_a_step_or_a_toll_would_finish_a_unit(damage, behind):
    units = [foot(f"r{n}", "9-4", at, reduced=4, **GERMAN) for n, at in enumerate(["0302", "0203", *behind])]
    units.append(foot("b", "6-4", "0303", reduced=3, damage=damage, **SOVIET))
    game = position("battle-for-moscow", (5, 6), units, victory={"losses": 1})
    play_until(game, "combat")
    state = position_of(game)
    stakes = Stakes(state, 0, Weights())
    draft = drafted(stakes, (), stakes.friends, improve_battles).draft
    attackers = [
        unit for unit, strike in zip(stakes.friends, draft.units["strike"], strict=False) if strike >= 0
    ]
    ends = usual_endings(state, attackers, [game.board.cell("0303")])
    destroyed = sum(end.chance for end in ends if end.theirs >= game.units["b"].strength)
    assert draft.battles[0]["destroyed"] == pytest.approx(destroyed, abs=0.01)


@pytest.mark.parametrize(("hits", "destroyed"), [(1, 5 / 6), (2, 3 / 6), (3, 1 / 6), (4, 0)])
def test_it_knows_when_several_steps_would_finish_a_unit(hits, destroyed):
    rules = invented(types={"infantry": {"hits": hits}})
    rules["table"]["results"] |= {f"D{steps}": {"defender": {"steps": steps}} for steps in (1, 2, 3)}
    rows = {"1": "NE", "2-3": "D1", "4-5": "D2", "6": "D3"}
    rules["table"]["rows"] = {rolls: [entry] * 5 for rolls, entry in rows.items()}
    game = position(rules, (3, 3), [foot("r", "6-4", "0201"), foot("b", "6-4", "0202")])
    play_until(game, "combat")
    stakes = Stakes(position_of(game), 0, Weights())
    (battle,) = drafted(stakes, (), stakes.friends, improve_battles).draft.battles
    assert (battle["count"], battle["destroyed"]) == (1, pytest.approx(destroyed))
