// The position at any step of a replay, found by applying the steps' changes in order.

export class Timeline {
  index = -1;
  #game;
  #numbers;

  constructor(game) {
    this.#game = game;
    this.#numbers = new Map(game.grid.labels.map((label, number) => [label, number]));
    this.steps = game.steps;
    this.#rewind();
  }

  get step() {
    return this.steps[this.index];
  }

  get last() {
    return this.steps.length - 1;
  }

  seek(wanted) {
    const index = Math.min(Math.max(wanted, 0), this.last);
    if (index < this.index) this.#rewind();
    while (this.index < index) this.#apply(this.steps[++this.index]);
  }

  /** The steps at which any of these parts of the moment (turn, side, phase) changes. */
  starts(...parts) {
    const differs = (step, before) => parts.some((part) => step[part] !== before?.[part]);
    return this.steps.flatMap((step, index) => (differs(step, this.steps[index - 1]) ? [index] : []));
  }

  /** Of some steps, the nearest before (-1) or after (1) this one; failing that, the first or the last. */
  nearest(indices, direction) {
    if (direction < 0) return indices.findLast((index) => index < this.index) ?? 0;
    return indices.find((index) => index > this.index) ?? this.last;
  }

  /** The entries of this side's turn, before this step. */
  earlierEntries() {
    const { turn, side } = this.step;
    let first = this.index;
    while (this.steps[first - 1]?.turn === turn && this.steps[first - 1].side === side) first--;
    return this.steps.slice(first, this.index).flatMap((step) => step.entries ?? []);
  }

  #rewind() {
    this.index = -1;
    this.units = new Map();
    this.control = [...this.#game.control];
    this.explored = this.#game.explored.map((layer) => [...layer]);
    this.entries = [];
    this.luck = [];
  }

  #apply({ units = [], control = [], explored = [], entries = [], luck = [] }) {
    for (const unit of units) {
      this.units.delete(unit.id);
      if (unit.at !== null) this.units.set(unit.id, { ...unit, face: this.#game.faces[unit.face] });
    }
    for (const { side, hexes } of control) this.#mark(this.control, hexes, String(side));
    for (const { side, hexes } of explored) this.#mark(this.explored[side] ?? [], hexes, "#");
    this.entries.push(...entries);
    this.luck.push(...luck);
  }

  #mark(layer, labels, symbol) {
    for (const label of labels) layer[this.#numbers.get(label)] = symbol;
  }
}
