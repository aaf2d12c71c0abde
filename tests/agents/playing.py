import sim
from sim.agents.greedy import GreedyAgent


def play(game, *agents):
    result = sim.run(game, agents or None)
    if result.forfeit:
        raise result.forfeit.error
    return result


def play_turn(game):
    """Greedy decides for everyone until the phasing side's turn ends. Returns the actions."""
    agent, start, actions = GreedyAgent(), (game.turn, game.phasing_side), []
    while not game.over and (game.turn, game.phasing_side) == start:
        actions.append(agent.act(game.observe(game.side)))
        game.apply(actions[-1])
    return actions


def of_kind(kind, actions):
    return [action for action in actions if action.kind == kind]


def played(game, red, others="passive"):
    play(game, *[sim.make_agent(red if side == "red" else others, 1) for side in game.sides])
    return game


def wins(game, agent, against="passive"):
    assert played(game, agent, against).winner == "red", game.verdict


def events(game, kind):
    return [event for decision in game.history for event in decision.events if event["event"] == kind]


def after(turns, game, agent, against="passive"):
    """The game, once red has played that many turns."""
    agents = {"red": sim.make_agent(agent, 1), "blue": sim.make_agent(against, 1)}
    while not game.over and (game.turn, game.phasing_side) != (turns, "blue"):
        game.apply(agents[game.side].act(game.observe(game.side)))
    return game


def invented(**more):
    """A plain ruleset with a sure result at 5:1, and any `more` rules."""
    results = {"AE": {"attacker": {"eliminated": True}}, "DE": {"defender": {"eliminated": True}}, "NE": {}}
    rows = {str(roll): ["AE", "NE", "NE", "DE" if roll < 4 else "NE", "DE"] for roll in range(1, 7)}
    lake = {"row": "Lake", "when": {"hex": "lake"}, "bars": ["move", "supply", "zone"]}
    return {
        "format": 1,
        "types": {name: {} for name in ("infantry", "armor", "hq")},
        "hexes": {"lake": {}, "woods": {}, "town": {}},
        "stacking": [{"row": "Stacking", "set": 2}],
        "zones": {"movement": {"stop": True}, "supply": {"effect": "closed", "friends_cancel": True}},
        "table": {"columns": ["1:2", "1:1", "2:1", "3:1", "5:1"], "rows": rows, "results": results},
        **more,
        "ban": [lake, *more.get("ban", [])],
    }


def counting(type):
    """Red scores for each unit of one type in the region `far`."""
    term = {"row": "There", "side": "red", "points": 9, "for_each": {"units": {"unit": type}, "at": ["far"]}}
    return {"terms": [term], "ties": "blue"}
