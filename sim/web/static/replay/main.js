// The replay page.

import { Board } from "../shared/board.js";
import { byId, capitalised, fill, html, sideDoes, sideTag, spaced } from "../shared/dom.js";
import { Journal } from "../shared/journal.js";
import { area, clashes, trails } from "../shared/marks.js";
import { Shortcuts } from "../shared/shortcuts.js";
import { Chart } from "./charts.js";
import { showLuck } from "./luck.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const JOURNAL_LENGTH = 120;
const LEGIBLE = 0.55;

const game = JSON.parse(byId("game").textContent);
const { sides } = game;
const timeline = new Timeline(game);
const board = new Board(game);
const { hexes } = board;
const journal = new Journal(board, sides);
const shortcuts = new Shortcuts([
  ["Point at a hex, or tap it", "See its terrain and its whole stack"],
  ["Click in the journal", "Find the place on the map"],
  ["Click a chart", "Go to that turn"],
]);
const transport = new Transport(timeline, shortcuts, render);
const charts = [
  new Chart("Strength", "strength", game, (turns) => transport.jumpAfter(turns)),
  new Chart("Score", "points", game, (turns) => transport.jumpAfter(turns)),
];
const showsControl = shortcuts.toggle("c", "Control", "who controls each hex", true, render);
const showsArrows = shortcuts.toggle("a", "Arrows", "the moves and battles of this turn", true, render);
const showsFog = game.explored.length
  ? shortcuts.toggle("g", "Fog", "what the moving side has not explored", false, render)
  : () => false;
const follows = shortcuts.toggle("f", "Follow", "each step, moving the map if need be", true, render);
let sheetShown = null;

function drawSheet() {
  const sheet = game.sheets[game.sheetOfTurn[timeline.step.turn]];
  if (sheet !== sheetShown)
    board.showSheet(sheet.shapes.map((number) => game.shapes[number]).join(""), sheet.notes);
  sheetShown = sheet;
}

function drawPosition(onward) {
  const { entries = [], side } = timeline.step;
  board.control.show(showsControl() ? timeline.control : "", game.objectives);
  const explored = showsFog() && timeline.explored[side]?.join("");
  board.drawOnce("fog", explored, () => area(hexes, hexes.where(explored, "."), "unexplored"));
  const earlier = showsArrows() ? timeline.earlierEntries() : [];
  board.draw(
    "trails",
    trails(hexes, earlier, sides, "earlier"),
    showsArrows() && trails(hexes, entries, sides),
  );
  board.draw("clashes", clashes(hexes, [...earlier, ...entries], sides));
  const paths = onward ? entries.flatMap((entry) => (entry.path ? [entry.path] : [])) : [];
  board.counters.show([...timeline.units.values()].reverse(), paths);
  const scene = entries.find((entry) => entry.hex);
  if (scene && follows()) board.reveal(scene.hex);
}

function drawPanels() {
  const { turn, side, phase } = timeline.step;
  const ended = timeline.entries.at(-1)?.kind === "end";
  const winner = ended && sides[timeline.entries.at(-1).side];
  const stage = winner
    ? sideDoes(winner, "wins", "win")
    : ended
      ? "A draw"
      : [sideTag(sides[side]), ` ${capitalised(spaced(phase))}`];
  fill(byId("moment"), html("b", {}, `Turn ${turn}`), ` of ${game.turns} · `, stage);
  for (const chart of charts) chart.show(ended ? game.standings.at(-1).turn : turn - 1);
  showLuck(timeline.luck, sides);
  const first = Math.max(0, timeline.entries.length - JOURNAL_LENGTH);
  journal.show(timeline.entries.slice(first), first);
  journal.scrollToEnd();
}

function render(onward = false) {
  drawSheet();
  drawPosition(onward);
  drawPanels();
}

document.title = `${game.name} · hexsim replay`;
fill(byId("name"), game.name);
fill(
  byId("players"),
  sides.map((side) => html("span", {}, sideTag(side), " ", side.player)),
);
fill(
  byId("charts"),
  charts.map((chart) => chart.element),
);
shortcuts.addMapKeys(board.camera, () => game.legend);
transport.jump(0);
const fights = game.steps.flatMap(({ entries = [] }) => entries.filter((entry) => entry.from));
const places = [...[...timeline.units.values()].map(({ at }) => at), ...fights.map(({ hex }) => hex)];
board.camera.frame(
  places.map((label) => hexes.centre(label)),
  LEGIBLE,
);
