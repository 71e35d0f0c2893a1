// Labels as a terminal's own text, in cells that the picture leaves to them.
import type { Image, Rgb } from "../core/grid.ts";
import { asAscii, fitted, widthOf } from "../core/text.ts";
import { inkOf } from "../scene/overlays/label_drawing.ts";
import { type Label, LabelLayout, type Sighting } from "../scene/overlays/label_layout.ts";
import type { Card, CardLine } from "./cards.ts";
import type { ByteWriter } from "./encode/bytes.ts";
import { drawsPixels, type ScreenMode } from "./encode/displays.ts";
import type { Allowance, CellRect, Colors, Encoder, Viewport } from "./encode/encoder.ts";
import { putPlace } from "./encode/sequences.ts";

/** Text in one row of cells. */
interface Piece extends CellRect {
  /** With the sequences that set its colours and take them back. */
  readonly bytes: Uint8Array;
}

/** How a sighting is written, and the pieces in which it last was. */
interface Wording {
  readonly text: string;
  readonly colour: Rgb;
  readonly length: number;
  /** The name with a pointer before it and after it, the same with a stem, and each of those alone. */
  readonly forms: readonly Uint8Array[];
  pieces: readonly Piece[];
}

const POINTER = 4, STEM = 5;

const UTF8 = new TextEncoder(), PLACE_BYTES = 16;
const BACKGROUND = "48;5;234";
const CARD_STYLES = {
  plain: `38;5;252;${BACKGROUND}`,
  faint: `38;5;246;${BACKGROUND}`,
  strong: `38;5;222;${BACKGROUND}`,
  selected: "38;5;234;48;5;222",
};

function overlap(a: CellRect, b: CellRect): boolean {
  return a.column < b.column + b.columns && b.column < a.column + a.columns &&
    a.row < b.row + b.rows && b.row < a.row + a.rows;
}

function styled(style: string, text: string): Uint8Array {
  return UTF8.encode(`\x1b[0;${style}m${text}\x1b[m`);
}

function write({ row, column, bytes }: Piece, out: ByteWriter): void {
  out.reserve(PLACE_BYTES);
  out.length = putPlace(out, out.length, row, column);
  out.append(bytes);
}

export class TextLabels {
  readonly #layout: LabelLayout = new LabelLayout();
  readonly #viewport: Viewport;
  readonly #colors: Colors;
  readonly #mode: ScreenMode;
  readonly #wordings: Map<number, Wording> = new Map();
  /** A piece that hasn't changed is the same object from frame to frame. */
  #shown: readonly Piece[] = [];
  #lines: Map<string, Piece> = new Map();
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
      width: columns,
      height: rows,
      line: 1,
      em: cellHeight / cellWidth,
      stem: 1,
      widthOf: (sighting: Sighting): number => this.#wordingOf(sighting).length,
    };
    const before = encoder === this.#encoder ? this.#shown : [];
    const lines = this.#linesOf(card), taken = kept ? [kept, ...lines] : lines;
    const now: Piece[] = [];
    for (const label of this.#layout.place(sightings, sheet)) {
      const pieces = this.#piecesOf(label);
      if (!taken.some((area) => pieces.some((piece) => overlap(piece, area)))) now.push(...pieces);
    }
    now.push(...lines);
    this.#shown = now;
    this.#encoder = encoder;
    // Blocks take the place of old text, but it would stay under a picture of pixels.
    for (const piece of drawsPixels(this.#mode) ? before : []) {
      if (now.includes(piece)) continue;
      write({ ...piece, bytes: styled(BACKGROUND, " ".repeat(piece.columns)) }, out);
    }
    const start = out.length;
    encoder.leave(now);
    encoder.encode(image, allowance, out);
    // Some terminals erase text under a sixel picture, even where it is transparent.
    const erased = this.#mode === "sixel" && out.length > start;
    for (const piece of now) if (erased || !before.includes(piece)) write(piece, out);
  }

  #linesOf(card?: Card | null): Piece[] {
    const known = this.#lines, lines = this.#lines = new Map<string, Piece>();
    card?.lines.forEach(({ text, style }: CardLine, at: number): void => {
      const { columns } = card,
        row = card.row + at,
        line = fitted(` ${this.#plain(text)}`, columns);
      const key = `${row} ${style} ${line}`, pen = CARD_STYLES[style ?? "plain"];
      const piece = known.get(key) ??
        { column: 0, row, columns, rows: 1, bytes: styled(pen, line) };
      lines.set(key, piece);
    });
    return [...lines.values()];
  }

  #plain(text: string): string {
    return this.#mode === "ascii" ? asAscii(text) : text;
  }

  #styleOf(ink: Rgb): string {
    const [red, green, blue] = ink.map((channel) => Math.max(Math.round((channel - 55) / 40), 0));
    const pen = this.#colors === "256"
      ? `5;${16 + 36 * red + 6 * green + blue}`
      : `2;${ink.join(";")}`;
    return `38;${pen};${BACKGROUND}`;
  }

  #wordingOf(sighting: Sighting): Wording {
    const { id, text, colour } = sighting, known = this.#wordings.get(id);
    if (known?.text === text && known.colour === colour) return known;
    const name = this.#plain(text), style = this.#styleOf(inkOf(sighting));
    const marks = this.#mode === "ascii" ? ["v", "|"] : ["▾", "│"];
    const forms = [...marks.flatMap((mark) => [mark + name, name + mark]), ...marks]
      .map((form) => styled(style, form));
    const wording = { text, colour, length: widthOf(name), forms, pieces: [] };
    this.#wordings.set(id, wording);
    return wording;
  }

  /** The name, with a pointer over its point; under a name that stands high, a stem too. */
  #piecesOf({ sighting, x, y, top, flipped }: Label): readonly Piece[] {
    const wording = this.#wordingOf(sighting), { length, forms, pieces: last } = wording;
    const foot = Math.floor(x), row = Math.round(top), lowest = Math.max(Math.floor(y) - 1, row);
    const column = flipped ? foot - length : foot;
    const bytes = forms[(lowest === row ? 0 : 2) + +flipped], name = last.at(0);
    const stays = name?.column === column && name.row === row && name.bytes === bytes;
    if (stays && last.length === lowest - row + 1) return last;
    const pieces = [{ column, row, columns: length + 1, rows: 1, bytes }];
    for (let below = row + 1; below <= lowest; below++) {
      const bytes = forms[below === lowest ? POINTER : STEM];
      pieces.push({ column: foot, row: below, columns: 1, rows: 1, bytes });
    }
    return wording.pieces = pieces;
  }
}
