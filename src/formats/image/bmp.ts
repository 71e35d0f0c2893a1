import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { checkSize, STREAMED_SIDE, WHOLE_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { applyPalette, unpackBits } from "../bytes/samples.ts";
import { checkRange, cutShort, damaged, type Source, viewOf } from "../bytes/source.ts";

interface Header {
  readonly width: number;
  readonly height: number;
  readonly topDown: boolean;
  readonly bits: number;
  readonly runLength: boolean;
  /** Where the pixels start. */
  readonly start: number;
  /** Four bytes a colour. */
  readonly palette: Uint8Array;
  /** Which bits of a pixel are red, green, blue and alpha. */
  readonly masks: readonly number[];
}

const FILE_HEADER = 14;
const OS2_HEADER = 12;
const OS2_V2_HEADER = 64;

/** The depths that each compression allows: none, RLE8, RLE4, masks, and masks with alpha. */
const DEPTHS: Record<number, number[]> = {
  0: [1, 2, 4, 8, 16, 24, 32],
  1: [8],
  2: [4],
  3: [16, 32],
  6: [16, 32],
};

function readPalette(source: Source, at: number, count: number, entryBytes: number): Uint8Array {
  const entries = source.read(at, count * entryBytes);
  return new Uint8Array(count * 4).map((_: number, i: number): number =>
    i % 4 < 3 ? entries[(i >> 2) * entryBytes + 2 - i % 4] : 255
  );
}

function readMasks(source: Source, count: number): number[] {
  return [...new Uint32Array(source.read(FILE_HEADER + 40, count * 4).buffer), 0].slice(0, 4);
}

function readHeader(source: Source): Header {
  const lead = viewOf(source.read(0, FILE_HEADER + 4));
  const start = lead.getUint32(10, true), size = lead.getUint32(FILE_HEADER, true);
  if (size < OS2_HEADER || size > 124) throw damaged(`no BMP has a header of ${size} bytes`);
  const padded = new Uint8Array(124);
  padded.set(source.read(FILE_HEADER, size));
  const view = viewOf(padded), old = size === OS2_HEADER;
  const width = old ? view.getUint16(4, true) : view.getInt32(4, true);
  const signedHeight = old ? view.getUint16(6, true) : view.getInt32(8, true);
  const bits = view.getUint16(old ? 10 : 14, true), compression = view.getUint32(16, true);
  const runLength = compression === 1 || compression === 2, height = Math.abs(signedHeight);
  checkSize(width, height, runLength ? WHOLE_SIDE : STREAMED_SIDE);
  if (!DEPTHS[compression]?.includes(bits) || (size === OS2_V2_HEADER && compression > 2)) {
    throw new InputError(
      `a ${bits}-bit BMP with compression ${compression} is not supported. Save it as a PNG.`,
    );
  }
  const paletteAt = FILE_HEADER + size, entryBytes = old ? 3 : 4;
  if (start < paletteAt) throw damaged("its pixels start inside its header");
  const colours = bits > 8 ? 0 : Math.min(
    view.getUint32(32, true) || Infinity,
    1 << bits,
    Math.floor((start - paletteAt) / entryBytes),
  );
  const usualMasks = bits === 16 ? [0x7c00, 0x3e0, 0x1f, 0] : [0xff0000, 0xff00, 0xff, 0];
  return {
    width,
    height,
    topDown: signedHeight < 0,
    bits,
    runLength,
    start,
    palette: readPalette(source, paletteAt, colours, entryBytes),
    masks: compression < 3 ? usualMasks : readMasks(source, compression > 3 || size >= 56 ? 4 : 3),
  };
}

function decodeRow(bytes: Uint8Array, header: Header): Uint8Array {
  const { width, bits, masks } = header;
  if (bits <= 8) {
    return applyPalette(unpackBits(bytes, bits, width).subarray(0, width), header.palette);
  }
  const pixels = new Uint8Array(width * 4).fill(255);
  if (bits === 24) {
    for (let from = 0, to = 0; to < pixels.length; from += 3, to += 4) {
      pixels[to] = bytes[from + 2];
      pixels[to + 1] = bytes[from + 1];
      pixels[to + 2] = bytes[from];
    }
    return pixels;
  }
  const words = bits === 16 ? new Uint16Array(bytes.buffer) : new Uint32Array(bytes.buffer);
  masks.forEach((mask: number, band: number): void => {
    if (mask === 0 && band === 3) return;
    const gain = mask === 0 ? 0 : 255 / mask;
    for (let x = 0; x < width; x++) pixels[x * 4 + band] = ((words[x] & mask) >>> 0) * gain + 0.5;
  });
  return pixels;
}

/** Palette indices, row by row as stored. Skipped pixels are 0, and runs may overhang the row. */
function* runLengthRows(source: Source, header: Header): Generator<Uint8Array> {
  const { width, height, bits, start } = header;
  const data = source.read(start, source.size - start);
  const row = new Uint8Array(width);
  const index = (byte: number, n: number): number =>
    bits === 8 ? byte : n % 2 === 0 ? byte >> 4 : byte & 15;
  for (let at = 0, x = 0, y = 0; y < height;) {
    if (at + 2 > data.length) throw cutShort(`its runs stop in row ${y + 1} of ${height}`);
    const count = data[at++], code = data[at++];
    let finished = 0;
    if (count > 0) {
      for (let n = 0; n < count; n++) row[x++] = index(code, n);
    } else if (code === 0) {
      [x, finished] = [0, 1];
    } else if (code === 1) {
      finished = height;
    } else if (code === 2) {
      x += data[at++];
      finished = data[at++];
    } else {
      for (let n = 0; n < code; n++) row[x++] = index(data[at + (n * bits >> 3)], n);
      at += Math.ceil(code * bits / 16) * 2;
    }
    for (; finished > 0 && y < height; finished--, y++) {
      yield row;
      row.fill(0);
    }
  }
}

/** Opens a Windows or OS/2 bitmap. Colours keep their values whatever the alpha. */
export function openBmp(source: Source): StoredRaster {
  const header = readHeader(source);
  const { width, height, start } = header;
  const rowBytes = Math.ceil(width * header.bits / 32) * 4;
  checkRange(source.size, start, header.runLength ? 2 : rowBytes * height);
  const flipped = (row: number): number => header.topDown ? row : height - 1 - row;

  function* blocks(area: Region): Generator<Block> {
    if (header.runLength) {
      let stored = 0;
      for (const row of runLengthRows(source, header)) {
        const samples = applyPalette(row, header.palette);
        yield { left: 0, top: flipped(stored++), width, height: 1, samples };
      }
      return;
    }
    for (let top = area.top; top < area.top + area.height; top++) {
      const samples = decodeRow(source.read(start + flipped(top) * rowBytes, rowBytes), header);
      yield { left: 0, top, width, height: 1, samples };
    }
  }

  return { format: "bmp", width, height, bands: 4, white: 255, blocks };
}
