// The first two steps: laying the grid on the picture, and its labels.

import { byId, fill, html } from "../shared/dom.js";

const TOOLS = [
  {
    kind: "pin",
    name: "Move centres",
    advice:
      "If the grid misses the printed hexes, drag a hex to where its centre belongs. One pin slides the grid, " +
      "two turn and size it, three skew it, and one near each corner corrects a photograph.",
  },
  {
    kind: "area",
    name: "Add or remove hexes",
    advice: "Drag from a hex to remove hexes, or from outside the map to add them.",
  },
  {
    kind: "box",
    name: "Keep a box",
    advice: "Drag a box round the hexes to keep. With Shift, the box removes them.",
  },
];

export class GridPanel {
  #store;
  #brushes;
  #tools;

  constructor(store, brushes, hasPicture) {
    [this.#store, this.#brushes, this.#tools] = [store, brushes, TOOLS.slice(hasPicture ? 0 : 1)];
    brushes.offer("grid", this.#tools[0]);
    brushes.offer("labels", {
      kind: "words",
      prompt: "Printed label",
      text: (number) => store.state.labels[number],
      edit: (hex, text) => ({ do: "label", hex, text }),
    });
    byId("on-picture").hidden = !hasPicture;
    for (const name of ["snap", "cover", "unpin"]) byId(name).onclick = () => store.edit({ do: name });
    byId("untype").onclick = () => store.edit({ do: "label", hex: [0, 0], text: "" });
    byId("kind").onchange = ({ target }) => {
      store.edit({ do: "grid", kind: target.value });
      target.value = "";
      target.blur();
    };
  }

  draw() {
    const { pins, typed } = this.#store.state;
    fill(
      byId("grid-tools"),
      this.#tools.map((tool) => this.#brushes.button(tool)),
    );
    byId("grid-advice").textContent = this.#brushes.current?.advice ?? "";
    byId("unpin").disabled = !pins.length;
    fill(
      byId("typed"),
      typed.map(([, text]) => html("li", {}, text)),
    );
    byId("untype").hidden = !typed.length;
  }
}
