// Receives a drop's files into a folder.

import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../core/errors.ts";
import { type Drop, faultOf, USES } from "../drop.ts";

/** A file's own name, which leads to no other folder on any system. */
function isPlainName(name: unknown): boolean {
  return typeof name === "string" && /^(?!\.\.?$)[^/\\\0]+$/.test(name);
}

/** Throws an `InputError` for a drop that is past the limits, before any of it is read. */
export function dropOf(request: Request): Drop {
  const drop: Drop = JSON.parse(new URL(request.url).searchParams.get("drop") ?? "");
  const sound = (drop.use === undefined || USES.includes(drop.use)) &&
    drop.files.every(({ name, size }) => isPlainName(name) && Number.isInteger(size) && size >= 0);
  const fault = sound ? faultOf(drop) : "A file's name can't be used. Rename it.";
  if (fault) throw new InputError(fault);
  return drop;
}

/** Writes no more than the sizes that were declared, and returns the files' paths. */
export async function receive(
  request: Request,
  { files }: Drop,
  folder: string,
): Promise<string[]> {
  const reader = request.body?.getReader();
  let chunk: Uint8Array = new Uint8Array(0);
  async function* next(size: number): AsyncGenerator<Uint8Array> {
    for (let left = size; left > 0;) {
      if (chunk.length === 0) {
        const { value } = await reader?.read() ?? {};
        if (value === undefined) throw new InputError("A file was cut short on its way.");
        chunk = value;
      }
      const taken = chunk.subarray(0, left);
      chunk = chunk.subarray(taken.length);
      left -= taken.length;
      yield taken;
    }
  }
  const paths = files.map(({ name }) => join(folder, name));
  for (const [n, { size }] of files.entries()) {
    await pipeline(next(size), createWriteStream(paths[n], { flags: "wx" }));
  }
  return paths;
}
