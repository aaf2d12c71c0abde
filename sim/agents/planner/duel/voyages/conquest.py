"""What takers would win once they are ashore, reckoned in mean shares instead of with dice."""

from sim.agents.planner.duel.voyages.layout import NEAR_AIMS, Chart
from sim.agents.planner.kernels.compiling import part, real, whole
from sim.agents.planner.kernels.layout import NONE, Records

_LEAST_SHARE, _LEAST_OPEN = 0.15, 0.02  # of a taker and of an aim, below which neither is followed
_RECRUITS = 2  # that are counted on from a holding once it is taken
_SETTING_OUT = 3.0  # turns added to each walk when aims are compared
_WARNING, _REACTION = 2.0, 10.0  # turns: that the enemy has of an attack, and needs to bring all to bear


@part
def clear_land(chart: Chart) -> None:
    chart.sea[0].queued = 0
    for turn in range(len(chart.due)):
        chart.due[turn] = NONE
    for aim in range(len(chart.aims)):
        chart.aims[aim].open = 1.0


@part
def set_out(chart: Chart, place: int, time: float, share: float, hits: int, slowness: float) -> None:
    """Add a party, which chooses its aim in the first turn in which it could get to any."""
    sea = chart.sea[0]
    turn = time + chart.places[place].turns[0] * slowness
    if turn <= sea.horizon and share >= _LEAST_SHARE and sea.queued < len(chart.parties):
        party, slot = chart.parties[sea.queued], whole(max(turn, 0.0))
        party.share, party.time, party.slowness, party.hits, party.place = share, time, slowness, hits, place
        party.next, chart.due[slot] = chart.due[slot], sea.queued
        sea.queued += 1


@part
def _chance(sea: Records, aim: Records, hits: int, time: float) -> float:
    """Of taking an aim and keeping it. Near the end, the enemy has little time to take it back."""
    miss = aim.miss * (aim.miss if hits > 1 else 1.0)
    return real((1 - miss) / (1 + aim.pressure * min((sea.end - time + _WARNING) / _REACTION, 1.0) / hits))


@part
def _attack(chart: Chart, party: Records) -> float:
    """The party goes for the aim that pays best for the walk. Returns the mean gain."""
    sea, place = chart.sea[0], chart.places[party.place]
    best, chosen, arrival, odds, gain = 0.0, whole(NONE), 0.0, 0.0, 0.0
    for slot in range(NEAR_AIMS):
        walk = place.turns[slot] * party.slowness
        time = party.time + walk
        if time > sea.horizon:
            break
        aim = chart.aims[place.aims[slot]]
        if aim.open > _LEAST_OPEN:
            chance = _chance(sea, aim, party.hits, time)
            worth = aim.open * chance * aim.prize * (1 + sea.haste * (sea.horizon - time))
            if worth > best * (walk + _SETTING_OUT):
                best, chosen = worth / (walk + _SETTING_OUT), whole(place.aims[slot])
                arrival, odds, gain = time, chance, worth * party.share
    if chosen != NONE:
        aim = chart.aims[chosen]
        won, left = party.share * odds * aim.open, party.share * (1 - aim.open * (1 - odds))
        aim.open -= won
        set_out(chart, chosen, arrival, left, party.hits, party.slowness)
        for recruit in range(1, _RECRUITS + 1):
            set_out(chart, chosen, arrival + recruit * sea.period, won, 1, 1.0)
    return real(gain)


@part
def conquests(chart: Chart) -> float:
    """What the parties win, in holdings."""
    total = 0.0
    for turn in range(len(chart.due)):
        while chart.due[turn] != NONE:
            party = chart.parties[chart.due[turn]]
            chart.due[turn] = party.next
            total += _attack(chart, party)
    return total
