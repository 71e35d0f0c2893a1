import type { BakedLook } from "../../options/look.ts";
import { type ColourMap, powerOfTwoAtLeast } from "../../raster/sampling/colour_map.ts";
import type { Daylight } from "./daylight.ts";
import type { Projection } from "../projection.ts";
import type { World } from "../world.ts";
import type { ShadeGrid } from "./shade_grid.ts";

/** Everything baked for one look. */
export interface Lighting {
  readonly daylight: Daylight;
  readonly look: BakedLook;
  /** How much of the sun, and of the sky, the ground sees. */
  readonly sunlit: ShadeGrid;
  readonly open: ShadeGrid;
  /** The lit ground from edge to edge. Alpha is how strongly close-up detail shows. */
  readonly surface: ColourMap;
  /**
   * Set where the surface's finest level is baked apart. Only the picture's ground may read it,
   * within `fineReach`, and only if the bands in view are "ready".
   */
  readonly fine?: "ready" | "missing";
}

/** The finest level, if it is baked apart, shows where a pixel is narrower than this many texels. */
const FINE_PIXEL = Math.SQRT2;

/** The w within which ground may be shaded from the finest level of the surface. */
export function fineReach({ extent }: World, lighting: Lighting, projection: Projection): number {
  const { surface, fine } = lighting;
  if (fine === undefined) return Infinity;
  if (fine === "missing" || projection.mirrored) return 0;
  const texel = Math.max(extent.sizeX / surface.width, extent.sizeY / surface.height);
  return FINE_PIXEL * texel * projection.focalX;
}

/** From about this alpha up, the close-up detail is rock's. */
export const ROCK_ALPHA = 184;
/** Natural ground is snow up to the first of these alphas, and has none from the second. */
export const SNOW_ALPHA = 44, BARE_ALPHA = 126;

/** The longest side of the surface of a map that is one grid. */
export const LARGEST_SURFACE = 4096;

export function isHiddenByDrape({ drape }: World, look: BakedLook): boolean {
  return drape?.solid === true && look.opacity === 1;
}

/** Whether any of the ground shows invented colours, rather than data or the user's imagery. */
export function isNatural(world: World, look: BakedLook): boolean {
  const { palette } = look;
  return !isHiddenByDrape(world, look) &&
    (typeof palette === "string"
      ? palette === "natural"
      : palette.stops.some((stop) => stop[4] < 255));
}

/** Whether the ground shows its natural cover, with no data or picture over any of it. */
export function showsCover(world: World, look: BakedLook): boolean {
  return look.palette === "natural" && look.slopeClasses === null && world.viewshed === null &&
    (world.drape === null || look.opacity === 0) && world.texture === null &&
    world.options.quality !== "plain";
}

/** The size of a world's baked surface, with neither side over `most`. */
export function surfaceSize(world: World, most: number): [number, number] {
  const { terrain, options } = world, [across, down] = world.drape?.density ?? [0, 0];
  const plain = options.quality === "plain";
  const side = (cells: number, draped: number): number => {
    const fine = plain ? Math.max(cells, 256) : Math.min(Math.max(cells * 2, 1024), 2048);
    return powerOfTwoAtLeast(Math.max(fine, cells * 0.8, draped * cells * terrain.stride), most);
  };
  return [side(terrain.width - 1, across), side(terrain.height - 1, down)];
}
