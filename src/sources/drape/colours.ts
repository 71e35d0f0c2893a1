// Colours for a drape that has one band of values.
import type { Region, Rgb } from "../../core/grid.ts";
import { labelOf, type Legend, type LegendEntry } from "../../core/layers.ts";
import { type Block, type Raster, wholeArea } from "../../formats/bytes/raster.ts";
import { scan } from "../../formats/bytes/scan.ts";
import { ValueReader } from "../../formats/values/values.ts";
import { lerp } from "../../math/scalar.ts";
import { mixRgb, pack } from "../../raster/sampling/colour.ts";

/** It grows lighter all the way, so it reads in grey and to the colour-blind. */
const RAMP: readonly Rgb[] = [
  [62, 20, 110],
  [48, 92, 168],
  [26, 156, 150],
  [122, 204, 84],
  [250, 232, 60],
];
const CLASSES: readonly Rgb[] = [
  [40, 110, 220],
  [244, 140, 30],
  [40, 160, 70],
  [214, 40, 50],
  [150, 90, 200],
  [244, 224, 60],
  [40, 200, 214],
  [240, 120, 190],
  [130, 84, 50],
  [170, 220, 110],
  [20, 50, 120],
  [150, 150, 150],
  [10, 90, 80],
  [255, 200, 160],
  [120, 20, 70],
  [190, 200, 255],
  [120, 124, 20],
  [245, 245, 245],
  [50, 50, 50],
  [200, 20, 200],
];

/** Whole numbers, if there are few enough, are classes. Anything else is a range. */
export async function legendOfBand(raster: Raster, title: string): Promise<Legend> {
  const reader = new ValueReader(raster, 0, undefined), distinct = new Set<number>();
  let low = Infinity, high = -Infinity, few = true;
  await scan(raster, wholeArea(raster), (samples, start, count): void => {
    const values = reader.read(samples, start, count);
    for (let i = 0; i < count; i++) {
      const value = values[i], clear = raster.bands === 2 && samples[start + 2 * i + 1] === 0;
      if (clear || value !== value) continue;
      if (value < low) low = value;
      if (value > high) high = value;
      few &&= Number.isInteger(value) && distinct.add(value).size <= CLASSES.length;
    }
  });
  const values = few
    ? [...distinct].sort((a: number, b: number): number => a - b)
    : RAMP.map((_: Rgb, at: number): number => lerp(low, high, at / (RAMP.length - 1)));
  const entries = values.map((value: number, at: number): LegendEntry => ({
    value,
    label: labelOf(value),
    colour: (few ? CLASSES : RAMP)[at],
  }));
  return { title, kind: few ? "classes" : "ramp", entries };
}

/** One band as red, green, blue and alpha, in a legend's colours. */
export function coloured(raster: Raster, { kind, entries }: Legend): Raster {
  const reader = new ValueReader(raster, 0, undefined), { bands, white } = raster;
  const classes = new Map(entries.map(({ value, colour }) => [value, pack(...colour)]));
  const low = entries[0]?.value, perValue = 255 / (entries.at(-1)?.value! - low || 1);
  const ramp = Int32Array.from({ length: 256 }, (_: unknown, step: number): number => {
    const place = step / 255 * (RAMP.length - 1), below = Math.min(place | 0, RAMP.length - 2);
    return pack(...mixRgb(RAMP[below], RAMP[below + 1], place - below));
  });
  async function* blocks(area: Region): AsyncGenerator<Block> {
    for await (const block of raster.blocks(area)) {
      const pixels = new Int32Array(block.width * block.height), { samples } = block;
      const values = reader.read(samples, 0, pixels.length);
      for (let at = 0; at < pixels.length; at++) {
        const value = values[at];
        if (value !== value) continue;
        const colour = kind === "ramp"
          ? ramp[(value - low) * perValue + 0.5 | 0]
          : classes.get(value);
        pixels[at] = colour! |
          (bands === 2 && white ? samples[2 * at + 1] * 255 / white : 255) << 24;
      }
      yield { ...block, samples: new Uint8Array(pixels.buffer) };
    }
  }
  return { ...raster, bands: 4, white: 255, nodata: undefined, scaling: undefined, blocks };
}
