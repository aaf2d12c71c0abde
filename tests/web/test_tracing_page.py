"""The tracing page in Chromium. Any error in the console fails a test."""

from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.formats.mapfile import read_map
from sim.tracing.editor.starting import Start
from sim.web.tracing_app import build_app
from tests.tracing.scans import bundled, scanned
from tests.web.driving import serving
from tests.web.skirmishes import HOSTILE
from tests.web.tracer import Tracer

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def trace(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def trace(session):
            page.goto(stack.enter_context(serving(build_app(session))))
            stack.callback(page.goto, "about:blank")
            tracer = Tracer(page)
            tracer.aim(session.work.board.grid, session.work.matrix)
            return tracer

        yield trace


def test_from_a_picture_to_a_scenario(trace, page):
    scan, truth = scanned(bundled("empire-duel"), degrees=2)
    scan.pixels.save("scan.png", compress_level=1)
    user = trace(Start(Path("scan.png"), Path("map.toml")).from_picture())
    x, y = truth.pixel("0505")
    user.drag([user.where((4, 4)), user.on_screen((x + 6, y))])
    assert read_map("map.toml").pixel("0505") == pytest.approx((x + 6, y), abs=1.5)
    user.push("#snap")
    user.push("text=Keep a box")
    user.drag([user.on_screen((1, 1)), user.on_screen(np.add(truth.pixel("1512"), (12, 45)))])
    assert user.text("#size") == "15 × 12 flat hexes"

    user.press("]")
    for hex, label in [((0, 0), "a1"), ((11, 13), "n12")]:
        user.click(hex)
        user.type(label)
    user.press("]")
    user.stroke((7, 1), (7, 2), (7, 3), (6, 3))
    user.own_brush("sea", "terrain")
    user.stroke((0, 0), (2, 0), (2, 1))
    assert page.locator(".suggested[data-name=sea] text").count() > 40
    assert page.locator(".confirmed[data-name=sea] text").count() == 4
    page.reload()
    user.settle()
    assert page.locator(".confirmed[data-name=sea] text").count() == 4

    user.press("1")
    user.stroke((8, 1), (9, 1))  # sea painted as open ground leaves the rest of it in doubt
    user.press("n")
    asked = read_map("map.toml").index(user.text("#question").split()[1])
    user.press("2", "Escape", "0")
    assert read_map("map.toml").terrain["sea"][asked]
    assert page.locator(".confirmed[data-name=sea] text").count() == 5

    user.push("[data-step=scenario]")
    user.choose(".rules", "war-of-the-suns")
    user.click((8, 2))
    user.push("#piece-tools >> text=Objective")
    user.click((8, 3))
    user.push("#save-scenario")
    game = sim.load(user.text("#outcome code").split()[-1])
    assert (game.units["red-1"].at, [*game.objectives]) == ("C9", ["D9"])


def test_lines_names_and_undo_on_a_map_with_no_picture(trace, page):
    Path("map.toml").write_text('format = 1\ngrid = "pointy"\ncolumns = 8\nrows = 6')
    user = trace(Start(Path("map.toml"), Path("map.toml"), "war-of-the-suns").from_map())
    user.push("[data-brush='hexside road']")
    user.stroke((1, 0), (1, 3))
    user.stroke((1, 4), (1, 7))
    assert page.locator(".finding").count() == 1
    user.press("b")
    assert "road seems broken" in user.text("#question")
    user.press("y", "0")
    assert page.locator(".finding").count() == 0 and read_map("map.toml").hexsides["road"].sum() == 14

    user.push("[data-brush='hexside big-river']")
    user.stroke((4, 2, 0), (4, 2, 1), (4, 2, 2))
    user.click((4, 2, 1))
    assert np.flatnonzero(read_map("map.toml").hexsides["big-river"][4, 2]).tolist() == [0, 2]
    user.press("Control+z")
    assert read_map("map.toml").hexsides["big-river"][4, 2].sum() == 3

    user.own_brush(HOSTILE, "region")
    user.stroke((5, 0), (5, 2))
    user.click((5, 1), "Shift")
    user.push("text=Place names")
    user.click((3, 3))
    user.type(HOSTILE)
    assert user.text(".place") == HOSTILE and read_map("map.toml").regions[HOSTILE].sum() == 2

    user.push("[data-step=grid]")
    user.stroke((6, 2), (6, 4))
    assert read_map("map.toml").present.sum() == 51
