// The map and its layers. Each layer is painted apart, so a change to one leaves the others alone.

import { Camera } from "./camera.js";
import { ControlLayer } from "./control.js";
import { Counters } from "./counters.js";
import { byId, chit, drawing, fill, html, svg } from "./dom.js";
import { Hexes } from "./hexes.js";
import { ring } from "./marks.js";

const LAYERS = [
  ["control", "supply", "zones", "fog"],
  ["reach", "trails", "rings"],
  ["pointer"],
  ["counters"],
  ["clashes", "labels", "plan"],
  ["route"],
];
const CORNER = 400;

export class Board {
  /** The page sets these. Each is given a hex's label, or null off the map; a click, too, whether it was hovered. */
  onHover = () => {};
  onClick = () => {};
  hovered = null;
  byTouch = false;
  #viewport = byId("viewport");
  #tooltip = byId("tooltip");
  #sheet = html("div", { class: "layer" });
  #groups = new Map(LAYERS.flat().map((name) => [name, svg("g", { id: `layer-${name}` })]));
  #overlays = LAYERS.map((names) =>
    svg(
      "svg",
      {},
      names.map((name) => this.#groups.get(name)),
    ),
  );
  #keys = new Map();
  #notes = new Map();

  constructor({ grid, sides }) {
    const layers = this.#overlays.map((overlay) => html("div", { class: "layer" }, overlay));
    const world = html("div", { id: "world" }, this.#sheet, layers);
    const viewport = this.#viewport;
    viewport.append(world);
    this.hexes = new Hexes(grid);
    this.camera = new Camera(viewport, world);
    this.control = new ControlLayer(this.#groups.get("control"), this.hexes, sides);
    this.counters = new Counters(this.#groups.get("counters"), this.hexes);
    viewport.addEventListener("pointerdown", ({ pointerType }) => (this.byTouch = pointerType === "touch"));
    viewport.addEventListener("pointermove", (event) => {
      if (this.camera.dragging) this.#hover(null);
      else if (event.pointerType !== "touch") this.#hover(this.#under(event));
    });
    // A finger leaves as soon as it lifts, but what it tapped must stay described.
    for (const name of ["pointerleave", "wheel"]) {
      const leave = ({ pointerType }) => pointerType === "touch" || this.#hover(null);
      viewport.addEventListener(name, leave, { passive: true });
    }
    for (const name of ["click", "contextmenu"])
      viewport.addEventListener(name, (event) => this.#click(event));
  }

  /** `notes` describes the hexes. */
  showSheet(markup, notes) {
    const sheet = drawing(markup);
    const { x, y, width, height } = sheet.viewBox.baseVal;
    for (const overlay of this.#overlays) overlay.setAttribute("viewBox", sheet.getAttribute("viewBox"));
    fill(this.#sheet, sheet);
    this.#notes = new Map(Object.entries(notes));
    this.camera.cover({ x, y, width, height });
  }

  /** Leave nothing of the position in the page. */
  clear() {
    this.counters.show([]);
    this.control.show("");
    for (const name of this.#groups.keys()) if (name !== "control") this.draw(name);
    fill(this.#sheet);
    fill(this.#tooltip);
    this.#notes.clear();
  }

  draw(name, ...marks) {
    this.#keys.delete(name);
    fill(this.#groups.get(name), ...marks);
  }

  /** Draw a costly layer again only if its `key` has changed. A false key empties it. */
  drawOnce(name, key, marks) {
    if (this.#keys.get(name) === key) return;
    this.draw(name, key && marks());
    this.#keys.set(name, key);
  }

  reveal(label) {
    this.camera.reveal(this.hexes.centre(label));
  }

  /** Bring a hex into view and ring it. */
  point(label) {
    this.reveal(label);
    this.draw("pointer", ring(this.hexes, label, "found"));
  }

  /** Show a panel beside a hex, on a side that has room. */
  placeBeside(panel, label) {
    const centre = this.hexes.centre(label);
    const [x, y] = this.camera.toViewport(centre);
    const gap = this.camera.toViewport([centre[0] + 32, 0])[0] - x;
    const { clientWidth, clientHeight } = this.#viewport;
    panel.hidden = false;
    const left = x + gap + panel.offsetWidth > clientWidth ? x - gap - panel.offsetWidth : x + gap;
    const top = Math.min(y - 16, clientHeight - panel.offsetHeight - 4);
    panel.style.transform = `translate(${Math.round(Math.max(4, left))}px, ${Math.round(Math.max(4, top))}px)`;
  }

  /** Say what the hovered hex is and holds, with any `advice`, in a corner away from the pointer. */
  describe(advice) {
    const label = this.hovered;
    const stack = this.counters.stack(label);
    fill(
      this.#tooltip,
      html("div", {}, html("b", {}, label), " ", this.#notes.get(label)),
      stack.length > 0 &&
        html(
          "div",
          { class: "chits" },
          stack.map((unit) => chit(unit.face)),
        ),
      stack.length === 1 && stack[0].title !== stack[0].id && html("div", { class: "quiet" }, stack[0].title),
      advice,
    );
    const [x, y] = this.camera.toViewport(this.hexes.centre(label));
    this.#tooltip.classList.toggle("right", x < CORNER && y > this.#viewport.clientHeight - CORNER);
    this.#tooltip.classList.toggle(
      "high",
      this.#viewport.clientWidth < 2 * CORNER && 2 * y > this.#viewport.clientHeight,
    );
    this.#tooltip.hidden = false;
  }

  /** A finger never points away, so what it last tapped would stay described, over the map. */
  forgetTap() {
    if (this.byTouch) this.#hover(null);
  }

  hideTooltip() {
    this.#tooltip.hidden = true;
  }

  #under(event) {
    return this.hexes.at(...this.camera.toMap(event));
  }

  #hover(label) {
    if (label === this.hovered) return;
    this.hovered = label;
    this.draw("pointer", label && ring(this.hexes, label, "hovered"));
    if (label) this.describe();
    else this.hideTooltip();
    this.onHover(label);
  }

  #click(event) {
    event.preventDefault();
    if (this.camera.dragged) return;
    const label = this.#under(event);
    const again = label === this.hovered;
    this.#hover(label);
    this.onClick(label, event, again);
  }
}
