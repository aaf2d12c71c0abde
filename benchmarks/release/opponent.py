"""Plays one side with whatever `sim` is on the path, for `match.py`. Each line in or out is JSON.

It keeps its own copy of the game, which the same seed and the same actions hold in step.
"""

import json
import sys
import time

import sim

openings = {}
for line in sys.stdin:
    request = json.loads(line)
    if "scenario" in request:
        name = request["scenario"]
        openings[name] = openings.get(name) or sim.load(name)
        game = openings[name].copy(seed=request["seed"])
        agent = sim.make_agent(request["agent"], request["seed"])
        reply = None
    elif "alone" in request:
        started = time.process_time()
        for seed in request["alone"]:
            sim.run(openings[name].copy(seed=seed), "greedy")
        reply = time.process_time() - started
    else:
        try:
            for action in request["since"]:
                game.apply(sim.Action.from_json(action))
        except sim.IllegalAction:
            print("[]", flush=True)
            continue
        side, actions = game.side, []
        while not game.over and game.side == side:
            actions.append(agent.act(game.observe(side)))
            game.apply(actions[-1])
        reply = [action.to_json() for action in actions]
    print(json.dumps(reply), flush=True)
