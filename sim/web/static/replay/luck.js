// What the dice have given each side so far, against what it could expect.

import { byId, fill, html, sideTag } from "../shared/dom.js";

const MEASURES = {
  inflicted: "Losses inflicted",
  suffered: "Losses suffered",
  duels: "Duels won",
  counters: "Attrition inflicted",
  hexes: "Attrition hexes won",
};

// Each is a sum of (got − expected) over some measures, with the sign that favours the side.
const VERDICTS = {
  "Battle luck": { inflicted: 1, suffered: -1 },
  "Duel luck": { duels: 1 },
  "Attrition luck": { counters: 1 },
};

const rounded = (value) => String(Number(value.toFixed(2)));
const signed = (value) =>
  Math.abs(value) < 0.05 ? "0" : `${value > 0 ? "+" : "−"}${Math.abs(value).toFixed(1)}`;

export function showLuck(throws, sides) {
  const total = (side, measure, key) =>
    throws.reduce((sum, each) => sum + (each.side === side && each.measure === measure ? each[key] : 0), 0);
  const thrown = (measure) => throws.some((each) => each.measure === measure);
  const row = (name, cell, kind) =>
    html(
      "tr",
      { class: kind },
      html("th", {}, name),
      sides.map((_, side) => html("td", {}, cell(side))),
    );
  const tallies = Object.keys(MEASURES)
    .filter(thrown)
    .map((measure) =>
      row(MEASURES[measure], (side) => [
        rounded(total(side, measure, "got")),
        html("span", { class: "quiet" }, ` (${total(side, measure, "expected").toFixed(1)})`),
      ]),
    );
  const luck = (side, signs) =>
    Object.entries(signs).reduce(
      (sum, [measure, sign]) => sum + sign * (total(side, measure, "got") - total(side, measure, "expected")),
      0,
    );
  const verdicts = Object.entries(VERDICTS)
    .filter(([, signs]) => Object.keys(signs).some(thrown))
    .map(([name, signs]) => row(name, (side) => signed(luck(side, signs)), "net"));
  fill(
    byId("luck"),
    html(
      "table",
      {},
      row(html("h3", {}, "Luck (expected)"), (side) => sideTag(sides[side])),
      tallies,
      verdicts,
    ),
    !throws.length && html("p", { class: "quiet" }, "No dice have been thrown yet."),
  );
}
