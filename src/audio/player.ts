// Music in a terminal, through the first of the system's players that works.

import { powerShellWord } from "../core/shell.ts";
import { discard, writeTemporary } from "../platform/output.ts";
import { readEnv } from "../platform/permissions.ts";
import {
  mayRun,
  PROGRAMS,
  type RunningProgram,
  startProgram,
} from "../platform/programs/programs.ts";
import { SAMPLE_RATE, synthesise } from "./synth.ts";
import { encodeWav, WAV_HEADER_BYTES } from "./wav.ts";

export interface Player {
  /** Starts the tune from its beginning, or silences it at once. */
  set(on: boolean): void;
  /** Why there is no sound, if that is known when `set(true)` returns. */
  readonly hint: string | null;
  /** Resolves when no player and no temporary file is left. */
  close(): Promise<void>;
}

interface Program {
  readonly name: (typeof PROGRAMS.sound)[number];
  /** Its arguments if it reads samples from stdin, or how to make them for a WAV file's path. */
  readonly args: string[] | ((path: string) => string[]);
}

const RATE = `--rate=${SAMPLE_RATE}`;
const PLAYERS: readonly Program[] = [
  { name: "pacat", args: ["--raw", "--format=s16le", RATE, "--channels=1", "--latency-msec=150"] },
  // Newer versions need --raw, and older ones refuse it.
  { name: "pw-play", args: ["--raw", "--format=s16", RATE, "--channels=1", "-"] },
  { name: "pw-play", args: ["--format=s16", RATE, "--channels=1", "-"] },
  { name: "aplay", args: ["-q", "-t", "raw", "-f", "S16_LE", RATE, "-c", "1", "-B", "200000"] },
  { name: "afplay", args: (path) => [path] },
  {
    name: "powershell",
    args: (path) => [
      "-NoProfile",
      "-Command",
      `(New-Object Media.SoundPlayer ${powerShellWord(path)}).PlaySync()`,
    ],
  },
];

/** Samples are sent this far ahead, so a player that is left behind runs dry at once. */
const LEAD_MS = 500;
const CHUNK_MS = 100;
/** A player that ends sooner than this has failed. */
const TRIAL_MS = 2000;
const NO_PLAYER = "no music: found no working player (pacat, pw-play, aplay)";

/** Feeds a player the tune round and round, at the pace of the clock, until it is gone. */
async function feed(child: RunningProgram, samples: Uint8Array): Promise<void> {
  const writer = child.stdin.getWriter();
  const chunk = SAMPLE_RATE * 2 * CHUNK_MS / 1000;
  let sentUntil = 0, timer: ReturnType<typeof setTimeout> | undefined, wake = (): void => {};
  let ended = false;
  child.status.then(() => {
    ended = true;
    clearTimeout(timer);
    wake();
  });
  try {
    for (let at = 0; !ended; at = at + chunk < samples.length ? at + chunk : 0) {
      await writer.write(samples.subarray(at, at + chunk));
      sentUntil = Math.max(sentUntil, performance.now()) + CHUNK_MS;
      const wait = sentUntil - LEAD_MS - performance.now();
      if (wait > 0 && !ended) await new Promise<void>((go) => timer = setTimeout(wake = go, wait));
    }
    await writer.close();
  } catch {
    // The pipe broke: the player has ended, which its status tells.
  }
}

class SystemPlayer implements Player {
  hint: string | null = null;
  readonly #onSilence: ((hint: string) => void) | undefined;
  /** Those that haven't failed. */
  #programs: readonly Program[] = PLAYERS;
  #child: RunningProgram | null = null;
  #wav: Uint8Array | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  readonly #silence = (): void => this.set(false);

  constructor(onSilence?: (hint: string) => void) {
    this.#onSilence = onSilence;
    addEventListener("unload", this.#silence);
    addEventListener("error", this.#silence);
  }

  set(on: boolean): void {
    if (on) {
      if (this.#child === null) this.#start();
      return;
    }
    try {
      this.#child?.kill("SIGKILL");
    } catch {
      // It has just ended by itself.
    }
    this.#child = null;
  }

  async close(): Promise<void> {
    this.set(false);
    removeEventListener("unload", this.#silence);
    removeEventListener("error", this.#silence);
    await this.#ended;
  }

  #start(): void {
    const remote = ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"].some(readEnv);
    if (remote) return void (this.hint = "no music over SSH; --window plays it");
    if (!PROGRAMS.sound.some(mayRun)) {
      return void (this.hint = `${NO_PLAYER} that --allow-run permits`);
    }
    for (; this.#programs.length > 0; this.#programs = this.#programs.slice(1)) {
      const program = this.#programs[0];
      if (mayRun(program.name) && this.#launch(program)) return;
    }
    this.hint = NO_PLAYER;
  }

  #tune(): Uint8Array {
    return this.#wav ??= encodeWav(synthesise());
  }

  #launch({ name, args }: Program): boolean {
    const piped = Array.isArray(args);
    const file = piped ? null : this.#writeFile();
    const child = piped
      ? startProgram(name, { args, stdin: "piped" })
      : file && startProgram(name, { args: args(file) });
    if (!child) {
      if (file) discard(file);
      return false;
    }
    this.#child = child;
    const feeding = piped && feed(child, this.#tune().subarray(WAV_HEADER_BYTES));
    this.#ended = Promise.all([this.#ended, feeding, this.#watch(child, file)]);
    return true;
  }

  /** When a player ends by itself, plays the next round or, if it failed, tries the next player. */
  async #watch(child: RunningProgram, file: string | null): Promise<void> {
    const startedAt = performance.now();
    const { success } = await child.status;
    const worked = performance.now() - startedAt >= TRIAL_MS;
    // Not before: PowerShell may take many seconds to come to the file, and then holds it open.
    if (file) discard(file);
    if (this.#child !== child) return;
    this.set(false);
    if (!worked || !success) this.#programs = this.#programs.slice(1);
    this.#start();
    if (this.hint !== null) this.#onSilence?.(this.hint);
  }

  #writeFile(): string | null {
    try {
      return writeTemporary(".wav", this.#tune());
    } catch {
      return null;
    }
  }
}

/** `onSilence` is told the hint if the players turn out not to work after `set(true)` returned. */
export function openPlayer(onSilence?: (hint: string) => void): Player {
  return new SystemPlayer(onSilence);
}
