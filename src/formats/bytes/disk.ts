import { Buffer } from "node:buffer";
import { shellFile } from "../../core/shell.ts";
import { isReadableFile, type OpenFile, openFile } from "../../platform/files.ts";
import { checkWholeBytes } from "./limits.ts";
import { baseName, checkRange, cutShort, memorySource, type Source } from "./source.ts";

/** A pipe can't be read twice, so it is held whole. */
async function drain(file: OpenFile): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of file.stream()) {
    checkWholeBytes(size += part.length);
    parts.push(part);
  }
  return Buffer.concat(parts);
}

/** Adds whatever it opens, now or for a sibling later, to `opened`. */
async function openSource(path: string, opened: OpenFile[]): Promise<Source> {
  const file = await openFile(path), { size } = file;
  opened.push(file);
  const name = baseName(path), folder = path.slice(0, path.length - name.length);
  async function sibling(wanted: string): Promise<Source | null> {
    const shouted = wanted.replace(/(\.aux)?\.\w+$/, (end: string): string => end.toUpperCase());
    const found = [folder + wanted, folder + shouted].find(isReadableFile);
    return found ? await openSource(found, opened) : null;
  }
  const names = { name, gdalPath: shellFile(path), sibling };
  if (size === null) return memorySource(await drain(file), names);
  return {
    ...names,
    size,
    read(offset: number, length: number): Uint8Array {
      checkRange(size, offset, length);
      const bytes = new Uint8Array(length);
      for (let filled = 0; filled < length;) {
        const count = file.readInto(bytes.subarray(filled), offset + filled);
        if (count === 0) throw cutShort("it shrank while it was being read");
        filled += count;
      }
      return bytes;
    },
  };
}

/** Keeps the file at `path`, and the siblings asked of it, open while `use` runs. */
export async function withFile<T>(path: string, use: (source: Source) => Promise<T>): Promise<T> {
  const opened: OpenFile[] = [];
  try {
    return await use(await openSource(path, opened));
  } finally {
    for (const file of opened) file.close();
  }
}
