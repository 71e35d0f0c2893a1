import { setTimeout as sleep } from "node:timers/promises";

/** Time enough for `kill` to start and finish, unless it is stopped. */
const TRIAL_MS = 300;
/** Time for signals that are on their way to arrive. */
const SETTLE_MS = 80;

function signalGroup(signal: string): Promise<unknown> {
  const env = { PATH: Deno.env.get("PATH") ?? "" };
  const args = ["-s", signal, "0"];
  // Deno refuses to start a program under a narrow permission while LD_* variables are set.
  return new Deno.Command("kill", { args, env, clearEnv: true, stdin: "null" }).output();
}

/**
 * Stops this process's whole job, and resolves once the shell continues it. The caller must be
 * listening for SIGTSTP. Where nothing can stop, or nothing could continue it, it resolves at once.
 */
export async function suspendJob(): Promise<void> {
  if (Deno.build.os === "windows") return;
  // A prompt for the permission would compete with our own reading of the keyboard.
  if (Deno.permissions.querySync({ name: "run", command: "kill" }).state !== "granted") return;
  try {
    // The kernel drops SIGTSTP where no shell controls the job, as under `ssh -t host ridgewalk`,
    // and `kill`, which is part of the job, then finishes. Where a shell does, SIGSTOP follows,
    // because `deno task` doesn't stop for less.
    const trial = signalGroup("TSTP");
    if (await Promise.race([trial, sleep(TRIAL_MS, "stopped")]) === "stopped") {
      await Promise.all([signalGroup("STOP"), trial]);
    }
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
  await sleep(SETTLE_MS);
}
