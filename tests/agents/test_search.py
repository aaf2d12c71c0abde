import pytest

import sim
from sim.agents.search import SearchAgent
from sim.agents.search import agent as searching
from sim.agents.search.judge import Judge
from sim.agents.search.plans import Plan
from sim.agents.search.racing import race
from sim.game.questions import position_of
from tests.positions import position, unit

SMALL = 230


def first_turn(game, agent):
    """The first side's actions in its first turn, all of which must be legal."""
    side, other, actions = game.side, sim.make_agent("greedy"), []
    while not game.over and (game.turn, game.phasing_side) == (1, side):
        actions.append((agent if game.side == side else other).act(game.observe(game.side)))
        game.apply(actions[-1])
    return actions


def skirmish():
    units = [unit(f"r{n}", "infantry", "6-3", f"010{n}") for n in (1, 2, 3)]
    units += [unit(f"b{n}", "infantry", "2-3", f"040{n}") for n in (1, 3)]
    victory = {"objectives": {"0401": 3, "0503": 2}, "losses": 1}
    return position("war-of-the-suns", (5, 4), units, turns=3, victory=victory)


def test_it_plays_a_whole_game_and_beats_random():
    result = sim.run(skirmish(), [f"search,budget={SMALL}", "random"])
    assert (result.forfeit, result.winner) == (None, "red")


@pytest.mark.parametrize("scenario", ["new-guinea-1942", "empire-duel"])
def test_it_plays_a_turn_of_each_ruleset(scenario):
    assert first_turn(sim.load(scenario), SearchAgent(budget=SMALL))[-1] == sim.EndPhase()


def test_its_search_depends_on_its_seed_and_not_on_the_real_dice(monkeypatch):
    chosen, best_plan = [], searching.best_plan

    def noted(*arguments):
        plan = best_plan(*arguments)
        chosen.append((plan.orders, plan.values))
        return plan

    monkeypatch.setattr(searching, "best_plan", noted)
    for seed, dice in [(1, 1), (1, 2), (2, 1)]:
        SearchAgent(seed, SMALL).act(sim.load("river-crossing", seed=dice).observe("japan"))
    assert chosen[0] == chosen[1] != chosen[2]


def test_nothing_hidden_by_fog_changes_its_choices():
    def choices(enemy_at):
        units = [unit("r1", "infantry", None, "0202"), unit("b1", "infantry", None, enemy_at)]
        game = position("empire-deluxe", (9, 3), units, hexes={"city": [enemy_at]}, conditions={"fog": True})
        return first_turn(game, SearchAgent(budget=SMALL))

    assert choices("0901") == choices("0703")


def test_with_no_budget_it_is_greedy():
    game = sim.load("river-crossing", seed=1)
    assert (
        first_turn(game.copy(), SearchAgent(budget=0))[:5] == first_turn(game, sim.make_agent("greedy"))[:5]
    )


def test_it_keeps_near_its_budget(monkeypatch):
    work, best_plan = [], searching.best_plan

    def counted(simulator, *arguments):
        plan = best_plan(simulator, *arguments)
        work.append(simulator.work)
        return plan

    monkeypatch.setattr(searching, "best_plan", counted)
    first_turn(skirmish(), SearchAgent(budget=400))
    assert len(work) == 1
    assert 200 < work[0] < 600


def test_it_plans_afresh_when_the_position_is_not_the_one_it_expected():
    game, agent = sim.load("river-crossing"), SearchAgent(budget=SMALL)
    assert agent.act(game.observe("japan")) in game.legal_actions()
    for id in ["5-div", "6-div", "10-div"]:
        game.apply(game.legal_actions(id)[0])
    assert sim.EndPhase() in first_turn(game, agent)


@pytest.mark.parametrize(
    "units", [[], [unit("b1", "infantry", "2-2", "0103")], [unit("r1", "infantry", "0-0", "0101")]]
)
def test_it_copes_with_sides_that_have_nothing(units):
    result = sim.run(position("war-of-the-suns", (1, 3), units, turns=2), f"search,budget={SMALL}")
    assert (result.forfeit, result.game.over) == (None, True)


def test_the_judge_prefers_being_nearer_an_objective_and_having_more_strength():
    def state(factors, at):
        units = [unit("r1", "infantry", factors, at), unit("b1", "infantry", "4-2", "0109")]
        return position_of(position("war-of-the-suns", (1, 9), units, victory={"objectives": {"0105": 5}}))

    value = Judge(state("4-2", "0101"), 0).value
    assert value(state("4-2", "0101")) == pytest.approx(0)
    assert 0 < value(state("4-2", "0103")) < value(state("6-2", "0103"))


def test_a_race_finds_the_best_plan_through_shared_luck_and_spends_most_on_it():
    class Dice:
        work, judge = 0, Judge(position_of(sim.load("river-crossing")), 0)

        def play_out(self, plan):
            self.work += 1
            plan.values.append(plan.seed + 100 * (-1) ** len(plan.values))

    plans = [Plan(seed) for seed in (3, 1, 8, 2, 5, 0, 4)]
    assert race(Dice(), plans, 60) is plans[2]
    assert len(plans[2].values) > 3 * len(plans[5].values)


@pytest.mark.parametrize("budget", ["-1", "lots", "1.5"])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(sim.InputError, match="budget"):
        sim.make_agent(f"search,budget={budget}")
