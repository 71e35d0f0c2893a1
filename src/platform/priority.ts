// This file runs in a page too, where it does nothing.

/** Of the 19 steps down that the system has. */
const BACKGROUND = 15;

/**
 * Has the calling thread give way to the others from now on. Only Linux keeps a priority for each
 * thread; elsewhere the whole program would be slowed, so nothing changes.
 */
export function giveWay(): void {
  const host = globalThis.process;
  if (host?.platform !== "linux") return;
  const permission = globalThis.Deno?.permissions.querySync({ name: "sys", kind: "setPriority" });
  if (permission && permission.state !== "granted") return;
  try {
    host.getBuiltinModule("node:os").setPriority(BACKGROUND);
  } catch {
    // It is lower already, and may not be raised.
  }
}
