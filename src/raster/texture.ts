import type { Image } from "../math/grid.ts";
import { checkImage, type Color } from "./framebuffer.ts";
import type { Run, Shader } from "./run.ts";
import { choose } from "./state.ts";

/** How a {@linkcode Texture} is read. */
export interface TextureOptions {
  /** "trilinear", the default, is bilinear in the two nearest mipmaps, and doesn't shimmer. */
  readonly filter?: "nearest" | "bilinear" | "trilinear";
  /** What lies outside 0 to 1. Default "repeat". */
  readonly wrap?: "repeat" | "clamp" | "mirror";
}

const NEAREST = 0, BILINEAR = 1, TRILINEAR = 2;
const REPEAT = 0, CLAMP = 1, MIRROR = 2;
const FILTERS = { nearest: NEAREST, bilinear: BILINEAR, trilinear: TRILINEAR };
const WRAPS = { repeat: REPEAT, clamp: CLAMP, mirror: MIRROR };

/**
 * A picture of any size, ready to be sampled. (0, 0) is its top left corner and (1, 1) its bottom
 * right.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { Texture } from "@ridgewalk/ridgewalk";
 *
 * const data = Uint8Array.of(0, 0, 0, 255, 200, 100, 50, 255);
 * const texture = new Texture({ width: 2, height: 1, data });
 * assert.deepEqual(texture.sample(0.5, 0.5), [100, 50, 25, 255]);
 * ```
 */
export class Texture {
  readonly #levels: Image[];
  readonly #filter: number;
  readonly #wrap: number;
  readonly #sum = new Float64Array(4);

  /** Copies the image, and makes its mipmaps if the filter uses them. */
  constructor(image: Image, options: TextureOptions = {}) {
    checkImage(image);
    this.#filter = choose("filter", FILTERS, options.filter ?? "trilinear");
    this.#wrap = choose("wrap", WRAPS, options.wrap ?? "repeat");
    let level: Image = {
      width: image.width,
      height: image.height,
      data: new Uint8Array(image.data),
    };
    this.#levels = [level];
    while (this.#filter === TRILINEAR && level.width * level.height > 1) {
      level = halve(level);
      this.#levels.push(level);
    }
  }

  /** The colour at (u, v), unrounded. Each mipmap `level` above 0 halves the detail. */
  sample(u: number, v: number, level: number = 0): Required<Color> {
    const sum = this.#read(u, v, level);
    return [sum[0], sum[1], sum[2], sum[3]];
  }

  /** Sets a run's colours from the texture. u is the attribute `index`, and v the one after it. */
  paint(run: Run, index: number = 0): void {
    for (let i = 0; i < run.length; i++) {
      const level = this.#filter === TRILINEAR ? this.#levelAt(run, i, index) : 0;
      const sum = this.#read(run.attribute(i, index), run.attribute(i, index + 1), level);
      run.set(i, sum[0], sum[1], sum[2], sum[3]);
    }
  }

  /** OpenGL's choice: log₂ of the texels in the longer of a pixel's two steps. */
  #levelAt(run: Run, pixel: number, index: number): number {
    const { width, height } = this.#levels[0];
    const uX = run.slopeX(pixel, index) * width, vX = run.slopeX(pixel, index + 1) * height;
    const uY = run.slopeY(pixel, index) * width, vY = run.slopeY(pixel, index + 1) * height;
    const squared = Math.max(uX * uX + vX * vX, uY * uY + vY * vY);
    return squared > 1 ? log2(Math.min(squared, 0x40000000)) / 2 : 0;
  }

  #read(u: number, v: number, level: number): Float64Array {
    const sum = this.#sum, levels = this.#levels;
    sum[0] =
      sum[1] =
      sum[2] =
      sum[3] =
        0;
    // Brought near the texture first, so that texel numbers stay small integers.
    u = reduce(u, this.#wrap);
    v = reduce(v, this.#wrap);
    level = level > 0 ? Math.min(level, levels.length - 1) : 0;
    const finer = level | 0, share = level - finer;
    this.#add(levels[finer], u, v, 1 - share);
    if (share > 0) this.#add(levels[finer + 1], u, v, share);
    return sum;
  }

  #add({ width, height, data }: Image, u: number, v: number, weight: number): void {
    const sum = this.#sum, wrap = this.#wrap;
    const x = this.#filter === NEAREST ? Math.floor(u * width) : u * width - 0.5;
    const y = this.#filter === NEAREST ? Math.floor(v * height) : v * height - 0.5;
    const column = Math.floor(x) | 0, row = Math.floor(y) | 0;
    const across = x - column, down = y - row;
    const left = fold(column, width, wrap) * 4, right = fold(column + 1, width, wrap) * 4;
    const top = fold(row, height, wrap) * width * 4;
    const bottom = fold(row + 1, height, wrap) * width * 4;
    for (let c = 0; c < 4; c++) {
      const topLeft = data[top + left + c], bottomLeft = data[bottom + left + c];
      const above = topLeft + (data[top + right + c] - topLeft) * across;
      const below = bottomLeft + (data[bottom + right + c] - bottomLeft) * across;
      sum[c] += (above + (below - above) * down) * weight;
    }
  }
}

/** A shader that paints a texture. u is the attribute `index`, and v the one after it. */
export function textureShader(texture: Texture, index: number = 0): Shader {
  return (run: Run): void => texture.paint(run, index);
}

/** The coordinate from 0 to 1 that reads the same colour; 0 for one that isn't a number. */
function reduce(t: number, wrap: number): number {
  if (wrap === REPEAT) t -= Math.floor(t);
  else if (wrap === MIRROR) t = 1 - Math.abs(t - 2 * Math.floor(t / 2) - 1);
  return t > 0 ? Math.min(t, 1) : 0;
}

/** Brings back a texel that is at most one whole texture outside. */
function fold(texel: number, size: number, wrap: number): number {
  if (texel < 0) return wrap === REPEAT ? size - 1 : 0;
  if (texel >= size) return wrap === REPEAT ? (texel - size) % size : size - 1;
  return texel;
}

/** For 1 to 2³⁰: exact at powers of two and straight between them, as llvmpipe has it. */
function log2(x: number): number {
  const whole = 31 - Math.clz32(x);
  return whole + x / (1 << whole) - 1;
}

/** The next mipmap. Each texel is the mean of the area that it covers, even where a side is odd. */
function halve(image: Image): Image {
  const width = Math.max(image.width >> 1, 1), height = Math.max(image.height >> 1, 1);
  const spanX = image.width / width, spanY = image.height / height;
  const data = new Uint8Array(width * height * 4), sum = new Float64Array(4);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      sum.fill(0);
      for (let row = Math.floor(y * spanY); row < Math.min((y + 1) * spanY, image.height); row++) {
        const end = Math.min((x + 1) * spanX, image.width);
        for (let column = Math.floor(x * spanX); column < end; column++) {
          const weight = overlap(column, x, spanX) * overlap(row, y, spanY);
          const from = (row * image.width + column) * 4;
          for (let c = 0; c < 4; c++) sum[c] += image.data[from + c] * weight;
        }
      }
      for (let c = 0; c < 4; c++) data[to++] = Math.round(sum[c] / (spanX * spanY));
    }
  }
  return { width, height, data };
}

/** How much of a fine texel lies under a coarse one that is `span` fine ones wide. */
function overlap(fine: number, coarse: number, span: number): number {
  return Math.min(fine + 1, (coarse + 1) * span) - Math.max(fine, coarse * span);
}
