import { sharedFloats } from "../../core/memory.ts";
import type { WorldSource } from "../source.ts";
import { extentOf, type Terrain } from "../terrain.ts";

/** Blurs along rows (`gap` 1) or columns (`gap` = width), leaving edges and void rims alone. */
function blur(from: Float32Array, to: Float32Array, width: number, gap: number): void {
  to.set(from);
  for (let row = width; row < from.length - width; row += width) {
    for (let at = row + 1; at < row + width - 1; at++) {
      const value = (from[at - gap] + from[at] + from[at + gap]) / 3;
      if (!Number.isNaN(value)) to[at] = value;
    }
  }
}

/** Eight-bit heights on gentle ground are terraces, which light would pick out as rings. */
export function withoutTerraces(source: WorldSource, terrain: Terrain): Float32Array {
  const { fullScale } = source.grid, { heights, quality } = source.options;
  const { width, height } = terrain;
  if (fullScale === null || fullScale > 255 || quality === "plain") return terrain.heights;
  const quantum = heights ? Math.abs(heights[1] - heights[0]) / fullScale : 1;
  const terraceSlope = quantum * terrain.zScale / extentOf(terrain).dx;
  if (terraceSlope < 0.1 || width * height > 5e6) return terrain.heights;
  const relief = sharedFloats(width * height), between = new Float32Array(relief.length);
  relief.set(terrain.heights);
  for (let round = Math.min(8, Math.ceil(terraceSlope * 4)); round > 0; round--) {
    blur(relief, between, width, 1);
    blur(between, relief, width, width);
  }
  return relief;
}
