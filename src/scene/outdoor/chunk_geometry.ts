// Draws the pieces of a map in chunks into depth and stencil. Each has a tag of its own.
import type { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { APRON, CHUNK_SIDE } from "../../terrain/chunks/layout.ts";
import { groundHeight } from "../../terrain/ground.ts";
import { withShoreline } from "../../terrain/lod/shoreline.ts";
import { type Area, bilinear, type Terrain } from "../../terrain/terrain.ts";
import type { Chunk } from "../chunks/chunk.ts";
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
import type { PassContext } from "../pass_context.ts";
import { FIRST_PIECE } from "../tags.ts";
import { blockSides, quad } from "./block.ts";

/** A skirt is this many times as deep as the errors of the two meshes that it joins. */
const SKIRT_SAFETY = 1.5;
/** The map's edge is a piece's own if it lies less than this many samples beyond it. */
const EDGE_SLACK = 0.6;

/** A piece's samples that are on the map, and where the outermost of them are to stand. */
function limitsOf(
  { i, j, size, shift }: Piece,
  { col0, row0, stride }: Terrain,
  edges: Area,
): { samples: Area; places: Area; open: number } | null {
  const places = { west: i, east: i + size, north: j, south: j + size }, samples = { ...places };
  const west = (edges.west - shift - col0) / stride, east = (edges.east - shift - col0) / stride;
  const north = (edges.north - row0) / stride, south = (edges.south - row0) / stride;
  if (east <= i || south <= j) return null;
  let open = WEST | EAST | NORTH | SOUTH;
  if (west > i - EDGE_SLACK) {
    [samples.west, places.west] = [Math.min(Math.max(Math.ceil(west), i), i + size - 1), west];
    open ^= WEST;
  }
  if (north > j - EDGE_SLACK) {
    [samples.north, places.north] = [Math.min(Math.max(Math.ceil(north), j), j + size - 1), north];
    open ^= NORTH;
  }
  if (east < i + size + EDGE_SLACK) {
    [samples.east, places.east] = [
      Math.min(Math.max(Math.floor(east), samples.west + 1), i + size),
      east,
    ];
    open ^= EAST;
  }
  if (south < j + size + EDGE_SLACK) {
    [samples.south, places.south] = [
      Math.min(Math.max(Math.floor(south), samples.north + 1), j + size),
      south,
    ];
    open ^= SOUTH;
  }
  return { samples, places, open };
}

/** The sides of a piece that may face the eye. A gap behind any other is hidden by the piece. */
function sidesInView({ west, east, north, south }: Piece, col: number, row: number): number {
  const slack = east - west;
  return (col < west + slack ? WEST : 0) | (col > east - slack ? EAST : 0) |
    (row < north + slack ? NORTH : 0) | (row > south - slack ? SOUTH : 0);
}

function drawPiece(
  context: PassContext,
  pass: DepthPass,
  usual: Omit<Walk, "tree" | "heights">,
  samples: number,
  walled: boolean,
  piece: Piece,
  chunk: Chunk,
): void {
  const { world, projection, view } = context, mesh = chunk.mesh!, { terrain } = mesh;
  const limits = limitsOf(piece, terrain, world.chunks!.edges);
  if (limits === null) return;
  const { eyeCol, eyeRow, zScale, frame } = projection, { flanges } = piece;
  // Simplified edges stray by a share of their distance, in height units for each ground unit.
  const strays = SKIRT_SAFETY * 2 / Math.min(usual.reach, 2 * projection.focalY / samples) / zScale;
  const drop = (col: number, row: number, height: number): number =>
    SKIRT_SAFETY * piece.skirt + strays * (Math.abs(col - eyeCol) * frame.cellX +
        Math.abs(row - eyeRow) * frame.cellY + Math.abs(height * zScale - projection.eyeZ));
  const walker = new MeshWalker(terrain, pass), I = MESH_I, J = MESH_J, H = MESH_HEIGHT;
  const col0 = terrain.col0 + piece.shift, { row0, stride } = terrain;

  /** Sets a free slot to the rim beside a vertex, and the one two after it to the skirt's hem. */
  const hang = (slot: number, vertex: number): void => {
    const i = I[vertex] - (flanges & WEST && I[vertex] === piece.i ? 0.5 : 0);
    const j = J[vertex] - (flanges & NORTH && J[vertex] === piece.j ? 0.5 : 0);
    const beside = i === I[vertex] && j === J[vertex]
      ? NaN
      : bilinear(chunk.terrain.heights, CHUNK_SIDE, CHUNK_SIDE, i + APRON, j + APRON);
    const height = Number.isNaN(beside) ? H[vertex] : beside;
    walker.place(slot, i, j, height);
    walker.place(slot + 2, i, j, height - drop(col0 + i * stride, row0 + j * stride, height));
  };
  const facing = limits.open & sidesInView(piece, eyeCol, eyeRow);
  const edge = (a: number, b: number, sides: number): void => {
    if (Number.isNaN(H[a] + H[b])) return;
    hang(0, a);
    hang(1, b);
    if (sides & flanges) {
      pass.triangle(b, a, 0);
      pass.triangle(b, 0, 1);
    }
    if (sides & facing) quad(pass, pass.tag);
  };

  const { low, high } = mesh.tree.bounds[mesh.tree.bounds.length - 1],
    rise = flanges ? mesh.steepest : 0;
  const farCol = eyeCol > piece.west + (piece.east - piece.west) / 2
    ? piece.west - stride
    : piece.east + stride;
  const farRow = eyeRow > piece.north + (piece.south - piece.north) / 2
    ? piece.north - stride
    : piece.south + stride;
  const deepest = Math.max(
    drop(farCol, farRow, low[0] - rise),
    drop(farCol, farRow, high[0] + rise),
  );
  const sides = view.wireframe ? 0 : facing | flanges & limits.open;
  const part: Part = {
    ...limits,
    i: piece.i,
    j: piece.j,
    size: piece.size,
    col0,
    sides,
    edge,
    rise,
    sink: rise + deepest,
  };
  // The tree may have been measured at a smaller exaggeration.
  const reach = usual.reach * Math.max(1, zScale / terrain.zScale);
  const walk = {
    ...usual,
    reach,
    tree: withShoreline(terrain, mesh.tree, usual.level),
    heights: terrain.heights,
    part,
  };
  const tag = pass.tag;
  if (walled && (mesh.hasVoids || limits.open !== 15)) {
    const { base } = world.extent, { samples: at, open } = limits;
    const border = {
      west: open & WEST ? NaN : at.west,
      east: open & EAST ? NaN : at.east,
      north: open & NORTH ? NaN : at.north,
      south: open & SOUTH ? NaN : at.south,
    };
    const walls = blockSides(border, walker, pass, base, walk.level);
    walker.walk(projection, { ...walk, side: 0, skirt: base, part: { ...part, sides: 0 } }, walls);
  }
  pass.tag = tag;
  walker.walk(
    projection,
    walk,
    view.wireframe ? (a, b, c) => pass.outline(a, b, c, samples) : null,
  );
}

/** Whether the eye is over the map and above its ground, where no underside can be seen. */
export function overChunks(
  { projection, view }: PassContext,
  { pieces, chunks }: ChunkScene,
): boolean {
  const { eyeCol, eyeRow } = projection;
  const piece = pieces.find((piece: Piece): boolean => holds(piece, eyeCol, eyeRow));
  if (piece === undefined) return false;
  const { terrain } = chunks.get(piece.mesh)!;
  return view.camera.alt > groundHeight(terrain, "mesh", eyeCol - piece.shift, eyeRow);
}

/** `usual` is how any surface is walked in this context. */
export function drawChunks(
  context: PassContext,
  { pieces, chunks }: ChunkScene,
  pass: DepthPass,
  usual: Omit<Walk, "tree" | "heights">,
  samples: number,
  walled: boolean,
): void {
  pieces.forEach((piece: Piece, index: number): void => {
    pass.tag = FIRST_PIECE + index;
    drawPiece(context, pass, usual, samples, walled, piece, chunks.get(piece.mesh)!);
  });
}
