// A game engine's tiled export, whose files say where they lie only by names such as land_x0_y1.png.
import { InputError } from "../../core/errors.ts";
import { baseName } from "../../formats/bytes/source.ts";
import { type Georeference, LOCAL_METRES } from "../../geo/georeference.ts";
import type { MapOptions } from "../../options/reading.ts";
import type { Cells } from "./cells.ts";
import type { Located } from "./layout.ts";
import type { MosaicPiece } from "./pieces.ts";

interface Tile {
  readonly piece: MosaicPiece;
  readonly name: string;
  /** Its column and row among the tiles. */
  readonly index: readonly [number, number];
}

const INDEX = /(?<![a-z])x[_=]?(-?\d{1,6})[ _,.-]?y[_=]?(-?\d{1,6})(?!\d)/i;
/** How many pairs of neighbours are compared, at most, for one whose edge has any relief. */
const MOST_PAIRS = 8;
const MOST_NAMED = 6;

function sideOf({ piece }: Tile, axis: number): number {
  return axis === 0 ? piece.width : piece.height;
}

function keyOf([x, y]: readonly number[]): string {
  return `x${x}_y${y}`;
}

export function isEngineTile(name: string): boolean {
  return INDEX.test(baseName(name));
}

/** A grid without a place, in which a cell is one unit. */
export function plainGrid(left: number, top: number, columns: number, rows: number): Georeference {
  return { crs: LOCAL_METRES, west: left, north: -top, cellWidth: 1, cellHeight: 1, columns, rows };
}

/** Whether neighbours repeat the cells along their edges. Where all are flat, odd sizes tell. */
async function sharesEdges(tiles: ReadonlyMap<string, Tile>, cells: Cells): Promise<boolean> {
  const line = async ({ piece }: Tile, axis: number, at: number): Promise<string> => {
    const { width, height } = piece;
    const region = axis === 0
      ? { left: at, top: 0, width: 1, height }
      : { left: 0, top: at, width, height: 1 };
    return (await cells.read({ piece }, region)).join();
  };
  const pairs = [...tiles.values()].flatMap((tile: Tile) =>
    [0, 1].flatMap((axis: number) => {
      const next = tiles.get(keyOf(tile.index.map((n, along) => along === axis ? n + 1 : n)));
      return next ? [{ tile, next, axis }] : [];
    })
  );
  const gap = Math.ceil(pairs.length / MOST_PAIRS);
  for (const { tile, next, axis } of pairs.filter((_, n: number): boolean => n % gap === 0)) {
    const last = sideOf(tile, axis) - 1, edge = await line(tile, axis, last);
    if (edge !== await line(next, axis, 0)) return false;
    if (edge !== await line(tile, axis, last - 1) && edge !== await line(next, axis, 1)) {
      return true;
    }
  }
  return [...tiles.values()].every(({ piece }): boolean => piece.width % 2 === 1);
}

/** The first cell of each column (axis 0) or row of tiles. A missing one is as wide as the first. */
function startsAlong(tiles: readonly Tile[], axis: number, shared: boolean): Map<number, number> {
  const sides = new Map<number, Tile>();
  for (const tile of tiles) {
    const other = sides.get(tile.index[axis]) ?? tile;
    if (sideOf(other, axis) !== sideOf(tile, axis)) {
      throw new InputError(
        `${tile.name} and ${other.name} are in one ${axis === 0 ? "column" : "row"} of tiles but ` +
          `differ in ${axis === 0 ? "width" : "height"}. Export them again together.`,
      );
    }
    sides.set(tile.index[axis], other);
  }
  const indices = [...sides.keys()].sort((a, b): number => a - b),
    starts = new Map<number, number>();
  for (let index = indices[0], at = 0; index <= indices.at(-1)!; index++) {
    starts.set(index, at);
    at += sideOf(sides.get(index) ?? sides.get(indices[0])!, axis) - Number(shared);
  }
  return starts;
}

/** Places pieces by their names. With `flipY`, y counts northwards. */
export async function placeByName(
  pieces: readonly MosaicPiece[],
  nameOf: (piece: MosaicPiece) => string,
  cells: Cells,
  { flipY, tileEdges = "auto" }: MapOptions,
  notes: string[],
): Promise<Located[]> {
  const byIndex = new Map<string, Tile>(), sign = flipY ? -1 : 1;
  for (const piece of pieces) {
    const name = nameOf(piece), match = INDEX.exec(baseName(name))!;
    const index = [Number(match[1]), sign * Number(match[2])] as const;
    const rival = byIndex.get(keyOf(index));
    if (rival) {
      throw new InputError(
        `${rival.name} and ${name} are the same tile. Name only the heights' files.`,
      );
    }
    byIndex.set(keyOf(index), { piece, name, index });
  }
  const tiles = [...byIndex.values()];
  const shared = tileEdges === "auto" ? await sharesEdges(byIndex, cells) : tileEdges === "shared";
  if (tileEdges === "auto") {
    notes.push(
      shared
        ? "Neighbouring tiles taken to share their edges; --tile-edges separate overrides."
        : "Neighbouring tiles taken to share no edges; --tile-edges shared overrides.",
    );
  }
  const [lefts, tops] = [0, 1].map((axis: number) => startsAlong(tiles, axis, shared));
  const lacking = lefts.size * tops.size - tiles.length;
  if (lacking > 0) {
    const missing = tops.keys().flatMap((y) => lefts.keys().map((x) => [x, y]))
      .filter((index): boolean => !byIndex.has(keyOf(index)))
      .take(MOST_NAMED).map(([x, y]): string => keyOf([x, sign * y])).toArray();
    const more = lacking > MOST_NAMED ? ` and ${lacking - MOST_NAMED} more` : "";
    notes.push(`Missing, and so left as a hole: tile ${missing.join(", ")}${more}.`);
  }
  return tiles.map(({ piece, index: [x, y] }: Tile): Located => (
    { ...piece, geo: plainGrid(lefts.get(x)!, tops.get(y)!, piece.width, piece.height) }
  ));
}
