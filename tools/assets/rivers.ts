// Stream-power erosion: the land rises, and rivers cut it down faster the more ground they drain.
import { hashUnit } from "../../src/math/random.ts";
import type { Field } from "./field.ts";
import { HeightQueue } from "./height_queue.ts";

const STEP_X = [1, -1, 0, 0, 1, 1, -1, -1];
const STEP_Y = [0, 0, 1, -1, 1, -1, 1, -1];
/** A river's slope falls as this power of the area it drains. */
const CONCAVITY = 0.36;
/** The area, in square metres, drained by a stream whose slope is the land's `steepness`. */
const STREAM_AREA = 10_000;

export interface Land {
  /** Metres. */
  readonly heights: Field;
  /** Metres between samples. */
  readonly spacing: number;
  /** The slope at which a small stream balances the uplift; 0 where water leaves the land. */
  readonly steepness: Field;
  /** The steepest slope that the rock holds. */
  readonly talus: Field;
}

interface Drainage {
  /** Every sample, each after the one it drains into. */
  readonly order: Int32Array;
  /** The sample that each drains into; an outlet, itself. */
  readonly receivers: Int32Array;
}

/** Floods the land from its outlets upward, filling pits, and gives each sample a way down. */
function drain({ heights: { size, values }, steepness }: Land, seed: number): Drainage {
  const order = new Int32Array(values.length), receivers = new Int32Array(values.length);
  const queued = new Uint8Array(values.length), done = new Uint8Array(values.length);
  const queue = new HeightQueue(values.length);
  let count = 0;
  for (let at = 0; at < values.length; at++) {
    if (steepness.values[at] > 0) continue;
    queued[at] = 1;
    queue.push(at, values[at]);
  }
  while (queue.length > 0) {
    const at = queue.pop(), x = at % size, y = (at - x) / size;
    let best = -1;
    receivers[at] = at;
    for (let way = 0; way < 8; way++) {
      const nextX = x + STEP_X[way], nextY = y + STEP_Y[way], next = nextY * size + nextX;
      if (nextX < 0 || nextY < 0 || nextX >= size || nextY >= size) continue;
      if (!queued[next]) {
        queued[next] = 1;
        values[next] = Math.max(values[next], values[at] + 0.01);
        queue.push(next, values[next]);
      } else if (done[next] && steepness.values[at] > 0) {
        // Chance in the choice keeps rivers from following the grid's eight directions.
        const slope = (values[at] - values[next]) * (way < 4 ? 1 : Math.SQRT1_2);
        const appeal = slope * (0.35 + hashUnit(at, way, seed));
        if (appeal > best) {
          best = appeal;
          receivers[at] = next;
        }
      }
    }
    done[at] = 1;
    order[count++] = at;
  }
  return { order, receivers };
}

/** One implicit step of uplift and cutting. With a `pace` of 1, a ridge goes half way to balance. */
export function cutRivers(land: Land, pace: number, seed: number): void {
  const { heights: { size, values }, spacing, steepness, talus } = land;
  const { order, receivers } = drain(land, seed);
  const drained = new Float32Array(values.length).fill(1);
  for (let n = order.length - 1; n >= 0; n--) {
    drained[receivers[order[n]]] += drained[order[n]];
  }
  const sampleShare = (spacing * spacing / STREAM_AREA) ** CONCAVITY;
  for (const at of order) {
    const below = receivers[at], apart = Math.abs(below - at);
    if (apart === 0) continue;
    const run = apart === 1 || apart === size ? spacing : spacing * Math.SQRT2;
    const power = drained[at] ** CONCAVITY;
    const slope = steepness.values[at] / (power * sampleShare);
    const pull = pace * power;
    const cut = (values[at] + pull * (values[below] + slope * run)) / (1 + pull);
    values[at] = Math.min(cut, values[below] + talus.values[at] * run);
  }
}
