"""Following the ferries' schedules: who is fetched, when they land, and what that is worth."""

from sim.agents.planner.duel.voyages.conquest import clear_land, conquests, set_out
from sim.agents.planner.duel.voyages.layout import BERTH, LOAD, MOST_STOPS, Chart
from sim.agents.planner.kernels.compiling import part, real, whole
from sim.agents.planner.kernels.layout import NONE, Records

_WEAR = 0.004  # holdings: the price of a turn's work for a ferry, so that it makes no idle voyage
_FARE = 0.005  # and of shipping a taker


@part
def _fetch(chart: Chart, number: int, berth: int, load: int, time: float) -> float:
    """Take on those that can be there soonest. Returns when the ferry may sail."""
    ferry, boarding, sizes = chart.ferries[number], chart.boarding[berth], chart.sizes[number]
    while ferry.load < load:
        soonest, chosen = chart.sea[0].horizon, whole(NONE)
        for slot in range(len(boarding)):
            if (
                boarding[slot] < soonest
                and chart.takers[slot].booked == NONE
                and ferry.load + sizes[slot] <= load
            ):
                soonest, chosen = real(boarding[slot]), slot
        if chosen == NONE:
            break
        taker = chart.takers[chosen]
        taker.carrier, taker.booked, taker.call = number, number, ferry.stop
        ferry.load += sizes[chosen]
        time = max(time + 0.5 / chart.harbours[berth].width, soonest - 1)  # it sails in the turn of boarding
    return time


@part
def _land(chart: Chart, number: int, berth: int, load: int, time: float) -> float:
    """They go ashore in the turn in which the ferry arrives. Returns when it may sail."""
    ferry, width, landed = chart.ferries[number], chart.harbours[berth].width, 0
    for slot in range(len(chart.takers)):
        taker = chart.takers[slot]
        if taker.carrier == number and ferry.load > load and chart.landing[berth, slot]:
            start = max(time - 1, 0.0) + landed // width
            set_out(chart, len(chart.aims) + berth, start, 1.0, taker.hits, taker.slowness)
            taker.carrier, landed = NONE, landed + 1
            ferry.load -= chart.sizes[number, slot]
    return real(time + max((landed - 1) // width - 1, 0.0))


@part
def _call(chart: Chart, number: int, stop: Records) -> None:
    """Make a stop, and correct its load to what came of it. One that comes to nothing is struck out."""
    ferry, berth = chart.ferries[number], whole(stop[BERTH])
    harbour, before, wanted = chart.harbours[berth], ferry.load, min(stop[LOAD], ferry.capacity)
    time = ferry.time + chart.sailing[ferry.way, ferry.berth, berth] * ferry.slowness
    time += harbour.delay * (berth != ferry.berth)
    if time <= chart.sea[0].horizon and wanted > before and harbour.loads:
        time = _fetch(chart, number, berth, wanted, time)
    elif time <= chart.sea[0].horizon and wanted < before and harbour.lands:
        time = _land(chart, number, berth, wanted, time)
    if ferry.load == before:
        stop[BERTH] = NONE
    else:
        ferry.time, ferry.berth, stop[LOAD] = time, berth, ferry.load
        ferry.stop += 1


@part
def _start(chart: Chart) -> None:
    clear_land(chart)
    for number in range(len(chart.ferries)):
        ferry = chart.ferries[number]
        ferry.time, ferry.berth, ferry.stop, ferry.load = 0.0, ferry.home, 0, 0
    for slot in range(len(chart.takers)):
        taker = chart.takers[slot]
        taker.carrier, taker.booked = taker.aboard, NONE
        if taker.aboard != NONE:
            chart.ferries[taker.aboard].load += chart.sizes[taker.aboard, slot]


@part
def strike_out(stops: Records, first: int) -> None:
    for stop in range(first, MOST_STOPS - 1):
        stops[stop, BERTH], stops[stop, LOAD] = stops[stop + 1, BERTH], stops[stop + 1, LOAD]
    stops[MOST_STOPS - 1, BERTH] = NONE


@part
def worth(chart: Chart, schedules: Records) -> float:
    """In holdings. `schedules` is `[ferry, stop]`, with NONE for the berths after the last."""
    ferries, price = chart.ferries, 0.0
    _start(chart)
    while True:
        first = whole(NONE)
        for number in range(len(ferries)):
            stop = ferries[number].stop
            is_busy = stop < MOST_STOPS and schedules[number, stop, BERTH] != NONE
            if is_busy and (first == NONE or ferries[number].time < ferries[first].time):
                first = number
        if first == NONE:
            break
        stop = ferries[first].stop
        _call(chart, first, schedules[first, stop])
        if schedules[first, stop, BERTH] == NONE:
            strike_out(schedules[first], stop)
    for number in range(len(ferries)):
        ferry, berth = ferries[number], schedules[number, 0, BERTH]
        is_bound = ferry.heading != NONE and berth != NONE
        is_loyal = is_bound and chart.sailing[ferry.way, ferry.heading, berth] <= 1
        price += _WEAR * ferry.time - chart.sea[0].loyalty * is_loyal
    for slot in range(len(chart.takers)):
        taker = chart.takers[slot]
        if taker.booked != NONE:
            price += _FARE
        elif taker.aboard == NONE:
            set_out(chart, taker.place, taker.ready, 1.0, taker.hits, taker.slowness)
    return real(conquests(chart) - price)
