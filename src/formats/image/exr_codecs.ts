import { inflateSync } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { commandLine } from "../../platform/system.ts";
import { explainZlib } from "../bytes/inflate.ts";
import { bytesPerSample } from "../bytes/samples.ts";
import { damaged, type Source, viewOf } from "../bytes/source.ts";

/** By their numbers in a header. */
export const CHANNEL_TYPES = ["u32", "f16", "f32"] as const;

export interface Channel {
  readonly name: string;
  readonly type: typeof CHANNEL_TYPES[number];
}

export interface ExrCodec {
  /** How many rows make a chunk, in a file without tiles. */
  readonly rows: number;
  /** The bytes of a chunk that should have `size` of them. */
  unpack(packed: Uint8Array, area: Region, size: number): Uint8Array;
}

const COMPRESSIONS = ["none", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB"];

function inflated(packed: Uint8Array, most: number): Uint8Array {
  try {
    return inflateSync(packed, { maxOutputLength: most });
  } catch (error) {
    throw explainZlib(error);
  }
}

/** A count below zero is followed by so many bytes; another, by one byte to repeat once more. */
function expandRuns(packed: Uint8Array, size: number): Uint8Array {
  const out = new Uint8Array(size);
  let to = 0;
  for (let from = 0; from < packed.length;) {
    const count = packed[from++] << 24 >> 24, length = count < 0 ? -count : count + 1;
    if (to + length > size) throw damaged("its runs overflow a chunk");
    if (count < 0) out.set(packed.subarray(from, from += length), to);
    else out.fill(packed[from++], to, to + length);
    to += length;
  }
  return out.subarray(0, to);
}

/** ZIP and RLE pack the differences between bytes: first the even ones, then the odd. */
function undoDifferences(bytes: Uint8Array): Uint8Array {
  const out = new Uint8Array(bytes.length);
  let from = 0, sum = 128;
  for (const first of [0, 1]) {
    for (let to = first; to < out.length; to += 2) out[to] = sum = sum + bytes[from++] - 128 & 255;
  }
  return out;
}

/** Each row of a channel is the differences between its samples, a plane of bytes at a time. */
function unpackPxr24(
  channels: Channel[],
  packed: Uint8Array,
  area: Region,
  size: number,
): Uint8Array {
  const planes = inflated(packed, size), out = new Uint8Array(size), view = viewOf(out);
  const { width, height } = area;
  let from = 0, to = 0;
  for (let row = 0; row < height; row++) {
    for (const { type } of channels) {
      // A float has lost its lowest byte.
      const bytes = bytesPerSample(type), kept = type === "f32" ? 3 : bytes;
      for (let col = 0, sum = 0; col < width; col++, to += bytes) {
        for (let n = 0; n < kept; n++) {
          sum = sum + (planes[from + n * width + col] << 8 * (bytes - 1 - n)) | 0;
        }
        if (bytes === 2) view.setInt16(to, sum, true);
        else view.setInt32(to, sum, true);
      }
      from += kept * width;
    }
  }
  if (from !== planes.length) throw damaged("a chunk has the wrong size");
  return out;
}

export async function chooseCodec(
  source: Source,
  code: number,
  channels: Channel[],
): Promise<ExrCodec> {
  const name = COMPRESSIONS[code];
  switch (name) {
    case "none":
      return { rows: 1, unpack: (packed: Uint8Array): Uint8Array => packed };
    case "RLE":
      return { rows: 1, unpack: (packed, _, size) => undoDifferences(expandRuns(packed, size)) };
    case "ZIPS":
    case "ZIP":
      return {
        rows: name === "ZIP" ? 16 : 1,
        unpack: (packed, _, size) => undoDifferences(inflated(packed, size)),
      };
    case "PXR24":
      return {
        rows: 16,
        unpack: (packed, area, size) => unpackPxr24(channels, packed, area, size),
      };
    case "PIZ": {
      const { unpackPiz } = await import("./exr_piz.ts");
      const words = channels.map(({ type }: Channel): number => bytesPerSample(type) / 2);
      return { rows: 32, unpack: (packed, area) => unpackPiz(packed, area, words) };
    }
    default:
      throw new InputError(
        `an EXR with ${name ?? `type ${code}`} compression is not supported. Export it with ZIP ` +
          "compression, or convert it with OpenEXR's tool (package openexr):\n" +
          commandLine(["exrmaketiled", "-z", "zip", source.gdalPath, "converted.exr"]),
      );
  }
}
