import { type ColourCode, decodeColour } from "./encoding.ts";
import type { Raster, Samples } from "./bytes/raster.ts";

/** What elevation files use for no data without saying so. */
const USUAL_VOIDS = [-32768, -32767, -9999];
const HIGHEST_USUAL_VOID = -9999;
/** No height is this large; files mark voids with the ends of the floating-point range. */
const HUGE = 1e30;

/** Turns a raster's stored samples into one surface's values, with NaN for no data. */
export class ValueReader {
  /** The values that were taken for no data although nothing declared them. */
  readonly guessedVoids: Set<number> = new Set();
  readonly #raster: Raster;
  readonly #band: number | ColourCode;
  readonly #nodata: number;
  readonly #guesses: readonly number[];
  #values: Float64Array = new Float64Array(0);

  /** `nodata` adds to what the raster declares, and stops the guessing. */
  constructor(raster: Raster, band: number | ColourCode, nodata: number | undefined) {
    this.#raster = raster;
    this.#band = band;
    this.#nodata = nodata ?? NaN;
    // Scaled integers may use their whole range, in which −9999 is a height like any other.
    const usual = raster.scaling ? USUAL_VOIDS.slice(0, 2) : USUAL_VOIDS;
    this.#guesses = nodata === undefined && raster.white === null ? usual : [];
  }

  /** The values of `count` cells from `samples[start]`, in an array that the next call reuses. */
  read(samples: Samples, start: number, count: number): Float64Array {
    if (this.#values.length < count) this.#values = new Float64Array(count);
    const values = this.#values, band = this.#band;
    const { bands, white, scaling, nodata = NaN } = this.#raster;
    const coded = typeof band === "string";
    if (bands === 1) values.set(samples.subarray(start, start + count));
    else if (!coded) {
      for (let i = 0; i < count; i++) {
        values[i] = samples[start + i * bands + band];
      }
    } else {
      for (let i = 0; i < count; i++) {
        values[i] = decodeColour(band, this.#raster, samples, start + i * bands);
      }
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
    return values;
  }

  /** Compares in single precision: a tag often spells the stored float only roughly. */
  #clearVoids(count: number, declared: number, given: number): void {
    const values = this.#values;
    for (let i = 0; i < count; i++) {
      const value = values[i], rough = Math.fround(value);
      if (rough === declared || rough === given || Math.abs(value) > HUGE) {
        values[i] = NaN;
      } else if (value <= HIGHEST_USUAL_VOID && this.#guesses.includes(value)) {
        values[i] = NaN;
        this.guessedVoids.add(value);
      }
    }
  }
}
