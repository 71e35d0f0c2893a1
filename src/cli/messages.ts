// What the program says on stderr.

import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { isRefusal, reasonOf } from "../platform/errors.ts";
import { writeNow } from "../platform/process/console.ts";

let silent = false;

/** For a terminal that has stopped reading, where any write would block for good. */
export function silence(): void {
  silent = true;
}

/** Writes text as it is. After a hang-up nobody listens, and that is no failure. */
export function writeStderr(text: string): void {
  if (silent) return;
  try {
    writeNow("stderr", text);
  } catch {
    return;
  }
}

export function say(line: string): void {
  writeStderr(printable(line) + "\n");
}

/** One or two lines, and never a stack trace. */
export function reportFailure(error: unknown): void {
  const expected = error instanceof InputError || isRefusal(error);
  const message = error instanceof InputError ? error.message : reasonOf(error);
  const [first, ...rest] = message.trimEnd().split("\n");
  say(`ridgewalk: ${expected ? "" : "failed: "}${first}`);
  if (rest.length > 0) say(rest.join("\n"));
}
