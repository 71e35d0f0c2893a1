// Short strokes of constant width on the screen, tested against the ground's depth. They are gathered
// as cover and only then blended, so that a line is no darker where its strokes meet.
import { mix, OPAQUE } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass_context.ts";

/** The dark edge that sets a line off from ground of any colour. */
const CASING = 0x181008;
const CASING_OPACITY = 0.55;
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

    const strength = 255 * this.opacity * (1 - atmosphere.fogAt(1 / ends[2]));
    const alongX = (x1 - x0) * aspect, alongY = y1 - y0;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-9);
    const inner = this.#inner, outer = this.#outer;
    for (let y = top; y < bottom; y++) {
      for (let x = from, at = y * pitch + from - left; x < to; x++, at++) {
        const dx = (x + 0.5 - x0) * aspect, dy = y + 0.5 - y0;
        const along = (dx * alongX + dy * alongY) * perLength;
        const t = along < 0 ? 0 : along > 1 ? 1 : along;
        const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
        if (square >= reach * reach) continue;
        // Just above a line that is in sight, the ground is farther than the line.
        const row = Math.min(Math.max(y0 + alongY * t - 0.5, 0), last) | 0;
        const nearness = near0 + (near1 - near0) * t, ground = depth[row * pitch + x - left];
        if (ground > nearness) {
          if (ground > nearness * OWN_GROUND) continue;
          if (depth[Math.max(row - error, 0) * pitch + x - left] > nearness) continue;
        }
        const distance = Math.sqrt(square);
        const wide = Math.min(reach - distance, 1) * strength | 0;
        const narrow = Math.min(edge - distance, 1) * strength | 0;
        if (wide > outer[at]) {
          if (outer[at] === 0) this.#touched[this.#count++] = at;
          outer[at] = wide;
        }
        if (narrow > 0 && narrow >= inner[at]) {
          inner[at] = narrow;
          this.#colours[at] = colour;
        }
      }
    }
  }

  /** Lays the strokes so far over the picture. */
  blend(): void {
    const { target, pixels, pitch, origin } = this.#context,
      inner = this.#inner,
      outer = this.#outer;
    for (let index = 0; index < this.#count; index++) {
      const at = this.#touched[index], y = at / target.pitch | 0;
      const to = y * pitch + at - y * target.pitch + target.left + origin;
      const cased = mix(pixels[to], CASING, outer[at] * CASING_OPACITY | 0);
      pixels[to] = mix(cased, this.#colours[at], inner[at] + (inner[at] >> 7)) | OPAQUE;
      inner[at] = outer[at] = 0;
    }
    this.#count = 0;
  }
}
