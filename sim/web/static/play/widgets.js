// Pieces that the panels share.

import { chit, html, openDialog, reasonList } from "../shared/dom.js";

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

export const warningList = (warnings) => warnings?.map((words) => html("p", { class: "warning" }, words));

export const refusal = ({ refused, reasons }) => [
  html("div", { class: "closed" }, refused),
  reasonList(reasons),
];

/** Whether the player goes ahead in spite of some warnings. */
export function confirmed(warnings) {
  return new Promise((resolve) => {
    const answer = (yes) => () => {
      resolve(yes);
      dialog.close();
    };
    const dialog = openDialog(
      "Go ahead?",
      html(
        "div",
        { class: "confirming" },
        warningList(warnings),
        html(
          "div",
          { class: "choices" },
          html(
            "button",
            { id: "go-back", class: "primary", autofocus: true, click: once(answer(false)) },
            "Go back",
          ),
          html("button", { id: "go-ahead", click: once(answer(true)) }, "Go ahead"),
        ),
      ),
    );
    dialog.addEventListener("close", () => resolve(false));
  });
}

export const agentTrouble = (session) => [
  html("p", { class: "closed" }, session.state.agentTrouble),
  html("button", { id: "retry", click: () => session.order("continue") }, "Ask it again"),
];
