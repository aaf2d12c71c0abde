// What the player has picked but not yet ordered: a unit and its way of moving, an attack, or a builder.
// It only sorts the actions that the server offers; it knows no rule.

export const unitOf = ({ action }) => action.unit ?? action.units?.[0];

const UNANSWERED = { odds: null, refusal: null, orders: [], column: null };
const UNPLANNED = { title: "Attack on", defenders: [], table: null, ...UNANSWERED };
const NO_CHANGES = { able: [], most: [], further: [], pickable: [], tables: [], columns: [] };

const toggled = (items, some) => {
  const others = items.filter((item) => !some.includes(item));
  return some.every((item) => items.includes(item)) ? others : [...others, ...some];
};

export class Plan {
  unit = null;
  /** The server's account of the unit, once it has come. */
  about = null;
  way = null;
  via = [];
  /** As the server describes it: `units`, `hexes`, `odds`, `orders`, and what may be changed. */
  attack = null;
  builder = null;
  /** Whether the rest of the stack is to follow the selected unit. */
  together = false;
  #session;
  #changed;

  constructor(session, changed) {
    this.#session = session;
    this.#changed = changed;
  }

  get #state() {
    return this.#session.state;
  }

  get units() {
    return [...this.#state.arrivals, ...this.#state.units];
  }

  get ready() {
    return this.units.filter((unit) => unit.ready);
  }

  find(id) {
    return this.units.find((unit) => unit.id === id);
  }

  /** While a decision is pending, attacks are plain options like the rest. */
  get attacks() {
    return this.#state.must ? [] : this.#state.options.filter(({ fights }) => fights);
  }

  get builds() {
    return this.#state.options.filter(({ action }) => action.action === "build");
  }

  /** The options that are neither attacks nor builds nor the end of the phase. */
  get plainOptions() {
    const apart = new Set([...this.attacks, ...this.builds]);
    return this.#state.options.filter((option) => !apart.has(option) && option.action.action !== "end-phase");
  }

  /** The selected unit's options that are aimed at a hex. */
  get aimedOptions() {
    return this.plainOptions.filter((option) => option.action.hex && unitOf(option) === this.unit?.id);
  }

  attackersOf(hex) {
    return this.attacks.filter(({ action }) => action.hex === hex).map(unitOf);
  }

  /** Whether only one unit at a time can attack. */
  get duelling() {
    return this.#state.duelling;
  }

  /** The selected unit's move to a hex in a way, as an option. */
  moveTo(hex, way) {
    if (!way?.hexes.includes(hex)) return null;
    const unit = this.unit.id;
    if (way.exits) return { action: { action: "exit", unit, hex }, words: `March ${unit} off the map here` };
    return way.by
      ? { action: { action: "special-move", unit, hex, by: way.by }, words: `${way.name}: send ${unit} here` }
      : { action: { action: "move", unit, hex, via: this.via }, words: `Move ${unit} here` };
  }

  forget() {
    Object.assign(this, { unit: null, about: null, way: null, via: [], attack: null, builder: null });
  }

  clear() {
    this.forget();
    this.#changed();
  }

  async select(unit) {
    this.forget();
    this.unit = unit;
    this.#changed();
    const about = unit.at && (await this.#session.ask("unit", { unit: unit.id }, () => this.unit === unit));
    if (!about) return;
    this.about = about;
    this.chooseWay(about.ways[0] ?? null);
  }

  chooseWay(way) {
    Object.assign(this, { way, via: [] });
    this.#changed();
  }

  addWaypoint(hex) {
    this.via = [...this.via, hex];
    this.#changed();
  }

  toggleTogether() {
    this.together = !this.together;
    this.#changed();
  }

  /** Order an option. If it is a move, those of the stack that can make the same one may follow. */
  async carryOut(action) {
    const stack = this.together && this.way ? this.ready.filter(({ at }) => at === this.unit.at) : [];
    const leadsThere = ({ by, exits = false, hexes }) =>
      by === (action.by ?? null) && exits === (action.action === "exit") && hexes.includes(action.hex);
    if (!(await this.#session.act(action))) return;
    for (const { id } of stack) {
      if (id === action.unit || !this.find(id)?.ready) continue;
      const about = await this.#session.ask("unit", { unit: id });
      if (about?.ways.some(leadsThere)) await this.#session.act({ ...action, unit: id });
    }
  }

  chooseBuilder(hex) {
    this.forget();
    this.builder = hex;
    this.#changed();
  }

  /** The server's proposal for a hex: with the selected unit if it can attack there, or else with all. */
  aim(hex) {
    return { hex, unit: this.attackersOf(hex).includes(this.unit?.id) ? this.unit.id : null };
  }

  aimAt(hex, unit = this.aim(hex).unit) {
    this.forget();
    return this.#plan({ ...UNPLANNED, ...NO_CHANGES, hexes: [hex], units: [] }, "aim", { hex, unit });
  }

  openAttack({ units, hexes, defenders }) {
    this.forget();
    this.attack = { ...UNPLANNED, ...NO_CHANGES };
    return this.changeAttack({ units, hexes, defenders });
  }

  toggleAttackers(ids) {
    const { units, fixed } = this.attack;
    if (fixed) return undefined;
    const next = ids[(ids.indexOf(units[0]) + 1) % ids.length];
    return this.changeAttack({ units: this.duelling ? [next] : toggled(units, ids), table: null });
  }

  /** Attackers that cannot take part against the new hexes drop out. */
  async toggleHex(hex) {
    await this.changeAttack({ hexes: toggled(this.attack.hexes, [hex]), table: null });
    const { units = [], able } = this.attack ?? {};
    const staying = units.filter((id) => able.includes(id));
    if (staying.length < units.length) await this.changeAttack({ units: staying });
  }

  /** With none picked, the whole stack defends. */
  toggleDefender(id) {
    const { defenders, pickable } = this.attack;
    const picked = toggled(defenders.length ? defenders : pickable, [id]);
    return this.changeAttack({ defenders: picked.length < pickable.length ? picked : [], table: null });
  }

  changeAttack(changes) {
    const attack = { ...this.attack, ...UNANSWERED, ...changes };
    const { units, hexes: hex, defenders, column, table } = attack;
    return this.#plan(attack, "plan", { units, hex, defenders, column, table });
  }

  async #plan(attack, question, body) {
    this.attack = attack;
    this.#changed();
    const answer = await this.#session.ask(question, body, () => this.attack === attack);
    if (!answer) return;
    Object.assign(attack, NO_CHANGES, answer);
    this.#changed();
  }

  /** Roll or declare; by default, whichever is usual. */
  giveAttack(order = this.attack?.orders.at(-1)) {
    if (order) this.#session.act(order.action);
  }

  /** After a change of position: keep a unit that can still act, or go on to whatever must be decided. */
  carryOver(samePhase) {
    const { must, marching, arrivals } = this.#state;
    const kept = samePhase && this.find(this.unit?.id ?? (marching && this.attack?.units[0]));
    const forced = must ? this.ready[0] : arrivals.find(({ ready }) => ready);
    const next = kept?.ready && !must ? kept : forced;
    const idle = this.builds.find(
      ({ action }) => !this.#state.building.some(({ hex }) => hex === action.hex),
    );
    if (next) this.select(next);
    else if (idle) this.chooseBuilder(idle.action.hex);
    else this.clear();
  }
}
