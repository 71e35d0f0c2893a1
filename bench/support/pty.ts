// The whole program in a 200×50 terminal that keeps up with it. Needs Linux, and util-linux's `script`.
import { join } from "node:path";
import { shellLine } from "../../src/core/shell.ts";
import { ROOT } from "../../tests/support/needs.ts";
import { until } from "../../tests/terminal/until.ts";

/** The program of a checkout. It may reach servers on this machine, and no others. */
export function programAt(checkout: string): string[] {
  const permissions = ["-RWE", "--allow-sys", "--allow-run", "--allow-net=127.0.0.1"];
  return [Deno.execPath(), "run", "-q", ...permissions, join(checkout, "main.ts")];
}

export const PROGRAM: readonly string[] = programAt(ROOT);

/** The milliseconds of CPU time that a process has used, and its children that have ended. */
export function cpuTime(pid: string): { own: number; children: number } {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1].split(" ").map(Number);
  return { own: (fields[11] + fields[12]) * 10, children: (fields[13] + fields[14]) * 10 };
}

export class Pty {
  /** When each frame ended, in milliseconds from the program's start. */
  readonly frames: number[] = [];
  /** The status line as it last was. */
  status: string = "";
  cpuAtFirstFrame: number = 0;
  readonly #started: number = performance.now();
  readonly #keyboard: WritableStreamDefaultWriter<Uint8Array>;
  readonly #ended: Promise<unknown>;
  #pid: string = "";

  constructor(args: readonly string[], program: readonly string[] = PROGRAM) {
    const line = `stty cols 200 rows 50; echo pid=$$.; exec ${shellLine([...program, ...args])}`;
    const child = new Deno.Command("script", {
      args: ["-qfc", line, "/dev/null"],
      // As `deno task start` runs it.
      env: { TERM: "xterm-256color", COLORTERM: "truecolor", TMUX: "", RIDGEWALK_TASK: "1" },
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    this.#keyboard = child.stdin.getWriter();
    this.#ended = Promise.all([this.#read(child.stdout), child.status]);
  }

  get elapsed(): number {
    return performance.now() - this.#started;
  }

  async #read(output: ReadableStream<Uint8Array<ArrayBuffer>>): Promise<void> {
    let tail = "";
    for await (const chunk of output.pipeThrough(new TextDecoderStream())) {
      const text = tail + chunk;
      const count = (mark: string): number => text.split(mark).length - tail.split(mark).length;
      this.#pid ||= /pid=(\d+)\./.exec(text)?.[1] ?? "";
      this.type("\x1b[?62c".repeat(count("\x1b[c")) + "\x1b[0n".repeat(count("\x1b[5n")));
      const row = text.lastIndexOf("\x1b[50H");
      if (row >= 0 && text.includes("\x1b[?2026l", row)) this.status = text.slice(row);
      for (let n = count("\x1b[?2026l"); n > 0; n--) this.frames.push(this.elapsed);
      if (this.frames.length > 0) this.cpuAtFirstFrame ||= cpuTime(this.#pid).own;
      tail = text.slice(-1000);
    }
  }

  type(text: string): void {
    void this.#keyboard.write(new TextEncoder().encode(text)).catch(() => {});
  }

  /** Resolves to the time of the first frame. */
  async firstFrame(): Promise<number> {
    await until(() => this.frames.length > 0, () => "the first frame");
    return this.frames[0];
  }

  /** Its resident memory now, or at its peak. */
  megabytes(which: "VmRSS" | "VmHWM"): number {
    const status = Deno.readTextFileSync(`/proc/${this.#pid}/status`);
    return Number(new RegExp(`${which}:\\s+(\\d+)`).exec(status)![1]) / 1024;
  }

  async quit(): Promise<void> {
    this.type("\x03");
    await this.#ended;
  }
}
