import type { DepthTarget } from "../raster/depth_target.ts";
import type { Air } from "./air.ts";
import type { Lens } from "./lens.ts";
import type { Lighting } from "./lighting.ts";
import type { View } from "./view.ts";
import type { World } from "./world.ts";

/** What a shader works from, and the pixels it writes: for the picture, or for its mirror image. */
export interface Shot {
  world: World;
  lighting: Lighting;
  view: View;
  readonly lens: Lens;
  readonly air: Air;
  readonly target: DepthTarget;
  /** Packed colours. Pixel (x, y) is at `y·pitch + x + origin`. */
  pixels: Int32Array;
  pitch: number;
  origin: number;
}
