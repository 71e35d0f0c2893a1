import type { Image } from "../core/grid.ts";
import { type Raster, type Samples, wholeArea } from "./bytes/raster.ts";
import { scan } from "./bytes/scan.ts";
import { scanRange, ValueReader } from "./values/values.ts";

/** A 16-bit sum holds 16 × 16 bytes, so a greater reduction skips pixels as well. */
const MOST_TAPS = 16;

/** The stored values of black and white. A file of measurements is stretched to its range. */
async function toneRange(raster: Raster): Promise<[number, number]> {
  if (raster.white !== null) return [0, raster.white];
  const readers = (raster.bands < 3 ? [0] : [0, 1, 2]).map((band: number): ValueReader =>
    new ValueReader({ ...raster, scaling: undefined }, band, undefined)
  );
  return await scanRange(raster, readers);
}

/** Fills `out` with the colours of the cells from `samples[at]`. Those with no data are clear. */
function paint(
  raster: Raster,
  tones: number[],
  samples: Samples,
  at: number,
  out: Uint8ClampedArray,
): void {
  const { bands, white, nodata = NaN } = raster, missing = Math.fround(nodata);
  const black = tones[0], gain = 255 / (tones[1] - black), next = bands < 3 ? 0 : 1;
  const alphaGain = white === null ? 255 : gain;
  for (let to = 0; to < out.length; to += 4, at += bands) {
    out[to] = (samples[at] - black) * gain;
    out[to + 1] = (samples[at + next] - black) * gain;
    out[to + 2] = (samples[at + 2 * next] - black) * gain;
    out[to + 3] = bands % 2 === 0 ? samples[at + bands - 1] * alphaGain : 255;
    const red = samples[at], grey = samples[at + next] === red && samples[at + 2 * next] === red;
    if (red !== red || grey && Math.fround(red) === missing) out[to + 3] = 0;
  }
}

/** `paint` for bytes that need no scaling: most textures, and all that load at every start. */
function paintBytes(bands: number, samples: Samples, start: number, out: Int32Array): void {
  const next = bands < 3 ? 0 : 1, alpha = bands - 1, opaque = bands % 2 === 0 ? 0 : 255;
  for (let to = 0, at = start; to < out.length; to++, at += bands) {
    out[to] = samples[at] | samples[at + next] << 8 | samples[at + 2 * next] << 16 |
      (samples[at + alpha] | opaque) << 24;
  }
}

/** Which of `kept` pixels each of `length` falls in (−1 if skipped), and how many fall in each. */
function shareOut(length: number, kept: number): { targets: Int32Array; taps: Uint8Array } {
  const skip = Math.ceil(Math.ceil(length / kept) / MOST_TAPS);
  const targets = new Int32Array(length).fill(-1), taps = new Uint8Array(kept);
  for (let i = 0; i < length; i += skip) taps[targets[i] = Math.floor(i * kept / length)]++;
  return { targets, taps };
}

/** Decodes a raster to 8-bit colour, averaged down until no side exceeds `maxSize`. */
export async function readPicture(raster: Raster, maxSize: number): Promise<Image> {
  const tones = await toneRange(raster);
  const factor = Math.ceil(Math.max(raster.width, raster.height) / maxSize);
  const width = Math.ceil(raster.width / factor), height = Math.ceil(raster.height / factor);
  const data = new Uint8Array(width * height * 4);
  const northUp = (row: number): number => raster.southUp ? raster.height - 1 - row : row;
  if (factor === 1) {
    const pixels = new Uint8ClampedArray(data.buffer), packed = new Int32Array(data.buffer);
    await scan(raster, wholeArea(raster), (samples, start, count, col, row): void => {
      const to = northUp(row) * width + col;
      if (raster.white === 255 && raster.nodata === undefined && samples instanceof Uint8Array) {
        paintBytes(raster.bands, samples, start, packed.subarray(to, to + count));
      } else paint(raster, tones, samples, start, pixels.subarray(to * 4, (to + count) * 4));
    });
    return { width, height, data };
  }
  const across = shareOut(raster.width, width), down = shareOut(raster.height, height);
  const sums = new Uint16Array(data.length), line = new Uint8ClampedArray(raster.width * 4);
  await scan(raster, wholeArea(raster), (samples, start, count, col, row): void => {
    const y = down.targets[northUp(row)];
    if (y < 0) return;
    paint(raster, tones, samples, start, line.subarray(0, count * 4));
    for (let i = 0; i < count; i++) {
      const x = across.targets[col + i], to = (y * width + x) * 4;
      if (x >= 0) { for (let band = 0; band < 4; band++) sums[to + band] += line[i * 4 + band]; }
    }
  });
  for (let y = 0, at = 0; y < height; y++) {
    for (let i = 0; i < width * 4; i++, at++) {
      data[at] = sums[at] / (across.taps[i >> 2] * down.taps[y]) + 0.5;
    }
  }
  return { width, height, data };
}
