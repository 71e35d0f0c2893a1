// Where results go: stdout, a device or a pipe as they come; a file whole or not at all.

import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { reasonOf } from "./errors.ts";

/** The reader has all that it wants, as after `| head`. That ends the program quietly. */
export class ClosedPipe extends Error {}

export interface OutputFile {
  write(bytes: Uint8Array): Promise<void>;
  /** Makes a file appear under its name. One that is never finished is removed at exit. */
  finish(): Promise<void>;
}

const STDOUT_NAMES = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
const unfinished = new Set<string>();

/** Removes a file now or, while Windows won't because it is open, at exit. */
export function discard(draft: string): void {
  try {
    Deno.removeSync(draft);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) return;
  }
  unfinished.delete(draft);
}

function discardUnfinished(): void {
  unfinished.forEach(discard);
}

/** Returns the path of a temporary file, which lasts until it is discarded or the program exits. */
export function writeTemporary(suffix: string, bytes: Uint8Array): string {
  const path = Deno.makeTempFileSync({ prefix: "ridgewalk-", suffix });
  addEventListener("unload", discardUnfinished);
  unfinished.add(path);
  Deno.writeFileSync(path, bytes);
  return path;
}

/** Writes a file in one step, unless the name is taken. Returns whether it did. */
export function writeIfNew(path: string, bytes: Uint8Array): boolean {
  try {
    Deno.writeFileSync(path, bytes, { createNew: true });
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    discard(path);
    throw new InputError(`can't write ${printable(path)} in this folder: ${reasonOf(error)}`);
  }
}

export function isStdout(path: string): boolean {
  return STDOUT_NAMES.includes(path);
}

/** Whether the name is of a file that the shell has opened, which is added to and not replaced. */
export function isDescriptor(path: string): boolean {
  return /^\/dev\/(fd\/|stderr$)/.test(path);
}

function failure(path: string, error: unknown): Error {
  if (error instanceof Deno.errors.BrokenPipe) return new ClosedPipe();
  const name = isStdout(path) ? "to stdout" : printable(path);
  const reason = reasonOf(error);
  const way = /space|quota|too large/i.test(reason)
    ? "; make room, or write somewhere else"
    : error instanceof Deno.errors.NotCapable
    ? ""
    : "; choose another name or folder";
  return new InputError(`can't write ${name}: ${reason}${way}`);
}

async function writeAll(file: Pick<Deno.FsFile, "write">, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) done += await file.write(bytes.subarray(done));
}

function statOrNull(path: string, stat: typeof Deno.statSync): Deno.FileInfo | null {
  try {
    return stat(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return null;
    throw error;
  }
}

/** Where a chain of symbolic links ends, whether or not a file is there yet. */
function followLinks(path: string): string {
  if (!statOrNull(path, Deno.lstatSync)?.isSymlink) return path;
  return followLinks(resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path)));
}

/** Writes a hidden draft beside the file, and renames it when it is complete. */
function openDraft(path: string, mode: number | null): OutputFile {
  const target = followLinks(path);
  const tag = crypto.randomUUID().slice(0, 8);
  const draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${tag}.part`);
  Deno.mkdirSync(dirname(target), { recursive: true });
  addEventListener("unload", discardUnfinished);
  const file = Deno.openSync(draft, {
    write: true,
    createNew: true,
    mode: (mode ?? 0o666) & 0o777,
  });
  unfinished.add(draft);
  const abandon = (error: unknown): never => {
    discard(draft);
    throw error;
  };
  return {
    write: (bytes: Uint8Array): Promise<void> =>
      writeAll(file, bytes).catch((error: unknown): never => {
        file.close();
        return abandon(error);
      }),
    async finish(): Promise<void> {
      file.close();
      await Deno.rename(draft, target).catch(abandon);
      unfinished.delete(draft);
    },
  };
}

async function open(path: string): Promise<OutputFile> {
  if (isStdout(path)) {
    return {
      write: (bytes: Uint8Array): Promise<void> => writeAll(Deno.stdout, bytes),
      finish: (): Promise<void> => Promise.resolve(),
    };
  }
  const found = statOrNull(path, Deno.statSync);
  if (found?.isDirectory || path.endsWith("/")) throw new Error("it is a folder");
  // Renaming would replace a device or a FIFO, and can't reach a descriptor's file.
  const direct = found !== null && (!found.isFile || isDescriptor(path));
  // Opening for writing is the one sure test that a file's owner lets it be replaced.
  const file = found && await Deno.open(path, { write: true, append: direct && found.isFile });
  if (!file || !direct) {
    file?.close();
    return openDraft(path, found?.mode ?? null);
  }
  return {
    write: (bytes: Uint8Array): Promise<void> => writeAll(file, bytes),
    finish: (): Promise<void> => Promise.resolve(file.close()),
  };
}

/** Makes any folders that are missing. Every failure is an InputError or a ClosedPipe. */
export async function openOutput(path: string): Promise<OutputFile> {
  const explain = (error: unknown): never => {
    throw failure(path, error);
  };
  const output = await open(path).catch(explain);
  return {
    write: (bytes: Uint8Array): Promise<void> => output.write(bytes).catch(explain),
    finish: (): Promise<void> => output.finish().catch(explain),
  };
}

async function writeWhole(path: string, bytes: Uint8Array): Promise<void> {
  const output = await openOutput(path);
  await output.write(bytes);
  await output.finish();
}

/** Prints a result on stdout, ending its line. */
export function print(text: string): Promise<void> {
  return writeWhole("-", new TextEncoder().encode(text.endsWith("\n") ? text : text + "\n"));
}
