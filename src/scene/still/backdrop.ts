// What a figure has in place of the sky: a plain colour or nothing, with the block's soft shadow.
import type { Rgb } from "../../core/grid.ts";
import { sharedFloats } from "../../core/memory.ts";
import { clamp, length, lerp, smoothstep } from "../../math/scalar.ts";
import { bilinear, sampleAt } from "../../terrain/terrain.ts";
import type { Daylight } from "../light/daylight.ts";
import type { Projection } from "../projection.ts";
import type { World } from "../world.ts";

export interface Backdrop {
  /** Null is transparent. */
  readonly colour: Rgb | null;
  /** Whether a block casts its shadow on it. */
  readonly shadowed: boolean;
}

/** The darkness of the floor that a block stands on, from 0 to 1, on a grid in ground space. */
export interface FloorShadow {
  readonly values: Float32Array;
  readonly gap: number;
  readonly z: number;
}

/** The grid has this many points along the map's longer side, and this many more beyond each edge. */
const POINTS = 192, AROUND = 40, SIDE = POINTS + 2 * AROUND;
/** A lower sun would throw the shadow out of the picture. This is the least tangent. */
const LEAST_RISE = 0.9;
/** The shadow is three blurs, each with a radius in points and a darkness: two all round, and the sun's. */
const CONTACT = [1, 0.3], AMBIENT = [6, 0.26], CAST = [3, 0.3];
/** Seen from straight above, it has this share of that darkness. */
const IN_A_PLAN = 0.55;
/** It fades out over this share of the picture's height at the edges, so it is never cut off. */
const EDGE_FADE = 0.035;

/** Three box blurs each way are nearly a Gaussian. */
function blurred(values: Float32Array, radius: number): Float32Array {
  let from = values.slice(), to = values.slice();
  for (let pass = 0; pass < 6; pass++) {
    // Each pass writes its rows as columns.
    for (let y = 0; y < SIDE; y++) {
      for (let x = -radius, sum = 0; x < SIDE; x++) {
        if (x + radius < SIDE) sum += from[y * SIDE + x + radius];
        if (x > radius) sum -= from[y * SIDE + x - radius - 1];
        if (x >= 0) to[x * SIDE + y] = sum / (2 * radius + 1);
      }
    }
    [from, to] = [to, from];
  }
  return from;
}

/** `world` is as it is drawn. */
export function floorShadowOf(world: World, water: number | null, light: Daylight): FloorShadow {
  const { terrain, edges, extent: { base, side } } = world, gap = side / (POINTS - 1);
  const level = Math.max(length(light.sunX, light.sunY), 1e-6);
  const rise = Math.max(light.sunZ / level, LEAST_RISE);
  const footprint = new Float32Array(SIDE * SIDE), cast = footprint.slice();
  for (let y = AROUND; y < AROUND + POINTS; y++) {
    for (let x = AROUND; x < AROUND + POINTS; x++) {
      const col = terrain.col0 + (x - AROUND) * gap / terrain.cellX;
      const row = terrain.row0 + (y - AROUND) * gap / terrain.cellY;
      if (col > edges.east + 1e-6 || row > edges.south + 1e-6) continue;
      const ground = terrain.heights[sampleAt(terrain, col, row)];
      const top = Math.max(Number.isNaN(ground) ? base : ground, water ?? base);
      if (!(top > base)) continue;
      footprint[y * SIDE + x] = 1;
      const reach = Math.min((top - base) * terrain.zScale / rise / gap, AROUND / 2);
      for (let step = 0; step <= reach; step++) {
        const across = Math.round(x - step * light.sunX / level);
        cast[Math.round(y - step * light.sunY / level) * SIDE + across] = light.risen;
      }
    }
  }
  const values = sharedFloats(SIDE * SIDE);
  for (
    const [mask, [radius, darkness]] of [[footprint, CONTACT], [footprint, AMBIENT], [
      cast,
      CAST,
    ]] as const
  ) {
    blurred(mask, radius).forEach((share, at) => values[at] += (1 - values[at]) * share * darkness);
  }
  return { values, gap, z: base * terrain.zScale };
}

/** The darkness of the floor behind sample x of row y, which the projection must have chosen. */
export function floorShade(
  { values, gap, z }: FloorShadow,
  projection: Projection,
  x: number,
  y: number,
): number {
  const w = (z - projection.eyeZ) / projection.rayZ, { centreX, centreY } = projection;
  const i = projection.pointX(x, w) / gap + AROUND, j = projection.pointY(x, w) / gap + AROUND;
  if (!(w > 0 && i > 0 && j > 0 && i < SIDE - 1 && j < SIDE - 1)) return 0;
  const inside = Math.min(centreX - Math.abs(x - centreX), centreY - Math.abs(y - centreY));
  return clamp(bilinear(values, SIDE, SIDE, i, j), 0, 1) *
    smoothstep(0, 2 * centreY * EDGE_FADE, inside) *
    lerp(1, IN_A_PLAN, smoothstep(0.9, 1, -projection.forwardZ));
}
