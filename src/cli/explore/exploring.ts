// Exploring, wherever it is shown: what goes on beside it, and what is said after it.

import type { Whereabouts } from "../../geo/place.ts";
import { programWords } from "../../platform/process/launch.ts";
import { type EndSignal, statusOf } from "../../platform/process/signals.ts";
import { commandLine } from "../../platform/system.ts";
import { stampOfMaps } from "../../sources/inputs.ts";
import type { ThreadedMap } from "../../sources/thread/client.ts";
import { type Invocation, withOptions } from "../arguments.ts";
import { say } from "../messages.ts";
import { loadScene, type Scene } from "../scene.ts";
import { describerOf, type Exploration, type Frontend } from "./frontend.ts";
import { freePictureName } from "./pictures.ts";
import { RecordingFile } from "./recording.ts";
import { keepReloading } from "./reload.ts";
import { geoCamera, renderWords } from "./reproduce.ts";

async function openFrontend(invocation: Invocation): Promise<Frontend> {
  const { options } = invocation;
  return options.window
    ? (await import("./in_window.ts")).windowFrontend(invocation)
    : new (await import("./in_terminal.ts")).TerminalFrontend(invocation);
}

interface Begun {
  readonly exploration: Exploration;
  readonly record: RecordingFile | null;
  readonly pinned: Scene["pinned"];
  /** Set for a map that goes round the world. */
  readonly globe: Scene["geo"];
  readonly stopWatching: (() => void) | null;
}

/** No closure here may hold the first map, whose memory must go when --watch replaces it. */
async function begin(invocation: Invocation, opening?: Promise<ThreadedMap>): Promise<Begun> {
  const { maps, options } = invocation;
  const frontend = await openFrontend(invocation);
  const firstStamp = options.watch ? await stampOfMaps(maps, options.earth) : null;
  const scene = await loadScene(invocation, { opening });
  const record = options.record === undefined ? null : await RecordingFile.open(options.record);
  const refreshPlace = (): void => exploration.refreshPlace();
  let describe = describerOf(scene.geo, refreshPlace);
  const exploration: Exploration = await frontend.start(
    scene,
    (col: number, row: number): Whereabouts | null => describe(col, row),
  );
  record?.keepSaving(exploration.recording);
  const { pinned } = scene, globe = scene.source.tiles?.facts.wraps ? scene.geo : null;
  const stopWatching = options.watch
    ? keepReloading(invocation, scene, firstStamp, exploration, (geo: Scene["geo"]): void => {
      describe = describerOf(geo, refreshPlace);
      refreshPlace();
    })
    : null;
  return { exploration, record, pinned, globe, stopWatching };
}

/** Returns the exit status. `opening` is the map, if that is on its way already. */
export async function exploreUntilEnded(
  invocation: Invocation,
  opening?: Promise<ThreadedMap>,
): Promise<number> {
  const { options } = invocation;
  const { exploration, record, pinned, globe, stopWatching } = await begin(invocation, opening);
  let signal: EndSignal | null;
  try {
    signal = await exploration.ended;
  } finally {
    stopWatching?.();
    await record?.finish(exploration.recording());
  }
  const last = exploration.snapshot();
  if (last) {
    const dropped = exploration.withDropped?.();
    const placed = globe && !dropped?.ownMap ? await geoCamera(last.view.camera, globe) : undefined;
    last.notices.forEach(say);
    if (record) say(`Recorded ${options.record}; --path plays it back.`);
    const where = dropped && dropped.invocation !== invocation
      ? ", from the folder of the files that you opened"
      : "";
    say(`To draw this view again${where}:`);
    say(
      commandLine([
        ...programWords(),
        ...renderWords(
          withOptions(dropped?.invocation ?? invocation, dropped?.ownMap ? {} : pinned),
          { ...last, placed },
          freePictureName(),
        ),
      ]),
    );
  }
  // Ctrl-C is a way to quit, whether it comes as a key or as a signal.
  return signal === null || signal === "SIGINT" ? 0 : statusOf(signal);
}
