import { Blender } from "./blend.ts";
import {
  type DepthRule,
  depthRule,
  passes,
  type StencilTables,
  stencilTables,
} from "./depth_stencil.ts";
import type { Framebuffer } from "./framebuffer.ts";
import type { Interpolator } from "./interpolator.ts";
import { quote, report } from "./mistakes.ts";
import type { Shader } from "./run.ts";
import type { DrawState } from "./state.ts";

/** What a draw did. */
export interface DrawCounts {
  /** Pixels inside the triangles or lines, counted again wherever they overlap. */
  readonly covered: number;
  /** Those that passed the stencil and depth tests and were not discarded. */
  readonly drawn: number;
}

// What the tests make of a pixel. A failed pixel that changes the stencil is still shaded,
// because in OpenGL a discarded pixel changes nothing.
const REJECTED = 0, STENCIL_ONLY = 1, PASSED = 2;

/** Everything after coverage: stencil test, depth test, shader, blending. */
export class FragmentStage {
  readonly interpolator: Interpolator;
  readonly depth: DepthRule;
  covered: number = 0;
  drawn: number = 0;

  readonly #target: Framebuffer;
  readonly #pixels: Int32Array;
  readonly #stencil: StencilTables | null;
  readonly #shader: Shader | null;
  readonly #blender: Blender | null;
  readonly #strict: boolean;
  /** The depth and the verdict of each column of the current span. */
  readonly #depths: Float32Array;
  readonly #verdicts: Uint8Array;

  constructor(target: Framebuffer, state: DrawState, interpolator: Interpolator, strict: boolean) {
    this.interpolator = interpolator;
    this.#strict = strict;
    this.depth = depthRule(state.depth);
    this.#target = target;
    this.#pixels = new Int32Array(target.data.buffer);
    this.#stencil = state.stencil ? stencilTables(state.stencil) : null;
    this.#shader = state.shader ?? null;
    this.#blender = state.blend ? new Blender(state.blend) : null;
    this.#depths = new Float32Array(target.width);
    this.#verdicts = new Uint8Array(target.width);
  }

  /** Draws the columns `from` up to `to` of row `y`, by the interpolator's current planes. */
  span(y: number, from: number, to: number): void {
    const run = this.interpolator, verdicts = this.#verdicts, shader = this.#shader;
    const row = y * this.#target.width;
    this.covered += to - from;
    run.startRow(y);
    run.fillDepths(this.#depths, from, to);
    this.#test(row, from, to);
    if (shader === null) return this.#store(row, from, to);
    for (let start = from, end = from; start < to; start = ++end) {
      while (end < to && verdicts[end] !== REJECTED) end++;
      if (end === start) continue;
      run.startRun(start, end);
      const result: unknown = shader(run);
      if (result !== undefined || run.misused) this.#checkShader(result);
      this.#paint(row, start, end);
      this.#store(row, start, end);
    }
  }

  /** A shader that is written as other libraries have them leaves its pixels white or black. */
  #checkShader(result: unknown): void {
    const returned = Array.isArray(result) || typeof result === "function" ||
      result instanceof Promise;
    if (!returned && !this.interpolator.misused) return;
    const fault = returned
      ? `returns ${result instanceof Promise ? "a promise" : quote(result)}, which is ignored`
      : "gives run.set too few numbers";
    const message = `The shader ${fault}. Write \`run.set(i, red, green, blue)\` for each pixel.`;
    report([{ path: "shader", message }], this.#strict);
  }

  #test(row: number, from: number, to: number): void {
    const verdicts = this.#verdicts, depths = this.#depths, orders = this.depth.orders;
    const { depth, stencil } = this.#target;
    for (let x = from; x < to; x++) {
      verdicts[x] = passes(orders, depths[x], depth[row + x]) ? PASSED : REJECTED;
    }
    if (this.#stencil === null) return;
    const { passing, afterFailure } = this.#stencil;
    for (let x = from; x < to; x++) {
      const stored = stencil[row + x];
      if (verdicts[x] === PASSED && passing[stored] === 1) continue;
      verdicts[x] = afterFailure[stored] === stored ? REJECTED : STENCIL_ONLY;
    }
  }

  #paint(row: number, from: number, to: number): void {
    const run = this.interpolator, verdicts = this.#verdicts, blender = this.#blender;
    const pixels = this.#pixels, data = this.#target.data;
    for (let x = from, i = 0; x < to; x++, i++) {
      if (run.discarded[i] === 1) verdicts[x] = REJECTED;
      if (verdicts[x] !== PASSED) continue;
      if (blender === null) pixels[row + x] = run.packedColor(i);
      else blender.blend(run.colors, i * 4, data, (row + x) * 4);
    }
  }

  #store(row: number, from: number, to: number): void {
    const verdicts = this.#verdicts, depths = this.#depths, write = this.depth.write;
    const { depth, stencil } = this.#target;
    let drawn = 0;
    for (let x = from; x < to; x++) {
      if (verdicts[x] !== PASSED) continue;
      drawn++;
      if (write) depth[row + x] = depths[x];
    }
    this.drawn += drawn;
    if (this.#stencil === null) return;
    const { afterPass, afterFailure } = this.#stencil;
    for (let x = from; x < to; x++) {
      if (verdicts[x] === REJECTED) continue;
      stencil[row + x] = (verdicts[x] === PASSED ? afterPass : afterFailure)[stencil[row + x]];
    }
  }
}
