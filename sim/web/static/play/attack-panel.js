// Choosing attackers, with the exact odds.

import { capitalised, chit, html, reasonList } from "../shared/dom.js";
import { once, placeName, tray } from "./widgets.js";

const LONGEST_FRACTION = 13;

function outcomeTable(outcomes) {
  const row = ({ name, meaning, chance, percent, exact }) =>
    html(
      "tr",
      { style: { "--chance": `${chance * 100}%` }, title: exact },
      html("th", {}, html("b", {}, capitalised(name)), " ", meaning),
      html("td", { class: "quiet" }, exact.length <= LONGEST_FRACTION && exact),
      html("td", {}, html("b", {}, percent)),
    );
  return html("table", { class: "outcomes" }, outcomes.map(row));
}

function oddsDetails(odds) {
  if (odds.refused)
    return [html("p", { class: "closed" }, capitalised(odds.refused)), reasonList(odds.reasons)];
  const [ours, theirs] = odds.expected;
  return [
    html(
      "div",
      { class: "versus" },
      html(
        "span",
        {},
        "Attack ",
        html("b", {}, odds.attack),
        " against defense ",
        html("b", {}, odds.defense),
      ),
      html("b", { class: "odds" }, odds.column ?? odds.outcomes[0].percent),
    ),
    outcomeTable(odds.outcomes),
    odds.final.length > 0 &&
      html("details", {}, html("summary", {}, "After counterattacks"), outcomeTable(odds.final)),
    html("div", {}, `Expected losses: yours ${ours}, theirs ${theirs}`, reasonList(odds.reasons)),
  ];
}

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
    odds ? oddsDetails(odds) : html("p", { class: "quiet" }, units.length ? "…" : "Choose the attackers."),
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
