// The dialog that says how the game is won, and who holds each objective.

import { html, openDialog, sideTag } from "../shared/dom.js";

const section = (title, lines) =>
  lines.length > 0 && [html("h3", {}, title), lines.map((line) => html("p", {}, line))];

export async function openBriefing(session, board, { sides, hasScores }) {
  const briefing = await session.ask("briefing", {});
  if (!briefing) return;
  const objective = ({ hex, name, points, side }) => {
    const click = () => {
      dialog.close();
      board.point(hex);
    };
    return html(
      "button",
      { click },
      html("b", {}, name),
      hasScores ? ` ${points} VP ` : " ",
      sides[side] && sideTag(sides[side]),
    );
  };
  const dialog = openDialog(
    "Briefing",
    html(
      "div",
      { class: "briefing" },
      briefing.description && html("p", {}, briefing.description),
      sides.map((side) =>
        html("p", {}, sideTag(side), side.player ? ` The computer (${side.player})` : " A person"),
      ),
      section("Victory", briefing.terms),
      section("Rules to know", briefing.rules),
      section("Calendar", briefing.calendar),
      briefing.arrivals.length > 0 && html("h3", {}, "Reinforcements"),
      briefing.arrivals.map(({ turn, side, words }) =>
        html("p", { class: "arrival" }, sideTag(sides[side]), ` Turn ${turn}: ${words}`),
      ),
      briefing.objectives.length > 0 && html("h3", {}, "Objectives, and who holds them"),
      html("div", { class: "choices" }, briefing.objectives.map(objective)),
    ),
  );
}
