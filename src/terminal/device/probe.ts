import type { Token } from "../../input/tokens.ts";
import { DISPLAY_MODES, type DisplayMode } from "../../options/program.ts";
import { type Colors, USUAL_CELL } from "../encode/encoder.ts";
import { type SixelLimits, USUAL_SIXEL_LIMITS } from "../encode/sixel.ts";

/** Sets a colour and reads it back. */
const ASK_TRUECOLOR = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m";
/** Only recent terminals answer for synchronised output, and all of those have truecolor. */
const ASK_RECENT = "\x1b[?2026$p";
const ASK_KITTY_GRAPHICS = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
const ASK_SIZES = "\x1b[16t\x1b[14t";
const ASK_SIXEL_LIMITS = "\x1b[?1;1;0S\x1b[?2;1;0S";
const SIXEL_ATTRIBUTE = 4;
/** xterm tells its window's size only as the largest sixel picture, and only below this. */
const XTERM_LIMIT = 1000;

/** What a terminal can do, from the environment and from its answers, which may come late. */
export class Capabilities {
  colors: Colors;
  sixelLimits: SixelLimits = USUAL_SIXEL_LIMITS;
  /** Multiplexers claim graphics that the terminal around them may lack. */
  readonly #multiplexed: boolean;
  #kitty: boolean = false;
  #sixel: boolean = false;
  #cell: readonly number[] | null = null;
  #area: readonly number[] | null = null;

  constructor(env: (name: string) => string | undefined) {
    const term = env("TERM") ?? "";
    const tmux = Boolean(env("TMUX")) || term.startsWith("tmux");
    this.#multiplexed = tmux || term.startsWith("screen");
    // tmux takes any colour, and reduces it itself if it must.
    const truecolor = tmux || /^(truecolor|24bit)$/i.test(env("COLORTERM") ?? "") ||
      /direct|kitty|ghostty|alacritty|foot|wezterm/.test(term) || Boolean(env("WT_SESSION"));
    this.colors = truecolor ? "truecolor" : "256";
  }

  /** The queries to send at the start. A terminal may print parts of those it doesn't know. */
  get queries(): string {
    return this.#multiplexed
      ? ASK_SIZES
      : ASK_TRUECOLOR + ASK_RECENT + ASK_KITTY_GRAPHICS + ASK_SIZES;
  }

  /** The queries whose answers change with the window's size, or that only sixel terminals know. */
  get sizeQueries(): string {
    return ASK_SIZES + (this.#sixel ? ASK_SIXEL_LIMITS : "");
  }

  /** The display modes that the terminal has confirmed. */
  get modes(): DisplayMode[] {
    return DISPLAY_MODES.filter((mode) =>
      mode === "kitty" ? this.#kitty : mode === "sixel" ? this.#sixel : true
    );
  }

  /** A cell's size in pixels, on a screen of this many. */
  cell(columns: number, rows: number): { cellWidth: number; cellHeight: number } {
    const [width, height] = this.#area ??
      [this.sixelLimits.width, this.sixelLimits.height].map((side) =>
        side < XTERM_LIMIT ? side : 0
      );
    const across = Math.floor(width / columns), down = Math.floor(height / rows);
    const [cellWidth, cellHeight] = this.#cell ?? [across || down >> 1, down || across * 2];
    const likely = cellWidth >= 2 && cellHeight >= cellWidth && cellHeight <= 200 &&
      cellHeight <= cellWidth * 3;
    return likely ? { cellWidth, cellHeight } : USUAL_CELL;
  }

  learn(token: Token): void {
    if (token.kind === "string") {
      if (token.opener === "P" && /48[:;]2[:;].*1[:;]2[:;]3m/.test(token.body)) {
        this.colors = "truecolor";
      }
      if (token.opener === "_" && token.body === "Gi=31;OK") this.#kitty = true;
    } else if (token.kind === "csi") {
      const numbers = token.body.split(";").map((field) => Number(field.replace(/\D/g, "")));
      this.#learnReport(token.final, numbers);
    }
  }

  #learnReport(final: string, [subject, ...values]: number[]): void {
    if (final === "c") this.#sixel = !this.#multiplexed && values.includes(SIXEL_ATTRIBUTE);
    else if (final === "y" && subject === 2026 && values[0] > 0) this.colors = "truecolor";
    else if (final === "t" && values[0] > 0 && values[1] > 0) {
      if (subject === 6) this.#cell = [values[1], values[0]];
      if (subject === 4) this.#area = [values[1], values[0]];
    } else if (final === "S" && values[0] === 0 && values[1] > 1) {
      if (subject === 1) this.sixelLimits = { ...this.sixelLimits, colours: values[1] };
      if (subject === 2 && values[2] > 0) {
        this.sixelLimits = { ...this.sixelLimits, width: values[1], height: values[2] };
      }
    }
  }
}
