import { crc32, createInflate } from "node:zlib";
import type { Region } from "../../core/grid.ts";
import { excerpt } from "../../core/text.ts";
import { inflate, INFLATE_OPTIONS } from "../bytes/inflate.ts";
import { checkSize, checkWholeBytes, STREAMED_SIDE, WHOLE_SIDE } from "../bytes/limits.ts";
import { type Block, rowsPerBlock, type Samples, type StoredRaster } from "../bytes/raster.ts";
import { applyPalette, toSamples, unpackBits } from "../bytes/samples.ts";
import { cutShort, damaged, latin, pieces, type Source, viewOf } from "../bytes/source.ts";
import { unfilter } from "./png_filter.ts";

interface Chunk {
  readonly type: string;
  /** Where its data starts. */
  readonly start: number;
  readonly length: number;
}

interface Header {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly channels: number;
  readonly indexed: boolean;
  readonly interlaced: boolean;
}

/** The pixels at (left + i·across, top + j·down), stored as a picture of their own. */
interface Pass extends Region {
  readonly across: number;
  readonly down: number;
}

/** Some unfiltered rows of a pass, from its row `first`. */
interface Rows {
  readonly pass: Pass;
  readonly first: number;
  readonly count: number;
  readonly bytes: Uint8Array;
}

const COLOUR_TYPES: Record<number, { channels: number; depths: number[] }> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  3: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

/** Left, top, across and down of each interlaced pass. */
const ADAM7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"];

/** Deflate packs no tighter than this. */
const BEST_RATIO = 1032;

function chunkAt(source: Source, offset: number): Chunk {
  const bytes = source.read(offset, 8);
  return { type: latin(bytes.subarray(4)), start: offset + 8, length: viewOf(bytes).getUint32(0) };
}

function listChunks(source: Source): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = 8; chunks.at(-1)?.type !== "IEND";) {
    const chunk = chunkAt(source, offset);
    if (!/^[a-z]{4}$/i.test(chunk.type)) throw damaged(`there is no PNG chunk at byte ${offset}`);
    offset = chunk.start + chunk.length + 4;
    if (offset > source.size) throw cutShort(`it ends inside its ${chunk.type} chunk`);
    chunks.push(chunk);
  }
  return chunks;
}

function checkSum(chunk: Chunk, sum: number, stored: Uint8Array): void {
  if (sum !== viewOf(stored).getUint32(0)) {
    throw damaged(`the checksum of its ${excerpt(chunk.type)} chunk is wrong`);
  }
}

function smallChunk(source: Source, chunk: Chunk): Uint8Array {
  if (chunk.length > 768) throw damaged(`its ${chunk.type} chunk is too long`);
  const data = source.read(chunk.start, chunk.length);
  checkSum(chunk, crc32(data, crc32(chunk.type)), source.read(chunk.start + chunk.length, 4));
  return data;
}

/** Joins the IDAT chunks, which are often tiny, into pieces worth a call to zlib. */
function* compressedPixels(source: Source, chunks: Chunk[]): Generator<Uint8Array> {
  const room = Math.min(2 << 20, source.size);
  let batch = new Uint8Array(room), filled = 0;
  for (const chunk of chunks) {
    const end = chunk.start + chunk.length;
    let sum = crc32(chunk.type);
    for (const piece of pieces(source, chunk.start, end)) {
      if (filled + piece.length > room) {
        yield batch.subarray(0, filled);
        [batch, filled] = [new Uint8Array(room), 0];
      }
      sum = crc32(piece, sum);
      batch.set(piece, filled);
      filled += piece.length;
    }
    checkSum(chunk, sum, source.read(end, 4));
  }
  yield batch.subarray(0, filled);
}

function readHeader(source: Source): Header {
  const chunk = chunkAt(source, 8);
  if (chunk.type !== "IHDR" || chunk.length !== 13) throw damaged("it has no PNG header");
  const view = viewOf(source.read(chunk.start, 8));
  const width = view.getUint32(0), height = view.getUint32(4);
  checkSize(width, height, STREAMED_SIDE);
  const [depth, colourType, compression, filter, interlace] = smallChunk(source, chunk).subarray(8);
  const kind = COLOUR_TYPES[colourType];
  if (!kind?.depths.includes(depth) || compression !== 0 || filter !== 0 || interlace > 1) {
    throw damaged(`its header names no kind of PNG (colour type ${colourType}, ${depth} bits)`);
  }
  const { channels } = kind;
  if (interlace) {
    checkSize(width, height, WHOLE_SIDE);
    checkWholeBytes(width * height * channels * depth / 8);
  }
  return { width, height, depth, channels, indexed: colourType === 3, interlaced: interlace === 1 };
}

function passesOf({ width, height, interlaced }: Header): Pass[] {
  return (interlaced ? ADAM7 : ["0011"]).map((digits: string): Pass => {
    const [left, top, across, down] = [...digits].map(Number);
    const columns = Math.ceil((width - left) / across);
    return { left, top, across, down, width: columns, height: Math.ceil((height - top) / down) };
  }).filter((pass: Pass): boolean => pass.width > 0 && pass.height > 0);
}

async function* unfilteredRows(header: Header, data: Iterable<Uint8Array>): AsyncGenerator<Rows> {
  const pixelBits = header.channels * header.depth;
  const stream = inflate(data, createInflate(INFLATE_OPTIONS));
  let piece: Uint8Array = new Uint8Array(0), at = 0;
  const refill = async (): Promise<void> => {
    const next = await stream.next();
    if (next.done) throw cutShort("its pixels stop before the last row");
    [piece, at] = [next.value, 0];
  };
  try {
    for (const pass of passesOf(header)) {
      const rowBytes = Math.ceil(pass.width * pixelBits / 8);
      const most = Math.min(pass.height, rowsPerBlock(rowBytes));
      const buffer = new Uint8Array(most * rowBytes);
      let above = new Uint8Array(rowBytes);
      for (let first = 0; first < pass.height; first += most) {
        const count = Math.min(most, pass.height - first);
        for (let n = 0; n < count; n++) {
          const row = buffer.subarray(n * rowBytes, (n + 1) * rowBytes);
          if (at === piece.length) await refill();
          const filter = piece[at++];
          for (let filled = 0; filled < rowBytes;) {
            if (at === piece.length) await refill();
            const taken = Math.min(rowBytes - filled, piece.length - at);
            row.set(piece.subarray(at, at += taken), filled);
            filled += taken;
          }
          if (!unfilter(filter, row, above, Math.ceil(pixelBits / 8))) {
            throw damaged(`a row has the unknown filter ${filter}`);
          }
          above = row;
        }
        above = above.slice();
        yield { pass, first, count, bytes: buffer.subarray(0, count * rowBytes) };
      }
    }
    // Reading on to the end has zlib check its sum.
    if (at < piece.length || !(await stream.next()).done) {
      throw damaged("it has more pixels than its header says");
    }
  } finally {
    await stream.return(undefined);
  }
}

function paletteOf(colours: Uint8Array | undefined, alphas: Uint8Array | undefined): Uint8Array {
  if (!colours || colours.length % 3 !== 0) throw damaged("its palette is missing");
  return new Uint8Array(colours.length / 3 * 4).map((_: number, i: number): number =>
    i % 4 < 3 ? colours[(i >> 2) * 3 + i % 4] : alphas?.[i >> 2] ?? 255
  );
}

function blankLike(depth: number, length: number): Samples {
  return depth === 16 ? new Uint16Array(length) : new Uint8Array(length);
}

/** Adds an alpha band that is clear wherever the colour is `key`. */
function withColourKey(samples: Samples, key: number[], depth: number): Samples {
  const keyed = blankLike(depth, samples.length / key.length * (key.length + 1));
  for (let from = 0, to = 0; from < samples.length;) {
    let alpha = 0;
    for (const part of key) if ((keyed[to++] = samples[from++]) !== part) alpha = 0xffff;
    keyed[to++] = alpha;
  }
  return keyed;
}

/** Opens a PNG of any kind. Gamma, colour profiles and backgrounds are not applied. */
export function openPng(source: Source): StoredRaster {
  const header = readHeader(source);
  const { width, height, depth, channels } = header;
  const chunks = listChunks(source);
  const [colours, transparency] = ["PLTE", "tRNS"].map((type: string): Uint8Array | undefined => {
    const chunk = chunks.find((chunk: Chunk): boolean => chunk.type === type);
    return chunk && smallChunk(source, chunk);
  });
  if (source.size * BEST_RATIO < width * height * channels * depth / 8) {
    throw cutShort(`${source.size} bytes can't hold the ${width} × ${height} pixels it claims`);
  }
  const data = chunks.filter((chunk: Chunk): boolean => chunk.type === "IDAT");
  const palette = header.indexed ? paletteOf(colours, transparency) : null;
  const gain = depth < 8 ? 255 / ((1 << depth) - 1) : 1;
  const key = !palette && channels % 2 === 1 && transparency?.length === 2 * channels
    ? [...toSamples(transparency, "u16", true)].map((part: number): number => part * gain)
    : null;
  const bands = palette ? 4 : key ? channels + 1 : channels;

  function decode({ pass, bytes }: Rows): Samples {
    let samples = depth < 8
      ? unpackBits(bytes, depth, pass.width)
      : toSamples(bytes, depth === 8 ? "u8" : "u16", true);
    if (palette) return applyPalette(samples, palette);
    if (gain > 1) samples = samples.map((value: number): number => value * gain);
    return key ? withColourKey(samples, key, depth) : samples;
  }

  async function* blocks(): AsyncGenerator<Block> {
    const whole = header.interlaced ? blankLike(depth, width * height * bands) : null;
    for await (const rows of unfilteredRows(header, compressedPixels(source, data))) {
      const { pass, first, count } = rows;
      const samples = decode(rows);
      if (!whole) {
        yield { left: 0, top: first, width, height: count, samples };
        continue;
      }
      for (let row = first, from = 0; row < first + count; row++) {
        let to = ((pass.top + row * pass.down) * width + pass.left) * bands;
        for (let n = 0; n < pass.width; n++, to += pass.across * bands) {
          for (let band = 0; band < bands; band++) whole[to + band] = samples[from++];
        }
      }
      // No row is complete yet, but an empty block lets the reader's event loop turn.
      yield { left: 0, top: 0, width, height: 0, samples };
    }
    if (whole) yield { left: 0, top: 0, width, height, samples: whole };
  }

  return { format: "png", width, height, bands, white: depth === 16 ? 65535 : 255, blocks };
}
