import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import type { Image } from "../core/grid.ts";
import type { Display, Hud } from "../explore/display.ts";
import type { FrameSize } from "../frame/frame.ts";
import type { Action } from "../input/events.ts";
import { TerminalInput } from "../input/terminal_input.ts";
import type { Token } from "../input/tokens.ts";
import type { DisplayMode } from "../options/program.ts";
import type { KeyScheme } from "../options/session.ts";
import { readEnv } from "../platform/permissions.ts";
import { exitFromBackground, inBackground, suspendJob } from "./device/job_control.ts";
import { Capabilities } from "./device/probe.ts";
import { Tty } from "./device/tty.ts";
import { drawsPixels } from "./encode/displays.ts";
import type { Colors } from "./encode/encoder.ts";
import { Presenter } from "./presenter.ts";

/** A signal, or "hangup" for a terminal that is gone. */
export type EndReason = "SIGINT" | "SIGTERM" | "SIGHUP" | "SIGQUIT" | "hangup";

export interface TerminalOptions {
  readonly colors: Colors | "auto";
  readonly display: DisplayMode;
  /** Left out, it adapts to the link. */
  readonly tolerance?: number;
  readonly keys: KeyScheme;
  onAction(action: Action): void;
  /** The program should end, and call `close`. */
  onEnd(why: EndReason): void;
}

/** How long the first frame waits for the terminal's answers, and for those about graphics. */
const PROBE_MS = 250, GRAPHICS_PROBE_MS = 2000;

/** Takes over the terminal until `close`. */
export async function openTerminal(options: TerminalOptions): Promise<Terminal> {
  if (!Deno.stdin.isTerminal() || !Deno.stdout.isTerminal()) {
    throw new UsageError("exploring needs a terminal; to write pictures, use `ridgewalk render`");
  }
  const terminal = new Terminal(options);
  await terminal.start();
  return terminal;
}

/** A terminal in use: its keys become actions, and it is restored however the program ends. */
export class Terminal implements Display {
  /** What the user should be told about this terminal. */
  readonly notices: string[] = [];
  readonly #options: TerminalOptions;
  readonly #capabilities: Capabilities = new Capabilities(readEnv);
  readonly #tty: Tty;
  readonly #presenter: Presenter;
  readonly #input: TerminalInput;
  readonly #listening: AbortController = new AbortController();
  #inputTimer: ReturnType<typeof setTimeout> | undefined;
  #sizesAsked: boolean = false;
  #suspension: Promise<void> | null = null;
  #closing: Promise<void> | null = null;
  #ending: boolean = false;

  constructor(options: TerminalOptions) {
    this.#options = options;
    this.#tty = new Tty(options.tolerance, (bytes) => this.#feed(bytes), () => this.#end("hangup"));
    this.#presenter = new Presenter(this.#tty, this.#capabilities, options.colors, options.display);
    this.#input = new TerminalInput(options.keys, {
      action: (action) => this.#tty.entered && options.onAction(action),
      suspend: () => this.#suspend(),
      redraw: () => this.#presenter.invalidate(),
      reply: (token) => this.#takeReply(token),
      cellShare: () => this.#presenter.cellShare(),
    });
  }

  /** After `close`: the terminal has stopped reading, so printing on it would block. Just exit. */
  get stalled(): boolean {
    return this.#tty.stalled;
  }

  /** Enters the terminal and asks what it can do. Answers that come late still count. */
  async start(): Promise<void> {
    const { display } = this.#options;
    this.#listen();
    this.#tty.enter(this.#capabilities.queries);
    const deadline = performance.now() + (drawsPixels(display) ? GRAPHICS_PROBE_MS : PROBE_MS);
    while (this.#tty.pacer.owed > 0 && !this.#ending && performance.now() < deadline) {
      await sleep(2);
    }
    if (!this.#capabilities.modes.includes(display)) {
      this.notices.push(`This terminal doesn't confirm ${display} graphics; showing half blocks`);
    }
  }

  frameSize(moving: boolean): FrameSize | null {
    return this.#presenter.frameSize(moving);
  }

  wantsFrame(): boolean {
    return this.#presenter.wantsFrame();
  }

  show(image: Image, hud: Hud, drawMs: number): void {
    this.#presenter.show(image, hud, drawMs);
  }

  nextMode(): string {
    return this.#presenter.nextMode();
  }

  /** Gives the terminal back as it was. It takes a few seconds at most, and may be called again. */
  close(): Promise<void> {
    this.#ending = true;
    return this.#closing ??= (async () => {
      await this.#suspension;
      await this.#tty.leave();
      clearTimeout(this.#inputTimer);
      this.#listening.abort();
      this.#tty.release();
    })();
  }

  #listen(): void {
    const { signal } = this.#listening;
    const on = (name: Deno.Signal, handle: () => void): void => {
      if (Deno.build.os === "windows" && name !== "SIGINT") return;
      Deno.addSignalListener(name, handle);
      signal.addEventListener("abort", () => Deno.removeSignalListener(name, handle));
    };
    for (const name of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
      on(name, () => this.#end(name));
    }
    on("SIGTSTP", () => this.#suspend());
    // Something else stopped the program, and the shell has had the terminal meanwhile.
    on("SIGCONT", () => this.#pause(() => Promise.resolve()));
    on("SIGWINCH", () => {
      this.#presenter.invalidate();
      this.#tty.ask(this.#capabilities.sizeQueries);
    });
    addEventListener("unload", () => this.#tty.abandon(), { signal });
    addEventListener("error", (event) => this.#crash(event, event.error), { signal });
    addEventListener("unhandledrejection", (event) => this.#crash(event, event.reason), { signal });
  }

  /** Holds an uncaught error back until it can be read on the ordinary screen. */
  #crash(event: Event, error: unknown): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    this.close().then(() => this.stalled ? Deno.exit(1) : reportError(error));
  }

  #end(why: EndReason): void {
    if (this.#ending) return;
    this.#ending = true;
    this.#options.onEnd(why);
  }

  #suspend(): void {
    this.#pause(async () => {
      do await suspendJob(); while (await inBackground() && !this.#ending);
      if (this.#ending && await inBackground()) exitFromBackground();
    });
  }

  /** Gives the terminal back for as long as `away` takes. */
  #pause(away: () => Promise<void>): void {
    if (this.#suspension || this.#ending) return;
    this.#input.blur();
    this.#suspension = (async () => {
      await this.#tty.leave();
      if (this.stalled) return this.#end("hangup");
      await away();
      if (this.#ending) return;
      this.#presenter.invalidate();
      this.#tty.enter(this.#capabilities.sizeQueries);
    })().finally(() => this.#suspension = null);
  }

  #feed(bytes: Uint8Array): void {
    this.#input.feed(bytes, performance.now());
    this.#watchInput();
  }

  #watchInput(): void {
    clearTimeout(this.#inputTimer);
    const wait = this.#input.deadline - performance.now();
    if (wait === Infinity || this.#closing) return;
    // After a long task this timer may run ahead of bytes that came in time, so it lets them in.
    this.#inputTimer = setTimeout(() => {
      this.#inputTimer = setTimeout(() => {
        this.#input.expire(performance.now());
        this.#watchInput();
      }, 2);
    }, Math.max(0, wait));
  }

  #takeReply(token: Token): void {
    this.#capabilities.learn(token);
    if (token.kind !== "csi") return;
    if (token.body + token.final === "0n") this.#tty.acknowledge();
    if (token.final !== "c") return;
    this.#tty.pacer.resume();
    if (this.#sizesAsked || !this.#capabilities.modes.includes("sixel")) return;
    this.#sizesAsked = true;
    this.#tty.ask(this.#capabilities.sizeQueries);
  }
}
