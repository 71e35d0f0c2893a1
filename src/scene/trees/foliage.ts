// A layer of trees over a strip of a picture. They are drawn from front to back, each under those
// before it, so edges are blended and yet a pixel that is filled costs nothing more.
import { mix } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { FIRST_PIECE, GROUND, MASKED } from "../tags.ts";
import { BORDER as SPRITE_BORDER, type Sprite } from "./sprites.ts";

const RB = 0x00ff00ff, OPAQUE = 0xff000000 | 0, BORDER = SPRITE_BORDER;
/** A pixel counts as filled from this cover up. */
const FILLED = 244;
const RUN = 16;
/** A row of a sprite once it is lit: its tone, and its cover in the high half. */
const LINE = new Int32Array(512);
/** A sprite of this many rows is worth tables of its own, which have its veil in them. */
const LARGE = 100, VEILED_TONES = new Int32Array(512);
/** The row in hand: its texels, its mapping from pixels to them in 2^20ths, and its paint. */
const ROW = new Int32Array(10), NEARNESS = new Float32Array(1);
const LINE_START = 0, SPAN = 1, DOWN = 2, ORIGIN = 3, STEP = 4;
const TABLE = 5, SUNS = 6, OPACITY = 7, VEIL = 8, VEILED = 9;

/** The card to draw. Doubles that cross a call would be boxed; here they aren't. */
export const CARD: Float64Array = new Float64Array(8);
/** How far its middle is to the right of the eye, and its width, negative to turn it round. */
export const RIGHT = 0, WIDE = 1;
/** How far its foot and its head are above the view axis, and their w. */
export const FOOT_UP = 2, FOOT_W = 3, HEAD_UP = 4, HEAD_W = 5;
/** How much nearer than the card the crown is, and the share of the card's height that is trunk. */
export const BULGE = 6, TRUNK = 7;

/** How a card is coloured. Shares are in 256ths. */
export interface Paint {
  tones: Int32Array;
  /** Where the leaves' and the bark's tables start. */
  leaves: number;
  bark: number;
  /** The shares of the sun on the left and on the right. Together they are at most `MOST_SUN`. */
  left: number;
  right: number;
  /** A colour that it is mixed with, and that colour's share. */
  veil: number;
  veiled: number;
  opacity: number;
}

export class Foliage {
  readonly #context: PassContext;
  /** Colours times their cover, which is the top byte, laid out as the depths are. Empty between frames. */
  #layer: Int32Array = new Int32Array(0);
  /** A bit for each pixel that is filled. The words start at multiples of 32 pixels of the picture. */
  #filled: Int32Array = new Int32Array(0);
  /** For each word, whether anything was drawn there. */
  #touched: Uint8Array = new Uint8Array(0);
  /** Where each masked run starts, and its own tag. */
  readonly #masked: number[] = [];
  #words: number = 0;
  #firstWord: number = 0;

  constructor(context: PassContext) {
    this.#context = context;
  }

  /** Starts on the context's strip. */
  open(): void {
    const { left, right, bottom, depth } = this.#context.target;
    this.#firstWord = left >> 5;
    this.#words = (right >> 5) - this.#firstWord + 1;
    const words = this.#words * (bottom + 1);
    if (this.#layer.length < depth.length) this.#layer = new Int32Array(depth.length);
    if (this.#filled.length < words) {
      this.#filled = new Int32Array(words * 2);
      this.#touched = new Uint8Array(words * 2);
    }
    this.#filled.fill(0, 0, words);
    this.#touched.fill(0, 0, words);
  }

  /**
   * Tags the ground that is hidden as `MASKED` until `layOver`, `RUN` pixels at a time,
   * so that no shader spends time on it.
   */
  mask(): void {
    const context = this.#context, { pixels, target } = context, { stencil } = target;
    const filled = this.#filled, words = this.#words, masked = this.#masked;
    for (let y = target.top; y < target.bottom; y++) {
      const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
      for (let word = 0, at = y * words; word < words; word++, at++) {
        let full = filled[at];
        for (let x = word + this.#firstWord << 5; full !== 0; x += RUN, full >>>= RUN) {
          const tag = stencil[row + x], end = row + x + RUN;
          if ((full & 0xffff) !== 0xffff || tag !== GROUND && tag < FIRST_PIECE) continue;
          if (target.runEnd(row + x, end) < end) continue;
          masked.push(row + x, tag);
          // The pixels are cleared, since a row between two others may be made from them.
          for (let k = x; k < x + RUN; k = k + 1 | 0) {
            stencil[row + k | 0] = MASKED;
            pixels[out + k | 0] = 0;
          }
        }
      }
    }
  }

  /** Whether all of x0 ≤ x < x1, y0 ≤ y < y1 is filled. It must lie within the strip. */
  hides(x0: number, y0: number, x1: number, y1: number): boolean {
    const filled = this.#filled, words = this.#words;
    for (let word = x0 >> 5; word << 5 < x1; word++) {
      const wanted = bitsOf(word, x0, x1);
      for (let y = y0, at = y0 * words + word - this.#firstWord; y < y1; y++, at += words) {
        if (wanted & ~filled[at]) return false;
      }
    }
    return true;
  }

  /** Draws rows `top ≤ y < bottom` of `CARD`, which lies within `from ≤ x < to`. */
  draw(sprite: Sprite, paint: Paint, from: number, top: number, to: number, bottom: number): void {
    const { projection, target: { depth, pitch, left } } = this.#context;
    const layer = this.#layer, filled = this.#filled, touched = this.#touched;
    const { texels, ends, width, height } = sprite, span = width + 2 * BORDER | 0;
    const large = height >= LARGE && paint.opacity === 256;
    const tones = large ? veilTones(paint) : paint.tones;
    const leaves = large ? 0 : paint.leaves, bark = large ? 256 : paint.bark;
    ROW[SPAN] = span;
    ROW[SUNS] = paint.right | paint.left << 16;
    ROW[OPACITY] = paint.opacity;
    ROW[VEIL] = paint.veil;
    ROW[VEILED] = large ? 0 : paint.veiled;
    const footUp = CARD[FOOT_UP], footW = CARD[FOOT_W];
    const rise = CARD[HEAD_UP] - footUp, recess = CARD[HEAD_W] - footW, trunk = CARD[TRUNK];
    const perUnit = width / CARD[WIDE], middle = span / 2 - 0.5 - CARD[RIGHT] * perUnit;
    const perPixel = perUnit / projection.focalX, perRow = 1 / projection.focalY;
    const centreX = projection.centreX - 0.5, centreY = projection.centreY - 0.5;
    for (let y = top; y < bottom; y = y + 1 | 0) {
      const up = (centreY - y) * perRow, along = (up * footW - footUp) / (rise - up * recess);
      const v = ((1 - along) * height + BORDER - 0.5) * 256 | 0, w = footW + along * recess;
      if (v < 0 || v >> 8 > height + BORDER || !(w > 0)) continue;
      // Texel u shows at pixel centreX + (u − middle) / step.
      const step = w * perPixel,
        perStep = 1 / step,
        first = ends[v >> 8 << 1],
        last = ends[v >> 8 << 1 | 1];
      if (first > last) continue;
      const a = centreX + (first - 1 - middle) * perStep,
        b = centreX + (last + 1 - middle) * perStep;
      const least = a < b ? a : b, most = a < b ? b : a;
      const start = least < from ? from : least + 1 | 0, end = most < to - 1 ? most + 1 | 0 : to;
      if (start >= end) continue;
      // Counted from pixel 0, so that it is the same wherever a strip starts. Integers wrap.
      const stepU = step * 1048576 | 0, near = (centreX | 0) + (span / 2 - middle) * perStep | 0;
      const originU = ((near - centreX) * step + middle) * 1048576 - near * stepU | 0;
      const row = Math.imul(y, pitch) - left | 0,
        words = Math.imul(y, this.#words) - this.#firstWord | 0;
      const bare = along < trunk;
      ROW[LINE_START] = Math.imul(v >> 8, span);
      ROW[DOWN] = v & 255;
      ROW[ORIGIN] = originU;
      ROW[STEP] = stepU;
      ROW[TABLE] = bare ? bark : leaves;
      NEARNESS[0] = 1 / Math.max(w - CARD[BULGE] * (bare ? 0.15 : 1), w * 0.5);
      for (let word = start >> 5; word << 5 < end; word = word + 1 | 0) {
        const open = bitsOf(word, start, end) & ~filled[words + word | 0];
        if (open === 0) continue;
        touched[words + word | 0] = 1;
        lightTexels(texels, word << 5, open);
        filled[words + word | 0] |= large
          ? drawSolidly(layer, depth, row + (word << 5) | 0, word << 5, open)
          : drawPixels(layer, depth, tones, row + (word << 5) | 0, word << 5, open);
      }
    }
  }

  /** Lays the layer over the picture up to column `right`, and empties it. */
  layOver(right: number): void {
    const context = this.#context, { pixels, target } = context, layer = this.#layer;
    const touched = this.#touched, masked = this.#masked, { stencil } = target;
    for (let at = 0; at < masked.length; at += 2) {
      for (let k = masked[at]; k < masked[at] + RUN; k++) stencil[k] = masked[at + 1];
    }
    masked.length = 0;
    for (let y = target.top; y < target.bottom; y++) {
      const row = y * target.pitch - target.left | 0, out = y * context.pitch + context.origin | 0;
      for (let word = 0; word < this.#words; word++) {
        if (touched[y * this.#words + word] === 0) continue;
        const first = word + this.#firstWord << 5, end = Math.min(first + 32, right);
        if (this.#filled[y * this.#words + word] === -1) {
          for (let x = first; x < end; x = x + 1 | 0) {
            pixels[out + x | 0] = layer[row + x | 0] | OPAQUE;
            layer[row + x | 0] = 0;
          }
          continue;
        }
        for (let x = Math.max(first, target.left); x < end; x = x + 1 | 0) {
          const tree = layer[row + x | 0];
          if (tree === 0) continue;
          layer[row + x | 0] = 0;
          const rest = 255 - (tree >>> 24) | 0;
          if (rest <= 255 - FILLED) pixels[out + x | 0] = tree | OPAQUE;
          else {
            const under = pixels[out + x | 0];
            pixels[out + x | 0] = tree + (Math.imul(under & RB, rest) >> 8 & RB |
                  Math.imul(under & 0xff00, rest) >> 8 & 0xff00) | under & OPAQUE;
          }
        }
      }
    }
  }
}

function veilTones({ tones, leaves, bark, veil, veiled }: Paint): Int32Array {
  for (let tone = 0; tone < 256; tone++) {
    VEILED_TONES[tone] = mix(tones[leaves + tone], veil, veiled) | OPAQUE;
    VEILED_TONES[tone + 256] = mix(tones[bark + tone], veil, veiled) | OPAQUE;
  }
  return VEILED_TONES;
}

// The three functions below each take the 32 pixels from x, and a bit for each that is to be drawn.

/** Fills `LINE` for them: two rows of texels are blended and lit once, for all that share them. */
function lightTexels(texels: Int32Array, x: number, open: number): void {
  const start = ROW[LINE_START], below = start + ROW[SPAN] | 0, down = ROW[DOWN], suns = ROW[SUNS];
  const one = ROW[ORIGIN] + Math.imul(x | 31 - Math.clz32(open), ROW[STEP]) >> 20;
  const other = ROW[ORIGIN] + Math.imul(x | 31 - Math.clz32(open & (0 - open | 0)), ROW[STEP]) >>
    20;
  for (
    let u = Math.min(one, other), last = Math.max(one, other) + 1 | 0;
    u <= last;
    u = u + 1 | 0
  ) {
    const upper = texels[start + u | 0], lower = texels[below + u | 0];
    const sun = Math.imul(blend(upper >>> 8 & RB, lower >>> 8 & RB, down), suns) >>> 24;
    LINE[u & 511] = blend(upper & RB, lower & RB, down) + sun | 0;
  }
}

/** Draws them under what is there, from index `first`. Returns the bits of those that are now filled. */
function drawPixels(
  layer: Int32Array,
  depth: Float32Array,
  tones: Int32Array,
  first: number,
  x: number,
  open: number,
): number {
  const step = ROW[STEP], origin = ROW[ORIGIN] + Math.imul(x, step) | 0, nearness = NEARNESS[0];
  const own = 256 - ROW[VEILED] | 0, veilRb = Math.imul(ROW[VEIL] & RB, ROW[VEILED]);
  const veilGreen = Math.imul(ROW[VEIL] & 0xff00, ROW[VEILED]);
  let full = 0;
  for (; open !== 0; open &= open - 1 | 0) {
    const bit = open & (0 - open | 0), k = 31 - Math.clz32(bit), at = first + k | 0;
    if (depth[at] > nearness) continue;
    const u = origin + Math.imul(k, step) | 0;
    const texel = blend(LINE[u >> 20 & 511], LINE[(u >> 20) + 1 & 511], u >> 12 & 255);
    const colour = tones[ROW[TABLE] | texel & 255];
    const rb = Math.imul(colour & RB, own) + veilRb >> 8 & RB;
    const green = Math.imul(colour & 0xff00, own) + veilGreen >> 16;
    const before = layer[at], cover = Math.imul((texel >> 16) + (texel >> 23) | 0, ROW[OPACITY]);
    const share = Math.imul(cover, 256 - (before >>> 24) | 0) >> 16;
    const after =
      before + (Math.imul(rb, share) >> 8 & RB | Math.imul(green | 0xff0000, share) & ~RB) | 0;
    layer[at] = after;
    full |= bit & (FILLED - 1 - (after >>> 24) | 0) >> 31;
  }
  return full;
}

/** The same for a large sprite, most of whose pixels simply take a colour. */
function drawSolidly(
  layer: Int32Array,
  depth: Float32Array,
  first: number,
  x: number,
  open: number,
): number {
  const step = ROW[STEP], origin = ROW[ORIGIN] + Math.imul(x, step) | 0, nearness = NEARNESS[0];
  const table = ROW[TABLE];
  let full = open;
  for (; open !== 0; open &= open - 1 | 0) {
    const bit = open & (0 - open | 0), k = 31 - Math.clz32(bit), at = first + k | 0;
    const u = origin + Math.imul(k, step) | 0, before = layer[at];
    const texel = blend(LINE[u >> 20 & 511], LINE[(u >> 20) + 1 & 511], u >> 12 & 255);
    const colour = VEILED_TONES[(table | texel) & 511];
    if (depth[at] > nearness) full ^= bit;
    else if (texel >= FILLED << 16 && before === 0) layer[at] = colour;
    else {
      const share = Math.imul((texel >> 16) + (texel >> 23) | 0, 256 - (before >>> 24) | 0) >> 8;
      const after = before +
          (Math.imul(colour & RB, share) >> 8 & RB | Math.imul(colour >>> 8 & RB, share) & ~RB) | 0;
      layer[at] = after;
      full ^= bit & ((after >>> 24) - FILLED | 0) >> 31;
    }
  }
  return full;
}

/** The bits of a word that stand for pixels `from ≤ x < to`, some of which it must hold. */
function bitsOf(word: number, from: number, to: number): number {
  const first = word << 5;
  return -1 << Math.max(from - first | 0, 0) & -1 >>> Math.max(first + 32 - to | 0, 0);
}

/** From `a` at 0 towards `b` at 256, in two lanes. */
function blend(a: number, b: number, share: number): number {
  return a + (Math.imul(b - a | 0, share) >> 8) & RB;
}
