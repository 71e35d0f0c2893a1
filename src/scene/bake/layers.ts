// The layers of data, in the order in which they cover the ground.
import type { PlacedPicture } from "../../core/layers.ts";
import type { BakedLook } from "../../options/look.ts";
import { isHiddenByDrape, isNatural } from "../light/lighting.ts";
import type { World } from "../world.ts";
import { paintDrape } from "./drape.ts";
import { hatchFilled, paintPalette, paintTable } from "./palettes.ts";
import type { SurfaceRow } from "./surface_row.ts";
import { tintSlopes, tintViewshed } from "./tints.ts";

/** Enough close-up detail to show that the ground is moving past. It shows only around the feet. */
const FAINT_GRAIN = 40;

/**
 * Paints over a row's natural colours or, where it has none, all of it. `imagery` is the row's part
 * of a draped tile set.
 */
export function paintLayers(
  world: World,
  look: BakedLook,
  imagery: PlacedPicture | null,
  row: SurfaceRow,
): void {
  const { palette, opacity, slopeClasses } = look, { drape, viewshed, chunks } = world;
  row.clearTint();
  if (!isNatural(world, look)) row.grain.fill(FAINT_GRAIN);
  if (palette !== "natural" && !isHiddenByDrape(world, look)) {
    if (typeof palette === "string") paintPalette(world, look, row);
    else paintTable(world, palette, row);
    hatchFilled(world, row);
  }
  const picture = imagery ?? drape?.picture;
  if (picture && opacity > 0) paintDrape(picture, opacity, row);
  if (slopeClasses) tintSlopes(slopeClasses, palette === "natural" && !drape, row);
  if (viewshed) tintViewshed(viewshed, chunks?.endless ? chunks.width : 0, row);
  if (slopeClasses ?? viewshed) hatchFilled(world, row);
}
