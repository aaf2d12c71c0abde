// The exact chances of a roll, as the server gives them.

import { capitalised, html, reasonList } from "../shared/dom.js";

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

export function oddsDetails(odds) {
  if (odds.refused)
    return [html("p", { class: "closed" }, capitalised(odds.refused)), reasonList(odds.reasons)];
  return [
    html(
      "div",
      { class: "versus" },
      html("span", {}, odds.forces),
      html("b", { class: "odds" }, odds.column ?? odds.outcomes[0].percent),
    ),
    outcomeTable(odds.outcomes),
    odds.final.length > 0 &&
      html("details", {}, html("summary", {}, "After counterattacks"), outcomeTable(odds.final)),
    html("div", {}, odds.expected, reasonList(odds.reasons)),
  ];
}
