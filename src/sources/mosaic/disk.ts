import { closeSync, openSync, readSync, statSync } from "node:fs";
import { InputError } from "../../core/errors.ts";
import { shellFile } from "../../core/shell.ts";
import { baseName, checkRange, cutShort, type Source } from "../../formats/bytes/source.ts";
import { reasonOf } from "../../platform/errors.ts";
import { namesIn } from "../listing.ts";

/** A read takes in at least this much, and more once a file is seen to be read in order. */
const LEAST_READ = 8 << 10, READ_AHEAD = 256 << 10;

function explained<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`it can't be read: ${reasonOf(error)}.`);
  }
}

function readAt(path: string, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length), fd = openSync(path, "r");
  try {
    for (let filled = 0; filled < length;) {
      const count = readSync(fd, bytes, filled, length - filled, offset + filled);
      if (count === 0) throw cutShort("it shrank while it was being read");
      filled += count;
    }
    return bytes;
  } finally {
    closeSync(fd);
  }
}

/** Reads any number of files while keeping none open, so that their sources need no closing. */
export class Disk {
  /** Each folder's names, by their lower case. Asking for every possible sidecar takes far longer. */
  readonly #folders: Map<string, Map<string, string>> = new Map();
  #last: { path: string; offset: number; bytes: Uint8Array } | null = null;

  source(path: string): Source {
    const { size } = explained(() => statSync(path));
    const name = baseName(path), folder = path.slice(0, -name.length);
    return {
      name,
      gdalPath: shellFile(path),
      size,
      read: (offset: number, length: number): Uint8Array => this.#read(path, size, offset, length),
      sibling: (wanted: string): Promise<Source | null> => {
        const found = this.#namesIn(folder).get(wanted.toLowerCase());
        return Promise.resolve(found ? this.source(folder + found) : null);
      },
    };
  }

  #namesIn(folder: string): Map<string, string> {
    if (!this.#folders.has(folder)) {
      this.#folders.set(folder, new Map(namesIn(folder).map((name) => [name.toLowerCase(), name])));
    }
    return this.#folders.get(folder)!;
  }

  #read(path: string, size: number, offset: number, length: number): Uint8Array {
    checkRange(size, offset, length);
    const last = this.#last, from = last?.path === path ? offset - last.offset : -1;
    if (from >= 0 && from + length <= last!.bytes.length) {
      return last!.bytes.slice(from, from + length);
    }
    const inOrder = from >= 0 && from <= last!.bytes.length;
    const wanted = Math.min(Math.max(length, inOrder ? READ_AHEAD : LEAST_READ), size - offset);
    const bytes = explained(() => readAt(path, offset, wanted));
    if (length >= READ_AHEAD) return bytes;
    this.#last = { path, offset, bytes };
    return bytes.slice(0, length);
  }
}
