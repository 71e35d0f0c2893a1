// Whether ground below sea level is sea floor, or dry land such as a polder or the Dead Sea's shore.
import { LOWEST_LAND } from "./defaults.ts";
import type { Terrain } from "../terrain.ts";

/** In metres: a map that goes no deeper around a place is taken to show a polder. */
const DEEPEST_POLDER = 10;
/** This many samples in a row at exactly one height are a water surface, and not a measured bed. */
const LEVEL_RUN = 12;

interface Basin {
  /** Whether it reaches the grid's edge or a void, and so may lead to the ocean. */
  readonly open: boolean;
  readonly deepest: number;
}

/** The ground below 0 that is joined to a sample. */
function basinAt({ width, heights }: Terrain, start: number): Basin {
  const seen = new Uint8Array(heights.length), queue = [start];
  let open = false, deepest = 0;
  seen[start] = 1;
  while (queue.length > 0) {
    const at = queue.pop()!, i = at % width;
    deepest = Math.min(deepest, heights[at]);
    for (
      const other of [i > 0 ? at - 1 : -1, i < width - 1 ? at + 1 : -1, at - width, at + width]
    ) {
      const height = heights[other] ?? NaN;
      open ||= Number.isNaN(height);
      if (!(height < 0) || seen[other] === 1) continue;
      seen[other] = 1;
      queue.push(other);
    }
  }
  return { open, deepest };
}

function hasLevelStretch({ heights }: Terrain, level: number): boolean {
  let run = 0;
  return heights.some((height: number): boolean =>
    (run = height === level ? run + 1 : 0) >= LEVEL_RUN
  );
}

/**
 * Whether a sample below 0 is dry land, going by one grid: it is if the land encloses it, or if the
 * grid stores the surface of its waters. Null if this grid can't tell, and false if it is too deep.
 */
export function isDryDepression(terrain: Terrain, sample: number): boolean | null {
  const unit = terrain.metresPerHeight ?? NaN, height = terrain.heights[sample];
  if (!(height < 0)) return null;
  if (!(height * unit > LOWEST_LAND)) return false;
  const { open, deepest } = basinAt(terrain, sample);
  if (!open) return true;
  if (deepest * unit <= LOWEST_LAND) return false;
  const polder = deepest * unit > -DEEPEST_POLDER;
  return polder || hasLevelStretch(terrain, 0) || hasLevelStretch(terrain, deepest) || null;
}
