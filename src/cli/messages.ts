// What the program says on stderr.

import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";

let silent = false;

/** For a terminal that has stopped reading, where any write would block for good. */
export function silence(): void {
  silent = true;
}

/** Writes text as it is. After a hang-up nobody listens, and that is no failure. */
export function writeStderr(text: string): void {
  if (silent) return;
  const bytes = new TextEncoder().encode(text);
  try {
    for (let done = 0; done < bytes.length;) done += Deno.stderr.writeSync(bytes.subarray(done));
  } catch {
    return;
  }
}

export function say(line: string): void {
  writeStderr(printable(line) + "\n");
}

/** The system's reason for a failed file operation, without its number and the call's name. */
export function reasonOf(error: unknown): string {
  if (error instanceof Deno.errors.NotCapable) {
    return error.message.includes("all access")
      ? "Deno opens that only with `deno run -A main.ts`; use a file or a pipe"
      : `${error.message.replace(/, run again.*/s, "")}; start with \`deno task start\``;
  }
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/ \(os error \d+\).*/s, "").split("\n")[0];
}

/** One or two lines, and never a stack trace. */
export function reportFailure(error: unknown): void {
  const expected = error instanceof InputError || error instanceof Deno.errors.NotCapable;
  const message = error instanceof InputError ? error.message : reasonOf(error);
  const [first, ...rest] = message.trimEnd().split("\n");
  say(`ridgewalk: ${expected ? "" : "failed: "}${first}`);
  if (rest.length > 0) say(rest.join("\n"));
}
