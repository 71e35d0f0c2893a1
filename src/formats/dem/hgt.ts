import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { type Affine, northUp, WGS84 } from "../../geo/georeference.ts";
import { binaryBlocks } from "../bytes/binary_rows.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import type { Source } from "../bytes/source.ts";

const SECONDS = 3600;

/** A tile spans one degree, with a sample on each edge, at a round spacing of a minute or less. */
function tileSize(bytes: number): [number, number] {
  // Above 50° of latitude, some one-second tiles have every other column.
  if (bytes === 1801 * 3601 * 2) return [1801, 3601];
  const steps = Math.sqrt(bytes / 2) - 1;
  const round = Number.isInteger(steps) && (SECONDS % steps === 0 || steps % SECONDS === 0);
  if (round && steps >= 60) return [steps + 1, steps + 1];
  throw new InputError(
    `${bytes} bytes is not the size of an SRTM tile (2884802 or 25934402), so it may be cut ` +
      "short.\nDownload it again, or give its size with --raw WxH --raw-type i16be.",
  );
}

/** The name gives the south-west sample. */
function placeOf(name: string, columns: number, rows: number): Affine | undefined {
  const match = /([NS])(\d\d)[ _-]?([EW])(\d{3})/.exec(name.toUpperCase());
  if (!match || Number(match[2]) > 90 || Number(match[4]) > 180) return undefined;
  const latitude = Number(match[2]) * (match[1] === "S" ? -1 : 1);
  const longitude = Number(match[4]) * (match[3] === "W" ? -1 : 1);
  const cellWidth = 1 / (columns - 1), cellHeight = 1 / (rows - 1);
  const west = longitude - cellWidth / 2, north = latitude + 1 + cellHeight / 2;
  return northUp(west, north, cellWidth, cellHeight);
}

export function openHgt(source: Source): StoredRaster {
  const [width, height] = tileSize(source.size);
  checkSize(width, height, STREAMED_SIDE);
  const affine = placeOf(source.name, width, height);
  const layout = { start: 0, width, bands: 1, type: "i16", bigEndian: true } as const;
  return {
    format: "hgt",
    width,
    height,
    bands: 1,
    white: null,
    nodata: -32768,
    metresPerValue: 1,
    affine,
    crs: affine && WGS84,
    notes: affine
      ? []
      : ["The name gives no place, as N42E001.hgt does; --cell-size X,Y sets a scale."],
    blocks: (area: Region): Iterable<Block> => binaryBlocks(source, layout, area),
  };
}
