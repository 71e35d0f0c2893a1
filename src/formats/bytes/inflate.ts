import { Readable, type Transform } from "node:stream";
import { InputError } from "../../core/errors.ts";
import { cutShort, damaged } from "./source.ts";

export const INFLATE_OPTIONS = { chunkSize: 1 << 18 } as const;

/** Turns a failure of `node:zlib` into a message about the file. */
export function explainZlib(error: unknown): InputError {
  if (error instanceof InputError) return error;
  const reason = error instanceof Error ? error.message : String(error);
  return reason.includes("unexpected end")
    ? cutShort("its compressed data stops early")
    : damaged(`its compressed data can't be unpacked (${reason})`);
}

/** Streams `input` through a decompressor of `node:zlib`, holding little of either at a time. */
export async function* inflate(
  input: Iterable<Uint8Array>,
  decompressor: Transform,
): AsyncGenerator<Uint8Array> {
  const feed = Readable.from(input, { objectMode: false });
  feed.on("error", (error: Error): unknown => decompressor.destroy(error));
  try {
    yield* feed.pipe(decompressor);
  } catch (error) {
    throw explainZlib(error);
  } finally {
    feed.destroy();
    decompressor.destroy();
  }
}
