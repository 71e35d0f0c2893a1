// What strokes cover of a strip's pixels. They are gathered here and only then blended, so that a
// line is no darker where its strokes meet.
import { layOver } from "../../raster/sampling/colour.ts";

/** The dark edge that sets a line off from ground of any colour, and its opacity. */
const CASING = 0x181008, CASING_OPACITY = 0.55;
/** The pixels over which it fades out. Being faint, it needs less than a whole one to look smooth. */
const CASING_FADE = 0.6;
/** A pixel's mark is its level, shifted by this, plus the number of the stroke that gave it. */
const LEVEL_SHIFT = 22, STROKE = (1 << LEVEL_SHIFT) - 1;
export const MARK_SHIFT: number = LEVEL_SHIFT;
const KEPT_PENS = 64;
const BATCH = 256;
const PLACES = new Int32Array(BATCH), PIXELS = new Int32Array(BATCH), MARKS = new Int32Array(BATCH);

export class StrokeCover {
  /**
   * For each pixel, its greatest mark. A level runs from 0 at the casing's outer edge to 255 where
   * the line is solid, so there the later stroke wins.
   */
  marks: Int32Array = new Int32Array(0);
  /** The first `count` of these are the pixels that have a mark. */
  touched: Int32Array = new Int32Array(0);
  count: number = 0;
  /** The pixels beyond a line's edge that are marked. */
  margin: number = NaN;
  /** The length of a row of `marks`. */
  pitch: number = 0;
  /** For each level, the 256ths of a pixel that become line, and above them those that become casing. */
  readonly #shares: Int32Array = new Int32Array(256);
  /** The levels in a pixel of distance. */
  #steepness: number = 0.5;
  readonly #pens: Map<number, Int16Array> = new Map();
  /** For each stroke, its colour, with its strength as alpha. */
  #inks: Int32Array = new Int32Array(1024);
  #strokes: number = 0;

  /** Starts on a strip of this many pixels. Lines have a casing `casing` pixels wide. */
  begin(width: number, height: number, casing: number): void {
    this.pitch = width;
    const length = width * height;
    if (this.marks.length < length) {
      // With room to spare, since a thread's column changes width from frame to frame.
      this.marks = new Int32Array(length + (length >> 2));
      this.touched = new Int32Array(this.marks.length + 1);
    }
    const margin = casing + CASING_FADE / 2;
    if (this.margin === margin) return;
    this.margin = margin;
    this.#pens.clear();
    this.#steepness = 255 / (margin + 0.5);
    for (let level = 0; level < 256; level++) {
      const inside = level / this.#steepness, line = Math.max(inside - margin + 0.5, 0);
      const dark = Math.min(inside / CASING_FADE, 1) * CASING_OPACITY * (1 - line);
      this.#shares[level] = Math.round(line * 256) | dark * 256 << 16;
    }
  }

  /**
   * For a pen that reaches so many pixels, the level at each 1024th of that distance's square, up to
   * the whole. It is −1 where the pen leaves no mark.
   */
  levelsWithin(reach: number): Int16Array {
    if (this.#pens.size > KEPT_PENS) this.#pens.clear();
    const levels = this.#pens.get(reach) ?? new Int16Array(1025).map((_, square) => {
      const level = (1 - Math.sqrt(square) / 32) * reach * this.#steepness;
      return level < 1 ? -1 : Math.min(level, 255);
    });
    this.#pens.set(reach, levels);
    return levels;
  }

  /** Returns the number of a new stroke. */
  add(ink: number): number {
    if (this.#strokes === this.#inks.length) {
      const inks = this.#inks;
      this.#inks = new Int32Array(2 * inks.length);
      this.#inks.set(inks);
    }
    const stroke = Math.min(this.#strokes++, STROKE);
    this.#inks[stroke] = ink;
    return stroke;
  }

  /** Lays the strokes so far over a picture that is `width` pixels wide, from its column `left`. */
  blend(pixels: Int32Array, width: number, left: number): void {
    const { marks, touched, count } = this, shares = this.#shares, inks = this.#inks;
    const perRow = 1 / this.pitch, beside = width - this.pitch | 0;
    for (let first = 0; first < count; first += BATCH) {
      const length = Math.min(count - first, BATCH);
      // These pixels lie far apart. In a short loop, the waits for memory overlap.
      for (let k = 0; k < length; k++) {
        const at = touched[first + k];
        const to = PLACES[k & 255] = at + left + Math.imul((at + 0.5) * perRow | 0, beside) | 0;
        PIXELS[k & 255] = pixels[to];
        MARKS[k & 255] = marks[at];
        marks[at] = 0;
      }
      for (let k = 0; k < length; k++) {
        const mark = MARKS[k & 255], ink = inks[mark & STROKE];
        const both = shares[mark >> LEVEL_SHIFT & 255], strength = (ink >>> 24) + (ink >>> 31) | 0;
        const line = Math.imul(both & 511, strength) >> 8;
        const dark = Math.imul(both >> 16, strength) >> 8;
        pixels[PLACES[k & 255]] = layOver(PIXELS[k & 255], ink, line, CASING, dark);
      }
    }
    this.count = this.#strokes = 0;
  }
}
