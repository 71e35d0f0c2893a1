import { InputError } from "../../core/errors.ts";
import { checkWholeBytes } from "./limits.ts";

/** A file's bytes, on disk or unpacked from an archive. */
export interface Source {
  /** The file's own name, without folders. */
  readonly name: string;
  /** What GDAL's programs would call it. */
  readonly gdalPath: string;
  readonly size: number;
  /** Exactly these bytes, which the caller may change; throws if the file ends before them. */
  read(offset: number, length: number): Uint8Array;
  /** The text of the file of the same name with another extension, such as "prj", if it exists. */
  sidecar(extension: string): Promise<string | null>;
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
  return String.fromCharCode(...bytes);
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
  return `${path.replace(/(\.[^./\\]*)?(\.gz)?$/i, "")}.${extension}`;
}

export function memorySource(bytes: Uint8Array, names: Omit<Source, "size" | "read">): Source {
  return {
    ...names,
    size: bytes.length,
    read(offset: number, length: number): Uint8Array {
      checkRange(bytes.length, offset, length);
      return bytes.slice(offset, offset + length);
    },
  };
}

async function readSidecar(path: string, extension: string): Promise<string | null> {
  for (const spelling of [extension, extension.toUpperCase()]) {
    const bytes = await Deno.readFile(withExtension(path, spelling)).catch((): null => null);
    if (bytes) return new TextDecoder().decode(bytes);
  }
  return null;
}

/** A pipe can't be read twice, so it is held whole. */
async function drain(file: Deno.FsFile): Promise<Uint8Array> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  const buffer = new Uint8Array(PIECE_BYTES);
  for (let size = 0, count; (count = await file.read(buffer)) !== null;) {
    checkWholeBytes(size += count);
    parts.push(buffer.slice(0, count));
  }
  return new Blob(parts).bytes();
}

function explain(error: unknown): unknown {
  if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) {
    return new InputError("no such file. Check the name and the folder.");
  }
  if (error instanceof Deno.errors.PermissionDenied) {
    return new InputError("permission denied. Make the file readable.");
  }
  return error instanceof Error ? new InputError(`it can't be opened: ${error.message}`) : error;
}

/** Keeps the file at `path` open while `use` runs. */
export async function withFile<T>(path: string, use: (source: Source) => Promise<T>): Promise<T> {
  const file = await Deno.open(path).catch((error: unknown): never => {
    throw explain(error);
  });
  try {
    const { isDirectory, isFile, size } = file.statSync();
    if (isDirectory) throw new InputError("this is a folder. Name a file in it.");
    const names = {
      name: baseName(path),
      gdalPath: path.startsWith("-") ? `./${path}` : path,
      sidecar: (extension: string): Promise<string | null> => readSidecar(path, extension),
    };
    if (!isFile) return await use(memorySource(await drain(file), names));
    return await use({
      ...names,
      size,
      read(offset: number, length: number): Uint8Array {
        checkRange(size, offset, length);
        const bytes = new Uint8Array(length);
        file.seekSync(offset, Deno.SeekMode.Start);
        for (let filled = 0; filled < length;) {
          const count = file.readSync(bytes.subarray(filled));
          if (!count) throw cutShort("it shrank while it was being read");
          filled += count;
        }
        return bytes;
      },
    });
  } finally {
    file.close();
  }
}
