// Where a picture in any reference system falls on a map.
import type { CellArea } from "../../core/grid.ts";
import type { Lattice } from "../../core/layers.ts";
import type { Crs, Georeference } from "../../geo/georeference.ts";
import { openMapTransform, type Pair } from "../../geo/transform.ts";
import { lerp } from "../../math/scalar.ts";

/** From one grid to another; null where there is no such place. */
export type Mapping = (x: number, y: number) => Pair | null;

/** Between a map's cells and a picture's pixels, which count from its outer corner. */
export interface Placing {
  readonly toPixel: Mapping;
  readonly toCell: Mapping;
  /** The pixels that go once round the world, where the picture is in longitudes. */
  readonly period?: number;
  /** Whether one of the two names no usable system, so that both were taken to have the same. */
  readonly assumed: boolean;
}

/** An area is searched at this many steps each way. */
const PROBES = 32;
/** A lattice is refined until it strays by no more pixels than this, or has this many steps. */
const TOLERANCE = 0.05, MOST_STEPS = 256;
/** Engines differ in the last bits of a projection, so its results are rounded to such parts. */
const PARTS = 256;

function settle(value: number): number {
  return Math.round(value * PARTS) / PARTS;
}

function isSame(a: Crs, b: Crs): boolean {
  return a.kind === b.kind && a.unit === b.unit && a.epsg === b.epsg &&
    a.definition === b.definition;
}

/** Of a longitude's turns round the globe, the one nearest to `near`. */
function turned(x: number, near: number, turn: number): number {
  return turn > 0 ? x - Math.round((x - near) / turn) * turn : x;
}

/** One turn of longitude in a system's x, or 0 where x doesn't go round. */
function turnOf({ kind, unit }: Crs): number {
  return kind === "geographic" ? 360 / unit : 0;
}

export async function openPlacing(map: Georeference, picture: Georeference): Promise<Placing> {
  const same = isSame(map.crs, picture.crs);
  const [mapWay, pictureWay] = same
    ? [null, null]
    : await Promise.all([openMapTransform(map), openMapTransform(picture)]);
  const convert = (point: Pair, from: typeof mapWay, to: typeof mapWay): Pair | null => {
    if (!from || !to) return point;
    const lonLat = from.inverse(point), there = lonLat && to.forward(lonLat);
    // Far outside its zone, a projection may fold a place back onto the picture.
    const back = there && to.inverse(there);
    return back && Math.abs(back[1] - lonLat![1]) < 0.01 ? there : null;
  };
  const between =
    (from: Georeference, to: Georeference, ways: [typeof mapWay, typeof mapWay]): Mapping =>
    (across: number, down: number): Pair | null => {
      const point: Pair = [
        from.west + across * from.cellWidth,
        from.north - down * from.cellHeight,
      ];
      const [x, y] = convert(point, ...ways) ?? [NaN, NaN];
      const middle = to.west + to.columns * to.cellWidth / 2;
      const east = turned(x, middle, turnOf(to.crs)) - to.west;
      return Number.isNaN(x) ? null : [east / to.cellWidth, (to.north - y) / to.cellHeight];
    };
  const onto = between(map, picture, [mapWay, pictureWay]);
  const back = between(picture, map, [pictureWay, mapWay]);
  return {
    toPixel: (col: number, row: number) => onto(col + 0.5, row + 0.5),
    toCell: (x: number, y: number) => back(x, y)?.map((cell) => cell - 0.5) as Pair ?? null,
    period: turnOf(picture.crs) / picture.cellWidth || undefined,
    assumed: !same && !(mapWay && pictureWay),
  };
}

function* probesOf({ west, east, north, south }: CellArea): Generator<Pair> {
  for (let j = 0; j <= PROBES; j++) {
    for (let i = 0; i <= PROBES; i++) {
      yield [lerp(west, east, i / PROBES), lerp(north, south, j / PROBES)];
    }
  }
}

/** The rectangle around some points. It is inside out if there are none. */
export function areaAround(points: Iterable<Pair | null>): CellArea {
  let west = Infinity, east = -Infinity, north = Infinity, south = -Infinity;
  for (const point of points) {
    if (point === null || Number.isNaN(point[0])) continue;
    [west, east] = [Math.min(west, point[0]), Math.max(east, point[0])];
    [north, south] = [Math.min(north, point[1]), Math.max(south, point[1])];
  }
  return { west, east, north, south };
}

export function holds({ west, east, north, south }: CellArea, point: Pair | null): boolean {
  return point !== null && point[0] >= west && point[0] <= east && point[1] >= north &&
    point[1] <= south;
}

/** The part of `cells` that a rectangle of pixels covers, with a margin; null if there is none. */
export function footprintOf(placing: Placing, pixels: CellArea, cells: CellArea): CellArea | null {
  const covered = (cell: Pair): boolean => holds(pixels, placing.toPixel(...cell));
  const found = areaAround([
    ...[...probesOf(pixels)].map((pixel: Pair) => placing.toCell(...pixel)),
    ...[...probesOf(cells)].filter(covered),
  ]);
  // An edge may bulge between the probes.
  const across = (found.east - found.west) / PROBES, down = (found.south - found.north) / PROBES;
  const area = {
    west: settle(Math.max(found.west - across, cells.west)),
    east: settle(Math.min(found.east + across, cells.east)),
    north: settle(Math.max(found.north - down, cells.north)),
    south: settle(Math.min(found.south + down, cells.south)),
  };
  // One that only touches the map's edge covers none of it.
  const within = ([col, row]: Pair): boolean =>
    col > cells.west && col < cells.east && row > cells.north && row < cells.south;
  const meets = area.west < area.east && area.north < area.south &&
    [...probesOf(area)].filter(within).some(covered);
  return meets ? area : null;
}

/** Whether a rectangle of pixels covers all of an area. */
export function coversAll(placing: Placing, pixels: CellArea, cells: CellArea): boolean {
  return [...probesOf(cells)].every((cell: Pair): boolean =>
    holds(pixels, placing.toPixel(...cell))
  );
}

/** The pixels along one cell, across and down, in the middle of an area. */
export function densityOf({ toPixel, period = 0 }: Placing, area: CellArea): [number, number] {
  const col = (area.west + area.east) / 2, row = (area.north + area.south) / 2;
  const [x, y] = toPixel(col, row) ?? [0, 0];
  const away = (point: Pair | null): number =>
    point ? Number(Math.hypot(turned(point[0], x, period) - x, point[1] - y).toPrecision(4)) : 1;
  return [away(toPixel(col + 1, row)), away(toPixel(col, row + 1))];
}

/** The pixels at the points of a lattice, in double precision. Longitudes run on without a jump. */
export function pixelsOver({ toPixel, period = 0 }: Placing, area: CellArea): Pair[][] {
  const pointsAt = (steps: number): Pair[][] => {
    let first = NaN;
    return Array.from({ length: steps + 1 }, (_: unknown, j: number): Pair[] => {
      let last = first;
      return Array.from({ length: steps + 1 }, (_: unknown, i: number): Pair => {
        const col = lerp(area.west, area.east, i / steps);
        const [x, y] = toPixel(col, lerp(area.north, area.south, j / steps)) ?? [NaN, NaN];
        if (Number.isNaN(x)) return [x, y];
        last = Number.isNaN(last) ? x : turned(x, last, period);
        if (i === 0 || Number.isNaN(first)) first = last;
        return [last, y];
      });
    });
  };
  // Each odd point should lie midway between its even neighbours.
  const strays = (rows: Pair[][]): boolean =>
    rows.some((points: Pair[], j: number): boolean =>
      points.some((point: Pair, i: number): boolean => {
        const a = rows[j - j % 2][i - i % 2], b = rows[j + j % 2][i + i % 2];
        const stray = Math.max(...[0, 1].map((n) => Math.abs((a[n] + b[n]) / 2 - point[n])));
        return settle(stray) > 4 * TOLERANCE || Number.isNaN(stray) && rows.length <= PROBES;
      })
    );
  for (let steps = 4;; steps *= 2) {
    const rows = pointsAt(steps);
    if (steps >= MOST_STEPS || !strays(rows)) return rows;
  }
}

/** The lattice of those pixels, in a copy of the picture that starts at `corner` and is scaled. */
export function latticeOf(area: CellArea, pixels: Pair[][], corner: Pair, scale: Pair): Lattice {
  const points = pixels.flat().flatMap((point: Pair): number[] =>
    point.map((value: number, n: number): number => settle((value - corner[n]) * scale[n]))
  );
  return { ...area, steps: pixels.length - 1, points: Float32Array.from(points) };
}

/** An extent for a message: in degrees if it can be, and in the system's own numbers. */
export async function describeExtent(geo: Georeference, cells: CellArea): Promise<string> {
  const { west, north, cellWidth, cellHeight, crs } = geo, way = await openMapTransform(geo);
  const points = [...probesOf(cells)].map(([col, row]: Pair): Pair => [
    west + (col + 0.5) * cellWidth,
    north - (row + 0.5) * cellHeight,
  ]);
  const ranges = (area: CellArea, [x, y]: string[], digits: number): string => {
    const text = (edge: number): number => Number(edge.toFixed(digits));
    return `${x} ${text(area.west)} to ${text(area.east)}, ${y} ${text(area.north)} to ${
      text(area.south)
    }`;
  };
  const degrees = way && ranges(areaAround(points.map(way.inverse)), ["longitude", "latitude"], 4);
  if (degrees && crs.kind === "geographic") return degrees;
  const own = `${ranges(areaAround(points), ["x", "y"], 2)} in ${crs.name ?? "an unnamed system"}`;
  return degrees ? `${degrees} (${own})` : own;
}
