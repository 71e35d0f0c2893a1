// Reads files, through built-ins that Deno and Node share.
import { closeSync, createReadStream, fstatSync, open, readSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { InputError } from "../core/errors.ts";
import { isGranted } from "./permissions.ts";

/** A file that is open for reading. */
export interface OpenFile {
  /** Its length in bytes; null for a pipe or a device, which can only be streamed. */
  readonly size: number | null;
  /** Copies bytes from `offset` into `target`, and returns how many there were. */
  readInto(target: Uint8Array, offset: number): number;
  /** Every byte, in order. */
  stream(): AsyncIterable<Uint8Array>;
  close(): void;
}

function explain(error: unknown): InputError {
  const { code, message } = error as { code?: string; message: string };
  if (code === "ENOENT" || code === "ENOTDIR") {
    return new InputError("no such file. Check the name and the folder.");
  }
  if (code === "EACCES") return new InputError("permission denied. Make the file readable.");
  if (code === "EISDIR") return new InputError("this is a folder. Name a file in it.");
  return new InputError(`it can't be opened: ${message}`);
}

/** Throws an `InputError` that gives the cause, for the caller to put the file's name before. */
export async function openFile(path: string): Promise<OpenFile> {
  const fd = await promisify(open)(path, "r").catch((error: unknown): never => {
    throw explain(error);
  });
  const status = fstatSync(fd);
  if (status.isDirectory()) {
    closeSync(fd);
    throw explain({ code: "EISDIR" });
  }
  return {
    size: status.isFile() ? status.size : null,
    readInto: (target: Uint8Array, offset: number): number =>
      readSync(fd, target, 0, target.length, offset),
    stream: (): AsyncIterable<Uint8Array> => createReadStream("", { fd, autoClose: false }),
    close: (): void => closeSync(fd),
  };
}

/** Fails as `openFile` does. */
export async function readWholeFile(path: string): Promise<Uint8Array> {
  const file = await openFile(path);
  try {
    return await buffer(file.stream());
  } finally {
    file.close();
  }
}

/** Whether `path` is a plain file that may be read. It never asks for a permission. */
export function isReadableFile(path: string): boolean {
  try {
    return isGranted({ name: "read", path }) &&
      statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}
