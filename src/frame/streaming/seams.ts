// Where pieces of two levels meet, their edges differ. Each then hangs a skirt deep enough to close
// the gap, and the coarser one reaches out to where the finer one's samples end.
//
//     finer ●───●───●╮
//                    ┊╭┄┄●───────●  coarser
//              skirts ┊ flange
import type { CellArea } from "../../core/grid.ts";
import type { Piece } from "../../scene/chunks/pieces.ts";
import { NORTH, WEST } from "../../scene/mesh.ts";
import type { ChunkNode } from "./quadtree.ts";

/** A piece, with the node that shapes it. */
export interface PlacedPiece {
  readonly piece: Piece;
  readonly mesh: ChunkNode;
}

function join(finer: PlacedPiece, coarser: PlacedPiece): void {
  let gap = 0;
  for (let node = finer.mesh; node.key.level < coarser.mesh.key.level; node = node.parent!) {
    gap += node.chunk!.stray;
  }
  finer.piece.gap = Math.max(finer.piece.gap ?? 0, gap);
  coarser.piece.gap = Math.max(coarser.piece.gap ?? 0, gap);
  if (finer.piece.east === coarser.piece.west) coarser.piece.flanges |= WEST;
  if (finer.piece.south === coarser.piece.north) coarser.piece.flanges |= NORTH;
}

/** The cells that hold all of some pieces. */
function boundsOf(placed: readonly PlacedPiece[]): CellArea {
  let west = Infinity, east = -Infinity, north = Infinity, south = -Infinity;
  for (const { piece } of placed) {
    west = Math.min(west, piece.west);
    east = Math.max(east, piece.east);
    north = Math.min(north, piece.north);
    south = Math.max(south, piece.south);
  }
  return { west, east, north, south };
}

function touches(a: CellArea, b: CellArea): boolean {
  return a.west <= b.east && b.west <= a.east && a.north <= b.south && b.north <= a.south;
}

/** Sets the gaps and flanges of all the pieces. */
export function closeSeams(placed: readonly PlacedPiece[]): void {
  for (const level of new Set(placed.map(({ mesh }: PlacedPiece): number => mesh.key.level))) {
    const ring = placed.filter(({ mesh }: PlacedPiece): boolean => mesh.key.level === level);
    const bounds = boundsOf(ring);
    for (const coarser of placed) {
      if (coarser.mesh.key.level <= level || !touches(coarser.piece, bounds)) continue;
      for (const finer of ring) if (touches(finer.piece, coarser.piece)) join(finer, coarser);
    }
  }
}
