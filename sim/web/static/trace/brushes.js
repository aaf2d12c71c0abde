// The brush in hand, which each step remembers, and the buttons that choose one.

import { html } from "../shared/dom.js";

const keyOf = (brush) => `${brush?.kind} ${brush?.name}`;

export class Brushes {
  step;
  #chosen = {};
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  get current() {
    return this.#chosen[this.step];
  }

  /** Sets a step's first brush. */
  offer(step, brush) {
    this.#chosen[step] ??= brush;
  }

  choose(brush) {
    this.#chosen[this.step] = brush;
    this.#changed();
  }

  holds(brush) {
    return keyOf(brush) === keyOf(this.current);
  }

  button(brush, attributes = {}, ...content) {
    const state = { "aria-pressed": String(this.holds(brush)), "data-brush": keyOf(brush) };
    return html(
      "button",
      { ...attributes, ...state, click: () => this.choose(brush) },
      content.length ? content : brush.name,
    );
  }
}
