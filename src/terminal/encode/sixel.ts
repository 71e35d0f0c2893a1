import type { Image } from "../../core/grid.ts";
import { type ByteWriter, putNumber } from "./bytes.ts";
import type { Viewport } from "./encoder.ts";
import { MedianCut } from "./median_cut.ts";
import { type PixelArea, PixelEncoder } from "./pixels.ts";

/** What a terminal says that its sixel pictures may have. */
export interface SixelLimits {
  readonly colours: number;
  readonly width: number;
  readonly height: number;
}

export const USUAL_SIXEL_LIMITS: SixelLimits = { colours: 256, width: Infinity, height: Infinity };

const EMPTY = 63, REPEAT = 33, COLOUR = 35, RETURN = 36, NEXT_BAND = 45;

/** Draws with sixels: bands six pixels high, each painted once for every colour in it. */
export class SixelEncoder extends PixelEncoder {
  readonly #colours: number;
  readonly #quantiser: MedianCut = new MedianCut();
  // A band's sixels as one linked list for each colour, from left to right.
  readonly #heads: Int32Array = new Int32Array(256);
  readonly #next: Int32Array;
  readonly #columns: Int32Array;
  readonly #bits: Uint8Array;

  constructor(viewport: Viewport, limits: SixelLimits) {
    const { columns, rows, cellWidth, cellHeight } = viewport;
    const width = Math.min(columns * cellWidth, limits.width);
    // A limit may be the window's own height, which includes the status line.
    const height = Math.max(1, Math.min(rows * cellHeight, limits.height - cellHeight));
    // Some terminals paint the whole of a last band, which would reach into the status line.
    super(viewport, width, height - (height > 6 ? height % 6 : 0));
    this.#colours = Math.min(limits.colours, 256);
    this.#next = new Int32Array(this.width * 6 + 1);
    this.#columns = new Int32Array(this.width * 6 + 1).fill(-1, 0, 1);
    this.#bits = new Uint8Array(this.width * 6 + 1);
  }

  protected override write(image: Image, out: ByteWriter): void {
    const { palette, indices } = this.#quantiser.reduce(image, this.#colours);
    // Terminals don't scale sixels, so each pixel of a shrunken picture is repeated.
    const scale = Math.max(
      Math.ceil(this.width / image.width),
      Math.ceil(this.height / image.height),
    );
    out.text(`\x1b[H\x1bP0;1q"1;1;${this.width};${this.height}`);
    out.text(
      palette.map((rgb, i) => `#${i};2;${rgb.map((value) => Math.round(value / 2.55)).join(";")}`)
        .join(""),
    );
    const holes = this.coveredAreas(scale, 1);
    for (let top = 0; top < this.height; top += 6) {
      const sixels = this.#gather(indices, image.width, top, scale, holes);
      out.reserve(sixels * 16 + palette.length * 8);
      if (top > 0) out.bytes[out.length++] = NEXT_BAND;
      for (let colour = 0; colour < palette.length; colour++) this.#paint(colour, scale, out);
    }
    out.text("\x1b\\");
  }

  /** Sorts the band that starts at the screen's row `top` by colour, and counts its sixels. */
  #gather(
    indices: Uint8Array,
    width: number,
    top: number,
    scale: number,
    holes: readonly PixelArea[],
  ): number {
    const heads = this.#heads.fill(0);
    const next = this.#next, columns = this.#columns, bits = this.#bits;
    const starts = Int32Array.from(
      { length: Math.min(6, this.height - top) },
      (_, row) => Math.floor((top + row) / scale) * width,
    );
    // For each column, the band's rows that are left to text.
    const skipped = new Uint8Array(width);
    for (const hole of holes) {
      const from = Math.max(hole.top - top, 0), to = Math.min(hole.bottom - top, 6);
      for (let x = hole.left; from < to && x < hole.right; x++) {
        skipped[x] |= (1 << to) - (1 << from);
      }
    }
    let count = 0;
    for (let x = Math.ceil(this.width / scale) - 1; x >= 0; x--) {
      for (let row = 0; row < starts.length; row++) {
        if (skipped[x] >> row & 1) continue;
        const colour = indices[starts[row] + x], head = heads[colour];
        if (columns[head] === x) bits[head] |= 1 << row;
        else {
          heads[colour] = ++count;
          next[count] = head;
          columns[count] = x;
          bits[count] = 1 << row;
        }
      }
    }
    return count;
  }

  #paint(colour: number, scale: number, out: ByteWriter): void {
    const next = this.#next, columns = this.#columns, bits = this.#bits, bytes = out.bytes;
    let sixel = this.#heads[colour];
    if (sixel === 0) return;
    bytes[out.length] = COLOUR;
    let at = putNumber(bytes, out.length + 1, colour);
    let cursor = 0;
    while (sixel !== 0) {
      const start = columns[sixel], pattern = bits[sixel];
      let end = start;
      for (; columns[sixel] === end && bits[sixel] === pattern; end++) sixel = next[sixel];
      at = putRun(bytes, at, EMPTY, start * scale - cursor);
      cursor = Math.min(end * scale, this.width);
      at = putRun(bytes, at, EMPTY + pattern, cursor - start * scale);
    }
    bytes[at] = RETURN;
    out.length = at + 1;
  }
}

function putRun(bytes: Uint8Array, at: number, character: number, count: number): number {
  if (count > 3) {
    bytes[at] = REPEAT;
    at = putNumber(bytes, at + 1, count);
    count = 1;
  }
  for (; count > 0; count--) bytes[at++] = character;
  return at;
}
