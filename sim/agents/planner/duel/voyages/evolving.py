"""Improving the schedules by small changes, of which some that do worse are kept at first."""

import numpy as np

from sim.agents.planner.duel.voyages.layout import BERTH, CHART, LOAD, MOST_STOPS, Chart
from sim.agents.planner.duel.voyages.sailing import strike_out, worth
from sim.agents.planner.kernels.compiling import chance, kernel, part, whole
from sim.agents.planner.kernels.layout import NONE, Records
from sim.paths.compiling import INTEGER, REAL, writes

_BEST, _CURRENT, _TRIAL, COPIES = range(4)
_NEARBY = 12  # berths drawn, of which the nearest is a neighbour


@part
def _pick(chart: Chart, count: int) -> int:
    return whole(chance(chart.sea[0]) * count)


@part
def _berth_near(chart: Chart, number: int, start: int, loading: bool, draws: int) -> int:
    """The nearest of some that are drawn from those of a kind; or `start`."""
    least, chosen, count = np.inf, start, len(chart.harbours)
    sailing = chart.sailing[chart.ferries[number].way, start]
    for _ in range(draws):
        berth = _pick(chart, count)
        for _ in range(4):
            harbour = chart.harbours[berth]
            berth = berth if (harbour.loads if loading else harbour.lands) else _pick(chart, count)
        if sailing[berth] < least and (berth != start or draws != _NEARBY):
            least, chosen = sailing[berth], berth
    return chosen


@part
def _insert(chart: Chart, number: int, stops: Records, at: int, loading: bool, is_whole: bool) -> None:
    if at < MOST_STOPS:
        for stop in range(MOST_STOPS - 1, at, -1):
            stops[stop, BERTH], stops[stop, LOAD] = stops[stop - 1, BERTH], stops[stop - 1, LOAD]
        ferry = chart.ferries[number]
        start = whole(stops[at - 1, BERTH]) if at else ferry.home
        stops[at, BERTH] = _berth_near(chart, number, start, loading, 1 + _pick(chart, 6))
        stops[at, LOAD] = ferry.capacity * loading if is_whole else _pick(chart, ferry.capacity) + loading


@part
def _change(chart: Chart, schedules: Records) -> None:
    number = _pick(chart, len(schedules))
    stops, count, way = schedules[number], 0, chance(chart.sea[0])
    while count < MOST_STOPS and stops[count, BERTH] != NONE:
        count += 1
    at, gap, heads = _pick(chart, count), _pick(chart, count + 1), chance(chart.sea[0]) < 0.5
    loading = not count or stops[at, LOAD] > (stops[at - 1, LOAD] if at else 0)
    if way < 0.25 or not count:  # a new voyage, which may replace all that follows
        for stop in range(gap if heads else MOST_STOPS, MOST_STOPS):
            stops[stop, BERTH] = NONE
        loads_first = _pick(chart, 4) > 0
        if loads_first:
            _insert(chart, number, stops, gap, True, _pick(chart, 2) > 0)
        _insert(chart, number, stops, gap + loads_first, False, True)
    elif way < 0.4:
        _insert(chart, number, stops, gap, heads, False)
    elif way < 0.7:
        draws = _NEARBY if heads else 1 + _pick(chart, 3)
        start = whole(stops[at, BERTH])
        stops[at, BERTH] = _berth_near(chart, number, start, loading and (at > 0 or heads), draws)
    elif way < 0.85:
        stops[at, LOAD] = _pick(chart, chart.ferries[number].capacity + 1)
    elif way < 0.95:
        strike_out(stops, at)
    else:
        _trade(stops, schedules[_pick(chart, len(schedules))], gap)


@part
def _trade(stops: Records, others: Records, first: int) -> None:
    """Two ferries change the ends of their schedules."""
    for stop in range(first if not first or others[first - 1, BERTH] != NONE else MOST_STOPS, MOST_STOPS):
        for field in (BERTH, LOAD):
            stops[stop, field], others[stop, field] = others[stop, field], stops[stop, field]


@part
def _copy(copies: Records, source: int, target: int) -> None:
    for number in range(copies.shape[1]):
        for stop in range(MOST_STOPS):
            for field in (BERTH, LOAD):
                copies[target, number, stop, field] = copies[source, number, stop, field]


@kernel(CHART, writes(np.int64, 4), INTEGER, REAL)
def evolve(chart: Chart, copies: Records, tries: int, heat: float) -> float:
    """`copies[0]` has the schedules to start from, and gets the best, for which the chart is left as sailed.

    The first change may lose `heat`.
    """
    best = current = worth(chart, copies[_BEST])
    _copy(copies, _BEST, _CURRENT)
    for number in range(tries):
        _copy(copies, _CURRENT, _TRIAL)
        _change(chart, copies[_TRIAL])
        value = worth(chart, copies[_TRIAL])
        if value >= current - heat * (1 - number / tries) * chance(chart.sea[0]):
            current = value
            _copy(copies, _TRIAL, _CURRENT)
            if value > best:
                best = value
                _copy(copies, _TRIAL, _BEST)
    return worth(chart, copies[_BEST])
