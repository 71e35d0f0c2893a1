// Where pieces of two levels meet, their edges differ. Each then hangs a skirt deep enough to close
// the gap, and the coarser one reaches out to where the finer one's samples end.
//
//     finer ●───●───●╮
//                    ┊╭┄┄●───────●  coarser
//              skirts ┊ flange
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

/** Sets the gaps and flanges of all the pieces. */
export function closeSeams(placed: readonly PlacedPiece[]): void {
  const eastwards = placed.toSorted((a: PlacedPiece, b: PlacedPiece): number =>
    a.piece.west - b.piece.west
  );
  eastwards.forEach((a: PlacedPiece, index: number): void => {
    for (let at = index + 1; at < eastwards.length; at++) {
      const b = eastwards[at];
      if (b.piece.west > a.piece.east) break;
      if (b.piece.north > a.piece.south || a.piece.north > b.piece.south) continue;
      if (a.mesh.key.level < b.mesh.key.level) join(a, b);
      else if (b.mesh.key.level < a.mesh.key.level) join(b, a);
    }
  });
}
