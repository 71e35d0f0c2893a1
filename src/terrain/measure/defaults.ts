import type { HeightGrid } from "../../core/grid.ts";
import type { WorldSource } from "../source.ts";
import { quantile, roughly } from "../statistics.ts";
import { type Defaults, extentOf, type Range, type Terrain, usualRange } from "../terrain.ts";

/** Up to this cell size in metres, the walker is a person. */
const HUMAN_CELL = 5, HUMAN_EYE = 1.7;
/** A map whose relief is a smaller share of its width than this looks flat; this much doesn't. */
const FLAT_RELIEF = 0.035, ENOUGH_RELIEF = 0.05;
/** Beyond this, hills turn into crags. Light and colour show what relief is still too low. */
const MOST_EXAGGERATION = 3;
/** In metres: the shore of the Dead Sea, below which there is no dry land, and a little more. */
export const LOWEST_LAND = -450;
const EARTH_RADIUS = 6_371_008, EARTH_REFRACTION = 0.13;

export const SEA_NOTE = "Ground at or below 0 is taken to be under water; --water off drains it.";

function hasUnits({ options, grid }: WorldSource): boolean {
  return options.heights !== undefined || grid.metresPerValue !== null;
}

/** Metres in one of a map's height units, where its heights are real ones, from sea level. */
export function realUnit({ options, grid }: WorldSource): number | null {
  return options.heights ? null : grid.metresPerValue;
}

/** The mean radius of a map's body in metres: the Earth's, unless the map names another. */
export function radiusOf({ radius }: HeightGrid): number {
  return radius ?? EARTH_RADIUS;
}

/** The level of a map's own sea, whatever `--water` says; null if it has none. */
function seaLevel(source: WorldSource, terrain: Terrain): number | null {
  const { grid, options } = source, [low, high] = usualRange(terrain);
  if (source.cave || grid.body === "other") return null;
  if (grid.depths && !options.heights) return low < 0 ? 0 : null;
  if (hasUnits(source)) {
    const reachesLand = low <= 0 && high > 0;
    const seaFloor = high <= 0 && low * (realUnit(source) ?? 0) < LOWEST_LAND;
    return reachesLand || seaFloor ? 0 : null;
  }
  const tenth = quantile(terrain.heights, 0.1);
  return tenth < high ? roughly(tenth, 7) : null;
}

function waterLevel(source: WorldSource, terrain: Terrain, notes: string[]): number | null {
  const { water } = source.options;
  if (water === "off" || source.cave) return null;
  if (water !== undefined) return water;
  if (source.tiles?.facts.inland && source.tiles.facts.wraps) {
    notes.push(
      "The tiles cover an inland region, so no sea is drawn beyond it; --water 0 adds one.",
    );
    return null;
  }
  const level = seaLevel(source, terrain);
  if (level !== null) {
    const lowest = `Water covers the lowest ground, up to ${level}; --water off drains it.`;
    notes.push(hasUnits(source) ? SEA_NOTE : lowest);
  } else if (terrain.max < 0 && realUnit(source) !== null && source.grid.body !== "other") {
    notes.push("All the ground is below sea level, and is drawn dry; --water 0 floods it.");
  }
  return level;
}

/** Whether the file itself gives the map's size and heights in real units. */
function hasOwnScale(source: WorldSource, terrain: Terrain): boolean {
  return realUnit(source) !== null && terrain.metric && !source.options.cellSize && !source.cave;
}

/** The exaggeration that gives this range of heights enough relief, where the file sets the scale. */
function fullExaggeration(source: WorldSource, terrain: Terrain, [low, high]: Range): number {
  const relief = (high - low) * terrain.zScale / extentOf(terrain).side;
  if (!(hasOwnScale(source, terrain) && relief > 0 && relief < FLAT_RELIEF)) return 1;
  return roughly(ENOUGH_RELIEF / relief, relief > ENOUGH_RELIEF / 3 ? 2 : 1);
}

/** A walker for data with cells of this size, drawn at this spacing on a map of this width. */
export function walkerFor(
  terrain: Terrain,
  cell: number,
  spacing: number,
  side: number,
): Pick<Defaults, "eyeHeight" | "lifeSize" | "speed"> {
  const lifeSize = terrain.metric && cell <= HUMAN_CELL;
  const eye = lifeSize ? HUMAN_EYE : Math.min(1.5 * spacing, side / 60);
  return {
    eyeHeight: eye / terrain.zScale * (lifeSize ? terrain.exaggeration : 1),
    lifeSize,
    speed: Math.max(eye * 3, Math.min(eye * 8, side / 60)),
  };
}

/** What suits a map where no flag says otherwise. Guesses are added to `notes`. */
export function chooseDefaults(source: WorldSource, terrain: Terrain, notes: string[]): Defaults {
  const { dx, dy, side } = extentOf(terrain);
  const cell = Math.max(terrain.cellX, terrain.cellY);
  const enough = fullExaggeration(source, terrain, usualRange(terrain));
  const { grid, options } = source, water = waterLevel(source, terrain, notes);
  return {
    water,
    mayBeDry: water === 0 && options.water === undefined && realUnit(source) !== null &&
      !grid.depths,
    curved: hasOwnScale(source, terrain) ? "at true scale" : "never",
    radius: radiusOf(grid),
    refraction: grid.body === "other" ? 0 : EARTH_REFRACTION,
    ...walkerFor(terrain, cell, Math.sqrt(dx * dy), side),
    exaggeration: Math.min(enough, MOST_EXAGGERATION),
    releasedExaggeration: fullExaggeration(source, terrain, [terrain.min, terrain.max]),
  };
}
