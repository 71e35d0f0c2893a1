// What the cells themselves suggest was misread, and the words for it.
import type { MapOptions } from "../../options/reading.ts";
import type { Raster } from "../bytes/raster.ts";
import type { Gathered } from "./gather.ts";
import { SMALLEST_VOID, type ValueReader } from "./values.ts";

/** Rows of nines or eights, and vast powers of ten. */
const MARK = /^-?(9{3,}(\.9+)?|8{4,}|10{6,})$/;
const INTEGER_ENDS = [0x7fff, 0xffff, 0x7fffffff, -0x7fffffff, -0x80000000, 0xffffffff];
/** No ground on any planet lies further from its datum, in metres. */
export const BEYOND_GROUND = 22000;

/**
 * Looks at the lowest and the highest value for one that programs use to mark no data, and that
 * stands further from the others than they span. Returns those that can't be heights, as stored;
 * the others get a note.
 */
export function strayValues(raster: Raster, found: Gathered, notes: string[]): number[] {
  const { scale = 1, offset = 0 } = raster.scaling ?? {};
  const stored = (value: number): number =>
    raster.scaling ? Number(((value - offset) / scale).toPrecision(12)) : value;
  const spelled = (value: number): string => String(Number(stored(value).toPrecision(7)));
  const isMark = (value: number): boolean =>
    INTEGER_ENDS.includes(stored(value)) || MARK.test(spelled(value));
  const isGround = (value: number): boolean =>
    Math.abs(value) * (raster.metresPerValue ?? 1) <= BEYOND_GROUND;
  const low = isMark(found.min) ? found.nextMin : found.min;
  const high = isMark(found.max) ? found.nextMax : found.max;
  const certain: number[] = [];
  for (const [value, gap] of [[found.min, low - found.min], [found.max, found.max - high]]) {
    if (!(high > low && gap > high - low)) continue;
    const guessable = raster.white === null && Math.abs(stored(value)) >= SMALLEST_VOID;
    if (guessable && !isGround(value) && isGround(low) && isGround(high)) {
      certain.push(stored(value));
    } else if (raster.white === null || raster.bands % 2 === 1) {
      // In a picture with alpha, the note on its clear pixels says this better.
      const mark = spelled(value);
      notes.push(
        `${mark} stands far from all other values; if it marks no data, add --nodata ${mark}.`,
      );
    }
  }
  return certain;
}

/** What a reader guessed or passed over, once it has read the cells. */
export function describeReading(
  raster: Raster,
  reader: ValueReader,
  options: MapOptions,
): string[] {
  const { guessedVoids, colourVoids, channelsDiffer, clearValue } = reader, notes: string[] = [];
  if (guessedVoids.size > 0) {
    const values = [...guessedVoids].map((value: number): string =>
      String(Number.isInteger(value) && value < 1e10 ? value : Number(value.toPrecision(7)))
    );
    notes.push(`${values.join(" and ")} taken as no data; --nodata V overrides.`);
  }
  if (colourVoids > 0) {
    const pixels = colourVoids === 1 ? "pixel is" : "pixels are";
    notes.push(`${colourVoids} ${pixels} black or no height on Earth, and taken as no data.`);
  }
  if (options.cave) return notes;
  if (channelsDiffer && !options.channel && options.encoding !== "gray") {
    const packable = raster.white === 255 && !raster.lossy;
    notes.push(
      `Its channels differ, and only red is read; --channel picks another` +
        (packable ? ", and --encoding packed (or gsi) reads all three as one height." : "."),
    );
  }
  if (clearValue !== undefined) {
    notes.push(
      "Its transparent pixels are read as ground" +
        (Number.isNaN(clearValue) || channelsDiffer
          ? "."
          : `; --nodata ${clearValue} makes them voids.`),
    );
  }
  return notes;
}
