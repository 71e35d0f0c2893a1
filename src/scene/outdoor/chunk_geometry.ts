// Draws the pieces of a map in chunks into depth and stencil. Each has a tag of its own.
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { APRON, CHUNK_SIDE } from "../../terrain/chunks/layout.ts";
import { groundHeight } from "../../terrain/ground.ts";
import { withShoreline } from "../../terrain/lod/shoreline.ts";
import { bilinear } from "../../terrain/terrain.ts";
import type { Chunk, ChunkMesh } from "../chunks/chunk.ts";
import { type Limits, limitsOf } from "../chunks/limits.ts";
import { type ChunkScene, holds, type Piece } from "../chunks/pieces.ts";
import {
  EAST,
  MESH_HEIGHT,
  MESH_I,
  MESH_J,
  MeshWalker,
  NORTH,
  type Part,
  SOUTH,
  type Walk,
  WEST,
} from "../mesh.ts";
import type { PassContext } from "../pass/pass_context.ts";
import type { Projection } from "../projection.ts";
import { FIRST_PIECE, SIDE_EW, SIDE_NS } from "../tags.ts";
import { blockSides, quad } from "./block.ts";

/** How any ground is walked in one context. */
export type UsualWalk = Omit<Walk, "tree" | "heights">;

/** A skirt is this many times as deep as the errors of the two meshes that it joins. */
const SKIRT_SAFETY = 1.5;

/** The sides of a piece that may face the eye. A gap behind any other is hidden by the piece. */
function sidesInView({ west, east, north, south }: Piece, col: number, row: number): number {
  const slack = east - west;
  return (col < west + slack ? WEST : 0) | (col > east - slack ? EAST : 0) |
    (row < north + slack ? NORTH : 0) | (row > south - slack ? SOUTH : 0);
}

/** How far two simplified edges may be apart, in height units for each ground unit of distance. */
function strayOf({ focalY, zScale }: Projection, { reach }: UsualWalk): number {
  return 2 / Math.min(reach, 2 * focalY) / zScale;
}

/** What a piece's samples and flanges cover: its least column, row and height, then its greatest. */
const BOX = new Float64Array(6), TO_CLIP = new Float64Array(12);

/** Sets `BOX`, with cells counted from the eye. Returns how deep the skirts hang, in height units. */
function measure(projection: Projection, piece: Piece, mesh: ChunkMesh, stray: number): number {
  const { terrain: { stride }, tree: { bounds }, steepest } = mesh;
  const { eyeCol, eyeRow, eyeZ, zScale, frame } = projection, whole = bounds[bounds.length - 1];
  const rise = piece.flanges === 0 ? 0 : steepest;
  BOX[0] = piece.west - stride - eyeCol;
  BOX[1] = piece.north - stride - eyeRow;
  BOX[2] = whole.low[0] - rise;
  BOX[3] = piece.east + stride - eyeCol;
  BOX[4] = piece.south + stride - eyeRow;
  BOX[5] = whole.high[0] + rise;
  const farthest = Math.max(-BOX[0], BOX[3]) * frame.cellX +
    Math.max(-BOX[1], BOX[4]) * frame.cellY +
    Math.max(eyeZ - BOX[2] * zScale, BOX[5] * zScale - eyeZ);
  return SKIRT_SAFETY * ((piece.gap ?? 0) + stray * farthest);
}

/** Whether nothing in `BOX`, or down to `deepest` below it, could show. */
function isHidden(projection: Projection, pass: DepthPass, deepest: number): boolean {
  BOX[2] = (BOX[2] - deepest) * projection.zScale;
  BOX[5] *= projection.zScale;
  return !projection.bendBox(BOX) || pass.hidesBox(BOX, TO_CLIP);
}

/** Draws one piece, with the flanges and skirts that join it to its neighbours. */
class PieceDrawer {
  readonly #context: PassContext;
  readonly #pass: DepthPass;
  readonly #piece: Piece;
  readonly #chunk: Chunk;
  readonly #limits: Limits;
  readonly #walker: MeshWalker;
  readonly #walk: Walk;
  readonly #stray: number;
  /** The depth of its deepest skirt, in height units. */
  readonly #deepest: number;
  /** The sides that have a skirt. */
  readonly #skirted: number;

  constructor(
    context: PassContext,
    pass: DepthPass,
    usual: UsualWalk,
    piece: Piece,
    chunk: Chunk,
    limits: Limits,
    deepest: number,
  ) {
    const { terrain, tree } = chunk.mesh!, { eyeCol, eyeRow, zScale } = context.projection;
    this.#context = context;
    this.#pass = pass;
    this.#piece = piece;
    this.#chunk = chunk;
    this.#limits = limits;
    this.#walker = new MeshWalker(terrain, pass);
    // The tree may have been measured at a smaller exaggeration.
    const reach = usual.reach * Math.max(1, zScale / terrain.zScale);
    const { level, side, overlap, skirt, roof } = usual, { heights } = terrain;
    const exact = context.projection.mirrored ? tree : withShoreline(terrain, tree, level);
    this.#walk = { tree: exact, heights, reach, level, side, overlap, skirt, roof };
    this.#stray = strayOf(context.projection, usual);
    this.#deepest = deepest;
    // Where every cell is drawn, pieces of one level share their vertices.
    const joined = usual.reach === Infinity && piece.gap === null;
    this.#skirted = joined ? 0 : sidesInView(piece, eyeCol, eyeRow) & ~limits.edges;
  }

  /** Draws a block's walls under the map's edges and around its voids. */
  drawWalls(): void {
    const { world: { extent: { base } }, projection } = this.#context, { edges } = this.#limits;
    if (edges === 0 && !this.#chunk.mesh!.hasVoids) return;
    const part = this.#part(edges, (a: number, b: number, sides: number): void => {
      if (this.#hang(a, b, base)) quad(this.#pass, sides & (WEST | EAST) ? SIDE_EW : SIDE_NS);
    });
    const voids = blockSides(null, this.#walker, this.#pass, base, this.#walk.level);
    this.#walker.walk(projection, { ...this.#walk, side: 0, skirt: base }, voids, part);
  }

  drawGround(tag: number, samples: number): void {
    const { projection, view: { wireframe } } = this.#context, pass = this.#pass;
    const { flanges } = this.#piece, hung = wireframe ? 0 : this.#skirted | flanges;
    const part = this.#part(hung, (a: number, b: number, sides: number): void => {
      if (!this.#hang(a, b, null)) return;
      // At a corner, a flange also moves one end of the next side's skirt away from the edge.
      if (flanges !== 0) {
        pass.triangle(b, a, 0);
        pass.triangle(b, 0, 1);
      }
      if (sides & this.#skirted) quad(pass, tag);
    });
    pass.tag = tag;
    const outline = (a: number, b: number, c: number): void => pass.outline(a, b, c, samples);
    this.#walker.walk(projection, this.#walk, wireframe ? outline : null, part);
  }

  #part(sides: number, edge: Part["edge"]): Part {
    const { i, j, size, shift, flanges } = this.#piece, { samples, places } = this.#limits;
    const { terrain, steepest } = this.#chunk.mesh!, rise = flanges === 0 ? 0 : steepest;
    return {
      i,
      j,
      size,
      samples,
      places,
      col0: terrain.col0 + shift,
      sides,
      edge,
      rise,
      sink: rise + this.#deepest,
    };
  }

  #skirtDepth(i: number, j: number, height: number): number {
    const { eyeCol, eyeRow, eyeZ, zScale, frame } = this.#context.projection;
    const { col0, row0, stride } = this.#chunk.mesh!.terrain, { shift, gap } = this.#piece;
    const distance = Math.abs(col0 + shift + i * stride - eyeCol) * frame.cellX +
      Math.abs(row0 + j * stride - eyeRow) * frame.cellY + Math.abs(height * zScale - eyeZ);
    return SKIRT_SAFETY * ((gap ?? 0) + this.#stray * distance);
  }

  /**
   * Sets slots 0 and 1 to the rim beside an edge, which is the edge itself where there is no flange,
   * and slots 2 and 3 below them: on the `floor`, or else at a skirt's hem. False beside a void.
   */
  #hang(a: number, b: number, floor: number | null): boolean {
    if (Number.isNaN(MESH_HEIGHT[a] + MESH_HEIGHT[b])) return false;
    const piece = this.#piece, { heights } = this.#chunk.terrain;
    for (let end = 0; end < 2; end++) {
      const vertex = end === 0 ? a : b;
      const west = piece.flanges & WEST && MESH_I[vertex] === piece.i ? 0.5 : 0;
      const north = piece.flanges & NORTH && MESH_J[vertex] === piece.j ? 0.5 : 0;
      const i = MESH_I[vertex] - west, j = MESH_J[vertex] - north;
      const beside = west + north > 0
        ? bilinear(heights, CHUNK_SIDE, CHUNK_SIDE, i + APRON, j + APRON)
        : NaN;
      const height = Number.isNaN(beside) ? MESH_HEIGHT[vertex] : beside;
      this.#walker.place(end, i, j, Math.max(height, floor ?? height));
      this.#walker.place(2 + end, i, j, floor ?? height - this.#skirtDepth(i, j, height));
    }
    return true;
  }
}

/** Whether the eye is over the map and above its ground, where no underside can be seen. */
export function overChunks(
  { world, projection, view }: PassContext,
  { pieces, chunks }: ChunkScene,
): boolean {
  const { eyeCol, eyeRow } = projection;
  const piece = pieces.find((piece: Piece): boolean => holds(piece, eyeCol, eyeRow));
  if (piece === undefined || !holds(world.edges, eyeCol, eyeRow)) return false;
  const { terrain } = chunks.get(piece.mesh)!;
  return view.camera.alt > groundHeight(terrain, "mesh", eyeCol - piece.shift, eyeRow);
}

/** A finished pixel is `samples` across. If `walled`, the map is a block. */
export function drawChunks(
  context: PassContext,
  { pieces, chunks }: ChunkScene,
  pass: DepthPass,
  usual: UsualWalk,
  samples: number,
  walled: boolean,
): void {
  const { projection } = context, stray = strayOf(projection, usual);
  projection.toClip(TO_CLIP, 1, 1, 1);
  pieces.forEach((piece: Piece, index: number): void => {
    const chunk = chunks.get(piece.mesh)!, deepest = measure(projection, piece, chunk.mesh!, stray);
    // Most pieces are hidden or beside a thread's column, and this costs much less than a walker.
    if (!walled && isHidden(projection, pass, deepest)) return;
    const limits = limitsOf(piece, chunk.mesh!.terrain, context.world.edges);
    if (limits === null) return;
    const drawer = new PieceDrawer(context, pass, usual, piece, chunk, limits, deepest);
    if (walled) drawer.drawWalls();
    drawer.drawGround(FIRST_PIECE + index, samples);
  });
}
