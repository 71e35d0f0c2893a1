import type { Image } from "../../core/grid.ts";
import { indexIn, UNNAMED } from "./attributes.ts";
import { checkImage, type Color } from "./framebuffer.ts";
import { layoutOf } from "./interpolator.ts";
import { findMistakes, report } from "./mistakes.ts";
import type { Run, Shader } from "./run.ts";
import { TEXTURE } from "./shapes.ts";
import { choose } from "./state.ts";

/** How a {@linkcode Texture} is read. */
export interface TextureOptions {
  /** "trilinear", the default, is bilinear in the two nearest mipmaps, and doesn't shimmer. */
  readonly filter?: "nearest" | "bilinear" | "trilinear";
  /** What lies outside 0 to 1. Default "repeat". */
  readonly wrap?: "repeat" | "clamp" | "mirror";
  /** Puts v = 0 at the picture's bottom row, as OpenGL's meshes have it. Default false. */
  readonly flipY?: boolean;
  /** Throws for a misspelt key or a value of the wrong shape, instead of warning. */
  readonly strict?: boolean;
}

const NEAREST = 0, BILINEAR = 1, TRILINEAR = 2;
const REPEAT = 0, CLAMP = 1, MIRROR = 2;
const FILTERS = { nearest: NEAREST, bilinear: BILINEAR, trilinear: TRILINEAR };
const WRAPS = { repeat: REPEAT, clamp: CLAMP, mirror: MIRROR };

// The sample in hand. Doubles that cross a call would be boxed; here they aren't.
const PLACE = new Float64Array(3), SUM = new Float64Array(4);
const U = 0, V = 1, LEVEL = 2;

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

  /** Copies the image, and makes its mipmaps if the filter uses them. */
  constructor(image: Image, options: TextureOptions = {}) {
    checkImage(image);
    report(findMistakes("Texture's options", options, TEXTURE), options.strict);
    this.#filter = choose("filter", FILTERS, options.filter ?? "trilinear");
    this.#wrap = choose("wrap", WRAPS, options.wrap ?? "repeat");
    let level: Image = options.flipY ? flipY(image) : {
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
    PLACE[U] = u;
    PLACE[V] = v;
    PLACE[LEVEL] = level;
    this.#read();
    return [SUM[0], SUM[1], SUM[2], SUM[3]];
  }

  /**
   * Sets a run's colours from the texture, at the attribute of this name, or at the one of this
   * index and the next. Default: "uv", or 0 if the attributes have no names.
   */
  paint(run: Run, attribute?: number | string): void {
    const { colors } = run,
      index = typeof attribute === "number" ? attribute : indexOfU(run, attribute);
    PLACE[LEVEL] = 0;
    for (let i = 0; i < run.length; i++) {
      if (this.#filter === TRILINEAR) this.#chooseLevel(run, i, index);
      PLACE[U] = run.attribute(i, index);
      PLACE[V] = run.attribute(i, index + 1);
      this.#read();
      for (let c = 0; c < 4; c++) colors[i * 4 + c] = SUM[c];
    }
  }

  /** OpenGL's choice: log₂ of the texels in the longer of a pixel's two steps. */
  #chooseLevel(run: Run, pixel: number, index: number): void {
    const { width, height } = this.#levels[0];
    let acrossSquared = 0, downSquared = 0;
    for (let axis = 0; axis < 2; axis++) {
      const across = run.slopeX(pixel, index + axis) * (axis === 0 ? width : height);
      const down = run.slopeY(pixel, index + axis) * (axis === 0 ? width : height);
      acrossSquared += across * across;
      downSquared += down * down;
    }
    const squared = acrossSquared > downSquared ? acrossSquared : downSquared;
    PLACE[LEVEL] = squared > 1 ? log2(squared < 0x40000000 ? squared : 0x40000000) / 2 : 0;
  }

  /** Reads `PLACE` into `SUM`. */
  #read(): void {
    const levels = this.#levels, wrap = this.#wrap, nearest = this.#filter === NEAREST;
    // Brought near the texture first, so that texel numbers stay small integers.
    const u = reduce(PLACE[U], wrap), v = reduce(PLACE[V], wrap);
    const level = PLACE[LEVEL] > 0 ? Math.min(PLACE[LEVEL], levels.length - 1) : 0;
    const finer = level | 0, share = level - finer;
    SUM[0] =
      SUM[1] =
      SUM[2] =
      SUM[3] =
        0;
    for (let n = finer; n <= (share > 0 ? finer + 1 : finer); n++) {
      const { width, height, data } = levels[n], weight = n === finer ? 1 - share : share;
      const x = nearest ? u * width | 0 : u * width - 0.5;
      const y = nearest ? v * height | 0 : v * height - 0.5;
      const column = (x + 1 | 0) - 1, row = (y + 1 | 0) - 1;
      const left = fold(column, width, wrap) * 4, right = fold(column + 1, width, wrap) * 4;
      const top = fold(row, height, wrap) * width * 4;
      const bottom = fold(row + 1, height, wrap) * width * 4;
      const across = x - column, down = y - row;
      for (let c = 0; c < 4; c++) {
        const topLeft = data[top + left + c], bottomLeft = data[bottom + left + c];
        const above = topLeft + (data[top + right + c] - topLeft) * across;
        const below = bottomLeft + (data[bottom + right + c] - bottomLeft) * across;
        SUM[c] += (above + (below - above) * down) * weight;
      }
    }
  }
}

/** A shader that paints a texture, as {@linkcode Texture.paint} does. */
export function textureShader(texture: Texture, attribute?: number | string): Shader {
  return (run: Run): void => texture.paint(run, attribute);
}

/**
 * A copy of an image with its rows in the other order. WebGL's `readPixels` gives the bottom row
 * first.
 *
 * ```ts
 * import { flipY } from "@ridgewalk/ridgewalk/raster";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const data = Uint8Array.of(1, 1, 1, 255, 2, 2, 2, 255);
 * assertPixel(flipY({ width: 1, height: 2, data }), 0, 0, [2, 2, 2]);
 * ```
 */
export function flipY(image: Image): Image<ArrayBuffer> {
  checkImage(image);
  const { width, height } = image, pitch = width * 4, data = new Uint8Array(pitch * height);
  for (let from = 0; from < data.length; from += pitch) {
    data.set(image.data.slice(from, from + pitch), data.length - pitch - from);
  }
  return { width, height, data };
}

function indexOfU(run: Run, name: string | undefined): number {
  const layout = layoutOf(run);
  const unnamed = layout.size === 0 || layout.has(UNNAMED) && !layout.has("uv");
  return name === undefined && unnamed ? 0 : indexIn(layout, name ?? "uv", 1) - 1;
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
  const across = shares(image.width, width), down = shares(image.height, height);
  const data = new Uint8Array(width * height * 4), pitch = image.width * 4, fine = image.data;
  const line = new Float64Array(Math.max(pitch + 4, 12)), area = image.width * image.height;
  for (let y = 0, to = 0; y < height; y++) {
    line.fill(0);
    for (let tap = 0; tap < 3; tap++) {
      const weight = down[y * 3 + tap], from = (y * 2 + tap) * pitch;
      for (let i = 0; weight > 0 && i < pitch; i++) line[i] += fine[from + i] * weight;
    }
    for (let x = 0; x < width; x++) {
      const first = across[x * 3], second = across[x * 3 + 1], third = across[x * 3 + 2];
      for (let at = x * 8; at < x * 8 + 4; at++) {
        data[to++] = (line[at] * first + line[at + 4] * second + line[at + 8] * third) / area + 0.5;
      }
    }
  }
  return { width, height, data };
}

/** For each coarse texel i, how much of fine texels 2i to 2i + 2 it covers. They add up to `fine`. */
function shares(fine: number, coarse: number): Int32Array {
  return new Int32Array(coarse * 3).map((_: number, at: number): number => {
    const i = Math.floor(at / 3), texel = 2 * i + at % 3;
    const end = Math.min((texel + 1) * coarse, (i + 1) * fine);
    return Math.max(end - Math.max(texel * coarse, i * fine), 0);
  });
}
