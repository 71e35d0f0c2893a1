import process from "node:process";
import { IS_DENO } from "./runtime.ts";

/**
 * Never prompts: a prompt would freeze a terminal in raw mode, and a library shouldn't ask. Node
 * allows everything.
 */
export function isGranted(need: Deno.PermissionDescriptor): boolean {
  return !IS_DENO || Deno.permissions.querySync(need).state === "granted";
}

/** A variable that may not be read counts as unset. */
export function readEnv(variable: string): string | undefined {
  if (!IS_DENO) return process.env[variable];
  return isGranted({ name: "env", variable }) ? Deno.env.get(variable) : undefined;
}
