import { locatePlace } from "../../geo/place.ts";
import type { Options } from "../../options/table.ts";
import { collectGarbage } from "../../platform/garbage.ts";
import type { View } from "../../scene/view.ts";
import type { WorldSource } from "../../terrain/source.ts";
import { runWindow } from "../../window/server/server.ts";
import { say } from "../messages.ts";
import { print } from "../../platform/output.ts";
import type { Scene } from "../scene.ts";
import { type EndSignal, onEndSignal } from "../../platform/process/signals.ts";
import type { Invocation } from "../arguments.ts";
import { ShownScene } from "../window/shown.ts";
import { type DescribePlace, describerOf, type Exploration, type Frontend } from "./frontend.ts";
import { savePicture } from "./pictures.ts";

const DROP_HINT = "Drop a map of your own here, or use Open.";

/** The page does all other drawing, so a world here lives for one picture. */
async function saveFromSource(
  { source, geo }: Pick<Scene, "source" | "geo">,
  view: View,
  options: Options,
  signal: AbortSignal,
): Promise<string> {
  const { buildInBackground } = await import("../../explore/background.ts");
  return await savePicture({ world: await buildInBackground(source), geo }, view, options, signal);
}

async function start(
  invocation: Invocation,
  scene: Scene,
  describeFirst: DescribePlace,
): Promise<Exploration> {
  const { options, maps } = invocation, shown = new ShownScene(invocation, scene);
  let describePlace = describeFirst, signal: EndSignal | null = null;
  const run = runWindow({
    source: scene.source,
    explore: {
      ...scene.explore,
      notices: maps.length > 0 ? scene.notes : [...scene.notes, DROP_HINT],
    },
    threads: options.threads,
    port: options.port,
    open: options.open,
    title: scene.title,
    host: {
      describePlace: (col, row) => describePlace(col, row),
      locate: (text) => locatePlace(shown.scene.geo, text),
      savePicture: (view: View, abandoned: AbortSignal): Promise<string> =>
        saveFromSource(shown.scene, view, options, abandoned).finally(collectGarbage),
    },
    async openFiles(receive, use) {
      const outcome = await shown.open(receive, use).finally(collectGarbage);
      if (outcome.map) {
        describePlace = describerOf(shown.scene.geo, run.refreshPlace);
        run.refreshPlace();
      }
      return { ...outcome, source: shown.scene.source };
    },
    warn: say,
  });
  onEndSignal((received: EndSignal): void => {
    signal = received;
    run.stop();
  });
  await print(run.url);
  return {
    ended: run.done.then((): EndSignal | null => signal),
    notice: run.notice.bind(run),
    withdraw: run.withdraw.bind(run),
    replaceSource: (next: WorldSource, geo: Scene["geo"]): Promise<void> =>
      Promise.resolve().then((): void => {
        shown.reload(next, geo);
        run.replaceSource(shown.scene.source);
      }),
    withDropped: () => shown,
    refreshPlace: run.refreshPlace.bind(run),
    snapshot: run.snapshot.bind(run),
    recording: run.recording.bind(run),
  };
}

export function windowFrontend(invocation: Invocation): Frontend {
  return { start: start.bind(null, invocation) };
}
