import { InputError } from "../../core/errors.ts";

/** A file's bytes, on disk or unpacked from an archive. */
export interface Source {
  /** The file's own name, without folders. */
  readonly name: string;
  /** What GDAL's programs would call it. */
  readonly gdalPath: string;
  readonly size: number;
  /** Exactly these bytes, which the caller may change; throws if the file ends before them. */
  read(offset: number, length: number): Uint8Array;
  /** The file of this name in the same folder, if there is one. It lasts as long as this does. */
  sibling(name: string): Promise<Source | null>;
}

const PIECE_BYTES = 1 << 20;

export function cutShort(detail: string): InputError {
  return new InputError(`the file is cut short: ${detail}. Copy or export it again.`);
}

export function damaged(detail: string): InputError {
  return new InputError(`the file is damaged: ${detail}. Copy or export it again.`);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** One character a byte, for signatures and headers. */
export function latin(bytes: Uint8Array): string {
  return Reflect.apply(String.fromCharCode, null, bytes);
}

/** The first `length` bytes, or all there are. */
export function head(source: Source, length: number): Uint8Array {
  return source.read(0, Math.min(length, source.size));
}

/** The bytes from `start` up to `end`, a megabyte at a time. */
export function* pieces(
  source: Source,
  start: number = 0,
  end: number = source.size,
): Generator<Uint8Array> {
  for (let at = start; at < end; at += PIECE_BYTES) {
    yield source.read(at, Math.min(PIECE_BYTES, end - at));
  }
}

export function checkRange(size: number, offset: number, length: number): void {
  if (!(offset >= 0 && length >= 0 && offset + length <= size)) {
    throw cutShort(`it has ${size} bytes and needs at least ${offset + length}`);
  }
}

export function baseName(path: string): string {
  return path.replace(/^.*[\\/]/s, "");
}

export function withExtension(path: string, extension: string): string {
  return `${path.replace(/\.[^./\\]*$/, "")}.${extension}`;
}

export function memorySource(bytes: Uint8Array, names: Omit<Source, "size" | "read">): Source {
  return {
    ...names,
    size: bytes.length,
    read(offset: number, length: number): Uint8Array {
      checkRange(bytes.length, offset, length);
      return new Uint8Array(bytes.subarray(offset, offset + length));
    },
  };
}
