"""Random games in whichever hexsim is on the path, through public calls alone.

Each line of input is a scenario, a way of playing and a first seed. The answer is the processor's seconds a
decision, over whole games.
"""

import random
import sys
import time

import sim

LEAST_DECISIONS = 4000


def with_the_agent(game):
    assert sim.run(game, "random").forfeit is None


def from_the_list(game):
    choose = random.Random(game.seed).choice
    while not game.over:
        game.apply(choose(game.legal_actions()))


def recorded(game):
    """A way to play that lists nothing, since it is told the actions. No quicker listing could beat it."""
    from_the_list(rehearsal := game.copy())
    actions = [decision.action for decision in rehearsal.history]
    return lambda game: [game.apply(action) for action in actions]


WAYS = {"agent": lambda _: with_the_agent, "list": lambda _: from_the_list, "record": recorded}

if __name__ == "__main__":
    for line in sys.stdin:
        scenario, way, first_seed = line.split()
        seed, decisions, seconds = int(first_seed), 0, 0.0
        while decisions < LEAST_DECISIONS:
            game = sim.load(scenario, seed)
            play, began = WAYS[way](game), time.process_time()
            play(game)
            seconds += time.process_time() - began
            seed, decisions = seed + 1, decisions + game.decisions
        print(seconds / decisions, flush=True)
