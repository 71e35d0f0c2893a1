import { CellGrid } from "./cells.ts";
import { distance } from "./lanes.ts";

/** Lanes have room for no more. */
const MOST_ERROR = 120;
/** The share of the tolerance that perfectly smooth parts get, where any error shows. */
const SMOOTH_SHARE = 0.4;
/** The contrast with its neighbours, summed over channels, that hides a cell's whole tolerance. */
const BUSY_CONTRAST = 40;
/** The frames for which a cell must keep its colours to be refined once, twice, and to exact. */
const CALM = 8, QUIET = 20, RESTED = 60;
/** What one frame counts for when nothing at all changed in it. */
const STILL_STEP = 12;

/** Decides how far off each cell may be: most where the picture is busy, nothing once it rests. */
export class ErrorBudget {
  /** What each cell is allowed when bytes are short. */
  readonly loose: Uint8Array;
  /** What each cell is allowed otherwise. */
  readonly strict: Uint8Array;
  readonly #columns: number;
  readonly #ages: Uint8Array;
  readonly #last: CellGrid;

  constructor(columns: number, rows: number) {
    this.#columns = columns;
    this.loose = new Uint8Array(columns * rows);
    this.strict = new Uint8Array(columns * rows);
    this.#ages = new Uint8Array(columns * rows);
    this.#last = new CellGrid(columns * rows);
  }

  update(wanted: CellGrid, tolerance: number): void {
    const { loose, strict } = this;
    const { first, second } = wanted;
    const ages = this.#ages, columns = this.#columns;
    const step = this.#noteChanges(wanted) ? 1 : STILL_STEP;
    const most = Math.min(tolerance, MOST_ERROR);
    const least = Math.round(most * SMOOTH_SHARE * 256);
    const gain = Math.ceil((most * 256 - least) / BUSY_CONTRAST);
    const limit = Math.floor(most);
    for (let start = 0; start < ages.length; start += columns) {
      let left = first[start];
      for (let cell = start; cell < start + columns; cell++) {
        const colour = first[cell];
        const contrast = distance(colour, second[cell]) + distance(colour, left);
        const maxError = Math.min(limit, least + contrast * gain >> 8);
        const age = ages[cell];
        left = colour;
        loose[cell] = maxError;
        strict[cell] = age < CALM
          ? maxError
          : age < QUIET
          ? maxError >> 1
          : age < RESTED
          ? maxError >> 2
          : 0;
        ages[cell] = Math.min(RESTED, age + step);
      }
    }
  }

  /** Restarts the age of each cell that changed, and says whether any did. */
  #noteChanges({ masks, first, second }: CellGrid): boolean {
    const { masks: lastMasks, first: lastFirst, second: lastSecond } = this.#last;
    const ages = this.#ages;
    let changed = false;
    for (let cell = 0; cell < ages.length; cell++) {
      if (
        first[cell] === lastFirst[cell] && second[cell] === lastSecond[cell] &&
        masks[cell] === lastMasks[cell]
      ) continue;
      ages[cell] = 0;
      changed = true;
    }
    lastMasks.set(masks);
    lastFirst.set(first);
    lastSecond.set(second);
    return changed;
  }
}
