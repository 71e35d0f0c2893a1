// Short strokes of constant width on the screen, tested against the ground's depth. They are gathered
// as cover and only then blended, so that a line is no darker where its strokes meet.
import { mix, OPAQUE } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass_context.ts";

/** The dark edge that sets a line off from ground of any colour. */
const CASING = 0x181008;
/** In 256ths. */
const CASING_OPACITY = 141;
/** Ground that is less than this many times as near as a line may be the line's own, simplified. */
const OWN_GROUND = 1.15;

export class Strokes {
  /** The pen: a packed colour, its opacity, and half the line's width in samples. */
  colour: number = 0;
  opacity: number = 0.5;
  radius: number = 0.5;
  /** The next stroke's ends, each as x, y and 1/w. */
  readonly ends: Float64Array = new Float64Array(6);
  readonly #context: PassContext;
  #right: number = 0;
  #casing: number = 0.5;
  /** The rows by which the mesh may stand above the heights. */
  #meshError: number = 0;
  /** For each sample: how much of it is line and is line or casing, to 255, and the line's colour. */
  #inner: Uint8Array = new Uint8Array(0);
  #outer: Uint8Array = new Uint8Array(0);
  #colours: Int32Array = new Int32Array(0);
  /** The samples that have any cover. */
  #touched: Int32Array = new Int32Array(0);
  #count: number = 0;

  constructor(context: PassContext) {
    this.#context = context;
  }

  /** Starts on a strip that is shaded up to column `right`. The widths are in samples. */
  begin(right: number, casing: number, meshError: number): void {
    const { length } = this.#context.target.depth;
    this.#right = right;
    this.#casing = casing;
    this.#meshError = Math.ceil(meshError);
    if (this.#inner.length >= length) return;
    this.#inner = new Uint8Array(length);
    this.#outer = new Uint8Array(length);
    this.#colours = new Int32Array(length);
    this.#touched = new Int32Array(length);
  }

  add(): void {
    const { target, projection, atmosphere } = this.#context, { depth, pitch, left } = target;
    const { ends, colour } = this, x0 = ends[0], y0 = ends[1], x1 = ends[3], y1 = ends[4];
    const aspect = projection.focalY / projection.focalX, error = this.#meshError;
    const edge = this.radius + 0.5, reach = edge + this.#casing, last = target.bottom - 1;
    const from = Math.max(Math.ceil(Math.min(x0, x1) - reach / aspect - 0.5), left) | 0;
    const to = Math.min(Math.ceil(Math.max(x0, x1) + reach / aspect - 0.5), this.#right) | 0;
    const top = Math.max(Math.ceil(Math.min(y0, y1) - reach - 0.5), 0) | 0;
    const bottom = Math.min(Math.ceil(Math.max(y0, y1) + reach - 0.5), target.bottom) | 0;
    if (from >= to || top >= bottom) return;
    // The ground under one side of a line is a little nearer than its middle.
    const slack = 1 + 2 * (reach + 1) / projection.focalY;
    const near0 = ends[2] * slack, near1 = ends[5] * slack;
    const highest = Math.max(Math.min(Math.floor(Math.min(y0, y1) - 0.5), last) - error, 0);
    const lowest = Math.min(Math.max(Math.floor(Math.max(y0, y1) - 0.5), 0), last);
    if (target.hides(from, highest, to, lowest + 1, Math.max(near0, near1))) return;

    const strength = 255.5 * this.opacity * (1 - atmosphere.fogAt(1 / ends[2])) | 0;
    const alongX = (x1 - x0) * aspect, alongY = y1 - y0;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const inner = this.#inner, outer = this.#outer, colours = this.#colours;
    const touched = this.#touched, reachSquared = reach * reach, nearing = near1 - near0;
    const firstRow = y0 - 0.5, upwards = error * pitch;
    let count = this.#count;
    // Math.min and Math.max of fractions would take half of this loop's time.
    for (let y = top; y < bottom; y++) {
      const dy = y + 0.5 - y0, start = y * pitch - left;
      for (let x = from; x < to; x++) {
        const at = start + x;
        if (inner[at] >= strength && colours[at] === colour) continue;
        const dx = (x + 0.5 - x0) * aspect, along = (dx * alongX + dy * alongY) * perLength;
        const t = along < 0 ? 0 : along > 1 ? 1 : along;
        const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
        if (square >= reachSquared) continue;
        // Just above a line that is in sight, the ground is farther than the line.
        const exact = firstRow + alongY * t, row = exact < 0 ? 0 : exact > last ? last : exact | 0;
        const under = row * pitch + x - left, nearness = near0 + nearing * t;
        if (depth[under] > nearness) {
          if (depth[under] > nearness * OWN_GROUND) continue;
          if (depth[row < error ? x - left : under - upwards] > nearness) continue;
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

  /** Lays the strokes so far over the picture. */
  blend(): void {
    const { target, pixels, pitch, origin } = this.#context, count = this.#count;
    const inner = this.#inner, outer = this.#outer, colours = this.#colours;
    const touched = this.#touched, across = target.pitch, start = target.left + origin;
    for (let index = 0; index < count; index++) {
      const at = touched[index], to = at + start + (at / across | 0) * (pitch - across);
      const cased = mix(pixels[to], CASING, outer[at] * CASING_OPACITY >> 8);
      pixels[to] = mix(cased, colours[at], inner[at] + (inner[at] >> 7)) | OPAQUE;
      inner[at] = outer[at] = 0;
    }
    this.#count = 0;
  }
}
