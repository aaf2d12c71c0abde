// The list of what has happened, with a card for each fight.

import { byId, html, reasonList, sideStyle } from "./dom.js";

const MOST_REASONS = 6;
const AFTERMATH = [
  "eliminated",
  "damage",
  "status",
  "supply",
  "control",
  "points",
  "occupation",
  "breakthrough",
];
const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function die(roll) {
  const pips = PIPS[roll - 1];
  const spots =
    pips && Array.from({ length: 9 }, (_, spot) => html("i", { class: pips.includes(spot) && "pip" }));
  return html(
    "span",
    { class: pips ? "die pips" : "die", role: "img", "aria-label": `roll ${roll}` },
    spots ?? roll,
  );
}

function fightDetails({ forces, rolls, outcome }) {
  const force = ({ side, strength, units }) =>
    html("div", { class: "force" }, html("span", {}, side), html("b", {}, strength), html("span", {}, units));
  return [
    html("div", { class: "forces" }, forces.map(force)),
    rolls.map(throwOf),
    outcome && html("div", { class: "outcome" }, outcome),
  ];
}

const throwOf = ({ who, dice, text }) =>
  html("div", { class: "throw" }, who && html("span", { class: "who" }, who), dice.map(die), text);

function foldedReasons(reasons) {
  if (reasons.length <= MOST_REASONS) return reasonList(reasons);
  return html(
    "details",
    {},
    html("summary", { class: "quiet" }, `${reasons.length} rules apply`),
    reasonList(reasons),
  );
}

const isAftermath = ({ kind, style }) =>
  AFTERMATH.includes(kind) || ["retreat", "advance", "attrition"].includes(style);

/** The last fight, if nothing but its own losses and moves has happened since. */
export function freshFight(entries) {
  const last = entries.findLast((entry) => !isAftermath(entry));
  return last?.forces ? last : null;
}

export class Journal {
  #list = byId("journal");
  #shown = new Map();
  #hasFreshFight = false;
  #board;
  #sides;

  constructor(board, sides) {
    this.#board = board;
    this.#sides = sides;
  }

  /** Entries, oldest first. `first` is the number of the first in the whole game. */
  show(entries, first = 0) {
    const keys = entries.map((entry, index) => `${first + index} ${JSON.stringify(entry)}`);
    if (keys.join() === [...this.#shown.keys()].join()) return;
    const rows = new Map(keys.map((key, index) => [key, this.#shown.get(key) ?? this.#row(entries[index])]));
    for (const [key, row] of this.#shown) if (!rows.has(key)) row.remove();
    let next = null;
    for (const row of [...rows.values()].reverse()) {
      if (!row.isConnected) this.#list.insertBefore(row, next);
      next = row;
    }
    this.#shown = rows;
    this.#hasFreshFight = Boolean(freshFight(entries));
  }

  /** In a short list, a fight that has just happened is shown from its top. */
  scrollToEnd() {
    const list = this.#list;
    list.scrollTop = list.scrollHeight;
    const fight = this.#hasFreshFight && [...list.children].findLast((row) => row.matches(".fight"));
    const above = fight ? list.getBoundingClientRect().top - fight.getBoundingClientRect().top : 0;
    if (above > 0) list.scrollTop -= above;
  }

  #row(entry) {
    return html(
      "li",
      {
        class: `entry on-${entry.kind} ${entry.forces ? "fight" : ""} ${entry.hex ? "located" : ""}`,
        style: sideStyle(this.#sides[entry.side]),
        click: () => entry.hex && this.#board.point(entry.hex),
      },
      html("div", { class: "headline" }, entry.text, entry.odds && html("b", { class: "odds" }, entry.odds)),
      entry.forces ? fightDetails(entry) : entry.rolls?.map(throwOf),
      entry.lines?.map((line) => html("div", { class: "quiet" }, line)),
      foldedReasons(entry.reasons),
    );
  }
}
