import type { Token } from "../../input/tokens.ts";
import { nonUtf8Locale } from "../../platform/process/console.ts";
import type { ScreenMode } from "../encode/displays.ts";
import { type Colors, USUAL_CELL } from "../encode/encoder.ts";
import { type SixelLimits, USUAL_SIXEL_LIMITS } from "../encode/sixel.ts";

/** Sets a colour and reads it back. */
const ASK_TRUECOLOR = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m";
/** Only recent terminals answer for synchronised output, and all of those have truecolor. */
const ASK_RECENT = "\x1b[?2026$p";
const ASK_KITTY_GRAPHICS = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
/** Answered with `CSI > model ; version ; n c`, which is all that some terminals tell. */
const ASK_MODEL = "\x1b[>c";
const ASK_SIZES = "\x1b[16t\x1b[14t";
const ASK_SIXEL_LIMITS = "\x1b[?1;1;0S\x1b[?2;1;0S";
const SIXEL_ATTRIBUTE = 4;
/** xterm tells its window's size only as the largest sixel picture, and only below this. */
const XTERM_LIMIT = 1000;

/** Terminals by their answers to `ASK_MODEL`. All have truecolor, but for GNU screen. */
const MODELS = [
  ["Konsole", /^>1;115;0$/],
  ["Alacritty", /^>0;\d{4};1$/],
  ["tmux", /^>84;/],
  ["GNU screen", /^>83;/],
  // It has had truecolor since 1.4, and all its versions answer alike.
  ["mosh", /^>1;10;0$/],
] as const;

type Env = (name: string) => string | undefined;

/** Why the terminal that `TERM` names can show no picture, or null if it may. */
export function whyUnfit(env: Env, colors: Colors | "auto"): string | null {
  const term = env("TERM") ?? "";
  if (term === "dumb") return "TERM=dumb can't move its cursor";
  // Serial consoles give such a name whatever is at their other end.
  const colourless = /^vt\d+(-(?!.*(color|direct)).*)?$/.test(term) && colors === "auto";
  return colourless ? `TERM=${term} has no colours (if it does, give --colors 256)` : null;
}

/** What a terminal can do, from the environment and from its answers, which may come late. */
export class Capabilities {
  colors: Colors;
  sixelLimits: SixelLimits = USUAL_SIXEL_LIMITS;
  /** What the terminal has said it is, if it is one of those that need special care. */
  model: (typeof MODELS)[number][0] | undefined;
  /** The setting that says its text is not UTF-8, if one does. */
  readonly locale: string | null;
  /** Terminal.app prints the queries that it doesn't know. */
  readonly #printsQueries: boolean;
  /** Multiplexers claim graphics that the terminal around them may lack. */
  readonly #multiplexed: boolean;
  /** A tmux inside GNU screen may pass truecolor on to it. */
  readonly #insideScreen: boolean;
  readonly #graphics: Set<"kitty" | "sixel"> = new Set();
  #cell: readonly number[] | null = null;
  #area: readonly number[] | null = null;

  constructor(env: Env) {
    const term = env("TERM") ?? "";
    const tmux = Boolean(env("TMUX")) || term.startsWith("tmux");
    const gnuScreen = Boolean(env("STY")) || (term.startsWith("screen") && !tmux);
    this.#multiplexed = tmux || gnuScreen;
    this.#printsQueries = env("TERM_PROGRAM") === "Apple_Terminal";
    this.#insideScreen = Boolean(env("STY"));
    this.locale = nonUtf8Locale(env);
    // tmux takes any colour, and reduces it itself if it must. GNU screen garbles truecolor, and
    // passes on the variables of the terminal around it.
    const truecolor = tmux || /^(truecolor|24bit)$/i.test(env("COLORTERM") ?? "") ||
      /direct|kitty|ghostty|alacritty|foot|wezterm/.test(term) || Boolean(env("WT_SESSION"));
    this.colors = truecolor && !gnuScreen ? "truecolor" : "256";
  }

  /** The queries to send at the start. A terminal may print parts of those it doesn't know. */
  get queries(): string {
    return this.#multiplexed || this.#printsQueries
      ? ASK_MODEL + ASK_SIZES
      : ASK_TRUECOLOR + ASK_RECENT + ASK_KITTY_GRAPHICS + ASK_MODEL + ASK_SIZES;
  }

  /** The queries whose answers change with the window's size, or that only sixel terminals know. */
  get sizeQueries(): string {
    return ASK_SIZES + (this.#graphics.has("sixel") ? ASK_SIXEL_LIMITS : "");
  }

  /** The terminal's modes as G goes through them: from the one that is sure to work to real pixels. */
  get modes(): ScreenMode[] {
    const confirmed = (["kitty", "sixel"] as const).filter((mode) => this.#graphics.has(mode));
    return [...this.locale ? ["ascii"] as const : [], "half", ...confirmed, "quadrant", "sextant"];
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
      if (token.opener === "_" && token.body === "Gi=31;OK") this.#graphics.add("kitty");
    } else if (token.kind === "csi" && token.final === "c" && token.body.startsWith(">")) {
      this.model = MODELS.find(([, answer]) => answer.test(token.body))?.[0];
      if (this.model === "GNU screen") this.colors = "256";
      else if (this.model && !this.#insideScreen) this.colors = "truecolor";
    } else if (token.kind === "csi") {
      const numbers = token.body.split(";").map((field) => Number(field.replace(/\D/g, "")));
      this.#learnReport(token.final, numbers);
    }
  }

  #learnReport(final: string, [subject, ...values]: number[]): void {
    if (final === "c" && !this.#multiplexed && values.includes(SIXEL_ATTRIBUTE)) {
      this.#graphics.add("sixel");
    } else if (final === "y" && subject === 2026 && values[0] > 0) this.colors = "truecolor";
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
