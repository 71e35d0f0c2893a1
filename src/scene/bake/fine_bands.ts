// Where the surface's finest level only adds to the data, it is baked apart from the other levels,
// and only in the bands that a frame sees from near by.
import { lerp } from "../../math/scalar.ts";
import { fineReach, type Lighting } from "../light/lighting.ts";
import type { Projection } from "../projection.ts";
import type { World } from "../world.ts";
import { BAND_BITS } from "./surface.ts";

/** Whether half of a surface of this size still has about a texel for each cell. */
export function canBakeApart(world: World, width: number, height: number): boolean {
  const { terrain, options, drape } = world;
  return options.quality === "high" && drape === null &&
    width / 2 >= 0.8 * (terrain.width - 1) && height / 2 >= 0.8 * (terrain.height - 1);
}

/** The bands of the finest level that a picture may read, from north to south. */
export function bandsInView(world: World, lighting: Lighting, projection: Projection): number[] {
  const { height } = lighting.surface, bands = height >> BAND_BITS;
  const bandSize = world.extent.sizeY / bands, w = fineReach(world, lighting, projection);
  // The view's pyramid out to that reach, as y and z, with a pixel to spare on every side.
  const corners = [[projection.eyeY, projection.eyeZ]];
  for (const y of [-1, 2 * projection.centreY]) {
    projection.chooseRow(y);
    for (const x of [-1, 2 * projection.centreX]) {
      corners.push([projection.pointY(x, w), projection.pointZ(w)]);
    }
  }
  // Its part below the highest ground reaches farthest at a corner, or where an edge leaves it.
  const top = world.terrain.max * world.terrain.zScale + bandSize;
  let north = Infinity, south = -Infinity;
  for (const [y, z] of corners.filter(([, z]) => z <= top)) {
    for (const [otherY, otherZ] of corners) {
      const end = otherZ > top ? lerp(y, otherY, (top - z) / (otherZ - z)) : y;
      north = Math.min(north, end);
      south = Math.max(south, end);
    }
  }
  const first = Math.max(Math.floor(north / bandSize - 0.5), 0);
  const last = Math.min(Math.floor(south / bandSize + 0.5), bands - 1);
  return Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => first + at);
}
