import { fractalNoise } from "../../src/math/noise.ts";
import { hashUnit } from "../../src/math/random.ts";
import { clamp, length, smoothstep, wrap } from "../../src/math/scalar.ts";
import { blur, highPass, makeField, tiled, toGrey } from "./field.ts";

const SIZE = 1024;

/** Blocks across and down the tile, and how far they stand out in texels, largest first. */
const FRACTURES = [[13, 10, 24], [27, 36, 11], [72, 84, 4.2], [170, 220, 1.4]] as const;

/** The relief, about ±1, of a face broken into tilted blocks one unit wide, cracked between them. */
function blocks(x: number, y: number, across: number, down: number, seed: number): number {
  let nearest = Infinity, second = Infinity, relief = 0;
  for (let j = Math.floor(y) - 1; j <= Math.floor(y) + 1; j++) {
    for (let i = Math.floor(x) - 1; i <= Math.floor(x) + 1; i++) {
      const block = wrap(j, down) * across + wrap(i, across);
      const dx = x - i - hashUnit(block, 0, seed), dy = y - j - hashUnit(block, 1, seed);
      const distance = length(dx, dy) + 0.5 * (Math.abs(dx + 0.3 * dy) + Math.abs(dy - 0.2 * dx));
      second = Math.min(second, Math.max(nearest, distance));
      if (distance >= nearest) continue;
      nearest = distance;
      const lean = (which: number): number => hashUnit(block, which, seed) - 0.5;
      relief = 0.6 * lean(2) + 1.7 * lean(3) * dx + (0.25 + 1.7 * lean(4)) * dy;
    }
  }
  return relief * smoothstep(-0.1, 0.12, second - nearest) -
    0.1 * smoothstep(0.1, 0, second - nearest);
}

/** A tiling cliff face of blocks, ledges and cracks, lit from the top of the picture. */
export function makeRock(seed: number): Uint8Array {
  const grain = (x: number, y: number, across: number, octaves: number): number =>
    fractalNoise(x * across / SIZE, y * across / SIZE, seed + across, octaves, across);
  const relief = makeField(SIZE, (x, y) => {
    const u = (x + 16 * grain(x, y, 14, 4)) / SIZE, v = (y + 20 * grain(x, y, 9, 5)) / SIZE;
    let height = 2.5 * grain(x, y, 60, 4);
    for (const [across, down, depth] of FRACTURES) {
      height += depth * blocks(u * across, v * down, across, down, seed + down);
    }
    // Each bed of rock juts out toward its foot.
    const bed = wrap(v * 47 + 2 * grain(x, y, 5, 2), 1);
    return height + 4 * bed * smoothstep(1, 0.85, bed) * smoothstep(-0.1, 0.3, grain(x, y, 11, 2));
  });
  const around = blur(relief, 4, "tile").values;
  const lit = makeField(SIZE, (x, y, at) => {
    const here = relief.values[at];
    const slopeX = tiled(relief, x + 1, y) - here, slopeY = tiled(relief, x, y + 1) - here;
    const facing = (0.55 + 0.8 * slopeY + 0.25 * slopeX) / length(slopeX, slopeY, 1);
    let overhang = 0;
    for (let up = 1; up < 12; up++) {
      overhang = Math.max(overhang, tiled(relief, x, y - up) - here - 0.7 * up);
    }
    return Math.max(facing, -0.1) * (1 - 0.7 * smoothstep(0, 2.5, overhang)) +
      0.06 * clamp(here - around[at], -6, 3) + 0.2 * grain(x, y, 24, 6);
  });
  return toGrey(highPass(lit, 24), 50);
}
