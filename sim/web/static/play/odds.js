// The exact chances of a roll, as the server gives them.

import { capitalised, html, reasonList } from "../shared/dom.js";
import { warningList } from "./widgets.js";

const LONGEST_FRACTION = 13;

function outcomeTable(outcomes) {
  const row = ({ name, meaning, chance, percent, exact }) =>
    html(
      "tr",
      { style: { "--chance": `${chance * 100}%` }, title: exact },
      html("th", {}, html("b", {}, capitalised(name)), " ", meaning),
      html("td", { class: "quiet" }, chance < 1 && exact.length <= LONGEST_FRACTION && exact),
      html("td", {}, html("b", {}, percent)),
    );
  return html("table", { class: "outcomes" }, outcomes.map(row));
}

export function oddsDetails(odds) {
  return [
    html(
      "div",
      { class: "versus" },
      html("span", {}, odds.forces),
      html("b", { class: "odds" }, odds.column ?? odds.outcomes[0].percent),
    ),
    warningList(odds.warnings),
    outcomeTable(odds.outcomes),
    html("div", {}, odds.expected),
    odds.notes?.map((note) => html("p", { class: "note" }, note)),
    odds.final.length > 0 &&
      html(
        "details",
        { open: true },
        html("summary", {}, "How it ends, after any counterattack"),
        outcomeTable(odds.final),
      ),
    reasonList(odds.reasons),
  ];
}
