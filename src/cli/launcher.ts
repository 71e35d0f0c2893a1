// How the program was started: by `deno task start`, by `deno run`, or as an installed command.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readEnv } from "../platform/permissions.ts";

/** Our start task sets this variable. */
function isOwnTask(): boolean {
  return readEnv("RIDGEWALK_TASK") !== undefined;
}

/**
 * `deno task` moves to the project's folder and leaves the user's in INIT_CWD. Under anybody else's
 * task or npm script that variable is set too, but then their folder is the right one.
 */
export function enterUsersFolder(): void {
  const folder = isOwnTask() && Deno.env.get("INIT_CWD");
  if (folder) Deno.chdir(folder);
}

/** The folders on the PATH that hold a program. */
export function homesOf(program: string): string[] {
  const names = Deno.build.os === "windows" ? [`${program}.exe`, `${program}.cmd`] : [program];
  return (Deno.env.get("PATH") ?? "").split(delimiter).filter((folder: string): boolean =>
    names.some((name: string): boolean => existsSync(join(folder, name)))
  );
}

/** What the user types to start a program, which npx may have put on the PATH for this run only. */
function commandFor(program: string, throughNpx: string[]): string[] | null {
  const homes = homesOf(program);
  if (homes.some((folder: string): boolean => !folder.includes("node_modules"))) return [program];
  return homes.length > 0 ? ["npx", ...throughNpx] : null;
}

/** The words that start the program again from where the user stands. */
export function launchWords(): string[] {
  const deno = commandFor("deno", ["-y", `deno@${Deno.version.deno}`]) ?? ["deno"];
  const root = fileURLToPath(new URL("../..", import.meta.url));
  if (isOwnTask() && join(Deno.cwd(), "/").startsWith(root)) return [...deno, "task", "start"];
  return commandFor("ridgewalk", ["--no-install", "ridgewalk"]) ??
    [...deno, "run", "-A", fileURLToPath(Deno.mainModule)];
}
