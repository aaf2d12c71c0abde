// The last step: counters, objectives and supply sources, and the scenario's file.

import { byId, capitalised, fill, html } from "../shared/dom.js";

const numberIn = (id) => (byId(id).value === "" ? null : Number(byId(id).value));

const quoted = (path) => (/^[\w./\\:-]+$/.test(path) ? path : `"${path}"`);

/** Leaves alone a field that the user is typing in. */
export function showValue(field, value) {
  if (field !== document.activeElement) field.value = value;
}

export class ScenarioPanel {
  #store;
  #brushes;
  #tools;
  #side = 0;
  #types = "";
  #saved;

  constructor(store, brushes) {
    [this.#store, this.#brushes] = [store, brushes];
    const unit = () => ({
      side: this.#side,
      type: byId("type").value,
      strength: numberIn("strength"),
      move: numberIn("move"),
    });
    this.#tools = [
      { kind: "piece", name: "Counter", piece: () => byId("type").value && { unit: unit() } },
      { kind: "piece", name: "Objective", piece: () => ({ points: numberIn("points") ?? 1 }) },
      { kind: "piece", name: "Supply source", piece: () => ({ source: this.#side }) },
    ];
    brushes.offer("scenario", this.#tools[0]);
    byId("turns").onchange = () => store.edit({ do: "settings", turns: numberIn("turns") });
    byId("sides").onchange = ({ target }) => {
      const sides = target.value.split(",").map((side) => side.trim());
      store.edit({ do: "settings", sides: sides.filter(Boolean) });
    };
    byId("type").onchange = () => this.#showFactors();
    byId("save-scenario").onclick = async () => {
      this.#saved = (await store.order("scenario")) ?? this.#saved;
      this.draw();
    };
  }

  draw() {
    const { sides, turns, types, rules } = this.#store.state;
    showValue(byId("turns"), turns);
    showValue(byId("sides"), sides.map(({ name }) => name).join(", "));
    this.#side = Math.min(this.#side, sides.length - 1);
    fill(
      byId("side-choice"),
      sides.map((side, number) => this.#sideButton(side, number)),
    );
    fill(
      byId("piece-tools"),
      this.#tools.map((tool) => this.#brushes.button(tool)),
    );
    if (this.#types !== JSON.stringify(types)) {
      this.#types = JSON.stringify(types);
      fill(
        byId("type"),
        types.map(({ name }) => html("option", { value: name }, name)),
      );
      this.#showFactors();
    }
    byId("unit-form").hidden = !rules || !this.#brushes.holds(this.#tools[0]);
    byId("objective-form").hidden = !this.#brushes.holds(this.#tools[1]);
    byId("save-scenario").disabled = !rules;
    fill(
      byId("outcome"),
      rules
        ? this.#outcome()
        : html("p", {}, "Choose the rules first: they say which kinds of unit there are."),
    );
  }

  #sideButton({ name, colour }, number) {
    const click = () => {
      this.#side = number;
      this.draw();
    };
    const style = { "border-left": `12px solid ${colour}` };
    return html("button", { click, style, "aria-pressed": String(number === this.#side) }, name);
  }

  #showFactors() {
    const type = this.#store.state.types.find(({ name }) => name === byId("type").value);
    for (const key of ["strength", "move"])
      Object.assign(byId(key), { value: "", placeholder: type?.[key] ?? "" });
  }

  #outcome() {
    if (!this.#saved) return null;
    const { file, remarks } = this.#saved.scenario;
    if (this.#saved.revision !== this.#store.state.revision)
      return html("p", {}, `Changed since ${file} was saved.`);
    return [
      html("div", {}, "Saved. To play it, run ", html("code", {}, `hexsim play ${quoted(file)}`)),
      html(
        "ul",
        { class: "quiet" },
        remarks.map((remark) => html("li", {}, capitalised(remark))),
      ),
    ];
  }
}
