import { UsageError } from "../core/errors.ts";
import { VERSION } from "../core/version.ts";
import { readOverlays, withPlacesFound } from "../library/layers/overlay_files.ts";
import { type Invocation, parseArguments, UnknownFlag } from "./arguments.ts";
import { fail, failOnUncaughtErrors } from "./exit.ts";
import { enterUsersFolder } from "../platform/process/launch.ts";
import { print } from "../platform/output.ts";
import { announceHosts } from "./maps.ts";
import { obtainPermissions } from "./permissions.ts";

async function info(invocation: Invocation): Promise<void> {
  if (invocation.maps.length === 0) {
    throw new UsageError("info needs a file: ridgewalk info MAP [--json]");
  }
  const { runInfo } = await import("./info/command.ts");
  await print(await runInfo(invocation));
}

/** Returns the exit status. Each command's modules load only when it is the one asked for. */
async function dispatch(args: readonly string[]): Promise<number> {
  const request = parseArguments(args);
  if ("asks" in request) {
    const { asks, command } = request;
    if (asks === "version") await print(`ridgewalk ${VERSION}`);
    else await print((await import("./help.ts")).helpText(command, asks === "all options"));
    return 0;
  }
  obtainPermissions(request);
  enterUsersFolder();
  const overlays = await readOverlays(request.options), { command } = request;
  const invocation = { ...request, overlays, options: withPlacesFound(request.options, overlays) };
  announceHosts(invocation);
  if (command === "explore") {
    return await (await import("./explore/command.ts")).explore(invocation);
  }
  if (command === "render") await (await import("./render/command.ts")).render(invocation);
  else if (command === "profile") await (await import("./profile/command.ts")).profile(invocation);
  else if (command === "export") await (await import("./export/command.ts")).exportMap(invocation);
  else await info(invocation);
  return 0;
}

async function failWithAdvice(error: unknown): Promise<never> {
  if (error instanceof UnknownFlag) {
    error.message += `; ${(await import("./spelling.ts")).adviceOn(error.flag)}`;
  }
  return fail(error);
}

/** Runs a command line and ends the process. */
export async function run(args: readonly string[]): Promise<never> {
  failOnUncaughtErrors();
  // Exiting outright, since a pending read of the keyboard would keep the process alive.
  Deno.exit(await dispatch(args).catch(failWithAdvice));
}
