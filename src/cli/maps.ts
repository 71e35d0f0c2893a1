// From a command line's MAPs to a map.

import { basename } from "node:path";
import { InputError } from "../core/errors.ts";
import { middleOf } from "../library/layers/overlay_files.ts";
import { valuesOf } from "../options/option.ts";
import { parsePlace } from "../options/places.ts";
import { READING } from "../options/reading.ts";
import { latLonNamed } from "../options/start.ts";
import { isGranted } from "../platform/permissions.ts";
import { commandLine } from "../platform/system.ts";
import { hostsOf, isUrl, oneFileOf } from "../sources/names.ts";
import { openInThread, type ThreadedMap } from "../sources/thread/client.ts";
import type { SourceOptions } from "../sources/tiled_map.ts";
import type { Invocation } from "./arguments.ts";
import { say } from "./messages.ts";
import { askIfPossible } from "./permissions.ts";
import { ProgressLine } from "./progress.ts";

export function sourceOptionsOf({ command, options, overlays }: Invocation): SourceOptions {
  const asked = [
    ...options.at?.map((given) => parsePlace(given, "cell")) ?? [],
    parsePlace(options.viewshed, "geo"),
  ].find((place) => place?.system === "geo");
  const via = parsePlace(options.via?.[0], "geo");
  const near = latLonNamed(options) ?? asked?.at ??
    (via?.system === "geo" ? via.at : overlays && middleOf(overlays));
  return { ...valuesOf(READING, options), near, hurried: command === "explore" };
}

/** What a title or a message calls these maps. */
export function titleOf([first, ...others]: readonly string[]): string {
  const name = isUrl(first) ? new URL(first).host : basename(first);
  return others.length > 0 ? `${name} and ${others.length} more` : name;
}

/** Names each host before it is first contacted, and obtains leave while a prompt can be answered. */
export function announceHosts({ maps, options }: Invocation): void {
  const { drape = "" } = options, names = isUrl(drape) ? [...maps, drape] : maps;
  for (const host of options.offline ? [] : hostsOf(names, options.earth)) {
    say(`Fetching from ${host}`);
    if (isGranted({ name: "net", host }) || askIfPossible({ name: "net", host })) continue;
    const start = ["deno", "run", "-RWE", `--allow-net=127.0.0.1,${host}`, Deno.mainModule];
    throw new InputError(
      `Deno may not reach ${host}. Run this in a terminal to be asked, or start Ridgewalk with:\n` +
        commandLine(start),
    );
  }
}

/** Whether the names alone tell that the map is opened in a thread of its own. */
export function isOpenedInThread(maps: readonly string[], { earth }: SourceOptions): boolean {
  return maps.length > 0 && oneFileOf(maps, earth) === null;
}

/** No signal is caught yet, so Ctrl-C ends the process even in the middle of decoding. */
export async function openShowingProgress(
  maps: readonly string[],
  given: SourceOptions,
): Promise<ThreadedMap> {
  const progress = new ProgressLine();
  const onProgress = (share: number): void => {
    if (!Deno.stderr.isTerminal()) return;
    progress.show(`Reading ${titleOf(maps)}: ${Math.floor(share * 100)}% (Ctrl-C stops)`);
  };
  const options = { ...given, onProgress };
  try {
    const plain = isOpenedInThread(maps, options)
      ? null
      : await (await import("../sources/plain_file.ts")).openPlainFile(maps, options);
    return plain ?? await openInThread(maps, options, false);
  } finally {
    progress.clear();
  }
}
