"""Working the tracing page as a person would, and counting what that takes."""

from collections import Counter

from sim.board.image import project
from sim.tracing.placing import steps

_ON_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector("#layer-grid").getScreenCTM());
  return [point.x, point.y];
}"""


class Tracer:
    """A place is (row, column), or (row, column, direction) for the middle of a hexside."""

    def __init__(self, page):
        self.page, self.deeds = page, Counter()
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body:not([aria-busy=true])", state="attached")

    @property
    def state(self):
        return self.page.evaluate("fetch('api/state').then((answer) => answer.json())")

    def aim(self, grid, matrix):
        """Says where hexes lie on the picture."""
        self._grid, self._matrix = grid, matrix

    def where(self, place):
        point = self._grid.centre(*place[:2]) + (
            0.47 * steps(self._grid)[place[2]] if place[2:] else 0 * steps(self._grid)[0]
        )
        return self.on_screen(project(self._matrix, point))

    def on_screen(self, pixel):
        return self.page.evaluate(_ON_SCREEN, [float(each) for each in pixel])

    def click(self, place, holding=None):
        self.drag([self.where(place)], holding, "clicks")

    def stroke(self, *places, holding=None):
        self.drag([self.where(place) for place in places], holding)

    def drag(self, points, holding=None, deed="drags"):
        mouse, keyboard = self.page.mouse, self.page.keyboard
        if holding:
            keyboard.down(holding)
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point)
        mouse.up()
        if holding:
            keyboard.up(holding)
        self._did(deed)

    def push(self, selector):
        self.page.locator(f"{selector} >> visible=true").first.click()
        self._did("clicks")

    def choose(self, selector, value):
        self.page.locator(f"{selector} >> visible=true").select_option(value)
        self._did("clicks", 2)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self._did("keys")

    def type(self, words):
        self.page.keyboard.type(words)
        self.page.keyboard.press("Enter")
        self._did("words typed")

    def own_brush(self, name, kind):
        if self.page.input_value("#own-kind") != kind:
            self.choose("#own-kind", kind)
        self.push("#own-name")
        self.type(name)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def _did(self, deed, count=1):
        self.deeds[deed] += count
        self.settle()
