import { fileURLToPath } from "node:url";
import { InputError } from "../core/errors.ts";
import { isGranted } from "../platform/permissions.ts";
import { isInstalled, type ProgramName, PROGRAMS } from "../platform/programs/programs.ts";
import type { Invocation } from "./arguments.ts";

/** The programs that a command is likely to start. */
function programsFor({ command, options }: Invocation): readonly ProgramName[] {
  const film = options.format === "mp4" || /\.mp4$/i.test(options.output ?? "");
  if (command !== "explore") return film ? PROGRAMS.video : [];
  if (!options.window) {
    return [...PROGRAMS.jobControl, ...PROGRAMS.sound, ...options.watch ? PROGRAMS.lastWords : []];
  }
  return !options.open ? [] : [...PROGRAMS.chromium, ...PROGRAMS.opener];
}

function ask(need: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.requestSync(need).state === "granted";
}

/** A request that can't prompt counts as refused, and takes narrower grants with it. */
function canAsk(): boolean {
  return Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
}

export function askIfPossible(need: Deno.PermissionDescriptor): boolean {
  return canAsk() && ask(need);
}

/**
 * Under a plain `deno run`, asks now for all that the command needs: a prompt can't be answered in
 * raw mode, and asking file by file is tiresome.
 */
function askForPermissions(invocation: Invocation): void {
  if (!canAsk()) return;
  const { command, options } = invocation;
  const canSearch = ask({ name: "read" }) && ask({ name: "env" });
  if (command !== "info") ask({ name: "write" });
  if (options.window) ask({ name: "net", host: "127.0.0.1" });
  if (command === "info" || !canSearch) return;
  for (const program of programsFor(invocation)) {
    if (isInstalled(program)) ask({ name: "run", command: program });
  }
}

/** Without its own files no worker could start. Anything else that is refused fails where it is used. */
export function obtainPermissions(invocation: Invocation): void {
  askForPermissions(invocation);
  const path = fileURLToPath(new URL("..", import.meta.url));
  if (!isGranted({ name: "read", path }) && invocation.command !== "info") {
    throw new InputError("Deno gave no permission to read files; start with `deno task start`");
  }
}
