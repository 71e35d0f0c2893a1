// Lays the shadows of near trees on the ground, once that is shaded.
import { encode } from "../../raster/sampling/colour.ts";
import { type DetailTexture, sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import { holds } from "../chunks/pieces.ts";
import type { Daylight } from "../light/daylight.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { FIRST_PIECE, GROUND } from "../tags.ts";
import type { SeenPlot } from "./plots.ts";
import { APRON, INNER, shadowsOn } from "./shadow_maps.ts";
import { type Stand, standOf } from "./stands.ts";

/** Shadows reach this share as far as trees do, and fade over the second half of that. */
const REACH = 0.2;
/** A span ends where depth has changed by this share. */
const DEPTH_BREAK = 0.04;

/** Ground within reach is looked for at the corners of spans this many rows high. */
const BAND = 8;

const POINT = new Float64Array(2), DARK = new Int32Array(64);

/** How many 256ths of its red the ground loses with the sun. It loses less green, and less blue still. */
function lossOf({ sun, ambient, sunZ }: Daylight): number {
  const lit = 0.7 * ambient[1] + 0.75 * sun[1] * Math.max(sunZ, 0.15);
  return Math.max(280 - encode(0.8 * ambient[1] / lit), 48);
}

/** Takes `share` 256ths of a pixel's red and 5/8 as much of its blue, and `green` 256ths of its green. */
function darker(pixel: number, share: number, green: number): number {
  return pixel -
      (Math.imul(pixel & 255 | (pixel >> 1 & 0x7f0000) + (pixel >> 3 & 0x1f0000), share) >> 8 &
          0xff00ff |
        Math.imul(pixel & 0xff00, green) >> 8 & 0xff00) | 0;
}

/** Pixel k's share of `loss`, where `DARK` has every 2^bits pixels. */
function shareAt(k: number, bits: number, loss: number): number {
  const here = DARK[k >> bits & 63], next = DARK[(k >> bits) + 1 & 63];
  return Math.imul(here + (Math.imul(next - here | 0, k << 3 - bits & 7) >> 3) | 0, loss) >> 8;
}

/** Takes up to `loss` 256ths from pixels `from ≤ k < to` of a span, as `DARK` says. */
function darken(
  pixels: Int32Array,
  start: number,
  from: number,
  to: number,
  bits: number,
  loss: number,
): void {
  for (let k = from; k < to; k = k + 1 | 0) {
    const share = shareAt(k, bits, loss), at = start + k | 0;
    pixels[at] = darker(pixels[at], share, share - (share >> 3) | 0);
  }
}

/** The same for an even number of pixels and those `below` further on, four at a time. */
function darkenSquares(
  pixels: Int32Array,
  start: number,
  count: number,
  below: number,
  bits: number,
  loss: number,
): void {
  for (let k = 0; k < count; k = k + 2 | 0) {
    const share = shareAt(k, bits, loss), green = share - (share >> 3) | 0;
    if (share === 0) continue;
    const upper = start + k | 0, lower = upper + below | 0;
    const a = pixels[upper],
      b = pixels[upper + 1 | 0],
      c = pixels[lower],
      d = pixels[lower + 1 | 0];
    pixels[upper] = darker(a, share, green);
    pixels[upper + 1 | 0] = darker(b, share, green);
    pixels[lower] = darker(c, share, green);
    pixels[lower + 1 | 0] = darker(d, share, green);
  }
}

/** Darkens the shaded ground of one strip. */
export class TreeShadows {
  readonly #context: PassContext;
  readonly #plots: readonly SeenPlot[];
  readonly #reach: number;
  readonly #loss: number;
  readonly #found: Map<Stand, DetailTexture | null> = new Map();
  /** The stand that the last span lay on: its shadows, its edges in cells from the eye, and its scale. */
  #texture: DetailTexture | null = null;
  #west: number = 0.5;
  #east: number = -0.5;
  #north: number = 0.5;
  #south: number = -0.5;
  #perCol: number = 0.5;
  #perRow: number = 0.5;

  /** Trees are seen to `range`. */
  constructor(context: PassContext, plots: readonly SeenPlot[], range: number) {
    this.#context = context;
    this.#plots = plots;
    this.#reach = REACH * range;
    this.#loss = lossOf(context.lighting.daylight);
  }

  /** Goes up to column `right`. In a large picture, two rows share a span's shadows where they can. */
  draw(right: number): void {
    const { projection: { large }, target } = this.#context, { depth, stencil, pitch } = target;
    const side = large ? 32 : 16, least = 1 / this.#reach, spans: number[] = [];
    for (let y = target.top; y < target.bottom; y += 2) {
      const row = y * pitch - target.left, below = y + 1 < target.bottom ? pitch : 0;
      if (y % BAND === 0) {
        const lowest = row + (Math.min(y + BAND, target.bottom) - 1 - y) * pitch;
        spans.length = 0;
        for (let x = target.left; x < right; x += side) {
          const last = Math.min(x + side, right) - 1;
          if (
            depth[row + x] >= least || depth[row + last] >= least || depth[lowest + x] >= least ||
            depth[lowest + last] >= least
          ) spans.push(x);
        }
      }
      for (const x of spans) {
        const end = Math.min(x + side, right), first = row + x, last = row + end - 1;
        const alike = large && below > 0 && stencil[first] === stencil[first + below] &&
          Math.abs(depth[first] - depth[first + below]) < depth[first] * DEPTH_BREAK &&
          Math.abs(depth[last] - depth[last + below]) < depth[last] * DEPTH_BREAK;
        this.#shade(y, x, end, alike);
        if (below > 0 && !alike) this.#shade(y + 1, x, end, false);
      }
    }
  }

  #shade(y: number, from: number, to: number, twice: boolean): void {
    const context = this.#context, { projection, target, pixels } = context, { frame } = projection;
    const { depth, stencil, pitch } = target, row = y * pitch - target.left;
    const above = y > 0 ? pitch : 0, below = y + 1 < target.bottom ? pitch : 0;
    projection.chooseRow(y);
    for (let x = from, count = 0; x < to; x += count) {
      const at = row + x, z = depth[at], tag = stencil[at];
      count = target.runEnd(at, row + to) - at;
      if (tag !== GROUND && tag < FIRST_PIECE) continue;
      while (Math.abs(depth[at + count - 1] - z) > z * DEPTH_BREAK) count = count + 1 >> 1;
      const w = 1 / z, lastW = 1 / depth[at + count - 1];
      const east = POINT[0] = projection.rayXAt(x) * w, south = POINT[1] = projection.rayYAt(x) * w;
      const rise = projection.rayZ * w,
        distance = Math.sqrt(east * east + south * south + rise * rise);
      if (distance >= this.#reach) continue;
      const cols = (projection.rayXAt(x + count - 1) * lastW - east) / frame.cellX;
      const rows = (projection.rayYAt(x + count - 1) * lastW - south) / frame.cellY;
      if (frame.widening !== 0) frame.toCells(POINT);
      const col = frame.widening !== 0 ? POINT[0] : east / frame.cellX;
      const line = frame.widening !== 0 ? POINT[1] : south / frame.cellY;
      const middleCol = POINT[0] = col + cols / 2, middleRow = POINT[1] = line + rows / 2;
      if (
        middleCol < this.#west || middleCol >= this.#east || middleRow < this.#north ||
        middleRow >= this.#south
      ) {
        if (!this.#enter()) continue;
      }
      const texture = this.#texture, perCol = this.#perCol, perRow = this.#perRow;
      if (texture === null) continue;
      // As the ground is, it is filtered by the mean of a pixel's length and width there.
      const slant = Math.min(Math.abs(depth[at - above] - z), Math.abs(depth[at + below] - z)) * w;
      const width = w * perCol / (65536 * frame.cellX * projection.focalY);
      const area = Math.min(width * width * Math.max(slant * projection.focalY, 1) * 2, 64) | 0;
      const perStep = 1 / Math.max(count - 1, 1);
      const level = 32 - Math.clz32(area) >> 1;
      const stepS = cols * perStep * perCol | 0, stepT = rows * perStep * perRow | 0;
      // Where a texel is many pixels wide, a few samples of it are enough.
      const bits = Math.max(
        Math.min(Math.clz32((Math.abs(stepS) | Math.abs(stepT)) >> level) - 16, 3),
        0,
      );
      const samples = (count - 1 >> bits) + 2;
      sampleGreyRun(
        texture,
        level,
        (APRON << 16) + (col - this.#west) * perCol | 0,
        (APRON << 16) + (line - this.#north) * perRow | 0,
        stepS << bits,
        stepT << bits,
        DARK,
        samples,
      );
      let any = 0;
      for (let k = 0; k < samples; k++) any |= DARK[k & 63];
      if (any === 0) continue;
      const near = Math.min(2 - 2 * distance / this.#reach, 1 - context.atmosphere.fogAt(distance));
      const out = y * context.pitch + context.origin + x, loss = this.#loss * near | 0;
      const even = twice && bits > 0 ? count & -2 : 0;
      darkenSquares(pixels, out, even, context.pitch, bits, loss);
      if (even === count) continue;
      darken(pixels, out, even, count, bits, loss);
      if (twice) darken(pixels, out + context.pitch, even, count, bits, loss);
    }
  }

  /** Goes on to the stand that holds `POINT`, in cells from the eye. False if there is none. */
  #enter(): boolean {
    const { eyeCol, eyeRow } = this.#context.projection, row = POINT[1] + eyeRow;
    for (const { plot, shift } of this.#plots) {
      const { area, standCols, standRows } = plot, col = POINT[0] + eyeCol - shift;
      if (!holds(area, col, row)) continue;
      const stand = standOf(
        plot,
        (col - area.west) / standCols | 0,
        (row - area.north) / standRows | 0,
      );
      if (!this.#found.has(stand)) {
        this.#found.set(stand, shadowsOn(this.#context, stand, this.#plots));
      }
      this.#texture = this.#found.get(stand)!;
      this.#west = stand.west + shift - eyeCol;
      this.#east = Math.min(stand.east, area.east) + shift - eyeCol;
      this.#north = stand.north - eyeRow;
      this.#south = Math.min(stand.south, area.south) - eyeRow;
      this.#perCol = INNER * 65536 / standCols;
      this.#perRow = INNER * 65536 / standRows;
      return true;
    }
    return false;
  }
}
