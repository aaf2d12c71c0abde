// What pointing at a hex shows, and what clicking it does.

import { byId, chit, fill, html } from "../shared/dom.js";
import { arrow } from "../shared/marks.js";
import { refusal, warningList } from "./widgets.js";

export const GESTURES = [
  ["Click a unit", "Select it; click again for the next in its stack"],
  ["Point at a hex", "See the route and its cost, or why the hex is closed"],
  ["Click a yellow hex", "Go there; on your own units, choose from a menu"],
  ["Tap a hex", "See the route, or why the hex is closed; tap again to go"],
  ["Right-click", "Go there with no menu"],
  ["Shift+click", "Make the move pass through this hex"],
  ["Click a ringed enemy", "Plan an attack; then click units to add or drop them"],
  ["Click in the journal", "Find the place on the map"],
];

/** Steps that cost the same for the same reasons share a row. */
function stepTable(steps) {
  const kinds = new Map();
  for (const { hex, cost, reasons } of steps) {
    const why = reasons.join("; ");
    const key = `${cost} ${why}`;
    kinds.set(key, { cost, why, hexes: [...(kinds.get(key)?.hexes ?? []), hex] });
  }
  const row = ({ cost, why, hexes }) =>
    html(
      "tr",
      {},
      html("td", {}, hexes.length > 1 ? `${hexes.length} hexes at` : hexes[0]),
      html("td", {}, html("b", {}, cost)),
      html("td", { class: "quiet" }, why),
    );
  return html("table", { class: "steps" }, [...kinds.values()].map(row));
}

export class Pointing {
  #board;
  #session;
  #plan;
  #menu = byId("menu");

  constructor(board, session, plan) {
    this.#board = board;
    this.#session = session;
    this.#plan = plan;
    board.onHover = () => this.advise();
    board.onClick = (hex, event, again) => this.#click(hex, event, again);
    for (const name of ["wheel", "pointerdown"]) {
      byId("viewport").addEventListener(name, () => this.closeMenu(), { passive: true });
    }
  }

  closeMenu() {
    const wasOpen = !this.#menu.hidden;
    this.#menu.hidden = true;
    fill(this.#menu);
    return wasOpen;
  }

  async advise() {
    const [board, plan] = [this.#board, this.#plan];
    const { hovered: hex } = board;
    const { unit, way, via, attack } = plan;
    board.draw("route");
    if (!hex || !this.#menu.hidden || this.#session.state.handingOver) return board.hideTooltip();
    board.describe();
    const wanted = () =>
      board.hovered === hex && plan.unit === unit && plan.way === way && plan.attack === attack;
    const advice = await this.#adviceFor(hex, { unit, way, via }, wanted);
    if (advice && wanted() && this.#menu.hidden) board.describe(html("div", { class: "advice" }, advice));
    return undefined;
  }

  async #adviceFor(hex, { unit, way, via }, wanted) {
    const [board, plan] = [this.#board, this.#plan];
    const aimed = plan.aimedOptions.find(({ action }) => action.hex === hex);
    if (aimed) return aimed.words;
    const able = plan.attackersOf(hex);
    const hostile = unit && board.counters.stack(hex).some(({ side }) => side !== unit.side);
    if (able.length && (!unit || able.includes(unit.id)))
      return !plan.attack?.hexes.includes(hex) && this.#odds("aim", plan.aim(hex), wanted);
    if (hostile && unit.at && !way && !this.#session.state.fogged)
      return this.#odds("plan", { units: [unit.id], hex }, wanted);
    if (!plan.about || hex === unit.at || this.#session.state.must) return null;
    const route = await this.#session.ask("route", { unit: unit.id, hex, by: way?.by, via }, wanted);
    if (!route) return null;
    board.draw(
      "route",
      arrow(board.hexes, route.hexes ?? [], route.refused ? "beyond" : "route", { short: 9, late: 20 }),
    );
    if (!route.refused) {
      const total = html(
        "div",
        {},
        html("b", {}, `${route.cost} MP`),
        way?.by && ` by ${way.means}`,
        way?.exits && (way.hexes.includes(hex) ? ", and then off the map" : "; it cannot leave from there"),
      );
      const again =
        board.byTouch && way?.hexes.includes(hex) && html("div", { class: "again" }, "Tap again to go");
      return [total, warningList(route.warnings), again, stepTable(route.steps)];
    }
    const others = plan.about.ways.filter((other) => other !== way && other.hexes.includes(hex));
    return [
      refusal(route),
      others.length > 0 && html("div", {}, `Open by: ${others.map(({ name }) => name).join(", ")}`),
    ];
  }

  async #odds(question, body, wanted) {
    const { odds, units, hexes, refusal: closed } = (await this.#session.ask(question, body, wanted)) ?? {};
    const chances = odds?.outcomes.map(({ name, percent }) => `${name} ${percent}`).join(" · ");
    const against = hexes?.length > 1 && ` against ${hexes.join(", ")}`;
    return [
      odds && html("div", {}, html("b", {}, odds.column ?? "Attack"), ` with ${units.join(", ")}`, against),
      odds && html("div", { class: "quiet" }, chances),
      closed && refusal(closed),
    ];
  }

  #click(hex, event, again) {
    const plan = this.#plan;
    if (!hex) return plan.clear();
    const stack = this.#board.counters.stack(hex);
    const joiners = plan.attack?.able ?? [];
    const here = stack.map(({ id }) => id).filter((id) => joiners.includes(id));
    if (here.length) return plan.toggleAttackers(here);
    const able = plan.attackersOf(hex);
    if (able.length && (!plan.way || able.includes(plan.unit.id))) return plan.aimAt(hex);
    if (plan.builds.some(({ action }) => action.hex === hex)) return plan.chooseBuilder(hex);
    if (event.shiftKey && plan.way && !plan.way.by && !plan.way.exits && plan.way.hexes.includes(hex))
      return plan.addWaypoint(hex);
    if (this.#board.byTouch) return this.#tap(hex, stack, again);
    // The second half of a double click was aimed at the position before the first.
    if (event.detail > 1 && hex !== plan.unit?.at) return undefined;
    return this.#goOrSelect(hex, stack, event.type === "contextmenu");
  }

  /** A finger cannot point, so its first tap shows the route, or why the hex is closed. */
  #tap(hex, stack, again) {
    const { way, unit } = this.#plan;
    const looking = way && !again && !stack.some(({ side }) => side === unit.side);
    return looking ? undefined : this.#goOrSelect(hex, stack, false);
  }

  #goOrSelect(hex, stack, direct) {
    const plan = this.#plan;
    const marked = [
      ...plan.aimedOptions.filter(({ action }) => action.hex === hex),
      plan.moveTo(hex, plan.way),
    ];
    const offered = marked.filter(Boolean);
    const friends = stack.filter((unit) => unit.ready && unit.id !== plan.unit?.id);
    if (offered.length === 1 && (direct || !friends.length)) return plan.carryOut(offered[0].action);
    const otherWays =
      hex === plan.unit?.at ? [] : (plan.about?.ways ?? []).map((way) => plan.moveTo(hex, way));
    const options = offered.length || stack.length ? offered : otherWays.filter(Boolean);
    if (options.length) return this.#openMenu(hex, options, friends);
    return stack.length ? plan.select(this.#nextIn(hex)) : plan.clear();
  }

  /** The unit after the selected one in a stack; at first, one that can act. */
  #nextIn(hex) {
    const units = this.#plan.units.filter(({ at }) => at === hex);
    const index = units.findIndex(({ id }) => id === this.#plan.unit?.id);
    return index < 0 ? (units.find(({ ready }) => ready) ?? units[0]) : units[(index + 1) % units.length];
  }

  #openMenu(hex, options, friends) {
    const item = (run, ...content) => {
      const click = () => this.closeMenu() && run();
      return html("button", { role: "menuitem", click }, content);
    };
    const items = [
      options.map(({ action, words }) => item(() => this.#plan.carryOut(action), html("b", {}, words))),
      friends.map(({ id, face }) =>
        item(() => this.#plan.select(this.#plan.find(id)), chit(face), `Select ${id}`),
      ),
    ];
    fill(this.#menu, html("div", { class: "choices tall" }, items));
    this.#board.hideTooltip();
    this.#board.placeBeside(this.#menu, hex);
    this.#menu.querySelector("button").focus();
  }
}
