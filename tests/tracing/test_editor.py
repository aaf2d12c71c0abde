"""The tracing page's server, without a browser."""

import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pytest
from PIL import Image
from starlette.testclient import TestClient

import sim
from sim.board.image import project
from sim.formats.bundled import bundled_names
from sim.formats.mapfile import board_to_table, read_map
from sim.tracing.editor import files
from sim.tracing.editor.starting import Start
from sim.web.tracing_app import build_app
from tests.tracing.scans import bundled, compared, scanned
from tests.tracing.test_vassal import module

TRUTH = bundled("empire-duel")
VALLEY = """format = 1  # a comment worth keeping
columns = 6
rows = 4
places = { Mill = "0302" }
hexes = { woods = ["0501"] }
hexsides = { road = ["0102-0202-0302", "0402-0502-0602"], crest = ["0303:N"] }
regions = { east = ["0601"] }
numbers.height = { "0302" = 7 }
"""


class Desk:
    def __init__(self, session):
        self.session = session
        self.client = TestClient(build_app(session), base_url="http://127.0.0.1")

    @property
    def state(self):
        return self.client.get("/api/state").json()

    def post(self, name, status=200, **body):
        answer = self.client.post(f"/api/{name}", json={"revision": self.session.revision} | body)
        assert answer.status_code == status, answer.text
        return answer.json()

    def edit(self, do, status=200, **edit):
        return self.post("edit", status, edit={"do": do, **edit})

    def feature(self, group, name):
        return next(feature for feature in self.state[group] if feature["name"] == name)


def reopened(name="map.toml", **options):
    return Desk(Start(Path(name), Path(name), **options).from_map())


@pytest.fixture
def valley(hexsim):
    Path("map.toml").write_text(VALLEY)
    return reopened()


@pytest.fixture(scope="module")
def artwork():
    return scanned(TRUTH)


@pytest.fixture
def taught(hexsim, artwork):
    """A picture on which five hexes of each of three terrains have been painted."""
    artwork[0].pixels.save("scan.png", compress_level=1)
    desk = Desk(Start(Path("scan.png"), Path("map.toml")).from_picture())
    bare = ~np.any([layer for name, layer in TRUTH.terrain.items() if name != "clear"], axis=0)
    for name, layer in {
        "clear": bare,
        "water": TRUTH.terrain["water"],
        "forest": TRUTH.terrain["forest"],
    }.items():
        desk.edit("terrain", name=name, hexes=np.argwhere(layer)[::3][:5].tolist())
    assert desk.state["learning"] and not desk.post("suggest")["learning"]
    return desk


def test_suggestions_are_saved_and_stay_suggestions(taught):
    water = taught.feature("terrain", "water")
    assert len(water["confirmed"]) == 5
    assert (read_map("map.toml").terrain["water"] == TRUTH.terrain["water"]).mean() > 0.97
    again = Desk(Start(Path("scan.png"), Path("map.toml")).from_picture())
    assert again.state["terrain"] == taught.state["terrain"]

    saved = Path("map.toml").read_text()
    taught.edit("confirm")
    assert taught.feature("terrain", "water")["confirmed"] == sorted(water["confirmed"] + water["suggested"])
    assert Path("map.toml").read_text() == saved and reopened().feature("terrain", "water")["suggested"] == []


def test_brushes_keep_their_numbers_after_a_restart(valley):
    valley.edit("terrain", name="wood", hexes=np.argwhere(np.ones((3, 6))).tolist())
    valley.edit("terrain", name="hut", hexes=[[3, 0]])
    assert reopened().state["terrain"] == valley.state["terrain"]


def test_a_change_by_hand_wins_over_a_suggestion(taught):
    number = taught.feature("terrain", "water")["suggested"][0]
    text = Path("map.toml").read_text()
    label = taught.state["labels"][number]
    Path("map.toml").write_text(text + f'\n[[pictures]]\nlegend = {{ r = "reef" }}\nrows = {drawn(number)}\n')
    assert "another program" in taught.edit("confirm", 409)["error"]
    taught.post("suggest")
    assert number in taught.feature("terrain", "water")["confirmed"]
    assert read_map("map.toml").terrain["reef"][TRUTH.index(label)]


def drawn(number):
    return ["".join(row) for row in np.where(np.arange(192).reshape(12, 16) == number, "r", ".")]


def test_a_failure_between_the_two_files_loses_nothing(taught, monkeypatch):
    before, write = taught.state["terrain"], files.write_atomically

    def only_notes(path, content):
        if path.suffix == ".toml":
            raise sim.InputError.of("the disk is full", path)
        write(path, content)

    monkeypatch.setattr(files, "write_atomically", only_notes)
    assert "disk is full" in taught.edit("terrain", 400, name="city", hexes=[[0, 0]])["error"]
    assert taught.state["terrain"] == before == reopened().state["terrain"]


def test_dragged_centres_place_a_grid_that_was_not_found(hexsim):
    _, truth = scanned(TRUTH, degrees=3, tilt=0.2)
    Image.new("RGB", (1100, 760), "white").save("blank.png")
    desk = Desk(Start(Path("blank.png"), Path("map.toml")).from_picture())
    assert "No grid" in desk.state["notice"]
    assert "no printed lines" in desk.edit("snap", 400)["error"]
    grid = desk.session.work.board.grid
    offset = np.subtract(TRUTH.grid.centre(0, 0), grid.centre(1, 0))
    for hex in [(1, 0), (10, 14), (1, 14), (10, 0)]:
        desk.edit("pin", hex=hex, pixel=project(truth.image.matrix, grid.centre(*hex) + offset).tolist())
    board = read_map("map.toml")
    assert compared(board.image.matrix, grid, board.present, truth)[0] < 0.002
    desk.edit("grid", kind="square")
    assert read_map("map.toml").grid.kind == "square"


def test_a_trimmed_and_nudged_grid_is_recovered_from_the_picture(taught, artwork):
    taught.edit("area", hexes=[[row, 15] for row in range(12)], erase=True)
    taught.edit("pin", hex=[0, 0], pixel=np.add(artwork[1].pixel("0101"), 5).tolist())
    taught.edit("snap")
    taught.edit("cover")
    board = read_map("map.toml")
    assert board.grid == TRUTH.grid and board.pixel("1612") == pytest.approx(
        artwork[1].pixel("1612"), abs=0.7
    )
    assert "before anything is painted" in taught.edit("grid", 400, kind="pointy")["error"]


def test_a_map_with_no_picture_keeps_all_that_is_not_changed(valley):
    original = board_to_table(read_map("map.toml"))
    assert valley.post("suggest")["undo"] is False and Path("map.toml").read_text() == VALLEY
    valley.edit("terrain", name="town", hexes=[[0, 4]], how="add")
    valley.edit("place", hex=[0, 4], name="  Upper\tTown ")
    changed = board_to_table(read_map("map.toml"))
    assert (
        changed["hexes"] == {"woods": ["0501"], "town": ["0501"]}
        and changed["places"]["Upper Town"] == "0501"
    )
    for _ in range(3):
        valley.post("undo")
    assert board_to_table(read_map("map.toml")) == original
    valley.post("redo")
    assert "town" in read_map("map.toml").terrain and Path("map.toml.1.bak").read_text() == VALLEY


def test_a_broken_road_is_shown_until_it_is_mended_or_denied(valley):
    (finding,) = valley.state["findings"]
    assert finding["name"] == "road" and len(finding["sides"]) == 1
    for erase in (True, False):
        assert valley.edit("hexsides", name="road", sides=[[[1, 2], [1, 3]]], erase=erase)["findings"] == []
    assert read_map("map.toml").hexsides["road"].sum() == 5


def test_hexes_keep_their_labels_and_contents_as_the_area_changes(valley):
    valley.edit("piece", pieces=[{"at": [1, 2], "points": 3}])
    valley.edit("area", hexes=[[row, 0] for row in range(4)], erase=True)
    state = valley.edit("area", hexes=[[-1, 1], [4, 5]], erase=False)
    board = read_map("map.toml")
    assert board.present.sum() == 22 and board.find("0300") and board.find("0705") and not board.find("0101")
    assert board.numbers["height"][board.index("Mill")] == 7 and board.label(*board.index("Mill")) == "0302"
    assert board.hexsides["crest"][(*board.index("0303"), 0)] and board.hexsides["crest"].sum() == 1
    assert [state["labels"][hex] for hex, _ in state["objectives"]] == ["0302"]


def test_names_of_ones_own_can_become_a_rulesets(valley):
    valley.edit("hexsides", name="tram", sides=[[[0, 0], [1, 0]]], course="across")
    assert reopened().feature("hexsides", "tram")["course"] == "across"
    valley.edit("rename", group="hexsides", name="tram", to="railroad")
    valley.edit("rename", group="terrain", name="woods", to="swamp")
    board = read_map("map.toml")
    assert board.hexsides["railroad"].sum() == 2 and [*board.terrain] == ["swamp"]


@pytest.mark.parametrize("rules", [*bundled_names("ruleset"), "rules/own.toml"])
def test_a_saved_scenario_plays(rules, hexsim):
    Path("rules").mkdir()
    Path("rules/own.toml").write_text('format = 1\nextends = "war-of-the-suns"')
    Path("map.toml").write_text(VALLEY.partition("numbers")[0])
    desk = reopened(rules=rules)
    type = desk.state["types"][0]["name"]
    desk.edit("settings", sides=["north", "south"], turns=2)
    units = [{"at": [0, side * 5], "unit": {"side": side, "type": type, "move": 3}} for side in (0, 1)]
    desk.edit("piece", pieces=[*units, units[0], {"at": [1, 2], "points": 2}, {"at": [3, 0], "source": 0}])
    desk.edit("piece", pieces=units[:1], erase=True)
    desk.edit("label", hex=[0, 0], text="A1")
    desk.edit("label", hex=[3, 5], text="F4")
    saved = reopened().post("scenario")["scenario"]
    assert saved["file"] == "map-scenario.toml" and "crest" in saved["remarks"][-1]
    game = sim.load(saved["file"])
    assert {id: unit.at for id, unit in game.units.items()} == {"north-1": "A1", "south-1": "F1"}
    assert dict(game.objectives) == {"C2": 2} and game.board.hexsides["crest"].sum() == 1
    hexsim("run map-scenario.toml --agent random --quiet")


def test_a_scenario_changed_by_hand_is_not_replaced(valley):
    assert "choose a ruleset" in valley.post("scenario", 400)["error"]
    valley.edit("settings", rules="war-of-the-suns")
    valley.edit("piece", pieces=[{"at": [0, 0], "unit": {"side": 0, "type": "dragon"}}])
    assert "dragon" in valley.post("scenario", 400)["error"] and not list(Path().glob("*scenario*"))
    valley.post("undo")
    assert {valley.post("scenario")["scenario"]["file"] for _ in range(2)} == {"map-scenario.toml"}
    Path("map-scenario.toml").write_text("mine")
    assert valley.post("scenario")["scenario"]["file"] == "map-scenario-2.toml"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"do": "terrain", "name": "woods", "hexes": [[-1, 0]]}, "not in the playing area"),
        ({"do": "terrain", "name": "", "hexes": []}, "at least 1"),
        ({"do": "hexsides", "name": "road", "sides": [[[0, 0], [3, 3]]]}, "do not touch"),
        ({"do": "place", "hex": [0, 0], "name": "MILL"}, "already stands for hex 0302"),
        ({"do": "place", "hex": [0, 0], "name": "0202"}, "already stands"),
        ({"do": "area", "hexes": [[9000, 9000]], "erase": False}, "the limit is"),
        ({"do": "area", "hexes": list(np.ndindex(4, 6)), "erase": True}, "at least one hex"),
        ({"do": "settings", "rules": "other.toml"}, "not on offer"),
        ({"do": "settings", "sides": ["red", "Red"]}, "one name"),
        ({"do": "piece", "pieces": [{"at": [0, 0], "source": 3}]}, "no such side"),
        ({"do": "snap"}, "no picture"),
        ({"do": "explode"}, "explode"),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(edit, cause, valley):
    assert cause in valley.post("edit", 400, edit=edit)["error"]
    assert Path("map.toml").read_text() == VALLEY and not valley.state["undo"]


def test_the_server_is_guarded(valley):
    client = valley.client
    assert client.get("/api/state", headers={"host": "example.org"}).status_code == 403
    assert client.post("/api/undo", json={}, headers={"origin": "http://example.org"}).status_code == 403
    assert client.post("/api/undo", content="{}").status_code == 415
    assert client.post("/api/undo", json={"revision": "x" * 2**21}).status_code == 413
    assert client.get("/map.toml").status_code == 404
    assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
    assert "another tab" in valley.post("undo", 409, revision="old")["error"]


def test_other_peoples_files_are_not_taken_over(hexsim):
    Image.new("RGB", (400, 300)).save("map.png")
    module()
    Path("map.toml").write_text(VALLEY)
    for source in ("map.png", "game.vmod --out map.toml", "empire-duel --out map.toml"):
        assert "this file exists" in hexsim(f"map trace {source} --no-browser", exits=2).err
    assert Path("map.toml").read_text() == VALLEY


def test_a_kill_loses_nothing(hexsim, monkeypatch):
    module()
    monkeypatch.setenv("PYTHONPATH", str(Path(sim.__file__).parents[1]))
    command = [sys.executable, "-m", "sim", "map", "trace", "game.vmod", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                edit = {"do": "region", "name": "north", "hexes": [[0, 0]]}
                client.post(
                    "api/edit", json={"revision": client.get("api/state").json()["revision"], "edit": edit}
                )
        finally:
            server.kill()
    again = Desk(Start(Path("game.vmod"), Path("game.toml")).from_board(pytest.fail))
    assert again.state["regions"] == [{"name": "north", "confirmed": [0]}] and again.session.context.scan
