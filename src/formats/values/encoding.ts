import { InputError } from "../../core/errors.ts";
import type { MapOptions } from "../../options/reading.ts";
import { type Raster, type Samples, wholeArea } from "../bytes/raster.ts";
import { scan } from "../bytes/scan.ts";

/** The ways to pack a height into a colour. All but the last give metres. */
export type ColourCode = "terrain-rgb" | "terrarium" | "gsi" | "packed";

/** The heights that the Earth has, in metres. */
export const EARTH_HEIGHTS = [-11000, 9000] as const;
/** The largest value of the code "packed". */
export const PACKED_WHITE = 0xffffff;

/** Japan's mark for no data, and Terrarium's sea level. */
const HALF = 0x800000;
const JAPAN_HEIGHTS = [-500, 4000] as const;
/** Few places on land lie lower, and few tiles in Terrain-RGB show the sea floor. */
const LOWEST_LAND = -500;
const SMALLEST_TILE = 64;
/** The share of a picture's pixels that may be wild without a code being ruled out. */
const MOST_WILD = 0.005;

/** Black is what gaps are filled with, and lies far below any ground in the first two codes. */
function decodePacked(code: ColourCode, packed: number): number {
  switch (code) {
    case "terrain-rgb":
      return packed === 0 ? NaN : (packed - 100000) / 10;
    case "terrarium":
      return packed === 0 ? NaN : packed / 256 - 32768;
    case "gsi":
      return packed === HALF ? NaN : (packed < HALF ? packed : packed - 2 * HALF) / 100;
    case "packed":
      return packed;
  }
}

/** The height that the colour at `samples[at]` stands for; NaN if it is clear or no data. */
export function decodeColour(
  code: ColourCode,
  { bands, nodata = NaN }: Raster,
  samples: Samples,
  at: number,
): number {
  const packed = samples[at] * 65536 + samples[at + 1] * 256 + samples[at + 2];
  if ((bands === 4 && samples[at + 3] === 0) || packed === nodata * 0x010101) return NaN;
  return decodePacked(code, packed);
}

/** How well one code explains a picture. */
interface Tally {
  readonly code: ColourCode;
  readonly range: readonly [number, number];
  /** Pixels outside the range. */
  wild: number;
  lowest: number;
}

/**
 * The code under which nearly every pixel is a height on Earth, unless the picture is mostly grey
 * or of one colour. Japan's code is taken only where Terrain-RGB doesn't fit, since they overlap.
 */
async function guessCode(raster: Raster, notes: string[]): Promise<ColourCode | null> {
  const tallies = (["terrain-rgb", "terrarium", "gsi"] as const).map((code): Tally => (
    { code, range: code === "gsi" ? JAPAN_HEIGHTS : EARTH_HEIGHTS, wild: 0, lowest: Infinity }
  ));
  const [mapbox, terrarium, gsi] = tallies, mostWild = raster.width * raster.height * MOST_WILD;
  let seen = 0, coloured = 0, halves = 0, negative = 0;
  await scan(raster, wholeArea(raster), (samples: Samples, at: number, count: number): boolean => {
    for (; count > 0; count--, at += raster.bands) {
      const packed = decodeColour("packed", raster, samples, at);
      if (packed === HALF) halves++;
      if (!packed || packed === HALF) continue;
      const red = samples[at], green = samples[at + 1], blue = samples[at + 2];
      const plain = packed === red << 16 || packed === green << 8 || packed === blue;
      seen++;
      if (!plain && (red !== green || red !== blue)) coloured++;
      if (red === 255) negative++;
      for (const tally of tallies) {
        const metres = decodePacked(tally.code, packed);
        if (metres < tally.range[0] || metres > tally.range[1]) tally.wild++;
        else if (metres < tally.lowest) tally.lowest = metres;
      }
    }
    return tallies.some(({ wild }: Tally): boolean => wild <= mostWild);
  });
  const fits = (wild: number): boolean => wild <= (seen + halves) * MOST_WILD && wild < seen / 2;
  if (coloured <= seen / 2) return null;
  // Without its mark for no data or a height below zero, Japan's code is like any packed number.
  const best = fits(mapbox.wild + halves)
    ? mapbox
    : fits(terrarium.wild)
    ? terrarium
    : fits(gsi.wild) && halves + negative > 0
    ? gsi
    : null;
  if (!best) return null;
  const doubt = best === mapbox && mapbox.lowest < LOWEST_LAND && fits(gsi.wild);
  notes.push(
    `Colours read as ${best.code} heights in metres; ` +
      (doubt
        ? "they lie far below the sea, so try --encoding gsi (Japan's tiles) or --encoding packed."
        : "--encoding gray, gsi or packed overrides."),
  );
  return best.code;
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
  return colour && large && !channel && !raster.lossy ? await guessCode(raster, notes) : null;
}
