"""A batch's plots, as SVG. Needs the plots extra."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.draw import side_colours
from sim.study.batch import Batch
from sim.study.statistics import Estimate
from sim.study.tables import most_contested, objective_name

_WIDTH = 5.4
_NEUTRAL = "#6f6757"
_MOST_BINS = 24
_MOST_OBJECTIVES = 20
_LONGEST_LABEL = 44
_STYLE = {
    "svg.fonttype": "none",  # the browser draws the text, in whatever script
    "svg.hashsalt": "hexsim",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
Mark = tuple[str, Estimate, str]
"""A label, an estimate and a colour."""


def plots(batch: Batch) -> list[tuple[str, str]]:
    """Each plot's caption and picture."""
    with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return [(caption, _svg(axes)) for caption, axes in _all(batch)]


def _all(batch: Batch) -> Iterator[tuple[str, Axes]]:
    written, *varied = batch.findings
    outcome, tally = written.outcome, written.tally
    colours = side_colours(tally.sides, tally.opening.scenario.colours)
    rates = [(side, rate, colours[side]) for side, rate in outcome.win_rates.items()]
    yield "Win rates", _intervals([*rates, ("draws", outcome.draw_rate, _NEUTRAL)], "Share of games")
    first, *others = tally.sides
    margin = f"Points of {first} less {' or '.join(others)}" if others else "Points"
    yield "Margin of victory", _histogram({"": tally.margins}, {}, margin)
    yield "Game length", _histogram({"": tally.lengths}, {}, "Turns")
    yield "Losses", _histogram(tally.losses, colours, "Strength lost")
    if outcome.objectives:
        marks = [
            (objective_name(each), each.fell, colours.get(each.first_holder or "", _NEUTRAL))
            for each in most_contested(outcome, _MOST_OBJECTIVES)
        ]
        yield "How often objectives fall, coloured by their first holder", _intervals(marks, "Share of games")
    for side in tally.sides[: 1 if len(others) == 1 else None] if varied else ():
        changes = [
            (each.name, each.differences.win_rates[side], colours[side])
            for each in varied
            if each.differences
        ]
        yield f"Change in how often {side} wins", _intervals(changes, "Variant less as written", signed=True)


def _axes(height: float, label: str) -> Axes:
    axes = Figure((_WIDTH, height), layout="constrained").subplots()
    axes.set_xlabel(_printable(label))
    return axes


def _printable(label: str) -> str:
    shown = "".join(each if each.isprintable() else " " for each in label)
    return shown if len(shown) <= _LONGEST_LABEL else shown[: _LONGEST_LABEL - 1] + "…"


def _intervals(marks: Sequence[Mark], label: str, signed: bool = False) -> Axes:
    axes = _axes(max(2.4, 0.7 + 0.22 * len(marks)), label)
    for place, (_, estimate, colour) in enumerate(marks):
        if estimate.value is not None and estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [place, place], color=colour, linewidth=2)
            axes.plot([estimate.value], [place], "o", color=colour, clip_on=False)
    axes.set_yticks(range(len(marks)), [_printable(name) for name, _, _ in marks])
    axes.set_ylim(len(marks) - 0.5, -0.5)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=None if signed else 0))
    axes.grid(axis="x", alpha=0.3)
    if signed:
        axes.axvline(0, color="black", linewidth=0.8)
        axes.xaxis.set_major_locator(MaxNLocator(5))
    else:
        axes.set_xlim(0, 1)
    return axes


def _histogram(series: Mapping[str, Mapping[float, int]], colours: Mapping[str, str], label: str) -> Axes:
    axes = _axes(2.4, label)
    values = [value for counts in series.values() for value in counts]
    low, high = round(min(values)), round(max(values))
    step = math.ceil((high - low + 1) / _MOST_BINS)
    edges = [edge - 0.5 for edge in range(low, high + step + 1, step)]
    bars = []
    for name, counts in series.items():
        colour, opacity = colours.get(name, _NEUTRAL), 1 if len(series) == 1 else 0.6
        axes.hist(
            [*counts], edges, weights=[*counts.values()], color=colour, alpha=opacity, edgecolor="white"
        )
        bars.append(axes.patches[-1])
    if len(series) > 1:
        axes.legend(bars, [_printable(name) for name in series], frameon=False)
    axes.set_xlim(edges[0] - 2 * step, edges[-1] + 2 * step)
    axes.set_ylabel("Games")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return axes


def _svg(axes: Axes) -> str:
    text, figure = io.StringIO(), axes.get_figure()
    assert isinstance(figure, Figure)
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return text.getvalue()
