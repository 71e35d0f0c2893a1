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
import type { DescribePlace, Exploration, Frontend } from "./frontend.ts";
import { savePicture } from "./pictures.ts";

/** The page does all other drawing, so a renderer here lives for one picture. */
async function saveFromSource(
  source: WorldSource,
  view: View,
  options: Options,
  signal: AbortSignal,
): Promise<string> {
  const { defaultThreads, Renderer } = await import("../../frame/renderer.ts");
  const { buildInBackground } = await import("../../explore/background.ts");
  const renderer = new Renderer({ threads: options.threads ?? defaultThreads() });
  try {
    renderer.load(await buildInBackground(source));
    return await savePicture(renderer, view, options, signal);
  } finally {
    renderer.close();
  }
}

async function start(
  options: Options,
  scene: Scene,
  describePlace: DescribePlace,
): Promise<Exploration> {
  let source = scene.source, signal: EndSignal | null = null;
  const run = runWindow({
    source,
    explore: { ...scene.explore, notices: scene.notes },
    threads: options.threads,
    port: options.port,
    open: options.open,
    title: scene.title,
    host: {
      describePlace,
      locate: locatePlace.bind(null, scene.geo),
      savePicture: (view: View, abandoned: AbortSignal): Promise<string> =>
        saveFromSource(source, view, options, abandoned).finally(collectGarbage),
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
    replaceSource: (next: WorldSource): Promise<void> =>
      Promise.resolve(run.replaceSource(source = next)),
    refreshPlace: run.refreshPlace.bind(run),
    snapshot: run.snapshot.bind(run),
    recording: run.recording.bind(run),
  };
}

export function windowFrontend(options: Options): Frontend {
  return { start: start.bind(null, options) };
}
