// Where to open a set that doesn't tell what it covers.
import { levelCount, samplesAt } from "../../terrain/pyramid/tiles.ts";
import { rangeOf } from "../../terrain/statistics.ts";
import type { Zooms } from "./zooms.ts";

/** The level that is first looked at, and the last that is searched, counted from the coarsest. */
const LOOK_DEPTH = 5, SEARCH_DEPTH = 8;
/** At each finer level, the search takes in this many samples to each side of the best so far. */
const REACH = 4;

/** `place` if it is land, or else the highest ground, if any is. Both are shares of the world. */
export async function findLand(zooms: Zooms, place: readonly number[]): Promise<readonly number[]> {
  const coarsest = levelCount(zooms.side, zooms.side) - 1;
  const around = (level: number, shares: readonly number[], reach: number) => {
    const [left, top] = shares.map((share) => Math.floor(share * zooms.side / 2 ** level) - reach);
    return { left, top, width: 2 * reach + 1, height: 2 * reach + 1 };
  };
  const first = Math.max(coarsest - LOOK_DEPTH, 0);
  if ((await zooms.read(first, around(first, place, 0))).values[0] > 0) return place;

  let best = place;
  for (let level = coarsest; level >= Math.max(coarsest - SEARCH_DEPTH, 0); level--) {
    const across = samplesAt(level, zooms.side),
      world = { left: 0, top: 0, width: across, height: across };
    const region = level === coarsest ? world : around(level, best, REACH);
    const { values } = await zooms.read(level, region), [, highest] = rangeOf(values);
    if (!(highest > 0)) break;
    const at = values.indexOf(highest), i = (region.left + at % region.width + across) % across;
    best = [(i + 0.5) / across, (region.top + Math.floor(at / region.width) + 0.5) / across];
  }
  return best;
}
