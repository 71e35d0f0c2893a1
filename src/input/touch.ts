// Fingers on a picture, as actions. One drags the view, two pan and zoom, a tap points and a second
// tap goes there.

import { length } from "../math/scalar.ts";
import { type Action, ZOOM_NOTCH } from "./events.ts";

/** Across and down, in pixels of the picture. */
type Pixel = readonly [number, number];

export interface TouchTarget {
  act(action: Action): void;
  size(): Pixel;
  orbiting(): boolean;
}

/** A finger that strays no farther than this has tapped. */
const TAP_PIXELS = 10;
const DOUBLE_TAP_PIXELS = 40, DOUBLE_TAP_MS = 400;

function between([ax, ay]: Pixel, [bx, by]: Pixel): number {
  return length(bx - ax, by - ay);
}

export class TouchInput {
  readonly #target: TouchTarget;
  readonly #fingers: Map<number, Pixel> = new Map();
  /** Where the only finger came down, for as long as it may be tapping. */
  #landed: Pixel | null = null;
  #lastTap: { at: Pixel; time: number } | null = null;
  /** How far apart two fingers were at the last notch. */
  #spread: number = 0;

  constructor(target: TouchTarget) {
    this.#target = target;
  }

  down(finger: number, at: Pixel): void {
    this.#fingers.set(finger, at);
    this.#landed = this.#fingers.size === 1 ? at : null;
    this.#spread = this.#pair()?.spread ?? 0;
  }

  move(finger: number, to: Pixel): void {
    const from = this.#fingers.get(finger), before = this.#pair(), target = this.#target;
    if (!from || this.#landed && between(this.#landed, to) < TAP_PIXELS) return;
    if (this.#landed) target.act({ kind: "point", at: null });
    this.#landed = null;
    this.#fingers.set(finger, to);
    if (before) return this.#pinch(before.middle);
    // A finger holds the scenery, so a walker turns the other way than for a mouse.
    const scale = (target.orbiting() ? 1 : -1) / target.size()[1];
    target.act({ kind: "look", dx: (to[0] - from[0]) * scale, dy: (to[1] - from[1]) * scale });
  }

  /** `time` is in milliseconds, or null if the browser has taken the finger for itself. */
  up(finger: number, time: number | null): void {
    const at = this.#landed, last = this.#lastTap;
    this.#fingers.delete(finger);
    this.#spread = this.#pair()?.spread ?? 0;
    this.#landed = this.#lastTap = null;
    if (at === null || time === null) return;
    if (last && time - last.time < DOUBLE_TAP_MS && between(last.at, at) < DOUBLE_TAP_PIXELS) {
      this.#target.act({ kind: "command", command: "go", at: this.#shares(last.at) });
      this.#target.act({ kind: "point", at: null });
    } else {
      this.#lastTap = { at, time };
      this.#target.act({ kind: "point", at: this.#shares(at) });
    }
  }

  #pair(): { middle: Pixel; spread: number } | null {
    const [a, b] = this.#fingers.values();
    if (!b) return null;
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.max(between(a, b), 1) };
  }

  #pinch(from: Pixel): void {
    const { middle, spread } = this.#pair()!, at = this.#shares(middle), target = this.#target;
    if (target.orbiting()) target.act({ kind: "pan", from: this.#shares(from), to: at });
    for (; spread >= this.#spread * ZOOM_NOTCH; this.#spread *= ZOOM_NOTCH) {
      target.act({ kind: "command", command: "faster", at });
    }
    for (; spread <= this.#spread / ZOOM_NOTCH; this.#spread /= ZOOM_NOTCH) {
      target.act({ kind: "command", command: "slower", at });
    }
  }

  #shares([x, y]: Pixel): Pixel {
    const [width, height] = this.#target.size();
    return [x / width, y / height];
  }
}
