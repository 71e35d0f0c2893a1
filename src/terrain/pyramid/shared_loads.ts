interface Entry<T> {
  readonly result: Promise<T>;
  readonly stop: AbortController;
  /** How many callers await it. */
  waiting: number;
  /** Set once it has loaded. */
  loaded?: { readonly value: T; readonly bytes: number };
}

/** What an entry costs beside its data, so that even empty ones are bounded. */
const ENTRY_BYTES = 256;

/**
 * Keeps loaded values up to a budget, dropping the least recently used. Callers that want the same
 * key share one load, which stops when the last of them gives up. Failures are not kept.
 */
export class SharedLoads<T> {
  readonly #entries: Map<string, Entry<T>> = new Map();
  readonly #budget: number;
  readonly #bytesOf: (value: T) => number;
  #bytes: number = 0;

  constructor(budget: number, bytesOf: (value: T) => number) {
    this.#budget = budget;
    this.#bytesOf = bytesOf;
  }

  async get(
    key: string,
    load: (signal: AbortSignal) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    signal?.throwIfAborted();
    const entry = this.#entries.get(key) ?? this.#start(key, load);
    // A map keeps the order of insertion, which makes its first key the least recently used.
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (entry.loaded) return entry.loaded.value;
    entry.waiting++;
    return await new Promise<T>((resolve, reject): void => {
      const giveUp = (): void => {
        reject(signal?.reason);
        if (--entry.waiting > 0 || entry.loaded) return;
        this.#forget(key, entry);
        entry.stop.abort(signal?.reason);
      };
      signal?.addEventListener("abort", giveUp, { once: true });
      entry.result.then(resolve, reject).then(() => signal?.removeEventListener("abort", giveUp));
    });
  }

  #start(key: string, load: (signal: AbortSignal) => Promise<T>): Entry<T> {
    const stop = new AbortController();
    const run = async (): Promise<T> => {
      try {
        const value = await Promise.resolve(stop.signal).then(load);
        if (this.#entries.get(key) === entry) this.#keep(entry, value);
        return value;
      } catch (error) {
        this.#forget(key, entry);
        throw error;
      }
    };
    const entry: Entry<T> = { result: run(), stop, waiting: 0 };
    return entry;
  }

  #keep(entry: Entry<T>, value: T): void {
    entry.loaded = { value, bytes: this.#bytesOf(value) + ENTRY_BYTES };
    this.#bytes += entry.loaded.bytes;
    for (const [key, oldest] of this.#entries) {
      if (this.#bytes <= this.#budget) break;
      if (oldest.loaded) this.#forget(key, oldest);
    }
  }

  #forget(key: string, entry: Entry<T>): void {
    if (this.#entries.get(key) !== entry) return;
    this.#entries.delete(key);
    this.#bytes -= entry.loaded?.bytes ?? 0;
  }
}
