// The block's cut faces: earth and water, both darker with depth.
import { clamp } from "../math/scalar.ts";
import { mix, OPAQUE, pack } from "./colour.ts";
import type { Shot } from "./shot.ts";
import { SIDE_EW, WATER_SIDE } from "./tags.ts";
import { waterColours } from "./water_shader.ts";

const EARTH_TOP = pack(168, 146, 120), EARTH_BASE = pack(96, 82, 72);

export function shadeSide(shot: Shot, y: number, from: number, to: number, tag: number): void {
  const { world, lens, air, target, pixels } = shot, light = shot.lighting.daylight;
  const { terrain, extent } = world;
  let low = extent.base, high = terrain.max, lowColour = EARTH_BASE, highColour = EARTH_TOP;
  if (tag === WATER_SIDE) {
    [lowColour, highColour] = waterColours(light);
    low = terrain.min;
    high = shot.view.water ?? high;
  } else {
    // The face in view is the one on the eye's side.
    const facing = tag === SIDE_EW
      ? light.sunX * Math.sign(lens.eyeX - extent.sizeX / 2)
      : light.sunY * Math.sign(lens.eyeY - extent.sizeY / 2);
    const shadow = (0.34 - 0.3 * facing + 0.3 * clamp(0.2 - light.sunZ, 0, 1)) * 256 | 0;
    lowColour = mix(lowColour, 0, shadow);
    highColour = mix(highColour, 0, shadow);
  }
  const perHeight = 256 / (high - low || 1);
  for (let x = from; x < to; x++) {
    const w = 1 / target.depth[y * target.pitch + x - target.left];
    const height = (lens.eyeZ + lens.rayZ * w) / terrain.zScale;
    const colour = mix(lowColour, highColour, clamp((height - low) * perHeight, 0, 256) | 0);
    const fog = air.fogAt(w * air.rayLength[x >> air.bits]) * 256 | 0;
    pixels[y * shot.pitch + x + shot.origin] = mix(colour, air.haze[x >> air.bits], fog) | OPAQUE;
  }
}
