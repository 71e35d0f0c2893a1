import { fractalNoise } from "../../src/math/noise.ts";
import { hashUnit } from "../../src/math/random.ts";
import { clamp, length, smoothstep, wrap } from "../../src/math/scalar.ts";
import { blur, highPass, makeField, tiled, toGrey } from "./field.ts";

const SIZE = 1024;

/** Crags across and down the tile, and how steep their sides are, largest first. */
const CRAGS = [[7, 4, 0.5], [15, 9, 0.55], [29, 23, 0.5], [53, 61, 0.42], [
  121,
  149,
  0.34,
]] as const;
/** How a crag's sides fall away: to the left and right, above and, steepest, below. */
const SIDES = [[-2, 0.3], [2.2, 0.5], [-0.9, -1.3], [0.9, -1.2], [0.5, 3]];

/** The relief of leaning, flat-sided crags about one unit wide, which grow through one another. */
function crags(x: number, y: number, across: number, down: number, seed: number): number {
  let highest = -Infinity;
  for (let j = Math.floor(y) - 1; j <= Math.floor(y) + 1; j++) {
    for (let i = Math.floor(x) - 1; i <= Math.floor(x) + 1; i++) {
      const crag = wrap(j, down) * across + wrap(i, across);
      const chance = (which: number): number => hashUnit(crag, which, seed) - 0.5;
      const dx = x - i - 0.5 - chance(0) * 0.9, dy = y - j - 0.5 - chance(1) * 0.9;
      let height = 0.7 * chance(2) + 1.1 * chance(3) * dx + (0.25 + chance(4)) * dy;
      for (let face = 0; face < SIDES.length && height > highest; face++) {
        const [outX, outY] = SIDES[face];
        const out = (outX + 1.2 * chance(5 + face)) * dx + (outY + 1.2 * chance(10 + face)) * dy;
        height = Math.min(height, 0.55 + 0.7 * chance(2) - out);
      }
      highest = Math.max(highest, height);
    }
  }
  return Math.max(highest, -0.8);
}

/**
 * A tiling rock face, lit from above. It has buttresses, ledges and stains of every size, and no
 * outlines, so it passes for a boulder or for a mountainside.
 */
export function makeCliff(seed: number): Uint8Array {
  const grain = (x: number, y: number, across: number, octaves: number): number =>
    fractalNoise(x * across / SIZE, y * across / SIZE, seed + across, octaves, across);
  const relief = makeField(SIZE, (x, y) => {
    const u = (x + 13 * grain(x, y, 11, 6)) / SIZE, v = (y + 17 * grain(x, y, 8, 6)) / SIZE;
    let height = 1.6 * grain(x, y, 70, 4);
    CRAGS.forEach(([across, down, steepness], order) => {
      // Some slabs are smooth, and others shattered.
      const broken = order < 2 ? 1 : 0.3 + smoothstep(-0.3, 0.3, grain(x, y, 4 + 2 * order, 2));
      height += broken * steepness * SIZE / across *
        crags(u * across, v * down, across, down, seed + down);
    });
    return height;
  });
  const around = blur(relief, 7, "tile").values;
  const lit = makeField(SIZE, (x, y, at) => {
    const here = relief.values[at];
    const slopeX = tiled(relief, x + 1, y) - here, slopeY = tiled(relief, x, y + 1) - here;
    const facing = (0.6 + 0.65 * slopeY + 0.45 * slopeX) / length(slopeX, slopeY, 1);
    let overhang = 0;
    for (let up = 1; up < 30; up++) {
      overhang = Math.max(overhang, tiled(relief, x - (up >> 1), y - up) - here - up);
    }
    const stains = grain(x * 8, y, 6, 4) * smoothstep(-0.2, 0.4, grain(x, y, 5, 3));
    return (0.35 + 0.65 * Math.max(facing, -0.2)) * (1 - 0.35 * smoothstep(0, 4, overhang)) +
      0.014 * clamp(here - around[at], -16, 6) + 0.14 * stains + 0.1 * grain(x, y, 13, 7) +
      0.08 * grain(x, y, 256, 2);
  });
  return toGrey(highPass(lit, 60), 44);
}
