// Which operating system this is. What depends on it takes it as a parameter, so that tests can
// give it the systems that they can't run on.

import process from "node:process";
import { shellLine } from "../core/shell.ts";
import { IS_DENO } from "./runtime.ts";

/** "linux" stands for the BSDs too. */
export type System = "linux" | "macos" | "windows";

const SYSTEMS: Readonly<Record<string, System>> = {
  windows: "windows",
  win32: "windows",
  darwin: "macos",
};

export const SYSTEM: System = SYSTEMS[IS_DENO ? Deno.build.os : process.platform] ?? "linux";

/** A command for the user to paste into this system's shell. */
export function commandLine(words: readonly string[], system: System = SYSTEM): string {
  return shellLine(words, system === "windows" ? "windows" : "posix");
}
