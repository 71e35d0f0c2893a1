import { seededRandom } from "../../src/math/random.ts";
import { length } from "../../src/math/scalar.ts";
import { type Field, sample } from "./field.ts";

const LIFE = 70;
const INERTIA = 0.35;
/** Metres of soil that a drop carries for each metre that it falls in a step. */
const CAPACITY = 0.5;
const CUTTING = 0.08;
const SETTLING = 0.06;

/** Adds `amount` to the four samples around (x, y). */
function heap({ size, values }: Field, x: number, y: number, amount: number): void {
  const i = Math.floor(x), j = Math.floor(y), u = x - i, v = y - j, at = j * size + i;
  values[at] += amount * (1 - u) * (1 - v);
  values[at + 1] += amount * u * (1 - v);
  values[at + size] += amount * (1 - u) * v;
  values[at + size + 1] += amount * u * v;
}

/** Runs drops downhill. They scour gullies where it is steep, and leave fans where it eases. */
export function rain(heights: Field, drops: number, seed: number): void {
  const random = seededRandom(seed), last = heights.size - 1;
  for (let drop = 0; drop < drops; drop++) {
    let x = random() * last, y = random() * last, wayX = 0, wayY = 0, load = 0;
    for (let step = 0; step < LIFE; step++) {
      const here = sample(heights, x, y);
      wayX = wayX * INERTIA + sample(heights, x - 0.5, y) - sample(heights, x + 0.5, y);
      wayY = wayY * INERTIA + sample(heights, x, y - 0.5) - sample(heights, x, y + 0.5);
      const speed = length(wayX, wayY), nextX = x + wayX / speed, nextY = y + wayY / speed;
      if (!(nextX > 0 && nextY > 0 && nextX < last && nextY < last)) break;
      const fall = here - sample(heights, nextX, nextY);
      const spare = fall * CAPACITY - load;
      const taken = fall < 0 ? Math.max(fall, -load) : spare * (spare > 0 ? CUTTING : SETTLING);
      heap(heights, x, y, -taken);
      load += taken;
      x = nextX;
      y = nextY;
    }
  }
}
