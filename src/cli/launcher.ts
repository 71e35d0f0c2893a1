// How the program was started: by `deno task start`, by `deno run`, or as an installed command.

import { fileURLToPath } from "node:url";

/** Set by our own task and by the installed command. */
function launcher(): string | undefined {
  const variable = "RIDGEWALK_LAUNCHER";
  const { state } = Deno.permissions.querySync({ name: "env", variable });
  return state === "granted" ? Deno.env.get(variable) : undefined;
}

/**
 * `deno task` moves to the project's folder and leaves the user's in INIT_CWD. Under anybody else's
 * task or npm script that variable is set too, but then their folder is the right one.
 */
export function enterUsersFolder(): void {
  const folder = launcher() === "task" ? Deno.env.get("INIT_CWD") : undefined;
  if (folder) Deno.chdir(folder);
}

/** The words that start the program again from where the user stands. */
export function launchWords(): string[] {
  const main = fileURLToPath(Deno.mainModule);
  return launcher() === "task" ? ["deno", "task", "start"] : ["deno", "run", "-A", main];
}
