import { IDENTITY, type Matrix4 } from "../../math/matrix.ts";
import { Clipper } from "../clip.ts";
import { GUARD_BAND, snap } from "../coverage.ts";
import type { Mesh } from "./attributes.ts";
import type { Framebuffer } from "./framebuffer.ts";
import {
  DEPTH,
  FIRST_ATTRIBUTE,
  FIRST_VARYING,
  INVERSE_W,
  SCREEN_X,
  SCREEN_Y,
} from "./interpolator.ts";

/** Closer to the eye than this, 1/w would overflow a depth buffer. */
const LEAST_W = 1e-30;

export function countVertices({ positions, positionSize }: Mesh<unknown>): number {
  const size = positionSize ?? 3, count = positions.length / size;
  if (![2, 3, 4].includes(size)) throw new RangeError(`positionSize is 2, 3 or 4, not ${size}.`);
  if (!Number.isInteger(count)) {
    throw new RangeError(`${positions.length} positions don't make vertices of ${size} each.`);
  }
  return count;
}

/** How many attributes each vertex has. Throws unless the mesh is made of whole primitives. */
export function checkMesh(mesh: Mesh, corners: number): number {
  const count = countVertices(mesh);
  const { attributes = [], indices = [] } = mesh;
  const each = attributes.length === 0 ? 0 : attributes.length / count;
  if (!Number.isInteger(each)) {
    throw new RangeError(`${attributes.length} attributes don't divide among ${count} vertices.`);
  }
  const listed = mesh.indices ? indices.length : count;
  if (listed % corners !== 0) {
    const what = mesh.indices ? "indices" : "vertices";
    throw new RangeError(`The mesh needs a multiple of ${corners} ${what}, not ${listed}.`);
  }
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] !== indices[i] >>> 0 || indices[i] >= count) {
      throw new RangeError(`Index ${indices[i]} is not one of the mesh's ${count} vertices.`);
    }
  }
  return each;
}

/** Everything before coverage: transform, clip, divide by w, snap. */
export class VertexStage {
  /** Numbers from one vertex to the next, in clip space and on screen alike. */
  readonly stride: number;
  /** The current primitive: x and y in snapped pixels, then what the interpolator takes. */
  readonly screen: Float64Array;
  /** The same x and y, as coverage counts them. */
  readonly snappedX: Int32Array;
  readonly snappedY: Int32Array;

  readonly #attributes: ArrayLike<number>;
  readonly #clipSpace: Float64Array;
  /** For each vertex, a bit for each plane that it isn't inside. */
  readonly #outside: Uint8Array;
  /** Four numbers each. The sides lie far beyond the target, whose edges cost nothing to scan. */
  readonly #planes: Float64Array;
  readonly #clipper: Clipper;
  readonly #halfWidth: number;
  readonly #halfHeight: number;
  readonly #reciprocal: boolean;

  constructor(
    target: Framebuffer,
    mesh: Mesh,
    attributes: number,
    transform: Matrix4 = IDENTITY,
    reciprocal: boolean,
  ) {
    this.stride = 4 + attributes;
    this.#clipper = new Clipper(this.stride);
    this.screen = new Float64Array(this.#clipper.vertices.length);
    this.snappedX = new Int32Array(this.screen.length / this.stride);
    this.snappedY = new Int32Array(this.snappedX.length);
    this.#attributes = mesh.attributes ?? [];
    this.#halfWidth = target.width / 2;
    this.#halfHeight = target.height / 2;
    this.#reciprocal = reciprocal;
    const guardX = GUARD_BAND / target.width, guardY = GUARD_BAND / target.height;
    this.#planes = Float64Array.of(
      ...[0, 0, 1, 1],
      ...reciprocal ? [] : [0, 0, -1, 1],
      ...[1, 0, 0, guardX, -1, 0, 0, guardX],
      ...[0, 1, 0, guardY, 0, -1, 0, guardY],
    );
    this.#clipSpace = toClipSpace(mesh, transform);
    this.#outside = classify(this.#clipSpace, this.#planes);
  }

  get vertexCount(): number {
    return this.#outside.length;
  }

  /** Puts a triangle's visible part on screen, as a convex polygon; returns its vertex count. */
  triangle(a: number, b: number, c: number): number {
    const outside = this.#outside, planes = this.#planes, clipper = this.#clipper;
    if ((outside[a] & outside[b] & outside[c]) !== 0) return 0;
    this.#load(0, a);
    this.#load(1, b);
    this.#load(2, c);
    clipper.count = 3;
    if ((outside[a] | outside[b] | outside[c]) !== 0) {
      for (let at = 0; at < planes.length; at += 4) {
        clipper.cut(planes[at], planes[at + 1], planes[at + 2], planes[at + 3], 0);
      }
    }
    return this.#project(clipper.count) ? clipper.count : 0;
  }

  /** Puts a line's visible part on screen, if it has one. */
  line(a: number, b: number): boolean {
    const planes = this.#planes, stride = this.stride, ends = this.#clipper.vertices;
    this.#load(0, a);
    this.#load(1, b);
    for (let at = 0; at < planes.length; at += 4) {
      const first = distance(planes, at, ends, 0), second = distance(planes, at, ends, stride);
      if (first >= 0 && second >= 0) continue;
      if (!(first >= 0 || second >= 0)) return false;
      const inner = first >= 0 ? 0 : stride, outer = stride - inner;
      const share = (first >= 0 ? first : -second) / (first - second);
      for (let k = 0; k < stride; k++) {
        ends[outer + k] = ends[inner + k] + (ends[outer + k] - ends[inner + k]) * share;
      }
    }
    return this.#project(2);
  }

  #load(slot: number, vertex: number): void {
    const to = this.#clipper.vertices, at = slot * this.stride, each = this.stride - 4;
    for (let k = 0; k < 4; k++) to[at + k] = this.#clipSpace[vertex * 4 + k];
    for (let k = 0; k < each; k++) to[at + 4 + k] = this.#attributes[vertex * each + k];
  }

  #project(count: number): boolean {
    const from = this.#clipper.vertices, screen = this.screen, stride = this.stride;
    for (let i = 0, at = 0; i < count; i++, at += stride) {
      const w = from[at + 3], depth = (from[at + 2] / w + 1) / 2;
      const x = (1 + from[at] / w) * this.#halfWidth, y = (1 - from[at + 1] / w) * this.#halfHeight;
      // Cutting between vertices of wildly different sizes can leave nothing but rounding error.
      const sound = Math.abs(x) < GUARD_BAND && Math.abs(y) < GUARD_BAND && depth === depth;
      if (!(sound && w >= LEAST_W && w < Infinity)) return false;
      this.snappedX[i] = snap(x);
      this.snappedY[i] = snap(y);
      screen[at + SCREEN_X] = this.snappedX[i] / 256 + 0.5;
      screen[at + SCREEN_Y] = this.snappedY[i] / 256 + 0.5;
      const varyings = at + FIRST_VARYING;
      screen[varyings + DEPTH] = this.#reciprocal ? 1 / w : Math.min(Math.max(depth, 0), 1);
      screen[varyings + INVERSE_W] = 1 / w;
      for (let k = 0; k < stride - 4; k++) {
        screen[varyings + FIRST_ATTRIBUTE + k] = from[at + 4 + k] / w;
      }
    }
    return true;
  }
}

function toClipSpace({ positions, positionSize = 3 }: Mesh, matrix: Matrix4): Float64Array {
  if (matrix.length !== 16) {
    throw new RangeError(`A transform has 16 numbers, not ${matrix.length}.`);
  }
  const m = Float64Array.from(matrix);
  const clipSpace = new Float64Array(positions.length / positionSize * 4);
  for (let from = 0, to = 0; from < positions.length; from += positionSize) {
    const x = positions[from], y = positions[from + 1];
    const z = positionSize > 2 ? positions[from + 2] : 0;
    const w = positionSize > 3 ? positions[from + 3] : 1;
    for (let row = 0; row < 4; row++) {
      clipSpace[to++] = m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w;
    }
  }
  return clipSpace;
}

function classify(clipSpace: Float64Array, planes: Float64Array): Uint8Array {
  const outside = new Uint8Array(clipSpace.length / 4);
  for (let vertex = 0; vertex < outside.length; vertex++) {
    for (let at = 0, bit = 1; at < planes.length; at += 4, bit *= 2) {
      if (!(distance(planes, at, clipSpace, vertex * 4) >= 0)) outside[vertex] |= bit;
    }
  }
  return outside;
}

function distance(planes: Float64Array, plane: number, points: Float64Array, at: number): number {
  return planes[plane] * points[at] + planes[plane + 1] * points[at + 1] +
    planes[plane + 2] * points[at + 2] + planes[plane + 3] * points[at + 3];
}
