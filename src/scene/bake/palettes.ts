// Colours that carry data, or come from the user, and so are shown as they are.
import { tanDeg } from "../../math/portable.ts";
import { clamp } from "../../math/scalar.ts";
import type { BakedLook } from "../../options/look.ts";
import { linear, type Rgb, TO_LINEAR } from "../../raster/sampling/colour.ts";
import { type ColourMap, levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import type { World } from "../world.ts";
import type { SurfaceRow } from "./surface_row.ts";

const ramp = (...stops: Rgb[]): Rgb[] => stops.map(linear);

const ELEVATION = ramp(
  [58, 122, 88],
  [128, 172, 100],
  [222, 214, 138],
  [206, 156, 96],
  [156, 110, 88],
  [244, 240, 236],
);
const GRAY = ramp([120, 120, 120], [178, 178, 178], [236, 236, 236]);
const SLOPE = ramp([108, 168, 112], [190, 204, 132], [236, 214, 128]);
const TOO_STEEP = ramp([226, 40, 36], [226, 40, 36]);

/** Enough close-up detail to show that the ground is moving past. It shows only around the feet. */
const FAINT_GRAIN = 40;

/** Filled voids are striped in these colours, about this many times across the map's patches. */
const HATCH = ramp([236, 236, 236], [70, 70, 78]), HATCHES = 140;

function setFromRamp(row: SurfaceRow, x: number, stops: Rgb[], share: number): void {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const below = Math.min(place | 0, stops.length - 2), t = place - below;
  const low = stops[below], high = stops[below + 1];
  row.red[x] = low[0] + (high[0] - low[0]) * t;
  row.green[x] = low[1] + (high[1] - low[1]) * t;
  row.blue[x] = low[2] + (high[2] - low[2]) * t;
}

export function paintPalette({ cover }: World, look: BakedLook, row: SurfaceRow): void {
  const range = cover.high - cover.low || 1, { exaggeration } = row.grid.terrain;
  const steepest = tanDeg(Math.min(look.maxSlope, 89.999));
  for (let x = 0; x < row.length; x++) {
    if (look.palette === "slope") {
      const east = row.east[x], south = row.south[x];
      const slope = Math.sqrt(east * east + south * south) / exaggeration;
      setFromRamp(row, x, slope > steepest ? TOO_STEEP : SLOPE, slope && slope / steepest);
    } else {
      const stops = look.palette === "gray" ? GRAY : ELEVATION;
      setFromRamp(row, x, stops, (row.height[x] - cover.low) / range);
    }
  }
  row.grain.fill(FAINT_GRAIN);
}

/** Stripes the ground that was made up to fill a void, so that no value is read from its colour. */
export function hatchFilled({ cover }: World, row: SurfaceRow): void {
  const { filled, width, height } = row.grid.terrain;
  if (filled === undefined) return;
  const start = clamp(Math.round(row.j), 0, height - 1) * width;
  const down = row.row / cover.patchRows;
  for (let x = 0; x < row.length; x++) {
    if (filled[start + clamp(Math.round(row.first + x * row.gap), 0, width - 1)] === 0) continue;
    const phase = ((row.col + x * row.colGap) / cover.patchCols + down) * HATCHES;
    const offStripe = Math.abs(phase - Math.round(phase));
    setFromRamp(row, x, HATCH, (0.25 - offStripe) * 8);
  }
}

/** The drape's edges lie on the outer edges of the file's cells, half a cell beyond its samples. */
export function paintDrape({ fileSize }: World, drape: ColourMap, row: SurfaceRow): void {
  const perCol = drape.width * 256 / fileSize[0], perRow = drape.height * 256 / fileSize[1];
  const perTexel = row.colGap * perCol;
  const level = levelFor(drape, perTexel / 256);
  const v = (row.row + 0.5) * perRow | 0;
  for (let x = 0; x < row.length; x++) {
    const u = (row.col + 0.5) * perCol + x * perTexel | 0;
    const colour = sampleColour(drape, level, u, v);
    row.red[x] = TO_LINEAR[colour & 255];
    row.green[x] = TO_LINEAR[colour >> 8 & 255];
    row.blue[x] = TO_LINEAR[colour >> 16 & 255];
  }
  row.grain.fill(FAINT_GRAIN);
}

export function paintEvenly(row: SurfaceRow, colour: Rgb, grain: number): void {
  row.red.fill(TO_LINEAR[colour[0]]);
  row.green.fill(TO_LINEAR[colour[1]]);
  row.blue.fill(TO_LINEAR[colour[2]]);
  row.grain.fill(grain);
}
