"""The server's answers: what it refuses, what it keeps secret, and what may be taken back."""

import json
import random
from collections import Counter
from fractions import Fraction

import httpx
import pytest

import sim
from sim.game.actions import Action
from sim.game.questions import position_of
from sim.web import options, snapshot
from sim.web.app import LARGEST_BODY, build_app
from sim.web.briefing import briefing
from sim.web.figures import toll
from sim.web.forecasts import forecast
from sim.web.table import NotNow
from tests.web import skirmishes
from tests.web.driving import Broken, table_for

pytestmark = pytest.mark.anyio
HOME = "http://127.0.0.1:8123"
END = {"action": "end-phase"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def agents_have_all_the_time_they_need(monkeypatch):
    """Or else the number of answers would depend on the machine's speed."""
    monkeypatch.setattr("sim.web.table._AGENT_SECONDS", float("inf"))


class Tab:
    """Calls the app directly, with no socket."""

    def __init__(self, scenario, path, **agents):
        self.table = table_for(sim.load(scenario), path, **agents)
        self.client = httpx.AsyncClient(transport=httpx.ASGITransport(build_app(self.table)), base_url=HOME)

    def post(self, name, **body):
        return self.client.post(f"/api/{name}", json={"revision": self.table.revision, **body})


@pytest.fixture
def tab(tmp_path):
    return Tab(skirmishes.front(), tmp_path / "game.jsonl", west="passive")


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "elsewhere.example"},
        {"host": "127.0.0.1.elsewhere.example:8123"},
        {"origin": "http://elsewhere.example"},
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
async def test_other_hosts_and_origins_are_refused(tab, headers):
    body = {"revision": tab.table.revision, "action": END}
    assert (await tab.client.post("/api/act", json=body, headers=headers)).status_code == 403
    assert (await tab.client.get("/api/log", headers=headers)).status_code == 403
    assert tab.table.game.decisions == 0
    assert (await tab.client.post("/api/act", json=body, headers={"origin": HOME})).status_code == 200


async def test_every_answer_carries_the_policy(tab):
    for path, status in (("/", 200), ("/play/main.js", 200), ("/api/act", 405), ("/shared/%2e%2e/x.py", 404)):
        answer = await tab.client.get(path)
        assert answer.status_code == status
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        assert "unsafe" not in answer.headers["content-security-policy"]


async def test_bad_requests_change_nothing(tab):
    def raw(content, kind="application/json"):
        return tab.client.post("/api/act", content=content, headers={"content-type": kind})

    cases = [
        (415, raw(json.dumps({"revision": tab.table.revision, "action": END}), "text/plain")),
        (413, raw(" " * (LARGEST_BODY + 1))),
        *((400, raw(body)) for body in ("", "[]", "{", b"\xff", "[" * 20_000, '{"revision": "\\ud800"}')),
        (400, tab.post("act", action=[])),
        (400, tab.post("act", action={"action": "fly"})),
        (400, tab.post("act", action={"action": "move", "unit": 1, "hex": "0101"})),
        (400, tab.post("unit", unit="nobody")),
        (400, tab.post("route", unit="lead", hex="9999")),
        (400, tab.post("route", unit="lead", hex="0101", via=["nowhere"])),
        (400, tab.post("odds", units="lead", hex="0502")),
        (422, tab.post("act", action={"action": "move", "unit": "w1", "hex": "0601"})),
        *((409, tab.post(name)) for name in ("undo", "sit-down", "continue")),
    ]
    for status, asked in cases:
        answer = await asked
        assert (answer.status_code, bool(answer.json()["error"])) == (status, True)
    assert (await tab.post("odds", units=[], hex="0502")).json()["refused"]
    assert (await tab.post("route", unit="lead", hex="0101", by="magic")).json()["refused"]
    assert tab.table.game.decisions == 0


async def test_a_repeated_order_is_carried_out_once(tab):
    body = {"revision": tab.table.revision, "action": END}
    statuses = [(await tab.client.post("/api/act", json=body)).status_code for _ in range(2)]
    assert (statuses, tab.table.game.decisions) == ([200, 409], 1)


async def test_nobody_moves_for_an_agent(tab):
    while not tab.table.agent_is_due:
        await tab.post("act", action=END)
    assert (await tab.post("act", action=END)).status_code == 409
    assert (await tab.post("undo")).status_code == 409


async def _all_that_east_is_told(scenario, path):
    tab, told = Tab(scenario, path, west="passive"), []

    async def ask_everything():
        for name in ("setting", "state", "log"):
            told.append(await tab.client.get(f"/api/{name}"))
        told.extend(
            [await tab.post("sheet"), await tab.post("briefing"), await tab.post("actions", search="")]
        )
        for unit in ("tank", "picket", "sleeper", "sleepy"):
            told.append(await tab.post("unit", unit=unit))
            for hex in ("1203", "Farport", "0602"):
                told.append(await tab.post("route", unit=unit, hex=hex))
                told.append(await tab.post("plan", units=[unit], hex=hex))
                told.append(await tab.post("aim", unit=unit, hex=hex))
                told.append(await tab.post("act", action={"action": "move", "unit": unit, "hex": hex}))

    await ask_everything()
    while tab.table.game.turn == 1:
        told.append(await (tab.post("continue") if tab.table.agent_is_due else tab.post("act", action=END)))
    await ask_everything()
    answers = [(each.status_code, each.json() | {"revision": "", "savedIn": ""}) for each in told]
    return tab, answers


async def test_under_fog_nothing_unseen_changes_any_answer(tmp_path):
    other = skirmishes.strait()
    other["units"][-1] = skirmishes.unit("lurker", "west", "armor", "1401")
    other["map"]["hexes"] |= {"city": ["0202", "1204", "1101"], "mountain": ["1203"]}
    other["map"]["places"] = {"Home": "0202", "Outpost": "1204"}
    other["control"]["west"] = ["1204", "1101"]
    tab, answers = await _all_that_east_is_told(skirmishes.strait(), tmp_path / "one.jsonl")
    assert answers == (await _all_that_east_is_told(other, tmp_path / "other.jsonl"))[1]

    assert (await tab.client.get("/api/log")).status_code == 403
    while not tab.table.game.over:
        await (tab.post("continue") if tab.table.agent_is_due else tab.post("act", action=END))
    assert "sleeper" in (await tab.client.get("/api/log")).text
    assert "sleeper" in (await tab.client.get("/api/state")).text


async def test_behind_the_curtain_nothing_is_answered(tmp_path):
    tab = Tab(skirmishes.strait(), tmp_path / "game.jsonl")
    assert "units" not in (await tab.client.get("/api/state")).json()
    questions = {
        "sheet": {},
        "briefing": {},
        "unit": {"unit": "tank"},
        "route": {"unit": "tank", "hex": "0402"},
        "odds": {"units": ["tank"], "hex": "0602"},
        "plan": {"units": ["tank"], "hex": "0602"},
        "aim": {"hex": "0602"},
        "actions": {"search": ""},
        "act": {"action": END},
    }
    for name, body in questions.items():
        assert (await tab.post(name, **body)).status_code == 409
    assert "units" in (await tab.post("sit-down")).json()


@pytest.mark.parametrize(
    ("scenario", "actions", "may_undo"),
    [
        (skirmishes.front, [sim.Move("reserve", "0102"), sim.EndPhase()], True),
        (skirmishes.front, [sim.EndPhase(), sim.Attack(["lead"], "0502")], False),
        (skirmishes.front, [sim.EndPhase()] * 4, False),
        (skirmishes.strait, [sim.Build("0202", "armor"), sim.EndPhase()], True),
        (skirmishes.strait, [sim.EndPhase(), sim.Move("boat", "0405")], False),
    ],
    ids=["a move and a phase", "a roll", "the turn has passed", "an order to build", "new ground"],
)
def test_what_can_be_undone(tmp_path, scenario, actions, may_undo):
    table = table_for(sim.load(scenario()), tmp_path / "game.jsonl", west="passive")
    opening = table.game.digest
    for action in actions:
        table.act(action)
    assert table.may_undo == may_undo
    for _ in actions if may_undo else ():
        table.undo()
    assert (table.game.digest == opening) == may_undo
    with pytest.raises(NotNow):
        table.undo()


def test_finding_explored_ground_empty_cannot_be_undone(tmp_path):
    game = sim.load(skirmishes.strait())
    for action in (sim.EndPhase(), sim.Move("tank", "0402"), sim.Move("tank", "0302")):
        game.apply(action)
    while (game.turn, game.phase) != (2, "movement"):
        game.apply(sim.EndPhase())
    table = table_for(game, tmp_path / "game.jsonl", west="passive")
    table.act(sim.Move("tank", "0402"))
    assert {event["event"] for event in game.history[-1].events} <= {"move", "control"}
    assert "picket" not in game.observe("east").units
    assert not table.may_undo


def test_a_barred_reinforcement_is_explained_and_cannot_be_undone(tmp_path):
    scenario = skirmishes.strait()
    scenario["units"].append(skirmishes.unit("late", "east", "infantry", "1203", arrives=1))
    table = table_for(sim.load(scenario), tmp_path / "game.jsonl", west="passive")
    table.act(sim.EndPhase())
    table.act(sim.Place("late", "1203"))
    told = snapshot.snapshot(table)
    assert told["entries"][-1]["text"] == "Something hidden bars late from entering at 1203"
    assert not told["mayUndo"]


def test_the_odds_of_attrition_are_those_that_are_rolled():
    game = sim.load(skirmishes.front())
    game.apply(sim.EndPhase())
    odds = forecast(game, sim.Attrition("map"))
    rolled = {}
    for seed in range(60):
        event = game.copy(seed).apply(sim.Attrition("map"))[0]
        rolled[event["roll"]] = toll(event["counters"], event["hexes"])
    chances = {name: str(Fraction(ways, 6)) for name, ways in Counter(rolled.values()).items()}
    assert {outcome["name"]: outcome["exact"] for outcome in odds["outcomes"]} == chances
    assert odds["column"] == f"{event['factors']} factors"


def test_the_briefing_gives_the_terms_of_victory():
    assert briefing(sim.load(skirmishes.shore())) == {
        "description": "Take the beach",
        "terms": [
            "The most victory points (VP) after 1 turn win. A tie goes to West.",
            "East wins outright with 5 VP at the end of any turn.",
            "Each strength point that an enemy loses is worth 0.5 VP.",
        ],
        "rules": [],
        "calendar": [],
        "arrivals": [],
        "objectives": [{"hex": "0102", "name": "Sands", "points": "2", "side": 1}],
    }


def test_a_failing_agent_stops_the_game_without_losing_it(tmp_path):
    warnings = []
    table = table_for(sim.load(skirmishes.front()), tmp_path / "game.jsonl", warnings.append, east=Broken())
    table.let_agents_play()
    assert "a secret plan" in warnings[0]
    assert "secret" not in json.dumps(told := snapshot.snapshot(table))
    assert told["agentTrouble"]


@pytest.mark.parametrize(
    "scenario", [skirmishes.river, skirmishes.front, skirmishes.shore, skirmishes.strait]
)
async def test_the_page_is_offered_exactly_the_legal_actions(tmp_path, scenario):
    tab, chance = Tab(scenario(), tmp_path / "game.jsonl"), random.Random(1)
    while not tab.table.game.over:
        state = (
            await (tab.post("sit-down") if tab.table.handing_over else tab.client.get("/api/state"))
        ).json()
        offered = {Action.from_json(option["action"]) for option in state["options"]}
        for unit in (unit["id"] for unit in state["units"] if unit["ready"]):
            for way in (await tab.post("unit", unit=unit)).json()["ways"]:
                by = way["by"]
                offered |= {sim.SpecialMove(unit, h, by) if by else sim.Move(unit, h) for h in way["hexes"]}
        legal = tab.table.game.legal_actions()
        assert offered == set(legal)
        kind = chance.choice(sorted({action.kind for action in legal}))
        action = chance.choice([action for action in legal if action.kind == kind])
        found = (await tab.post("actions", search=options.in_words(tab.table.game, action))).json()["options"]
        assert action.to_json() in [option["action"] for option in found]
        assert (await tab.post("act", action=action.to_json())).status_code == 200


def test_every_kind_of_action_has_words():
    assert set(options._WORDS) == set(Action.__subclasses__())


async def test_odds_and_battles_keep_their_released_keys(tmp_path):
    tab = Tab("river-crossing", tmp_path / "game.jsonl")
    for action in ({"action": "move", "unit": "5-div", "hex": "0603"}, END):
        await tab.post("act", action=action)
    while not position_of(tab.table.game).phase.fights:
        await tab.post("act", action=END)
    attack = {"units": ["5-div"], "hex": "0703"}
    odds = (await tab.post("odds", **attack)).json()
    assert odds["column"] == tab.table.game.odds(["5-div"], "0703").column
    assert odds.keys() >= {"forces", "outcomes", "final", "expected", "reasons"}
    entries = (await tab.post("act", action={"action": "attack", **attack})).json()["entries"]
    card = next(entry for entry in entries if "forces" in entry)
    assert card["result"] in {outcome["name"] for outcome in odds["outcomes"]}
    assert card["rolls"][0]["roll"] in range(1, 7) and card["forces"][0]["strength"] > 0
