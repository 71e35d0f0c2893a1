import { legacyHookDecode } from "npm:@exodus/bytes@1.16.0/encoding-lite.js";

/** A file's text: UTF-8, or the UTF-16 that its byte-order mark names. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
