// The map as the server last told it. Changes go one at a time and in order; suggestions follow behind.

import { Geometry } from "./geometry.js";

const NO_ANSWER = "The server does not answer. The map is saved; go on with hexsim map trace.";

export async function send(name, body) {
  const post = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${name}`, post).catch(() => {
    throw new Error(NO_ANSWER);
  });
  const answer = await response
    .json()
    .catch(() => ({ error: "The server has failed; the terminal says why." }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export class Store {
  state;
  geometry;
  pending = 0;
  #queue = Promise.resolve();
  #learning = false;
  #listener;

  /** `listener` has `changed`, `busy` and `failed`. */
  constructor(listener) {
    this.#listener = listener;
  }

  async refresh() {
    this.#take(await send("state"), true);
  }

  edit(edit) {
    return this.order("edit", { edit });
  }

  /** Gives the answer, or nothing if the change was refused. */
  order(name, body = {}) {
    this.pending += 1;
    this.#tell();
    this.#queue = this.#queue
      .then(async () => {
        const answer = await send(name, { revision: this.state.revision, ...body });
        this.#take(answer);
        return answer;
      })
      .catch(async (error) => {
        if (error.status === 409) await this.refresh().catch(() => {});
        this.#listener.failed(error.status === 409 ? `Not done: ${error.message}.` : error.message);
      })
      .finally(() => {
        this.pending -= 1;
        this.#tell();
      });
    return this.#queue;
  }

  #take(state, regardless = false) {
    if (!regardless && state.serial < this.state.serial) return;
    const moved = JSON.stringify(state.grid) !== JSON.stringify(this.state?.grid);
    if (moved) this.geometry = new Geometry(state.grid);
    this.state = state;
    this.#listener.changed();
    this.#learn();
  }

  async #learn() {
    if (!this.#learning && this.state.learning) {
      this.#learning = true;
      this.#tell();
      try {
        const state = await send("suggest", { revision: this.state.revision });
        await this.#queue;
        this.#learning = false;
        this.#take(state);
        this.#learn();
      } catch (error) {
        this.#learning = false;
        this.#listener.failed(error.message);
      }
    }
    this.#tell();
  }

  #tell() {
    this.#listener.busy({ saving: this.pending > 0, learning: this.#learning });
  }
}
