import type { CellArea } from "../../core/grid.ts";
import type { Chunk } from "./chunk.ts";

/**
 * A square of ground in one frame: a whole chunk, or a quarter that no finer chunk stands in for.
 * Its area is the cells that it stands for, on the eye's side of the antimeridian.
 */
export interface Piece extends CellArea {
  /** The chunk that colours it, and the one that shapes it: the same, or what that enlarges. */
  readonly chunk: number;
  readonly mesh: number;
  /** Its first sample and its size in cells, within the `mesh` chunk. */
  readonly i: number;
  readonly j: number;
  readonly size: number;
  /** Columns to add to the chunk's own, where it is seen across the antimeridian. */
  readonly shift: number;
  /** From 0 to 1 as a chunk that came late takes over from its parent's colours. */
  readonly arrival: number;
  /** How far neighbours of other levels may lie from its edges, in height units; null if it has none. */
  gap: number | null;
  /** The sides on which it has to reach out to a finer neighbour, whose samples start sooner. */
  flanges: number;
}

export function holds({ west, east, north, south }: CellArea, col: number, row: number): boolean {
  return col >= west && col < east && row >= north && row < south;
}

/** What one frame draws of a map in chunks. Plain data. */
export interface Selection {
  /** From front to back. They cover the ground once. */
  readonly pieces: readonly Piece[];
  /** A chunk has wholly given way to its parent at this ground distance, times its stride. */
  readonly reach: number;
}

/** A selection as one array, which threads pass many times as fast as its hundreds of objects. */
export function packSelection({ pieces, reach }: Selection): Float64Array {
  const numbers = [reach];
  for (const piece of pieces) {
    const { west, east, north, south, chunk, mesh, i, j, size, shift, arrival, flanges } = piece;
    numbers.push(west, east, north, south, chunk, mesh, i, j, size, shift, arrival, flanges);
    numbers.push(piece.gap ?? NaN);
  }
  return new Float64Array(numbers);
}

export function unpackSelection(numbers: Float64Array): Selection {
  const pieces: Piece[] = [];
  for (let at = 1; at < numbers.length;) {
    pieces.push({
      west: numbers[at++],
      east: numbers[at++],
      north: numbers[at++],
      south: numbers[at++],
      chunk: numbers[at++] | 0,
      mesh: numbers[at++] | 0,
      i: numbers[at++],
      j: numbers[at++],
      size: numbers[at++],
      shift: numbers[at++],
      arrival: numbers[at++],
      flanges: numbers[at++] | 0,
      gap: Number.isNaN(numbers[at++]) ? null : numbers[at - 1],
    });
  }
  return { pieces, reach: numbers[0] };
}

/** A selection, with the chunks that a drawing thread has by their ids. */
export interface ChunkScene extends Selection {
  readonly chunks: ReadonlyMap<number, Chunk>;
}
