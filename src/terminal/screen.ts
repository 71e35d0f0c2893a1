import type { Image } from "../core/grid.ts";
import { asAscii, fitted, widthOf } from "../core/text.ts";
import type { Hud } from "../explore/display.ts";
import type { FrameSize } from "../frame/frame.ts";
import { cardFor } from "./cards.ts";
import { ByteWriter } from "./encode/bytes.ts";
import { createEncoder, drawsPixels, type ScreenMode } from "./encode/displays.ts";
import {
  type Allowance,
  type CellRect,
  type Colors,
  type Encoder,
  FRAME_END,
  FRAME_START,
} from "./encode/encoder.ts";
import type { SixelLimits } from "./encode/sixel.ts";
import { TextLabels } from "./labels.ts";

/** All that decides how a screen is drawn. */
export interface ScreenLayout {
  readonly columns: number;
  readonly rows: number;
  readonly cellWidth: number;
  readonly cellHeight: number;
  readonly mode: ScreenMode;
  readonly colors: Colors;
  readonly sixelLimits: SixelLimits;
}

const TEXT_STYLE = "\x1b[0;38;5;252;48;5;234m";
const PLAIN = "\x1b[m";
const CLEAR = `${TEXT_STYLE}\x1b[2J${PLAIN}`;

/** A whole terminal screen: the picture, the help over it and the status line under it. */
export class Screen {
  readonly layout: ScreenLayout;
  /** The rows of the picture. A terminal of one row has no status line. */
  readonly pictureRows: number;
  readonly #out: ByteWriter = new ByteWriter();
  readonly #labels: TextLabels;
  #encoder: Encoder;
  /** What must be sent before the next frame. */
  #erase: string;
  #status: string = "";
  #help: string = "";

  /** `tidy` removes what earlier screens left and clearing doesn't. */
  constructor(layout: ScreenLayout, tidy: string) {
    this.layout = layout;
    this.pictureRows = Math.max(1, layout.rows - 1);
    this.#encoder = this.#createEncoder();
    this.#labels = new TextLabels(
      { ...layout, rows: this.pictureRows },
      layout.colors,
      layout.mode,
    );
    this.#erase = tidy + CLEAR;
  }

  /** Whether the last picture is shown as well as it can be. */
  get settled(): boolean {
    return this.#encoder.settled;
  }

  frameSize(shrink: number): FrameSize {
    return this.#encoder.frameSize(shrink);
  }

  /** The bytes that bring the terminal up to date: none, if it is. */
  paint(image: Image, hud: Hud, allowance: Allowance): Uint8Array {
    const { columns, rows, mode } = this.layout;
    const out = this.#out, plain = mode === "ascii" ? asAscii : String;
    const box = hud.help ? this.#helpBox(hud.help) : undefined;
    const help = box ? helpText(hud.help!.map(plain), box) : "";
    const helpChanged = help !== this.#help;
    if (helpChanged) {
      this.#help = help;
      this.#encoder = this.#createEncoder(box);
      if (drawsPixels(mode)) this.#erase ||= CLEAR;
    }
    if (this.#erase) this.#status = "";
    out.text(FRAME_START + this.#erase);
    this.#erase = "";

    const start = out.length;
    const card = box ? null : cardFor(hud, columns, this.pictureRows, mode === "ascii");
    this.#labels.encode(image, hud.sightings ?? [], this.#encoder, allowance, out, box, card);
    // Some terminals erase text under a sixel picture, even where it is transparent.
    if (helpChanged || (mode === "sixel" && out.length > start)) out.text(help);
    const status = rows > 1 ? fitted(plain(hud.status(columns)), columns) : "";
    if (status !== this.#status) out.text(`\x1b[${rows}H${TEXT_STYLE}${status}${PLAIN}`);
    this.#status = status;

    if (out.length === FRAME_START.length) out.length = 0;
    else out.text(FRAME_END);
    return out.take();
  }

  #createEncoder(covered?: CellRect): Encoder {
    const { columns, cellWidth, cellHeight, mode, colors, sixelLimits } = this.layout;
    const viewport = { columns, rows: this.pictureRows, cellWidth, cellHeight, covered };
    return createEncoder(mode, viewport, colors, sixelLimits);
  }

  /** The middle of the picture, with a margin around the lines where there is room. */
  #helpBox(lines: readonly string[]): CellRect {
    const widest = Math.max(0, ...lines.map((line) => widthOf(line)));
    const columns = Math.min(this.layout.columns, widest + 4);
    const rows = Math.min(this.pictureRows, lines.length + 2);
    const column = this.layout.columns - columns >> 1, row = this.pictureRows - rows >> 1;
    return { column, row, columns, rows };
  }
}

function helpText(lines: readonly string[], box: CellRect): string {
  const top = box.rows >= lines.length + 2 ? 1 : 0;
  const indent = lines.every((line) => widthOf(line) + 2 <= box.columns) ? "  " : "";
  let text = TEXT_STYLE;
  for (let row = 0; row < box.rows; row++) {
    const line = fitted(indent + (lines[row - top] ?? ""), box.columns);
    text += `\x1b[${box.row + row + 1};${box.column + 1}H${line}`;
  }
  return text + PLAIN;
}
