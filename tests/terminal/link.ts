// The whole program on a pseudo-terminal, seen through a link of limited speed with a deep buffer,
// as SSH has. The terminal at the far end is emulated.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LOOPBACK_ONLY, ROOT } from "../support/needs.ts";
import { Replay } from "./replay.ts";
import { quoted, sleep, until } from "./until.ts";

const PACKET_BYTES = 1400;
const FRAME_END = "\x1b[?2026l";

export const PROGRAM = [Deno.execPath(), "run", ...LOOPBACK_ONLY, join(ROOT, "main.ts")];

export class Link {
  /** What has reached the terminal. */
  bytes = 0;
  frames = 0;
  /** Whether the terminal answers queries, and whether the link takes anything at all. */
  answers = true;
  reads = true;
  readonly screen;
  readonly rows;
  readonly delay;
  #folder = Deno.makeTempDirSync();
  #packets: { bytes: Uint8Array; due: number }[] = [];
  #closed = false;
  #child;
  #keyboard;
  #pumps;

  constructor(command: string[], { columns = 80, rows = 24, megabits = Infinity, roundTrip = 0 }) {
    this.rows = rows;
    this.delay = roundTrip / 2;
    this.screen = new Replay(columns, rows);
    this.screen.terminal.onData((answer) => this.answers && this.type(answer));
    const script = `stty cols ${columns} rows ${rows}; ` +
      `sh -c 'echo $$ > pid; exec "$@"' sh ${command.map(quoted).join(" ")}; ` +
      "echo $? > result; mv result status";
    this.#child = new Deno.Command("script", {
      args: ["-qefc", script, "/dev/null"],
      cwd: this.#folder,
      env: { SHELL: "/bin/sh", TERM: "xterm-256color", COLORTERM: "truecolor", TMUX: "" },
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    this.#keyboard = this.#child.stdin.getWriter();
    this.#pumps = Promise.all([this.#take(megabits * 125), this.#deliver()]);
  }

  get statusLine() {
    return this.screen.line(this.rows - 1);
  }

  get text() {
    return Array.from({ length: this.rows }, (_, row) => this.screen.line(row)).join("\n");
  }

  get restored() {
    return this.screen.terminal.buffer.active.type === "normal";
  }

  async type(text: string) {
    await sleep(this.delay);
    // The program may have ended meanwhile.
    await this.#keyboard.write(new TextEncoder().encode(text)).catch(() => {});
  }

  until(check: () => unknown) {
    return until(check, () => `${check}\n${this.text.slice(-1000)}`, 2);
  }

  signal(name: Deno.Signal) {
    Deno.kill(Number(Deno.readTextFileSync(join(this.#folder, "pid"))), name);
  }

  /** The program's exit status, once it has one. */
  async exit() {
    await this.until(() => this.#ended);
    return Number(Deno.readTextFileSync(join(this.#folder, "status")));
  }

  async close() {
    if (!this.#ended) this.signal("SIGKILL");
    this.reads = this.#closed = true;
    await this.#pumps;
    await this.#keyboard.close().catch(() => {});
    await this.#child.status;
    await sleep(this.delay + 5);
    Deno.removeSync(this.#folder, { recursive: true });
  }

  get #ended() {
    return existsSync(join(this.#folder, "status"));
  }

  async #take(bytesPerMs: number) {
    let freeAt = 0;
    for await (const chunk of this.#child.stdout) {
      for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
        const bytes = chunk.slice(at, at + PACKET_BYTES);
        freeAt = Math.max(freeAt, performance.now()) + bytes.length / bytesPerMs;
        this.#packets.push({ bytes, due: freeAt + this.delay });
      }
      while (!this.reads) await sleep(20);
    }
  }

  async #deliver() {
    const decoder = new TextDecoder();
    let tail = "";
    while (!this.#closed) {
      let text = "";
      while (this.#packets[0]?.due <= performance.now()) {
        const { bytes } = this.#packets.shift()!;
        this.bytes += bytes.length;
        text += decoder.decode(bytes, { stream: true });
      }
      await (text ? this.screen.write(text) : sleep(1));
      this.frames += (tail + text).split(FRAME_END).length - 1;
      tail = (tail + text).slice(1 - FRAME_END.length);
    }
  }
}
