import { legacyHookDecode } from "npm:@exodus/bytes@1.16.0/encoding-lite.js";
import { checkWholeBytes } from "./limits.ts";
import { memorySource, type Source } from "./source.ts";

/**
 * A file's text: UTF-8, or the UTF-16 that its byte-order mark names, or else the encoding that it
 * has `declared`. The mark is dropped.
 */
export function decodeText(bytes: Uint8Array, declared: string = "utf-8"): string {
  return legacyHookDecode(bytes, declared);
}

/** A text file as UTF-8, which is what the readers of numbers stream. */
export function asUtf8(source: Source): Source {
  // The bytes, the string and the new bytes are all held at once.
  checkWholeBytes(3 * source.size);
  return memorySource(new TextEncoder().encode(decodeText(source.read(0, source.size))), source);
}
