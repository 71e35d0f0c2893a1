import { setTimeout as sleep } from "node:timers/promises";
import { isGranted } from "../permissions.ts";
import { type ProgramName, runProgram } from "../programs/programs.ts";
import { SYSTEM } from "../system.ts";

export const HAS_JOB_CONTROL: boolean = SYSTEM !== "windows";

/** Time enough for `kill` to start and finish, unless it is stopped. */
const TRIAL_MS = 300;
/** Time for signals that are on their way to arrive. */
const SETTLE_MS = 80;

/** What a program prints, or null if it is missing or may not be run. */
async function outputOf(program: ProgramName, ...args: string[]): Promise<string | null> {
  return (await runProgram(program, { args }))?.stdout ?? null;
}

/**
 * Stops this process's whole job, and resolves once the shell continues it. The caller must be
 * listening for SIGTSTP. Where nothing can stop, or nothing could continue it, it resolves at once.
 */
export async function suspendJob(): Promise<void> {
  // The kernel drops SIGTSTP where no shell controls the job, as under `ssh -t host ridgewalk`, and
  // `kill`, which is part of the job, then finishes. Where a shell does, SIGSTOP follows, because
  // `deno task` doesn't stop for less.
  const trial = outputOf("kill", "-s", "TSTP", "0");
  const outcome = await Promise.race([trial, sleep(TRIAL_MS, "stopped")]);
  if (outcome === "stopped") await Promise.all([outputOf("kill", "-s", "STOP", "0"), trial]);
  else if (outcome === null && isGranted({ name: "run" })) Deno.kill(0, "SIGSTOP");
  await sleep(SETTLE_MS);
}

/**
 * Whether another job has the terminal, as after `bg`. Taking it then would stop this process but
 * not `deno task`, and `fg` doesn't continue a job that seems to be running.
 */
export async function inBackground(): Promise<boolean> {
  const groups = await outputOf("ps", "-o", "pgid=", "-o", "tpgid=", "-p", String(Deno.pid));
  const [own, foreground] = (groups ?? "").trim().split(/\s+/).map(Number);
  return foreground > 0 && foreground !== own;
}

/**
 * For a job that is killed while it is suspended. Deno sets the terminal's mode as it exits, which
 * would stop a background job again, so once all else is done the process ends itself before that.
 */
export function exitFromBackground(): void {
  addEventListener("unload", () => Deno.kill(Deno.pid, "SIGKILL"));
}
