/**
 * The thread that fetches and decodes a map or a drape. Ridgewalk starts it; there is nothing here to import.
 *
 * @module
 */
import { giveWay } from "../../platform/priority.ts";
import { serveParent } from "../../platform/threads.ts";
import type { ReadImagery, TileSource } from "../../terrain/pyramid/tiles.ts";
import { openMap, openOtherMap } from "../open.ts";
import type { Answer, ReaderReply, ReaderRequest } from "./protocol.ts";

const running = new Map<number, AbortController>();
let source: TileSource | undefined, imagery: ReadImagery | undefined;

async function answer(
  request: Exclude<ReaderRequest, { kind: "abort" | "give way" }>,
  signal: AbortSignal,
  reply: (reply: ReaderReply) => void,
): Promise<Answer> {
  if (request.kind === "drape") {
    const { openDrape } = await import("../drape/open.ts");
    const { imagery: read, ...opened } = await openDrape(
      request.name,
      request.ground,
      request.options,
    );
    imagery = read;
    return opened;
  }
  if (request.kind === "imagery") return await imagery!(request.key, signal);
  if (request.kind !== "open") return await source![request.kind]!(request.key, signal);
  const { maps, options, mayBePlain } = request;
  const onProgress = (progress: number): void => source ? undefined : reply({ progress });
  const { tiles, ...map } = await (mayBePlain ? openMap : openOtherMap)(maps, {
    ...options,
    onProgress,
  });
  source = tiles;
  return { map, facts: tiles?.facts, enlarges: tiles?.lacks !== undefined };
}

serveParent<ReaderRequest, ReaderReply>(async (request, reply) => {
  const { id } = request;
  if (request.kind === "abort") return running.get(id)?.abort();
  if (request.kind === "give way") return giveWay();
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
