// Lays pieces that say where they are on one grid.
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { boundsOf, type Crs, type Georeference } from "../../geo/georeference.ts";
import { groundCellSize } from "../../geo/cell_size.ts";
import { openTransform, type Pair } from "../../geo/transform.ts";
import { wrap } from "../../math/scalar.ts";
import { overlap, unionOf } from "../../terrain/pyramid/regions.ts";
import type { Layer, PlacedSheet } from "./layers.ts";
import type { MosaicPiece } from "./pieces.ts";

export interface Located extends MosaicPiece {
  readonly geo: Georeference;
}

export interface MosaicLayout {
  /** The mosaic's cells. */
  readonly geo: Georeference;
  /** The later lies on top. */
  readonly layers: readonly Layer[];
}

/** From one system's x and y to another's. */
type Convert = (point: Pair) => Pair | null;

/** Grids are the same if their cells stay within this share of a cell of each other. */
const SLACK = 0.02;
/** Cells that differ in size by less than this share are equally fine. */
const EQUALLY_FINE = 0.01;
const LARGEST_SIDE = 2 ** 30;
/** Engines differ in the last bits of a projection, so positions are rounded to this part of a cell. */
const CELL_PARTS = 1024;

function isStated({ name, definition, epsg }: Crs): boolean {
  return name !== null || definition !== null || epsg !== undefined;
}

function sameSystem(a: Crs, b: Crs): boolean {
  if (a.kind !== b.kind || a.unit !== b.unit) return false;
  return a.epsg && b.epsg ? a.epsg === b.epsg : a.name === b.name && a.definition === b.definition;
}

/** Gives the pieces that name no system that of the others, or one guess for them all. */
function withSystems(pieces: readonly Located[], notes: string[]): Located[] {
  const systems = pieces.map(({ geo }: Located): Crs => geo.crs), stated = systems.find(isStated);
  const crs = stated ?? systems.find(({ kind }: Crs): boolean => kind === "plane") ?? systems[0];
  if (stated && !systems.every(isStated)) {
    notes.push(`Tiles that name no system are taken to be in ${stated.name ?? "the others'"}.`);
  }
  return pieces.map((piece) =>
    isStated(piece.geo.crs) ? piece : { ...piece, geo: { ...piece.geo, crs } }
  );
}

/** Numbers longitudes on past 180°, where tiles lie on both sides of the antimeridian. */
function acrossAntimeridian(pieces: readonly Located[]): Located[] {
  const inDegrees = pieces.filter(({ geo }): boolean => geo.crs.kind === "geographic");
  const wests = inDegrees.map(({ geo }): number => geo.west * geo.crs.unit).sort((a, b) => a - b);
  const gap = wests.findIndex((west, n): boolean => wests[n + 1] - west > 180);
  return pieces.map((piece: Located): Located => {
    const { west, crs } = piece.geo;
    const beyond = gap >= 0 && crs.kind === "geographic" && west * crs.unit <= wests[gap];
    return beyond ? { ...piece, geo: { ...piece.geo, west: west + 360 / crs.unit } } : piece;
  });
}

/** The cell of `grid` at which `geo` starts, if they are one grid. */
function originOn(grid: Georeference, geo: Georeference): Pair | null {
  const x = (geo.west - grid.west) / grid.cellWidth, y = (grid.north - geo.north) / grid.cellHeight;
  const errors = [
    x - Math.round(x),
    y - Math.round(y),
    (geo.cellWidth / grid.cellWidth - 1) * geo.columns,
    (geo.cellHeight / grid.cellHeight - 1) * geo.rows,
  ];
  const fits = errors.every((error: number): boolean => Math.abs(error) < SLACK);
  return fits && sameSystem(grid.crs, geo.crs) ? [Math.round(x), Math.round(y)] : null;
}

function placed(piece: MosaicPiece, origin: Pair): PlacedSheet {
  const { left, top, width, height } = piece.window ?? { ...piece, left: 0, top: 0 };
  return { piece, origin, covers: { left: origin[0] + left, top: origin[1] + top, width, height } };
}

/** The pieces by the grid that they lie on, the coarsest first, and of equals the earliest. */
function groupsOf(pieces: readonly Located[]): Located[][] {
  const groups: Located[][] = [];
  for (const piece of pieces) {
    const group = groups.find(([first]): boolean => originOn(first.geo, piece.geo) !== null);
    if (group) group.push(piece);
    else groups.push([piece]);
  }
  return groups.sort((a: Located[], b: Located[]): number => {
    const ratio = cellMetres(b[0].geo) / cellMetres(a[0].geo) - 1;
    return Math.abs(ratio) > EQUALLY_FINE ? ratio : a.at(-1)!.file - b.at(-1)!.file;
  });
}

function cellMetres(geo: Georeference): number {
  const [across, down] = groundCellSize(geo, geo.rows / 2);
  return Math.sqrt(across * down);
}

/** Null if either system is unknown. Longitudes come out within half a turn of `to`'s west edge. */
async function converter(from: Georeference, to: Georeference): Promise<Convert | null> {
  if (sameSystem(from.crs, to.crs)) return (point: Pair): Pair => point;
  const [source, target] = await Promise.all([from.crs, to.crs].map(openTransform));
  if (!source || !target) return null;
  const turn = 360 / to.crs.unit, middle = to.west + to.columns * to.cellWidth / 2;
  return (point: Pair): Pair | null => {
    const place = source.inverse(point), result = place && target.forward(place);
    if (!result || to.crs.kind !== "geographic") return result;
    return [middle + wrap(result[0] - middle + turn / 2, turn) - turn / 2, result[1]];
  };
}

/** The cells of `grid` that a piece reaches. */
function reachOf({ geo, window }: Located, grid: Georeference, convert: Convert): Region | null {
  const [west, , , north] = boundsOf(geo), cols: number[] = [], rows: number[] = [];
  const { left, top, width, height } = window ??
    { left: 0, top: 0, width: geo.columns, height: geo.rows };
  const steps = sameSystem(geo.crs, grid.crs) ? 1 : 8;
  for (let n = 0; n < (steps + 1) ** 2; n++) {
    const across = n % (steps + 1) / steps, down = Math.floor(n / (steps + 1)) / steps;
    const point = convert([
      west + (left + across * width) * geo.cellWidth,
      north - (top + down * height) * geo.cellHeight,
    ]);
    if (!point) return null;
    cols.push((point[0] - grid.west) / grid.cellWidth);
    rows.push((grid.north - point[1]) / grid.cellHeight);
  }
  // It reaches the cells whose centres it covers.
  const [x, right] = [Math.min(...cols), Math.max(...cols)].map(Math.round);
  const [y, bottom] = [Math.min(...rows), Math.max(...rows)].map(Math.round);
  return { left: x, top: y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) };
}

/**
 * The mosaic's grid is `given`, or else that of the finest pieces, grown to hold all. `nameOf`
 * gives a piece's name for a message.
 */
export async function layOut(
  located: readonly Located[],
  nameOf: (piece: MosaicPiece) => string,
  notes: string[],
  given?: Georeference,
): Promise<MosaicLayout> {
  const groups = groupsOf(given ? located : acrossAntimeridian(withSystems(located, notes)));
  const finest = cellMetres(groups.at(-1)![0].geo) * (1 + EQUALLY_FINE);
  const [[first]] = groups.filter(([{ geo }]): boolean => cellMetres(geo) <= finest)
    .sort((a, b): number => b.length - a.length || a[0].file - b[0].file);
  const base = given ?? first.geo, found = [];
  for (const group of groups) {
    const own = group[0].geo,
      [there, back] = [await converter(own, base), await converter(base, own)];
    const reaches = group.map((piece): Region | null => there && reachOf(piece, base, there));
    if (!back || reaches.includes(null)) {
      throw new InputError(
        `${nameOf(group[0])} can't be brought into the system of ${nameOf(first)}. ` +
          "Give both one system with gdalwarp -t_srs.",
      );
    }
    found.push({ group, back, reaches: reaches as Region[] });
  }

  const all = given
    ? { left: 0, top: 0, width: given.columns, height: given.rows }
    : unionOf(found.flatMap(({ reaches }): Region[] => reaches));
  if (!(Math.max(all.width, all.height) <= LARGEST_SIDE)) {
    throw new InputError("The tiles lie too far apart to be one map. Name those of one place.");
  }
  const geo = {
    ...base,
    west: base.west + all.left * base.cellWidth,
    north: base.north - all.top * base.cellHeight,
    columns: all.width,
    rows: all.height,
  };
  const layers = found.map(({ group, back, reaches: fromBase }): Layer => {
    const own = group[0].geo, shift = originOn(base, own);
    const [dx, dy] = shift ? [shift[0] - all.left, shift[1] - all.top] : [0, 0];
    const sheets = group.map((piece: Located): PlacedSheet => {
      const [x, y] = originOn(own, piece.geo)!;
      return placed(piece, [x + dx, y + dy]);
    });
    if (shift) return { sheets, reaches: sheets.map(({ covers }) => covers), coarseness: 1 };
    const settle = (cells: number): number => Math.round(cells * CELL_PARTS) / CELL_PARTS;
    const locate = (col: number, row: number): Pair | null => {
      const point = back([geo.west + col * geo.cellWidth, geo.north - row * geo.cellHeight]);
      return point &&
        [
          settle((point[0] - own.west) / own.cellWidth),
          settle((own.north - point[1]) / own.cellHeight),
        ];
    };
    const reaches = fromBase.map((at) => ({
      ...at,
      left: at.left - all.left,
      top: at.top - all.top,
    }));
    return { sheets, reaches, coarseness: cellMetres(own) / cellMetres(base), locate };
  });
  const resampled = layers.flatMap(({ locate, sheets }): readonly PlacedSheet[] =>
    locate ? sheets : []
  );
  if (resampled.length > 0) {
    const others = resampled.length > 1 ? ` and ${resampled.length - 1} more lie` : " lies";
    notes.push(
      `${nameOf(resampled[0].piece)}${others} on another grid: resampled to the mosaic's.`,
    );
  }
  return { geo, layers };
}

/** How many of a region's cells no layer reaches, and the first of them. */
export function holesIn(layers: readonly Layer[], whole: Region): { count: number; first?: Pair } {
  const reaches = layers.flatMap((layer: Layer) => layer.reaches)
    .flatMap((reach: Region) => overlap(reach, whole) ?? []).sort((a, b) => a.left - b.left);
  const edges = [whole, ...reaches].flatMap(({ top, height }): number[] => [top, top + height]);
  const rows = [...new Set(edges)].sort((a, b): number => a - b);
  const end = { ...whole, left: whole.left + whole.width };
  let count = 0, first: Pair | undefined;
  for (let n = 0; n + 1 < rows.length; n++) {
    let col = whole.left;
    for (const { left, top, width, height } of [...reaches, end]) {
      if (top > rows[n] || top + height <= rows[n]) continue;
      if (left > col) first ??= [col, rows[n]];
      count += Math.max(0, left - col) * (rows[n + 1] - rows[n]);
      col = Math.max(col, left + width);
    }
  }
  return { count, first };
}
