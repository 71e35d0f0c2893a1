import type { FrameSize } from "../../frame/frame.ts";
import type { Image } from "../../core/grid.ts";
import type { ByteWriter } from "./bytes.ts";
import { CellGrid, type CellShape, fitCells, SHAPES } from "./cells.ts";
import type { Allowance, CellRect, Colors, Encoder, Viewport } from "./encoder.ts";
import { blueOf, greenOf, near, ONES, redOf } from "./lanes.ts";
import { Dither, paletteNumber } from "./palette.ts";
import { ErrorBudget } from "./error_budget.ts";
import { ColourRuns, highOf, lowOf, NO_RUN } from "./colour_runs.ts";
import { putParameter, putPlace, putSkip, putStart, putWord, wordOf } from "./sequences.ts";

const SEMICOLON = wordOf(";"), END = wordOf("m");
/** A jump, two colours, a glyph, and room for a last word. */
const MOST_CELL_BYTES = 60;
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
  /** What comes before a colour. */
  readonly #foreground: number;
  readonly #background: number;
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
    this.#glyphs = Int32Array.from(shape.glyphs, (glyph) => wordOf(String.fromCodePoint(glyph)));
    this.#foreground = wordOf(colors === "256" ? "38;5" : "38;2");
    this.#background = wordOf(colors === "256" ? "48;5" : "48;2");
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
        for (let cell = start; cell < start + area.columns; cell++) {
          this.#covered[cell] = 1;
          this.#painted[cell] = 0;
        }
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
    let at = out.length;
    let front = NO_RUN, back = NO_RUN, frontColour = 0, backColour = 0;
    let cursor = 0, rowEnd = 0;
    for (let step = 0; step < planned; step += 4) {
      const cell = plan[step], ink = plan[step + 1];
      if (cell >= rowEnd) {
        const row = cell / columns | 0;
        at = putPlace(out, at, row, cell - row * columns);
        rowEnd = (row + 1) * columns;
      } else if (cell > cursor) at = putSkip(out, at, cell - cursor);
      cursor = cell + 1;

      const newFront = plan[step + 2] !== front, newBack = plan[step + 3] !== back;
      if (newFront || newBack) {
        at = putStart(out, at);
        if (newFront) {
          frontColour = runs.colourOf(front = plan[step + 2]);
          at = this.#putColour(out, at, this.#foreground, frontColour);
        }
        if (newBack) {
          if (newFront) at = putWord(out, at, SEMICOLON);
          backColour = runs.colourOf(back = plan[step + 3]);
          at = this.#putColour(out, at, this.#background, backColour);
        }
        at = putWord(out, at, END);
      }
      at = putWord(out, at, this.#glyphs[ink]);
      this.#painted[cell] = 1;
      shown.masks[cell] = ink;
      shown.first[cell] = frontColour;
      shown.second[cell] = backColour;
    }
    out.length = at;
    if (planned > 0) out.text("\x1b[m");
  }

  #putColour(out: ByteWriter, at: number, pen: number, colour: number): number {
    at = putWord(out, at, pen);
    if (this.#dither) return putParameter(out, at, paletteNumber(colour));
    at = putParameter(out, at, redOf(colour));
    at = putParameter(out, at, greenOf(colour));
    return putParameter(out, at, blueOf(colour));
  }
}
