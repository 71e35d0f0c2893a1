// Keeps building and drawing off the page's own thread, so that it always answers the user.
//
// With shared memory the renderer is here, and its jobs go to workers as in any program. Without,
// as on file:// and most hosts, a whole renderer runs in one worker, and its frames are copied here.

import { CAN_SHARE } from "../../core/memory.ts";
import type { Frame, FrameSize } from "../../frame/frame.ts";
import { defaultThreads, type DrawOptions, Renderer } from "../../frame/renderer.ts";
import { startThreadsWith } from "../../platform/threads.ts";
import type { View } from "../../scene/view.ts";
import { buildWorld, type World } from "../../scene/world.ts";
import type { WorldSource } from "../../terrain/source.ts";

export type PageRequest =
  | { readonly kind: "build"; readonly source: WorldSource }
  | { readonly kind: "load"; readonly world: World }
  | {
    readonly kind: "draw";
    readonly view: View;
    readonly size: FrameSize;
    readonly options?: DrawOptions;
  };

/** A request's outcome; or, unasked, that new lighting has landed. */
export type PageAnswer =
  | { readonly value: unknown }
  | { readonly failure: string }
  | { readonly revision: number };

/** A bundler finds a worker's module only where it is named in just this way. */
function startOwnWorker(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}

/** A worker that answers requests in order. */
class PageWorker {
  revision: number = 0;
  readonly #worker: Worker;
  readonly #waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];

  constructor(worker: Worker) {
    this.#worker = worker;
    this.#worker.onmessage = ({ data: answer }: MessageEvent<PageAnswer>): void => {
      if ("revision" in answer) this.revision = answer.revision;
      else if ("value" in answer) this.#waiting.shift()?.resolve(answer.value);
      else this.#waiting.shift()?.reject(new Error(answer.failure));
    };
    this.#worker.onerror = ({ message = "it did not load" }: ErrorEvent): void => {
      const error = new Error(`A drawing thread failed: ${message}`);
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    };
    this.#worker.postMessage("serve the page");
  }

  ask<Value>(request: PageRequest): Promise<Value> {
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  close(): void {
    this.#worker.terminate();
  }
}

export class PageRenderer {
  /** Without shared memory it draws only maps in tiles, whose source can't be sent to a worker. */
  readonly #own: Renderer;
  readonly #onFailure: (error: Error) => void;
  readonly #startWorker: () => Worker;
  #remote: PageWorker | null = null;

  constructor(
    threads: number = defaultThreads(),
    onFailure: (error: Error) => void,
    startWorker: () => Worker = startOwnWorker,
  ) {
    this.#startWorker = startWorker;
    startThreadsWith(startWorker);
    this.#own = new Renderer({ threads, onFailure });
    this.#onFailure = onFailure;
  }

  get revision(): number {
    return (this.#remote ?? this.#own).revision;
  }

  get loading(): Renderer["loading"] {
    return this.#remote ? null : this.#own.loading;
  }

  get notes(): readonly string[] {
    return this.#remote ? [] : this.#own.notes;
  }

  async build(source: WorldSource): Promise<World> {
    if (source.tiles) return buildWorld(source);
    const builder = new PageWorker(this.#startWorker());
    try {
      return await builder.ask({ kind: "build", source });
    } finally {
      builder.close();
    }
  }

  load(world: World): void {
    if (CAN_SHARE || world.chunks) {
      this.#remote?.close();
      this.#remote = null;
      this.#own.load(world);
    } else {
      this.#remote ??= new PageWorker(this.#startWorker());
      this.#remote.ask({ kind: "load", world }).catch(this.#onFailure);
    }
  }

  draw(view: View, size: FrameSize, options?: DrawOptions): Promise<Frame> {
    return this.#remote?.ask({ kind: "draw", view, size, options }) ??
      this.#own.draw(view, size, options);
  }

  close(): void {
    this.#remote?.close();
    this.#own.close();
  }
}
