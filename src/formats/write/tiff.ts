// GeoTIFFs of heights or of colours: little-endian, in deflated strips.
import { Buffer } from "node:buffer";
import { promisify } from "node:util";
import { deflate } from "node:zlib";
import { type Image, isOpaque } from "../../core/grid.ts";
import { type Crs, type Georeference, WGS84_RADII } from "../../geo/georeference.ts";

/** Where a file's pixels lie: the outer corner of the first, and their size. */
export type TiffPlace = Omit<Georeference, "columns" | "rows">;

/** A tag's number and its value, whose kind of array gives its type. */
type Tag = readonly [number, string | Uint16Array | Uint32Array | Float64Array];

interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly rowBytes: number;
  /** The tags that say what a pixel is. */
  readonly tags: readonly Tag[];
  /** Writes row `y` as its predictor has it. */
  fill(row: Uint8Array, y: number): void;
}

const TAG = {
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  description: 270,
  stripOffsets: 273,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripByteCounts: 279,
  planarConfiguration: 284,
  predictor: 317,
  extraSamples: 338,
  sampleFormat: 339,
  pixelScale: 33550,
  tiePoint: 33922,
  geoKeys: 34735,
  geoText: 34737,
  gdalMetadata: 42112,
  gdalNoData: 42113,
} as const;
const KEY = { model: 1024, raster: 1025, geographic: 2048, projected: 3072, cited: 3073 } as const;
const LINEAR_UNITS = 3076, METRE = 9001, USER_DEFINED = 32767, PIXEL_IS_AREA = 1, DEFLATE = 8;
const STRIP_BYTES = 1 << 18;

const shorts = (...values: number[]): Uint16Array => Uint16Array.from(values);

/** Whether a GeoTIFF can say what system this is. Without that it has coordinates alone. */
export function namesSystem({ epsg, definition, kind }: Crs): boolean {
  return epsg !== undefined || definition !== null || kind !== "plane";
}

/** A PROJ string goes inside WKT as GDAL puts it there. */
function wktOf({ definition, kind, radii, unit }: Crs): string {
  if (definition && !definition.trimStart().startsWith("+")) return definition;
  const [equator, pole] = radii ?? WGS84_RADII;
  const flattening = equator === pole ? 0 : equator / (equator - pole);
  const globe = (degrees: number): string =>
    `GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",${equator},${flattening}]],` +
    `PRIMEM["Greenwich",0],UNIT["degree",${degrees * Math.PI / 180}]`;
  // A file's x is east and its y north, whichever way round its system lists them.
  const proj = definition?.replace(/ \+axis=(en|ne)u?\b/, "");
  const extension = proj ? `,EXTENSION["PROJ4","${proj}"]]` : "]";
  return kind === "geographic"
    ? globe(unit) + extension
    : `PROJCS["unknown",${globe(1)}],PROJECTION["custom_proj4"],UNIT["unit",${unit}]${extension}`;
}

function codeOf({ kind, epsg, definition, radii }: Crs): number | undefined {
  if (kind === "web-mercator") return 3857;
  if (epsg !== undefined && epsg < USER_DEFINED) return epsg;
  return kind === "geographic" && !definition && !radii ? 4326 : undefined;
}

function placeTags({ crs, west, north, cellWidth, cellHeight }: TiffPlace): Tag[] {
  const code = codeOf(crs), geographic = crs.kind === "geographic";
  const text = !code && namesSystem(crs) ? `ESRI PE String = ${wktOf(crs)}|` : "";
  const number = (key: number, value: number): number[] => [key, 0, 1, value];
  const keys = [
    number(KEY.model, !code ? USER_DEFINED : geographic ? 2 : 1),
    number(KEY.raster, PIXEL_IS_AREA),
    ...code ? [number(geographic ? KEY.geographic : KEY.projected, code)] : [],
    ...text ? [[KEY.cited, TAG.geoText, Buffer.byteLength(text), 0]] : [],
    ...!text && !geographic && crs.unit === 1 ? [number(LINEAR_UNITS, METRE)] : [],
  ];
  return [
    [TAG.pixelScale, Float64Array.of(cellWidth, cellHeight, 0)],
    [TAG.tiePoint, Float64Array.of(0, 0, 0, west, north, 0)],
    [TAG.geoKeys, shorts(1, 1, 0, keys.length, ...keys.flat())],
    ...text ? [[TAG.geoText, text] as const] : [],
  ];
}

/** The header, the directory, and the values too long for it, in the order of their tags. */
function headOf(tags: readonly Tag[]): Uint8Array {
  const table = Buffer.alloc(14 + 12 * tags.length), parts: Uint8Array[] = [table];
  table.write("II*\0\x08", "latin1");
  table.writeUInt16LE(tags.length, 8);
  let at = 10, end = table.length;
  for (const [tag, value] of tags.toSorted(([a], [b]) => a - b)) {
    const array = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    const bytes = new Uint8Array(array.buffer);
    table.writeUInt16LE(tag, at);
    table.writeUInt16LE({ 1: 2, 2: 3, 4: 4, 8: 12 }[array.BYTES_PER_ELEMENT]!, at + 2);
    table.writeUInt32LE(array.length, at + 4);
    if (bytes.length <= 4) table.set(bytes, at + 8);
    else {
      table.writeUInt32LE(end, at + 8);
      parts.push(bytes, new Uint8Array(bytes.length % 2));
      end += bytes.length + bytes.length % 2;
    }
    at += 12;
  }
  return Buffer.concat(parts);
}

async function encode(pixels: Pixels, place: TiffPlace | null): Promise<Uint8Array> {
  const { width, height, rowBytes } = pixels, rows = Math.ceil(STRIP_BYTES / rowBytes);
  const strips: Uint8Array[] = [];
  for (let top = 0; top < height; top += rows) {
    const strip = new Uint8Array(Math.min(rows, height - top) * rowBytes);
    for (let at = 0, y = top; at < strip.length; at += rowBytes) {
      pixels.fill(strip.subarray(at, at + rowBytes), y++);
    }
    strips.push(await promisify(deflate)(strip, { level: 4 }));
  }
  const offsets = new Uint32Array(strips.length);
  const tags: Tag[] = [
    [TAG.width, Uint32Array.of(width)],
    [TAG.height, Uint32Array.of(height)],
    [TAG.compression, shorts(DEFLATE)],
    [TAG.planarConfiguration, shorts(1)],
    [TAG.rowsPerStrip, Uint32Array.of(rows)],
    [TAG.stripOffsets, offsets],
    [TAG.stripByteCounts, Uint32Array.from(strips, ({ length }) => length)],
    ...pixels.tags,
    ...place ? placeTags(place) : [],
  ];
  // The head's length doesn't depend on the offsets in it.
  let at = headOf(tags).length;
  for (let n = 0; n < strips.length; at += strips[n++].length) offsets[n] = at;
  return Buffer.concat([headOf(tags), ...strips]);
}

/** Replaces each byte by its difference from the one `step` before it. */
function difference(row: Uint8Array, step: number): void {
  for (let at = row.length - 1; at >= step; at--) row[at] -= row[at - step];
}

/** One band of 32-bit floats, with NaN for no data. `unit` is a name that GDAL knows, such as "m". */
export function encodeFloatTiff(
  { width, height, values }: { width: number; height: number; values: Float32Array },
  place: TiffPlace | null,
  unit?: string,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  const item = `<Item name="UNITTYPE" sample="0" role="unittype">${unit}</Item>`;
  const tags: Tag[] = [
    [TAG.description, "Ridgewalk values"],
    [TAG.bitsPerSample, shorts(32)],
    [TAG.photometric, shorts(1)],
    [TAG.samplesPerPixel, shorts(1)],
    [TAG.predictor, shorts(3)],
    [TAG.sampleFormat, shorts(3)],
    [TAG.gdalNoData, "nan"],
    ...unit ? [[TAG.gdalMetadata, `<GDALMetadata>${item}</GDALMetadata>`] as const] : [],
  ];
  /** All of a row's highest bytes come first, and its lowest last. */
  function fill(row: Uint8Array, y: number): void {
    for (let byte = 3, to = 0; byte >= 0; byte--) {
      for (let x = 0; x < width; x++) row[to++] = bytes[(y * width + x) * 4 + byte];
    }
    difference(row, 1);
  }
  return encode({ width, height, rowBytes: width * 4, tags, fill }, place);
}

/** An 8-bit TIFF: RGB where every pixel is opaque, else RGBA. */
export function encodeImageTiff(image: Image, place: TiffPlace | null): Promise<Uint8Array> {
  const { width, height, data } = image, channels = isOpaque(image) ? 3 : 4;
  const tags: Tag[] = [
    [TAG.description, "Ridgewalk picture"],
    [TAG.bitsPerSample, new Uint16Array(channels).fill(8)],
    [TAG.photometric, shorts(2)],
    [TAG.samplesPerPixel, shorts(channels)],
    [TAG.predictor, shorts(2)],
    ...channels === 4 ? [[TAG.extraSamples, shorts(2)] as const] : [],
  ];
  function fill(row: Uint8Array, y: number): void {
    for (let from = y * width * 4, to = 0; to < row.length; from += 4) {
      for (let channel = 0; channel < channels; channel++) row[to++] = data[from + channel];
    }
    difference(row, channels);
  }
  return encode({ width, height, rowBytes: width * channels, tags, fill }, place);
}
