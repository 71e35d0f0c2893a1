import { fileURLToPath } from "node:url";
import { InputError } from "../core/errors.ts";
import { isGranted } from "../platform/permissions.ts";
import type { Invocation } from "./arguments.ts";
import { homesOf } from "./launcher.ts";

/** The programs that exploring may start. */
async function programsFor({ options }: Invocation): Promise<readonly string[]> {
  if (!options.window) return ["kill", ...(await import("../audio/player.ts")).PLAYERS];
  return options.noOpen ? [] : (await import("../window/server/browser.ts")).BROWSERS;
}

function ask(need: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.requestSync(need).state === "granted";
}

/**
 * Under a plain `deno run`, asks now for all that the command needs: a prompt can't be answered in
 * raw mode, and asking file by file is tiresome.
 */
async function askForPermissions(invocation: Invocation): Promise<void> {
  // A request that can't prompt counts as refused, and takes narrower grants with it.
  if (!Deno.stdin.isTerminal() || !Deno.stderr.isTerminal()) return;
  const { command, options } = invocation;
  const canSearch = ask({ name: "read" }) && ask({ name: "env" });
  if (command !== "info") ask({ name: "write" });
  if (options.window) ask({ name: "net", host: "127.0.0.1" });
  if (command !== "explore" || !canSearch) return;
  for (const program of await programsFor(invocation)) {
    if (homesOf(program).length > 0) ask({ name: "run", command: program });
  }
}

/** Without its own files no worker could start. Anything else that is refused fails where it is used. */
export async function obtainPermissions(invocation: Invocation): Promise<void> {
  await askForPermissions(invocation);
  const path = fileURLToPath(new URL("..", import.meta.url));
  if (!isGranted({ name: "read", path }) && invocation.command !== "info") {
    throw new InputError("Deno gave no permission to read files; start with `deno task start`");
  }
}
