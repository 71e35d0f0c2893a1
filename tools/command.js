#!/usr/bin/env node
// The command in the npm package. Node is the one interpreter that npm can start on every system,
// so this runs there, and starts Deno on itself with the program's permissions.
import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Packing fills this in. */
const PERMISSIONS = [];

// npm links to this file from elsewhere, and Deno doesn't follow that link.
const SELF = realpathSync(fileURLToPath(import.meta.url));
const ARGS = process.argv.slice(2);

/** The standard streams, and any other open file that an argument names, such as /dev/fd/3. */
function inheritedFiles() {
  const named = ARGS.map((word) => Number(/\/(?:dev|proc\/self)\/fd\/(\d{1,3})$/.exec(word)?.[1]));
  const length = Math.max(2, ...named.filter(Number.isInteger)) + 1;
  return Array.from({ length }, (_, fd) => fd < 3 || named.includes(fd) ? fd : "ignore");
}

/** Runs the program and ends as it does. Resolves, to the error, only if it can't be started. */
function runWith(program, ...lead) {
  const flags = ["--quiet", "--no-config", "--node-modules-dir=manual", ...PERMISSIONS];
  const words = [...lead, "run", ...flags, SELF, ...ARGS];
  const child = spawn(program, words, { stdio: inheritedFiles() });
  for (const signal of ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"]) {
    // Windows's console tells every process itself, and a signal sent there kills outright.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
  return new Promise((resolve) => child.on("error", resolve));
}

/** The script of npm's `deno` package. Windows has it on the PATH only as a batch file. */
function packagedDeno() {
  try {
    return createRequire(SELF).resolve("deno/bin.cjs");
  } catch {
    return null;
  }
}

if ("Deno" in globalThis) await import(new URL("main.js", pathToFileURL(SELF)).href);
else {
  await runWith("deno");
  if (packagedDeno()) await runWith(process.execPath, packagedDeno());
  console.error("ridgewalk: needs Deno; npm install deno brings it");
  process.exit(1);
}
