import type { Image } from "../../core/grid.ts";
import { BAYER } from "../../math/dither.ts";

/** Colours are counted in bins of six bits a channel. */
const BINS = 1 << 18;

/** A picture as numbers into a palette of red, green and blue, each from 0 to 255. */
export interface Indexed {
  readonly palette: readonly (readonly number[])[];
  readonly indices: Uint8Array;
}

/** Some bins, their mean, and the channel along which their pixels spread most. */
interface Box {
  readonly bins: Int32Array;
  readonly mean: readonly number[];
  readonly channel: number;
  readonly spread: number;
}

/** Chooses a palette for each picture by cutting its colours into boxes, the widest first. */
export class MedianCut {
  readonly #counts: Int32Array = new Int32Array(BINS);
  readonly #boxOfBin: Uint8Array = new Uint8Array(BINS);
  readonly #used: Int32Array = new Int32Array(BINS);
  #binOfPixel: Int32Array = new Int32Array(0);
  #indices: Uint8Array = new Uint8Array(0);

  /** The result lasts until the next call. `colours` is at most 256. */
  reduce(image: Image, colours: number): Indexed {
    const used = this.#count(image, colours < 64 ? 20 : 6);
    const boxes = [this.#measure(used)];
    while (boxes.length < colours) {
      const widest = boxes.reduce((a, b) => b.spread > a.spread ? b : a);
      if (widest.spread === 0) break;
      boxes.splice(boxes.indexOf(widest), 1, ...this.#cut(widest));
    }
    const boxOfBin = this.#boxOfBin, binOfPixel = this.#binOfPixel, indices = this.#indices;
    boxes.forEach((box, index) => box.bins.forEach((bin) => boxOfBin[bin] = index));
    for (let pixel = 0; pixel < indices.length; pixel++) {
      indices[pixel] = boxOfBin[binOfPixel[pixel]];
    }
    for (const bin of used) this.#counts[bin] = 0;
    return { palette: boxes.map((box) => box.mean.map((value) => value * 4 + 1.5)), indices };
  }

  /** Counts the pixels, each moved within `grain` by the pattern, and returns the bins in use. */
  #count({ width, height, data }: Image, grain: number): Int32Array {
    if (this.#indices.length !== width * height) {
      this.#indices = new Uint8Array(width * height);
      this.#binOfPixel = new Int32Array(width * height);
    }
    const counts = this.#counts, used = this.#used, binOfPixel = this.#binOfPixel;
    const levels = Uint8ClampedArray.from(
      { length: 16 * 256 },
      (_, i) => (i & 255) + (BAYER[i >> 8] - 7.5) * grain / 16,
    ).map((value) => value >> 2);
    let usedCount = 0;
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, pixel++) {
        const at = pixel * 4, place = (y & 3) << 10 | (x & 3) << 8;
        const bin = levels[place | data[at]] << 12 | levels[place | data[at + 1]] << 6 |
          levels[place | data[at + 2]];
        binOfPixel[pixel] = bin;
        if (counts[bin]++ === 0) used[usedCount++] = bin;
      }
    }
    return used.subarray(0, usedCount);
  }

  #measure(bins: Int32Array): Box {
    const mean: number[] = [];
    let channel = 0, spread = 0;
    for (let c = 0; c < 3; c++) {
      let pixels = 0, sum = 0, squares = 0;
      for (let i = 0; i < bins.length; i++) {
        const count = this.#counts[bins[i]], value = levelOf(bins[i], c);
        pixels += count;
        sum += count * value;
        squares += count * value * value;
      }
      mean.push(sum / pixels);
      const deviation = squares - sum * mean[c];
      if (deviation > spread) [channel, spread] = [c, deviation];
    }
    return { bins, mean, channel, spread };
  }

  #cut({ bins, mean, channel }: Box): Box[] {
    let below = 0;
    for (let i = 0; i < bins.length; i++) {
      const bin = bins[i];
      if (levelOf(bin, channel) > mean[channel]) continue;
      bins[i] = bins[below];
      bins[below++] = bin;
    }
    return [this.#measure(bins.subarray(0, below)), this.#measure(bins.subarray(below))];
  }
}

function levelOf(bin: number, channel: number): number {
  return bin >> 12 - 6 * channel & 63;
}
