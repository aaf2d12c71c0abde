"""Labels from two typed ones, and labels that survive a change of frame."""

import numpy as np
import pytest

from sim import InputError
from sim.core.report import Report
from sim.formats.mapfile.labels import labels_from_table
from sim.formats.mapfile.schema import LabelsTable
from sim.grid import Grid
from sim.tracing.labelling import carried, labels_through
from sim.tracing.placing import Frame

SCHEMES = [
    {},
    {"first": "row", "row": {"start": 10}, "column": {"start": 0}},
    {"separator": "."},
    {"stagger": 1},
    {"row": {"descending": True}, "first": "row"},
    {"column": {"style": "letters"}},
    {"column": {"style": "doubled-letters"}, "separator": "-"},
    {"row": {"style": "letters"}, "first": "row"},
    {"slant": "SE"},
    {"prefix": "W"},
]


def every(labels):
    return [labels.label(*position) for position in np.ndindex(labels.grid.shape)]


@pytest.mark.parametrize("kind", ["flat", "pointy"])
@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_two_far_labels_give_the_rest(kind, scheme):
    real = labels_from_table(LabelsTable(**scheme), Grid(kind, 30, 12), Report())
    typed = {position: real.label(*position).lower() for position in [(0, 0), (11, 29)]}
    assert every(labels_through(real.grid, typed)) == every(real)

    frame = Frame.round(real.grid, [(1, 3), (8, 20)])
    kept = [real.label(*old) for old in zip(frame.rows.flat, frame.columns.flat, strict=True)]
    assert every(carried(real, frame)) == kept


def test_a_third_label_settles_what_two_leave_open():
    grid, typed = Grid("flat", 30, 12), {(0, 0): "A1", (11, 29): "M30"}
    assert labels_through(grid, typed).stagger == 1
    assert labels_through(grid, typed | {(0, 1): "A2"}).row.skip == "I"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({(0, 0): "0101", (0, 5): "0601"}, "neither a row nor"),
        ({(0, 0): "0101", (3, 5): "4090"}, "no even way"),
    ],
)
def test_labels_that_settle_nothing_are_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        labels_through(Grid("flat", 9, 9), typed)
