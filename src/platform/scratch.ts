import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";

/** A new, empty folder, which goes when it is removed or the program ends. */
export function makeScratchFolder(): { readonly folder: string; remove(): void } {
  const folder = mkdtempSync(join(tmpdir(), "ridgewalk-"));
  function remove(): void {
    process.off("exit", remove);
    globalThis.removeEventListener?.("unload", remove);
    rmSync(folder, { recursive: true, force: true });
  }
  process.once("exit", remove);
  // `Deno.exit` tells only of this.
  globalThis.addEventListener?.("unload", remove);
  return { folder, remove };
}

/** Runs `use` with such a folder, which goes when it ends or a signal cuts it short. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const { folder, remove } = makeScratchFolder();
  function finish(): void {
    for (const [signal, listener] of listeners) process.off(signal, listener);
    remove();
  }
  // The signal is sent again, to do whatever it would have done.
  const listeners = (["SIGINT", "SIGTERM"] as const).map((signal) =>
    [signal, (): void => {
      finish();
      process.kill(process.pid, signal);
    }] as const
  );
  for (const [signal, listener] of listeners) process.on(signal, listener);
  try {
    return await use(folder);
  } finally {
    finish();
  }
}
