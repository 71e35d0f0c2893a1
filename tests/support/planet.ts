// Maps of any size, made by arithmetic.
import { WGS84_RADII } from "../../src/geo/georeference.ts";
import { groundCellSize } from "../../src/geo/cell_size.ts";
import {
  levelCount,
  type PyramidFacts,
  samplesAt,
  TILE_SIDE,
  type TileSource,
} from "../../src/terrain/pyramid/tiles.ts";

/** Metres above the sea at a place, in degrees; NaN for no data. */
export type Planet = (lat: number, lon: number) => number;

const HALF_WORLD = Math.PI * WGS84_RADII[0];

/** Ranges about 40 km apart with ridges on them, from 200 to 2800 m, all round the world. */
export const HILLS: Planet = (lat, lon) => {
  const [x, y] = [lon * Math.PI / 180, lat * Math.PI / 180];
  return 1500 + 900 * Math.sin(1400 * x) * Math.cos(1000 * y) +
    300 * Math.sin(9000 * x + 5000 * y) + 100 * Math.cos(21000 * y - 17000 * x);
};

/** The latitude and longitude at shares of Web Mercator's square, from its north-west corner. */
export function placeAt(east: number, south: number): [number, number] {
  return [Math.atan(Math.sinh(Math.PI * (1 - 2 * south))) * 180 / Math.PI, east * 360 - 180];
}

/** The inverse of `placeAt`. */
export function sharesOf(lat: number, lon: number): [number, number] {
  return [(lon + 180) / 360, (1 - Math.asinh(Math.tan(lat * Math.PI / 180)) / Math.PI) / 2];
}

/** A source whose every sample, at every level, is `heightAt` the column and row where it stands. */
export function arithmeticSource(
  width: number,
  height: number,
  heightAt: (col: number, row: number) => number,
  facts: Partial<PyramidFacts> = {},
): TileSource {
  return {
    facts: {
      width,
      height,
      levels: levelCount(width, height),
      wraps: false,
      focus: { left: 0, top: 0, width, height },
      geo: null,
      cellSize: [10, 10],
      fullScale: null,
      metresPerValue: 1,
      range: [0, 3000],
      absent: "hole",
      credit: null,
      notes: [],
      ...facts,
    },
    tile({ level, x, y }) {
      const values = new Float32Array(TILE_SIDE * TILE_SIDE).map((_, at) => {
        const i = x * TILE_SIDE + at % TILE_SIDE, j = y * TILE_SIDE + Math.floor(at / TILE_SIDE);
        if (i >= samplesAt(level, width) || j >= samplesAt(level, height)) return NaN;
        return heightAt((i + 0.5) * 2 ** level - 0.5, (j + 0.5) * 2 ** level - 0.5);
      });
      return Promise.resolve({ values, dataLevel: level });
    },
  };
}

/** A whole planet in Web Mercator, as fine as 256-pixel tiles of this zoom. */
export function planetSource(planet: Planet, zoom = 12): TileSource {
  const side = TILE_SIDE * 2 ** zoom, cell = 2 * HALF_WORLD / side;
  const geo = {
    crs: { name: "Web Mercator", kind: "web-mercator", unit: 1, definition: null },
    west: -HALF_WORLD,
    north: HALF_WORLD,
    cellWidth: cell,
    cellHeight: cell,
    columns: side,
    rows: side,
  } as const;
  const heightAt = (col: number, row: number) =>
    planet(...placeAt((col + 0.5) / side, (row + 0.5) / side));
  const cellSize = groundCellSize(geo, side / 2);
  return arithmeticSource(side, side, heightAt, { geo, cellSize, wraps: true, absent: "sea" });
}
