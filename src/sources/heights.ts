// From one raster's stored samples to heights that agree with the rest of its set.
import type { Raster } from "../formats/bytes/raster.ts";
import { type ColourCode, PACKED_WHITE } from "../formats/values/encoding.ts";
import { ValueReader } from "../formats/values/values.ts";
import { CHANNELS, type MapOptions } from "../options/reading.ts";

/** What a raster's values stand for, once they are read. Plain data. */
export type Meaning = Pick<Raster, "white" | "fullScale" | "metresPerValue" | "depths">;

export function isColour({ bands, white }: Pick<Raster, "bands" | "white">): boolean {
  return bands >= 3 && white === 255;
}

export function meaningOf(raster: Meaning, code: ColourCode | null): Meaning {
  if (code) return code === "packed" ? { white: PACKED_WHITE } : { white: null, metresPerValue: 1 };
  const { white, fullScale, metresPerValue, depths } = raster;
  return { white, fullScale, metresPerValue, depths };
}

/** `code` is the one guess for the whole set. It applies to whichever of its rasters are colour. */
export function readerOf(
  raster: Raster,
  code: ColourCode | null,
  options: MapOptions,
): ValueReader {
  const { channel = "r", encoding = "auto", nodata } = options;
  const band = code && isColour(raster) ? code : raster.bands >= 3 ? CHANNELS.indexOf(channel) : 0;
  return new ValueReader(raster, band, nodata, { wildColours: encoding === "auto" });
}
