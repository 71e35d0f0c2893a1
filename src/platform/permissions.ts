/** Never prompts: a prompt would freeze a terminal in raw mode, and a library shouldn't ask. */
export function isGranted(need: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(need).state === "granted";
}

/** A variable that may not be read counts as unset. */
export function readEnv(variable: string): string | undefined {
  return isGranted({ name: "env", variable }) ? Deno.env.get(variable) : undefined;
}
