// The points of a world's overlays, in one order that every thread arrives at.
import type { Feature, Overlay } from "../../core/features.ts";
import type { Rgb } from "../../core/grid.ts";
import { fitted, widthOf } from "../../core/text.ts";
import { bilinear } from "../../terrain/terrain.ts";
import type { World } from "../world.ts";
import type { Sighting } from "./label_layout.ts";

export interface Point {
  readonly col: number;
  readonly row: number;
  /** Its label; empty if it has none. */
  readonly text: string;
  readonly colour: Rgb;
}

const WHITE: Rgb = [255, 255, 255];
/** In a terminal's cells. */
const LONGEST_LABEL = 36;

const ranked = new WeakMap<readonly Overlay[], Point[]>();

/** What a label says of a name. */
export function shortened(name: string): string {
  return widthOf(name) > LONGEST_LABEL ? `${fitted(name, LONGEST_LABEL - 1).trimEnd()}…` : name;
}

/** The most prominent first. */
export function pointsOf({ overlays, terrain }: World): readonly Point[] {
  if (ranked.has(overlays)) return ranked.get(overlays)!;
  const { heights, width, height, col0, row0, stride, metresPerHeight } = terrain;
  const rate = ({ name, parts: [[col, row]], style, rank, weight }: Feature) => {
    const ground = bilinear(heights, width, height, (col - col0) / stride, (row - row0) / stride);
    const point = { col, row, text: shortened(name), colour: style.colour ?? WHITE };
    return { point, rank, weight: weight ?? (ground * (metresPerHeight ?? 1) || 0) };
  };
  const points = overlays.flatMap(({ features }) => features)
    .filter(({ shape }) => shape === "point").map(rate)
    .sort((a, b) => b.rank - a.rank || b.weight - a.weight).map(({ point }) => point);
  ranked.set(overlays, points);
  return points;
}

/** For each point, the threads write the x, y and `clear` of a sighting. */
export const ANCHOR_SIZE = 3;

export function sightingsOf(world: World, anchors: Float32Array): Sighting[] {
  const points = pointsOf(world), sightings: Sighting[] = [];
  for (let id = 0, at = 0; id < points.length; id++, at += ANCHOR_SIZE) {
    const clear = anchors[at + 2];
    if (!(clear > 0)) continue;
    const { text, colour } = points[id];
    sightings.push({ id, text, colour, x: anchors[at], y: anchors[at + 1], clear });
  }
  return sightings;
}
