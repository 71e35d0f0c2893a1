const UTF8 = new TextEncoder();

/** A growing run of bytes, reused from frame to frame. */
export class ByteWriter {
  bytes: Uint8Array = new Uint8Array(1 << 16);
  length: number = 0;

  /** Makes room for `count` more bytes, to be written straight into `bytes`. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(this.length + count, this.bytes.length * 2));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
  }

  text(text: string): void {
    this.reserve(text.length * 3);
    this.length += UTF8.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  /** A copy of what was written, after which the writer is empty. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }
}

/** For each byte: its three or fewer decimal digits, and then their count. */
const DIGITS = new Uint8Array(4 * 256);
for (let byte = 0; byte < 256; byte++) {
  DIGITS[4 * byte + 3] = UTF8.encodeInto(String(byte), DIGITS.subarray(4 * byte)).written;
}

/** Writes a whole number in decimal at `at`, and returns where it ends. It may write two bytes more. */
export function putNumber(bytes: Uint8Array, at: number, value: number): number {
  // Most are colours, whose lengths can't be foreseen, so they are written without a branch.
  if (value < 256) {
    bytes[at] = DIGITS[4 * value];
    bytes[at + 1] = DIGITS[4 * value + 1];
    bytes[at + 2] = DIGITS[4 * value + 2];
    return at + DIGITS[4 * value + 3];
  }
  let end = at + 3;
  for (let limit = 1000; value >= limit; limit *= 10) end++;
  for (let i = end - 1; i >= at; i--) {
    const rest = (value / 10) | 0;
    bytes[i] = 48 + value - rest * 10;
    value = rest;
  }
  return end;
}
