import { callInThread, moduleUrl } from "../platform/threads.ts";
import { buildWorld, type World } from "../scene/world.ts";
import type { WorldSource } from "../terrain/source.ts";

/** Builds a world in another thread: a large map takes seconds, in which Esc must still work. */
export function buildInBackground(source: WorldSource): Promise<World> {
  return callInThread(moduleUrl("../scene/world.ts", import.meta.url), buildWorld, source);
}
