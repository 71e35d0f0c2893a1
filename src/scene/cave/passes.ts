import { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { fillBetween } from "../pass/between_rows.ts";
import type { Cave } from "../cave_maps.ts";
import { drawContours } from "../pass/contours.ts";
import { type PassContext, type Passes, resetMirror } from "../pass/pass_context.ts";
import { DULL_POOL, GROUND, SKY, WATER } from "../tags.ts";
import { drawPools, drawRock, drawWalls, nearestPoolLevel } from "./geometry.ts";
import { shadePool } from "./pool_shader.ts";
import { GLOOM, ROCK_SPAN, RockShader } from "./rock_shader.ts";

const SPAN = ROCK_SPAN;
/** Depth that bends by more than this share between three rows is an outline. */
const OUTLINE = 0.02;

/** Whether pixels `from ≤ x < to` of a row lie on one surface with those above and below. */
function isSmooth({ target }: PassContext, y: number, from: number, to: number): boolean {
  const { depth, stencil, pitch } = target, row = y * pitch - target.left;
  for (let at = row + from | 0, end = row + to | 0; at < end; at = at + 1 | 0) {
    const above = at - pitch | 0, below = at + pitch | 0, tag = stencil[at], here = depth[at];
    if (stencil[above] !== tag || stencil[below] !== tag) return false;
    if (Math.abs(depth[above] + depth[below] - 2 * here) > OUTLINE * here) return false;
  }
  return true;
}

/**
 * The passes of a frame in a cave, for one column of it. Rock fills the whole picture, so in a large
 * one the odd rows are shaded only where they cross an outline.
 */
export class CavePasses implements Passes {
  readonly #main: PassContext;
  readonly #mirror: PassContext;
  readonly #mainPass: DepthPass;
  readonly #mirrorPass: DepthPass;
  readonly #rock: RockShader;

  constructor(cave: Cave, main: PassContext, mirror: PassContext) {
    this.#main = main;
    this.#mirror = mirror;
    this.#mainPass = new DepthPass(main.target);
    this.#mirrorPass = new DepthPass(mirror.target);
    this.#rock = new RockShader(cave);
  }

  draw(right: number, samples: number): void {
    const main = this.#main, { target, view } = main, { left, bottom } = target;
    const level = view.reflection ? nearestPoolLevel(main) : NaN;
    this.#rock.prepare(main);
    drawRock(main, this.#mainPass, samples, NaN);
    if (!view.wireframe) drawWalls(main);
    drawPools(main, level);
    if (!Number.isNaN(level)) this.#drawMirror(level, samples);

    const sparing = main.projection.large && view.contours === null;
    for (let y = 0; y < bottom; y += 2) {
      this.#shadeRow(main, y, left, right);
      if (y === 0) continue;
      let pending = left;
      for (let x = left; sparing && x < right; x += SPAN) {
        const end = Math.min(x + SPAN, right);
        if (!isSmooth(main, y - 1, x, end)) continue;
        if (pending < x) this.#shadeRow(main, y - 1, pending, x);
        fillBetween(main, y - 1, x, pending = end);
      }
      this.#shadeRow(main, y - 1, pending, right);
    }
    if (bottom % 2 === 0) this.#shadeRow(main, bottom - 1, left, right);
  }

  /** Draws the mirror image, half as wide, behind the pixels tagged as water. */
  #drawMirror(level: number, samples: number): void {
    const main = this.#main, mirror = this.#mirror, { stencil, pitch, left } = main.target;
    // For each pair of rows: whole spans of the mirror that cover their water and the row's above.
    const pairs = (main.target.bottom >> 1) + 2;
    const from = new Int32Array(pairs).fill(main.target.right), to = new Int32Array(pairs);
    for (let y = 0; y < main.target.bottom; y++) {
      const line = stencil.subarray(y * pitch, y * pitch + main.target.right - left);
      const first = line.indexOf(WATER);
      if (first < 0) continue;
      const last = line.lastIndexOf(WATER);
      for (let pair = y >> 1; pair <= y + 1 >> 1; pair++) {
        from[pair] = Math.min(from[pair], left + first >> 1 & -SPAN);
        to[pair] = Math.max(to[pair], (left + last + 1 >> 1) + SPAN & -SPAN);
      }
    }
    const top = to.findIndex((end) => end > 0), bottom = to.findLastIndex((end) => end > 0);
    if (top < 0) return;

    const least = Math.min(...from);
    mirror.projection.reflect(main.projection, level * main.world.terrain.zScale);
    // One column more, since a span is lit at the pixel after it.
    resetMirror(mirror, least, Math.max(...to) + 1, top * 2, bottom * 2 + 2);
    drawRock(mirror, this.#mirrorPass, samples, level);
    if (!main.view.wireframe) drawWalls(mirror);
    for (let pair = top; pair <= bottom; pair++) {
      this.#shadeRow(mirror, pair * 2, from[pair], to[pair]);
      if (!main.projection.large) {
        this.#shadeRow(mirror, pair * 2 + 1, from[pair], to[pair]);
      } else if (pair > top) {
        fillBetween(mirror, pair * 2 - 1, from[pair], to[pair]);
      }
    }
  }

  /** Shades pixels `from ≤ x < to` of a row, each run by the shader that its stencil tag names. */
  #shadeRow(context: PassContext, y: number, from: number, to: number): void {
    const { target, projection, pixels } = context,
      { depth } = target,
      { contours } = context.view;
    const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
    projection.chooseRow(y);
    const contoured = contours !== null && !projection.mirrored;
    if (contoured) context.atmosphere.traceRow(projection, y, from, to);
    for (let x = from, end = 0; x < to; x = end) {
      end = target.runEnd(row + x, row + to) - row;
      const tag = target.stencil[row + x];
      if (tag === SKY) pixels.fill(context.skyless ? 0 : GLOOM, out + x, out + end);
      else if (tag === WATER) {
        shadePool(context, this.#rock, this.#mirror, y, x, end);
      } else if (tag === DULL_POOL) {
        // Pools at two levels may meet on screen.
        let next = x + 1;
        while (next < end && depth[row + next] === depth[row + x]) next++;
        shadePool(context, this.#rock, null, y, x, end = next);
      } else {
        this.#rock.shade(context, y, x, end, tag);
        if (contoured && tag === GROUND) drawContours(context, y, x, end, contours);
      }
    }
  }
}
