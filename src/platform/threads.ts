// Threads. This file runs in a page too.

import { InputError, UsageError } from "../core/errors.ts";

/** The URL of a module named from `base`. Installed from a package, modules are JavaScript. */
export function moduleUrl(path: string, base: string): URL {
  return new URL(base.endsWith(".js") ? path.replace(/\.ts$/, ".js") : path, base);
}

export function coreCount(): number {
  return globalThis.navigator?.hardwareConcurrency || 1;
}

/** Node has no `Worker`. Its own threads aren't imported, so that a bundler never sees them. */
const NODE_THREADS = typeof Worker === "undefined"
  ? globalThis.process?.getBuiltinModule?.("node:worker_threads")
  : undefined;

export interface Thread<Message> {
  send(message: Message): void;
  /** Ends it at once, whatever it is doing. */
  end(): void;
}

let startWorker = (module: URL): Worker => new Worker(module, { type: "module" });

/** For a page, where a bundler may have moved every module, and all threads run the same one. */
export function startThreadsWith(start: () => Worker): void {
  startWorker = start;
}

/** Starts a thread that runs a module, which answers through `serveParent`. */
export function startThread<Message, Reply>(
  module: URL,
  onReply: (reply: Reply) => void,
  onCrash: (reason: string) => void,
): Thread<Message> {
  if (NODE_THREADS) {
    // A thread would otherwise inherit flags that are for the program alone, such as --input-type.
    const worker = new NODE_THREADS.Worker(module, { execArgv: [] });
    worker.on("message", onReply).on("error", (error: Error): void => onCrash(error.message));
    return { send: (message) => worker.postMessage(message), end: () => void worker.terminate() };
  }
  const worker = startWorker(module);
  worker.onmessage = ({ data }: MessageEvent<Reply>): void => onReply(data);
  worker.onerror = (event: ErrorEvent): void => {
    event.preventDefault();
    onCrash(event.message ?? "it did not load");
  };
  return { send: (message) => worker.postMessage(message), end: () => worker.terminate() };
}

/** In a thread: hands each of the parent's messages to `handle`, with a way to reply. */
export function serveParent<Message, Reply>(
  handle: (message: Message, reply: (reply: Reply) => void) => void,
): void {
  const scope = (NODE_THREADS?.parentPort ?? globalThis) as unknown as {
    onmessage: (event: MessageEvent<Message>) => void;
    postMessage(reply: Reply): void;
  };
  scope.onmessage = ({ data }): void => handle(data, (reply) => scope.postMessage(reply));
}

/** A call of a function that a module exports. */
export interface Call {
  readonly module: string;
  readonly name: string;
  readonly args: readonly unknown[];
}

/** What came of a call. An error crosses as its name and message, since it would lose its class. */
export type Outcome =
  | { readonly value: unknown }
  | { readonly name: string; readonly message: string };

const ERRORS: Readonly<Record<string, new (message: string) => Error>> = { InputError, UsageError };

/**
 * Calls `exported`, a function of `module`, in a thread of its own, so that keys and signals are
 * heard meanwhile. Arguments and result must be plain data. The thread's garbage ends with it.
 */
export function callInThread<Args extends unknown[], Result>(
  module: URL,
  exported: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  return new Promise((resolve, reject) => {
    const settle = (outcome: Outcome): void => {
      thread.end();
      if ("value" in outcome) resolve(outcome.value as Awaited<Result>);
      else reject(new (ERRORS[outcome.name] ?? Error)(outcome.message));
    };
    const thread = startThread<Call, Outcome>(
      moduleUrl("./call_worker.ts", import.meta.url),
      settle,
      (message) => settle({ name: "Error", message }),
    );
    thread.send({ module: module.href, name: exported.name, args });
  });
}
