import { roughly } from "./measure.ts";
import type { WorldSource } from "./source.ts";
import { type Defaults, extentOf, type Terrain } from "./terrain.ts";

/** Up to this cell size in metres, the walker is a person. */
const HUMAN_CELL = 5, HUMAN_EYE = 1.7;

/** The height that a tenth of the ground lies at or below. */
function lowestTenth({ heights }: Terrain): number {
  // An odd gap doesn't keep landing in the same columns of a map whose width is a power of two.
  const gap = Math.floor(heights.length / 20000) | 1;
  const some: number[] = [];
  for (let at = 0; at < heights.length; at += gap) {
    if (!Number.isNaN(heights[at])) some.push(heights[at]);
  }
  return Float32Array.from(some).sort()[Math.floor(some.length / 10)];
}

function waterLevel(source: WorldSource, terrain: Terrain, notes: string[]): number | null {
  const { water, heights } = source.options;
  if (water === "off" || source.cave) return null;
  if (water !== undefined) return water;
  if (heights || source.grid.metresPerValue !== null) {
    return terrain.min <= 0 && terrain.max > 0 ? 0 : null;
  }
  const tenth = lowestTenth(terrain);
  if (!(tenth < terrain.max)) return null;
  const level = roughly(tenth, 7);
  notes.push(`Water covers the lowest ground, up to ${level}; --water off drains it.`);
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
