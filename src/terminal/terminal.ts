import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Image } from "../core/grid.ts";
import type { Display, Hud } from "../explore/display.ts";
import type { FrameSize } from "../frame/frame.ts";
import type { Action, Focus } from "../input/events.ts";
import { TerminalInput } from "../input/terminal_input.ts";
import type { Token } from "../input/tokens.ts";
import type { DisplayMode } from "../options/program.ts";
import type { KeyScheme } from "../options/session.ts";
import { type EndSignal, onEndSignal, onSignal } from "../platform/process/signals.ts";
import { readEnv } from "../platform/permissions.ts";
import {
  exitFromBackground,
  HAS_JOB_CONTROL,
  inBackground,
  suspendJob,
} from "../platform/process/job_control.ts";
import { Capabilities } from "./device/probe.ts";
import { Tty } from "./device/tty.ts";
import { drawsPixels } from "./encode/displays.ts";
import type { Colors } from "./encode/encoder.ts";
import { Presenter } from "./presenter.ts";

export interface TerminalSetup {
  readonly colors: Colors | "auto";
  /** Left out, it is half blocks wherever they can be shown. */
  readonly display?: DisplayMode;
  /** Left out, it adapts to the link. */
  readonly tolerance?: number;
  readonly keys: KeyScheme;
  /** Whether to restore the screen even if the process is killed, at the cost of a second one. */
  readonly guarded: boolean;
  onAction(action: Action): void;
  /** What takes the keys now. Default: the picture. */
  focus?(): Focus | undefined;
  /** Something to tell the user about this terminal. Some of it is known only after the start. */
  onNotice(text: string): void;
  /** The program should end, and call `close`. A terminal that is gone counts as SIGHUP. */
  onEnd(why: EndSignal): void;
}

/** How long the first frame waits for the terminal's answers, and for those about graphics. */
const PROBE_MS = 250, GRAPHICS_PROBE_MS = 2000;

const PIXELS_HINT = "G shows real pixels";
const MOSH_NOTICE = "If the picture is noise, this mosh is older than 1.4: give --colors 256.";

/** Takes over the terminal until `close`. */
export async function openTerminal(options: TerminalSetup): Promise<Terminal> {
  const terminal = new Terminal(options);
  await terminal.start();
  return terminal;
}

/** A terminal in use: its keys become actions, and it is restored however the program ends. */
export class Terminal implements Display {
  hint: string | undefined;
  readonly #options: TerminalSetup;
  readonly #capabilities: Capabilities = new Capabilities(readEnv);
  readonly #tty: Tty;
  readonly #presenter: Presenter;
  readonly #input: TerminalInput;
  readonly #listening: AbortController = new AbortController();
  #inputTimer: ReturnType<typeof setTimeout> | undefined;
  #started: boolean = false;
  #sizesAsked: boolean = false;
  #suspension: Promise<void> | null = null;
  #closing: Promise<void> | null = null;
  #ending: boolean = false;

  constructor(options: TerminalSetup) {
    this.#options = options;
    this.#tty = new Tty(options.tolerance, (bytes) => this.#feed(bytes), () => this.#end("SIGHUP"));
    this.#tty.guarded = options.guarded;
    const mode = options.display ?? this.#capabilities.modes[0];
    this.#presenter = new Presenter(this.#tty, this.#capabilities, options.colors, mode);
    this.#input = new TerminalInput(options.keys, {
      action: (action) => this.#tty.entered && options.onAction(action),
      suspend: () => this.#suspend(),
      redraw: () => this.#presenter.invalidate(),
      reply: (token) => this.#takeReply(token),
      cellShare: () => this.#presenter.cellShare(),
      pointOf: (column, row) => this.#presenter.pointOf(column, row),
      focus: () => options.focus?.() ?? "picture",
    });
  }

  /** After `close`: the terminal has stopped reading, so printing on it would block. Just exit. */
  get stalled(): boolean {
    return this.#tty.stalled;
  }

  /** Enters the terminal and asks what it can do. Answers that come late still count. */
  async start(): Promise<void> {
    const { display, onNotice } = this.#options, { locale } = this.#capabilities;
    this.#listen();
    this.#tty.enter(this.#capabilities.queries);
    const deadline = performance.now() +
      (display && drawsPixels(display) ? GRAPHICS_PROBE_MS : PROBE_MS);
    while (this.#tty.pacer.owed > 0 && !this.#ending && performance.now() < deadline) {
      await sleep(2);
    }
    const { modes } = this.#capabilities;
    this.#started = true;
    if (display && !modes.includes(display)) {
      onNotice(`This terminal doesn't confirm ${display} graphics; showing ${modes[0]} blocks`);
    } else if (!display && locale) {
      onNotice(`${locale} is not UTF-8, so whole cells are drawn; G tries finer blocks.`);
    }
    if (this.#hidesPixels) this.hint = PIXELS_HINT;
  }

  /** Whether the terminal has real pixels, one press of G away. */
  get #hidesPixels(): boolean {
    const { modes } = this.#capabilities, { display = modes[0] } = this.#options;
    return display === "half" && modes.some(drawsPixels);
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
    onEndSignal((name) => this.#end(name), signal);
    onSignal("SIGTSTP", () => this.#suspend(), signal);
    // Something else stopped the program, and the shell has had the terminal meanwhile.
    onSignal("SIGCONT", () => this.#pause(() => Promise.resolve()), signal);
    onSignal("SIGWINCH", () => {
      this.#presenter.invalidate();
      this.#tty.ask(this.#capabilities.sizeQueries);
    }, signal);
    addEventListener("unload", () => this.#tty.abandon(), { signal });
    addEventListener("error", (event) => this.#crash(event, event.error), { signal });
    addEventListener("unhandledrejection", (event) => this.#crash(event, event.reason), { signal });
  }

  /** Holds an uncaught error back until it can be read on the ordinary screen. */
  #crash(event: Event, error: unknown): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    this.close().then(() => this.stalled ? process.exit(1) : reportError(error));
  }

  #end(why: EndSignal): void {
    if (this.#ending) return;
    this.#ending = true;
    this.#options.onEnd(why);
  }

  #suspend(): void {
    if (!HAS_JOB_CONTROL) return;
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
      if (this.stalled) return this.#end("SIGHUP");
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
    const { colors, onNotice } = this.#options, capabilities = this.#capabilities;
    const hidPixels = this.#hidesPixels, known = capabilities.model;
    capabilities.learn(token);
    if (this.#started && this.#hidesPixels && !hidPixels) onNotice(`${PIXELS_HINT}.`);
    const model = known ? undefined : capabilities.model;
    if (model === "mosh" && colors === "auto") onNotice(MOSH_NOTICE);
    // While it watches for the mouse's reports, it keeps an Esc back until the next key.
    if (model === "GNU screen") this.#tty.doWithoutMouse();
    if (token.kind !== "csi") return;
    if (token.body + token.final === "0n") this.#tty.acknowledge();
    if (token.final !== "c" || token.body.startsWith(">")) return;
    this.#tty.pacer.resume();
    if (this.#sizesAsked || !this.#capabilities.modes.includes("sixel")) return;
    this.#sizesAsked = true;
    this.#tty.ask(this.#capabilities.sizeQueries);
  }
}
