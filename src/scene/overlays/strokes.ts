// Short strokes of constant width on the screen, tested against the ground's depth. They are gathered
// as cover and only then blended, so that a line is no darker where its strokes meet. Their edges are
// smooth already, so they go on finished pixels, however many samples those are made of.
import { mix, OPAQUE } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass_context.ts";

/** The dark edge that sets a line off from ground of any colour. */
const CASING = 0x181008;
/** In 256ths. */
const CASING_OPACITY = 141;
/** Ground that is less than this many times as near as a line may be the line's own, simplified. */
const OWN_GROUND = 1.15;

/** A colour laid `share` 256ths over a pixel, which may itself be translucent. */
function over(pixel: number, colour: number, share: number): number {
  const under = pixel >>> 24;
  if (under === 255) return mix(pixel, colour, share) | OPAQUE;
  const alpha = under + ((255 - under) * share + 128 >> 8);
  if (alpha === 0) return pixel;
  return mix(pixel, colour, Math.min(255 * share / alpha | 0, 256)) & ~OPAQUE | alpha << 24;
}

export class Strokes {
  /** The pen: a packed colour, its opacity, and half the line's width in pixels. */
  colour: number = 0;
  opacity: number = 0.5;
  radius: number = 0.5;
  /** The next stroke's ends, each as x and y in samples, and 1/w. */
  readonly ends: Float64Array = new Float64Array(6);
  readonly #context: PassContext;
  #samples: number = 1;
  /** The strip's columns and rows, in pixels. */
  #left: number = 0;
  #right: number = 0;
  #height: number = 0;
  #casing: number = 0.5;
  /** The rows by which the mesh may stand above the heights. */
  #meshError: number = 0;
  /** For each pixel: how much of it is line and is line or casing, to 255, and the line's colour. */
  #inner: Uint8Array = new Uint8Array(0);
  #outer: Uint8Array = new Uint8Array(0);
  #colours: Int32Array = new Int32Array(0);
  /** The pixels that have any cover. */
  #touched: Int32Array = new Int32Array(0);
  #count: number = 0;

  constructor(context: PassContext) {
    this.#context = context;
  }

  /** Starts on a strip that is finished up to pixel `right`. `meshError` is in samples. */
  begin(right: number, samples: number, casing: number, meshError: number): void {
    const { left, bottom } = this.#context.target;
    this.#samples = samples;
    this.#left = left / samples | 0;
    this.#right = right;
    this.#height = bottom / samples | 0;
    // With room to spare, since a thread's column changes width from frame to frame.
    const needed = (right - this.#left) * this.#height, length = needed + (needed >> 2);
    this.#casing = casing;
    this.#meshError = Math.ceil(meshError);
    if (this.#inner.length >= needed) return;
    this.#inner = new Uint8Array(length);
    this.#outer = new Uint8Array(length);
    this.#colours = new Int32Array(length);
    this.#touched = new Int32Array(length);
  }

  add(): void {
    const { target, projection, atmosphere } = this.#context, { depth, pitch, left } = target;
    const { ends, colour } = this, samples = this.#samples, error = this.#meshError;
    const x0 = ends[0] / samples, y0 = ends[1] / samples;
    const x1 = ends[3] / samples, y1 = ends[4] / samples;
    const aspect = projection.focalY / projection.focalX, last = target.bottom - 1;
    const edge = this.radius + 0.5, reach = edge + this.#casing;
    const from = Math.max(Math.ceil(Math.min(x0, x1) - reach / aspect - 0.5), this.#left) | 0;
    const to = Math.min(Math.ceil(Math.max(x0, x1) + reach / aspect - 0.5), this.#right) | 0;
    const top = Math.max(Math.ceil(Math.min(y0, y1) - reach - 0.5), 0) | 0;
    const bottom = Math.min(Math.ceil(Math.max(y0, y1) + reach - 0.5), this.#height) | 0;
    if (from >= to || top >= bottom) return;
    // The ground under one side of a line is a little nearer than its middle.
    const slack = 1 + 2 * (reach * samples + 1) / projection.focalY;
    const near0 = ends[2] * slack, near1 = ends[5] * slack, nearest = Math.max(near0, near1);
    const firstRow = ends[1] - 0.5, lastRow = ends[4] - 0.5;
    const highest = Math.max(Math.min(Math.floor(Math.min(firstRow, lastRow)), last) - error, 0);
    const lowest = Math.min(Math.max(Math.floor(Math.max(firstRow, lastRow)), 0), last);
    if (target.hides(from * samples, highest | 0, to * samples, lowest + 1 | 0, nearest)) return;

    const strength = 255.5 * this.opacity * (1 - atmosphere.fogAt(1 / ends[2])) | 0;
    const alongX = (x1 - x0) * aspect, alongY = y1 - y0;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const inner = this.#inner, outer = this.#outer, colours = this.#colours;
    const touched = this.#touched, reachSquared = reach * reach, nearing = near1 - near0;
    const rows = lastRow - firstRow, upwards = error * pitch, centre = (samples >> 1) - left;
    let count = this.#count;
    for (let y = top; y < bottom; y++) {
      const dy = y + 0.5 - y0, start = y * (this.#right - this.#left) - this.#left;
      for (let x = from; x < to; x++) {
        const at = start + x;
        if (inner[at] >= strength && colours[at] === colour) continue;
        const dx = (x + 0.5 - x0) * aspect, along = (dx * alongX + dy * alongY) * perLength;
        const t = along < 0 ? 0 : along > 1 ? 1 : along;
        const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
        if (square >= reachSquared) continue;
        // Just above a line that is in sight, the ground is farther than the line.
        const exact = firstRow + rows * t, row = exact < 0 ? 0 : exact > last ? last : exact | 0;
        const column = x * samples + centre,
          under = row * pitch + column,
          nearness = near0 + nearing * t;
        if (depth[under] > nearness) {
          if (depth[under] > nearness * OWN_GROUND) continue;
          if (depth[row < error ? column : under - upwards] > nearness) continue;
        }
        const distance = Math.sqrt(square), cased = reach - distance, core = edge - distance;
        const wide = (cased < 1 ? cased : 1) * strength | 0;
        const narrow = (core < 1 ? core : 1) * strength | 0;
        if (wide > outer[at]) {
          if (outer[at] === 0) touched[count++] = at;
          outer[at] = wide;
        }
        if (narrow > 0 && narrow >= inner[at]) {
          inner[at] = narrow;
          colours[at] = colour;
        }
      }
    }
    this.#count = count;
  }

  /** Lays the strokes so far over a picture that is `pitch` pixels wide. */
  blend(pixels: Int32Array, pitch: number): void {
    const count = this.#count;
    const inner = this.#inner, outer = this.#outer, colours = this.#colours;
    const touched = this.#touched, start = this.#left, across = this.#right - start;
    for (let index = 0; index < count; index++) {
      const at = touched[index], to = at + start + (at / across | 0) * (pitch - across);
      const cased = over(pixels[to], CASING, outer[at] * CASING_OPACITY >> 8);
      pixels[to] = over(cased, colours[at], inner[at] + (inner[at] >> 7));
      inner[at] = outer[at] = 0;
    }
    this.#count = 0;
  }
}
