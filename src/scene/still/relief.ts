// The heights that a still's light is traced over: a pyramid, so that a ray can take longer steps the
// further it gets. A map of one grid fills every level. On a map in chunks, a level is a window
// around the pieces of the frame that are at least that fine.
import { sharedBytes, sharedFloats, sharedInts } from "../../core/memory.ts";
import { bilinear, type Terrain } from "../../terrain/terrain.ts";
import type { Chunk } from "../chunks/chunk.ts";
import type { Piece } from "../chunks/pieces.ts";

type HeightField = Pick<Terrain, "heights" | "width" | "height" | "col0" | "row0" | "stride">;

export interface ReliefLevel extends HeightField {
  /**
   * The light at each sample, or 0 until some thread has needed it. Threads that race for a sample
   * write the same value.
   */
  readonly direct: Uint8Array;
  readonly diffuse: Int32Array;
  /**
   * For each block of samples, the most that heights change from one sample to the next within a
   * block's width of it: across, then down.
   */
  readonly steepest: Float32Array;
}

/** Plain data, in shared memory. */
export interface Relief {
  /** From the finest. Each has twice the stride of the one before. */
  readonly levels: readonly ReliefLevel[];
  /** The greatest height. */
  readonly top: number;
}

/** A block is 2^BLOCK_BITS samples a side, and a level has `(width >> BLOCK_BITS) + 1` across. */
export const BLOCK_BITS: number = 3;
/** The coarsest level is at most this many samples across. */
const COARSEST = 12;
/** A window reaches this many samples beyond its pieces. */
const SURROUND = 14;

/** Every other sample, as a weighted mean of the nine around it that aren't void. */
function halved({ heights, width, height, col0, row0, stride }: HeightField): HeightField {
  const across = (width >> 1) + 1, down = (height >> 1) + 1, means = sharedFloats(across * down);
  for (let j = 0; j < down; j++) {
    for (let i = 0; i < across; i++) {
      let sum = 0, weights = 0;
      for (let y = Math.max(2 * j - 1, 0); y <= Math.min(2 * j + 1, height - 1); y++) {
        for (let x = Math.max(2 * i - 1, 0); x <= Math.min(2 * i + 1, width - 1); x++) {
          const value = heights[y * width + x], weight = (2 - (x & 1)) * (2 - (y & 1));
          if (value !== value) continue;
          sum += value * weight;
          weights += weight;
        }
      }
      means[j * across + i] = sum / weights;
    }
  }
  return { heights: means, width: across, height: down, col0, row0, stride: 2 * stride };
}

function steepestOf({ heights, width, height }: HeightField): Float32Array {
  const across = (width >> BLOCK_BITS) + 1, down = (height >> BLOCK_BITS) + 1;
  const own = new Float32Array(2 * across * down), around = sharedFloats(own.length);
  for (let j = 0; j < height; j++) {
    for (let i = 0, at = j * width; i < width; i++, at++) {
      const block = 2 * ((j >> BLOCK_BITS) * across + (i >> BLOCK_BITS));
      const east = i + 1 < width ? Math.abs(heights[at + 1] - heights[at]) : 0;
      const south = j + 1 < height ? Math.abs(heights[at + width] - heights[at]) : 0;
      // Beside a void, the ground may start at any height.
      if (!(east <= own[block])) own[block] = east === east ? east : Infinity;
      if (!(south <= own[block + 1])) own[block + 1] = south === south ? south : Infinity;
    }
  }
  around.forEach((_: number, at: number): void => {
    const x = (at >> 1) % across, y = Math.floor((at >> 1) / across);
    for (let j = Math.max(y - 1, 0); j <= Math.min(y + 1, down - 1); j++) {
      for (let i = Math.max(x - 1, 0); i <= Math.min(x + 1, across - 1); i++) {
        around[at] = Math.max(around[at], own[2 * (j * across + i) + (at & 1)]);
      }
    }
  });
  return around;
}

function reliefOf(fields: HeightField[]): Relief {
  let top = -Infinity;
  for (const { heights } of fields) {
    for (let at = 0; at < heights.length; at++) if (heights[at] > top) top = heights[at];
  }
  while (Math.max(fields.at(-1)!.width, fields.at(-1)!.height) > COARSEST) {
    fields.push(halved(fields.at(-1)!));
  }
  const levels = fields.map((field: HeightField): ReliefLevel => {
    const { heights, width, height, col0, row0, stride } = field;
    const direct = sharedBytes(width * height), diffuse = sharedInts(width * height);
    return {
      heights,
      width,
      height,
      col0,
      row0,
      stride,
      direct,
      diffuse,
      steepest: steepestOf(field),
    };
  });
  return { levels, top };
}

export function reliefOfGrid(terrain: HeightField): Relief {
  return reliefOf([terrain]);
}

/** A window over some pieces, filled from their `chunks` of one level and else from the `coarser`. */
function windowOver(
  pieces: readonly Piece[],
  chunks: readonly HeightField[],
  coarser: HeightField | undefined,
): HeightField {
  const [{ stride, ...first }] = chunks;
  const span = (origin: number, starts: number[], ends: number[]): [number, number] => {
    const from = Math.floor((Math.min(...starts) - origin) / stride) - SURROUND;
    const to = Math.ceil((Math.max(...ends) - origin) / stride) + SURROUND;
    return [origin + from * stride, to - from + 1];
  };
  const [col0, width] = span(first.col0, pieces.map((p) => p.west), pieces.map((p) => p.east));
  const [row0, height] = span(first.row0, pieces.map((p) => p.north), pieces.map((p) => p.south));
  const heights = sharedFloats(width * height).fill(NaN);
  for (let j = 0; coarser && j < height; j++) {
    const y = (row0 + j * stride - coarser.row0) / coarser.stride;
    for (let i = 0; i < width; i++) {
      const x = (col0 + i * stride - coarser.col0) / coarser.stride;
      heights[j * width + i] = bilinear(coarser.heights, coarser.width, coarser.height, x, y);
    }
  }
  for (const chunk of chunks) {
    const left = Math.round((chunk.col0 - col0) / stride);
    const top = Math.round((chunk.row0 - row0) / stride);
    const from = Math.max(0, -left), to = Math.min(chunk.width, width - left);
    for (let j = Math.max(0, -top); j < Math.min(chunk.height, height - top); j++) {
      const row = chunk.heights.subarray(j * chunk.width + from, j * chunk.width + to);
      heights.set(row, (top + j) * width + left + from);
    }
  }
  return { heights, width, height, col0, row0, stride };
}

/** The relief of a frame's pieces. It reads only their own chunks and those chunks' ancestors. */
export function reliefOfPieces(
  pieces: readonly Piece[],
  chunks: ReadonlyMap<number, Chunk>,
): Relief {
  const levels: { pieces: Piece[]; fields: Map<string, HeightField> }[] = [];
  for (const piece of pieces) {
    for (let id: number | null = piece.mesh; id !== null; id = chunks.get(id)!.parent) {
      const { terrain } = chunks.get(id)!;
      const level = levels[terrain.key.level] ??= { pieces: [], fields: new Map() };
      level.pieces.push(piece);
      level.fields.set(`${id} ${piece.shift}`, { ...terrain, col0: terrain.col0 + piece.shift });
    }
  }
  const fields: HeightField[] = [];
  for (const level of levels.filter(Boolean).reverse()) {
    fields.unshift(windowOver(level.pieces, [...level.fields.values()], fields[0]));
  }
  return reliefOf(fields);
}
