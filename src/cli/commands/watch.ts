// --watch. It polls: that sees through renames, links and network drives, where events don't.

import { collectGarbage } from "../../platform/garbage.ts";

const POLL_MS = 200;

/** Changes whenever the file does. Null while it is missing, as it briefly is under some editors. */
export function stampOf(path: string): string | null {
  try {
    const { ino, size, mtime, ctime } = Deno.statSync(path);
    return [ino, size, mtime?.getTime(), ctime?.getTime()].join();
  } catch {
    return null;
  }
}

export interface Watcher<T> {
  load(): Promise<T>;
  onLoad(loaded: T): Promise<void>;
  /** The file is at rest and still can't be used. It is tried again when it next changes. */
  onFailure(error: unknown): void;
}

/** Loads the file each time it has come to rest with a new stamp. Returns how to stop. */
export function watchFile<T>(path: string, stamp: string | null, watcher: Watcher<T>): () => void {
  let tried = stamp, seen = stamp, stopped = false;
  let timer = setTimeout(poll, POLL_MS);

  async function reload(): Promise<void> {
    // What was read while the file changed again is thrown away, good or bad.
    const current = (): boolean => !stopped && stampOf(path) === tried;
    try {
      const loaded = await watcher.load();
      if (current()) await watcher.onLoad(loaded);
    } catch (error) {
      if (current()) watcher.onFailure(error);
    }
  }

  async function poll(): Promise<void> {
    const before = seen;
    seen = stampOf(path);
    if (seen !== null && seen === before && seen !== tried) {
      tried = seen;
      await reload();
      // Whichever map lost, the old or the new, is garbage now.
      collectGarbage();
    }
    if (!stopped) timer = setTimeout(poll, POLL_MS);
  }

  return (): void => {
    stopped = true;
    clearTimeout(timer);
  };
}
