const UTF8 = new TextEncoder();

/** A growing run of bytes, reused from frame to frame. */
export class ByteWriter {
  bytes: Uint8Array = new Uint8Array(1 << 16);
  /** The same memory, for writing four bytes at once. */
  words: DataView = new DataView(this.bytes.buffer);
  length: number = 0;

  /** Makes room for `count` more bytes, to be written straight into `bytes` or `words`. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(this.length + count, this.bytes.length * 2));
    larger.set(this.bytes.subarray(0, this.length));
    this.bytes = larger;
    this.words = new DataView(larger.buffer);
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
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

/** Writes a whole number in decimal at `at`, and returns where it ends. */
export function putNumber(bytes: Uint8Array, at: number, value: number): number {
  let end = at + 1;
  for (let limit = 10; value >= limit; limit *= 10) end++;
  for (let i = end - 1; i >= at; i--) {
    const rest = (value / 10) | 0;
    bytes[i] = 48 + value - rest * 10;
    value = rest;
  }
  return end;
}
