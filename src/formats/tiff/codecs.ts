// geotiff.js has decoders too, but they expand a block without limit, drop LERC's mask, leave JPEG
// as YCbCr and need a browser for WebP.
import { Buffer } from "node:buffer";
import { inflateSync, zstdDecompressSync } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import { Unsupported } from "../bytes/errors.ts";
import { explainZlib } from "../bytes/inflate.ts";
import { damaged, type Source } from "../bytes/source.ts";
import { decodePixels, type Encoded, inspectJpeg, inspectWebp } from "../image/skia.ts";
import type { Directory } from "./directory.ts";

/** A whole tile or strip. */
export interface BlockShape {
  readonly width: number;
  readonly height: number;
  /** Samples in each cell. */
  readonly depth: number;
  readonly bytes: number;
}

/** Unpacks a block to at most `shape.bytes`. */
export type TiffCodec = (packed: Uint8Array, shape: BlockShape) => Uint8Array | Promise<Uint8Array>;

export const COMPRESSION = {
  none: 1,
  lzw: 5,
  jpeg: 7,
  deflate: 8,
  packBits: 32773,
  oldDeflate: 32946,
  lerc: 34887,
  zstd: 50000,
  webp: 50001,
} as const;

const REFUSED: Record<number, string> = {
  2: "CCITT RLE",
  3: "CCITT fax",
  4: "CCITT fax",
  6: "old-style JPEG",
  32909: "PixarLog",
  34676: "SGILog",
  34712: "JPEG 2000",
  34925: "LZMA",
  50002: "JPEG XL",
  52546: "JPEG XL",
};

const [LZW_CLEAR, LZW_END, LZW_FIRST, LZW_CODES] = [256, 257, 258, 4096];

/** Each code stands for a run that has been written before, so the table only says where. */
function unpackLzw(packed: Uint8Array, { bytes }: BlockShape): Uint8Array {
  const out = new Uint8Array(bytes);
  const starts = new Int32Array(LZW_CODES + 1), lengths = new Int32Array(LZW_CODES + 1);
  let from = 0, to = 0, pool = 0, held = 0, next = LZW_FIRST;
  while (to < bytes) {
    const width = next < 512 ? 9 : next < 1024 ? 10 : next < 2048 ? 11 : 12;
    for (; held < width && from < packed.length; held += 8) pool = pool << 8 | packed[from++];
    if (held < width) break;
    held -= width;
    const code = pool >>> held & (1 << width) - 1, start = to;
    if (code === LZW_END) break;
    if (code === LZW_CLEAR) {
      next = LZW_FIRST;
      continue;
    }
    if (code >= next) throw damaged("its LZW data has a code that is not in the table");
    if (code < LZW_CLEAR) out[to++] = code;
    else for (let at = starts[code], end = at + lengths[code]; at < end;) out[to++] = out[at++];
    // The next entry is this run and the byte that will follow it.
    starts[next] = start;
    lengths[next] = to - start + 1;
    if (next < LZW_CODES) next++;
  }
  return out.subarray(0, to);
}

function unpackPackBits(packed: Uint8Array, { bytes }: BlockShape): Uint8Array {
  const out = new Uint8Array(bytes);
  let to = 0;
  for (let from = 0; from + 1 < packed.length && to < bytes;) {
    const lead = packed[from++];
    if (lead > 128) out.fill(packed[from++], to, to += 257 - lead);
    else if (lead < 128) {
      for (let n = 0; n <= lead && from < packed.length; n++) out[to++] = packed[from++];
    }
  }
  return out.subarray(0, to);
}

function zlibCodec(unpack: typeof inflateSync): (packed: Uint8Array, most: number) => Uint8Array {
  return (packed: Uint8Array, most: number): Uint8Array => {
    try {
      const out = unpack(packed, { maxOutputLength: most, chunkSize: most + 64 });
      return new Uint8Array(out.buffer, out.byteOffset, out.length);
    } catch (error) {
      throw explainZlib(error);
    }
  };
}

const unpackDeflate = zlibCodec(inflateSync);
const unpackZstd = zlibCodec(zstdDecompressSync);

async function lercCodec(directory: Directory): Promise<TiffCodec> {
  const lerc = await import("npm:lerc@4.2.0");
  await lerc.load();
  const unwrap = [null, unpackDeflate, unpackZstd][directory.list("LercParameters")[1]];
  return (packed: Uint8Array, shape: BlockShape): Uint8Array => {
    const blob = unwrap ? unwrap(packed, 2 * shape.bytes + 1024) : packed;
    try {
      const { width, height, depthCount, bandCount } = lerc.getBlobInfo(blob);
      const fits = width === shape.width && height <= shape.height && bandCount === 1;
      // An 8-bit picture's alpha band, if it is all or nothing, is stored as the mask.
      const maskIsAlpha = depthCount === shape.depth - 1;
      if (!fits || (depthCount !== shape.depth && !maskIsAlpha)) {
        throw damaged("a LERC block is not the size of a tile");
      }
      const { pixels: [values], mask } = lerc.decode(blob, { returnInterleaved: true });
      if (maskIsAlpha) {
        return new Uint8Array(width * height * shape.depth).map((_: number, i: number): number => {
          const cell = Math.floor(i / shape.depth), band = i % shape.depth;
          return band < depthCount
            ? values[cell * depthCount + band]
            : mask?.[cell] === 0
            ? 0
            : 255;
        });
      }
      // Masked floats were NaN; an array of integers takes that as 0.
      mask?.forEach((valid: number, cell: number): void => {
        if (!valid) values.fill(NaN, cell * depthCount, (cell + 1) * depthCount);
      });
      return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    } catch (error) {
      throw error instanceof InputError ? error : damaged("its LERC data can't be decoded");
    }
  };
}

async function unpackPicture(encoded: Encoded, shape: BlockShape): Promise<Uint8Array> {
  if (encoded.width !== shape.width || encoded.height > shape.height) {
    throw damaged("a compressed picture is not the size of a tile");
  }
  const pixels = await decodePixels(encoded);
  let to = 0;
  for (let from = 0; from < pixels.length; from += 4) {
    for (let band = 0; band < shape.depth; band++) pixels[to++] = pixels[from + band];
  }
  return pixels.subarray(0, to);
}

function jpegCodec(directory: Directory): TiffCodec {
  // The tables that all blocks share are a JPEG of their own; the two lose an end and a start.
  const tables = Uint8Array.from(directory.list("JPEGTables")).subarray(0, -2);
  return (packed: Uint8Array, shape: BlockShape): Promise<Uint8Array> => {
    const whole = tables.length > 0 ? Buffer.concat([tables, packed.subarray(2)]) : packed;
    return unpackPicture(inspectJpeg(whole), shape);
  };
}

/** The codec of a directory's blocks, each cell of which has `depth` samples of `bits`. */
export async function chooseCodec(
  source: Source,
  directory: Directory,
  depth: number,
  bits: number,
): Promise<TiffCodec> {
  const compression = directory.number("Compression", COMPRESSION.none);
  switch (compression) {
    case COMPRESSION.none:
      return (packed: Uint8Array): Uint8Array => packed;
    case COMPRESSION.lzw:
      return unpackLzw;
    case COMPRESSION.packBits:
      return unpackPackBits;
    case COMPRESSION.deflate:
    case COMPRESSION.oldDeflate:
      return (packed, { bytes }): Uint8Array => unpackDeflate(packed, bytes);
    case COMPRESSION.zstd:
      return (packed, { bytes }): Uint8Array => unpackZstd(packed, bytes);
    case COMPRESSION.lerc:
      return await lercCodec(directory);
    case COMPRESSION.jpeg:
      if (bits === 8 && (depth === 1 || depth === 3)) return jpegCodec(directory);
      throw new Unsupported(source, `JPEG compression of ${depth} bands of ${bits} bits`);
    case COMPRESSION.webp:
      if (bits !== 8 || depth < 3 || depth > 4) throw damaged("WebP can't hold such samples");
      return (packed, shape): Promise<Uint8Array> => unpackPicture(inspectWebp(packed), shape);
    default:
      throw new Unsupported(source, `${REFUSED[compression] ?? `type ${compression}`} compression`);
  }
}
