import { clamp, length, smoothstep } from "../math/scalar.ts";
import { mixRgb, type Rgb } from "./colour.ts";
import type { Daylight } from "./daylight.ts";
import type { Lens } from "./lens.ts";
import type { View } from "./view.ts";
import type { World } from "./world.ts";

/** The gradient has this many steps from level to straight up, and as many down. */
const STEPS = 256;
/** Pixels from one knot of a row's haze to the next. */
export const KNOT_BITS = 4, KNOT = 1 << KNOT_BITS;

/** For each step: red, green, blue, and how far the sun's glow spreads there. */
function gradientOf(light: Daylight, block: boolean): Float32Array {
  const gradient = new Float32Array((2 * STEPS + 2) * 4);
  // A block stands against a backdrop that deepens downward; on foot, haze goes on below the horizon.
  const backdrop = mixRgb(light.cloudShade, light.zenith, 0.18).map((value) => value * 0.36);
  for (let step = 0; step < 2 * STEPS + 2; step++) {
    const sine = step / STEPS - 1, rise = Math.abs(sine);
    let colour: Rgb;
    if (sine >= 0) {
      const low = mixRgb(light.horizon, light.middle, sine * 1.25 / (sine + 0.25));
      colour = mixRgb(low, light.zenith, smoothstep(0.02, 0.85, sine));
    } else if (block) {
      const floor: Rgb = [backdrop[0], backdrop[1], backdrop[2]];
      colour = mixRgb(light.horizon, floor, smoothstep(0, 1, rise * 1.4 / (rise + 0.4)));
    } else colour = mixRgb(light.horizon, light.middle, smoothstep(0, 0.6, rise) * 0.6);
    gradient.set([...colour, 0.3 + 0.7 / (1 + rise * rise * 30)], step * 4);
  }
  return gradient;
}

/** The clear sky's colour in any direction, and how much of it distance lays over things. */
export class Air {
  /** The row's sky at every knot: red, green, blue, and the cosine of the angle from the sun. */
  knots: Float32Array = new Float32Array(0);
  /** The row's haze between each knot and the next, packed. */
  haze: Int32Array = new Int32Array(0);
  /** The length of the ray there: ground distance for each unit of w. */
  rayLength: Float32Array = new Float32Array(0);
  /** One over the distance at which fog hides everything; 0 without fog. */
  density: number = 0.5;
  #light: Daylight | null = null;
  #block: boolean = false;
  #gradient: Float32Array = new Float32Array(0);

  prepare(world: World, light: Daylight, view: View, lens: Lens, width: number): void {
    if (light !== this.#light || view.block !== this.#block) {
      this.#gradient = gradientOf(light, view.block);
      this.#light = light;
      this.#block = view.block;
    }
    const count = (width >> KNOT_BITS) + 4;
    if (this.haze.length < count) {
      this.knots = new Float32Array(count * 4);
      this.haze = new Int32Array(count);
      this.rayLength = new Float32Array(count);
    }
    const { fog, winter } = world.options, { sizeX, sizeY, side } = world.extent;
    const above = lens.eyeZ - world.terrain.max * world.terrain.zScale;
    const away = length(lens.eyeX - sizeX / 2, lens.eyeY - sizeY / 2, Math.max(0, above));
    if (typeof fog === "number") this.density = 1 / fog;
    else if (fog === "off" || view.block) this.density = 0;
    else this.density = (winter ? 2.2 : 1) / Math.max(side * 4, away * 6);
  }

  /** How much of a colour at this distance is haze, from 0 to 1. */
  fogAt(distance: number): number {
    const clear = 1 - distance * this.density;
    return clear > 0 ? 1 - clear * clear : 1;
  }

  /** Fills the knots around pixels `left ≤ x < right` of the lens's chosen row. */
  traceRow(lens: Lens, left: number, right: number): void {
    const { knots, haze, rayLength } = this, gradient = this.#gradient;
    const { sunX, sunY, sunZ, glow } = this.#light!;
    const glowRed = glow[0], glowGreen = glow[1], glowBlue = glow[2];
    const first = left >> KNOT_BITS, last = right + KNOT - 1 >> KNOT_BITS;
    let lengthBefore = 0;
    for (let knot = first, at = first * 4; knot <= last; knot++, at += 4) {
      const x = lens.rayX + lens.stepX * (knot << KNOT_BITS);
      const y = lens.rayY + lens.stepY * (knot << KNOT_BITS), z = lens.rayZ;
      const size = Math.sqrt(x * x + y * y + z * z), inverse = 1 / size;
      const place = clamp(z * inverse + 1, 0, 2) * STEPS, step = place | 0, t = place - step;
      const g = step * 4;
      const red = gradient[g] + (gradient[g + 4] - gradient[g]) * t;
      const green = gradient[g + 1] + (gradient[g + 5] - gradient[g + 1]) * t;
      const blue = gradient[g + 2] + (gradient[g + 6] - gradient[g + 2]) * t;
      const toward = (x * sunX + y * sunY + z * sunZ) * inverse;
      // A wide glow that hugs the horizon, and a tight one around the sun.
      const wide = 1 / (1 + (1 - toward) * 3.2);
      const shine = 0.62 * wide * wide * gradient[g + 3] + 0.38 / (1 + (1 - toward) * 70);
      knots[at] = red + (glowRed - red) * shine;
      knots[at + 1] = green + (glowGreen - green) * shine;
      knots[at + 2] = blue + (glowBlue - blue) * shine;
      knots[at + 3] = toward;
      if (knot > first) {
        haze[knot - 1] = knots[at] + knots[at - 4] + 1 >> 1 |
          knots[at + 1] + knots[at - 3] + 1 >> 1 << 8 |
          knots[at + 2] + knots[at - 2] + 1 >> 1 << 16;
        rayLength[knot - 1] = (size + lengthBefore) / 2;
      }
      lengthBefore = size;
    }
  }
}
