// The page's copy of the game: sending orders, asking questions, and keeping up with agents and other tabs.

import { byId, calm } from "../shared/dom.js";
import { Failure, request } from "./api.js";
import { confirmed } from "./widgets.js";

const POLL_MS = 2500;
const NOTICE_MS = 6000;
const MOVES_MS = 500;
const FIGHT_MS = 1400;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const fights = (state) => JSON.stringify(state.entries?.findLast((entry) => entry.forces)?.forces);

export class Session {
  state = null;
  /** The map, as the viewer knows it. */
  sheet = null;
  /** The page sets this. It is given the state before. */
  onChange = () => {};
  #ordering = false;
  #awaited = 0;
  #noticeTimer;
  #serverLost = false;

  async start() {
    await this.#change(() => request("state"));
    setInterval(() => this.#poll(), POLL_MS);
    window.addEventListener("focus", () => this.#poll());
  }

  /** If the order would lose units, the player is asked first. Returns whether it was given. */
  async act(action) {
    const { revision } = this.state;
    const perils = await this.ask("perils", { action });
    if (!perils || (perils.warnings?.length && !(await confirmed(perils.warnings)))) return false;
    if (this.state.revision !== revision) return false;
    await this.order("act", { action });
    return true;
  }

  /** An order given while another is on its way is dropped, since it was meant for the old position. */
  order(name, body = {}) {
    return this.#change(() => this.#post(name, body));
  }

  /** Null if the position changes first, or the answer is no longer `wanted`. */
  async ask(name, body, wanted = () => true) {
    const { revision } = this.state;
    const current = () => !this.#ordering && this.state.revision === revision && wanted();
    const answer = await this.#awaiting(
      request(name, { ...body, revision }, current).catch((error) => this.#fail(error)),
    );
    return current() ? answer : null;
  }

  notify(message) {
    const notice = byId("notice");
    notice.textContent = message;
    notice.hidden = false;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
  }

  #post(name, body) {
    return request(name, { ...body, revision: this.state.revision });
  }

  async #change(fetchState) {
    if (this.#ordering) return;
    await this.#awaiting(this.#follow(fetchState).catch((error) => this.#fail(error)));
  }

  /** Show a new state, then each one that agents bring about, with time to watch. */
  async #follow(fetchState) {
    let before = await this.#adopt(fetchState);
    while (this.state.agentIsDue && !this.state.agentTrouble) {
      const pause = before && fights(before) !== fights(this.state) ? FIGHT_MS : MOVES_MS;
      before = await this.#adopt(async () => {
        const watching = sleep(calm || this.state.fogged ? 0 : pause);
        return (await Promise.all([this.#post("continue"), watching]))[0];
      });
    }
  }

  async #adopt(fetchState) {
    const before = this.state;
    this.#ordering = true;
    try {
      const state = await fetchState();
      if (state.handingOver) this.sheet = null;
      else if (state.sheet !== this.sheet?.key)
        this.sheet = await request("sheet", { revision: state.revision });
      this.state = state;
    } finally {
      this.#ordering = false;
    }
    this.onChange(before);
    return before;
  }

  async #poll() {
    if (this.#awaited || document.hidden) return;
    const latest = await request("revision").catch((error) => this.#fail(error));
    // A server that has been started again may be playing another game.
    if (latest && this.#serverLost) location.reload();
    else if (latest && latest.revision !== this.state?.revision) await this.#change(() => request("state"));
  }

  #fail(error) {
    if (!(error instanceof Failure)) throw error;
    this.#serverLost = error.status === 0;
    if (error.status !== 409) this.notify(error.message);
    else setTimeout(() => this.#poll());
    return null;
  }

  async #awaiting(promise) {
    const count = (change) => {
      this.#awaited += change;
      document.body.setAttribute("aria-busy", String(this.#awaited > 0));
    };
    count(1);
    try {
      return await promise;
    } finally {
      count(-1);
    }
  }
}
