// Keyboard shortcuts, the help panel that lists them, and the buttons over the map.

import { byId, drawing, html, openDialog } from "./dom.js";

const PAN = 120;
const ZOOM = 1.3;
const SHOWN_AS = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  Escape: "Esc",
};
const PANS = { ArrowLeft: [PAN, 0], ArrowRight: [-PAN, 0], ArrowUp: [0, PAN], ArrowDown: [0, -PAN] };

export class Shortcuts {
  #shortcuts = [];
  #gestures;

  /** `gestures` pairs what the pointer can do with its effect, for the help panel. */
  constructor(gestures, panning = "Drag") {
    this.#gestures = [...gestures, [panning, "Pan"], ["Wheel or pinch", "Zoom"]];
    document.addEventListener("keydown", (event) => this.#press(event));
    // A clicked button must not keep the focus, or Space and Enter would press it again.
    document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  }

  /** The first shortcut bound to a key has it. Unless it `repeats`, holding the key down acts once. */
  bind(keys, words, run, { repeats = false, shown } = {}) {
    this.#shortcuts.push({ keys, words, run, repeats, shown });
  }

  /** A switch for an overlay. Returns a function that says whether it is on. */
  toggle(key, name, words, on, changed) {
    const isOn = () => button.getAttribute("aria-pressed") === "true";
    const button = this.button(key, name, `Show ${words}`, () => {
      button.setAttribute("aria-pressed", String(!isOn()));
      changed();
    });
    button.setAttribute("aria-pressed", String(on));
    return isOn;
  }

  button(key, name, words, run, holder = "overlays") {
    const button = html("button", { title: `${words} (${key.toUpperCase()})`, click: run }, name);
    byId(holder).append(button);
    this.bind([key], words, run);
    return button;
  }

  /** Call this last: the arrow keys pan only if the page has no other use for them. */
  addMapKeys(camera, legend) {
    const pan = (event) => camera.pan(...PANS[event.key]);
    const taken = this.#shortcuts.some(({ keys }) => keys.includes("ArrowLeft"));
    const keys = Object.keys(PANS).flatMap((key) => [key, `Shift+${key}`]);
    this.bind(keys, "Pan", pan, { repeats: true, shown: taken ? "Shift+arrows" : "Arrows" });
    this.button("-", "−", "Zoom out", () => camera.zoom(1 / ZOOM), "views");
    this.button("+", "+", "Zoom in", () => camera.zoom(ZOOM), "views");
    this.button("0", "Fit", "Show the whole map", () => camera.fit(), "views");
    const explain = () => openDialog("Legend", drawing(legend()));
    if (legend) this.button("l", "Legend", "Show the legend", explain, "views");
    this.button("?", "Help", "Show this help", () => this.#help(), "views");
  }

  #press(event) {
    const { target } = event;
    const typing = target.matches("input:is([type=search], [type=text], [type=number]), select");
    const pressing = target.matches("button, a, input") && [" ", "Enter"].includes(event.key);
    if (typing || pressing || event.altKey || document.querySelector("dialog[open]")) return;
    const plain = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const held =
      event.ctrlKey || event.metaKey ? "Ctrl+" : event.shiftKey && plain.length > 1 ? "Shift+" : "";
    const shortcut = this.#shortcuts.find(({ keys }) => keys.includes(held + plain));
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.run(event);
  }

  #help() {
    const name = (key) => SHOWN_AS[key] ?? key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
    const row = (how, words) => html("tr", {}, html("th", {}, how), html("td", {}, words));
    const keys = this.#shortcuts.map(({ keys, words, shown }) =>
      row(
        (shown ? [shown] : keys.map(name)).map((key) => html("kbd", {}, key)),
        words,
      ),
    );
    const gestures = this.#gestures.map((gesture) => row(...gesture));
    openDialog("Help", html("div", { class: "help" }, html("table", {}, keys), html("table", {}, gestures)));
  }
}
