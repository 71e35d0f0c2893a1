/**
 * The thread that fetches and decodes a map. Ridgewalk starts it; there is nothing here to import.
 *
 * @module
 */
import { serveParent } from "../../platform/threads.ts";
import type { Patch, TileSource } from "../../terrain/pyramid/tiles.ts";
import { openMap, openOtherMap } from "../open.ts";
import type { Opened, Reply, Request } from "./protocol.ts";

const running = new Map<number, AbortController>();
let source: TileSource | undefined;

async function answer(
  request: Exclude<Request, { kind: "abort" }>,
  signal: AbortSignal,
  reply: (reply: Reply) => void,
): Promise<Opened | Patch | null> {
  if (request.kind === "tile") return await source!.tile(request.key, signal);
  const { maps, options, mayBePlain } = request;
  const onProgress = (progress: number): void => source ? undefined : reply({ progress });
  const { tiles, ...map } = await (mayBePlain ? openMap : openOtherMap)(maps, {
    ...options,
    onProgress,
  });
  source = tiles;
  return { map, facts: tiles?.facts };
}

serveParent<Request, Reply>(async (request, reply) => {
  const { id } = request;
  if (request.kind === "abort") return running.get(id)?.abort();
  const stop = new AbortController();
  running.set(id, stop);
  try {
    reply({ id, value: await answer(request, stop.signal, reply) });
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    reply({ id, name, message });
  } finally {
    running.delete(id);
  }
});
