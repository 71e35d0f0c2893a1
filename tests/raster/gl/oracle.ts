// The plain rasteriser: every pixel of the target asks every triangle, one rule at a time, in the
// words of OpenGL's specification. It shares no code with the real one. It clips by the near and
// far planes only, so it is for triangles within some thousands of pixels of the target.
import type { Framebuffer } from "../../../src/raster/gl/framebuffer.ts";
import type {
  BlendFactor,
  BlendState,
  Comparison,
  DrawState,
  StencilOperation,
} from "../../../src/raster/gl/state.ts";

/** Clip-space x, y, z, w, then attributes. */
export type Vertex = number[];
/** A colour from 0 to 255, or null to discard. */
export type PixelShader = (attributes: number[], front: boolean) => number[] | null;
export type PlainState = Omit<DrawState, "shader" | "transform" | "blend"> & {
  blend?: BlendState;
  shade?: PixelShader;
};

export function clipPolygon(polygon: Vertex[], distance: (vertex: Vertex) => number): Vertex[] {
  return polygon.flatMap((here, i) => {
    const next = polygon[(i + 1) % polygon.length];
    const a = distance(here), b = distance(next);
    const crossing = here.map((value, k) => (value * b - next[k] * a) / (b - a));
    return [...a >= 0 ? [here] : [], ...a >= 0 !== b >= 0 ? [crossing] : []];
  });
}

export const onGrid = (pixels: number) => Math.round(pixels * 256) / 256;

/** The barycentric weights of a pixel's centre, or null if the triangle doesn't own it. */
export function weightsAt(corners: number[][], x: number, y: number): number[] | null {
  const side = ([ax, ay]: number[], [bx, by]: number[], px: number, py: number) =>
    (bx - ax) * (py - ay) - (by - ay) * (px - ax);
  const area = side(corners[0], corners[1], corners[2][0], corners[2][1]);
  if (area === 0) return null;
  const weights = [];
  for (let i = 0; i < 3; i++) {
    const from = corners[(i + 1) % 3], to = corners[(i + 2) % 3], opposite = corners[i];
    const weight = side(from, to, x + 0.5, y + 0.5) / area;
    if (weight < 0) return null;
    if (weight === 0) {
      const level = from[1] === to[1];
      const top = level && opposite[1] > from[1];
      const left = !level && side(from, to, x + 1.5, y + 0.5) / area > 0;
      if (!top && !left) return null;
    }
    weights.push(weight);
  }
  return weights;
}

export function drawPlainly(target: Framebuffer, triangles: Vertex[][], state: PlainState) {
  const reciprocal = state.depth?.mode === "1/w";
  const box = state.scissor ?? { x: 0, y: 0, width: Infinity, height: Infinity };
  for (const triangle of triangles) {
    let polygon = clipPolygon(triangle, ([, , z, w]) => w + z);
    if (!reciprocal) polygon = clipPolygon(polygon, ([, , z, w]) => w - z);
    for (let i = 2; i < polygon.length; i++) {
      const piece = [polygon[0], polygon[i - 1], polygon[i]];
      const corners = piece.map(([x, y, , w]) => [
        onGrid((x / w + 1) * target.width / 2),
        onGrid((1 - y / w) * target.height / 2),
      ]);
      const [a, b, c] = corners;
      const front = (b[0] - a[0]) * (c[1] - a[1]) < (c[0] - a[0]) * (b[1] - a[1]);
      if (state.cull === (front ? "front" : "back")) continue;
      for (let y = 0; y < target.height; y++) {
        for (let x = 0; x < target.width; x++) {
          if (x < box.x || x >= box.x + box.width || y < box.y || y >= box.y + box.height) continue;
          const weights = weightsAt(corners, x, y);
          if (!weights) continue;
          const mix = (of: (vertex: Vertex) => number) =>
            piece.reduce((sum, vertex, n) => sum + weights[n] * of(vertex), 0);
          const inverseW = mix((v) => 1 / v[3]);
          const depth = Math.fround(reciprocal ? inverseW : mix((v) => (v[2] / v[3] + 1) / 2));
          const attributes = piece[0].slice(4).map((_, k) =>
            mix((v) => v[4 + k] / v[3]) / inverseW
          );
          const color = state.shade?.(attributes, front);
          if (color !== null) fragment(target, y * target.width + x, depth, color, state);
        }
      }
    }
  }
}

function fragment(
  target: Framebuffer,
  at: number,
  depth: number,
  color: number[] | undefined,
  state: PlainState,
) {
  const { test = "always", reference = 0, readMask = 255, writeMask = 255 } = state.stencil ?? {};
  const stored = target.stencil[at];
  const update = (operation: StencilOperation = "keep") => {
    target.stencil[at] = stored & ~writeMask | operate(operation, stored, reference) & writeMask;
  };
  if (!compare(test, reference & readMask, stored & readMask)) return update(state.stencil?.fail);
  if (state.depth) {
    const depthTest = state.depth.test ?? (state.depth.mode === "1/w" ? "greater" : "less");
    if (!compare(depthTest, depth, target.depth[at])) return update(state.stencil?.depthFail);
    if (state.depth.write !== false) target.depth[at] = depth;
  }
  update(state.stencil?.pass);
  if (!color) return;
  const source = [...new Uint8ClampedArray(color)];
  const destination = [...target.data.subarray(at * 4, at * 4 + 4)];
  target.data.set(state.blend ? blend(state.blend, source, destination) : source, at * 4);
}

function compare(test: Comparison, a: number, b: number): boolean {
  return {
    never: false,
    less: a < b,
    equal: a === b,
    lessEqual: a <= b,
    greater: a > b,
    notEqual: a !== b,
    greaterEqual: a >= b,
    always: true,
  }[test];
}

function operate(operation: StencilOperation, stored: number, reference: number): number {
  return {
    keep: stored,
    zero: 0,
    replace: reference,
    increment: stored === 255 ? 255 : stored + 1,
    decrement: stored === 0 ? 0 : stored - 1,
    invert: 255 - stored,
    incrementWrap: (stored + 1) % 256,
    decrementWrap: (stored + 255) % 256,
  }[operation];
}

function blend(state: BlendState, sourceBytes: number[], destinationBytes: number[]): number[] {
  const [red, green, blue, alpha = 255] = state.constant ?? [0, 0, 0, 0];
  const [s, d, k] = [sourceBytes, destinationBytes, [red, green, blue, alpha]]
    .map((bytes) => bytes.map((byte) => byte / 255));
  return s.map((_, c) => {
    const factors: Record<BlendFactor, number> = {
      zero: 0,
      one: 1,
      sourceColor: s[c],
      oneMinusSourceColor: 1 - s[c],
      sourceAlpha: s[3],
      oneMinusSourceAlpha: 1 - s[3],
      destinationColor: d[c],
      oneMinusDestinationColor: 1 - d[c],
      destinationAlpha: d[3],
      oneMinusDestinationAlpha: 1 - d[3],
      constantColor: k[c],
      oneMinusConstantColor: 1 - k[c],
      constantAlpha: k[3],
      oneMinusConstantAlpha: 1 - k[3],
      sourceAlphaSaturate: c === 3 ? 1 : Math.min(s[3], 1 - d[3]),
    };
    const rule = c === 3 && state.alpha ? state.alpha : state;
    const a = s[c] * factors[rule.source], b = d[c] * factors[rule.destination];
    const result = {
      add: a + b,
      subtract: a - b,
      reverseSubtract: b - a,
      min: Math.min(s[c], d[c]),
      max: Math.max(s[c], d[c]),
    }[rule.equation ?? "add"];
    return Math.round(Math.min(Math.max(result, 0), 1) * 255);
  });
}
