import { DepthPass } from "../../raster/visibility/depth_pass.ts";
import type { Cave } from "../cave_maps.ts";
import { drawContours } from "../pass/contours.ts";
import { type PassContext, type Passes, resetMirror } from "../pass/pass_context.ts";
import { DULL_POOL, GROUND, SKY, WATER } from "../tags.ts";
import { drawPools, drawRock, drawWalls, nearestPoolLevel } from "./geometry.ts";
import { fillOddRow } from "./odd_rows.ts";
import { mirrorRowBits, shadePool } from "./pool_shader.ts";
import { GLOOM, ROCK_SPAN, RockShader } from "./rock_shader.ts";

const SPAN = ROCK_SPAN;

/** The passes of a frame in a cave, for one column of it. */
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
    const shade = this.#shadeRow.bind(this, main);
    for (let y = 0; y < bottom; y += 2) {
      shade(y, left, right);
      if (y === 0) continue;
      if (sparing) fillOddRow(main, y - 1, right, shade);
      else shade(y - 1, left, right);
    }
    if (bottom % 2 === 0) shade(bottom - 1, left, right);
  }

  /** Draws the mirror image behind the water: half as wide and, in a large picture, half as tall. */
  #drawMirror(level: number, samples: number): void {
    const main = this.#main, mirror = this.#mirror, { stencil, pitch, left } = main.target;
    // For each of its rows: whole spans that cover the water which shows it.
    const bits = mirrorRowBits(main), rows = (main.target.bottom >> bits) + 1;
    const from = new Int32Array(rows).fill(main.target.right), to = new Int32Array(rows);
    for (let y = 0; y < main.target.bottom; y++) {
      const line = stencil.subarray(y * pitch, y * pitch + main.target.right - left);
      const first = line.indexOf(WATER);
      if (first < 0) continue;
      const last = line.lastIndexOf(WATER);
      for (let row = y >> bits; row <= y + bits >> bits; row++) {
        from[row] = Math.min(from[row], left + first >> 1 & -SPAN);
        to[row] = Math.max(to[row], (left + last + 1 >> 1) + SPAN & -SPAN);
      }
    }
    const top = to.findIndex((end) => end > 0), bottom = to.findLastIndex((end) => end > 0);
    if (top < 0) return;

    const least = Math.min(...from);
    mirror.projection.reflect(main.projection, level * main.world.terrain.zScale, bits);
    // One column more, since a span is lit at the pixel after it.
    resetMirror(mirror, least, Math.max(...to) + 1, top, bottom + 1);
    drawRock(mirror, this.#mirrorPass, samples / (1 << bits), level);
    if (!main.view.wireframe) drawWalls(mirror);
    for (let y = top; y <= bottom; y++) this.#shadeRow(mirror, y, from[y], to[y]);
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
