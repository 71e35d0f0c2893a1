// Which tests run. By default only the quick ones that need nothing but Deno do, whatever else the
// machine has. SLOW=true adds the rest where their needs are met, and CI=true runs every one.
// `slow` and each `lacks…` is a value for `ignore`.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const CI = Deno.env.get("CI") === "true";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SHARED_DATA = join(ROOT, "..", "shared", "data");

/** For a test that takes more than a second or two. */
export const slow = !CI && Deno.env.get("SLOW") !== "true";

export function findProgram(name: string): string | undefined {
  const folders = [...(Deno.env.get("PATH") ?? "").split(delimiter), "/usr/sbin"];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function lacks(present: boolean): boolean {
  return slow || (!CI && !present);
}

export function lacksProgram(...names: string[]): boolean {
  return lacks(names.every((name) => findProgram(name) !== undefined));
}

export const lacksSharedData = lacks(existsSync(join(SHARED_DATA, "manifest.json")));

/** For a test that sends a signal. On Windows that ends a process outright, or is refused. */
export const lacksSignals = Deno.build.os === "windows";

/** Deno's flags for a program that a test starts: it may do anything but reach beyond loopback. */
export const LOOPBACK_ONLY = [
  "-RWE",
  "--allow-run",
  "--allow-sys",
  "--allow-net=127.0.0.1,localhost",
];
