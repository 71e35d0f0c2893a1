import { type Raster, type Samples, wholeArea } from "../bytes/raster.ts";
import { scan } from "../bytes/scan.ts";
import { type ColourCode, decodeColour, EARTH_HEIGHTS } from "./encoding.ts";

/** What elevation files use for no data without saying so. */
const USUAL_VOIDS = [-32768, -32767, -9999];
/** No value nearer to zero is ever guessed to be no data. */
export const SMALLEST_VOID = 9999;
/** No height is this large; files mark voids with the ends of the floating-point range. */
const HUGE = 1e30;

/** How far lossy compression tints a grey byte, and an editor's colour profile a grey float. */
const [LOSSY_TINT, FLOAT_TINT] = [8, 0.001];

/** What else a reader is to take for no data. */
export interface Guesses {
  /** Stored values. */
  readonly voids?: readonly number[];
  /** Whether a colour that decodes to no height on Earth is. */
  readonly wildColours?: boolean;
}

/** Turns a raster's stored samples into one surface's values, with NaN for no data. */
export class ValueReader {
  /** The values that were taken for no data although nothing declared them. */
  readonly guessedVoids: Set<number> = new Set();
  /** How many opaque pixels were no data by their colour: black, or wild if that is guessed. */
  colourVoids: number = 0;
  /** Whether one channel was read of a pixel whose channels differ. */
  channelsDiffer: boolean = false;
  /** The value read under clear pixels: undefined if there were none, NaN if it varied. */
  clearValue: number | undefined;
  readonly #raster: Raster;
  readonly #wildColours: boolean;
  readonly #band: number | ColourCode;
  readonly #nodata: number;
  readonly #guesses: readonly number[];
  #values: Float64Array = new Float64Array(0);

  /** `nodata` adds to what the raster declares, and stops the guessing. */
  constructor(
    raster: Raster,
    band: number | ColourCode,
    nodata: number | undefined,
    { voids = [], wildColours = false }: Guesses = {},
  ) {
    this.#raster = raster;
    this.#band = band;
    this.#nodata = nodata ?? NaN;
    // Scaled integers may use their whole range, in which −9999 is a height like any other.
    const usual = raster.scaling ? USUAL_VOIDS.slice(0, 2) : USUAL_VOIDS;
    this.#guesses = nodata === undefined && raster.white === null ? [...usual, ...voids] : [];
    this.#wildColours = wildColours;
  }

  /** The values of `count` cells from `samples[start]`, in an array that the next call reuses. */
  read(samples: Samples, start: number, count: number): Float64Array {
    if (this.#values.length < count) this.#values = new Float64Array(count);
    const values = this.#values, band = this.#band;
    const { bands, white, scaling, nodata = NaN } = this.#raster;
    const coded = typeof band === "string";
    if (bands === 1) values.set(samples.subarray(start, start + count));
    else if (coded) this.#decode(band, samples, start, count);
    else {
      for (let i = 0; i < count; i++) values[i] = samples[start + i * bands + band];
      if (bands >= 3 && !this.channelsDiffer) this.#compareChannels(samples, start, count);
    }

    if (bands % 2 === 0 && white === null) {
      for (let i = 0; i < count; i++) {
        if (samples[start + (i + 1) * bands - 1] === 0) values[i] = NaN;
      }
    }
    if (white === null || !Number.isNaN(nodata) || !Number.isNaN(this.#nodata)) {
      this.#clearVoids(count, coded ? NaN : Math.fround(nodata), Math.fround(this.#nodata));
    }
    if (scaling) {
      for (let i = 0; i < count; i++) values[i] = values[i] * scaling.scale + scaling.offset;
    }
    if (bands % 2 === 0 && white !== null && !coded) this.#watchAlpha(samples, start, count);
    return values;
  }

  #decode(code: ColourCode, samples: Samples, start: number, count: number): void {
    const raster = this.#raster, values = this.#values;
    const [lowest, highest] = this.#wildColours ? EARTH_HEIGHTS : [-Infinity, Infinity];
    for (let i = 0, at = start; i < count; i++, at += raster.bands) {
      const value = values[i] = decodeColour(code, raster, samples, at);
      if (value >= lowest && value <= highest) continue;
      values[i] = NaN;
      if (!Number.isNaN(value) || decodeColour("packed", raster, samples, at) === 0) {
        this.colourVoids++;
      }
    }
  }

  #compareChannels(samples: Samples, start: number, count: number): void {
    const { bands, lossy, white } = this.#raster;
    const slack = lossy ? LOSSY_TINT : white === null ? FLOAT_TINT : 0;
    for (let at = start, end = start + count * bands; at < end; at += bands) {
      const red = samples[at];
      if (Math.abs(red - samples[at + 1]) > slack || Math.abs(red - samples[at + 2]) > slack) {
        this.channelsDiffer = true;
        return;
      }
    }
  }

  #watchAlpha(samples: Samples, start: number, count: number): void {
    const { bands } = this.#raster, values = this.#values;
    for (let i = 0, at = start + bands - 1; i < count; i++, at += bands) {
      if (samples[at] !== 0 || Number.isNaN(values[i])) continue;
      this.clearValue = (this.clearValue ?? values[i]) === values[i] ? values[i] : NaN;
    }
  }

  /** Compares in single precision: a tag often spells the stored float only roughly. */
  #clearVoids(count: number, declared: number, given: number): void {
    const values = this.#values;
    for (let i = 0; i < count; i++) {
      const value = values[i], rough = Math.fround(value);
      if (rough === declared || rough === given || Math.abs(value) > HUGE) {
        values[i] = NaN;
      } else if (Math.abs(value) >= SMALLEST_VOID && this.#guesses.includes(value)) {
        values[i] = NaN;
        this.guessedVoids.add(value);
      }
    }
  }
}

/** The least and the greatest value that some readers find in a raster; inside out if there is none. */
export async function scanRange(
  raster: Raster,
  readers: readonly ValueReader[],
): Promise<[number, number]> {
  let low = Infinity, high = -Infinity;
  await scan(raster, wholeArea(raster), (samples: Samples, start: number, count: number): void => {
    for (const reader of readers) {
      for (const value of reader.read(samples, start, count).subarray(0, count)) {
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
  });
  return [low, high];
}
