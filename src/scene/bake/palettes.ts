// Colours that carry data, or come from the user, and so are shown as they are.
import type { Rgb } from "../../core/grid.ts";
import { tanDeg } from "../../math/portable.ts";
import { clamp, lerp } from "../../math/scalar.ts";
import type { ColourTable } from "../../options/colour_table.ts";
import type { BakedLook } from "../../options/look.ts";
import { linear, TO_LINEAR } from "../../raster/sampling/colour.ts";
import type { Cover } from "../../terrain/measure/cover.ts";
import type { World } from "../world.ts";
import type { SurfaceRow } from "./surface_row.ts";

/** A colour at a height. `alpha` runs from 0 to 1. */
export interface HeightStop {
  readonly value: number;
  readonly colour: Rgb;
  readonly alpha: number;
}

const ramp = (...stops: Rgb[]): Rgb[] => stops.map(linear);

const HEIGHT_COLOURS: Readonly<Record<"elevation" | "gray", readonly Rgb[]>> = {
  elevation: [
    [58, 122, 88],
    [128, 172, 100],
    [222, 214, 138],
    [206, 156, 96],
    [156, 110, 88],
    [244, 240, 236],
  ],
  gray: [[120, 120, 120], [178, 178, 178], [236, 236, 236]],
};
export const SLOPE_COLOURS: readonly Rgb[] = [[108, 168, 112], [190, 204, 132], [236, 214, 128]];
export const TOO_STEEP: Rgb = [226, 40, 36];

const ELEVATION = ramp(...HEIGHT_COLOURS.elevation), GRAY = ramp(...HEIGHT_COLOURS.gray);
const SLOPE = ramp(...SLOPE_COLOURS), STEEP = ramp(TOO_STEEP, TOO_STEEP);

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
      setFromRamp(row, x, slope > steepest ? STEEP : SLOPE, slope && slope / steepest);
    } else {
      const stops = look.palette === "gray" ? GRAY : ELEVATION;
      setFromRamp(row, x, stops, (row.height[x] - cover.low) / range);
    }
  }
}

/** The colours of a palette that goes by height, from the lowest. */
export function heightStops(
  { low, high }: Cover,
  palette: "elevation" | "gray" | ColourTable,
): HeightStop[] {
  if (typeof palette === "string") {
    return HEIGHT_COLOURS[palette].map((colour: Rgb, at: number, all): HeightStop => (
      { value: lerp(low, high, at / (all.length - 1)), colour, alpha: 1 }
    ));
  }
  return palette.stops.map(([height, red, green, blue, alpha]): HeightStop => ({
    value: typeof height === "string" ? lerp(low, high, parseFloat(height) / 100) : height,
    colour: [red, green, blue],
    alpha: alpha / 255,
  })).sort((a: HeightStop, b: HeightStop): number => a.value - b.value);
}

/** As in `gdaldem`, the bytes themselves are blended, and the ends hold beyond the table. */
export function paintTable({ cover }: World, table: ColourTable, row: SurfaceRow): void {
  const stops = heightStops(cover, table), last = stops.length - 1;
  for (let x = 0, above = 0; x < row.length; x++) {
    const height = row.height[x];
    while (above < last && stops[above].value < height) above++;
    while (above > 0 && stops[above - 1].value >= height) above--;
    const high = stops[above], low = stops[Math.max(above - 1, 0)];
    const t = height < high.value && above > 0
      ? (height - low.value) / (high.value - low.value)
      : 1;
    row.tint(
      x,
      TO_LINEAR[lerp(low.colour[0], high.colour[0], t) + 0.5 | 0],
      TO_LINEAR[lerp(low.colour[1], high.colour[1], t) + 0.5 | 0],
      TO_LINEAR[lerp(low.colour[2], high.colour[2], t) + 0.5 | 0],
      lerp(low.alpha, high.alpha, t),
    );
  }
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

export function paintEvenly(row: SurfaceRow, colour: Rgb, grain: number): void {
  row.red.fill(TO_LINEAR[colour[0]]);
  row.green.fill(TO_LINEAR[colour[1]]);
  row.blue.fill(TO_LINEAR[colour[2]]);
  row.grain.fill(grain);
}
