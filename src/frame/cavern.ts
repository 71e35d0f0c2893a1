import { DepthPass } from "../raster/depth_pass.ts";
import type { Cave } from "../scene/cave.ts";
import { shadePool } from "../scene/cave_pool_shader.ts";
import { GLOOM, ROCK_SPAN, RockShader } from "../scene/cave_rock_shader.ts";
import { drawContours } from "../scene/contours.ts";
import type { Shot } from "../scene/shot.ts";
import { DULL_POOL, GROUND, SKY, WATER } from "../scene/tags.ts";
import { drawPools, drawRock, drawWalls, nearestPoolLevel } from "./cave_geometry.ts";

/** The passes of a frame in a cave, for one column of it. */
export class Cavern {
  readonly #main: Shot;
  readonly #mirror: Shot;
  readonly #mainPass: DepthPass;
  readonly #mirrorPass: DepthPass;
  readonly #rock: RockShader;

  constructor(cave: Cave, main: Shot, mirror: Shot) {
    this.#main = main;
    this.#mirror = mirror;
    this.#mainPass = new DepthPass(main.target);
    this.#mirrorPass = new DepthPass(mirror.target);
    this.#rock = new RockShader(cave);
  }

  /** Draws the main shot's target, which is empty, and shades it up to column `right`. */
  draw(right: number, samples: number): void {
    const main = this.#main, { target, view } = main;
    const level = view.reflection ? nearestPoolLevel(main) : NaN;
    this.#rock.prepare(main);
    drawRock(main, this.#mainPass, samples, NaN);
    if (!view.wireframe) drawWalls(main);
    drawPools(main, level);
    if (!Number.isNaN(level)) this.#drawMirror(level, samples);
    for (let y = 0; y < target.bottom; y++) this.#shadeRow(main, y, target.left, right);
  }

  /** Draws the mirror image, half as wide, behind the pixels tagged as water. */
  #drawMirror(level: number, samples: number): void {
    const main = this.#main, mirror = this.#mirror, { stencil, pitch, left } = main.target;
    // For each row with water: the row, and whole spans of the mirror that cover the water.
    const rows: (readonly [number, number, number])[] = [];
    let least = main.target.right, most = 0;
    for (let y = 0; y < main.target.bottom; y++) {
      const line = stencil.subarray(y * pitch, y * pitch + main.target.right - left);
      const first = line.indexOf(WATER);
      if (first < 0) continue;
      const from = left + first >> 1 & -ROCK_SPAN;
      const to = (left + line.lastIndexOf(WATER) + 1 >> 1) + ROCK_SPAN & -ROCK_SPAN;
      rows.push([y, from, to]);
      least = Math.min(least, from);
      most = Math.max(most, to);
    }
    if (rows.length === 0) return;

    mirror.lens.reflect(main.lens, level * main.world.terrain.zScale);
    // One column more, since a span is lit at the pixel after it.
    mirror.target.reset(least, most + 1, rows[0][0], rows.at(-1)![0] + 1);
    mirror.pitch = mirror.target.pitch;
    mirror.origin = -least;
    if (mirror.pixels.length < mirror.target.depth.length) {
      mirror.pixels = new Int32Array(mirror.target.depth.length);
    }
    drawRock(mirror, this.#mirrorPass, samples, level);
    if (!main.view.wireframe) drawWalls(mirror);
    for (const [y, from, to] of rows) this.#shadeRow(mirror, y, from, to);
  }

  /** Shades pixels `from ≤ x < to` of a row, each run by the shader that its stencil tag names. */
  #shadeRow(shot: Shot, y: number, from: number, to: number): void {
    const { target, lens, pixels } = shot, { depth } = target, { contours } = shot.world.options;
    const row = y * target.pitch - target.left, out = y * shot.pitch + shot.origin;
    lens.chooseRow(y);
    const contoured = contours !== undefined && !lens.mirrored;
    if (contoured) shot.air.traceRow(lens, y, from, to);
    for (let x = from, end = 0; x < to; x = end) {
      end = target.runEnd(row + x, row + to) - row;
      const tag = target.stencil[row + x];
      if (tag === SKY) pixels.fill(GLOOM, out + x, out + end);
      else if (tag === WATER) shadePool(shot, this.#rock, this.#mirror, y, x, end);
      else if (tag === DULL_POOL) {
        // Pools at two levels may meet on screen.
        let next = x + 1;
        while (next < end && depth[row + next] === depth[row + x]) next++;
        shadePool(shot, this.#rock, null, y, x, end = next);
      } else {
        this.#rock.shade(shot, y, x, end, tag);
        if (contoured && tag === GROUND) drawContours(shot, y, x, end, contours);
      }
    }
  }
}
