// Labels as a terminal's own text, in cells that the picture leaves to them.
import type { Image, Rgb } from "../core/grid.ts";
import { asAscii, fitted, widthOf } from "../core/text.ts";
import { inkOf } from "../scene/overlays/label_drawing.ts";
import { type Label, LabelLayout, type Sighting } from "../scene/overlays/label_layout.ts";
import type { Card, CardLine } from "./cards.ts";
import type { ByteWriter } from "./encode/bytes.ts";
import { drawsPixels, type ScreenMode } from "./encode/displays.ts";
import type { Allowance, CellRect, Colors, Encoder, Viewport } from "./encode/encoder.ts";

/** Text in one row of cells, and the sequence that sets its colours. */
interface Piece extends CellRect {
  readonly style: string;
  readonly text: string;
}

/** How a sighting is written. Its names have a pointer or a stem, before or after. */
interface Wording {
  readonly sighting: Sighting;
  readonly style: string;
  readonly length: number;
  readonly names: readonly string[];
}

const BACKGROUND = "48;5;234";
const CARD_STYLES = {
  plain: `38;5;252;${BACKGROUND}`,
  faint: `38;5;246;${BACKGROUND}`,
  strong: `38;5;222;${BACKGROUND}`,
  selected: "38;5;234;48;5;222",
};

function without(pieces: Piece[], others: Piece[]): Piece[] {
  const known = new Map<number, Piece>();
  for (const other of others) known.set(other.row << 16 | other.column, other);
  return pieces.filter(({ column, row, style, text }) => {
    const other = known.get(row << 16 | column);
    return other?.text !== text || other.style !== style;
  });
}

function overlap(a: CellRect, b: CellRect): boolean {
  return a.column < b.column + b.columns && b.column < a.column + a.columns &&
    a.row < b.row + b.rows && b.row < a.row + a.rows;
}

function moveTo({ column, row }: Pick<CellRect, "column" | "row">): string {
  return `\x1b[${row + 1};${column + 1}H`;
}

function bytesOf(piece: Piece): string {
  return `${moveTo(piece)}${piece.style}${piece.text}\x1b[m`;
}

export class TextLabels {
  readonly #layout: LabelLayout = new LabelLayout();
  readonly #viewport: Viewport;
  readonly #colors: Colors;
  readonly #mode: ScreenMode;
  readonly #wordings: Map<number, Wording> = new Map();
  #shown: Piece[] = [];
  /** A new encoder starts on a screen that may have been cleared. */
  #encoder: Encoder | null = null;

  constructor(viewport: Viewport, colors: Colors, mode: ScreenMode) {
    this.#viewport = viewport;
    this.#colors = colors;
    this.#mode = mode;
  }

  /**
   * Encodes a picture with its labels and a card, of which only what changed is sent. No label
   * enters the card or `kept`.
   */
  encode(
    image: Image,
    sightings: readonly Sighting[],
    encoder: Encoder,
    allowance: Allowance,
    out: ByteWriter,
    kept?: CellRect,
    card?: Card | null,
  ): void {
    const { columns, rows, cellWidth, cellHeight } = this.#viewport;
    const sheet = {
      ...{ width: columns, height: rows, line: 1, em: cellHeight / cellWidth, stem: 1 },
      widthOf: (text: string): number => widthOf(this.#plain(text)),
    };
    const before = encoder === this.#encoder ? this.#shown : [];
    const lines = card ? this.#linesOf(card) : [], taken = kept ? [kept, ...lines] : lines;
    const now: Piece[] = [];
    for (const label of this.#layout.place(sightings, sheet)) {
      const pieces = this.#piecesOf(label);
      if (!taken.some((area) => pieces.some((piece) => overlap(piece, area)))) now.push(...pieces);
    }
    now.push(...lines);
    this.#shown = now;
    this.#encoder = encoder;
    // Blocks take the place of old text, but it would stay under a picture of pixels.
    for (const piece of drawsPixels(this.#mode) ? without(before, now) : []) {
      out.text(`${moveTo(piece)}\x1b[0;${BACKGROUND}m${" ".repeat(piece.columns)}\x1b[m`);
    }
    const start = out.length;
    encoder.leave(now);
    encoder.encode(image, allowance, out);
    // Some terminals erase text under a sixel picture, even where it is transparent.
    const erased = this.#mode === "sixel" && out.length > start;
    out.text((erased ? now : without(now, before)).map(bytesOf).join(""));
  }

  #linesOf({ row, columns, lines }: Card): Piece[] {
    return lines.map(({ text, style }: CardLine, at: number): Piece => ({
      column: 0,
      row: row + at,
      columns,
      rows: 1,
      style: `\x1b[0;${CARD_STYLES[style ?? "plain"]}m`,
      text: fitted(` ${this.#plain(text)}`, columns),
    }));
  }

  #plain(text: string): string {
    return this.#mode === "ascii" ? asAscii(text) : text;
  }

  #styleOf(ink: Rgb): string {
    const [red, green, blue] = ink.map((channel) => Math.max(Math.round((channel - 55) / 40), 0));
    const pen = this.#colors === "256"
      ? `5;${16 + 36 * red + 6 * green + blue}`
      : `2;${ink.join(";")}`;
    return `\x1b[0;38;${pen};${BACKGROUND}m`;
  }

  get #marks(): string {
    return this.#mode === "ascii" ? "v|" : "▾│";
  }

  #wordingOf(sighting: Sighting): Wording {
    const known = this.#wordings.get(sighting.id), { text, colour } = known?.sighting ?? {};
    if (known && text === sighting.text && colour === sighting.colour) return known;
    const name = this.#plain(sighting.text), style = this.#styleOf(inkOf(sighting));
    const names = [...this.#marks].flatMap((mark) => [mark + name, name + mark]);
    const wording = { sighting, style, length: widthOf(name), names };
    this.#wordings.set(sighting.id, wording);
    return wording;
  }

  /** The name, with a pointer over its point; under a name that stands high, a stem too. */
  #piecesOf({ sighting, x, y, top, flipped }: Label): Piece[] {
    const { style, length, names } = this.#wordingOf(sighting);
    const foot = Math.floor(x), row = Math.round(top), lowest = Math.max(Math.floor(y) - 1, row);
    const column = flipped ? foot - length : foot,
      text = names[(lowest === row ? 0 : 2) + +flipped];
    const pieces = [{ column, row, columns: length + 1, rows: 1, style, text }];
    for (let below = row + 1; below <= lowest; below++) {
      const text = this.#marks[below === lowest ? 0 : 1];
      pieces.push({ column: foot, row: below, columns: 1, rows: 1, style, text });
    }
    return pieces;
  }
}
