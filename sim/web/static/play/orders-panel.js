// The panel that says what is to be decided, and offers what the map cannot.

import { byId, capitalised, chit, fill, html, reasonList, sideTag } from "../shared/dom.js";
import { attackPanel } from "./attack-panel.js";
import { oddsDetails } from "./odds.js";
import { unitOf } from "./plan.js";
import { actionButton, agentTrouble, placeName, tray } from "./widgets.js";

const MOST_BUTTONS = 8;
const SUPPLY = { full: "In full supply", limited: "In limited supply", none: "Out of supply" };
const HINTS = {
  production: "Choose what each ringed place builds.",
  reinforcement: "Choose a unit, then a yellow hex.",
  movement: "Click a unit to see where it can go.",
  combat: "Click a ringed enemy to see the odds.",
  exploitation: "Marked units may exploit, then move and attack.",
  redeployment: "Marked units may redeploy.",
};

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

function unitPanel(plan) {
  const { unit, about, way } = plan;
  const stack = plan.units.filter(({ at }) => at === unit.at);
  const wayButton = (each) =>
    html(
      "button",
      {
        "aria-pressed": String(each === way),
        "data-way": each.by ?? "",
        title: each.rule,
        click: () => plan.chooseWay(each),
      },
      each.name,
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
      about && [hint(about.facts.join(" · ")), reasonList(about.reasons)],
    ),
    about?.ways.some(({ by }) => by) && html("div", { class: "choices" }, about.ways.map(wayButton)),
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
  const button = ({ action, face, work }) => actionButton(session, action, chit(face), `${work} turns`);
  return [
    html("h2", {}, `Build in ${placeName(state, plan.builder)}`),
    hint(inHand ? `In hand: ${inHand.words}. A change loses that work.` : "It is idle."),
    html("div", { class: "chits" }, options.map(button)),
  ];
}

/** Buttons for the options that name no hex, and for the rest too if they are few. */
function optionButtons(session, plan) {
  const all = plan.plainOptions;
  const few = all.length <= MOST_BUTTONS && !session.state.arrivals.length;
  const options = few ? all : all.filter(({ action }) => !action.hex);
  const button = (option) => {
    const unit = plan.find(unitOf(option));
    return [
      actionButton(session, option.action, unit && chit(unit.face), option.words),
      option.odds && html("div", { class: "forecast" }, oddsDetails(option.odds)),
    ];
  };
  return options.length > 0 && html("div", { class: "choices tall" }, options.map(button));
}

function pendingPanel(state, plan, sides) {
  const many = plan.plainOptions.length > MOST_BUTTONS && plan.aimedOptions.length > 0;
  return [
    html("h2", {}, sideTag(sides[state.deciding]), ` must ${state.must}`),
    many && [
      tray(
        plan.ready,
        ({ id }) => id === plan.unit?.id,
        () => false,
        (unit) => plan.select(unit),
      ),
      hint(HINTS.reinforcement),
    ],
  ];
}

function phasePanel(state, plan) {
  const { length } = plan.ready;
  if (!length && state.options.length === 1) return hint("Nothing more can be done in this phase.");
  return hint([HINTS[state.phase], length > 0 && ` ${length} ${length === 1 ? "unit" : "units"} can act.`]);
}

function content(session, plan, sides) {
  const { state } = session;
  const inspected = plan.unit && unitPanel(plan);
  if (state.verdict) {
    const watch = hint(`To watch it again: hexsim replay ${state.savedIn} --html game.html`);
    return [html("h2", {}, "The game is over"), html("p", {}, capitalised(state.verdict)), watch, inspected];
  }
  if (state.agentTrouble) return agentTrouble(session);
  if (state.agentIsDue) return html("h2", {}, sideTag(sides[state.deciding]), " is playing…");
  if (plan.attack) return attackPanel(state, plan);
  if (plan.builder) return builderPanel(session, plan);
  const buttons = optionButtons(session, plan);
  if (state.must) return [pendingPanel(state, plan, sides), buttons];
  return [inspected, (!inspected || !plan.unit.at) && phasePanel(state, plan), buttons];
}

export function showOrders(session, plan, sides) {
  const { saveTrouble } = session.state;
  fill(
    byId("orders"),
    saveTrouble && html("p", { class: "closed" }, saveTrouble),
    content(session, plan, sides),
  );
}
