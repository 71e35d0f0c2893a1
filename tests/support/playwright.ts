// Debian's Chromium, driven by Playwright.
import fs from "node:fs";
import { findProgram } from "./needs.ts";

let loading;

/** As it loads, Playwright looks in /proc for signs of WSL, which Deno refuses without -A. */
async function load() {
  const { existsSync } = fs;
  fs.existsSync = (path) => !String(path).startsWith("/proc/") && existsSync(path);
  try {
    return await import("npm:playwright-core@1.66.1");
  } finally {
    fs.existsSync = existsSync;
  }
}

export async function launchChromium(args: string[] = ["--disable-gpu"]) {
  const { chromium } = await (loading ??= load());
  const quiet = ["quic", "background-networking", "component-update", "sync"];
  return await chromium.launch({
    executablePath: findProgram("chromium"),
    args: [...args, ...quiet.map((feature) => `--disable-${feature}`)],
  });
}
