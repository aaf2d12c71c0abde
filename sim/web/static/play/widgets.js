// Pieces that the panels share.

import { chit, html } from "../shared/dom.js";

/** A listener that ignores the second half of a double click, which was aimed at the position before. */
export const once = (run) => (event) => event.detail > 1 || run();

export const placeName = (state, hex) =>
  Object.hasOwn(state.places, hex) ? `${state.places[hex]} (${hex})` : hex;

/** A row of counters to pick from. */
export const tray = (units, isPicked, isIdle, pick) =>
  html(
    "div",
    { class: "chits" },
    units.map((unit) =>
      html(
        "button",
        {
          title: unit.title,
          "aria-label": unit.id,
          "aria-pressed": String(isPicked(unit)),
          class: isIdle(unit) && "idle",
          click: () => pick(unit),
        },
        chit(unit.face),
      ),
    ),
  );

export const actionButton = (session, action, ...content) =>
  html("button", { "data-action": JSON.stringify(action), click: once(() => session.act(action)) }, content);

export const agentTrouble = (session) => [
  html("p", { class: "closed" }, session.state.agentTrouble),
  html("button", { id: "retry", click: () => session.order("continue") }, "Ask it again"),
];
