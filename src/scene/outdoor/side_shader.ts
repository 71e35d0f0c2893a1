// The block's cut faces: earth and water, both darker with depth.
import { clamp } from "../../math/scalar.ts";
import { mix, OPAQUE, pack } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { SIDE_EW, WATER_SIDE } from "../tags.ts";
import { waterColours } from "./water_shader.ts";

const EARTH_TOP = pack(168, 146, 120), EARTH_BASE = pack(96, 82, 72);
const STONE_TOP = pack(140, 140, 144), STONE_BASE = pack(72, 72, 78);

export function shadeSide(
  context: PassContext,
  y: number,
  from: number,
  to: number,
  tag: number,
): void {
  const { world, projection, atmosphere, target, pixels } = context,
    light = context.lighting.daylight;
  const { terrain, extent } = world;
  const stony = world.cover.body === "airless";
  let low = extent.base, high = world.cover.high;
  let lowColour = stony ? STONE_BASE : EARTH_BASE, highColour = stony ? STONE_TOP : EARTH_TOP;
  if (tag === WATER_SIDE) {
    [lowColour, highColour] = waterColours(light);
    low = world.cover.low;
    high = context.view.water ?? high;
  } else {
    // The face in view is the one on the eye's side.
    const facing = tag === SIDE_EW
      ? light.sunX * Math.sign(projection.eyeX - extent.sizeX / 2)
      : light.sunY * Math.sign(projection.eyeY - extent.sizeY / 2);
    const shadow = (0.34 - 0.3 * facing + 0.3 * clamp(0.2 - light.sunZ, 0, 1)) * 256 | 0;
    // Where light bounces, the floor throws some onto the block's foot.
    if (world.traced) lowColour = mix(lowColour, highColour, 190);
    lowColour = mix(lowColour, 0, shadow);
    highColour = mix(highColour, 0, shadow);
  }
  const perHeight = 256 / (high - low || 1);
  const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
  const perZ = perHeight / terrain.zScale, { depth } = target, { bits } = atmosphere;
  for (let x = from, last = -1, colour = 0; x < to; x++) {
    const w = 1 / depth[row + x], knot = x >> bits;
    const share = clamp(projection.pointZ(w) * perZ - low * perHeight, 0, 256) | 0;
    // The colour holds until the next step of the gradient, or the next span.
    if ((knot << 9 | share) !== last) {
      last = knot << 9 | share;
      const fog = atmosphere.fogAt(w * atmosphere.rayLength[knot]) * 256 | 0;
      colour = mix(mix(lowColour, highColour, share), atmosphere.haze[knot], fog) | OPAQUE;
    }
    pixels[out + x] = colour;
  }
}
