import type { Region } from "../../core/grid.ts";
import { northUp, WGS84 } from "../../geo/georeference.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { checkRange, damaged, head, latin, type Source, viewOf } from "../bytes/source.ts";

/** The user header, then the identification and accuracy records. */
const HEADERS = 80 + 648 + 2700;
/** Before a column's heights stand a sentinel and three counts; after them, a checksum. */
const [LEAD, TAIL] = [8, 4];
const SENTINEL = 0xaa;
const VOID = -32767;
/** A height that seems lower than this was written in two's complement, against the standard. */
const LOWEST = -16000;
const TENTHS_PER_DEGREE = 36000;
const COLUMNS_PER_BLOCK = 128;

/** Degrees from DDDMMSSH. */
function angleOf(text: string): number {
  const match = /^(\d{3})(\d\d)(\d\d)([NSEW])$/.exec(text);
  if (!match) throw damaged("its header gives no origin");
  const [degrees, minutes, seconds] = match.slice(1, 4).map(Number);
  return (degrees + minutes / 60 + seconds / 3600) * ("SW".includes(match[4]) ? -1 : 1);
}

/** A height is a sign bit and a magnitude. */
function heightOf(word: number): number {
  const height = word < 0x8000 ? word : 0x8000 - word;
  return height < LOWEST && height !== VOID ? word - 0x10000 : height;
}

/** Opens a DTED cell of any level: fixed headers, then one record a column, from the south. */
export function openDted(source: Source): StoredRaster {
  // Tape labels may come first.
  const labels = latin(head(source, 240)), origin = labels.indexOf("UHL");
  if (origin < 0) throw damaged("it has no DTED header");
  const header = latin(source.read(origin, 80)), start = origin + HEADERS;
  const [across, down, width, height] = [20, 24, 47, 51]
    .map((at: number): number => Number(header.slice(at, at + 4)));
  checkSize(width, height, STREAMED_SIDE);
  if (!(across > 0 && down > 0)) throw damaged("its header gives no spacing");
  const recordBytes = LEAD + 2 * height + TAIL, notes: string[] = [];
  checkRange(source.size, start, width * recordBytes);

  function readColumn(left: number, samples: Int16Array, first: number, step: number): void {
    const record = source.read(start + left * recordBytes, recordBytes), view = viewOf(record);
    if (record[0] !== SENTINEL) throw damaged(`column ${left + 1} is not where it should be`);
    let sum = 0;
    for (let i = 0; i < recordBytes - TAIL; i++) sum += record[i];
    // Some writers get every checksum wrong, and GDAL reads their files.
    if (
      sum !== view.getUint32(recordBytes - TAIL) && !notes.some((note) => /checksum/.test(note))
    ) {
      notes.push(`The checksum of column ${left + 1} is wrong: the file may be damaged.`);
    }
    for (let up = 0; up < height; up++) {
      samples[first + (height - 1 - up) * step] = heightOf(view.getUint16(LEAD + 2 * up));
    }
  }

  function* blocks(area: Region): Generator<Block> {
    for (let left = area.left; left < area.left + area.width; left += COLUMNS_PER_BLOCK) {
      const count = Math.min(COLUMNS_PER_BLOCK, area.left + area.width - left);
      const samples = new Int16Array(count * height);
      for (let n = 0; n < count; n++) readColumn(left + n, samples, n, count);
      yield { left, top: 0, width: count, height, samples };
    }
  }

  const cellWidth = across / TENTHS_PER_DEGREE, cellHeight = down / TENTHS_PER_DEGREE;
  const west = angleOf(header.slice(4, 12)) - cellWidth / 2;
  const north = angleOf(header.slice(12, 20)) + (height - 0.5) * cellHeight;
  return {
    format: "dted",
    width,
    height,
    bands: 1,
    white: null,
    nodata: VOID,
    metresPerValue: 1,
    affine: northUp(west, north, cellWidth, cellHeight),
    crs: WGS84,
    notes,
    blocks,
  };
}
