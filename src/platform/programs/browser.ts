// Opens the page: as an app window where there is a Chromium-family browser, else in the default one.

import { powerShellWord } from "../../core/shell.ts";
import { isGranted } from "../permissions.ts";
import { type ProgramName, PROGRAMS, startProgram } from "./programs.ts";
import { SYSTEM } from "../system.ts";

const MAC_CHROMIUMS = [
  "Google Chrome",
  "Chromium",
  "Microsoft Edge",
  "Brave Browser",
];

type Launch = readonly [ProgramName, ...string[]];

function isRoot(): boolean {
  return isGranted({ name: "sys", kind: "uid" }) && Deno.uid() === 0;
}

/** Command lines to try, best first. */
function launches(url: string): Launch[] {
  const app = [`--app=${url}`, "--window-size=1280,720", "--no-first-run"];
  switch (SYSTEM) {
    case "macos":
      return [
        ...MAC_CHROMIUMS.map((name): Launch => ["open", "-na", name, "--args", ...app]),
        ["open", url],
      ];
    case "windows":
      return [["msedge", app.join(" ")], [url]].map((words): Launch => [
        "powershell",
        "-NoProfile",
        "-Command",
        `Start-Process ${words.map(powerShellWord).join(" ")}`,
      ]);
    default: {
      // Chromium won't start as root with its sandbox on.
      const flags = isRoot() ? [...app, "--no-sandbox"] : app;
      return [...PROGRAMS.chromium.map((name): Launch => [name, ...flags]), ["xdg-open", url]];
    }
  }
}

/**
 * Tries one browser after another for as long as each fails and a window is still `wanted`.
 * Resolves to false if they all did. The browser may be the user's own, so it is left to itself.
 */
export async function openBrowser(url: string, wanted: () => boolean): Promise<boolean> {
  for (const [name, ...args] of launches(url)) {
    // Detached, a browser outlives Ctrl-C. But PowerShell then has no console, and exits 0 without
    // running anything; what it starts is independent of it anyway.
    const child = startProgram(name, { args, detached: SYSTEM !== "windows" });
    child?.unref();
    if ((await child?.status)?.success || !wanted()) return true;
  }
  return false;
}
