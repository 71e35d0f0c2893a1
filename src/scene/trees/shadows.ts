// The shadows of near trees along a span of ground, for the ground's shader.
import { encode } from "../../raster/sampling/colour.ts";
import { type DetailTexture, sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import { holds } from "../chunks/pieces.ts";
import type { Daylight } from "../light/daylight.ts";
import type { GroundShadows, PassContext } from "../pass/pass_context.ts";
import type { SeenPlot } from "./plots.ts";
import { APRON, INNER, shadowsOn } from "./shadow_maps.ts";
import { type Stand, standOf } from "./stands.ts";

/** Shadows reach this share as far as trees do, and fade over the second half of that. */
const REACH = 0.2;
/** A span's shadows are looked up at least every 2^WIDEST_GAP pixels. */
const WIDEST_GAP = 3;

const POINT = new Float64Array(2), DARK = new Int32Array(64);

/** How many 256ths of its red the ground loses with the sun. It loses less green, and less blue still. */
function lossOf({ sun, ambient, sunZ }: Daylight): number {
  const lit = 0.7 * ambient[1] + 0.75 * sun[1] * Math.max(sunZ, 0.15);
  return Math.max(280 - encode(0.8 * ambient[1] / lit), 48);
}

/** Serves one strip. */
export class TreeShadows implements GroundShadows {
  readonly #context: PassContext;
  readonly #plots: readonly SeenPlot[];
  readonly #reach: number;
  readonly #loss: number;
  /** The columns and rows in a ground unit, and the 65536ths of a column in a pixel at w = 1. */
  #perEast: number = 0.5;
  #perSouth: number = 0.5;
  #perPixel: number = 0.5;
  /** What the span in hand loses where it is darkest. */
  #spanLoss: number = 0;
  readonly #found: Map<Stand, DetailTexture | null> = new Map();
  /** The stand that the last span lay on: its shadows, its edges in cells from the eye, and its scale. */
  #texture: DetailTexture | null = null;
  #west: number = 0.5;
  #east: number = -0.5;
  #north: number = 0.5;
  #south: number = -0.5;
  #perCol: number = 0.5;
  #perRow: number = 0.5;

  /** Trees are seen to `range`. */
  constructor(context: PassContext, plots: readonly SeenPlot[], range: number) {
    this.#context = context;
    this.#plots = plots;
    this.#reach = REACH * range;
    this.#loss = lossOf(context.lighting.daylight);
    const { frame, focalY } = context.projection;
    this.#perEast = 1 / frame.cellX;
    this.#perSouth = 1 / frame.cellY;
    this.#perPixel = 1 / (65536 * frame.cellX * focalY);
  }

  sample(x: number, y: number, count: number, fog: number, mostBits: number): number {
    const { projection, target } = this.#context, { frame } = projection, { depth, pitch } = target;
    const at = y * pitch - target.left + x, z = depth[at];
    if (z * this.#reach <= 1) return -1;
    const w = 1 / z, lastW = 1 / depth[at + count - 1];
    const east = POINT[0] = projection.rayXAt(x) * w, south = POINT[1] = projection.rayYAt(x) * w;
    const rise = projection.rayZ * w,
      distance = Math.sqrt(east * east + south * south + rise * rise);
    if (distance >= this.#reach) return -1;
    const cols = (projection.rayXAt(x + count - 1) * lastW - east) * this.#perEast;
    const rows = (projection.rayYAt(x + count - 1) * lastW - south) * this.#perSouth;
    if (frame.widening !== 0) frame.toCells(POINT);
    const col = frame.widening !== 0 ? POINT[0] : east * this.#perEast;
    const line = frame.widening !== 0 ? POINT[1] : south * this.#perSouth;
    const middleCol = POINT[0] = col + cols / 2, middleRow = POINT[1] = line + rows / 2;
    if (
      middleCol < this.#west || middleCol >= this.#east || middleRow < this.#north ||
      middleRow >= this.#south
    ) {
      if (!this.#enter()) return -1;
    }
    const texture = this.#texture, perCol = this.#perCol, perRow = this.#perRow;
    if (texture === null) return -1;
    // As the ground is, it is filtered by the mean of a pixel's length and width there.
    const above = y > 0 ? pitch : 0, below = y + 1 < target.bottom ? pitch : 0;
    const slant = Math.min(Math.abs(depth[at - above] - z), Math.abs(depth[at + below] - z)) * w;
    const width = w * perCol * this.#perPixel;
    const area = Math.min(width * width * Math.max(slant * projection.focalY, 1) * 2, 64) | 0;
    const perStep = 1 / Math.max(count - 1, 1);
    const level = 32 - Math.clz32(area) >> 1;
    const stepS = cols * perStep * perCol | 0, stepT = rows * perStep * perRow | 0;
    // Where a texel is many pixels wide, a few samples of it are enough.
    const texelBits = Math.clz32((Math.abs(stepS) | Math.abs(stepT)) >> level) - 16;
    const bits = Math.max(Math.min(texelBits, WIDEST_GAP, mostBits), 0);
    const samples = (count - 1 >> bits) + 2;
    sampleGreyRun(
      texture,
      level,
      (APRON << 16) + (col - this.#west) * perCol | 0,
      (APRON << 16) + (line - this.#north) * perRow | 0,
      stepS << bits,
      stepT << bits,
      DARK,
      samples,
    );
    let any = 0;
    for (let k = 0; k < samples; k++) any |= DARK[k & 63];
    this.#spanLoss = this.#loss * Math.min(2 - 2 * distance / this.#reach, 1 - fog / 256) | 0;
    return any === 0 ? -1 : bits;
  }

  darken(colours: Int32Array, start: number, count: number): void {
    const loss = this.#spanLoss;
    for (let k = 0; k < count; k = k + 1 | 0) {
      const colour = colours[start + k | 0], share = Math.imul(DARK[k & 63], loss) >> 8;
      // Blue loses 5/8 of red's share, and green 7/8.
      const rb = colour & 255 | (colour >> 1 & 0x7f0000) + (colour >> 3 & 0x1f0000);
      const green = Math.imul(colour & 0xff00, share - (share >> 3) | 0) >> 8 & 0xff00;
      colours[start + k | 0] = colour - (Math.imul(rb, share) >> 8 & 0xff00ff | green) | 0;
    }
  }

  /** Goes on to the stand that holds `POINT`, in cells from the eye. False if there is none. */
  #enter(): boolean {
    const { eyeCol, eyeRow } = this.#context.projection, row = POINT[1] + eyeRow;
    for (const { plot, shift } of this.#plots) {
      const { area, standCols, standRows } = plot, col = POINT[0] + eyeCol - shift;
      if (!holds(area, col, row)) continue;
      const stand = standOf(
        plot,
        (col - area.west) / standCols | 0,
        (row - area.north) / standRows | 0,
      );
      if (!this.#found.has(stand)) {
        this.#found.set(stand, shadowsOn(this.#context, stand, this.#plots));
      }
      this.#texture = this.#found.get(stand)!;
      this.#west = stand.west + shift - eyeCol;
      this.#east = Math.min(stand.east, area.east) + shift - eyeCol;
      this.#north = stand.north - eyeRow;
      this.#south = Math.min(stand.south, area.south) - eyeRow;
      this.#perCol = INNER * 65536 / standCols;
      this.#perRow = INNER * 65536 / standRows;
      return true;
    }
    return false;
  }
}
