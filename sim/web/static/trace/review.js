// Leading the user from one doubt, or one break in a line, to the next.

import { byId, fill, html } from "../shared/dom.js";

const REACH = 2.5;

export class Review {
  #store;
  #camera;
  #brushes;
  #pointing;
  #hasPicture;
  #changed;
  #asked = null;
  #skipped = new Set();

  constructor(store, camera, brushes, pointing, hasPicture, changed) {
    [this.#store, this.#camera, this.#brushes, this.#pointing] = [store, camera, brushes, pointing];
    [this.#hasPicture, this.#changed] = [hasPicture, changed];
  }

  get asking() {
    return this.#asked !== null;
  }

  /** The first of a kind that has not been passed over. */
  next(kind = this.#asked?.kind ?? "doubt") {
    const open = this.#questions(kind);
    if (this.#asked) this.#skipped.add(this.#asked.key);
    if (open.every(({ key }) => this.#skipped.has(key))) this.#skipped.clear();
    this.#asked = open.find(({ key }) => !this.#skipped.has(key)) ?? null;
    if (this.#asked) {
      const { geometry } = this.#store;
      const [x, y] = geometry.toPicture(this.#asked.point);
      const reach = REACH * geometry.pitch;
      byId("tooltip").hidden = true; // it would describe a hex that is no longer under the pointer
      this.#camera.closeUp({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach });
    }
    this.#changed();
  }

  stop() {
    this.#asked = null;
    this.#changed();
  }

  /** Yes takes a hex as suggested, or draws the line; no leaves the line out. */
  answer(yes) {
    return this.#settle(this.#asked?.edit(yes));
  }

  /** While a hex is in question, choosing a terrain answers it. */
  answerWith({ kind, name }) {
    const hex = this.#asked?.hex;
    return this.#settle(hex && kind === "terrain" && { do: "terrain", name, hexes: [hex] });
  }

  draw() {
    const { state } = this.#store;
    if (this.#asked && this.#asked.geometry !== this.#store.geometry) this.#asked = null;
    const asked = this.#asked;
    const button = (words, key, click, disabled = false) =>
      html("button", { click, disabled }, key && html("kbd", {}, key), words);
    const offered = [...state.terrain, ...state.hexsides].some(({ suggested }) => suggested.length);
    fill(
      byId("review"),
      asked && [
        html("div", { id: "question", "aria-live": "polite" }, asked.words()),
        html(
          "div",
          { class: "row" },
          button("Yes", "Y", () => this.answer(true)),
          !asked.hex && button("No", "X", () => this.answer(false)),
          button("Stop", "Esc", () => this.stop()),
        ),
      ],
      html(
        "div",
        { class: "row" },
        this.#hasPicture &&
          button(`Next doubt (${state.doubtCount})`, "N", () => this.next("doubt"), !state.doubtCount),
        button(
          `Next break (${state.findings.length})`,
          "B",
          () => this.next("break"),
          !state.findings.length,
        ),
      ),
      this.#hasPicture &&
        html(
          "div",
          { class: "row" },
          button("Accept all", "", () => this.#store.edit({ do: "confirm" }), !offered),
          this.#reopening(button),
        ),
    );
    this.#pointing.focus = asked?.path ?? "";
    this.#pointing.show();
  }

  async #settle(edit) {
    if (!edit || this.#store.pending) return;
    if (await this.#store.edit(edit)) this.next();
  }

  #reopening(button) {
    const { kind, name } = this.#brushes.current ?? {};
    const { hexsides, terrain } = this.#store.state;
    const reopen = (words, edit) => button(words, "", () => this.#store.edit({ do: "reopen", ...edit }));
    const line = kind === "hexside" && hexsides.find((each) => each.name === name && each.confirmed.length);
    if (line)
      return reopen(line.settled ? "Suggest more of this" : "Stop suggesting this", {
        name,
        open: line.settled,
      });
    return (
      kind === "terrain" &&
      name === "clear" &&
      terrain[0].confirmed.length > 0 &&
      reopen("Unpaint all clear hexes", {})
    );
  }

  #questions(kind) {
    const { state, geometry } = this.#store;
    const label = (hex) => this.#store.state.labels[geometry.number(hex)];
    const ring = (point, size) =>
      `${geometry.path(geometry.outline.map(([x, y]) => [point[0] + x * size, point[1] + y * size]))}Z`;
    const aboutSides = (name, sides, words) => {
      const [pairs, point] = [
        sides.map((side) => [side[0], geometry.beyond(side)]),
        geometry.middle(sides[0]),
      ];
      return {
        key: `${name} ${pairs}`,
        point,
        path: sides.map((side) => ring(geometry.middle(side), 0.75)).join(""),
        words: () => words(pairs.map((pair) => pair.map(label).join("–")).join(" and ")),
        edit: (yes) => ({ do: "hexsides", name, sides: pairs, erase: !yes }),
      };
    };
    const aboutHex = (hex) => {
      const has = ({ confirmed, suggested }) => [...confirmed, ...suggested].includes(geometry.number(hex));
      const names = () => this.#store.state.terrain.filter(has).map(({ name }) => name);
      return {
        key: String(hex),
        hex,
        point: geometry.centre(hex),
        path: geometry.hexPath(hex, 1.1),
        words: () =>
          `Is ${label(hex)} ${names().join(" and ") || "clear"}? If not, press its terrain's number.`,
        edit: (yes) => yes && { do: "confirm", hexes: [hex] },
      };
    };
    const doubt = ({ hex, name, direction }) =>
      name
        ? aboutSides(name, [[geometry.hex(hex), direction]], (where) => `Is there ${name} at ${where}?`)
        : aboutHex(geometry.hex(hex));
    const gap = ({ name, sides }) =>
      aboutSides(
        name,
        sides.map((side) => geometry.side(side)),
        (where) => `The ${name} seems broken. Does it go on at ${where}?`,
      );
    const questions = kind === "doubt" ? state.doubts.map(doubt) : state.findings.map(gap);
    return questions.map((question) => ({ ...question, kind, geometry }));
  }
}
