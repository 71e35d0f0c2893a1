import { Buffer } from "node:buffer";
import { type Crs, FOOT, northUp, US_FOOT } from "../../geo/georeference.ts";
import { Unsupported } from "../bytes/errors.ts";
import { checkSize, WHOLE_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { cutShort, damaged, head, latin, type Source } from "../bytes/source.ts";

const RECORD = 1024;
/** Where the first profile starts: after a whole record, or after one of the old, short headers. */
const STARTS = [RECORD, 864, 893, 918];
const FIRST_PROFILE = /^\s*[01]\s+[01]\s+\d+\s+1\s/;
/** Fields may touch, as in -32767-32767, so a number ends where the next one can start. */
const INTEGER = /\s*([-+]?\d+)/y;
const REAL = /\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[DE][-+]\d\d(?:\d(?!\.))?)?)/iy;
const VOID = -32767;
const [GEOGRAPHIC, UTM] = [0, 1];
const [FEET, METRES, ARC_SECONDS] = [1, 2, 3];
/** By the header's code: a datum's name, and its EPSG codes for degrees and for UTM zone 0. */
const DATUMS: Record<number, [string, number, number]> = {
  1: ["NAD27", 4267, 26700],
  2: ["WGS 72", 4322, 32200],
  3: ["WGS 84", 4326, 32600],
  4: ["NAD83", 4269, 26900],
};

function fortranNumber(text: string): number {
  return Number(text.replace(/d/i, "e"));
}

/** One column, from south to north. */
interface Profile {
  readonly x: number;
  readonly south: number;
  readonly heights: number[];
  /** Where the next one starts. */
  readonly end: number;
}

function readProfile(source: Source, start: number, rows: number, zStep: number): Profile {
  const length = Math.min(source.size - start, rows * 7 + 3 * RECORD);
  const text = Buffer.from(source.read(start, length).buffer).toString("latin1");
  let at = 0;
  function next(pattern: RegExp): number {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match && text.slice(at).trim().length > 1) {
      throw damaged(`there is no number at byte ${start + at}`);
    }
    // A field is six wide, so a narrower one at the very end has lost digits.
    if (!match || (pattern.lastIndex === length && (match[0].length - 6) % 4 !== 0)) {
      throw cutShort("it ends before its last column does");
    }
    at = pattern.lastIndex;
    return pattern === REAL ? fortranNumber(match[1]) : Number(match[1]);
  }
  const [, , count] = [INTEGER, INTEGER, INTEGER, INTEGER].map(next);
  const [x, south, base] = [REAL, REAL, REAL, REAL, REAL].map(next);
  if (count < 0 || count > rows + 2) throw damaged(`a column has ${count} cells, not ${rows}`);
  const heights = Array.from({ length: count }, (): number => {
    const stored = next(INTEGER);
    return stored <= VOID ? NaN : stored * zStep + base;
  });
  return { x, south, heights, end: start + at };
}

function crsOf(source: Source, system: number, zone: number, unit: number, datum: number): Crs {
  const [name, degreesCode, utmCode] = DATUMS[datum] ?? DATUMS[1];
  const coded = (title: string, epsg: number): Pick<Crs, "name" | "epsg" | "definition"> => ({
    name: `${title} (EPSG:${epsg})`,
    epsg,
    definition: null,
  });
  if (system === GEOGRAPHIC && unit === ARC_SECONDS) {
    return { ...coded(name, degreesCode), kind: "geographic", unit: 1 };
  }
  if (system === GEOGRAPHIC || (unit !== FEET && unit !== METRES)) {
    throw new Unsupported(source, `a USGS DEM with ground unit ${unit}`);
  }
  const known = system === UTM && unit === METRES && zone > 0 &&
    zone <= (datum === 2 || datum === 3 ? 60 : 22);
  if (known) {
    return { ...coded(`${name} / UTM zone ${zone}N`, utmCode + zone), kind: "plane", unit: 1 };
  }
  return { name: null, kind: "plane", unit: unit === FEET ? US_FOOT : 1, definition: null };
}

/** Opens a USGS ASCII DEM or a Canadian CDED: a header of fixed fields, then one profile a column. */
export function openUsgsDem(source: Source): StoredRaster {
  const header = latin(head(source, RECORD + 64));
  const start = STARTS.find((at: number): boolean => FIRST_PROFILE.test(header.slice(at)));
  if (start === undefined) throw cutShort("no column of heights follows its header");
  const fields = (at: number, width: number, count: number): number[] =>
    Array.from(
      { length: count },
      (_: unknown, n: number): number =>
        fortranNumber(header.slice(at + n * width).slice(0, width)),
    );
  const [system, zone] = fields(156, 6, 2), [groundUnit, heightUnit] = fields(528, 6, 2);
  const corners = fields(546, 24, 8), [xStep, yStep, zStep] = fields(816, 12, 3);
  const [width] = fields(858, 6, 1), [datum] = start > 892 ? fields(890, 2, 1) : [1];
  if (!(xStep > 0 && yStep > 0 && zStep > 0)) throw damaged("its header gives no spacing");
  if (fields(786, 24, 1)[0]) throw new Unsupported(source, "a rotated USGS DEM", "gdalwarp");
  const crs = crsOf(source, system, zone, groundUnit, datum);
  const geographic = crs.kind === "geographic";
  // The corners are south-west, north-west, north-east and south-east; on a plane, off the grid.
  const highest = Math.max(corners[3], corners[5]), lowest = Math.min(corners[1], corners[7]);
  const top = geographic ? highest : Math.ceil(highest / yStep) * yStep;
  const bottom = geographic ? lowest : Math.floor(lowest / yStep) * yStep;
  const height = Math.round((top - bottom) / yStep) + 1;
  checkSize(width, height, WHOLE_SIDE);
  // Records are padded to their length, unless an editor has made lines of them.
  const padded = start === RECORD && !/[\r\n]/.test(header.slice(RECORD - 1));

  function* blocks(): Generator<Block> {
    const samples = new Float64Array(height);
    for (let left = 0, at = start!; left < width; left++) {
      const { south, heights, end } = readProfile(source, at, height, zStep);
      const last = Math.round((top - south) / yStep);
      if (!(last <= height && last - heights.length >= -2)) {
        throw damaged(`column ${left + 1} lies outside the header's corners`);
      }
      samples.fill(NaN);
      heights.forEach((value: number, n: number): number => samples[last - n] = value);
      yield { left, top: 0, width: 1, height, samples };
      at = padded ? Math.min(source.size, Math.ceil(end / RECORD) * RECORD) : end;
    }
  }

  const per = geographic ? 3600 : 1;
  const { x } = readProfile(source, start, height, zStep);
  return {
    format: "usgs-dem",
    width,
    height,
    bands: 1,
    white: null,
    metresPerValue: heightUnit === FEET ? FOOT : 1,
    crs,
    affine: northUp((x - xStep / 2) / per, (top + yStep / 2) / per, xStep / per, yStep / per),
    blocks,
  };
}
