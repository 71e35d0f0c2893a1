// From a point of ground to the chunks that colour it. A chunk gives way to its parent over the last
// part of its reach, as one mipmap does to the next, so no edge between levels shows.
import { levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import { APRON, CHUNK_SIDE } from "../../terrain/chunks/layout.ts";
import { bilinear } from "../../terrain/terrain.ts";
import type { Projection } from "../projection.ts";
import type { Chunk } from "./chunk.ts";
import { type ChunkScene, holds, type Piece } from "./pieces.ts";

/** The share of a chunk's reach from which its parent begins to show. */
const BLEND_FROM = 0.85;

const POINT = new Float64Array(2);

/** Follows one point at a time. Its fields are set by `locate`, and by `choose` or `find`. */
export class ChunkLookup {
  /** The point, in the map's cells as its chunks count them. */
  col: number = 0.5;
  row: number = 0.5;
  /** The chunk that colours it, and how many 256ths of the colour are its parent's. */
  chunk!: Chunk;
  blend: number = 0;
  /** Copied from that chunk, since a shader reads them for every span. */
  level: number = 0;
  enlarged: number = 0;
  /** The cell at which its surface starts, and the 256ths of a texel in a cell. */
  west: number = 0.5;
  north: number = 0.5;
  perCell: number = 0.5;
  /** The chunk that shapes it. */
  mesh!: Chunk;
  readonly #scene: ChunkScene;
  readonly #projection: Projection;
  #piece!: Piece;
  #own!: Chunk;
  /** One over the distance at which the own chunk has given way to its parent. */
  #perReach: number = 0.5;
  /** The own chunks and meshes of the pieces, by turns, once they have been chosen. */
  readonly #known: Chunk[];
  /** The indices of the pieces that have ground under water, for `find`. */
  #wet: number[] | undefined;

  constructor(scene: ChunkScene, projection: Projection) {
    this.#scene = scene;
    this.#projection = projection;
    this.#known = new Array(2 * scene.pieces.length);
  }

  parentOf(chunk: Chunk): Chunk {
    return this.#scene.chunks.get(chunk.parent!)!;
  }

  /** Points from now on lie on this one of the scene's pieces. */
  choose(index: number): void {
    const { pieces, chunks } = this.#scene, piece = this.#piece = pieces[index];
    this.#own = this.#known[2 * index] ??= chunks.get(piece.chunk)!;
    this.#perReach = 1 / (this.#scene.reach * this.#own.terrain.stride);
    this.mesh = this.#known[2 * index + 1] ??= chunks.get(piece.mesh)!;
  }

  /** Moves to the point at w along the ray through pixel x of the projection's chosen row. */
  locate(x: number, w: number): void {
    const projection = this.#projection;
    POINT[0] = projection.rayXAt(x) * w;
    POINT[1] = projection.rayYAt(x) * w;
    projection.frame.toCells(POINT);
    this.col = projection.eyeCol + POINT[0] - this.#piece.shift;
    this.row = projection.eyeRow + POINT[1];
  }

  /** Sets `chunk` and `blend` for a point of the chosen piece at this distance from the eye. */
  settle(distance: number): void {
    let chunk = this.#own, far = distance * this.#perReach;
    for (; far >= 1 && chunk.parent !== null; far /= 2) chunk = this.parentOf(chunk);
    const own = Math.min((1 - far) * (1 / (1 - BLEND_FROM)), 1) *
      (chunk === this.#own ? this.#piece.arrival : 1);
    if (chunk !== this.chunk) this.#colourBy(chunk);
    this.blend = chunk.parent === null ? 0 : 256 - own * 256 | 0;
  }

  #colourBy(chunk: Chunk): void {
    const { stride, col0, row0, key, enlarged } = chunk.terrain;
    this.chunk = chunk;
    this.level = key.level;
    this.enlarged = enlarged;
    this.perCell = 256 / stride;
    this.west = col0 + (APRON - 0.5) * stride;
    this.north = row0 + (APRON - 0.5) * stride;
  }

  /** Like `locate`, and chooses the piece too. False if the point has no ground below `level`. */
  find(x: number, w: number, level: number): boolean {
    const { pieces, chunks } = this.#scene;
    const wet = this.#wet ??= [...pieces.keys()].filter((index: number): boolean =>
      chunks.get(pieces[index].chunk)!.ranges.some(([low, high]): boolean =>
        low < level || low === level && high > level
      )
    );
    if (wet.length === 0) return false;
    if (!this.#piece) this.choose(wet[0]);
    this.locate(x, w);
    const col = this.#projection.eyeCol + POINT[0], row = this.row;
    if (holds(this.#piece, col, row)) return true;
    for (const index of wet) {
      if (!holds(pieces[index], col, row)) continue;
      this.choose(index);
      this.col = col - this.#piece.shift;
      return true;
    }
    return false;
  }

  /** The height of the ground at the point. */
  height(): number {
    const { mesh } = this, { heights } = mesh.terrain;
    return bilinear(heights, CHUNK_SIDE, CHUNK_SIDE, this.sampleI(mesh), this.sampleJ(mesh));
  }

  /** Its colour in the piece's own chunk, for a pixel that covers so many ground units. */
  colour(footprint: number): number {
    const chunk = this.#own, { surface, terrain } = chunk;
    const level = levelFor(surface, footprint / (terrain.cellX * terrain.stride));
    return sampleColour(surface, level, this.surfaceU(chunk) | 0, this.surfaceV(chunk) | 0);
  }

  /** Where the point lies among a chunk's samples, apron and all. */
  sampleI({ terrain }: Chunk): number {
    return (this.col - terrain.col0) / terrain.stride;
  }

  sampleJ({ terrain }: Chunk): number {
    return (this.row - terrain.row0) / terrain.stride;
  }

  /** Where it lies on a chunk's surface, in 256ths of a texel. */
  surfaceU(chunk: Chunk): number {
    return (this.sampleI(chunk) - APRON + 0.5) * 256;
  }

  surfaceV(chunk: Chunk): number {
    return (this.sampleJ(chunk) - APRON + 0.5) * 256;
  }
}
