// A layer of trees over a strip of a picture. They are drawn from front to back, each under those
// before it, so edges are blended and yet a pixel that is filled costs nothing more.
import { highestBit, lowestBit } from "../../math/bits.ts";
import { mix } from "../../raster/sampling/colour.ts";
import type { Foreground, PassContext } from "../pass/pass_context.ts";
import { BORDER as SPRITE_BORDER, type Sprite } from "./sprites.ts";

const RB = 0x00ff00ff, OPAQUE = 0xff000000 | 0, BORDER = SPRITE_BORDER;
/** A pixel counts as filled from this cover up. */
const FILLED = 228;
/** A row is drawn to this many texels beyond its ends, by when little cover is left. */
const FRINGE = 0.8;
/** A row of a sprite once it is lit: its tone, and its cover in the high half. */
const LINE = new Int32Array(512);
/** A sprite of this many rows is worth tables of its own, which have its veil in them. */
const LARGE = 100, VEILED_TONES = new Int32Array(512);
/** The row in hand: its texels, its mapping from pixels to them in 2^20ths, and its paint. */
const ROW = new Int32Array(11), NEARNESS = new Float32Array(1);
const UPPER = 0, SPAN = 1, DOWN = 2, ORIGIN = 3, STEP = 4;
const TABLE = 5, SUNS = 6, OPACITY = 7, VEIL_RB = 8, VEIL_GREEN = 9, UNVEILED = 10;
/** 2^16 divided by each cover. */
const PER_COVER = Int32Array.from({ length: 256 }, (_, cover) => Math.ceil(65536 / (cover || 1)));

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

export class Foliage implements Foreground {
  readonly #context: PassContext;
  /** Colours with their cover in the top byte, laid out as the depths are. Only the touched ones count. */
  #layer: Int32Array = new Int32Array(0);
  /** A bit for each pixel that is filled. The words start at multiples of 32 pixels of the picture. */
  #filled: Int32Array = new Int32Array(0);
  /** Likewise for each pixel that anything was drawn in. */
  #touched: Int32Array = new Int32Array(0);
  #words: number = 0;
  #firstWord: number = 0;
  /** The rows that any card has reached. */
  #top: number = 0;
  #bottom: number = 0;

  constructor(context: PassContext) {
    this.#context = context;
  }

  /** Starts on the context's strip. */
  open(): void {
    const { left, right, bottom, depth } = this.#context.target;
    this.#top = bottom;
    this.#bottom = 0;
    this.#firstWord = left >> 5;
    this.#words = (right >> 5) - this.#firstWord + 1;
    const words = this.#words * (bottom + 1);
    if (this.#layer.length < depth.length) this.#layer = new Int32Array(depth.length);
    if (this.#filled.length < words) {
      this.#filled = new Int32Array(words * 2);
      this.#touched = new Int32Array(words * 2);
    }
    this.#filled.fill(0, 0, words);
    this.#touched.fill(0, 0, words);
  }

  crosses(y: number): boolean {
    return y >= this.#top && y < this.#bottom;
  }

  filledAt(x: number, y: number): number {
    return this.#filled[y * this.#words + (x >> 5) - this.#firstWord];
  }

  touchedAt(x: number, y: number): number {
    return this.#touched[y * this.#words + (x >> 5) - this.#firstWord];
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
    const { projection, target } = this.#context, { depth, pitch, left } = target;
    const layer = this.#layer, filled = this.#filled, touched = this.#touched;
    const { texels, ends, width, height } = sprite, span = width + 2 * BORDER | 0;
    const large = height >= LARGE && paint.opacity === 256;
    const tones = large ? veilTones(paint) : paint.tones;
    const leaves = large ? 0 : paint.leaves, bark = large ? 256 : paint.bark;
    this.#top = Math.min(this.#top, top);
    this.#bottom = Math.max(this.#bottom, bottom);
    ROW[SPAN] = span;
    ROW[SUNS] = paint.right | paint.left << 16;
    ROW[OPACITY] = paint.opacity;
    ROW[VEIL_RB] = Math.imul(paint.veil & RB, paint.veiled);
    ROW[VEIL_GREEN] = Math.imul(paint.veil & 0xff00, paint.veiled);
    ROW[UNVEILED] = 256 - paint.veiled;
    const footUp = CARD[FOOT_UP], footW = CARD[FOOT_W], bulge = CARD[BULGE];
    const rise = CARD[HEAD_UP] - footUp, recess = CARD[HEAD_W] - footW, trunk = CARD[TRUNK];
    const perUnit = width / CARD[WIDE], middle = span / 2 - 0.5 - CARD[RIGHT] * perUnit;
    const perPixel = perUnit / projection.focalX, perRow = 1 / projection.focalY;
    const centreX = projection.centreX - 0.5, centreY = projection.centreY - 0.5;
    const perArea = 1 / (footW * rise - footUp * recess), perTexel = 1 / perPixel;
    const across = this.#words | 0, firstWord = this.#firstWord | 0;
    const leftWord = from >> 5, rightWord = to - 1 >> 5, narrow = rightWord - leftWord < 2;
    const leftBits = bitsOf(leftWord, from, to), rightBits = bitsOf(rightWord, from, to);
    // A mirror's strips don't end where words do, so a few samples there would depend on the strip.
    const sampled = !projection.mirrored, lastRow = target.bottom - 1;
    for (let y = top; y < bottom; y = y + 1 | 0) {
      const words = Math.imul(y, across) - firstWord | 0;
      if (
        narrow &&
        (leftBits & ~filled[words + leftWord | 0] | rightBits & ~filled[words + rightWord | 0]) ===
          0
      ) continue;
      const up = (centreY - y) * perRow, perW = (rise - up * recess) * perArea, w = 1 / perW;
      const along = (up * footW - footUp) * perArea * w;
      const v = ((1 - along) * height + BORDER - 0.5) * 256 | 0;
      if (v < 0 || v >> 8 > height + BORDER || !(perW > 0)) continue;
      // Texel u shows at pixel centreX + (u − middle) / step.
      const step = w * perPixel, perStep = perW * perTexel;
      const first = ends[v >> 8 << 1], last = ends[v >> 8 << 1 | 1];
      if (first > last) continue;
      const a = centreX + (first - FRINGE - middle) * perStep,
        b = centreX + (last + FRINGE - middle) * perStep;
      const least = a < b ? a : b, most = a < b ? b : a;
      const start = least < from ? from : least + 1 | 0, end = most < to - 1 ? most + 1 | 0 : to;
      if (start >= end) continue;
      const row = Math.imul(y, pitch) - left | 0, bare = along < trunk;
      // Ground hides a tree from the foot up, and reading fewer rows saves waiting for memory.
      const lower = Math.imul(Math.min(y | 3, lastRow), pitch) - left | 0;
      const crownW = w - (bare ? 0.15 * bulge : bulge);
      ROW[UPPER] = Math.imul(v >> 8, span);
      ROW[DOWN] = v & 255;
      // Counted from pixel 0, so that it is the same wherever a strip starts. Integers wrap.
      ROW[ORIGIN] = (middle - centreX * step) * 1048576 | 0;
      ROW[STEP] = step * 1048576 | 0;
      ROW[TABLE] = bare ? bark : leaves;
      NEARNESS[0] = crownW > w * 0.5 ? 1 / crownW : 2 * perW;
      for (let word = start >> 5; word << 5 < end; word = word + 1 | 0) {
        const at = words + word | 0, x = word << 5, pixel = row + x | 0;
        let open = bitsOf(word, start, end) & ~filled[at];
        if (open === 0) continue;
        if (!(sampled && isClear(depth, lower + x | 0, open))) open = inFront(depth, pixel, open);
        if (open === 0) continue;
        const used = touched[at];
        touched[at] = used | open;
        lightTexels(texels, x, open);
        filled[at] |= large
          ? drawFirst(layer, pixel, x, open & ~used) | drawUnder(layer, pixel, x, open & used)
          : drawVeiled(layer, tones, pixel, x, open, used);
      }
    }
  }

  /** Lays the layer over the picture. */
  layOver(): void {
    const context = this.#context, { pixels, target } = context, layer = this.#layer;
    const filled = this.#filled, touched = this.#touched, words = this.#words;
    for (let y = this.#top; y < this.#bottom; y++) {
      const row = y * target.pitch - target.left | 0, out = y * context.pitch + context.origin | 0;
      for (
        let at = y * words, end = at + words, x = this.#firstWord << 5;
        at < end;
        at++, x += 32
      ) {
        if (touched[at] === 0) continue;
        layWord(layer, row + x | 0, pixels, out + x | 0, filled[at], touched[at] & ~filled[at]);
      }
    }
  }
}

function veilTones({ tones, leaves, bark, veil, veiled }: Paint): Int32Array {
  for (let tone = 0; tone < 256; tone++) {
    VEILED_TONES[tone] = mix(tones[leaves + tone], veil, veiled) & ~OPAQUE;
    VEILED_TONES[tone + 256] = mix(tones[bark + tone], veil, veiled) & ~OPAQUE;
  }
  return VEILED_TONES;
}

// The functions below each take the 32 pixels from column x or index `first`, and a bit for each that
// is to be drawn. Those that draw return the bits of the pixels that are now filled.

/** Whether no ground hides them. Ground that stands before a tree is hardly ever under 8 pixels wide. */
function isClear(depth: Float32Array, first: number, open: number): boolean {
  const nearness = NEARNESS[0], last = first + highestBit(open) | 0;
  for (let at = first + lowestBit(open) | 0; at < last; at = at + 8 | 0) {
    if (depth[at] > nearness) return false;
  }
  return depth[last] <= nearness;
}

/** The bits of those that no ground hides. */
function inFront(depth: Float32Array, first: number, open: number): number {
  const nearness = NEARNESS[0];
  for (let k = lowestBit(open), last = highestBit(open); k <= last; k = k + 1 | 0) {
    if (depth[first + k | 0] > nearness) open &= ~(1 << k);
  }
  return open;
}

/** Fills `LINE` for them: two rows of texels are blended and lit once, for all that share them. */
function lightTexels(texels: Int32Array, x: number, open: number): void {
  const start = ROW[UPPER], below = start + ROW[SPAN] | 0, down = ROW[DOWN], step = ROW[STEP];
  const lowerSuns = Math.imul(ROW[SUNS], down) >>> 8 & RB, upperSuns = ROW[SUNS] - lowerSuns | 0;
  const one = ROW[ORIGIN] + Math.imul(x | lowestBit(open), step) >> 20;
  const other = ROW[ORIGIN] + Math.imul(x | highestBit(open), step) >> 20;
  const last = (step < 0 ? one : other) + 1 | 0;
  for (let u = step < 0 ? other : one; u <= last; u = u + 1 | 0) {
    const upper = texels[start + u | 0], lower = texels[below + u | 0];
    const sun = Math.imul(upper >>> 8 & RB, upperSuns) + Math.imul(lower >>> 8 & RB, lowerSuns) | 0;
    LINE[u & 511] = blend(upper & RB, lower & RB, down) + (sun >>> 24) | 0;
  }
}

function texelAt(u: number): number {
  return blend(LINE[u >> 20 & 511], LINE[(u >> 20) + 1 & 511], u >> 12 & 255);
}

/** A pixel of the layer with a colour put under it, whose cover is in 256ths. */
function under(before: number, rb: number, green: number, cover: number): number {
  const had = before >>> 24, added = Math.imul(cover, 255 - had | 0) >> 8, total = had + added | 0;
  const share = Math.imul(added, PER_COVER[total & 255]) >> 8;
  return blend(before & RB, rb, share) | blend(before >> 8 & 255, green, share) << 8 | total << 24;
}

/** Draws a large sprite where nothing is yet. */
function drawFirst(layer: Int32Array, first: number, x: number, open: number): number {
  const step = ROW[STEP], origin = ROW[ORIGIN] + Math.imul(x, step) | 0, table = ROW[TABLE];
  let full = 0;
  const low = lowestBit(open);
  // Adding its lowest bit clears an unbroken run.
  if (open !== 0 && (open + (1 << low) & open) === 0) {
    for (
      let k = highestBit(open), u = origin + Math.imul(k, step) | 0;
      k >= low;
      k = k - 1 | 0, u = u - step | 0
    ) {
      const texel = texelAt(u);
      layer[first + k | 0] = VEILED_TONES[(table | texel) & 511] | texel >> 16 << 24;
      full = full << 1 | ((FILLED << 16) - 1 - texel | 0) >>> 31;
    }
    return full << low;
  }
  for (; open !== 0; open &= open - 1 | 0) {
    const k = lowestBit(open), texel = texelAt(origin + Math.imul(k, step) | 0);
    layer[first + k | 0] = VEILED_TONES[(table | texel) & 511] | texel >> 16 << 24;
    full |= ((FILLED << 16) - 1 - texel | 0) >>> 31 << k;
  }
  return full;
}

/** Draws a large sprite under what is there. */
function drawUnder(layer: Int32Array, first: number, x: number, open: number): number {
  const step = ROW[STEP], origin = ROW[ORIGIN] + Math.imul(x, step) | 0, table = ROW[TABLE];
  let full = 0;
  for (; open !== 0; open &= open - 1 | 0) {
    const k = lowestBit(open), texel = texelAt(origin + Math.imul(k, step) | 0), at = first + k | 0;
    const colour = VEILED_TONES[(table | texel) & 511], cover = (texel >> 16) + (texel >> 23) | 0;
    const after = layer[at] = under(layer[at], colour & RB, colour >> 8 & 255, cover);
    full |= (FILLED - 1 - (after >>> 24) | 0) >>> 31 << k;
  }
  return full;
}

/** Draws any sprite, under what is in the `used` pixels. */
function drawVeiled(
  layer: Int32Array,
  tones: Int32Array,
  first: number,
  x: number,
  open: number,
  used: number,
): number {
  const step = ROW[STEP], origin = ROW[ORIGIN] + Math.imul(x, step) | 0;
  let full = 0;
  for (; open !== 0; open &= open - 1 | 0) {
    const k = lowestBit(open), texel = texelAt(origin + Math.imul(k, step) | 0), at = first + k | 0;
    const colour = tones[ROW[TABLE] | texel & 255];
    const rb = Math.imul(colour & RB, ROW[UNVEILED]) + ROW[VEIL_RB] >> 8 & RB;
    const green = Math.imul(colour & 0xff00, ROW[UNVEILED]) + ROW[VEIL_GREEN] >> 16;
    const cover = Math.imul((texel >> 16) + (texel >> 23) | 0, ROW[OPACITY]) >> 8;
    const after = layer[at] = used >> k & 1
      ? under(layer[at], rb, green, cover)
      : rb | green << 8 | cover - (cover >> 8) << 24;
    full |= (FILLED - 1 - (after >>> 24) | 0) >>> 31 << k;
  }
  return full;
}

/** Copies the `full` pixels of the layer to the picture from index `out`, and blends the `partial` ones. */
function layWord(
  layer: Int32Array,
  first: number,
  pixels: Int32Array,
  out: number,
  full: number,
  partial: number,
): void {
  if (full === -1) {
    for (let k = 0; k < 32; k = k + 1 | 0) pixels[out + k | 0] = layer[first + k | 0] | OPAQUE;
    return;
  }
  for (; full !== 0; full &= full - 1 | 0) {
    const k = lowestBit(full);
    pixels[out + k | 0] = layer[first + k | 0] | OPAQUE;
  }
  for (; partial !== 0; partial &= partial - 1 | 0) {
    const k = lowestBit(partial), tree = layer[first + k | 0], behind = pixels[out + k | 0];
    const cover = tree >>> 24;
    pixels[out + k | 0] = blend(behind & RB, tree & RB, cover) |
      blend(behind >>> 8 & RB, tree >> 8 & 255 | 0xff0000, cover) << 8;
  }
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
