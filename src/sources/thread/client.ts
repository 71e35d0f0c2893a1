// Opens a map or a drape in a thread of its own, so that frames and keys never wait for decoding.
import { InputError, UsageError } from "../../core/errors.ts";
import { moduleUrl, startThread } from "../../platform/threads.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import type { DrapeOptions } from "../drape/open.ts";
import type { DrapedMap, OpenedDrape } from "../drape/picture.ts";
import type { OpenedMap, SourceOptions } from "../tiled_map.ts";
import type { Opened, ReaderReply, ReaderRequest, Reading } from "./protocol.ts";

export interface ThreadedMap extends OpenedMap {
  /** Ends the thread behind `tiles`, whose reads then fail. */
  close?(): void;
}

export interface ThreadedDrape extends OpenedDrape {
  /** Likewise for `imagery`. */
  close?(): void;
}

type Waiting = Pick<PromiseWithResolvers<unknown>, "resolve" | "reject">;

/** A thread that has opened something, and what it answered. */
interface Reader<Opened> {
  readonly opened: Opened;
  read<T>(reading: Reading, signal?: AbortSignal): Promise<T>;
  giveWay(): void;
  close(): void;
}

async function startReader<Opened>(
  opening: ReaderRequest,
  onProgress?: SourceOptions["onProgress"],
): Promise<Reader<Opened>> {
  const waiting = new Map<number, Waiting>();
  let lastId = 0, ended: Error | null = null;

  function end(reason: Error): void {
    ended ??= reason;
    thread.end();
    for (const { reject } of waiting.values()) reject(reason);
  }

  function onReply(reply: ReaderReply): void {
    if ("progress" in reply) return onProgress?.(reply.progress);
    const { resolve, reject } = waiting.get(reply.id) ?? {};
    if ("value" in reply) return resolve?.(reply.value);
    // Whatever keeps a tile from being read, the ground that has been loaded can still be explored.
    const kinds: Record<string, typeof InputError> = { InputError, UsageError, TileError };
    reject?.(new (reply.id > 0 ? TileError : kinds[reply.name] ?? Error)(reply.message));
  }

  async function ask<T>(request: ReaderRequest, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (ended) throw ended;
    const { id } = request, answer = Promise.withResolvers<unknown>();
    const abort = (): void => {
      answer.reject(signal?.reason);
      if (!ended) thread.send({ kind: "abort", id });
    };
    waiting.set(id, answer);
    signal?.addEventListener("abort", abort);
    thread.send(request);
    try {
      return await answer.promise as T;
    } finally {
      waiting.delete(id);
      signal?.removeEventListener("abort", abort);
    }
  }

  const thread = startThread<ReaderRequest, ReaderReply>(
    moduleUrl("./worker.ts", import.meta.url),
    onReply,
    (reason: string): void => end(new TileError(`The thread that reads the map failed: ${reason}`)),
  );
  const close = (): void => end(new TileError("The map is closed."));
  const opened = await ask<Opened>(opening).catch((error: unknown): never => {
    close();
    throw error;
  });
  return {
    opened,
    read: (reading, signal) => ask({ ...reading, id: ++lastId }, signal),
    giveWay: (): void => void (ended || thread.send({ kind: "give way", id: 0 })),
    close,
  };
}

export async function openInThread(
  maps: readonly string[],
  { onProgress, ...options }: SourceOptions,
  mayBePlain: boolean = true,
): Promise<ThreadedMap> {
  const { opened: { map, facts, enlarges }, read, giveWay, close } = await startReader<Opened>(
    { kind: "open", id: 0, maps, options, mayBePlain },
    onProgress,
  );
  if (facts) {
    return {
      ...map,
      tiles: {
        facts,
        tile: (key, signal) => read({ kind: "tile", key }, signal),
        lacks: enlarges ? (key, signal) => read({ kind: "lacks", key }, signal) : undefined,
        giveWay,
      },
      close,
    };
  }
  close();
  return map;
}

export async function openDrapeInThread(
  name: string,
  ground: DrapedMap,
  options: DrapeOptions,
): Promise<ThreadedDrape> {
  const { opened, read, close } = await startReader<OpenedDrape>(
    { kind: "drape", id: 0, name, ground, options },
  );
  if (!opened.drape.picture) {
    return {
      ...opened,
      imagery: (key, signal) => read({ kind: "imagery", key }, signal),
      close,
    };
  }
  close();
  return opened;
}
