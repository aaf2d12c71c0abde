// What surrounds the map: the turn and phase, the scores, the standing buttons and the hand-over curtain.

import { byId, capitalised, fill, html, sideDoes, sideTag, spaced } from "../shared/dom.js";
import { agentTrouble, once } from "./widgets.js";

export const mayEndPhase = (state) =>
  Boolean(state.options?.some(({ action }) => action.action === "end-phase"));

export function showFrame(state, { turns, phases, sides, hasScores }) {
  const outcome = state.winner === null ? "A draw" : sideDoes(sides[state.winner], "wins", "win");
  const stage = state.verdict ? outcome : sideTag(sides[state.phasing]);
  const conditions = state.conditions.map((words) => [" · ", html("b", { class: "condition" }, words)]);
  fill(byId("moment"), html("b", {}, `Turn ${state.turn}`), ` of ${turns} · `, stage, conditions);
  const phase = (name) =>
    html("li", { "aria-current": name === state.phase && "step" }, capitalised(spaced(name)));
  fill(byId("phases"), !state.verdict && phases.map(phase));
  const score = (side, number) =>
    html(
      "span",
      { title: side.player || "A person" },
      sideTag(side),
      hasScores && ` ${state.scores[number] ?? "?"} VP`,
    );
  fill(byId("scores"), sides.map(score));
  byId("undo").disabled = !state.mayUndo;
  byId("next").disabled = ![...state.units, ...state.arrivals].some(({ ready }) => ready);
  byId("end").disabled = !mayEndPhase(state);
  byId("end").textContent = state.verdict ? "End the phase" : `End ${spaced(state.phase)}`;
  byId("all").disabled = !state.options.length;
  byId("download").hidden = state.fogged;
  byId("saved").textContent = byId("saved").title = state.saveTrouble
    ? "Not saved"
    : `Saved in ${state.savedIn}`;
}

/** Hide everything until the next person has sat down. */
export function showCurtain(session, sides) {
  const { handingOver, deciding, turn, agentIsDue } = session.state;
  byId("curtain").hidden = !handingOver;
  for (const id of ["top", "map", "side"]) byId(id).inert = handingOver;
  if (!handingOver) return fill(byId("curtain"));
  const sit = html(
    "button",
    { id: "sit-down", class: "primary", click: once(() => session.order("sit-down")) },
    "Show my map",
  );
  const ask = ["Pass the screen over. The other players should look away."];
  return fill(
    byId("curtain"),
    html("p", { class: "quiet" }, `Turn ${turn}`),
    html("h2", {}, sideTag(sides[deciding]), " to play"),
    agentIsDue ? session.state.agentTrouble && agentTrouble(session) : [html("p", {}, ask), sit],
  );
}
