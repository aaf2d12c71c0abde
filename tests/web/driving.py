"""Working the pages as a person would, with the mouse and the keys."""

import json
import shutil
import threading
from contextlib import contextmanager

from sim.draw import geometry
from sim.web.saving import Save
from sim.web.seating import PERSON
from sim.web.server import address, listen, server_for
from sim.web.table import Table

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# Chromium's own address bar, spare renderer and imitated GPU would double the tests' time.
_UNWANTED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
_NETWORKED = "MediaRouter,DialMediaRouteProvider,OptimizationHints,Translate,HttpsUpgrades"
LEAN = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={_UNWANTED},{_NETWORKED},PaintHolding",  # this replaces Playwright's own list
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
LAPTOP = {"width": 1366, "height": 768}
_ON_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector("#layer-counters").getScreenCTM());
  return [point.x, point.y];
}"""
_IN_SIGHT = """(all) => all.length > 0 && all.every((one) => {
  const { left, right, top, bottom } = one.getBoundingClientRect();
  const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
  return corners.every((corner) => one.contains(document.elementFromPoint(...corner)));
})"""


def table_for(game, path, warn=print, **agents):
    """People play the sides that are given no agent."""
    players = {side: agents.get(side, PERSON) for side in game.sides}
    return Table(game, players, lambda: Save.begin(game, players, path, None), warn)


@contextmanager
def serving(table):
    server = server_for(table)
    with listen(0) as listener:
        thread = threading.Thread(target=server.run, kwargs={"sockets": [listener]}, daemon=True)
        thread.start()
        try:
            yield address(listener)
        finally:
            server.should_exit = True
            thread.join()


class Broken:
    def act(self, view):
        raise RuntimeError("a secret plan")


class Player:
    """Each deed waits until the page has had all its answers."""

    def __init__(self, page, board):
        self.page = page
        self._centres = geometry(board)["centres"]

    def settle(self):
        self.page.wait_for_selector("body:not([aria-busy=true])", state="attached")

    def where(self, hex):
        return self.page.evaluate(_ON_SCREEN, self._centres[hex])

    def point(self, hex):
        self.page.mouse.move(*self.where(hex))
        self.settle()
        return self.text("#tooltip")

    def click(self, hex, button="left"):
        self.page.mouse.click(*self.where(hex), button=button)
        self.settle()

    def tap(self, hex):
        self.page.touchscreen.tap(*self.where(hex))
        self.settle()

    def select(self, unit):
        """From the stack in its hex."""
        self.click(self.counters()[unit])
        self.push(f"#orders [aria-label='{unit}']")

    def in_sight(self, selector):
        """Whether each such element is wholly on the screen, with nothing over it."""
        return self.page.eval_on_selector_all(selector, _IN_SIGHT)

    def push(self, selector):
        self.page.locator(selector).first.click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def count(self, selector):
        return self.page.locator(selector).count()

    def counters(self):
        """Each drawn counter's hex."""
        pairs = "nodes => nodes.map((node) => [node.dataset.unit, node.dataset.at])"
        return dict(self.page.eval_on_selector_all("[data-unit]", pairs))


def choose(player, action):
    """Press the panel's button for an action."""
    buttons = player.page.locator("#orders [data-action]")
    offered = [
        json.loads(each) for each in buttons.evaluate_all("all => all.map((one) => one.dataset.action)")
    ]
    buttons.nth(offered.index(action.to_json())).click()
    player.settle()
