// The other programs that Ridgewalk may run, and the one way to start them.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { isGranted, readEnv } from "../permissions.ts";
import { IS_DENO } from "../runtime.ts";
import { SYSTEM } from "../system.ts";

/**
 * Every program that may run, by its purpose. The installers' flags and the permission prompts are
 * made from this list, and a test holds deno.json to it.
 */
export const PROGRAMS = {
  jobControl: ["kill", "ps"],
  lastWords: ["tail"],
  sound: ["pacat", "pw-play", "aplay", "afplay", "powershell"],
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "brave-browser",
  ],
  opener: ["xdg-open", "open", "powershell"],
  gdal: ["gdalinfo", "gdal_translate", "ogr2ogr"],
  video: ["ffmpeg"],
} as const;

export type ProgramName = (typeof PROGRAMS)[keyof typeof PROGRAMS][number];

export const ALL_PROGRAMS: readonly ProgramName[] = [...new Set(Object.values(PROGRAMS).flat())];

export type RunningProgram = Deno.ChildProcess;

export function mayRun(name: ProgramName): boolean {
  return isGranted({ name: "env" }) && isGranted({ name: "run", command: name });
}

/** Whether the PATH holds a program. It needs permission to read the PATH's folders. */
export function isInstalled(name: ProgramName): boolean {
  const file = SYSTEM === "windows" ? `${name}.exe` : name;
  return (readEnv("PATH") ?? "").split(delimiter).some((folder) => existsSync(join(folder, file)));
}

/**
 * Starts a program from the PATH, silenced unless `options` say otherwise, or returns null if it is
 * missing or not allowed. It never prompts. Deno refuses a narrow `--allow-run` while the loader's
 * variables are set, so they are left out.
 */
export function startProgram(
  name: ProgramName,
  options: Deno.CommandOptions,
): RunningProgram | null {
  if (!mayRun(name)) return null;
  try {
    const inherited = Object.entries(Deno.env.toObject()).filter(([key]) => !/^(DY)?LD_/.test(key));
    return new Deno.Command(name, {
      stdin: "null",
      stdout: "null",
      stderr: "null",
      ...options,
      clearEnv: true,
      env: { ...Object.fromEntries(inherited), ...options.env },
    }).spawn();
  } catch {
    return null;
  }
}

export interface ProgramResult {
  readonly success: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

type RunOptions = Pick<Deno.CommandOptions, "args" | "env">;

async function runOnNode(
  name: ProgramName,
  { args, env }: RunOptions,
): Promise<ProgramResult | null> {
  const { execFile } = await import("node:child_process");
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: Infinity };
    execFile(name, args, options, (error, stdout, stderr): void => {
      // A code that is a word, such as ENOENT, is the system's and not the program's.
      resolve(typeof error?.code === "string" ? null : { success: !error, stdout, stderr });
    }).stdin?.end();
  });
}

/** Runs a program to its end, or resolves to null if it is missing or not allowed. */
export async function runProgram(
  name: ProgramName,
  options: RunOptions,
): Promise<ProgramResult | null> {
  if (!IS_DENO) return runOnNode(name, options);
  const child = startProgram(name, { ...options, stdout: "piped", stderr: "piped" });
  if (child === null) return null;
  const { success, stdout, stderr } = await child.output();
  const decoder = new TextDecoder();
  return { success, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}
