import { Buffer } from "node:buffer";
import type { Samples } from "./raster.ts";
import { damaged } from "./source.ts";

/** Unsigned, signed or floating-point, and the bits it takes. */
export type SampleType = keyof typeof ARRAYS;

const ARRAYS = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
  // Node 20, which reads reference images, has none.
  f16: globalThis.Float16Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

export function isSampleType(name: string): name is SampleType {
  return name in ARRAYS;
}

export function bytesPerSample(type: SampleType): number {
  return ARRAYS[type].BYTES_PER_ELEMENT;
}

/** Reverses the byte order of each `size`-byte sample, in place. */
export function swapBytes(bytes: Uint8Array, size: number): void {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (size === 2) buffer.swap16();
  else if (size === 4) buffer.swap32();
  else if (size === 8) buffer.swap64();
}

/** The samples in `bytes`, which must be aligned and may be overwritten. */
export function toSamples(bytes: Uint8Array, type: SampleType, bigEndian: boolean): Samples {
  const size = bytesPerSample(type);
  if (bigEndian) swapBytes(bytes, size);
  const array = new ARRAYS[type](
    bytes.buffer as ArrayBuffer,
    bytes.byteOffset,
    bytes.length / size,
  );
  if (type === "f16") return new Float32Array(array as Float16Array);
  if (array instanceof BigInt64Array || array instanceof BigUint64Array) {
    return Float64Array.from<bigint>(array, Number);
  }
  return array as Samples;
}

/** Unpacks rows of `bits`-bit samples, highest bit first; each row starts on a byte. */
export function unpackBits(bytes: Uint8Array, bits: number, perRow: number): Samples {
  const rowBytes = Math.ceil(perRow * bits / 8);
  const rows = Math.floor(bytes.length / rowBytes);
  const samples = bits <= 8 ? new Uint8Array(rows * perRow) : new Uint32Array(rows * perRow);
  const mask = (1 << bits) - 1;
  for (let row = 0, to = 0; row < rows; row++) {
    for (let n = 0, from = row * rowBytes, held = 0, pool = 0; n < perRow; n++) {
      for (; held < bits; held += 8) pool = pool << 8 | bytes[from++];
      held -= bits;
      samples[to++] = pool >>> held & mask;
    }
  }
  return samples;
}

/** Looks indices up in a palette of four bytes a colour. */
export function applyPalette(indices: Samples, palette: Uint8Array): Uint8Array {
  const colours = new Uint32Array(palette.buffer, palette.byteOffset, palette.length / 4);
  const pixels = new Uint32Array(indices.length);
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >= colours.length) throw damaged("a pixel's colour is not in its palette");
    pixels[i] = colours[indices[i]];
  }
  return new Uint8Array(pixels.buffer);
}
