// The terminal that this process runs in. After a hang-up, every call on it throws.

import process from "node:process";
import { readEnv } from "../permissions.ts";
import { IS_DENO } from "../runtime.ts";
import { SYSTEM } from "../system.ts";

export function isTerminal(stream: "stdin" | "stdout" | "stderr"): boolean {
  return IS_DENO ? Deno[stream].isTerminal() : process[stream].isTTY === true;
}

/** The size in cells; 80 × 24 where nobody has set one. */
export function consoleSize(): { columns: number; rows: number } {
  const { columns, rows } = IS_DENO ? Deno.consoleSize() : process.stdout;
  return { columns: columns || 80, rows: rows || 24 };
}

/** Resolves to how many of the bytes were taken. */
export function writeStdout(bytes: Uint8Array): Promise<number> {
  if (IS_DENO) return Deno.stdout.write(bytes);
  return new Promise((resolve, reject) => {
    process.stdout.write(bytes, (error) => error ? reject(error) : resolve(bytes.length));
  });
}

/** For a process that is exiting. It blocks for as long as nobody reads. */
export function writeNow(stream: "stdout" | "stderr", text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let done = 0; done < bytes.length;) done += Deno[stream].writeSync(bytes.subarray(done));
}

/** The setting that says the terminal's text is not UTF-8, as in `LANG=C`; null if none does. */
export function nonUtf8Locale(env: typeof readEnv = readEnv): string | null {
  const name = ["LC_ALL", "LC_CTYPE", "LANG"].find((name) => env(name));
  // Windows's console takes UTF-8 whatever these say. Without them, as in most containers, the
  // terminal is far more likely to take it than not.
  if (SYSTEM === "windows" || name === undefined) return null;
  return /^(C|POSIX)$|\.(?!utf-?8)/i.test(env(name)!) ? `${name}=${env(name)}` : null;
}

export interface Keyboard {
  setRaw(raw: boolean): void;
  /** The next bytes, in UTF-8, or null after a hang-up. */
  read(): Promise<Uint8Array | null>;
  /** Ends a read that is still waiting, which would keep the process alive. */
  close(): void;
}

/** It reads only when asked, so that what is typed after Ctrl-Z goes to the shell. */
function unixKeyboard(): Keyboard {
  const buffer = new Uint8Array(4096);
  return {
    setRaw: (raw) => Deno.stdin.setRaw(raw),
    async read(): Promise<Uint8Array | null> {
      const count = await Deno.stdin.read(buffer).catch(() => null);
      return count === null ? null : buffer.subarray(0, count);
    },
    close: () => Deno.stdin.close(),
  };
}

/**
 * `Deno.stdin` reads Windows's console as a file, which is in the console's code page and ends at
 * Ctrl-Z. Node's stream reads its key events instead.
 */
function windowsKeyboard(): Keyboard {
  const { stdin } = process, chunks = stdin[Symbol.asyncIterator]();
  return {
    setRaw: (raw) => void stdin.setRawMode(raw),
    read: () => chunks.next().then(({ value }) => value ?? null, () => null),
    close: () => void stdin.pause(),
  };
}

export function openKeyboard(): Keyboard {
  return SYSTEM === "windows" ? windowsKeyboard() : unixKeyboard();
}
