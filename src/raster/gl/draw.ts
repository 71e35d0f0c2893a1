import { doubleArea, edgeColumn, firstCentre } from "../coverage.ts";
import {
  interleave,
  type Mesh,
  type NamedAttributes,
  NO_NAMES,
  type VertexLayout,
} from "./attributes.ts";
import { type DrawCounts, FragmentStage } from "./fragments.ts";
import { type Framebuffer, isStrict } from "./framebuffer.ts";
import { Interpolator, SCREEN_X, SCREEN_Y } from "./interpolator.ts";
import { findMistakes, isList, report } from "./mistakes.ts";
import { MISTAKES_IN, READS_POSITION } from "./run.ts";
import { MESH, STATE } from "./shapes.ts";
import { choose, type DrawState, type PolygonOffset } from "./state.ts";
import { checkMesh, countVertices, VertexStage } from "./vertices.ts";

/**
 * Draws triangles, in order, as OpenGL would. A pixel is covered if its centre is inside, or on a
 * top or left edge, so neighbours never share a pixel or leave a gap. A triangle with a position
 * that isn't finite is left out.
 *
 * ```ts
 * import { drawTriangles, flatShader, Framebuffer, orthographic } from "@ridgewalk/ridgewalk";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(8, 8);
 * drawTriangles(target, { positions: [0, 0, 8, 0, 0, 8], positionSize: 2 }, {
 *   transform: orthographic(0, 8, 8, 0),
 *   shader: flatShader([255, 0, 0, 128]),
 *   blend: "alpha",
 * });
 * assertPixel(target, 1, 1, [128, 0, 0]);
 * assertPixel(target, 6, 6, [0, 0, 0]);
 * ```
 */
export function drawTriangles(
  target: Framebuffer,
  mesh: Mesh<ArrayLike<number> | NamedAttributes>,
  state: DrawState,
): DrawCounts {
  const scanner = new Scanner(target, mesh, state, 3);
  const { indices } = mesh, count = indices?.length ?? scanner.vertices.vertexCount;
  for (let i = 0; i < count; i += 3) {
    if (indices) scanner.triangle(i / 3, indices[i], indices[i + 1], indices[i + 2]);
    else scanner.triangle(i / 3, i, i + 1, i + 2);
  }
  return scanner.counts();
}

/**
 * Draws lines one pixel wide, each from a pair of vertices. A line has its first pixel but not its
 * last, so joined lines draw a joint once.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { drawLines, flatShader, Framebuffer, orthographic } from "@ridgewalk/ridgewalk";
 *
 * const line = { positions: [0.5, 0.5, 0, 6.5, 3.5, 0] };
 * const state = { transform: orthographic(0, 8, 8, 0), shader: flatShader([255, 255, 255]) };
 * assert.equal(drawLines(new Framebuffer(8, 8), line, state).drawn, 6);
 * ```
 */
export function drawLines(
  target: Framebuffer,
  mesh: Mesh<ArrayLike<number> | NamedAttributes>,
  state: DrawState,
): DrawCounts {
  const scanner = new Scanner(target, mesh, state, 2);
  const { indices } = mesh, count = indices?.length ?? scanner.vertices.vertexCount;
  for (let i = 0; i < count; i += 2) {
    if (indices) scanner.line(i / 2, indices[i], indices[i + 1]);
    else scanner.line(i / 2, i, i + 1);
  }
  return scanner.counts();
}

/** The sign of the area that is left out. With y down, a back face's is positive. */
const CULLED_SIGNS = { none: 0, back: 1, front: -1 };

/** OpenGL's diamond rule: an end within the diamond that fits in a pixel counts as at its centre. */
function lineEnd(major: number, minor: number): number {
  const centre = major + 128 & -256;
  return Math.abs(major - centre) + Math.abs(minor - (minor + 128 & -256)) < 128 ? centre : major;
}

/** The mesh in flat arrays. One that is so already, and needs no names, is not copied. */
function flatten(mesh: Mesh<unknown>, state: DrawState): { mesh: Mesh; layout: VertexLayout } {
  const named = typeof mesh.attributes === "object" && !isList(mesh.attributes);
  const vertex = typeof state.vertex === "function" ? state.vertex : undefined;
  return named || vertex || READS_POSITION.has(state.shader!)
    ? interleave(mesh, countVertices(mesh), vertex)
    : { mesh: mesh as Mesh, layout: NO_NAMES };
}

/** One draw: turns what the vertex stage puts on screen into spans for the fragment stage. */
class Scanner {
  readonly vertices: VertexStage;
  readonly #fragments: FragmentStage;
  readonly #offset: PolygonOffset | null;
  readonly #culledSign: number;
  readonly #left: number;
  readonly #top: number;
  readonly #right: number;
  readonly #bottom: number;

  constructor(target: Framebuffer, given: Mesh<unknown>, state: DrawState, corners: number) {
    const strict = isStrict(target, state);
    report(findMistakes("state", state, STATE, findMistakes("mesh", given, MESH)), strict);
    report(MISTAKES_IN.get(state.shader!) ?? [], strict);
    const { mesh, layout } = flatten(given, state);
    const each = checkMesh(mesh, corners), attributes = state.shader ? each : 0;
    const run = new Interpolator(attributes, target.width, layout);
    this.#fragments = new FragmentStage(target, state, run, strict);
    const { reciprocal } = this.#fragments.depth;
    this.vertices = new VertexStage(target, mesh, attributes, state.transform, reciprocal);
    this.#offset = state.polygonOffset || null;
    this.#culledSign = choose("cull", CULLED_SIGNS, state.cull ?? "none");
    const { x, y, width, height } = state.scissor ??
      { x: 0, y: 0, width: target.width, height: target.height };
    if (![x, y, width, height].every(Number.isInteger)) {
      throw new RangeError(`A scissor is whole pixels, not ${width} × ${height} at (${x}, ${y}).`);
    }
    this.#left = Math.max(x, 0);
    this.#top = Math.max(y, 0);
    this.#right = Math.min(x + width, target.width);
    this.#bottom = Math.min(y + height, target.height);
  }

  counts(): DrawCounts {
    return { covered: this.#fragments.covered, drawn: this.#fragments.drawn };
  }

  triangle(primitive: number, a: number, b: number, c: number): void {
    const { snappedX: X, snappedY: Y } = this.vertices, run = this.#fragments.interpolator;
    const count = this.vertices.triangle(a, b, c);
    run.primitive = primitive;
    for (let i = 2; i < count; i++) {
      const area = doubleArea(X[0], Y[0], X[i - 1], Y[i - 1], X[i], Y[i]);
      if (area === 0 || area * this.#culledSign > 0) continue;
      run.front = area < 0;
      this.#fill(0, i - 1, i);
    }
  }

  line(primitive: number, a: number, b: number): void {
    if (!this.vertices.line(a, b)) return;
    const { snappedX: X, snappedY: Y, screen, stride } = this.vertices, fragments = this.#fragments;
    const steep = Math.abs(Y[1] - Y[0]) > Math.abs(X[1] - X[0]);
    const major = steep ? Y : X, minor = steep ? X : Y;
    const extent = major[1] - major[0], rise = minor[1] - minor[0];
    const from = lineEnd(major[0], minor[0]), to = lineEnd(major[1], minor[1]);
    // The centres drawn are those in [from, to); going backward, those in (to, from].
    const shift = extent < 0 ? 1 : 0;
    const first = firstCentre(Math.min(from, to) + shift);
    const end = firstCentre(Math.max(from, to) + shift);
    fragments.interpolator.primitive = primitive;
    fragments.interpolator.fitLine(screen, 0, stride, steep ? SCREEN_Y : SCREEN_X);
    const stop = Math.min(end, steep ? this.#bottom : this.#right);
    const acrossAt = (along: number): number =>
      Math.ceil((minor[0] + (along * 256 - major[0]) * rise / extent) / 256 - 0.5) | 0;
    for (let along = Math.max(first, steep ? this.#top : this.#left); along < stop;) {
      const across = acrossAt(along), start = along++;
      if (steep) this.#span(start, across, across + 1);
      else {
        while (along < stop && acrossAt(along) === across) along++;
        if (across >= this.#top && across < this.#bottom) this.#span(across, start, along);
      }
    }
  }

  #fill(a: number, b: number, c: number): void {
    const { snappedX: X, snappedY: Y, screen, stride } = this.vertices;
    // From top to bottom, each row runs between the long edge a–c and one of a–b and b–c.
    if (Y[b] < Y[a]) return this.#fill(b, a, c);
    if (Y[c] < Y[b]) return this.#fill(a, c, b);
    const first = Math.max(firstCentre(Y[a]), this.#top), middle = firstCentre(Y[b]);
    const end = Math.min(firstCentre(Y[c]), this.#bottom);
    if (first >= end) return;
    this.#fragments.interpolator.fitTriangle(screen, a * stride, b * stride, c * stride);
    if (this.#offset) {
      this.#fragments.interpolator.offsetDepth(this.#offset, this.#fragments.depth.reciprocal);
    }
    for (let y = first; y < end; y++) {
      const upper = y < middle ? a : b, lower = y < middle ? b : c;
      const long = edgeColumn(X[a], Y[a], X[c] - X[a], Y[c] - Y[a], y);
      const short = edgeColumn(X[upper], Y[upper], X[lower] - X[upper], Y[lower] - Y[upper], y);
      this.#span(y, Math.min(long, short), Math.max(long, short));
    }
  }

  #span(y: number, from: number, to: number): void {
    from = Math.max(from, this.#left);
    to = Math.min(to, this.#right);
    if (from < to) this.#fragments.span(y, from, to);
  }
}
