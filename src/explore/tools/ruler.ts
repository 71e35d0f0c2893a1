// Shows a measurement: its line of sight over the picture, and its figures on a card.

import type { Image, Rgb } from "../../core/grid.ts";
import { lerp } from "../../math/scalar.ts";
import type { Projection } from "../../scene/projection.ts";
import type { Spot } from "../../terrain/query/query.ts";
import type { MeasureCard } from "../display.ts";
import { formatBearing, formatHeight, formatLength, GAP } from "../hud/readings.ts";
import type { MeasureContext, Measurement } from "./measure.ts";

export interface MeasuredLine extends Measurement {
  readonly to: Spot;
  /** Whether finer ground along it has yet to come. */
  readonly rough: boolean;
}

type Pixel = { readonly x: number; readonly y: number };

const CLEAR: Rgb = [255, 236, 80], BLOCKED: Rgb = [255, 48, 48], EDGE: Rgb = [8, 8, 10];
/** The line is drawn in this many pieces, since one end may be behind the eye. */
const PIECES = 128;
/** How many points a card's chart has. */
const CHART_POINTS = 120;

function fillSquare(
  { width, height, data }: Image,
  { x, y }: Pixel,
  side: number,
  ink: Rgb,
): void {
  const left = Math.round(x - side / 2), top = Math.round(y - side / 2);
  for (let row = Math.max(top, 0); row < Math.min(top + side, height); row++) {
    for (let col = Math.max(left, 0); col < Math.min(left + side, width); col++) {
      data.set(ink, (row * width + col) * 4);
    }
  }
}

/** The mark, and the line to `to`: yellow as far as the ground lets it go, and then red. */
export function drawRuler(
  image: Image,
  projection: Projection,
  { land, water }: MeasureContext,
  mark: Spot,
  line: MeasuredLine | null,
): void {
  const pen = Math.max(Math.round(image.height / 300), 1), most = image.width + image.height;
  const start = projection.project(
    mark.col,
    mark.row,
    line?.profile[0] ?? land.surface(mark, water),
  );
  if (line) {
    const { to, profile, blockedAt } = line;
    let from = start;
    for (let piece = 1; piece <= PIECES; piece++) {
      const share = piece / PIECES, ink = share > (blockedAt ?? 1) ? BLOCKED : CLEAR;
      const next = projection.project(
        lerp(mark.col, to.col, share),
        lerp(mark.row, to.row, share),
        lerp(profile[0], profile.at(-1)!, share),
      );
      const span = Math.max(Math.abs(next.x - from.x), Math.abs(next.y - from.y), 1);
      // From the far end, so that a piece that runs far off the picture can be cut short.
      const [far, near] = from.w > next.w ? [from, next] : [next, from];
      for (let step = 0; near.w > 0 && step <= Math.min(span, most); step++) {
        const x = lerp(far.x, near.x, step / span), y = lerp(far.y, near.y, step / span);
        fillSquare(image, { x, y }, pen, ink);
      }
      from = next;
    }
  }
  if (!(start.w > 0)) return;
  fillSquare(image, start, 4 * pen - 1, EDGE);
  fillSquare(image, start, 4 * pen - 3, CLEAR);
}

/** `north` is the heading on the map's grid that points to true north. */
export function cardOf(
  { land }: MeasureContext,
  line: MeasuredLine | null,
  north: number,
): MeasureCard {
  if (line === null || !(line.length > 0) || Number.isNaN(line.rise)) {
    return { lines: [`Point at the other end${GAP}X marks anew${GAP}Esc ends`], chart: null };
  }
  const { length, bearing, rise, angle, profile, blockedAt, rough } = line;
  const known = profile.filter((height) => !Number.isNaN(height));
  const low = Math.min(...known), high = Math.max(...known);
  // Each point of the chart is the highest of those that it stands for, so no ridge is lost.
  const heights = Array.from({ length: CHART_POINTS }, (_: unknown, at: number): number | null => {
    const [from, to] = [at, at + 1].map((end) => Math.round(end * profile.length / CHART_POINTS));
    const top = Math.max(...profile.slice(from, to));
    return Number.isNaN(top) ? null : (top - low) / (high - low) || 0;
  });
  const sight = blockedAt === null
    ? "the ends see each other"
    : `sight blocked after ${formatLength(land, length * blockedAt)}`;
  const climb = `${rise < 0 ? "fall" : "rise"} ${formatHeight(land, Math.abs(rise))}`;
  return {
    lines: [
      `length ${formatLength(land, length)}${GAP}bearing ${formatBearing(bearing - north)}`,
      `${climb} (${Math.abs(angle).toFixed(1)}°)${rough ? `${GAP}rough` : ""}`,
      sight,
    ],
    chart: { heights, low: formatHeight(land, low), high: formatHeight(land, high) },
  };
}
