import { highestBit, lowestBit } from "../../math/bits.ts";
import { CALM_SPAN, fillCalm, isMarked, isSpared, WHOLE_SPAN } from "../pass/between_rows.ts";
import { ChunkLookup } from "../chunks/lookup.ts";
import { drawContours } from "../pass/contours.ts";
import type { PassContext, RunShader } from "../pass/pass_context.ts";
import { FIRST_PIECE, GROUND, MASKED, SKY, WATER } from "../tags.ts";
import { GroundShader } from "./ground/ground_shader.ts";
import { shadeSide } from "./side_shader.ts";
import { SkyShader } from "./sky_shader.ts";
import type { WaterShader } from "./water_shader.ts";

const PREFETCHED_ROWS = 8;

/** Shades a picture or its mirror image, each run by the shader that its stencil tag names. */
export class RowShader {
  readonly #context: PassContext;
  readonly #sky: SkyShader;
  readonly #ground: RunShader;
  readonly #water: WaterShader | null;
  readonly #lookup: ChunkLookup | null;

  constructor(context: PassContext, water: WaterShader | null) {
    this.#context = context;
    this.#sky = new SkyShader(context);
    this.#lookup = context.chunks && new ChunkLookup(context.chunks, context.projection);
    this.#ground = context.groundShader?.(context, this.#lookup) ??
      new GroundShader(context, this.#lookup);
    this.#water = water;
  }

  /** Shades every row up to column `right`. */
  shadeAll(right: number): void {
    const context = this.#context, { target, projection } = context, { left, bottom } = target;
    // A contour may lie wholly in an odd row.
    const sparing = !projection.mirrored && isSpared(context) && !context.view.contours;
    for (let y = target.top; y < bottom; y++) {
      if (y % PREFETCHED_ROWS === 0) target.prefetch(y + 2, y + 2 + PREFETCHED_ROWS);
      const odd = (y & 1) === 1;
      if (sparing && odd && y + 1 < bottom) continue;
      context.atmosphere.traceRow(projection, y, left, target.right);
      this.#shadeShown(y, left, right, sparing);
      if (sparing && !odd && y > 0) this.#shadeBetween(y - 1, right);
    }
  }

  /** Shades what its neighbours don't tell of a row. It shares the haze of the row below. */
  #shadeBetween(y: number, right: number): void {
    const context = this.#context;
    context.projection.chooseRow(y);
    const { target } = context,
      foreground = context.foreground?.crosses(y) ? context.foreground : null;
    const row = y * target.pitch - target.left, marked = isMarked(context);
    let pending = target.left;
    for (let x = pending; x + CALM_SPAN <= right; x += CALM_SPAN) {
      if (marked) {
        const tag = target.stencil[row + x], end = row + x + CALM_SPAN;
        if (tag !== SKY && tag !== WATER || target.runEnd(row + x, end) < end) continue;
      }
      const hidden = foreground?.filledAt(x, y) === -1;
      const rest = hidden ? 0 : fillCalm(context, y, x, foreground?.touchedAt(x, y) ?? 0);
      if (rest === WHOLE_SPAN) continue;
      if (pending < x) this.#shadeShown(y, pending, x, false);
      if (rest !== 0) this.#shade(y, x + lowestBit(rest), x + highestBit(rest) + 1);
      pending = x + CALM_SPAN;
    }
    this.#shadeShown(y, pending, right, false);
  }

  /** Leaves out what trees hide. If `shared`, the rows beside this one may be made from it. */
  #shadeShown(y: number, from: number, to: number, shared: boolean): void {
    const { foreground, target } = this.#context;
    if (!foreground?.crosses(y)) return this.#shade(y, from, to);
    const above = shared ? Math.max(y - 1, 0) : y;
    const below = shared ? Math.min(y + 1, target.bottom - 1) : y;
    let pending = from;
    for (let x = from; x < to; x += 32) {
      let hidden = foreground.filledAt(x, y);
      if (hidden === 0) continue;
      hidden &= foreground.filledAt(x, above) & foreground.filledAt(x, below);
      // A span costs as much to set up as several pixels do, so only its ends are trimmed.
      const head = 32 - Math.clz32(hidden & ~(hidden + 1 | 0)), tail = Math.clz32(~hidden);
      if (head > 0) {
        this.#shade(y, pending, x);
        pending = x + head;
      }
      if (tail > 0) {
        this.#shade(y, pending, x + 32 - tail);
        pending = x + 32;
      }
    }
    this.#shade(y, pending, to);
  }

  #shade(y: number, from: number, to: number): void {
    const context = this.#context, { target, projection } = context, { contours } = context.view;
    const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
    for (let x = from, end = 0; x < to; x = end) {
      end = target.runEnd(row + x, row + to) - row;
      const tag = target.stencil[row + x];
      if (tag === MASKED) continue;
      if (tag === SKY && context.skyless) context.pixels.fill(0, out + x, out + end);
      else if (tag === SKY) this.#sky.shade(y, x, end);
      else if (tag === WATER) this.#water!.shade(y, x, end);
      else if (tag !== GROUND && tag < FIRST_PIECE) shadeSide(context, y, x, end, tag);
      else {
        this.#lookup?.choose(tag - FIRST_PIECE);
        this.#ground.shade(y, x, end);
        if (contours && !projection.mirrored) {
          drawContours(context, y, x, end, contours, this.#lookup);
        }
      }
    }
  }
}
