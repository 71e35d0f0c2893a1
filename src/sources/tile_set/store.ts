import type { Region } from "../../core/grid.ts";
import type { Decode } from "../net/network.ts";

/** West, north, east and south, as shares of Web Mercator's square from its north-west corner. */
export type Span = readonly [number, number, number, number];

/** A web tile's zoom, column and row. Rows count from the north. */
export type Zxy = readonly [number, number, number];

/** The encoded tiles of a set, heights or imagery alike, and what is known of it without them. */
export interface TileStore {
  /** What `info` calls it. */
  readonly format: string;
  /** The coarsest and finest zoom, where the set tells. */
  readonly minZoom?: number;
  readonly maxZoom?: number;
  /** Where it has any tiles. */
  readonly span?: Span;
  /** Where it has its finest. */
  readonly finest?: Span;
  /** A tile of the coarsest zoom that is known to exist. */
  readonly sample?: Zxy;
  readonly encoding?: "terrain-rgb" | "terrarium";
  readonly credit?: string;
  /** One tile, decoded; null if the set has none there. Rejects with a `TileError`. */
  read<T>(zxy: Zxy, decode: Decode<T>, signal?: AbortSignal): Promise<T | null>;
}

/** Web Mercator ends here, where its map is square. */
const LAST_LATITUDE = 85.0511287798066;

/** A place as shares of the square, east and south. */
export function sharesOf(latitude: number, longitude: number): [number, number] {
  const radians = Math.min(Math.max(latitude, -LAST_LATITUDE), LAST_LATITUDE) * Math.PI / 180;
  // Rounding keeps a bound that lies on a tile's edge from straying into the next tile.
  const settle = (share: number): number => Math.round(share * 2 ** 28) / 2 ** 28;
  const south = (1 - Math.asinh(Math.tan(radians)) / Math.PI) / 2;
  return [settle((longitude + 180) / 360), settle(south)];
}

/** From west, south, east and north in degrees. One across the antimeridian goes all round. */
export function spanOf([west, south, east, north]: readonly number[]): Span | undefined {
  if (!(south < north && west !== east && Number.isFinite(west + east))) return undefined;
  const [from, to] = west < east ? [Math.max(west, -180), Math.min(east, 180)] : [-180, 180];
  return [...sharesOf(north, from), ...sharesOf(south, to)];
}

/** The cells that a span touches, in a world that is `side` cells across. */
export function cellsOf([west, north, east, south]: Span, side: number): Region {
  const left = Math.floor(west * side), top = Math.floor(north * side);
  return { left, top, width: Math.ceil(east * side) - left, height: Math.ceil(south * side) - top };
}

/** A template with a tile's numbers in it. `{-y}` counts rows from the south. */
export function fillTemplate(template: string, [z, x, y]: Zxy): string {
  const values: Record<string, number> = { z, x, y, "-y": 2 ** z - 1 - y };
  return template.replace(/\{(z|x|-?y)\}/g, (_, name: string): string => String(values[name]));
}
