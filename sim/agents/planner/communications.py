"""Victory terms that trace a line of their own, which the kernels follow in place of supply.

They have room for only one line a side. So where supply is traced too, that stands for the term's line.
"""

import numpy as np

from sim.agents.planner.kernels.layout import ENDS, LEG, OURS, STARTS, THEIRS, Lines, Records
from sim.agents.planner.rations import line_of, supplied_terms
from sim.agents.planner.supply import leg_record
from sim.engine import RULES, Position, hexes_where
from sim.rules.matching import Traces


def scoring_lines(state: Position) -> dict[int, Traces]:
    """The first that each side's terms ask for. There are none if any side has supply."""

    def find() -> dict[int, Traces]:
        terms = [] if any(state.scenario.sources) else supplied_terms(state)[::-1]
        return {term.side: line for term in terms if (line := line_of(term.counted))}

    return state.cached(RULES, "scoring lines", find)


def follow_lines(state: Position, side: int, enemy: int | None, rules: Records, units: Records) -> Lines:
    """Set a draft's `rules` for such lines, for want of which no unit suffers."""
    lines, size = scoring_lines(state), len(state.control)
    traced = [
        (role, each) for role, each in ((OURS, side), (THEIRS, enemy)) if each in lines and each is not None
    ]
    legs, steps, ends = np.zeros(len(traced), LEG), np.zeros((len(traced), size), np.uint8), []
    for number, (role, each) in enumerate(traced):
        line, words = lines[each], state.scenario.profiles.side_words[each]
        legs[number] = (*leg_record(role, line.hexes, line.avoid), False, False)
        steps[number] = state.terrain.open_steps(line.bans, words, line.steps) * (line.hexes != 0)
        ends += [
            (role, cell) for cell in hexes_where(state, each, line.to or [], words).nonzero()[0].tolist()
        ]
    rules["zones_end_supply"], rules["supply_cancels"] = (
        True,
        any(each.friends_cancel for each in lines.values()),
    )
    rules["trails"] = legs["minds_control"].any()
    for name in (
        "zones_close_supply",
        "supply_repeats",
        "sources_exempt",
        "sources_fall",
        "starving",
        "fatal",
    ):
        rules[name] = 0
    units["needs_supply"] = 0
    roles = np.full((len(traced), 2, size), STARTS | ENDS, np.uint8)
    return Lines(legs, steps, roles, np.array(ends, np.int32).reshape(-1, 2))
