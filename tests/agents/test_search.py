import tomllib
from types import SimpleNamespace

import numpy as np
import pytest

import sim
from sim.agents.greedy import GreedyAgent
from sim.agents.planner.appraisal import usual_endings
from sim.agents.planner.deep.judging import Judge
from sim.agents.planner.deep.playouts import Candidate
from sim.agents.planner.deep.racing import race, recombined
from sim.agents.planner.deep.scoring import Scorer
from sim.agents.planner.ordering import Order
from sim.agents.planner.plans import improve_moves
from sim.agents.planner.stakes import Stakes
from sim.agents.planner.weights import Weights
from sim.agents.search import SearchAgent
from sim.agents.simple import RandomAgent
from sim.game.questions import position_of
from tests.agents.playing import play
from tests.kit.worlds import SALT_ROAD, civil_war, east_front, mixed
from tests.positions import play_until, position, unit
from tests.thorough import how_many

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


def test_its_moves_depend_on_its_seed_and_not_on_the_real_dice():
    def moves(seed, dice):
        actions = first_turn(sim.load("river-crossing", seed=dice), SearchAgent(seed, SMALL))
        return actions[: actions.index(sim.EndPhase())]

    assert moves(1, 1) == moves(1, 2)
    assert any(moves(1, 1) != moves(seed, 1) for seed in (2, 3, 4))


def test_nothing_hidden_by_fog_changes_its_choices():
    def choices(enemy_at):
        units = [unit("r1", "infantry", None, "0202"), unit("b1", "infantry", None, enemy_at)]
        game = position("empire-deluxe", (9, 3), units, hexes={"city": [enemy_at]}, conditions={"fog": True})
        return first_turn(game, SearchAgent(budget=SMALL))

    assert choices("0901") == choices("0703")


@pytest.mark.parametrize("scenario", ["river-crossing", "empire-duel"])
def test_with_no_budget_it_is_greedy(scenario):
    game = sim.load(scenario, seed=1)
    assert sim.run(game.copy(), "search,budget=0").digest == sim.run(game, "greedy").digest


def test_it_keeps_near_its_budget():
    def work(budget):
        agent = SearchAgent(budget=budget)
        agent.act(sim.load("river-crossing").observe("japan"))
        return agent.work / budget

    assert work(200) == pytest.approx(work(600), rel=0.4)


def test_it_finds_a_shorter_tour_than_nearest_first():
    """The nearer objective lies toward the far pair, so going there first means coming all the way back."""
    units, goals = [unit("r1", "infantry", "4-1", "0103")], ["0101", "0104", "0105", "0106"]
    victory = {"objectives": dict.fromkeys(goals, 1)}
    game = position("blue-and-gray", (1, 6), units, turns=7, victory=victory, sides=["red"])
    assert [sim.run(game.copy(), agent).game.score["red"] for agent in ("greedy", "search")] == [4, 4]


@pytest.mark.parametrize("world", [civil_war, east_front, mixed])
def test_it_plays_the_general_mechanisms_legally(world):
    for seed in range(how_many(1, 30)):
        play(world(seed), SearchAgent(seed, 40), RandomAgent(seed))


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

    start = state("4-2", "0101")
    judge = Judge(
        Stakes(start, 0, Weights()), [start.scenario.board.cell("0105")], np.zeros(len(start.control), int)
    )
    even, nearer, stronger = (
        judge.value(state(*each)).sum() for each in [("4-2", "0101"), ("4-2", "0103"), ("6-2", "0103")]
    )
    assert abs(even) < 2.5
    assert even < nearer < stronger


def test_a_plan_that_leaves_an_objective_open_scores_less_whatever_the_enemy_would_do():
    units = [unit("r1", "infantry", "6-3", "0202"), unit("b1", "infantry", "3-3", "0502")]
    game = position("world-at-war", (5, 3), units, turns=1, victory={"objectives": {"0202": 4}})
    state = position_of(game)
    scorer = Scorer([GreedyAgent().draft(state, [0], improve_moves, set())])
    away = [Order(0, state.scenario.board.cell("0101"))]
    scores = [scorer.score(orders) for orders in ([], away, [])]
    assert scores[0] == scores[2] > scores[1] + 2


@pytest.mark.parametrize("attack", ["2-3", "4-3", "9-3"])
def test_the_chance_of_taking_a_hex_is_that_of_the_games_own_dice(attack):
    units = [unit(f"r{n}", "infantry", attack, "0101") for n in (1, 2)]
    game = position("world-at-war", (1, 2), [*units, unit("b1", "infantry", "2-3", "0102")])
    play_until(game, "combat")
    state, fell = position_of(game), []
    ends = usual_endings(state, [0, 1], [state.at[2]])
    for seed in range(300):
        played = game.copy(seed=seed)
        played.apply(sim.Attack(["r1", "r2"], "0102"))
        while played.legal_actions()[0].kind == "lose":
            played.apply(played.legal_actions()[0])
        fell.append(any(action.kind == "advance" for action in played.legal_actions()))
    assert np.mean(fell) == pytest.approx(sum(end.chance for end in ends if end.takes_hex), abs=0.07)


def test_an_army_in_port_counts_against_a_goal_that_it_could_sail_to():
    def worth(destroyers):
        units = [unit("r", "infantry", "1-3", "0101"), unit("b", "infantry", "6-3", "0104")]
        hexes = {"ocean": ["0102", "0103"], "beach": ["0101"], "port": ["0104"]}
        parts = {"side": {"blue": {"destroyers": destroyers}}, "victory": {"objectives": {"0101": 5}}}
        state = position_of(position("world-at-war", (1, 4), units, hexes=hexes, **parts))
        goals, sectors = [state.scenario.board.cell("0101")], np.zeros(len(state.control), int)
        return Judge(Stakes(state, 0, Weights()), goals, sectors).value(state).sum()

    assert worth(12) < worth(0) - 1


def test_a_race_finds_the_best_plan_through_shared_luck_and_spends_most_on_it():
    class Dice:
        work, judge = 0, SimpleNamespace(strength_worth=1)

        def play(self, plan):
            self.work += 1
            plan.values.append(np.array([plan.seed + 100 * (-1) ** len(plan.values)]))

    plans = [Candidate([], seed) for seed in (3, 1, 8, 2, 5, 0, 4)]
    assert race(Dice(), plans, 60) is plans[2]
    assert len(plans[2].values) > 3 * len(plans[5].values)


def test_recombining_takes_each_sector_from_the_plan_that_did_best_there():
    def plan(cell, *values):
        return Candidate([Order(unit, cell) for unit in range(3)], values=[np.array([*values, 0.0])])

    plans = [plan(10, 5, 5, 5), plan(20, 9, 0, 0), plan(30, 6, 0, 7)]
    best = recombined(plans[0], plans, {0: 0, 1: 1, 2: 2})[0]
    assert sorted(best.orders) == [Order(0, 20), Order(1, 10), Order(2, 30)]


@pytest.mark.parametrize("budget", ["-1", "lots", "1.5"])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(sim.InputError, match="budget"):
        sim.make_agent(f"search,budget={budget}")


@pytest.mark.parametrize("turns", [14, 500])
def test_it_sets_out_for_a_distant_objective_however_long_the_game(turns):
    units = [unit("r1", "infantry", "4-1", "0301"), unit("b1", "infantry", "4-0", "0530")]
    parts = {"victory": {"objectives": {"0311": 5}}, "control": {"blue": ["0311"]}, "turns": turns}
    game = position("war-of-the-suns", (5, 30), units, **parts)
    assert first_turn(game, SearchAgent(budget=SMALL))[0].kind == "move"


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("section", ["shift", "die"])
@pytest.mark.parametrize("add", [-9999, -999, 99, 9999])
def test_it_plays_where_a_modifier_runs_far_off_the_table(section, add):
    rules = tomllib.loads((SALT_ROAD / "rules.toml").read_text("utf-8"))
    rules.setdefault(section, []).append({"row": "Foregone", "add": add})
    units = [unit("r1", "tanks", None, "0303"), unit("b1", "rifles", None, "0305")]
    game = position(rules, (5, 9), units, victory={"objectives": {"0305": 5}}, turns=2)
    assert first_turn(game, SearchAgent(budget=SMALL))[-1] == sim.EndPhase()


@pytest.mark.parametrize("agent", ["greedy", f"search,budget={SMALL}"])
@pytest.mark.parametrize(
    ("test", "points", "score"),
    [({"controlled": True}, 2, 6), ({"controlled": True}, -2, 0), ({"not": {"controlled": True}}, -2, 0)],
)
def test_it_takes_a_hex_only_if_holding_it_pays(agent, test, points, score):
    counted = {"hexes": {"hex": "big-city"} | test}
    term = {"row": "The city", "side": "red", "for_each": counted, "points": points, "every_turn": True}
    units = [unit("r1", "infantry", "4-3", "0302"), unit("b1", "infantry", "4-0", "0520")]
    parts = {"hexes": {"big-city": ["0305"]}, "victory": {"terms": [term]}, "turns": 3}
    game = position("war-of-the-suns", (5, 20), units, **parts)
    assert play(game, agent, "greedy").game.score["red"] == score
