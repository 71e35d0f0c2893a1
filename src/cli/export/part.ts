// The part of a map that is exported, as one grid.

import { InputError, UsageError } from "../../core/errors.ts";
import type { HeightGrid, Region } from "../../core/grid.ts";
import { sharedFloats } from "../../core/memory.ts";
import { groundAt } from "../../geo/ground_size.ts";
import { cellOfPlace } from "../../geo/place.ts";
import { DEFAULT_MAX_SIZE } from "../../options/reading.ts";
import { destinationOf } from "../../options/start.ts";
import type { Options } from "../../options/table.ts";
import type { ThreadedMap } from "../../sources/thread/client.ts";
import { levelFitting } from "../../sources/tiled_map.ts";
import { Pyramid } from "../../terrain/pyramid/pyramid.ts";
import { copyOverlap, overlap, regionAt } from "../../terrain/pyramid/regions.ts";
import { TILE_SIDE } from "../../terrain/pyramid/tiles.ts";
import { ProgressLine } from "../progress.ts";

type Samples = Pick<HeightGrid, "width" | "height" | "values" | "col0" | "row0" | "stride">;

/** The cells that there are. A tile set that goes round the world has no east or west edge. */
function cellsOf({ grid, tiles }: ThreadedMap, { crop }: Options): Region {
  if (tiles?.facts.wraps && !crop) {
    const { width, height } = tiles.facts;
    return { left: -width, top: 0, width: 3 * width, height };
  }
  const [width, height] = [grid.width, grid.height].map((side) => (side - 1) * grid.stride + 1);
  return tiles?.facts.focus ?? { left: grid.col0, top: grid.row0, width, height };
}

/** The cells within `radius` of the place, east to west and north to south. */
async function squareOf(map: ThreadedMap, options: Options, notes: string[]): Promise<Region> {
  const place = destinationOf(options)!;
  const [col, row] = (await cellOfPlace(place, map.geo)).map(Math.round);
  const cell = options.cellSize ??
    (map.geo ? (await groundAt(map.geo, col + 0.5, row + 0.5)).cellSize : map.grid.cellSize);
  if (!cell) throw new UsageError("--radius needs the size of a cell: give --cell-size METRES");
  const [across, down] = cell.map((size) => Math.max(1, Math.round(options.radius! / size)));
  const square = {
    left: col - across,
    top: row - down,
    width: 2 * across + 1,
    height: 2 * down + 1,
  };
  const part = overlap(square, cellsOf(map, options));
  if (!part) throw new InputError("nothing of the map lies within --radius of --goto.");
  if (part.width > map.info.width) throw new UsageError("--radius reaches round the whole world");
  if (part.width < square.width || part.height < square.height) {
    notes.push("The map ends within --radius, so the part is smaller than was asked for.");
  }
  return part;
}

/** Reads a row of tiles at a time, so that no more than the result is held. */
async function readLevel(
  pyramid: Pyramid,
  cells: Region,
  level: number,
): Promise<Samples & { dataLevel: number }> {
  const region = regionAt(level, cells), { left, top, width, height } = region;
  const values = sharedFloats(width * height), progress = new ProgressLine();
  let dataLevel = Infinity;
  try {
    for (let y = 0; y < height;) {
      if (Deno.stderr.isTerminal()) progress.show(`Reading: ${Math.floor(100 * y / height)}%`);
      const rows = Math.min(height - y, TILE_SIDE - (top + y) % TILE_SIDE);
      const band = await pyramid.read(level, { left, top: top + y, width, height: rows });
      values.set(band.values, y * width);
      dataLevel = Math.min(dataLevel, band.dataLevel);
      y += rows;
    }
  } finally {
    progress.clear();
  }
  const stride = 2 ** level, first = (at: number): number => (at + 0.5) * stride - 0.5;
  return { width, height, values, col0: first(left), row0: first(top), stride, dataLevel };
}

/** At the finest level that fits, and that has data of its own rather than a coarser one's enlarged. */
async function readTiles(
  { tiles }: ThreadedMap,
  cells: Region,
  mostSide: number,
  notes: string[],
): Promise<Samples> {
  const pyramid = new Pyramid(tiles!), { levels, absent, credit } = pyramid.facts;
  const level = Math.min(levelFitting(cells, mostSide), levels - 1);
  let { dataLevel, ...samples } = await readLevel(pyramid, cells, level);
  if (dataLevel > level && dataLevel < Infinity) {
    ({ dataLevel, ...samples } = await readLevel(pyramid, cells, dataLevel));
  } else if (level > 0) notes.push(thinned(samples));
  const { values } = samples;
  if (absent === "sea" && values.some(Number.isNaN)) {
    for (let at = 0; at < values.length; at++) values[at] ||= 0;
    notes.push("Where the tile set has nothing, it is taken to be sea, at 0.");
  }
  if (credit) notes.push(credit);
  return samples;
}

function thinned({ width, height, stride }: Samples): string {
  return `Reduced to ${width} × ${height} (1 cell in ${stride} each way); ` +
    "--max-size N keeps more, and so does a smaller --crop or --radius.";
}

interface Cutter {
  readonly samples: Samples;
  /** Cuts other values that lie as the grid's do. */
  cut(from: Float32Array): Float32Array;
}

/** The samples of a grid that lie among some cells, thinned to fit. */
function cutterOf(grid: HeightGrid, cells: Region, mostSide: number): Cutter {
  const { col0, row0, stride } = grid, all = { ...grid, left: 0, top: 0 };
  const region = {
    left: Math.floor((cells.left - col0) / stride),
    top: Math.floor((cells.top - row0) / stride),
    width: Math.ceil(cells.width / stride),
    height: Math.ceil(cells.height / stride),
  };
  const step = Math.max(1, Math.ceil((Math.max(region.width, region.height) - 1) / (mostSide - 1)));
  const width = Math.ceil(region.width / step), height = Math.ceil(region.height / step);
  const cut = (from: Float32Array): Float32Array => {
    if (width * height === from.length) return from;
    const values = sharedFloats(width * height);
    if (step === 1) copyOverlap(from, all, values, region);
    for (let j = 0; step > 1 && j < height; j++) {
      const first = (region.top + j * step) * grid.width + region.left;
      for (let i = 0; i < width; i++) values[j * width + i] = from[first + i * step];
    }
    return values;
  };
  const origin = { col0: col0 + region.left * stride, row0: row0 + region.top * stride };
  const samples = { width, height, values: cut(grid.values), ...origin, stride: stride * step };
  return { samples, cut };
}

/** The map with the part that `--crop` and `--radius` choose as its grid. */
export async function partOf(
  map: ThreadedMap,
  options: Options,
  usualSide: number,
): Promise<ThreadedMap> {
  const { tiles, geo } = map, notes = [...map.info.notes], endless = tiles?.facts.wraps;
  if (endless && options.radius === undefined && !options.crop) {
    throw new UsageError("a tile set is exported in part: give --goto PLACE --radius METRES");
  }
  if (options.radius === undefined && destinationOf(options)) {
    notes.push("All of the map is written; --radius METRES keeps the part around --goto.");
  }
  const cells = options.radius === undefined
    ? cellsOf(map, options)
    : await squareOf(map, options, notes);
  const mostSide = options.maxSize ?? Math.min(usualSide, endless ? DEFAULT_MAX_SIZE : Infinity);
  let samples: Samples, { cave } = map;
  if (tiles) samples = await readTiles(map, cells, mostSide, notes);
  else {
    const cutter = cutterOf(map.grid, cells, mostSide);
    samples = cutter.samples;
    cave &&= { ceiling: cutter.cut(cave.ceiling), water: cutter.cut(cave.water) };
    if (samples.stride > map.grid.stride) notes.push(thinned(samples));
  }
  const { skew: _, ...ground } = geo && options.radius !== undefined
    ? await groundAt(geo, cells.left + cells.width / 2, cells.top + cells.height / 2)
    : { skew: 0 };
  const grid = { ...map.grid, ...samples, ...ground };
  // A draped tile set is laid only on a map in tiles.
  const kept = options.drape === undefined ? undefined : tiles;
  const focused = kept && { ...kept, facts: { ...kept.facts, focus: cells } };
  return { ...map, grid, cave, tiles: focused, info: { ...map.info, notes } };
}
