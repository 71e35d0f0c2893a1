// Bare samples with a .hdr file beside them: ESRI's BIL, BIP, BSQ and FLT, and ENVI.
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { excerpt, oneLine } from "../../core/text.ts";
import { arcInfoCrs } from "../../geo/arcinfo.ts";
import { crsOfText } from "../../geo/crs.ts";
import { type Affine, type Crs, LOCAL_METRES, northUp } from "../../geo/georeference.ts";
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { Unsupported } from "../bytes/errors.ts";
import { checkSize, checkWholeBytes, STREAMED_SIDE } from "../bytes/limits.ts";
import {
  bandsNote,
  type Block,
  type Metadata,
  type Samples,
  scalingOf,
  type StoredRaster,
} from "../bytes/raster.ts";
import { bytesPerSample, isSampleType, type SampleType, toSamples } from "../bytes/samples.ts";
import { checkRange, type Source, withExtension } from "../bytes/source.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import { sidecarText } from "../sidecars/text.ts";
import { metresIn } from "../sidecars/units.ts";

/** What either kind of header says. */
interface Label extends Metadata {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly bandCount: number;
  readonly type: string;
  readonly bigEndian: boolean;
  /** Bands by line, by pixel, or in sequence. */
  readonly layout: string;
  readonly start: number;
  /** The bytes of one band's row, of a whole row and between bands, where they are padded. */
  readonly padding?: readonly (number | undefined)[];
}

const ENVI_TYPES: Readonly<Record<number, SampleType>> = {
  1: "u8",
  2: "i16",
  3: "i32",
  4: "f32",
  5: "f64",
  12: "u16",
  13: "u32",
  14: "i64",
  15: "u64",
};

/** A header's values by their keys in lower case. */
class Fields extends Map<string, string> {
  constructor(text: string, entry: RegExp) {
    super(text.matchAll(entry).map(([, key, value]) => [oneLine(key).toLowerCase(), value.trim()]));
  }

  /** The first of `keys` that is there, or the first item of its list. */
  number(...keys: string[]): number | undefined {
    const key = keys.find((one: string): boolean => this.has(one));
    if (key === undefined) return undefined;
    const text = this.get(key)!,
      value = parseNumber(text.startsWith("{") ? this.list(key)[0] : text);
    if (value !== null) return value;
    throw new InputError(`${key} in its .hdr file is ${excerpt(text)}, not a number. Correct it.`);
  }

  needed(...keys: string[]): number {
    const value = this.number(...keys);
    if (value === undefined) {
      throw new InputError(`its .hdr file has no ${keys[0]}. Add that line.`);
    }
    return value;
  }

  word(key: string): string {
    return this.get(key)?.toLowerCase() ?? "";
  }

  /** The items between braces. */
  list(key: string): string[] {
    return this.get(key)?.replace(/^\{|\}$/g, "").split(",").map((item) => item.trim()) ?? [];
  }
}

function esriAffine(fields: Fields, height: number): Affine | undefined {
  const keys = ["ulxmap", "xllcorner", "xllcenter", "xdim", "cellsize"];
  if (!keys.some((key: string): boolean => fields.has(key))) return undefined;
  const across = fields.number("xdim", "cellsize") ?? 1;
  const down = fields.number("ydim", "cellsize") ?? 1;
  const west = fields.number("xllcorner") ??
    (fields.number("ulxmap", "xllcenter") ?? 0) - across / 2;
  const south = fields.number("yllcorner") ?? (fields.number("yllcenter") ?? 0) - down / 2;
  const top = fields.number("ulymap");
  return northUp(west, top === undefined ? south + height * down : top + down / 2, across, down);
}

function readEsriLabel(text: string, source: Source, notes: string[]): Label {
  const fields = new Fields(text, /^[ \t]*(\w+)[ \t=:;]+([^\s;]+)/gm);
  const width = fields.needed("ncols"), height = fields.needed("nrows");
  const bandCount = fields.number("nbands") ?? 1, start = fields.number("skipbytes") ?? 0;
  const nodata = fields.number("nodata", "nodata_value");
  const floats = /\.flt$/i.test(source.name) || fields.word("pixeltype") === "float";
  const fitted = (source.size - start) / (width * height * bandCount) * 8;
  const bits = fields.number("nbits") ?? (floats ? 32 : [16, 32].includes(fitted) ? fitted : 8);
  // Unless told, 16 bits are taken as signed: no height needs the top bit, and depths do.
  const signed = fields.has("pixeltype") ? fields.word("pixeltype")[0] === "s" : bits > 8;
  const order = fields.word("byteorder");
  if (!order && bits > 8) notes.push("Its .hdr file has no BYTEORDER: read as M, not I.");
  return {
    format: "ehdr",
    width,
    height,
    bandCount,
    type: `${floats ? "f" : signed ? "i" : "u"}${bits}`,
    bigEndian: !/^[il]/.test(order),
    layout: fields.word("layout") ||
      (/\.(bip|bsq)$/i.exec(source.name)?.[1].toLowerCase() ?? "bil"),
    start,
    padding: ["bandrowbytes", "totalrowbytes", "bandgapbytes"].map((key) => fields.number(key)),
    nodata,
    affine: esriAffine(fields, height),
  };
}

/** "map info" is a projection, a cell counted from 1, its x and y, the cell size, and more. */
function enviAffine(info: string[]): Affine | undefined {
  if (info.length === 0) return undefined;
  const [col, row, x, y, across, down] = info.slice(1, 7).map(Number);
  const turn = Number(/rotation\s*=\s*([^,]+)/i.exec(info.join())?.[1] ?? 0);
  const [west, north] = [x - (col - 1) * across, y + (row - 1) * down];
  if (turn === 0) return northUp(west, north, across, down);
  // GDAL writes a grid that is stored south up as half a turn.
  if (Math.abs(turn) === 180) return [west, across, 0, north, 0, down];
  const cosine = cosDeg(turn), sine = sinDeg(turn);
  return [west, cosine * across, sine * across, north, sine * down, -cosine * down];
}

/** The system of a header that has no WKT, where it is UTM, degrees or no place at all. */
function enviCrs(info: string[]): Crs | undefined {
  const [name = "", , , , , , , ...more] = info;
  const units = /units\s*=\s*(\w+)/i.exec(more.join())?.[1] ?? "";
  if (/^arbitrary/i.test(name)) return LOCAL_METRES;
  const keywords = /^geographic/i.test(name)
    ? `Projection GEOGRAPHIC\nDatum ${more[0]}`
    : /^utm/i.test(name)
    ? `Projection UTM\nZone ${/^s/i.test(more[1]) ? "-" : ""}${more[0]}\nDatum ${more[2]}`
    : `Projection ${name}`;
  return arcInfoCrs(`${keywords}\nUnits ${units}`) ?? undefined;
}

async function readEnviLabel(text: string, notes: string[]): Promise<Label> {
  const fields = new Fields(text, /^([\w \t]{1,80})=[ \t]*(\{[^{}]*\}|.*)/gm);
  const code = fields.needed("data type"), info = fields.list("map info");
  const wkt = fields.get("coordinate system string")?.slice(1, -1);
  const scale = fields.number("data gain values") ?? 1;
  const offset = fields.number("data offset values") ?? 0;
  return {
    format: "envi",
    width: fields.needed("samples"),
    height: fields.needed("lines"),
    bandCount: fields.number("bands") ?? 1,
    type: ENVI_TYPES[code] ?? String(code),
    bigEndian: fields.number("byte order") === 1,
    layout: fields.word("interleave") || "bsq",
    start: fields.number("header offset") ?? 0,
    nodata: fields.number("data ignore value"),
    scaling: scalingOf(scale, offset),
    metresPerValue: metresIn(fields.word("data units"), notes),
    affine: enviAffine(info),
    crs: (wkt && await crsOfText(wkt)) || enviCrs(info),
  };
}

/** The bytes from one band, one row and one cell to the next. */
function stridesOf(
  { width, height, bandCount, layout, padding = [] }: Label,
  size: number,
): number[] {
  const [bandRow = width * size, wholeRow = bandRow * bandCount, gap = 0] = padding;
  if (layout === "bsq") return [width * size * height + gap, width * size, size];
  if (layout === "bip") {
    return [size, Math.max(wholeRow, width * size * bandCount), size * bandCount];
  }
  if (layout === "bil") return [bandRow, wholeRow, size];
  throw new InputError(`its .hdr file has the layout ${excerpt(layout)}. Make it BIL, BIP or BSQ.`);
}

function openSamples(source: Source, label: Label, notes: string[]): StoredRaster {
  const { format, width, height, bandCount, type, bigEndian, start } = label;
  checkSize(width, height, STREAMED_SIDE);
  if (!isSampleType(type)) {
    throw new Unsupported(source, `a grid of samples of type ${excerpt(type)}`);
  }
  const size = bytesPerSample(type), [bandStep, rowStep, cellStep] = stridesOf(label, size);
  const rowBytes = (width - 1) * cellStep + size, counts = [bandCount, start, bandStep, rowStep];
  if (!counts.every((n) => Number.isInteger(n) && n >= 0) || bandCount < 1 || rowStep < rowBytes) {
    throw new InputError("the numbers in its .hdr file don't fit together. Correct them.");
  }
  const needed = (bandCount - 1) * bandStep + (height - 1) * rowStep + rowBytes;
  checkRange(source.size, start, needed);
  checkWholeBytes(rowBytes);
  if (source.size >= start + needed + rowStep) {
    notes.push("It is longer than its .hdr file says, which may give the wrong size or type.");
  }
  const bands = type === "u8" && bandCount >= 3 ? 3 : 1;
  if (bandCount > bands) {
    notes.push(bandsNote(bandCount));
  }

  function readRow(row: number): Samples {
    const samples = bands === 1 && cellStep === size ? null : new Float64Array(width * bands);
    for (let band = 0; band < bands; band++) {
      const bytes = source.read(start + band * bandStep + row * rowStep, rowBytes);
      const stored = toSamples(bytes, type as SampleType, bigEndian);
      if (!samples) return stored;
      for (let col = 0; col < width; col++) {
        samples[col * bands + band] = stored[col * cellStep / size];
      }
    }
    return samples!;
  }

  function* blocks(area: Region): Generator<Block> {
    for (let top = area.top; top < area.top + area.height; top++) {
      yield { left: 0, top, width, height: 1, samples: readRow(top) };
    }
  }

  const { nodata, scaling, metresPerValue, affine, crs } = label;
  const white = type === "u8" ? 255 : type === "u16" ? 65535 : null;
  const metadata = { nodata, scaling, metresPerValue, affine, crs };
  return { format, width, height, bands, white, ...metadata, notes, blocks };
}

/** Opens a file by the .hdr file beside it; null if there is none that describes a grid. */
export async function openLabelled(source: Source): Promise<StoredRaster | null> {
  const names = [`${source.name}.hdr`, withExtension(source.name, "hdr")];
  const text = await sidecarText(source, names) ?? "", notes: string[] = [];
  if (/^\s*ENVI\b/i.test(text)) return openSamples(source, await readEnviLabel(text, notes), notes);
  if (!/^[ \t]*n(cols|rows)\b/im.test(text)) return null;
  return openSamples(source, readEsriLabel(text, source, notes), notes);
}
