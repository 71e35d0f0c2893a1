// --watch. It polls: that sees through renames, links and network drives, where events don't.

import { collectGarbage } from "../../platform/garbage.ts";

const POLL_MS = 200;
/** A folder of many files is looked at less often, so that looking takes this share of the time. */
const POLL_SHARE = 0.02;

export interface Watcher<T> {
  /** Changes whenever the files do. Null while one is missing. */
  stamp(): Promise<string | null>;
  load(): Promise<T>;
  onLoad(loaded: T): Promise<void>;
  /** What was loaded is not wanted after all. */
  onDiscard(loaded: T): void;
  /** The file is at rest and still can't be used. It is tried again when it next changes. */
  onFailure(error: unknown): void;
}

/** Loads the files each time they have come to rest with a new stamp. Returns how to stop. */
export function watchFiles<T>(stamp: string | null, watcher: Watcher<T>): () => void {
  let tried = stamp, seen = stamp, stopped = false;
  let timer = setTimeout(poll, POLL_MS);

  async function reload(): Promise<void> {
    // What was read while the file changed again is thrown away, good or bad.
    const current = async (): Promise<boolean> => await watcher.stamp() === tried && !stopped;
    try {
      const loaded = await watcher.load();
      if (await current()) await watcher.onLoad(loaded);
      else watcher.onDiscard(loaded);
    } catch (error) {
      if (await current()) watcher.onFailure(error);
    }
  }

  async function poll(): Promise<void> {
    const before = seen, began = performance.now();
    seen = await watcher.stamp();
    const rest = Math.min(
      Math.max(POLL_MS, (performance.now() - began) / POLL_SHARE),
      10 * POLL_MS,
    );
    if (seen !== null && seen === before && seen !== tried) {
      tried = seen;
      await reload();
      // Whichever map lost, the old or the new, is garbage now.
      collectGarbage();
    }
    if (!stopped) timer = setTimeout(poll, rest);
  }

  return (): void => {
    stopped = true;
    clearTimeout(timer);
  };
}
