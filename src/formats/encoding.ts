import { InputError } from "../core/errors.ts";
import type { MapOptions } from "../options/reading.ts";
import { type Raster, type Samples, wholeArea } from "./bytes/raster.ts";
import { scan } from "./bytes/scan.ts";

/** The ways in which web tiles pack metres into a colour. */
export type ColourCode = "terrain-rgb" | "terrarium";

const LOWEST = -11000;
const HIGHEST = 9000;
const SMALLEST_TILE = 64;

/** The metres that the colour at `samples[at]` stands for; NaN if it is clear or no data. */
export function decodeColour(
  code: ColourCode,
  { bands, nodata = NaN }: Raster,
  samples: Samples,
  at: number,
): number {
  const packed = samples[at] * 65536 + samples[at + 1] * 256 + samples[at + 2];
  if ((bands === 4 && samples[at + 3] === 0) || packed === nodata * 0x010101) return NaN;
  return code === "terrarium" ? packed / 256 - 32768 : (packed - 100000) / 10;
}

/** A code fits if every visible pixel is a height on Earth, and not all are grey or plain red. */
async function guessCode(raster: Raster): Promise<ColourCode | null> {
  const { bands } = raster;
  let code: ColourCode | null = null;
  let fits = true, grey = true, red = true;
  await scan(raster, wholeArea(raster), (samples: Samples, at: number, count: number): boolean => {
    for (; count > 0 && fits; count--, at += bands) {
      // The two codes use reds that are far apart.
      const likely = code ?? (samples[at] < 64 ? "terrain-rgb" : "terrarium");
      const metres = decodeColour(likely, raster, samples, at);
      if (Number.isNaN(metres)) continue;
      code = likely;
      fits = metres >= LOWEST && metres <= HIGHEST;
      grey &&= samples[at] === samples[at + 1] && samples[at] === samples[at + 2];
      red &&= samples[at + 1] === 0 && samples[at + 2] === 0;
    }
    return fits;
  });
  return fits && !grey && !red ? code : null;
}

/** The colour code that the options name or the pixels show; null where one band is the height. */
export async function chooseCode(
  raster: Raster,
  { encoding = "auto", channel, cave }: MapOptions,
  notes: string[],
): Promise<ColourCode | null> {
  const colour = raster.bands >= 3 && raster.white === 255;
  if (encoding === "gray" || cave) return null;
  if (encoding !== "auto") {
    if (colour) return encoding;
    throw new InputError(`--encoding ${encoding} needs an 8-bit colour picture. Leave it out.`);
  }
  const large = Math.min(raster.width, raster.height) >= SMALLEST_TILE;
  const code = colour && large && !channel && !raster.lossy ? await guessCode(raster) : null;
  if (code) notes.push(`Colours read as ${code} heights in metres; --encoding gray overrides.`);
  return code;
}
