import { clamp } from "../../math/scalar.ts";
import { collectGarbage } from "../../platform/garbage.ts";
import { moduleUrl, startThread, type Thread } from "../../platform/threads.ts";
import type { Job, JobRunner, Notice, Reply, Result } from "./jobs.ts";

interface Waiting {
  resolve(result: Result): void;
  reject(error: Error): void;
}

/** What a worker is sent. */
export type Order = Notice | Job | "collect" | "give way";

const WORKER_URL = moduleUrl("./worker.ts", import.meta.url);

/**
 * With no workers, a bake's jobs run for as long as a frame takes, within these bounds, before
 * frames, timers and input get a turn. So neither starves the other at any resolution.
 */
const LEAST_SLICE_MS = 10, MOST_SLICE_MS = 40;

/** Threads that each do their jobs in order. With no workers, the calling thread is the only one. */
export class Pool {
  readonly size: number;
  readonly #workers: Thread<Order>[] = [];
  readonly #waiting: Waiting[][] = [];
  /** What draws is loaded on the calling thread only if it has to draw. Its notices wait till then. */
  #own: JobRunner | null = null;
  readonly #untold: Notice[] = [];
  #ended: Error | null = null;
  #sliceMs: number = MOST_SLICE_MS;
  #sliceEnd: number = 0;

  constructor(workers: number, onFailure?: (error: Error) => void) {
    this.size = Math.max(1, workers);
    const fail = (reason: string): void => {
      if (this.#ended) return;
      const error = new Error(`A drawing thread failed: ${reason}`);
      this.#end(error);
      onFailure?.(error);
    };
    for (let thread = 0; thread < workers; thread++) {
      const waiting: Waiting[] = [];
      const onReply = (reply: Reply): void =>
        typeof reply === "string" ? fail(reply) : waiting.shift()?.resolve(reply);
      this.#workers.push(startThread(WORKER_URL, onReply, fail));
      this.#waiting.push(waiting);
    }
  }

  tell(notice: Notice): void {
    if (this.#own) this.#own.take(notice);
    else if (this.#workers.length === 0) this.#untold.push(notice);
    if (!this.#ended) { for (const worker of this.#workers) worker.send(notice); }
  }

  /** Has every thread free the shared memory that it has let go of, which none does unasked. */
  collectGarbage(): void {
    if (!this.#ended) { for (const worker of this.#workers) worker.send("collect"); }
    collectGarbage();
  }

  /** From now on, the workers get only the time that other threads leave. */
  giveWay(): void {
    if (!this.#ended) { for (const worker of this.#workers) worker.send("give way"); }
  }

  async run<Done extends Job>(thread: number, job: Done): Promise<Result<Done>> {
    if (this.#ended) throw this.#ended;
    if (this.#workers.length === 0) {
      const own = this.#own ?? await this.#loadOwn();
      if (job.kind !== "column" && performance.now() > this.#sliceEnd) {
        await new Promise((resolve) => setTimeout(resolve));
        this.#sliceEnd = performance.now() + this.#sliceMs;
      }
      const result = own.take(job);
      if (job.kind === "column") {
        this.#sliceMs = clamp(result as number, LEAST_SLICE_MS, MOST_SLICE_MS);
      }
      return result as Result<Done>;
    }
    return await new Promise<Result>((resolve, reject) => {
      this.#waiting[thread].push({ resolve, reject });
      this.#workers[thread].send(job);
    }) as Result<Done>;
  }

  close(): void {
    this.#end(new Error("The renderer is closed."));
  }

  async #loadOwn(): Promise<JobRunner> {
    const { JobRunner } = await import("./jobs.ts"), own = this.#own ??= new JobRunner();
    for (const notice of this.#untold.splice(0)) own.take(notice);
    return own;
  }

  #end(reason: Error): void {
    this.#ended ??= reason;
    for (const worker of this.#workers) worker.end();
    for (const waiting of this.#waiting) for (const job of waiting.splice(0)) job.reject(reason);
  }
}
