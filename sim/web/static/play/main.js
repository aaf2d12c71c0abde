// The playing page.

import { Board } from "../shared/board.js";
import { byId, fill } from "../shared/dom.js";
import { Journal } from "../shared/journal.js";
import { Shortcuts } from "../shared/shortcuts.js";
import { request } from "./api.js";
import { openBriefing } from "./briefing.js";
import { openCatalogue } from "./catalogue.js";
import { mayEndPhase, showCurtain, showFrame } from "./frame.js";
import { showOrders } from "./orders-panel.js";
import { paintCounters, paintOverlays, paintPlan } from "./painting.js";
import { Plan } from "./plan.js";
import { GESTURES, Pointing } from "./pointing.js";
import { Session } from "./session.js";
import { once } from "./widgets.js";

const LEGIBLE = 0.75;

const setting = await request("setting");
const { sides } = setting;
const session = new Session();
const board = new Board(setting);
const journal = new Journal(board, sides);
const plan = new Plan(session, showPlan);
const pointing = new Pointing(board, session, plan);
const shortcuts = new Shortcuts(GESTURES);
let sheetShown = null;

/** Keys do nothing before the first state has come, or behind the curtain. */
const atTable = (run) => () => session.state && !session.state.handingOver && run();

function command(id, keys, words, run) {
  byId(id).addEventListener("click", id === "end" ? once(run) : run);
  shortcuts.bind(keys, words, atTable(run));
}

const cycle = (items, current, step = 1) =>
  items.at((Math.max(items.indexOf(current), -(step > 0)) + step) % items.length);

function selectNext(step) {
  const unit = cycle(plan.ready, plan.unit, step);
  if (!unit) return;
  plan.select(unit);
  if (unit.at) board.reveal(unit.at);
}

command(
  "end",
  ["e"],
  "End the phase",
  () => mayEndPhase(session.state) && session.act({ action: "end-phase" }),
);
command("undo", ["u", "Ctrl+z"], "Undo", () => session.state.mayUndo && session.order("undo"));
command("next", ["n", " "], "Next unit that can act", () => selectNext(1));
command("all", ["/"], "List every legal action", () => openCatalogue(session, plan));
shortcuts.bind(
  ["p"],
  "Previous unit that can act",
  atTable(() => selectNext(-1)),
);
shortcuts.bind(
  ["m"],
  "Next way of moving",
  () => plan.way && plan.chooseWay(cycle(plan.about.ways, plan.way)),
);
shortcuts.bind(
  ["t"],
  "Move whole stacks, or single units",
  atTable(() => plan.toggleTogether()),
);
shortcuts.bind(["Enter"], "Roll for the attack, or declare it", () => plan.giveAttack());
shortcuts.bind(
  ["Escape"],
  "Cancel",
  atTable(() => pointing.closeMenu() || plan.clear()),
);
const repaint = atTable(() => {
  paintOverlays(board, session.state, sides, shown);
  paintPlan(board, session.state, plan, shown);
});
const shown = {
  supply: !setting.hasSupply
    ? () => false
    : shortcuts.toggle("s", "Supply", "where you are in supply, and a unit's line", false, repaint),
  zones: !setting.hasZones
    ? () => false
    : shortcuts.toggle("z", "Zones", "enemy zones of control", false, repaint),
  control: shortcuts.toggle("c", "Control", "who controls each hex", true, repaint),
  arrows: shortcuts.toggle("a", "Arrows", "the latest moves and battles", true, repaint),
};
shortcuts.button(
  "b",
  "Briefing",
  "Show how the game is won",
  atTable(() => openBriefing(session, board, setting)),
  "views",
);
shortcuts.addMapKeys(board.camera, () => session.sheet?.legend ?? "<g/>");

function showPlan() {
  const { state } = session;
  pointing.closeMenu();
  byId("viewport").classList.toggle("planning", Boolean(plan.way ?? plan.attack));
  paintCounters(board, state, plan, []);
  paintPlan(board, state, plan, shown);
  showOrders(session, plan, sides);
  journal.scrollToEnd();
  // On a small screen the attack's panel takes room from the map.
  if (plan.attack) {
    board.reveal(plan.attack.hexes[0]);
    board.forgetTap();
  }
  pointing.advise();
}

/** The entries that have been added since the state before. */
function news(state, before) {
  // By their headlines, since a battle's card changes as its losses are taken.
  const told = (entries) => entries?.map(({ text }) => text).join("\n");
  const last = told(before?.entries?.slice(-2));
  const end = state.entries.findLastIndex(
    (_, index) => told(state.entries.slice(Math.max(index - 1, 0), index + 1)) === last,
  );
  return end < 0 ? [] : state.entries.slice(end + 1);
}

/** Show the viewer's forces when it sits down; later, whatever has just been fought over or must be decided. */
function aimCamera(state, before, fresh) {
  if (!before || before.handingOver) {
    const own = state.units.filter(({ side }) => side === state.viewer).map(({ at }) => at);
    const places = [...own, ...(state.fogged ? board.hexes.where(state.control, String(state.viewer)) : [])];
    board.camera.frame(
      places.map((hex) => board.hexes.centre(hex)),
      LEGIBLE,
    );
  }
  const fight = fresh.findLast((entry) => entry.from)?.hex;
  const focus =
    plan.builder ?? plan.aimedOptions[0]?.action.hex ?? (state.must ? plan.unit?.at : null) ?? fight;
  if (focus) board.reveal(focus);
}

session.onChange = (before) => {
  const { state, sheet } = session;
  showCurtain(session, sides);
  if (state.handingOver) {
    document.querySelector("dialog")?.close();
    pointing.closeMenu();
    board.clear();
    journal.show([]);
    fill(byId("orders"));
    plan.forget();
    return;
  }
  if (sheet !== sheetShown) board.showSheet(sheet.svg, sheet.notes);
  sheetShown = sheet;
  const fresh = news(state, before);
  board.forgetTap();
  showFrame(state, setting);
  paintOverlays(board, state, sides, shown);
  journal.show(state.entries);
  paintCounters(
    board,
    state,
    plan,
    fresh.flatMap((entry) => (entry.path ? [entry.path] : [])),
  );
  plan.carryOver(["turn", "phasing", "phase"].every((key) => before?.[key] === state[key]));
  aimCamera(state, before, fresh);
  // On a small screen the last answer may have been far down the panel.
  if (before?.must !== state.must) byId("side").scrollTop = 0;
};

document.title = `${setting.name} · hexsim`;
fill(byId("name"), setting.name);
await session.start();
