import { Buffer } from "node:buffer";
import { Readable } from "node:stream";
import { crc32, createDeflate } from "node:zlib";
import { type Image, isOpaque } from "../../core/grid.ts";
import { rowsPerBlock } from "../bytes/raster.ts";
import { viewOf } from "../bytes/source.ts";
import { paeth } from "../image/png_filter.ts";

/** Writes a filter's number, and then a filtered row. `step` is a pixel's bytes. */
type Filter = (row: Uint8Array, above: Uint8Array, step: number, out: Uint8Array) => void;

interface Layout {
  readonly width: number;
  readonly height: number;
  readonly depth: 8 | 16;
  readonly channels: 1 | 3 | 4;
  readonly filter: Filter;
  /** Writes row `y` as PNG stores it. */
  fill(row: Uint8Array, y: number): void;
}

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const COLOUR_TYPES = { 1: 0, 3: 2, 4: 6 } as const;
const UP = 2, AVERAGE = 3, PAETH = 4;

function chunk(type: string, parts: Uint8Array[]): Uint8Array[] {
  const lead = new TextEncoder().encode(`....${type}`), tail = new Uint8Array(4);
  let length = 0, sum = crc32(type);
  for (const part of parts) {
    length += part.length;
    sum = crc32(part, sum);
  }
  viewOf(lead).setUint32(0, length);
  viewOf(tail).setUint32(0, sum);
  return [lead, ...parts, tail];
}

/** On pictures this packs as tightly as Paeth's filter, in a third of the time. */
function filterColours(row: Uint8Array, above: Uint8Array, step: number, out: Uint8Array): void {
  out[0] = AVERAGE;
  for (let i = 0; i < step; i++) out[i + 1] = row[i] - (above[i] >> 1);
  for (let i = step; i < row.length; i++) out[i + 1] = row[i] - (row[i - step] + above[i] >> 1);
}

function filterGreys(row: Uint8Array, above: Uint8Array, step: number, out: Uint8Array): void {
  out[0] = PAETH;
  for (let i = 0; i < step; i++) out[i + 1] = row[i] - above[i];
  for (let i = step; i < row.length; i++) {
    out[i + 1] = row[i] - paeth(row[i - step], above[i], above[i - step]);
  }
}

/** Packs less tightly than Paeth's filter, and is undone several times as fast. */
export function filterUp(row: Uint8Array, above: Uint8Array, _step: number, out: Uint8Array): void {
  out[0] = UP;
  for (let i = 0; i < row.length; i++) out[i + 1] = row[i] - above[i];
}

function* filteredRows(layout: Layout): Generator<Uint8Array> {
  const { width, height, depth, channels, filter, fill } = layout;
  const step = channels * depth / 8, rowBytes = width * step, most = rowsPerBlock(rowBytes);
  let row = new Uint8Array(rowBytes), above = new Uint8Array(rowBytes);
  for (let y = 0; y < height;) {
    const batch = new Uint8Array(Math.min(most, height - y) * (rowBytes + 1));
    for (let at = 0; at < batch.length; at += rowBytes + 1) {
      fill(row, y++);
      filter(row, above, step, batch.subarray(at));
      [row, above] = [above, row];
    }
    yield batch;
  }
}

async function encode(layout: Layout): Promise<Uint8Array> {
  const header = new Uint8Array(13);
  viewOf(header).setUint32(0, layout.width);
  viewOf(header).setUint32(4, layout.height);
  header.set([layout.depth, COLOUR_TYPES[layout.channels]], 8);
  const deflate = createDeflate({ level: 4, chunkSize: 1 << 18 });
  const compressed: Uint8Array[] = await Readable.from(filteredRows(layout), { objectMode: false })
    .pipe(deflate).toArray();
  const file = Buffer.concat([
    SIGNATURE,
    ...chunk("IHDR", [header]),
    ...chunk("IDAT", compressed),
    ...chunk("IEND", []),
  ]);
  return new Uint8Array(file.buffer, file.byteOffset, file.length);
}

/** An 8-bit PNG: RGB where every pixel is opaque, else RGBA. Equal pixels give equal bytes. */
export function encodePng(image: Image): Promise<Uint8Array> {
  const { width, height, data } = image;
  const channels = isOpaque(image) ? 3 : 4;
  function fill(row: Uint8Array, y: number): void {
    if (channels === 4) return row.set(data.subarray(y * row.length, (y + 1) * row.length));
    for (let from = y * width * 4, to = 0; to < row.length; from += 4, to += 3) {
      row[to] = data[from];
      row[to + 1] = data[from + 1];
      row[to + 2] = data[from + 2];
    }
  }
  return encode({ width, height, depth: 8, channels, filter: filterColours, fill });
}

/** A grey PNG of 8 or 16 bits, as `values` has. */
export function encodeGreyPng(
  width: number,
  height: number,
  values: Uint8Array | Uint16Array,
  filter: Filter = filterGreys,
): Promise<Uint8Array> {
  const depth = values instanceof Uint16Array ? 16 : 8;
  function fill(row: Uint8Array, y: number): void {
    if (depth === 8) return row.set(values.subarray(y * width, (y + 1) * width));
    for (let from = y * width, to = 0; to < row.length; from++, to += 2) {
      row[to] = values[from] >> 8;
      row[to + 1] = values[from];
    }
  }
  return encode({ width, height, depth, channels: 1, filter, fill });
}
