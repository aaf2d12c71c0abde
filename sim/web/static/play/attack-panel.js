// Choosing attackers, with the exact odds.

import { chit, html } from "../shared/dom.js";
import { oddsDetails } from "./odds.js";
import { once, placeName, tray } from "./widgets.js";

export function attackPanel(state, plan) {
  const { hex, units, odds } = plan.attack;
  const able = plan.attackersOf(hex);
  const isPicked = ({ id }) => units.includes(id);
  const defenders = state.units.filter(({ at, side }) => at === hex && side !== state.deciding);
  const ready = Boolean(odds && !odds.refused);
  return [
    html("h2", {}, `Attack on ${placeName(state, hex)}`),
    html(
      "div",
      { class: "opposed" },
      tray(
        able.map((id) => plan.find(id)),
        isPicked,
        (unit) => !isPicked(unit),
        ({ id }) => plan.toggleAttackers([id]),
      ),
      html(
        "div",
        { class: "chits" },
        defenders.map(({ face }) => chit(face)),
      ),
    ),
    html(
      "div",
      { class: "chances" },
      odds ? oddsDetails(odds) : html("p", { class: "quiet" }, units.length ? "…" : "Choose the attackers."),
    ),
    html(
      "div",
      { class: "choices sticky" },
      html("button", { click: () => plan.clear() }, "Cancel"),
      !plan.duelling &&
        able.length > units.length &&
        html("button", { click: () => plan.attackWith(able) }, "All in"),
      html(
        "button",
        { id: "roll", class: "primary", disabled: !ready, click: once(() => plan.roll()) },
        "Roll",
      ),
    ),
  ];
}
