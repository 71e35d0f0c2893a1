import { sharedBuffer } from "../../core/memory.ts";
import { CHUNK_BYTES } from "../../scene/chunks/build.ts";

/** Hands the same blocks of shared memory out again and again, since engines are slow to free it. */
export class ChunkMemory {
  readonly #free: ArrayBufferLike[] = [];
  readonly #readers: Set<Promise<unknown>> = new Set();

  take(): ArrayBufferLike {
    return this.#free.pop() ?? sharedBuffer(CHUNK_BYTES);
  }

  /** No block that is given back from now on is handed out until this work has ended. */
  during<Result>(work: Promise<Result>): Promise<Result> {
    this.#readers.add(work);
    return work.finally(() => this.#readers.delete(work));
  }

  giveBack(block: ArrayBufferLike): void {
    void Promise.allSettled(this.#readers).then(() => this.#free.push(block));
  }
}
