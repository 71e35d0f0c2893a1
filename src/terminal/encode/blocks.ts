import type { FrameSize } from "../../frame/frame.ts";
import type { Image } from "../../core/grid.ts";
import { type ByteWriter, putNumber } from "./bytes.ts";
import { CellGrid, type CellShape, fitCells, SHAPES } from "./cells.ts";
import type { Allowance, CellRect, Colors, Encoder, Viewport } from "./encoder.ts";
import { blueOf, greenOf, near, ONES, redOf } from "./lanes.ts";
import { Dither, paletteNumber } from "./palette.ts";
import { ErrorBudget } from "./error_budget.ts";
import { ColourRuns, highOf, lowOf, NO_RUN } from "./colour_runs.ts";

const ESC = 27, BRACKET = 91, SEMICOLON = 59;
const FOREGROUND = 38, BACKGROUND = 48;
/** A jump, two colours and a glyph. */
const MOST_CELL_BYTES = 56;
const UNSEEN = 12 * ONES;
const USUAL_RUN_BYTES = 18, USUAL_GLYPH_BYTES = 3;

/**
 * Draws with block characters. It keeps a model of the screen and rewrites only the cells that
 * are off by more than their allowed error, in as few changes of colour as that permits.
 */
export class BlockEncoder implements Encoder {
  settled: boolean = false;
  readonly #viewport: Viewport;
  readonly #shape: CellShape;
  /** The mask of a whole cell. */
  readonly #full: number;
  /** Each mask's glyph in UTF-8, first byte lowest. */
  readonly #glyphs: Int32Array;
  readonly #wanted: CellGrid;
  /** What the terminal shows: `first` is the foreground. */
  readonly #shown: CellGrid;
  /** 1 for each cell that holds what was last written there. */
  readonly #painted: Uint8Array;
  readonly #covered: Uint8Array;
  readonly #budget: ErrorBudget;
  readonly #dither: Dither | null;
  readonly #noError: Uint8Array;
  readonly #runs: ColourRuns;
  /** For each cell to write: its index, its glyph's mask, its foreground and background runs. */
  readonly #plan: Int32Array;

  constructor(viewport: Viewport, shape: CellShape, colors: Colors) {
    const { columns, rows } = viewport;
    const count = columns * rows;
    this.#viewport = viewport;
    this.#shape = shape;
    this.#full = shape.glyphs.length - 1;
    this.#glyphs = Int32Array.from(
      shape.glyphs,
      (glyph) =>
        new TextEncoder().encode(String.fromCodePoint(glyph))
          .reduceRight((word, byte) => word << 8 | byte, 0),
    );
    this.#wanted = new CellGrid(count);
    this.#shown = new CellGrid(count);
    this.#covered = new Uint8Array(count);
    this.#budget = new ErrorBudget(columns, rows);
    this.#dither = colors === "256" ? new Dither(columns, rows, shape === SHAPES.ascii) : null;
    this.#noError = new Uint8Array(count);
    this.#runs = new ColourRuns(count * 2);
    this.#plan = new Int32Array(count * 4);
    this.#painted = new Uint8Array(count);
    this.leave([]);
  }

  leave(areas: readonly CellRect[]): void {
    const { columns, covered } = this.#viewport;
    this.#covered.fill(0);
    for (const area of covered ? [covered, ...areas] : areas) {
      for (let row = 0; row < area.rows; row++) {
        const start = (area.row + row) * columns + area.column;
        this.#covered.fill(1, start, start + area.columns);
        this.#painted.fill(0, start, start + area.columns);
      }
    }
  }

  frameSize(): FrameSize {
    const { columns, rows, cellWidth, cellHeight } = this.#viewport;
    const { across, down } = this.#shape;
    const pixelAspect = cellWidth * down / (cellHeight * across);
    return { width: columns * across, height: rows * down, samples: 2, pixelAspect };
  }

  encode(image: Image, { tolerance, spareBytes }: Allowance, out: ByteWriter): void {
    const budget = this.#budget, dither = this.#dither;
    fitCells(image, this.#shape, this.#wanted);
    // The palette's steps are so coarse that steadiness matters more than a small error.
    budget.update(this.#wanted, dither ? tolerance * 2 : tolerance);
    dither?.update(this.#wanted, budget.strict);
    const planned = dither
      ? this.#planCells(dither.cells, this.#noError, this.#noError, 0)
      : this.#planCells(this.#wanted, budget.strict, budget.loose, spareBytes);
    this.#write(planned, out);
    this.settled = dither ? dither.settled : this.#showsExactly(this.#wanted);
  }

  /** Whether every pixel of a cell on the screen is within `maxError` of these. */
  #shows(cell: number, mask: number, first: number, second: number, maxError: number): boolean {
    const shown = this.#shown;
    const ink = shown.masks[cell], front = shown.first[cell], back = shown.second[cell];
    return ((mask & ink) === 0 || near(first, front, maxError)) &&
      ((mask & ~ink) === 0 || near(first, back, maxError)) &&
      ((~mask & ink) === 0 || near(second, front, maxError)) &&
      ((mask | ink) === this.#full || near(second, back, maxError));
  }

  #showsExactly({ masks, first, second }: CellGrid): boolean {
    return this.#covered.every((covered, cell) =>
      covered === 1 || this.#shows(cell, masks[cell], first[cell], second[cell], 0)
    );
  }

  /** Chooses the cells to write and gives their colours to runs. Returns the plan's length. */
  #planCells(wanted: CellGrid, strict: Uint8Array, loose: Uint8Array, spareBytes: number): number {
    const runs = this.#runs, plan = this.#plan, covered = this.#covered, full = this.#full;
    const painted = this.#painted;
    let front = NO_RUN, back = NO_RUN, planned = 0, maxErrors = strict;
    runs.clear();
    for (let cell = 0; cell < covered.length; cell++) {
      const mask = wanted.masks[cell], first = wanted.first[cell], second = wanted.second[cell];
      const maxError = maxErrors[cell] * ONES;
      if (covered[cell] === 1) continue;
      if (painted[cell] === 1 && this.#shows(cell, mask, first, second, maxError)) continue;

      const firstLow = lowOf(first, maxError), firstHigh = highOf(first, maxError);
      const secondLow = lowOf(second, maxError), secondHigh = highOf(second, maxError);
      const firstBack = runs.accepts(back, firstLow, firstHigh);
      const secondBack = runs.accepts(back, secondLow, secondHigh);
      const firstFront = runs.accepts(front, firstLow, firstHigh);
      const secondFront = runs.accepts(front, secondLow, secondHigh);
      const alike = near(first, second, maxError * 2);

      // The cheapest first: a space, a glyph in the colours at hand, one new colour, two. The lower
      // half block comes before the upper, since it fills its part of the cell in more fonts.
      let ink = full ^ mask;
      if (alike && firstBack && secondBack) ink = 0;
      else if (firstBack && secondFront) ink = full ^ mask;
      else if (firstFront && secondBack) ink = mask;
      else if (alike && firstFront && secondFront && this.#backHides(back, first)) ink = full;
      else if (firstBack || secondBack) {
        front = runs.open();
        if (!firstBack) ink = mask;
      } else {
        back = runs.open();
        if (alike) ink = 0;
        else if (firstFront) ink = mask;
        else if (!secondFront) front = runs.open();
      }
      runs.add((ink & mask) === 0 ? back : front, first, maxError);
      runs.add((ink & ~mask) === 0 ? back : front, second, maxError);
      plan[planned++] = cell;
      plan[planned++] = ink;
      plan[planned++] = front;
      plan[planned++] = back;
      const bytes = runs.count * USUAL_RUN_BYTES + (planned >> 2) * USUAL_GLYPH_BYTES;
      if (bytes > spareBytes) maxErrors = loose;
    }
    return planned;
  }

  /** Whether the background would pass unseen where a font's full block leaves a gap. */
  #backHides(back: number, colour: number): boolean {
    return this.#runs.accepts(back, lowOf(colour, UNSEEN), highOf(colour, UNSEEN));
  }

  #write(planned: number, out: ByteWriter): void {
    const runs = this.#runs, plan = this.#plan, shown = this.#shown;
    const columns = this.#viewport.columns;
    out.reserve(planned / 4 * MOST_CELL_BYTES);
    const bytes = out.bytes;
    let at = out.length;
    let front = NO_RUN, back = NO_RUN, frontColour = 0, backColour = 0;
    let cursor = 0, rowEnd = 0;
    for (let step = 0; step < planned; step += 4) {
      const cell = plan[step], ink = plan[step + 1];
      if (cell >= rowEnd) {
        const row = cell / columns | 0;
        at = putPlace(bytes, at, row, cell - row * columns);
        rowEnd = (row + 1) * columns;
      } else if (cell > cursor) at = putSkip(bytes, at, cell - cursor);
      cursor = cell + 1;

      const newFront = plan[step + 2] !== front, newBack = plan[step + 3] !== back;
      if (newFront || newBack) {
        bytes[at++] = ESC;
        bytes[at++] = BRACKET;
        if (newFront) {
          frontColour = runs.colourOf(front = plan[step + 2]);
          at = this.#putColour(bytes, at, FOREGROUND, frontColour);
        }
        if (newBack) {
          if (newFront) bytes[at++] = SEMICOLON;
          backColour = runs.colourOf(back = plan[step + 3]);
          at = this.#putColour(bytes, at, BACKGROUND, backColour);
        }
        bytes[at++] = 109; // m
      }
      for (let glyph = this.#glyphs[ink]; glyph !== 0; glyph >>>= 8) bytes[at++] = glyph;
      this.#painted[cell] = 1;
      shown.masks[cell] = ink;
      shown.first[cell] = frontColour;
      shown.second[cell] = backColour;
    }
    out.length = at;
    if (planned > 0) out.text("\x1b[m");
  }

  #putColour(bytes: Uint8Array, at: number, pen: number, colour: number): number {
    at = putNumber(bytes, at, pen);
    if (this.#dither) return putParameter(bytes, putParameter(bytes, at, 5), paletteNumber(colour));
    at = putParameter(bytes, at, 2);
    at = putParameter(bytes, at, redOf(colour));
    at = putParameter(bytes, at, greenOf(colour));
    return putParameter(bytes, at, blueOf(colour));
  }
}

function putParameter(bytes: Uint8Array, at: number, value: number): number {
  bytes[at] = SEMICOLON;
  return putNumber(bytes, at + 1, value);
}

function putPlace(bytes: Uint8Array, at: number, row: number, column: number): number {
  bytes[at++] = ESC;
  bytes[at++] = BRACKET;
  at = putNumber(bytes, at, row + 1);
  if (column > 0) at = putParameter(bytes, at, column + 1);
  bytes[at] = 72; // H
  return at + 1;
}

function putSkip(bytes: Uint8Array, at: number, cells: number): number {
  bytes[at++] = ESC;
  bytes[at++] = BRACKET;
  if (cells > 1) at = putNumber(bytes, at, cells);
  bytes[at] = 67; // C
  return at + 1;
}
