import { roughly } from "./measure.ts";
import type { WorldSource } from "./source.ts";
import { type Defaults, extentOf, heightQuantile, type Terrain } from "./terrain.ts";

/** Up to this cell size in metres, the walker is a person. */
const HUMAN_CELL = 5, HUMAN_EYE = 1.7;

function hasUnits({ options, grid }: WorldSource): boolean {
  return options.heights !== undefined || grid.metresPerValue !== null;
}

/** The level of a map's own sea, whatever `--water` says; null if it has none. */
export function seaLevel(source: WorldSource, terrain: Terrain): number | null {
  if (source.cave) return null;
  if (hasUnits(source)) return terrain.min <= 0 && terrain.max > 0 ? 0 : null;
  const tenth = heightQuantile(terrain, 0.1);
  return tenth < terrain.max ? roughly(tenth, 7) : null;
}

function waterLevel(source: WorldSource, terrain: Terrain, notes: string[]): number | null {
  const { water } = source.options;
  if (water === "off" || source.cave) return null;
  if (water !== undefined) return water;
  const level = seaLevel(source, terrain);
  if (level !== null && !hasUnits(source)) {
    notes.push(`Water covers the lowest ground, up to ${level}; --water off drains it.`);
  }
  return level;
}

/** What suits a map where no flag says otherwise. Guesses are added to `notes`. */
export function chooseDefaults(source: WorldSource, terrain: Terrain, notes: string[]): Defaults {
  const { dx, dy, side } = extentOf(terrain);
  const human = terrain.metric && Math.max(terrain.cellX, terrain.cellY) <= HUMAN_CELL;
  const eye = human ? HUMAN_EYE : Math.min(1.5 * Math.sqrt(dx * dy), side / 60);
  return {
    water: waterLevel(source, terrain, notes),
    eyeHeight: eye / terrain.zScale * (human ? terrain.exaggeration : 1),
    speed: Math.max(eye * 3, Math.min(eye * 8, side / 60)),
  };
}
