// Lakes are drawn as ground, and then shaded as water. Their pixels are found from the depth buffer,
// but only in the squares of the screen that a lake may reach.
import { DepthTarget } from "../../raster/visibility/depth_target.ts";
import { lakeLevel } from "../../terrain/lakes.ts";
import type { Lake } from "../../terrain/terrain.ts";
import { ChunkLookup } from "../chunks/lookup.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { FIRST_PIECE, GROUND, MASKED, SKY, WATER } from "../tags.ts";
import { nearPlane } from "./geometry.ts";
import { WaterShader } from "./water_shader.ts";
import { waterDistance } from "./water_surface.ts";

/** So many levels mirror the land, those with the most of the picture. The rest mirror the sky. */
const MOST_MIRRORS = 6;
/** The screen is cut into squares of 2^BITS pixels. */
const BITS = 4;
/** A gap in a mirror spans at most this many radians, and has less than this share of the depth. */
const LONGEST_GAP = 0.06, BEHIND = 0.75;
/** Depths within this share of each other differ only by rounding. */
const SAME_DEPTH = 1e-6;

/** Draws the mirror image for `main`'s water, behind runs given as row, start and end. */
export type DrawMirror = (main: PassContext, runs: number[], withTerrain: boolean) => void;

/** The parts of lakes that a frame draws, in the eye's own numbering of cells. */
function partsOf({ world, chunks }: PassContext): readonly Lake[] {
  if (!chunks) return world.terrain.lakes?.parts ?? [];
  const meshes = new Set(chunks.pieces.map(({ mesh }) => mesh));
  return [...meshes].flatMap((id) => chunks.chunks.get(id)!.terrain.lakes?.parts ?? []);
}

/** A part's corners as x·w, y·w and w, and the box around it on the screen. */
const CORNERS = new Float64Array(12), BOX = { left: 0.5, top: 0.5, right: 0.5, bottom: 0.5 };

/** Sets `BOX` for a part, cut off at the near plane. A frame has hundreds, so nothing is made anew. */
function boxAround(context: PassContext, { west, east, north, south, level }: Lake): void {
  const near = nearPlane(context);
  for (let n = 0; n < 4; n++) {
    const col = n === 1 || n === 2 ? east : west;
    const { x, y, w } = context.projection.project(col, n < 2 ? north : south, level);
    CORNERS[3 * n] = x * w || 0;
    CORNERS[3 * n + 1] = y * w || 0;
    CORNERS[3 * n + 2] = w;
  }
  BOX.left = BOX.top = Infinity;
  BOX.right = BOX.bottom = -Infinity;
  for (let at = 0; at < 12; at += 3) {
    const x = CORNERS[at], y = CORNERS[at + 1], w = CORNERS[at + 2], next = (at + 3) % 12;
    if (w > near) widen(x / w, y / w);
    if (w > near === CORNERS[next + 2] > near) continue;
    const share = (near - w) / (CORNERS[next + 2] - w);
    widen((x + (CORNERS[next] - x) * share) / near, (y + (CORNERS[next + 1] - y) * share) / near);
  }
}

function widen(x: number, y: number): void {
  BOX.left = Math.min(BOX.left, x);
  BOX.right = Math.max(BOX.right, x);
  BOX.top = Math.min(BOX.top, y);
  BOX.bottom = Math.max(BOX.bottom, y);
}

/**
 * Where water lies over a bank's foot, the mirror looks into the bank and finds what is behind it.
 * Nothing far away is really seen under near ground, so such a gap takes that ground's colour.
 */
function closeGaps({ target, pixels, pitch, origin, projection }: PassContext): void {
  const { depth, stencil, left, right, top, bottom } = target, gap = target.pitch;
  const longest = projection.usualFocal * LONGEST_GAP;
  for (let y = bottom - 1; y > top; y--) {
    for (let x = left, at = y * gap; x < right; x++, at++) {
      const far = depth[at] * BEHIND;
      if (!(depth[at - gap] < far) || stencil[at] === MASKED) continue;
      let rows = 1;
      while (rows <= longest && y - rows > top && depth[at - (rows + 1) * gap] < far) rows++;
      for (let up = rows <= longest ? rows : 0; up > 0; up--) {
        pixels[(y - up) * pitch + x + origin] = pixels[y * pitch + x + origin];
        stencil[at - up * gap] = stencil[at];
        depth[at - up * gap] = depth[at];
      }
    }
  }
}

export class LakePass {
  readonly #main: PassContext;
  /** Its stencil has the water of one level at a time. */
  readonly #target: DepthTarget = new DepthTarget();
  #squares: Uint8Array = new Uint8Array(0);
  /** About how much of the picture each level has, whatever hides it. */
  readonly #areas: Map<number, number> = new Map();
  readonly #runs: Map<number, number[]> = new Map();
  /** The stencil's start, end and tag for each run that is masked. */
  readonly #masked: number[] = [];

  constructor(main: PassContext) {
    this.#main = main;
  }

  /** Marks the squares that may have water, by the whole picture and not by this strip of it. */
  #survey(samples: number): void {
    const main = this.#main, { projection, view, world } = main;
    const width = 2 * projection.centreX, height = main.target.bottom, across = (width >> BITS) + 2;
    // The mesh may stray from the heights by its error.
    const margin = 2 + world.options.detail * samples;
    this.#squares = new Uint8Array(across * ((height >> BITS) + 1));
    for (const part of partsOf(main)) {
      const { level } = part;
      if (level <= Math.fround(view.water ?? NaN) || level >= view.camera.alt) continue;
      boxAround(main, part);
      const left = Math.max(BOX.left, -margin), right = Math.min(BOX.right, width + margin);
      const top = Math.max(BOX.top, -margin), bottom = Math.min(BOX.bottom, height + margin);
      if (!(left <= right && top <= bottom)) continue;
      this.#areas.set(level, (this.#areas.get(level) ?? 0) + (right - left) * (bottom - top));
      const first = Math.max(left - margin, 0) >> BITS,
        last = Math.min(right + margin, width) >> BITS;
      for (let y = Math.max(top - margin, 0) >> BITS; y <= bottom + margin >> BITS; y++) {
        this.#squares.fill(1, y * across + first, y * across + last + 1);
      }
    }
  }

  /** The level of the lake under the point at w along the ray through pixel x of the chosen row. */
  #levelAt(x: number, w: number, lookup: ChunkLookup | null): number {
    const { projection, world: { terrain, extent } } = this.#main;
    if (!lookup) {
      return lakeLevel(
        terrain,
        projection.pointX(x, w) / extent.dx,
        projection.pointY(x, w) / extent.dy,
      );
    }
    lookup.locate(x, w);
    return lakeLevel(lookup.mesh.terrain, lookup.sampleI(lookup.mesh), lookup.sampleJ(lookup.mesh));
  }

  /**
   * The level of the water at pixel x of the chosen row, or NaN. The ray must meet both the ground
   * and the lake's level within its shore, so that water lies flat over a bank's foot.
   */
  #waterAt(x: number, w: number, lookup: ChunkLookup | null): number {
    const { projection } = this.#main, level = this.#levelAt(x, w, lookup);
    if (Number.isNaN(level)) return level;
    const toWater = waterDistance(projection, projection.eyeZ - level * projection.zScale, x);
    const apart = Math.abs(toWater - w) > w * SAME_DEPTH;
    return apart && this.#levelAt(x, toWater, lookup) !== level ? NaN : level;
  }

  /** Finds the water among pixels of one tag. Where they lie within a cell, their ends decide. */
  #search(y: number, from: number, to: number, lookup: ChunkLookup | null): void {
    const { projection, target: { depth, pitch, left }, world } = this.#main,
      row = y * pitch - left;
    const cell = lookup ? projection.frame.cellX * lookup.mesh.terrain.stride : world.extent.dx;
    let start = from, current = NaN;
    for (let x = from, end = 0; x < to; x = end) {
      const w = 1 / depth[row + x], level = this.#waterAt(x, w, lookup);
      const most = Math.min((x >> BITS) + 1 << BITS, to, x + cell * projection.focalX / w);
      const slack = cell / 2 / (w * w);
      for (end = x + 1; end < most && Math.abs(depth[row + end] - depth[row + x]) < slack;) end++;
      while (
        end > x + 1 && !Object.is(this.#waterAt(end - 1, 1 / depth[row + end - 1], lookup), level)
      ) {
        end = x + end >> 1;
      }
      if (level === current) continue;
      if (current === current) this.#take(y, start, x, current);
      start = x;
      current = level;
    }
    if (current === current) this.#take(y, start, to, current);
  }

  #take(y: number, from: number, to: number, level: number): void {
    if (!this.#areas.has(level)) return;
    const { stencil, pitch, left } = this.#main.target, row = y * pitch - left;
    const runs = this.#runs.get(level) ?? [], last = runs.length - 1;
    if (runs[last - 2] === y && runs[last] === from) runs[last] = to;
    else runs.push(y, from, to);
    this.#runs.set(level, runs);
    this.#masked.push(row + from, row + to, stencil[row + from]);
  }

  /** Finds the lakes left of column `right`, and masks them so that the ground's shader skips them. */
  mask(right: number, samples: number): void {
    const main = this.#main, { projection, target, chunks, world, view, pixels } = main;
    for (const found of [this.#areas, this.#runs]) found.clear();
    this.#masked.length = 0;
    if (!world.terrain.lakes || view.wireframe) return;
    this.#survey(samples);
    const lookup = chunks && new ChunkLookup(chunks, projection), squares = this.#squares;
    const across = (2 * projection.centreX >> BITS) + 2, pieces = chunks?.pieces.length ?? 0;
    for (let y = target.top; y < target.bottom && this.#areas.size > 0; y++) {
      projection.chooseRow(y);
      const row = y * target.pitch - target.left, line = (y >> BITS) * across;
      for (let x = target.left, end = 0; x < right && projection.rayZ < 0; x = end) {
        end = Math.min((x >> BITS) + 1 << BITS, right);
        if (squares[line + (x >> BITS)] === 0) continue;
        while (end < right && squares[line + (end >> BITS)] === 1) end += 1 << BITS;
        end = target.runEnd(row + x, row + Math.min(end, right)) - row;
        const tag = target.stencil[row + x];
        if (tag === GROUND) this.#search(y, x, end, null);
        if (!lookup || tag < FIRST_PIECE || tag >= FIRST_PIECE + pieces) continue;
        lookup.choose(tag - FIRST_PIECE);
        if (lookup.mesh.terrain.lakes) this.#search(y, x, end, lookup);
      }
    }
    for (const runs of this.#runs.values()) {
      fillRuns(target.stencil, target.pitch, -target.left, runs, MASKED);
      // A row may be shaded from its neighbours, which must not hold what an earlier frame left.
      fillRuns(pixels, main.pitch, main.origin, runs, 0);
    }
  }

  /** Gives the lakes their tags as ground again, and shades each level as if it were the sea. */
  draw(mirror: PassContext, drawMirror: DrawMirror): void {
    const main = this.#main, { stencil, left, right, top, bottom } = main.target;
    const masked = this.#masked, target = this.#target;
    if (masked.length === 0) return;
    for (let at = 0; at < masked.length; at += 3) {
      stencil.fill(masked[at + 2], masked[at], masked[at + 1]);
    }
    target.reset(left, right, top, bottom);
    const largest = [...this.#areas].sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, MOST_MIRRORS).map(([level]) => level);
    for (const [water, runs] of this.#runs) {
      fillRuns(target.stencil, target.pitch, -left, runs, WATER);
      const context = { ...main, target, view: mirror.view = { ...main.view, water } };
      drawMirror(context, runs, main.view.reflection && largest.includes(water));
      closeGaps(mirror);
      const shader = new WaterShader(context, mirror, water, false);
      for (let at = 0; at < runs.length; at += 3) {
        main.atmosphere.traceRow(main.projection, runs[at], left, right);
        shader.shade(runs[at], runs[at + 1], runs[at + 2]);
      }
      fillRuns(target.stencil, target.pitch, -left, runs, SKY);
    }
    mirror.view = main.view;
  }
}

function fillRuns(
  buffer: Uint16Array | Int32Array,
  pitch: number,
  origin: number,
  runs: readonly number[],
  value: number,
): void {
  for (let at = 0; at < runs.length; at += 3) {
    const row = runs[at] * pitch + origin;
    buffer.fill(value, row + runs[at + 1], row + runs[at + 2]);
  }
}
