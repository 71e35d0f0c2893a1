// Inertia: held keys build speed, and it dies away when they are released.

import { FRAME_RATE } from "../../core/frame_rate.ts";
import type { Move } from "../../input/events.ts";
import { clamp, length, wrap } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";

/** A camera moves one step for each frame. */
export const STEPS_PER_SECOND = FRAME_RATE;

/** What the user asks of one step. */
export interface Push {
  /** Shares of the top speed. */
  readonly forward: number;
  readonly right: number;
  /** Degrees to the right, and up. */
  readonly turn: number;
  readonly tilt: number;
}

const TURN_DEGREES = 75 / STEPS_PER_SECOND;
const TILT_DEGREES = 45 / STEPS_PER_SECOND;

/** A speed from −1 to 1, one step on: it gains `gain` while pushed and keeps `keep` when not. */
function eased(speed: number, push: number, gain: number, keep: number): number {
  if (push !== 0) {
    return clamp((speed * push < 0 ? speed * keep : speed) + push * gain, -1, 1);
  }
  return Math.abs(speed) < 0.02 ? 0 : speed * keep;
}

export class Motion {
  /** Walks on with no key held. */
  autoWalk: boolean = false;
  readonly #held: Set<Move> = new Set();
  /** Pressed since the last step, so that the shortest tap still counts. */
  readonly #tapped: Set<Move> = new Set();
  #forward: number = 0;
  #right: number = 0;
  #turn: number = 0;
  #tilt: number = 0;
  #lookRight: number = 0;
  #lookUp: number = 0;

  hold(move: Move, down: boolean): void {
    if (!down) return void this.#held.delete(move);
    this.#held.add(move);
    this.#tapped.add(move);
    if (move === "forward" || move === "back") this.autoWalk = false;
  }

  /** Adds a turn of the pointer, in degrees, to the next step. */
  look(right: number, up: number): void {
    this.#lookRight += right;
    this.#lookUp += up;
  }

  releaseKeys(): void {
    this.#held.clear();
  }

  halt(): void {
    this.#forward = this.#right = 0;
    this.autoWalk = false;
  }

  #axis(plus: Move, minus: Move): number {
    const down = (move: Move): number => Number(this.#held.has(move) || this.#tapped.has(move));
    return down(plus) - down(minus);
  }

  /** Advances one step. Null at rest. */
  step(): Push | null {
    const onward = this.autoWalk ? 1 : this.#axis("forward", "back");
    this.#forward = eased(this.#forward, onward, 0.1, 0.85);
    this.#right = eased(this.#right, this.#axis("right", "left"), 0.1, 0.85);
    this.#turn = eased(this.#turn, this.#axis("turnRight", "turnLeft"), 0.25, 0.5);
    this.#tilt = eased(this.#tilt, this.#axis("lookUp", "lookDown"), 0.25, 0.5);
    const diagonal = Math.max(1, length(this.#forward, this.#right));
    const push = {
      forward: this.#forward / diagonal,
      right: this.#right / diagonal,
      turn: this.#turn * TURN_DEGREES + this.#lookRight,
      tilt: this.#tilt * TILT_DEGREES + this.#lookUp,
    };
    this.#lookRight = this.#lookUp = 0;
    this.#tapped.clear();
    return push.forward || push.right || push.turn || push.tilt ? push : null;
  }
}

export function turned(camera: Camera, { turn, tilt }: Push): Camera {
  return {
    ...camera,
    heading: wrap(camera.heading + turn, 360),
    pitch: clamp(camera.pitch + tilt, -90, 90),
  };
}
