// Which operating system this is. What depends on it takes it as a parameter, so that tests can
// give it the systems that they can't run on.

import { shellLine } from "../core/shell.ts";

/** "linux" stands for the BSDs too. */
export type System = "linux" | "macos" | "windows";

export const SYSTEM: System = Deno.build.os === "windows"
  ? "windows"
  : Deno.build.os === "darwin"
  ? "macos"
  : "linux";

/** A command for the user to paste into this system's shell. */
export function commandLine(words: readonly string[], system: System = SYSTEM): string {
  return shellLine(words, system === "windows" ? "windows" : "posix");
}
