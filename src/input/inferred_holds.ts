import { clamp } from "../math/scalar.ts";
import type { Move } from "./events.ts";

/** Longer than the wait before a key first repeats: 660 ms on X11, 500 on most desktops. */
const USUAL_DELAY_MS = 750;
const LONGEST_DELAY_MS = 1200;
/** Bytes closer together than this come from a key that is held. */
const REPEAT_GAP_MS = 125;
/** How long after its last repeat a walking key still counts as held. */
const WALK_LINGER_MS = 200;
/** How long one byte of a turning key turns for. */
const TAP_MS = 100;

const OPPOSITES: Readonly<Record<Move, Move>> = {
  forward: "back",
  back: "forward",
  left: "right",
  right: "left",
  turnLeft: "turnRight",
  turnRight: "turnLeft",
  lookUp: "lookDown",
  lookDown: "lookUp",
};

function walks(move: Move | null): boolean {
  return move === "forward" || move === "back";
}

function strafes(move: Move | null): boolean {
  return move === "left" || move === "right";
}

interface Hold {
  /** When the key went down, and when it counts as released. */
  readonly since: number;
  until: number;
  repeating: boolean;
}

/**
 * Guesses which keys are down on a terminal that reports no releases. Such a terminal sends a held
 * key once, pauses, then repeats it, and drops it for good as soon as another key goes down:
 *
 *     bytes   ↑ . . . . . . ↑↑↑↑↑↑↑ D . . . . . . DDDDDD
 *     walk    ──────────────────────────────────────────────────────
 *     turn                          ──            ────────
 */
export class InferredHolds {
  readonly #change: (move: Move, down: boolean) => void;
  readonly #holds: Map<Move, Hold> = new Map();
  #delay: number = USUAL_DELAY_MS;
  #last: { move: Move | null; at: number; gap: number } = { move: null, at: 0, gap: Infinity };

  constructor(change: (move: Move, down: boolean) => void) {
    this.#change = change;
  }

  /** When `expire` must be called next. */
  get deadline(): number {
    return Math.min(...Array.from(this.#holds.values(), (hold) => hold.until));
  }

  /** Notes one byte of a key. `move` is null for a key that moves nothing. */
  typed(move: Move | null, now: number): void {
    const gap = move === this.#last.move ? now - this.#last.at : Infinity;
    const repeating = gap < REPEAT_GAP_MS;
    if (move !== null) {
      if (repeating) this.#learnDelay(this.#last.gap);
      this.release(OPPOSITES[move]);
      this.#hold(move, now, gap);
    }
    this.#last = { move, at: now, gap };

    // This key has silenced the others, which may well be down still.
    for (const [held, hold] of this.#holds) {
      if (held === move || !(walks(held) || strafes(held))) continue;
      if (walks(move) || (strafes(move) && !hold.repeating)) continue;
      hold.until = Math.max(hold.until, now + this.#delay);
    }
  }

  expire(now: number): void {
    for (const [move, hold] of this.#holds) if (hold.until <= now) this.release(move);
  }

  release(move: Move): void {
    if (this.#holds.delete(move)) this.#change(move, false);
  }

  releaseAll(): void {
    this.expire(Infinity);
  }

  #hold(move: Move, now: number, gap: number): void {
    let hold = this.#holds.get(move);
    if (!hold) {
      this.#holds.set(move, hold = { since: now, until: now, repeating: false });
      this.#change(move, true);
    }
    hold.repeating = gap < REPEAT_GAP_MS;
    if (walks(move) || strafes(move)) {
      hold.until = hold.repeating
        ? Math.max(now + WALK_LINGER_MS, hold.since + this.#delay)
        : now + this.#delay;
    } else hold.until = now + (hold.repeating ? clamp(gap * 2, TAP_MS, WALK_LINGER_MS) : TAP_MS);
  }

  /** A pause that was followed by repeats is the keyboard's delay, which may be a long one. */
  #learnDelay(pause: number): void {
    if (pause < LONGEST_DELAY_MS) this.#delay = Math.max(this.#delay, pause + 80);
  }
}
