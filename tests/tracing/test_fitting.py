"""Finding the grid in a picture."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from sim.board import Board
from sim.board.image import MapImage, project, scaling
from sim.formats.images import Scan, read_scan
from sim.formats.mapfile import read_map
from sim.grid import Grid
from sim.tracing.fitting import find_grid, snapped
from sim.tracing.placing import Frame, Placement, centres
from tests.shared_data import DATA, needs_data
from tests.tracing.painter import Sheet, painted
from tests.tracing.scans import bundled, compared, scanned, turned
from tests.tracing.test_vassal import claiming, picture, zipped
from tests.tracing.worn import WornSheet

SMALL = bundled("empire-duel")


@pytest.mark.parametrize(
    ("board", "faults"),
    [
        (SMALL, {"pitch": 110, "blur": 1.5}),
        (turned(SMALL), {"degrees": -3, "stretch": 1.08, "noise": 6}),
        (SMALL, {"degrees": 4, "tilt": 0.25}),
        (bundled("eastern-europe"), {"pitch": 26, "blur": 0.4}),
    ],
    ids=["large", "pointy and skewed", "photographed", "small"],
)
def test_the_grid_and_its_area_are_found(board, faults):
    scan, truth = scanned(board, **faults)
    fit = find_grid(scan)
    assert fit.placement.grid == board.grid
    worst, missed, extra = compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)
    assert (worst < 0.02, missed, extra) == (True, 0, 0)


def test_light_lines_and_a_missing_corner():
    present = np.add.outer(np.arange(12), np.arange(16)) > 5
    board = replace(SMALL, present=present, terrain={}, hexsides={}, places={})
    scan, truth = scanned(board, noise=1)
    fit = find_grid(Scan(ImageOps.invert(scan.pixels), scan.size))
    assert compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)[1:] == (0, 0)


@pytest.mark.parametrize("gap", [0.14, 0], ids=["thick lines", "no lines"])
def test_a_map_of_tiles(gap):
    sheet = Sheet(grid := Grid("flat", 20, 15), 50, random := np.random.default_rng(1))
    colours = random.integers(4, size=grid.shape)
    for number, colour in enumerate([(120, 170, 90), (215, 200, 140), (110, 150, 210), (170, 130, 100)]):
        sheet.pixels[sheet.mask(colours == number) > 0] = colour
    if gap:
        sheet.stroke([[*corners, corners[0]] for corners in sheet.hexes.reshape(-1, 6, 2)], (20, 20, 20), gap)
    scan, matrix = sheet.scanned()
    truth = replace(Board.from_arrays({}, shape=grid.shape), image=MapImage(None, matrix))
    fit = find_grid(scan)
    worst, missed, extra = compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)
    assert (worst < 0.03, missed, extra) == (True, 0, 0)


@pytest.mark.parametrize("marks", ["centre dots", "corner dots", "ticks"])
def test_a_grid_with_no_lines(marks):
    scan, truth, _ = painted(WornSheet.GRIDS.index(marks), columns=16, rows=12, pitch=48, kind=WornSheet)
    fit = find_grid(scan)
    worst, missed, extra = compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)
    assert worst < 0.02 and missed + extra < 4
    rough = Placement(truth.grid, truth.image.matrix @ scaling(1, origin=(-0.1, 0.06)))
    assert compared(snapped(scan, rough).placement.matrix, truth.grid, truth.present, truth)[0] < 0.02


def test_ground_that_hides_the_lines_is_kept_at_the_edge():
    sheet = Sheet(grid := Grid("flat", 16, 12), 48, np.random.default_rng(1))
    sheet.pixels[:] = (140, 110, 130)
    sheet.pixels[sheet.mask(np.ones(grid.shape, bool)) > 0] = 235
    sheet.rule("grey")
    woods = np.zeros(grid.shape, bool)
    woods[:3, :3] = woods[5:9, 6:11] = True
    sheet.pixels[sheet.mask(woods) > 0] = (80, 150, 80)  # as light as the margin
    scan, matrix = sheet.scanned()
    truth = replace(Board.from_arrays({}, shape=grid.shape), image=MapImage(None, matrix))
    fit = find_grid(scan)
    assert compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)[1:] == (0, 0)


def test_a_grid_that_is_nearly_right_snaps_to_the_lines():
    scan, truth = scanned(SMALL)
    rough = Placement(SMALL.grid, truth.image.matrix @ scaling(1.008, origin=(-0.12, 0.05)))
    fit = snapped(scan, rough)
    assert compared(fit.placement.matrix, SMALL.grid, fit.present, truth)[0] < 0.01


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "webp"])
def test_the_command_reads_each_kind_of_picture(suffix, hexsim):
    scan, truth = scanned(SMALL)
    Path("art").mkdir()
    scan.pixels.save(f"art/field.{suffix}")
    hexsim(f"map fit art/field.{suffix} --out field.toml")
    assert f'file = "art/field.{suffix}"' in Path("field.toml").read_text()
    for label in ("0101", "1612"):
        assert read_map("field.toml").pixel(label) == pytest.approx(truth.pixel(label), abs=1)


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    scan, _ = scanned(SMALL)
    (notes := Image.Exif())[0x0112] = 6
    scan.pixels.rotate(90, expand=True).save(tmp_path / "photo.png", exif=notes)
    assert read_scan(tmp_path / "photo.png").pixels.tobytes() == scan.pixels.tobytes()


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_huge_picture_is_reduced_but_keeps_its_pixels(suffix, tmp_path, monkeypatch):
    scan, truth = scanned(SMALL, pitch=91)
    scan.pixels.save(path := tmp_path / f"huge.{suffix}")
    monkeypatch.setattr("sim.formats.images._WORKING_PIXELS", 700_000)
    reduced = read_scan(path)
    fit = find_grid(reduced)
    assert reduced.pixels.width < 0.6 * scan.size[0]
    assert compared(fit.placement.matrix, fit.placement.grid, fit.present, truth)[0] < 0.01


def test_a_modules_endless_grid_is_cut_to_the_printed_hexes(hexsim):
    scan, truth = scanned(SMALL, pitch=60)
    scan.pixels.save("art.png")
    x, y = truth.pixel("0101")
    grid = f'<HexGrid x0="{x:.0f}" y0="{y:.0f}" dx="52" dy="60"><HexGridNumbering stagger="false"/></HexGrid>'
    zipped(
        {
            "buildFile": f'<M><Board image="a.png">{grid}</Board></M>',
            "images/a.png": Path("art.png").read_bytes(),
        }
    )
    hexsim("map import game.vmod --out map.toml")
    board = read_map("map.toml")
    assert (board.grid, board.present.all(), board.label(11, 15)) == (SMALL.grid, True, "1612")


PATTERNS = {
    "blank": lambda draw, x, y: None,
    "squares": lambda draw, x, y: draw.rectangle((x - x % 50, y, x - x % 50 + 50, y + 43), None, "black"),
    "bricks": lambda draw, x, y: draw.rectangle((x, y, x + 50, y + 43), None, "black"),
    "rings": lambda draw, x, y: draw.ellipse((x, y, x + 20, y + 20), None, "black", 2),
    "dots in squares": lambda draw, x, y: draw.ellipse((x - x % 50, y, x - x % 50 + 4, y + 4), "black"),
    "numbers": lambda draw, x, y: draw.text((x, y), f"{x // 50:02}{y // 43:02}", "black", font_size=11),
    "text": lambda draw, x, y: draw.text((x, y), "Turn", "black", font_size=16),
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_picture_with_no_hexes_is_refused(pattern, hexsim):
    sheet = Image.new("RGB", (700, 600), "white")
    for row, column in np.ndindex(14, 14):
        PATTERNS[pattern](ImageDraw.Draw(sheet), 50 * column + row % 2 * 25, 43 * row)
    sheet.save("sheet.png")
    assert "no grid" in hexsim("map fit sheet.png --out map.toml", exits=2).err
    assert not Path("map.toml").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a PNG"),
        (picture(kind="JPEG")[:700], "damaged"),
        (picture((1, 1)), "no grid"),
        (picture((3000, 2)), "no grid"),
        (claiming(12_000, 9_000), "100 megapixels"),
        (claiming(60_000, 60_000), "100 megapixels"),
    ],
    ids=["empty", "cut short", "one pixel", "a sliver", "large", "huge"],
)
def test_a_bad_picture_is_refused(content, cause, hexsim):
    Path("map.png").write_bytes(content)
    refusal = hexsim("map fit map.png --out map.toml", exits=2).err
    assert "map.png" in refusal and cause in refusal


@pytest.mark.parametrize("kind", ["flat", "pointy", "square"])
@pytest.mark.parametrize("shifted", ["even", "odd"])
def test_a_frame_holds_the_same_hexes_in_the_same_places(kind, shifted):
    old, random = Grid(kind, 9, 7, shifted), np.random.default_rng(0)
    for _ in range(30):
        wanted = random.integers(-3, 11, (random.integers(1, 5), 2))
        frame = Frame.round(old, wanted)
        assert {*map(tuple, wanted.tolist())} <= {*zip(frame.rows.flat, frame.columns.flat, strict=True)}
        assert frame.rows.size <= np.prod(np.ptp(wanted, axis=0) + 1)
        assert np.allclose(
            project(frame.shift, centres(frame.grid)), np.stack(old.centre(frame.rows, frame.columns), -1)
        )


@needs_data
@pytest.mark.parametrize(("name", "hexes"), [("waterloo.jpg", 1302), ("ragnarok.jpg", 451)])
def test_published_maps(name, hexes):
    fit = find_grid(read_scan(DATA / "scans" / name))
    found = project(fit.placement.matrix, centres(fit.placement.grid)[fit.present])
    assert len(found) == hexes
    for *_, x, y in json.loads((DATA / "scans" / "truth.json").read_text())[name]["centres"]:
        assert np.hypot(*(found - (x, y)).T).min() < 0.025 * fit.placement.pitch
