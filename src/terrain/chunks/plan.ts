// What is decided once for a map in chunks, so that all of them agree wherever the eye goes.
import type { CellArea, HeightGrid } from "../../core/grid.ts";
import { sharedFloats } from "../../core/memory.ts";
import { groundCellSize } from "../../geo/cell_size.ts";
import type { Cover } from "../measure/cover.ts";
import { radiusOf, realUnit } from "../measure/defaults.ts";
import { heightMapping } from "../measure/measure.ts";
import type { PyramidFacts } from "../pyramid/tiles.ts";
import type { WorldSource } from "../source.ts";
import { rangeOf } from "../statistics.ts";
import { extentOf, type Terrain } from "../terrain.ts";
import { CHUNK, type ChunkLayout, strideOf } from "./layout.ts";

/** However large a map is, its clouds, haze and speeds are those of one this wide: metres, or cells. */
const SPAN_METRES = 40_000, SPAN_CELLS = 4096;
/** In metres: the heights that the whole world's colours run between, and the height of a beach. */
const WORLD_RANGE = [0, 4000] as const, WORLD_BEACH = 3;
/** In metres: the cell size that the whole world's close-up texture suits. */
const WORLD_CELL = 8;
/** The whole world's typical cell lies this share of the way down it: at 45° north. */
const TYPICAL_ROW = 0.36;
/** An endless map's roots are this many levels below the one chunk that would hold the world. */
const WORLD_LEVELS = 5;

/** A grid of 2 × 2 that stands for any one landscape of an endless map. */
function typicalGrid(source: WorldSource, facts: PyramidFacts): HeightGrid {
  const { grid } = source, unit = realUnit(source), values = sharedFloats(4);
  const [low, high] = unit === null ? facts.range : WORLD_RANGE.map((metres) => metres / unit);
  values.set([low, low, low, high]);
  const cellSize = facts.geo && groundCellSize(facts.geo, facts.height * TYPICAL_ROW);
  const stride = cellSize ? SPAN_METRES / cellSize[0] : SPAN_CELLS;
  return {
    ...grid,
    cellSize,
    latitude: undefined,
    width: 2,
    height: 2,
    values,
    col0: 0,
    row0: 0,
    stride,
  };
}

/** The source of the one grid that a map's figures are taken from. Its chunks are not screened. */
export function overviewOf(source: WorldSource): WorldSource {
  const facts = source.tiles?.facts;
  if (!facts) return source;
  const options = { ...source.options, voids: "open", outliers: "keep", step: 1 } as const;
  const grid = facts.wraps ? typicalGrid(source, facts) : source.grid;
  return { ...source, options, grid, range: facts.rise === undefined ? undefined : facts.range };
}

export function edgesOfMap({ wraps, focus, height }: PyramidFacts): CellArea {
  if (wraps) return { west: -Infinity, east: Infinity, north: 0, south: height - 1 };
  const { left, top } = focus;
  return { west: left, east: left + focus.width - 1, north: top, south: top + focus.height - 1 };
}

function topLevelOf({ wraps, focus, width, levels }: PyramidFacts): number {
  const cells = wraps ? width >> WORLD_LEVELS : Math.max(focus.width, focus.height);
  let top = 0;
  while (top < levels - 1 && CHUNK * strideOf(top) < cells) top++;
  return top;
}

/** The middle of the part worth showing or, if that is the whole world, its highest ground. */
function homeOf({ focus, width, wraps }: PyramidFacts, grid: HeightGrid): ChunkLayout["home"] {
  const top = grid.values.indexOf(rangeOf(grid.values)[1]);
  if (!wraps || focus.width < width || top < 0) {
    return [focus.left + (focus.width - 1) / 2, focus.top + (focus.height - 1) / 2];
  }
  const i = top % grid.width, j = Math.floor(top / grid.width);
  return [grid.col0 + i * grid.stride, grid.row0 + j * grid.stride];
}

/** `terrain` is the measured overview. Options that a map in chunks can't follow go in `notes`. */
export function layoutOf(
  source: WorldSource,
  terrain: Terrain,
  notes: string[],
): ChunkLayout | null {
  if (!source.tiles) return null;
  const { options, grid, tiles: { facts } } = source, { geo } = facts, { cellX, cellY } = terrain;
  const { step = 1 } = options, top = topLevelOf(facts);
  const varies = geo && geo.crs.kind !== "plane" && terrain.metric && !options.cellSize;
  if (step < 1) {
    notes.push("A --step below 1 doesn't apply to a map this large; --crop makes it smaller.");
  }
  if (options.voids === "fill") {
    notes.push("Only small voids can be filled in a map this large; --crop makes it smaller.");
  }
  return {
    width: facts.width,
    scale: { cellX, cellY, varying: varies ? { geo, radius: radiusOf(grid) } : undefined },
    edges: edgesOfMap(facts),
    endless: facts.wraps,
    home: homeOf(facts, grid),
    top,
    finest: Math.min(31 - Math.clz32(Math.max(step, 1)), top),
    toHeight: heightMapping(overviewOf(source).grid, options),
    absent: facts.absent === "sea" ? 0 : NaN,
    fillsVoids: options.voids !== "open",
    draped: source.drape && { area: source.drape.area, density: Math.max(...source.drape.density) },
  };
}

/** The width of the landscape that clouds, haze and speeds go by, in ground units. */
export function spanOf(terrain: Terrain): number {
  return Math.min(
    extentOf(terrain).side,
    terrain.metric ? SPAN_METRES : SPAN_CELLS * terrain.cellX,
  );
}

/** The ground from one sample to the next that close-up detail and a walker's height go by. */
export function spacingOf({ endless }: ChunkLayout, { cellX, cellY, metric }: Terrain): number {
  return endless && metric ? WORLD_CELL : Math.sqrt(cellX * cellY);
}

/** An overview's cover, at the scale of the map's own cells. */
export function coverOfChunks(cover: Cover, layout: ChunkLayout, terrain: Terrain): Cover {
  const spacing = spacingOf(layout, terrain);
  const patches = Math.min(extentOf(terrain).side, SPAN_CELLS * spacing);
  const sized = {
    ...cover,
    patchCols: patches / terrain.cellX,
    patchRows: patches / terrain.cellY,
  };
  if (!layout.endless) {
    return { ...sized, beach: Math.min(cover.beach, spacing / 6 / terrain.zScale) };
  }
  if (cover.unit === null) return sized;
  // The land has no one foot: its belts follow the latitude, and are lifted region by region.
  const beach = WORLD_BEACH / cover.unit;
  return { ...sized, foot: cover.high, scarceSnow: -Infinity, beach, shading: 1 };
}
