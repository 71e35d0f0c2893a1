import { callInThread, moduleUrl } from "../platform/threads.ts";
import { buildWorld, type World } from "../scene/world.ts";
import type { WorldSource } from "../terrain/source.ts";

/** Builds a world in another thread: a large map takes seconds, in which Esc must still work. */
export async function buildInBackground(source: WorldSource): Promise<World> {
  // Tiles can't be sent to a thread, and their overview is small.
  if (source.tiles) return buildWorld(source);
  return await callInThread(moduleUrl("../scene/world.ts", import.meta.url), buildWorld, source);
}
