// The brushes for terrain, hexsides, regions and place names.

import { byId, fill, html } from "../shared/dom.js";
import { initials, isUsed } from "./sheet.js";

const ADVICE = {
  terrain: "Click or drag over hexes. Ctrl adds to what a hex has, and Shift erases.",
  along: "Click a side, or drag along the line. Shift erases, and so does a second click.",
  across: "Drag from hex to hex, or click the side between two. Shift erases, and so does a second click.",
  region: "Click or drag over the region's hexes. Shift erases.",
  words: "Click a hex and type its name.",
};
const GROUPS = { terrain: "terrain", hexside: "hexsides", region: "regions" };
const TEACHING = " Paint about five of each kind, with clear, and the rest are suggested in dashes.";

export class Palette {
  /** The brushes that the keys 1 to 9 choose. */
  numbered = [];
  #store;
  #brushes;
  #sheet;
  #hasPicture;
  #own = [];

  constructor(store, brushes, sheet, hasPicture) {
    [this.#store, this.#brushes, this.#sheet, this.#hasPicture] = [store, brushes, sheet, hasPicture];
    brushes.offer("paint", { kind: "terrain", name: "clear" });
    byId("own").onsubmit = (event) => {
      event.preventDefault();
      const name = byId("own-name").value.trim();
      if (event.submitter?.id === "rename") this.#rename(name);
      else this.#add(name, byId("own-kind").value);
      byId("own-name").value = "";
      document.activeElement.blur();
    };
  }

  draw() {
    const { terrain, hexsides, regions, places } = this.#store.state;
    const { current } = this.#brushes;
    const teaching = this.#hasPicture && ["terrain", "hexside"].includes(current?.kind) ? TEACHING : "";
    byId("paint-advice").textContent = (ADVICE[current?.course ?? current?.kind] ?? "") + teaching;
    byId("rename").disabled = !GROUPS[current?.kind] || current.name === "clear";
    this.numbered = [];
    const naming = {
      kind: "words",
      name: "Place names",
      prompt: "Place",
      text: (number) => this.#store.state.places.find(([at]) => at === number)?.[1] ?? "",
      edit: (hex, name) => ({ do: "place", hex, name }),
    };
    const groups = [
      this.#group("terrain", terrain),
      this.#group("hexside", hexsides),
      this.#group("region", regions),
    ];
    const spare = (title, buttons) =>
      buttons.length > 0 && [html("h3", {}, title), html("div", { class: "brushes" }, buttons)];
    const count = html("span", { class: "count" }, places.length);
    fill(
      byId("palette"),
      html(
        "div",
        { class: "brushes" },
        groups.map(({ used }) => used),
        this.#brushes.button(naming, { class: "used" }, naming.name, count),
      ),
      spare("More terrain", groups[0].spare),
      spare("More hexsides and links", groups[1].spare),
    );
  }

  async #rename(to) {
    const brush = this.#brushes.current;
    if (!(await this.#store.edit({ do: "rename", group: GROUPS[brush.kind], name: brush.name, to }))) return;
    this.#own = this.#own.filter(({ kind, name }) => kind !== brush.kind || name !== brush.name);
    this.#brushes.choose({ ...brush, name: to });
  }

  #add(name, choice) {
    if (!name) return;
    const { terrain, hexsides, regions } = this.#store.state;
    const [kind, known] = { terrain: ["terrain", terrain], region: ["region", regions] }[choice] ?? [
      "hexside",
      hexsides,
    ];
    const same = (other) => other.name.toLowerCase() === name.toLowerCase();
    const twin = known.find(same) ?? this.#own.find((brush) => brush.kind === kind && same(brush));
    const brush = twin
      ? { ...twin, kind }
      : { kind, name, own: true, course: kind === "hexside" ? choice : undefined };
    if (!twin) this.#own.push(brush);
    this.#brushes.choose(brush);
  }

  #group(kind, features) {
    const isNew = (brush) => brush.kind === kind && !features.some(({ name }) => name === brush.name);
    const unpainted = this.#own.filter(isNew).map((brush) => ({ ...brush, confirmed: [], colour: "#777" }));
    const all = [...features, ...unpainted];
    const inUse = (feature) =>
      isUsed(feature) || feature.own || feature.name === "clear" || kind === "region";
    const brush = ({ name, course, own }) => ({ kind, name, course, own });
    return {
      used: all.filter(inUse).map((feature) => this.#row(brush(feature), feature)),
      spare: all.filter((feature) => !inUse(feature)).map((feature) => this.#brushes.button(brush(feature))),
    };
  }

  #row(brush, feature) {
    const key = this.numbered.push(brush);
    const [sure, offered] = [feature.confirmed, feature.suggested ?? []].map((numbers) =>
      this.#count(brush, numbers),
    );
    const colour = brush.kind === "region" ? "var(--plan)" : this.#sheet.colour(feature);
    const pale = !this.#hasPicture && (feature.fill || brush.name === "clear");
    const letters = { terrain: initials(brush.name), hexside: brush.course === "across" ? "•–•" : "~" }[
      brush.kind
    ];
    return this.#brushes.button(
      brush,
      { class: "used" },
      key < 10 && html("kbd", {}, key),
      html("span", { class: pale ? "swatch pale" : "swatch", style: { "--colour": colour } }, letters),
      brush.name,
      html("span", { class: "count" }, sure, offered > 0 && ` + ${offered} suggested`),
    );
  }

  #count(brush, numbers) {
    const { geometry } = this.#store;
    const once = (number) => Math.min(number, geometry.sideNumber(geometry.mirrored(geometry.side(number))));
    return brush.kind === "hexside" ? new Set(numbers.map(once)).size : numbers.length;
  }
}
