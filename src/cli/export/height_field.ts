import { FOOT, US_FOOT } from "../../geo/georeference.ts";
import { extentOf, type Terrain } from "../../terrain/terrain.ts";

/** Heights as they are written, and the ground from one to the next. NaN is no data. */
export interface HeightField {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  readonly dx: number;
  readonly dy: number;
}

/** A cave's exaggeration is part of its terrain already. */
export function fieldOf(terrain: Terrain, exaggerate: number = 1): HeightField {
  const { width, height, heights } = terrain, { dx, dy } = extentOf(terrain);
  const gain = exaggerate / terrain.exaggeration;
  return { width, height, values: gain === 1 ? heights : heights.map((h) => h * gain), dx, dy };
}

/** The rise from one sample to the next. Beside an edge or a void it is that of the other side. */
function riseAt(before: number, here: number, after: number): number {
  if (before !== before) return after === after ? after - here : here - here;
  return after === after ? (after - before) / 2 + (here - here) : here - before;
}

/** The ground's rise to the east and to the south at a sample; NaN in a void. */
export function gradientAt(field: HeightField, zScale: number, at: number): [number, number] {
  const { width, values, dx, dy } = field, i = at % width, here = values[at];
  const east = riseAt(i > 0 ? values[at - 1] : NaN, here, i + 1 < width ? values[at + 1] : NaN);
  const south = riseAt(values[at - width] ?? NaN, here, values[at + width] ?? NaN);
  return [east * zScale / dx, south * zScale / dy];
}

export function gradientsOf(
  field: HeightField,
  zScale: number,
  visit: (at: number, east: number, south: number) => void,
): void {
  for (let at = 0; at < field.values.length; at++) {
    const gradient = gradientAt(field, zScale, at);
    visit(at, gradient[0], gradient[1]);
  }
}

const UNITS = { "m": 1, "ft": FOOT, "US survey foot": US_FOOT };

export function unitOf({ metresPerHeight }: Terrain): string | undefined {
  return Object.entries(UNITS).find(([, size]) => Math.abs(size - (metresPerHeight ?? 0)) < 1e-9)
    ?.[0];
}
