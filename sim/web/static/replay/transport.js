// Moving through the game: the buttons, the scrubber, the turn track and playing.

import { byId, fill, html, svg } from "../shared/dom.js";

const STEP_MS = 450;
const FIGHT_MS = 1600;
const TURN_MARK_PIXELS = 26;
const ICONS = {
  play: "M4 2l10 6-10 6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  step: "M4 2l3-0 6 6-6 6H4l6-6z",
  turn: "M2 2l9 6-9 6zM11 2h3v12h-3z",
};

const icon = (name, direction = 1) =>
  svg(
    "svg",
    { viewBox: "0 0 16 16" },
    svg("path", { d: ICONS[name], transform: direction < 0 && "rotate(180 8 8)" }),
  );

const hasFight = (step) => step.entries?.some((entry) => entry.forces);

export class Transport {
  #timeline;
  #changed;
  #turnStarts;
  #playButton;
  #timer = null;

  /** `changed` is told whether the game went on by a single step. */
  constructor(timeline, shortcuts, changed) {
    this.#timeline = timeline;
    this.#changed = changed;
    this.#turnStarts = timeline.starts("turn");
    this.#addButtons(shortcuts);
    const scrubber = byId("scrubber");
    scrubber.max = timeline.last;
    scrubber.addEventListener("input", () => this.jump(scrubber.valueAsNumber));
    for (const input of [scrubber, byId("speed")]) input.addEventListener("change", () => input.blur());
    new ResizeObserver(() => this.#drawTurns()).observe(byId("turns"));
  }

  jump(index) {
    this.#pause();
    this.#go(index);
  }

  /** Go to where so many turns have been played. */
  jumpAfter(turns) {
    this.jump(this.#turnStarts[Math.max(turns, 0)] ?? this.#timeline.last);
  }

  #addButtons(shortcuts) {
    const timeline = this.#timeline;
    const fights = timeline.steps.flatMap((step, index) => (hasFight(step) ? [index] : []));
    const among = (indices, direction) => () => this.jump(timeline.nearest(indices, direction));
    const add = (id, key, words, picture, run) => {
      const button = html("button", { id, "aria-label": words, title: words, click: run }, picture);
      byId("buttons").append(button);
      shortcuts.bind([key], words, run, { repeats: id !== "play" });
      return button;
    };
    add("previous-turn", "ArrowUp", "Previous turn", icon("turn", -1), among(this.#turnStarts, -1));
    add("back", "ArrowLeft", "Step back", icon("step", -1), () => this.jump(timeline.index - 1));
    this.#playButton = add("play", " ", "Play or pause", icon("play"), () =>
      this.#timer ? this.#pause() : this.#play(),
    );
    this.#playButton.className = "primary";
    add("forward", "ArrowRight", "Step forward", icon("step"), () => this.jump(timeline.index + 1));
    add("next-turn", "ArrowDown", "Next turn", icon("turn"), among(this.#turnStarts, 1));
    add("next-fight", "b", "Next battle", "Battle", among(fights, 1));
    shortcuts.bind(["v"], "Previous battle", among(fights, -1), { repeats: true });
    const phases = timeline.starts("turn", "side", "phase");
    shortcuts.bind(["PageUp"], "Previous phase", among(phases, -1), { repeats: true });
    shortcuts.bind(["PageDown"], "Next phase", among(phases, 1), { repeats: true });
    shortcuts.bind(["Home"], "Set-up", () => this.jump(0));
    shortcuts.bind(["End"], "End of the game", () => this.jump(timeline.last));
  }

  /** A mark for each turn that has room for one. */
  #drawTurns() {
    const { steps, last } = this.#timeline;
    const track = byId("turns");
    let free = 0;
    const marks = this.#turnStarts.map((index) => {
      const [left, { turn }] = [(index / (last || 1)) * track.clientWidth, steps[index]];
      if (left < free) return null;
      free = left + TURN_MARK_PIXELS;
      return html(
        "button",
        { title: `Turn ${turn}`, style: { left: `${left}px` }, click: () => this.jump(index) },
        turn,
      );
    });
    fill(track, marks);
    this.#markTurn();
  }

  #markTurn() {
    for (const mark of byId("turns").children) {
      mark.setAttribute("aria-current", String(mark.textContent === String(this.#timeline.step.turn)));
    }
  }

  #go(index) {
    const onward = index === this.#timeline.index + 1 && index <= this.#timeline.last;
    this.#timeline.seek(index);
    byId("scrubber").value = this.#timeline.index;
    this.#markTurn();
    this.#changed(onward);
  }

  #play() {
    const timeline = this.#timeline;
    const advance = () => {
      this.#go(timeline.index === timeline.last ? 0 : timeline.index + 1);
      if (timeline.index === timeline.last) this.#pause();
      else
        this.#timer = setTimeout(
          advance,
          (hasFight(timeline.step) ? FIGHT_MS : STEP_MS) / byId("speed").value,
        );
    };
    fill(this.#playButton, icon("pause"));
    advance();
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    fill(this.#playButton, icon("play"));
  }
}
