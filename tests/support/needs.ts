// What a test may need beyond Deno. Each `lacks…` is a value for `ignore`: true where the thing is
// missing, but never with CI=true, where the test must run.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const CI = Deno.env.get("CI") === "true";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SHARED_DATA = join(ROOT, "..", "shared", "data");

export function findProgram(name: string): string | undefined {
  const folders = [...(Deno.env.get("PATH") ?? "").split(delimiter), "/usr/sbin"];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

export function lacks(present: boolean): boolean {
  return !CI && !present;
}

export function lacksProgram(...names: string[]): boolean {
  return lacks(names.every((name) => findProgram(name) !== undefined));
}

export const lacksSharedData = lacks(existsSync(join(SHARED_DATA, "manifest.json")));

/** For a test that takes more than a second or two, which runs only with CI=true. */
export const slow = !CI;
