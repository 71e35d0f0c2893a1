// Plain data, such as a world's source, as one stream of bytes: the length of a JSON outline, the
// outline, and then each typed array that the outline names, in order.

import { sharedBytes, sharedFloats } from "../core/memory.ts";
import type { WorldSource } from "../terrain/source.ts";

const CHUNK_BYTES = 1 << 20;

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function partsOf(source: object): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  function outline(this: Record<string, unknown>, name: string, value: unknown): unknown {
    // `value` has been through any toJSON, which a Buffer has.
    const array = this[name];
    if (!ArrayBuffer.isView(array)) return value;
    arrays.push(bytesOf(array));
    return array instanceof Float32Array ? { $floats: array.length } : { $bytes: array.byteLength };
  }
  const json = new TextEncoder().encode(JSON.stringify(source, outline));
  return [bytesOf(Uint32Array.of(json.length)), json, ...arrays];
}

export function packSource(source: WorldSource): ReadableStream<Uint8Array> {
  function* chunks(): Generator<Uint8Array> {
    for (const part of partsOf(source)) {
      // Copied, because shared memory can't be written to a socket.
      for (let at = 0; at < part.length; at += CHUNK_BYTES) {
        yield part.slice(at, at + CHUNK_BYTES);
      }
    }
  }
  return ReadableStream.from(chunks());
}

/** Reads the arrays straight into memory that workers can share. */
export async function unpackSource<Source = WorldSource>(
  stream: ReadableStream<Uint8Array>,
  onProgress: (share: number) => void = () => {},
): Promise<Source> {
  const reader = stream.getReader();
  let chunk: Uint8Array = new Uint8Array(0);
  let total = 0, done = 0;
  const fill = async <Target extends ArrayBufferView>(target: Target): Promise<Target> => {
    const bytes = bytesOf(target);
    for (let at = 0; at < bytes.length;) {
      if (chunk.length === 0) {
        const { value } = await reader.read();
        if (value === undefined) {
          throw new Error("The map was cut short.");
        }
        chunk = value;
      }
      const taken = chunk.subarray(0, bytes.length - at);
      bytes.set(taken, at);
      at += taken.length;
      chunk = chunk.subarray(taken.length);
      if (total > 0) onProgress((done += taken.length) / total);
    }
    return target;
  };

  const [jsonLength] = await fill(new Uint32Array(1));
  const json = new TextDecoder().decode(await fill(new Uint8Array(jsonLength)));
  const arrays: ArrayBufferView[] = [];
  const source = JSON.parse(json, (_name, value) => {
    const floats = value?.$floats, bytes = value?.$bytes;
    if (floats === undefined && bytes === undefined) return value;
    arrays.push(floats === undefined ? sharedBytes(bytes) : sharedFloats(floats));
    return arrays.at(-1);
  });
  total = arrays.reduce((sum, array) => sum + array.byteLength, 0);
  for (const array of arrays) await fill(array);
  await reader.read();
  return source;
}
