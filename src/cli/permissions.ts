import type { Invocation } from "./arguments.ts";

/**
 * Under a plain `deno run`, asks now for all that the command needs: a prompt can't be answered in
 * raw mode, and asking file by file is tiresome. Whatever is refused fails later, where it is used.
 */
export function askForPermissions({ command, options }: Invocation): void {
  // A request that can't prompt counts as refused, and takes narrower grants with it.
  if (!Deno.stdin.isTerminal() || !Deno.stderr.isTerminal()) return;
  const needs: Deno.PermissionDescriptor[] = [{ name: "read" }, { name: "env" }];
  if (command !== "info") needs.push({ name: "write" });
  if (options.window) needs.push({ name: "net", host: "127.0.0.1" });
  for (const need of needs) Deno.permissions.requestSync(need);
}
