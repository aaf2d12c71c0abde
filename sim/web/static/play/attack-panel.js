// Choosing attackers, hexes, defenders, a table and a column, with the exact odds.

import { chit, html } from "../shared/dom.js";
import { oddsDetails } from "./odds.js";
import { once, placeName, refusal, tray } from "./widgets.js";

function forces(state, plan) {
  const { hexes, units, able, fixed, defenders, pickable } = plan.attack;
  const attacks = ({ id }) => units.includes(id);
  const defends = ({ id }) => !defenders.length || defenders.includes(id);
  const enemies = state.units.filter(({ at, side }) => hexes.includes(at) && side !== state.deciding);
  const plain = (some) =>
    html(
      "div",
      { class: "chits" },
      some.map(({ face }) => chit(face)),
    );
  const own = able.map((id) => plan.find(id));
  return html(
    "div",
    { class: "opposed" },
    fixed
      ? plain(own)
      : tray(
          own,
          attacks,
          (unit) => !attacks(unit),
          ({ id }) => plan.toggleAttackers([id]),
        ),
    pickable.length
      ? tray(
          enemies,
          defends,
          (unit) => !defends(unit),
          ({ id }) => plan.toggleDefender(id),
        )
      : plain(enemies.filter(defends)),
  );
}

/** `options` are pairs of a value and its words; the first, which is the rules' own choice, has none. */
function picker(id, label, options, chosen, pick) {
  const option = ([value, words]) =>
    html("option", { value: value ?? "", selected: value === chosen }, words);
  const change = ({ target }) => pick(target.value || null);
  return options.length > 1 && html("select", { id, "aria-label": label, change }, options.map(option));
}

function variations(plan) {
  const { hexes, further, fixed, tables, table, columns, column } = plan.attack;
  const toggle = (words) => (hex) =>
    html("button", { "data-hex": hex, click: () => plan.toggleHex(hex) }, `${words} ${hex}`);
  const controls = [
    ...(fixed ? [] : hexes.slice(1).map(toggle("Leave out"))),
    ...further.map(toggle("Also attack")),
    picker(
      "table",
      "Results table",
      tables.map(({ id, name }) => [id, name]),
      table,
      (id) => plan.changeAttack({ table: id }),
    ),
    picker(
      "column",
      "Column",
      [[null, "The best column"], ...columns.map((each) => [each, `Lower to ${each}`])],
      column,
      (each) => plan.changeAttack({ column: each }),
    ),
  ].filter(Boolean);
  return controls.length > 0 && html("div", { class: "choices variations" }, controls);
}

export function attackPanel(state, plan) {
  const { title, hexes, units, most, odds, orders, refusal: closed } = plan.attack;
  const orderButton = (order) =>
    html(
      "button",
      {
        id: order.id,
        class: order === orders.at(-1) && "primary",
        click: once(() => plan.giveAttack(order)),
      },
      order.words,
    );
  return [
    html("h2", { id: "attack" }, `${title} ${hexes.map((hex) => placeName(state, hex)).join(" and ")}`),
    forces(state, plan),
    variations(plan),
    html(
      "div",
      { class: "chances" },
      !units.length ? html("p", { class: "quiet" }, "Choose the attackers.") : closed && refusal(closed),
      odds ? oddsDetails(odds) : !closed && html("p", { class: "quiet" }, "…"),
    ),
    html(
      "div",
      { class: "choices sticky" },
      html("button", { click: () => plan.clear() }, "Cancel"),
      most.length > units.length &&
        html("button", { id: "all-in", click: () => plan.changeAttack({ units: most }) }, "All in"),
      orders.length
        ? orders.map(orderButton)
        : html("button", { id: "roll", class: "primary", disabled: true }, "Roll"),
    ),
  ];
}
