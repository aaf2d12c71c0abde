// Panning and zooming. A gesture only moves layers that are already painted; they are painted
// again, sharp at the new scale, once it pauses.

import { calm } from "./dom.js";

const GLIDE = { duration: 260, easing: "ease-out" };
const CLOSEST = 4;
const SETTLE_MS = 200;
const DRAG_PIXELS = 5;
const MARGIN = 70;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  #viewport;
  #world;
  #box = { x: 0, y: 0, width: 1, height: 1 };
  #x = 0;
  #y = 0;
  #scale = 1;
  #painted = 1;
  #timer;
  #pointers = new Map();
  #travelled = 0;

  constructor(viewport, world) {
    this.#viewport = viewport;
    this.#world = world;
    viewport.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    viewport.addEventListener("pointerdown", (event) => this.#press(event));
    viewport.addEventListener("pointermove", (event) => this.#drag(event));
    for (const name of ["pointerup", "pointercancel"]) {
      viewport.addEventListener(name, (event) => this.#pointers.delete(event.pointerId));
    }
  }

  /** Whether the last press moved the map, and so was no click. */
  get dragged() {
    return this.#travelled > DRAG_PIXELS;
  }

  get dragging() {
    return this.dragged && this.#pointers.size > 0;
  }

  cover(box) {
    this.#box = box;
    this.#sharpen();
  }

  /** The point of the map under a pointer. */
  toMap(event) {
    const [x, y] = this.#local(event);
    return [(x - this.#x) / this.#scale + this.#box.x, (y - this.#y) / this.#scale + this.#box.y];
  }

  toViewport([x, y]) {
    return [(x - this.#box.x) * this.#scale + this.#x, (y - this.#box.y) * this.#scale + this.#y];
  }

  pan(dx, dy) {
    this.#x += dx;
    this.#y += dy;
    this.#move();
  }

  zoom(factor, [x, y] = this.#middle) {
    const scale = clamp(this.#scale * factor, Math.min(this.#fitting(this.#box) * 0.8, 1), CLOSEST);
    this.#x = x - ((x - this.#x) * scale) / this.#scale;
    this.#y = y - ((y - this.#y) * scale) / this.#scale;
    this.#scale = scale;
    this.#move();
  }

  fit() {
    this.#look(this.#box, this.#fitting(this.#box));
  }

  /** Put a box in the middle, at a scale that leaves some room round it. */
  closeUp(box) {
    this.#look(box, Math.max(this.#scale, this.#fitting(box) * 0.8));
  }

  /** Show some points as closely as they allow. If that is farther than `least`, show the middle ones. */
  frame(points, least = 0) {
    const box = points.length ? boxRound(points) : this.#box;
    const [scale, whole] = [Math.min(this.#fitting(box), 1.15), this.#fitting(this.#box)];
    if (Math.max(scale, least) <= whole * 1.15) this.fit();
    else if (scale >= least || !points.length) this.#look(box, scale);
    else this.#look(boxRound([[median(points, 0), median(points, 1)]]), least);
  }

  /** Bring a point towards the middle, unless it is well in view. */
  reveal(point) {
    const [x, y] = this.toViewport(point);
    const [middleX, middleY] = this.#middle;
    const margin = Math.min(MARGIN, 30 * this.#scale);
    if (Math.abs(x - middleX) > middleX - margin || Math.abs(y - middleY) > middleY - margin) {
      const from = this.#world.style.transform;
      this.#centreOn(point);
      this.#move();
      if (!calm) this.#world.animate({ transform: [from, this.#world.style.transform] }, GLIDE);
    }
  }

  get #middle() {
    return [this.#viewport.clientWidth / 2, this.#viewport.clientHeight / 2];
  }

  #fitting({ width, height }) {
    const [x, y] = this.#middle;
    return clamp(Math.min((2 * x - 24) / width, (2 * y - 24) / height), 0.005, 2);
  }

  #look({ x, y, width, height }, scale) {
    this.#scale = scale;
    this.#centreOn([x + width / 2, y + height / 2]);
    this.#sharpen();
  }

  #centreOn([x, y]) {
    const [[halfWidth, halfHeight], box, scale] = [this.#middle, this.#box, this.#scale];
    this.#x = halfWidth - keptOnMap(x - box.x, box.width, halfWidth / scale) * scale;
    this.#y = halfHeight - keptOnMap(y - box.y, box.height, halfHeight / scale) * scale;
  }

  #local({ clientX, clientY }) {
    const { left, top } = this.#viewport.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-clamp(pixels * (event.ctrlKey ? 0.01 : 0.002), -0.4, 0.4)), this.#local(event));
  }

  #press(event) {
    if (!this.#pointers.size) this.#travelled = 0;
    this.#pointers.set(event.pointerId, this.#local(event));
    this.#viewport.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before || !event.buttons) return;
    const now = this.#local(event);
    const [dx, dy] = [now[0] - before[0], now[1] - before[1]];
    this.#pointers.set(event.pointerId, now);
    this.#travelled += Math.hypot(dx, dy);
    const other = [...this.#pointers.values()].find((point) => point !== now);
    const gap = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    if (other) this.zoom(gap(now) / gap(before), other);
    else if (this.dragged) this.pan(dx, dy);
  }

  #move() {
    this.#place();
    clearTimeout(this.#timer);
    // Far out, a sheet painted for close up would take more memory than the browser has for it.
    if (this.#scale < this.#painted / 2.5) this.#sharpen();
    else if (this.#scale !== this.#painted) this.#timer = setTimeout(() => this.#sharpen(), SETTLE_MS);
  }

  #place() {
    const [x, y] = this.#middle;
    this.#x = clamp(this.#x, MARGIN - this.#box.width * this.#scale, 2 * x - MARGIN);
    this.#y = clamp(this.#y, MARGIN - this.#box.height * this.#scale, 2 * y - MARGIN);
    const place = `translate(${Math.round(this.#x)}px, ${Math.round(this.#y)}px)`;
    this.#world.style.transform = `${place} scale(${this.#scale / this.#painted})`;
  }

  #sharpen() {
    this.#painted = this.#scale;
    // By size: the browser would apply a transform to the old paint.
    for (const { firstElementChild: picture } of this.#world.children) {
      picture?.setAttribute("width", this.#box.width * this.#scale);
      picture?.setAttribute("height", this.#box.height * this.#scale);
    }
    this.#place();
  }
}

/** The middle of a view, moved so that it shows as little as it can beyond the map's edge. */
function keptOnMap(middle, whole, half) {
  return whole <= 2 * half ? whole / 2 : clamp(middle, half - 10, whole - half + 10);
}

const ordered = (points, axis) => points.map((point) => point[axis]).sort((a, b) => a - b);

const median = (points, axis) => ordered(points, axis)[points.length >> 1];

function boxRound(points) {
  const span = (axis) => {
    const values = ordered(points, axis);
    return [values[0] - 2 * MARGIN, values.at(-1) - values[0] + 4 * MARGIN];
  };
  const [[x, width], [y, height]] = [span(0), span(1)];
  return { x, y, width, height };
}
