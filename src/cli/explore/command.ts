// What comes before exploring. It imports little, so that a map can be on its way while the rest loads.

import { UsageError } from "../../core/errors.ts";
import type { Options } from "../../options/table.ts";
import { isStdout } from "../../platform/output.ts";
import { readEnv } from "../../platform/permissions.ts";
import { isTerminal } from "../../platform/process/console.ts";
import { hostsOf } from "../../sources/names.ts";
import { whyUnfit } from "../../terminal/device/probe.ts";
import type { Invocation } from "../arguments.ts";
import { isOpenedInThread, openShowingProgress, sourceOptionsOf } from "../maps.ts";

function checkTerminal({ colors }: Options): void {
  const piped = (["stdout", "stdin"] as const).find((stream) => !isTerminal(stream));
  const lack = piped ? `${piped} is not one` : whyUnfit(readEnv, colors);
  if (lack === null) return;
  throw new UsageError(
    `exploring needs a terminal, and ${lack}.\n` +
      "For a picture, use `ridgewalk render [MAP] -o FILE`; for a browser window, --window.",
  );
}

async function checkUsage(invocation: Invocation): Promise<void> {
  const { maps, options } = invocation;
  if (options.watch && (maps.length === 0 || hostsOf(maps, options.earth).length > 0)) {
    throw new UsageError("--watch needs a MAP on disk to watch");
  }
  if (options.record !== undefined) {
    if (isStdout(options.record)) throw new UsageError("--record needs a file, not stdout");
    const { refuseToOverwrite } = await import("../files/overwrite.ts");
    await refuseToOverwrite(invocation, "--record", [options.record], "path");
  }
  if (options.background !== undefined) {
    // Only P uses it, and a mistake should not wait until then.
    await (await import("../../library/figure.ts")).backgroundOf(options.background);
  }
  if (!options.window) checkTerminal(options);
}

/** Returns the exit status. */
export async function explore(invocation: Invocation): Promise<number> {
  const { maps, options } = invocation;
  await checkUsage(invocation);
  // A map that is watched must be stamped before it is read.
  const opening = !options.watch && isOpenedInThread(maps, options)
    ? openShowingProgress(maps, sourceOptionsOf(invocation))
    : undefined;
  // Its failure is reported when it is awaited.
  opening?.catch(() => {});
  return await (await import("./exploring.ts")).exploreUntilEnded(invocation, opening);
}
