"""The model's records. Side 0 is the planner's, and all others are side 1."""

from typing import NamedTuple

import numpy as np

from sim.agents.planner.kernels.layout import Records, array_type, record, tuple_type

NEUTRAL = 2  # as an owner
STAY = 8  # as a direction
STAYED, STEPPED, ATTACKED = range(3)  # in a log
MOST_SITES, MOST_OPTIONS = 16, 9
COMMON_FACTS, SITE_FACTS, OPTION_FACTS = 4, 13, 6

# Of the war:
#   fee, defense, hits, damage  the ticks that an attack costs, and how a holding fights
#   plies, side                 the sides' turns left, with this one, and who is moving
#   lead, surplus, crowd        the mover's lead in holdings and in hits, and all the hits there are
#   veiled                      some of the map is unexplored, so the leads mean nothing
#   fighters                    the mover's takers that could attack and are yet to decide
#   first, first_way            a taker that must act first, and its direction
#   heat                        0 to take the best option, and 1 to choose as in fitting
#   luck                        what duels gave side 0 beyond their mean
#   missed, surprise            the worth of the result that the last duel did not have, and its chance
#   rival                       how far on in the weights side 1's tactics are
#   count, logged, asked        takers, rows of the log, and questions kept
WAR = record(
    f8="defense heat luck missed surprise",
    i8="directions fee hits damage plies side lead surplus crowd veiled fighters first first_way rival "
    "count logged asked",
    i8_8="offsets",
    u8="seed",
)
# `holding` is the one in the cell. `beside` counts each side's neighbours.
SQUARE = record(i2="taker holding", i2_2="beside", u1="closed")
# It makes a taker every `period` turns, the next after `wait`. Each byte of a side's `reach` counts the hits
# that could attack it within a span of turns, and `apart` is the turns to that side's nearest other holding.
HOLDING = record(u8="seed", u8_2="reach", f4="period wait", i4="cell owner inside", i4_2="apart")
# The first taker is off the map, and the pattern for those that are built. `left` is in ticks.
# One that is `resting` has chosen to stay, and thinks again after the next duel.
TAKER = record(f4="attack defense worth speed rank", i4="side hits damage costs ticks resting cell left")
# What the network is asked: to score a taker's options, or with no `taker` to give the position's worth.
# `standing` is what the result would be if the game ended there.
# Each fact is a row of the weights, counted from `base`. Sites are the holdings that bear on the question.
QUESTION = record(
    f4="worth luck standing",
    i4="base side taker sites depth options chosen",
    **{
        f"f4_{MOST_OPTIONS}": "scores odds",
        f"i2_{MOST_OPTIONS}": "ways",
        f"i2_{COMMON_FACTS}": "common",
        f"i2_{MOST_SITES}": "slots",
        f"i2_{MOST_SITES * SITE_FACTS}": "site_facts",
        f"i2_{MOST_OPTIONS * OPTION_FACTS}": "option_facts",
        f"i2_{MOST_OPTIONS * MOST_SITES}": "gates",
    },
)


class Model(NamedTuple):
    war: Records
    squares: Records
    holdings: Records
    takers: Records
    costs: Records  # [class, cell, direction]
    halts: Records  # [class, cell]
    covers: Records  # [cell, direction]: the multiplier for a defender across that step
    fields: Records  # [class, cell, holding]: ticks


class Mind(NamedTuple):
    weights: Records
    layers: Records  # scratch: a row for each site, and then for each option
    questions: Records  # they are kept until it is full, and the last is scratch


MODEL = tuple_type(
    Model, *map(array_type, (WAR, SQUARE, HOLDING, TAKER)),
    array_type("u2", 3), array_type("u1", 2), array_type("f4", 2), array_type("f4", 3),
)  # fmt: skip
TABLE = array_type(np.float32, 2)
MIND = tuple_type(Mind, TABLE, TABLE, array_type(QUESTION))
