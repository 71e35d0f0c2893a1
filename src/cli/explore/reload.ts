// Puts a watched map in place of the one that is shown, whenever its files change.

import { replaceNotices } from "../../explore/notices.ts";
import { placeOverlays } from "../../library/layers/overlays.ts";
import { reasonOf } from "../../platform/errors.ts";
import { stampOfMaps } from "../../sources/inputs.ts";
import { openInThread, type ThreadedMap } from "../../sources/thread/client.ts";
import { type Invocation, withOptions } from "../arguments.ts";
import { sourceOptionsOf } from "../maps.ts";
import { layered, type Scene } from "../scene.ts";
import type { Exploration } from "./frontend.ts";
import { watchFiles } from "./watch.ts";

/**
 * `onPlaced` is told where each new map lies. Returns how to stop. No closure here may hold `scene`,
 * whose memory must go when it is replaced.
 */
export function keepReloading(
  invocation: Invocation,
  scene: Scene,
  firstStamp: string | null,
  exploration: Exploration,
  onPlaced: (geo: Scene["geo"]) => void,
): () => void {
  const { maps, options } = invocation;
  const { title, pinned, source: { images, options: sceneOptions } } = scene;
  let { notes, close } = scene, outcome = "";
  const report = (text: string): void => {
    exploration.withdraw(outcome);
    exploration.notice(outcome = text);
  };
  return watchFiles(firstStamp, {
    stamp: (): Promise<string | null> => stampOfMaps(maps, options.earth),
    load: (): Promise<ThreadedMap> => openInThread(maps, sourceOptionsOf(invocation)),
    onDiscard: (loaded: ThreadedMap): void => loaded.close?.(),
    async onLoad(loaded: ThreadedMap): Promise<void> {
      let unwanted = loaded.close, placed, next;
      try {
        const ground = { ...loaded, slopeClasses: options.slopeClasses };
        const { overlays } = placed = await placeOverlays(invocation.overlays, ground);
        const rest = { images, overlays, options: sceneOptions };
        next = await layered(withOptions(invocation, pinned), loaded, rest);
        unwanted = next.close;
        await exploration.replaceSource(next.source, loaded.geo);
        [unwanted, close] = [close, next.close];
      } finally {
        unwanted?.();
      }
      onPlaced(loaded.geo);
      replaceNotices(
        exploration,
        notes,
        notes = [...loaded.info.notes, ...placed.notes, ...next.notes],
      );
      report(`Reloaded ${title}.`);
    },
    onFailure: (error: unknown): void => report(`Keeping the last map: ${reasonOf(error)}`),
  });
}
