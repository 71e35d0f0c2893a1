// The layer that tints the ground inside the overlays' areas.
import { type Box, boxOf, type Feature, type Overlay } from "../../core/features.ts";
import type { Rgb } from "../../core/grid.ts";
import { linear } from "../../raster/sampling/colour.ts";
import type { SurfaceRow } from "./surface_row.ts";

/** A few edges of a ring, so that a row can pass over most of a long one. */
interface Stretch {
  readonly run: readonly number[];
  readonly box: Box;
}

interface Tint {
  readonly box: Box;
  readonly stretches: readonly Stretch[];
  readonly colour: Rgb;
  readonly opacity: number;
}

const STRETCH_EDGES = 64;
const USUAL_OPACITY = 0.5;
/** Each row of texels is crossed by this many lines, to smooth the edges. */
const LINES = 2;

const tints = new WeakMap<readonly Overlay[], Tint[]>();

function tintOf({ parts, style }: Feature): Tint {
  const stretches: Stretch[] = [];
  for (const ring of parts) {
    for (let at = 0; at < ring.length - 2; at += 2 * STRETCH_EDGES) {
      const run = ring.slice(at, at + 2 * STRETCH_EDGES + 2);
      stretches.push({ run, box: boxOf([run]) });
    }
  }
  const colour = linear(style.fill ?? style.colour!), opacity = style.fillOpacity ?? USUAL_OPACITY;
  return { box: boxOf(parts), stretches, colour, opacity };
}

/** The columns at which an area's edges cross a row, in order. It lies between each two. */
function crossings({ stretches }: Tint, row: number): number[] {
  const columns: number[] = [];
  for (const { run, box } of stretches) {
    if (row < box[1] || row > box[3]) continue;
    for (let at = 0; at < run.length - 2; at += 2) {
      const from = run[at + 1], to = run[at + 3];
      if (from <= row === to <= row) continue;
      columns.push(run[at] + (run[at + 2] - run[at]) * (row - from) / (to - from));
    }
  }
  return columns.sort((a, b) => a - b);
}

export function tintAreas(overlays: readonly Overlay[], texels: SurfaceRow): void {
  if (!tints.has(overlays)) {
    const areas = overlays.flatMap(({ features }) => features).filter((one) =>
      one.shape === "area"
    );
    tints.set(overlays, areas.map(tintOf));
  }
  const { row, colGap, length, red, green, blue } = texels, west = texels.col - colGap / 2;
  let cover: Float32Array | undefined;
  for (const tint of tints.get(overlays)!) {
    const { box, colour, opacity } = tint;
    if (row + colGap < box[1] || row - colGap > box[3]) continue;
    const first = Math.max(Math.floor((box[0] - west) / colGap), 0);
    const end = Math.min(Math.ceil((box[2] - west) / colGap), length);
    if (first >= end) continue;
    (cover ??= new Float32Array(length)).fill(0, first, end);
    for (let line = 0; line < LINES; line++) {
      const columns = crossings(tint, row + ((line + 0.5) / LINES - 0.5) * colGap);
      for (let at = 0; at < columns.length; at += 2) {
        const from = (columns[at] - west) / colGap, to = (columns[at + 1] - west) / colGap;
        for (let x = Math.max(Math.floor(from), first); x < to && x < end; x++) {
          cover[x] += (Math.min(x + 1, to) - Math.max(x, from)) / LINES;
        }
      }
    }
    for (let x = first; x < end; x++) {
      const share = cover[x] * opacity;
      red[x] += (colour[0] - red[x]) * share;
      green[x] += (colour[1] - green[x]) * share;
      blue[x] += (colour[2] - blue[x]) * share;
    }
  }
}
