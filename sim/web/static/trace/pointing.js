// The pointer over the map. The main button paints; any other, or Space, leaves it to the camera.

import { byId, capitalised } from "../shared/dom.js";
import { apart, plus } from "./geometry.js";
import { beginStroke } from "./strokes.js";

const STEP = 0.05;
const RESHAPING = ["pin", "area", "box"];

export class Pointing {
  brush;
  /** A path round whatever the review is asking about. */
  focus = "";
  #store;
  #sheet;
  #camera;
  #stroke;
  #last;
  #hover = "";
  #unsaved = new Set();
  #spaceHeld = false;
  #panning;

  constructor(store, sheet, camera, panning) {
    [this.#store, this.#sheet, this.#camera, this.#panning] = [store, sheet, camera, panning];
    const viewport = byId("viewport");
    byId("stage").addEventListener("pointerdown", (event) => this.#press(event), { capture: true });
    viewport.addEventListener("pointermove", (event) => this.#move(event));
    viewport.addEventListener("pointerup", () => this.#release());
    viewport.addEventListener("pointercancel", () => this.cancel());
    viewport.addEventListener("contextmenu", (event) => event.preventDefault());
    viewport.addEventListener("pointerleave", () => {
      [this.#hover, byId("tooltip").hidden] = ["", true];
      this.show();
    });
    for (const name of ["keydown", "keyup"]) {
      document.addEventListener(name, (event) => {
        if (event.key === " " && event.target === document.body) this.#spaceHeld = name === "keydown";
      });
    }
    byId("entry").addEventListener("keydown", (event) => event.key === "Escape" && this.cancel());
  }

  cancel() {
    this.#stroke = null;
    byId("entry").hidden = true;
    document.activeElement.blur();
    this.show();
  }

  show() {
    const stroke = [...this.#unsaved, this.#stroke].map((each) => each?.path() ?? "").join("");
    this.#sheet.point({ stroke, hover: this.#stroke ? "" : this.#hover, focus: this.focus });
  }

  #at(event) {
    return this.#store.geometry.toPlane(this.#camera.toMap(event));
  }

  #press(event) {
    if (event.target !== byId("viewport")) return;
    this.cancel();
    if (event.button !== 0 || this.#spaceHeld || this.#panning() || !this.brush) return;
    event.stopPropagation();
    event.preventDefault();
    // Until the grid's last change is known, a hex's row and column may be about to change.
    if (this.#store.pending && RESHAPING.includes(this.brush.kind)) return;
    this.#last = this.#at(event);
    if (this.brush.kind === "words") return this.#ask(this.#store.geometry.hexAt(this.#last));
    event.target.setPointerCapture(event.pointerId);
    this.#stroke = beginStroke(this.#store, this.brush, this.#last, event);
    this.show();
  }

  #move(event) {
    const { geometry } = this.#store;
    const point = this.#at(event);
    if (this.#stroke) {
      const count = Math.min(Math.ceil(apart(point, this.#last) / STEP), 5000);
      const way = plus(point, this.#last, -1);
      for (let n = 1; n <= count; n++) this.#stroke.reach(plus(this.#last, way, n / count));
      this.#last = point;
    }
    const [hex, course] = [geometry.hexAt(point), this.brush?.course];
    const outlined = course
      ? geometry.sidePath(geometry.sideAt(point, course), course)
      : geometry.hexPath(hex);
    this.#hover = geometry.has(hex) || this.brush?.kind === "area" ? outlined : "";
    byId("tooltip").hidden = !geometry.has(hex);
    if (geometry.has(hex)) byId("tooltip").textContent = this.#describe(geometry.number(hex));
    this.show();
  }

  async #release() {
    const stroke = this.#stroke;
    const edit = stroke?.edit();
    this.#stroke = null;
    if (edit) {
      this.#unsaved.add(stroke);
      await this.#store.edit(edit);
      this.#unsaved.delete(stroke);
    }
    this.show();
  }

  #describe(number) {
    const { labels, places, terrain, regions } = this.#store.state;
    const named = (features, certainty) =>
      features.filter((each) => each[certainty].includes(number)).map(({ name }) => capitalised(name));
    return [
      labels[number],
      ...places.filter(([at]) => at === number).map(([, name]) => name),
      ...named(terrain, "confirmed"),
      ...named(terrain, "suggested").map((name) => `${name} (suggested)`),
      ...named(regions, "confirmed"),
    ].join(" · ");
  }

  /** A brush of words has a `prompt`, the `text` that a hex has now, and the `edit` that new text makes. */
  #ask(hex) {
    const [{ geometry }, brush, form] = [this.#store, this.brush, byId("entry")];
    if (!geometry.has(hex)) return;
    const input = form.querySelector("input");
    form.querySelector("span").textContent = brush.prompt;
    input.value = brush.text(geometry.number(hex));
    form.hidden = false;
    const [x, y] = this.#camera.toViewport(geometry.pixel(hex, 0.6));
    const [across, down] = [
      byId("stage").clientWidth - form.offsetWidth,
      byId("stage").clientHeight - form.offsetHeight,
    ];
    const top = y > down ? this.#camera.toViewport(geometry.pixel(hex, -0.6))[1] - form.offsetHeight : y;
    form.style.translate = `${Math.max(0, Math.min(x - form.offsetWidth / 2, across))}px ${top}px`;
    const submit = async (event) => {
      event.preventDefault();
      const done = await this.#store.edit(brush.edit(hex, input.value));
      if (done && form.onsubmit === submit) this.cancel();
    };
    form.onsubmit = submit;
    input.focus();
    input.select();
  }
}
