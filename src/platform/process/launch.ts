// How the program was started.

import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { readEnv } from "../permissions.ts";

/**
 * `deno task` moves to the project's folder and leaves the user's in INIT_CWD. Under anybody else's
 * task or npm script that variable is set too, but then their folder is the right one, so our start
 * task sets a variable of its own.
 */
export function enterUsersFolder(): void {
  const folder = readEnv("RIDGEWALK_TASK") !== undefined && readEnv("INIT_CWD");
  if (folder) Deno.chdir(folder);
}

/** Installed, its script is called ridgewalk. */
function isInstalled(): boolean {
  return basename(fileURLToPath(Deno.mainModule)).startsWith("ridgewalk");
}

/**
 * Whether Deno is known to run with --quiet. Without that, it erases the screen from the cursor down
 * whenever a worker has loaded, to clear a progress bar.
 */
export function isDenoQuiet(): boolean {
  return isInstalled() || readEnv("RIDGEWALK_TASK") !== undefined;
}

/** The program's name in a command that is printed. */
export function programWords(): string[] {
  return isInstalled() ? ["ridgewalk"] : ["deno", "run", "-A", fileURLToPath(Deno.mainModule)];
}
