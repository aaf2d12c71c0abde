// What the player has picked but not yet ordered: a unit and its way of moving, an attack, or a builder.
// It only sorts the actions that the server offers; it knows no rule.

export const unitOf = ({ action }) => action.unit ?? action.units?.[0];

export class Plan {
  unit = null;
  /** The server's account of the unit, once it has come. */
  about = null;
  way = null;
  via = [];
  /** `{ hex, units, odds }` */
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
    const leadsThere = ({ by, hexes }) => by === (action.by ?? null) && hexes.includes(action.hex);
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

  /** With the selected unit if it can attack there, or else with all that can. */
  aimAt(hex) {
    const able = this.attackersOf(hex);
    const units = able.includes(this.unit?.id)
      ? [this.unit.id]
      : able.slice(0, this.duelling ? 1 : undefined);
    return this.openAttack(units, hex);
  }

  openAttack(units, hex) {
    this.forget();
    return this.attackWith(units, hex);
  }

  toggleAttackers(ids) {
    const { units } = this.attack;
    if (this.duelling) return this.attackWith([ids[(ids.indexOf(units[0]) + 1) % ids.length]]);
    const others = units.filter((id) => !ids.includes(id));
    return this.attackWith(ids.every((id) => units.includes(id)) ? others : [...others, ...ids]);
  }

  async attackWith(units, hex = this.attack.hex) {
    const attack = { hex, units, odds: null };
    this.attack = attack;
    this.#changed();
    if (!units.length) return;
    attack.odds = await this.#session.ask("odds", { units, hex }, () => this.attack === attack);
    if (attack.odds) this.#changed();
  }

  roll() {
    const { hex, units, odds } = this.attack ?? {};
    if (odds && !odds.refused) this.#session.act({ action: "attack", units, hex });
  }

  /** After a change of position: keep a unit that can still act, or go on to whatever must be decided. */
  carryOver(samePhase) {
    const kept = samePhase && this.find(this.unit?.id ?? this.attack?.units[0]);
    const forced = this.#state.must || this.#state.arrivals.length;
    const next = kept?.ready && !this.#state.must ? kept : forced && this.ready[0];
    const idle = this.builds.find(
      ({ action }) => !this.#state.building.some(({ hex }) => hex === action.hex),
    );
    if (next) this.select(next);
    else if (idle) this.chooseBuilder(idle.action.hex);
    else this.clear();
  }
}
