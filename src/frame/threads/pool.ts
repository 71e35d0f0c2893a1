import { type Job, JobRunner, type Notice, type Reply } from "./jobs.ts";

interface Waiting {
  resolve(milliseconds: number): void;
  reject(error: Error): void;
}

/** Installed from a package, modules are JavaScript. */
const WORKER_URL = new URL(
  import.meta.url.endsWith(".js") ? "worker.js" : "worker.ts",
  import.meta.url,
);

/** Threads that each do their jobs in order. With no workers, the calling thread is the only one. */
export class Pool {
  readonly size: number;
  readonly #workers: Worker[] = [];
  readonly #waiting: Waiting[][] = [];
  readonly #own: JobRunner = new JobRunner();
  #ended: Error | null = null;

  constructor(workers: number, onFailure?: (error: Error) => void) {
    this.size = Math.max(1, workers);
    const fail = (reason: string): void => {
      if (this.#ended) return;
      const error = new Error(`A drawing thread failed: ${reason}`);
      this.#end(error);
      onFailure?.(error);
    };
    for (let thread = 0; thread < workers; thread++) {
      const worker = new Worker(WORKER_URL, { type: "module" });
      const waiting: Waiting[] = [];
      worker.onmessage = ({ data }: MessageEvent<Reply>): void =>
        typeof data === "string" ? fail(data) : waiting.shift()?.resolve(data);
      worker.onerror = (event: ErrorEvent): void => {
        event.preventDefault();
        fail(event.message ?? "it did not load");
      };
      this.#workers.push(worker);
      this.#waiting.push(waiting);
    }
  }

  tell(notice: Notice): void {
    if (this.#workers.length === 0) this.#own.take(notice);
    if (!this.#ended) { for (const worker of this.#workers) worker.postMessage(notice); }
  }

  /** Resolves to the milliseconds that the job took. */
  async run(thread: number, job: Job): Promise<number> {
    if (this.#ended) throw this.#ended;
    if (this.#workers.length === 0) {
      // A bake is many jobs; between them, timers and input get their turn.
      if (job.kind !== "column") await new Promise((resolve) => setTimeout(resolve));
      return this.#own.take(job)!;
    }
    return await new Promise((resolve, reject) => {
      this.#waiting[thread].push({ resolve, reject });
      this.#workers[thread].postMessage(job);
    });
  }

  close(): void {
    this.#end(new Error("The renderer is closed."));
  }

  #end(reason: Error): void {
    this.#ended ??= reason;
    for (const worker of this.#workers) worker.terminate();
    for (const waiting of this.#waiting) for (const job of waiting.splice(0)) job.reject(reason);
  }
}
