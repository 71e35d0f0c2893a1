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

/** The program's name in a command that is printed. Installed, its script is called ridgewalk. */
export function programWords(): string[] {
  const script = fileURLToPath(Deno.mainModule);
  return basename(script).startsWith("ridgewalk") ? ["ridgewalk"] : ["deno", "run", "-A", script];
}
