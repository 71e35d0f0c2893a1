import { clamp } from "../../math/scalar.ts";
import { collectGarbage } from "../../platform/garbage.ts";
import { moduleUrl, startThread, type Thread } from "../../platform/threads.ts";
import { Backlog } from "./backlog.ts";
import type { Job, JobRunner, Notice, Reply, Result } from "./jobs.ts";

interface Waiting {
  resolve(result: Result): void;
  reject(error: Error): void;
}

/** What a worker is sent. */
export type Order = Notice | Job | "collect" | "give way" | "answer";

const WORKER_URL = moduleUrl("./worker.ts", import.meta.url);

/**
 * With no workers, a bake's jobs run for as long as a frame takes, within these bounds, before
 * frames, timers and input get a turn. So neither starves the other at any resolution.
 */
const LEAST_SLICE_MS = 10, MOST_SLICE_MS = 40;

/** Threads that each do their jobs in order. With no workers, the calling thread is the only one. */
export class Pool {
  /** How many threads take jobs. */
  size: number;
  readonly #onFailure?: (error: Error) => void;
  readonly #workers: Thread<Order>[] = [];
  readonly #waiting: Waiting[][] = [];
  /** What draws is loaded on the calling thread only if it has to draw. */
  #own: JobRunner | null = null;
  /** Kept while a thread has yet to start. */
  #untold: Backlog | null = new Backlog();
  /** How many workers are left for `grow` to start. */
  #spare: number;
  #ended: Error | null = null;
  #sliceMs: number = MOST_SLICE_MS;
  #sliceEnd: number = 0;

  constructor(workers: number, onFailure?: (error: Error) => void, atOnce: number = workers) {
    this.#onFailure = onFailure;
    while (this.#workers.length < Math.min(workers, atOnce)) this.#start();
    this.size = Math.max(1, this.#workers.length);
    this.#spare = workers - this.#workers.length;
    if (workers > 0 && this.#spare === 0) this.#untold = null;
  }

  /** Starts the workers that weren't started at once. They take jobs when all are ready for them. */
  async grow(): Promise<void> {
    const count = this.#spare, answers: Promise<unknown>[] = [];
    if (count === 0) return;
    this.#spare = 0;
    while (answers.length < count) {
      // Starting one holds up this thread for about a frame.
      await new Promise((resolve) => setTimeout(resolve));
      if (this.#ended) return;
      answers.push(this.#ask(this.#start(), "answer").catch(() => {}));
    }
    this.#untold = null;
    await Promise.all(answers);
    this.size += count;
  }

  tell(notice: Notice): void {
    this.#own?.take(notice);
    this.#untold?.add(notice);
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
    return await this.#ask(thread, job) as Result<Done>;
  }

  close(): void {
    this.#end(new Error("The renderer is closed."));
  }

  /** Starts a worker, and returns its number. */
  #start(): number {
    const waiting: Waiting[] = [], fail = this.#fail.bind(this);
    const onReply = (reply: Reply): void =>
      typeof reply === "string" ? fail(reply) : waiting.shift()?.resolve(reply);
    const worker = startThread<Order, Reply>(WORKER_URL, onReply, fail);
    for (const notice of this.#untold!.notices) worker.send(notice);
    this.#waiting.push(waiting);
    return this.#workers.push(worker) - 1;
  }

  #ask(thread: number, order: Job | "answer"): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting[thread].push({ resolve, reject });
      this.#workers[thread].send(order);
    });
  }

  #fail(reason: string): void {
    if (this.#ended) return;
    const error = new Error(`A drawing thread failed: ${reason}`);
    this.#end(error);
    this.#onFailure?.(error);
  }

  async #loadOwn(): Promise<JobRunner> {
    const { JobRunner } = await import("./jobs.ts"), own = this.#own ??= new JobRunner();
    for (const notice of this.#untold?.notices ?? []) own.take(notice);
    this.#untold = null;
    return own;
  }

  #end(reason: Error): void {
    this.#ended ??= reason;
    for (const worker of this.#workers) worker.end();
    for (const waiting of this.#waiting) for (const job of waiting.splice(0)) job.reject(reason);
  }
}
