"""Pages in Chromium. Any error in the console fails a test."""

from contextlib import ExitStack
from itertools import count

import pytest

import sim
from sim.formats.log import log_of
from sim.web.replay_page import write_replay_page
from tests.web.driving import CHROMIUM, LAPTOP, LEAN, Player, serving, table_for


@pytest.fixture(scope="module")
def tab():
    """One for all the tests, since opening a tab costs as much as a short test."""
    sync_api = pytest.importorskip("playwright.sync_api")
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=LEAN)
        tab = browser.new_page(viewport=LAPTOP, reduced_motion="reduce", has_touch=True)
        tab.set_default_timeout(180_000)  # only a failing test waits so long
        yield tab
        browser.close()


@pytest.fixture
def page(tab):
    errors = []
    listeners = {
        "console": lambda message: message.type == "error" and errors.append(message.text),
        "pageerror": lambda error: errors.append(error.stack),
        "dialog": lambda dialog: (errors.append("a script from a name ran"), dialog.dismiss()),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    tab.set_viewport_size(LAPTOP)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert errors == []


@pytest.fixture
def sit(page, tmp_path):
    """Serve a scenario or a game, and open its page."""
    numbers = count()
    with ExitStack() as stack:

        def sit(scenario, seed=0, **agents):
            game = scenario if isinstance(scenario, sim.Game) else sim.load(scenario, seed=seed)
            table = table_for(game, tmp_path / f"game-{next(numbers)}.jsonl", **agents)
            page.goto(stack.enter_context(serving(table)))
            stack.callback(page.goto, "about:blank")
            player = Player(page, table.game.board)
            player.settle()
            player.press("0")
            return player, table

        yield sit


@pytest.fixture
def watch(page, tmp_path):
    def watch(game):
        write_replay_page(log_of(game), tmp_path / "game.html")
        page.goto("about:blank")  # or a playing page might still be polling
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto((tmp_path / "game.html").as_uri())
        assert [url for url in fetched if not url.startswith("data:")] == [page.url]
        return Player(page, game.board)

    return watch
