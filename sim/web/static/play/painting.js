// Drawing the position, the overlays and the player's plan on the board.

import { area, arrow, clashes, pill, ring, strikes, trails } from "../shared/marks.js";
import { unitOf } from "./plan.js";

const BELOW_COUNTER = 25;

/** The entries of the other sides' last turns, and of the viewer's own turn since. */
function recentEntries({ entries, viewer }) {
  const phaseOf = (own) => (entry) => entry.kind === "phase" && (entry.side === viewer) === own;
  const theirLast = entries.findLastIndex(phaseOf(false));
  if (theirLast < 0)
    return { theirs: [], ours: entries.slice(entries.findLastIndex(({ kind }) => kind === "turn") + 1) };
  const start = entries.slice(0, theirLast).findLastIndex(phaseOf(true)) + 1;
  const since = entries.slice(entries.findIndex((entry, index) => index >= start && phaseOf(false)(entry)));
  const end = since.findIndex(phaseOf(true));
  return end < 0 ? { theirs: since, ours: [] } : { theirs: since.slice(0, end), ours: since.slice(end) };
}

/** Under fog an enemy's phases go untold, so its doings are what it did since the viewer's last act. */
function glimpsedEntries({ entries, viewer }) {
  const ownActs = ["move", "duel", "battle"];
  const last = entries.findLastIndex((entry) => entry.side === viewer && ownActs.includes(entry.kind));
  return entries.slice(last + 1).filter((entry) => entry.from);
}

/** `shown` says which overlays are on. */
export function paintOverlays(board, state, sides, shown) {
  const { hexes } = board;
  const { control, supplied, zones } = state;
  board.control.show(shown.control() ? control : "", state.objectives);
  board.drawOnce("zones", shown.zones() && zones, () => area(hexes, hexes.where(zones, "1"), "zones"));
  board.drawOnce("supply", shown.supply() && supplied, () => [
    area(hexes, hexes.where(supplied, "0"), "unsupplied"),
    area(hexes, hexes.where(supplied, "1"), "supplied"),
  ]);
  const { theirs, ours } = recentEntries(state);
  const begun = ours.some((entry) => entry.path || entry.from);
  const news = !shown.arrows()
    ? []
    : begun
      ? ours.slice(ours.findLastIndex(({ kind }) => kind === "phase"))
      : theirs;
  board.draw("trails", trails(hexes, news, sides, state.agentIsDue ? "" : "earlier"));
  board.draw(
    "clashes",
    clashes(hexes, state.fogged && shown.arrows() ? [...news, ...glimpsedEntries(state)] : news, sides),
  );
  board.draw(
    "labels",
    state.building.map(({ hex, words }) => pill(hexes, hex, words, "work", -23, 0.7)),
  );
}

export function paintCounters(board, state, plan, paths) {
  const chosen = new Set(plan.attack?.units ?? [plan.unit?.id]);
  const joiners = plan.attack?.able;
  const moving = !state.must && !state.agentIsDue && !state.verdict && state.marching;
  const look = (unit) => {
    if (chosen.has(unit.id)) return "chosen";
    if (moving) return unit.side === state.deciding && !unit.ready ? "spent" : "";
    return (joiners ? joiners.includes(unit.id) : unit.ready) ? "ready" : "";
  };
  const rank = (unit) => (unit.id === plan.unit?.id ? 0 : unit.ready && !moving ? 1 : 2);
  const units = state.units.map((unit) => ({ ...unit, look: look(unit) }));
  board.counters.show(
    units.sort((a, b) => rank(a) - rank(b)),
    paths,
  );
}

export function paintPlan(board, state, plan, shown) {
  const { hexes } = board;
  const { unit, about, way, attack } = plan;
  const goals = [...(way?.hexes ?? []), ...plan.aimedOptions.map(({ action }) => action.hex)];
  const marching = way
    ? !way.by && !way.exits
    : !goals.length && !state.must && (!unit?.ready || state.marching);
  const reach = marching ? (about?.reach ?? []) : [];
  const supply = shown.supply() ? about?.supply : null;
  board.draw(
    "reach",
    goals.length
      ? area(hexes, [...new Set(goals)], "reach")
      : area(
          hexes,
          reach.map(([hex]) => hex),
          "range",
        ),
    supply && arrow(hexes, supply.route, "supply-line"),
  );
  const exits = about && [...about.ways, ...about.closed].find((each) => each.exits);
  const own = plan.attacks.filter((option) => unitOf(option) === unit?.id);
  const targets = way || own.length ? own : plan.attacks;
  const blows = ({ units, hexes: aims }) =>
    strikes(
      hexes,
      units.map((id) => plan.find(id).at),
      aims,
    );
  const rings = (options, kind) =>
    [...new Set(options.map(({ action }) => action.hex))].map((hex) => ring(hexes, hex, kind));
  board.draw(
    "rings",
    plan.via.map((hex) => ring(hexes, hex, "found")),
    supply?.cut.map((hex) => ring(hexes, hex, "cut")),
    rings(targets, "target"),
    state.owed.map((hex) => ring(hexes, hex, "owed")),
    rings(plan.builds, "builder"),
    plan.builder && ring(hexes, plan.builder, "found"),
    attack?.hexes.map((hex) => ring(hexes, hex, "aimed")),
  );
  board.draw(
    "plan",
    reach.map(([hex, cost]) =>
      pill(hexes, hex, cost, "cost", board.counters.stack(hex).length ? BELOW_COUNTER : 0),
    ),
    way?.hopeless.map((hex) => pill(hexes, hex, "hopeless", "result", BELOW_COUNTER)),
    exits?.hexes.map((hex) => pill(hexes, hex, "exit", "cost", BELOW_COUNTER, 0.85)),
    state.declared.map((battle) => [
      blows(battle),
      pill(hexes, battle.hexes[0], "declared", "result", BELOW_COUNTER, 0.85),
    ]),
    attack && blows(attack),
  );
}
