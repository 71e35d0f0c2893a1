import type { CellArea } from "../../core/grid.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import { EAST, NORTH, SOUTH, WEST } from "../mesh.ts";
import { clamp } from "../../math/scalar.ts";
import type { Piece } from "./pieces.ts";

/** The map's edge is a piece's own if it lies less than this many samples beyond it. */
const EDGE_SLACK = 0.6;

/** Where a piece ends, among the samples of the chunk that shapes it. */
export interface Limits {
  /** Its samples that are on the map, and where the outermost of them are to stand. */
  readonly samples: CellArea;
  readonly places: CellArea;
  /** Its sides that are the map's edges. */
  readonly edges: number;
}

/** The first and last sample along one axis, where they stand, and whether each is an edge. */
interface Ends {
  readonly from: number;
  readonly to: number;
  readonly low: number;
  readonly high: number;
  readonly starts: boolean;
  readonly ends: boolean;
}

function along(first: number, size: number, low: number, high: number): Ends {
  const last = first + size, starts = low > first - EDGE_SLACK, ends = high < last + EDGE_SLACK;
  const from = starts ? clamp(Math.ceil(low), first, last - 1) : first;
  const to = ends ? clamp(Math.floor(high), from + 1, last) : last;
  return { from, to, starts, ends, low: starts ? low : first, high: ends ? high : last };
}

/** Null if none of the piece is within the `map`. */
export function limitsOf(
  piece: Piece,
  { col0, row0, stride }: Terrain,
  map: CellArea,
): Limits | null {
  const { i, j, size, shift } = piece;
  const x = along(i, size, (map.west - shift - col0) / stride, (map.east - shift - col0) / stride);
  const y = along(j, size, (map.north - row0) / stride, (map.south - row0) / stride);
  if (x.high <= i || y.high <= j) return null;
  return {
    samples: { west: x.from, east: x.to, north: y.from, south: y.to },
    places: { west: x.low, east: x.high, north: y.low, south: y.high },
    edges: (x.starts ? WEST : 0) | (x.ends ? EAST : 0) | (y.starts ? NORTH : 0) |
      (y.ends ? SOUTH : 0),
  };
}
