// The panel that says what is to be decided, and offers what the map cannot.

import { byId, capitalised, chit, fill, html, reasonList, sideDoes, sideTag, spaced } from "../shared/dom.js";
import { freshFight } from "../shared/journal.js";
import { attackPanel } from "./attack-panel.js";
import { oddsDetails } from "./odds.js";
import { unitOf } from "./plan.js";
import { actionButton, agentTrouble, placeName, refusal, tray } from "./widgets.js";

const MOST_BUTTONS = 8;
const SUPPLY = { full: "In full supply", limited: "In limited supply", none: "Out of supply" };

const hint = (words) => html("p", { class: "quiet" }, words);

function togetherSwitch(plan) {
  const box = html("input", {
    id: "together",
    type: "checkbox",
    checked: plan.together,
    change: () => plan.toggleTogether(),
  });
  return html("label", {}, box, " Move the whole stack (T)");
}

/** A way that the unit cannot take. Its reason shows at a click, or at once if a capacity is used up. */
function closedWay(way) {
  const why = html("div", { class: "why", hidden: !way.spent }, refusal(way));
  const attributes = {
    "aria-disabled": "true",
    "data-closed": wayKey(way),
    title: way.reasons.join("\n") || way.refused,
    click: () => (why.hidden = !why.hidden),
  };
  return [html("button", attributes, wayName(way)), why];
}

const wayKey = ({ by, exits }) => by ?? (exits ? "exit" : "");

const wayName = ({ name, left }) => [name, left && html("small", {}, left)];

const closedOrders = (closed) =>
  closed.map((order) =>
    html(
      "div",
      { class: "closed-order" },
      order.words && html("button", { disabled: true }, order.words),
      refusal(order),
    ),
  );

function unitPanel(plan) {
  const { unit, about, way } = plan;
  const stack = plan.units.filter(({ at }) => at === unit.at);
  const wayButton = (each) =>
    html(
      "button",
      {
        "aria-pressed": String(each === way),
        "data-way": wayKey(each),
        title: each.rule,
        click: () => plan.chooseWay(each),
      },
      wayName(each),
    );
  const isIdle = (each) => !each.ready && stack.some(({ ready }) => ready);
  return [
    tray(
      stack,
      ({ id }) => id === unit.id,
      isIdle,
      (each) => plan.select(each),
    ),
    html(
      "div",
      {},
      html("h2", {}, unit.title),
      about && [
        hint(about.facts.join(" · ")),
        about.notes.map((note) => html("p", { class: "note" }, note)),
        reasonList(about.reasons),
        about.idle && html("div", { class: "why" }, refusal(about.idle)),
      ],
    ),
    about &&
      [...about.ways, ...about.closed].some(wayKey) &&
      html("div", { class: "choices ways" }, about.ways.map(wayButton), about.closed.map(closedWay)),
    way && stack.filter(({ ready }) => ready).length > 1 && togetherSwitch(plan),
    way?.by && way.rule !== way.name && hint(way.rule),
    plan.via.length > 0 && hint(`By way of ${plan.via.join(", ")}`),
    about?.supply &&
      html("details", {}, html("summary", {}, SUPPLY[about.supply.level]), reasonList(about.supply.reasons)),
  ];
}

function builderPanel(session, plan) {
  const { state } = session;
  const options = plan.builds.filter(({ action }) => action.hex === plan.builder);
  const inHand = state.building.find(({ hex }) => hex === plan.builder);
  const button = ({ action, face, time, late }) =>
    actionButton(
      session,
      action,
      chit(face),
      html("small", {}, capitalised(spaced(action.type))),
      time,
      late && html("small", { class: "closed" }, "too late"),
    );
  return [
    html("h2", {}, `Build in ${placeName(state, plan.builder)}`),
    hint(inHand ? `In hand: ${inHand.words}. A change loses that work.` : "It is idle."),
    html("div", { class: "chits builds" }, options.map(button)),
  ];
}

/** Buttons for the options that name no hex, and for the rest too if they are few. */
function optionButtons(session, plan) {
  const all = plan.plainOptions;
  const placing = all.filter((option) => plan.find(unitOf(option))?.at === "");
  const few = all.length - placing.length <= MOST_BUTTONS;
  const isShown = (option) =>
    !option.action.hex ||
    (!placing.includes(option) &&
      (few || unitOf(option) === plan.unit?.id || option.action.action === "replace"));
  const options = all.filter(isShown);
  const button = (option) => {
    const unit = plan.find(unitOf(option));
    const pays = session.state.debt?.pays[unit?.id];
    const note = option.note && html("small", {}, pays && `Pays ${pays}. `, option.note);
    return [
      actionButton(session, option.action, unit && chit(unit.face), html("span", {}, option.words, note)),
      option.odds && html("div", { class: "forecast" }, oddsDetails(option.odds)),
    ];
  };
  return options.length > 0 && html("div", { class: "choices tall" }, options.map(button));
}

/** Attrition has only its roll to show. */
const resultOf = ({ tag, outcome, text, rolls }) =>
  outcome ? [html("b", {}, tag), ` · ${outcome}`] : [html("b", {}, text), ` ${rolls[0]?.text ?? ""}`];

function pendingPanel(state, plan, sides) {
  const many = plan.plainOptions.length > MOST_BUTTONS && plan.aimedOptions.length > 0;
  const fight = freshFight(state.entries);
  return [
    fight && html("p", { id: "result" }, resultOf(fight)),
    html("h2", {}, sideTag(sides[state.deciding]), ` must ${state.must}`),
    state.circumstances && html("p", { id: "circumstances" }, state.circumstances),
    state.debt && html("p", { id: "debt" }, state.debt.words),
    many && [
      tray(
        plan.ready,
        ({ id }) => id === plan.unit?.id,
        () => false,
        (unit) => plan.select(unit),
      ),
      hint("Choose a unit, then a yellow hex."),
    ],
  ];
}

function phasePanel(state, plan) {
  const { length } = plan.ready;
  if (!length && state.options.every(({ action }) => action.action === "end-phase"))
    return hint("Nothing more can be done in this phase.");
  return hint([state.hint, length > 0 && ` ${length} ${length === 1 ? "unit" : "units"} can act.`]);
}

/** The units off the map that may come on. */
const waitingTray = ({ arrivals }, plan) =>
  arrivals.length > 0 &&
  tray(
    arrivals,
    () => false,
    ({ ready }) => !ready,
    (unit) => plan.select(unit),
  );

const declaredBattles = ({ declared }, plan) =>
  declared.length > 0 && [
    html("h3", {}, "Declared battles"),
    html(
      "div",
      { id: "declared", class: "choices tall" },
      declared.map((battle) => html("button", { click: () => plan.openAttack(battle) }, battle.words)),
    ),
  ];

function content(session, plan, sides) {
  const { state } = session;
  const inspected = plan.unit && unitPanel(plan);
  if (state.verdict) {
    const watch = hint(`To watch it again: hexsim replay ${state.savedIn} --html game.html`);
    return [html("h2", {}, "The game is over"), html("p", {}, capitalised(state.verdict)), watch, inspected];
  }
  if (state.agentTrouble) return agentTrouble(session);
  if (state.agentIsDue) return html("h2", {}, sideDoes(sides[state.deciding], "is playing…", "are playing…"));
  if (plan.attack) return attackPanel(state, plan);
  if (plan.builder) return builderPanel(session, plan);
  const buttons = optionButtons(session, plan);
  if (state.must) return [pendingPanel(state, plan, sides), buttons];
  const [owed, closed] = [false, true].map((named) =>
    state.closed.filter(({ words }) => Boolean(words) === named),
  );
  return [
    inspected,
    !plan.unit?.at && phasePanel(state, plan),
    plan.unit?.at !== "" && waitingTray(state, plan),
    closedOrders(owed),
    declaredBattles(state, plan),
    buttons,
    closedOrders(closed),
  ];
}

export function showOrders(session, plan, sides) {
  const { saveTrouble } = session.state;
  fill(
    byId("orders"),
    saveTrouble && html("p", { class: "closed" }, saveTrouble),
    content(session, plan, sides),
  );
}
