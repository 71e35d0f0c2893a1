import { type Color, colorBytes } from "./framebuffer.ts";
import { findMistakes, type Mistake, report } from "./mistakes.ts";
import { COLOR } from "./shapes.ts";

/**
 * Neighbouring pixels in one row of one triangle or line, for a shader to colour. `pixel` counts
 * from 0 at the left. A run is valid only until the shader returns.
 */
export interface Run {
  /** The first pixel's column. */
  readonly x: number;
  /** The row. */
  readonly y: number;
  /** How many pixels there are: at least one. */
  readonly length: number;
  /** Which of the mesh's triangles or lines this is, from 0. */
  readonly primitive: number;
  /** Whether it is a front face. Lines are. */
  readonly front: boolean;
  /** The result: red, green, blue and alpha from `4 * pixel` on. It starts opaque white. */
  readonly colors: Uint8ClampedArray;
  /** Sets a pixel's colour. Values are rounded and held within 0 to 255; alpha is 255 by default. */
  set(pixel: number, red: number, green: number, blue: number, alpha?: number): void;
  /** Leaves a pixel's colour, depth and stencil as they were. */
  discard(pixel: number): void;
  /**
   * One of the mesh's attributes at a pixel's centre, perspective-correct: by its index, or by its
   * name and component, as in `attribute(i, "uv", 1)`. A mesh with names also has "position".
   */
  attribute(pixel: number, which: number | string, component?: number): number;
  /** How fast an attribute changes there, per pixel to the right. */
  slopeX(pixel: number, which: number | string, component?: number): number;
  /** How fast an attribute changes there, per pixel down. */
  slopeY(pixel: number, which: number | string, component?: number): number;
  /** Clip-space w at a pixel's centre: under `perspective`, the distance along the view axis. */
  distance(pixel: number): number;
}

/**
 * Colours a run of pixels. It is not called for pixels that can change nothing.
 *
 * ```ts
 * import { drawTriangles, Framebuffer, type Shader } from "@ridgewalk/ridgewalk";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const stripes: Shader = (run) => {
 *   for (let i = 0; i < run.length; i++) {
 *     if ((run.x + i) % 2 === 0) run.set(i, 255, 128, 0);
 *     else run.discard(i);
 *   }
 * };
 * const target = new Framebuffer(4, 4);
 * drawTriangles(target, { positions: [-1, -1, 0, 3, -1, 0, -1, 3, 0] }, { shader: stripes });
 * assertPixel(target, 0, 0, [255, 128, 0]);
 * assertPixel(target, 1, 0, [0, 0, 0]);
 * ```
 */
export type Shader = (run: Run) => void;

/** The shaders that read "position" even from a mesh whose attributes have no names. */
export const READS_POSITION: WeakSet<Shader> = new WeakSet();

/** What was wrong with the arguments that made a shader, for a strict draw to refuse. */
export const MISTAKES_IN: WeakMap<Shader, readonly Mistake[]> = new WeakMap();

/** A shader that paints one colour. */
export function flatShader(color: Color): Shader {
  const mistakes = findMistakes("flatShader's color", color, COLOR);
  report(mistakes, false);
  const [red, green, blue, alpha] = colorBytes(color);
  const shader = (run: Run): void => {
    for (let i = 0; i < run.length; i++) run.set(i, red, green, blue, alpha);
  };
  if (mistakes.length > 0) MISTAKES_IN.set(shader, mistakes);
  return shader;
}
