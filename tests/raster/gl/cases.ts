// Seeded geometry and states that the rasteriser's tests share.
import { seededRandom } from "../../../src/math/random.ts";
import type { Mesh } from "../../../src/raster/gl/attributes.ts";
import { drawTriangles } from "../../../src/raster/gl/draw.ts";
import type { Framebuffer } from "../../../src/raster/gl/framebuffer.ts";
import type { Shader } from "../../../src/raster/gl/run.ts";
import type {
  BlendEquation,
  BlendFactor,
  Comparison,
  StencilOperation,
} from "../../../src/raster/gl/state.ts";
import { GL } from "../../support/osmesa.ts";
import type { PixelShader, PlainState, Vertex } from "./oracle.ts";

export const COMPARISONS: Record<Comparison, number> = {
  never: GL.NEVER,
  less: GL.LESS,
  equal: GL.EQUAL,
  lessEqual: GL.LEQUAL,
  greater: GL.GREATER,
  notEqual: GL.NOTEQUAL,
  greaterEqual: GL.GEQUAL,
  always: GL.ALWAYS,
};

export const OPERATIONS: Record<StencilOperation, number> = {
  keep: GL.KEEP,
  zero: GL.ZERO,
  replace: GL.REPLACE,
  increment: GL.INCR,
  decrement: GL.DECR,
  invert: GL.INVERT,
  incrementWrap: GL.INCR_WRAP,
  decrementWrap: GL.DECR_WRAP,
};

export const FACTORS: Record<BlendFactor, number> = {
  zero: GL.ZERO,
  one: GL.ONE,
  sourceColor: GL.SRC_COLOR,
  oneMinusSourceColor: GL.ONE_MINUS_SRC_COLOR,
  sourceAlpha: GL.SRC_ALPHA,
  oneMinusSourceAlpha: GL.ONE_MINUS_SRC_ALPHA,
  destinationColor: GL.DST_COLOR,
  oneMinusDestinationColor: GL.ONE_MINUS_DST_COLOR,
  destinationAlpha: GL.DST_ALPHA,
  oneMinusDestinationAlpha: GL.ONE_MINUS_DST_ALPHA,
  constantColor: GL.CONSTANT_COLOR,
  oneMinusConstantColor: GL.ONE_MINUS_CONSTANT_COLOR,
  constantAlpha: GL.CONSTANT_ALPHA,
  oneMinusConstantAlpha: GL.ONE_MINUS_CONSTANT_ALPHA,
  sourceAlphaSaturate: GL.SRC_ALPHA_SATURATE,
};

export const EQUATIONS: Record<BlendEquation, number> = {
  add: GL.FUNC_ADD,
  subtract: GL.FUNC_SUBTRACT,
  reverseSubtract: GL.FUNC_REVERSE_SUBTRACT,
  min: GL.MIN,
  max: GL.MAX,
};

export const namesOf = <Name extends string>(table: Record<Name, number>) =>
  Object.keys(table) as Name[];

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

export class Dice {
  readonly unit: () => number;

  constructor(seed: number) {
    this.unit = seededRandom(seed);
  }

  between(low: number, high: number) {
    return low + (high - low) * this.unit();
  }

  below(count: number) {
    return Math.floor(this.unit() * count);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  color() {
    return times(4, () => this.below(256)) as [number, number, number, number];
  }

  /** On the 1/256 grid, and often on a centre or a border, where the rules are put to the test. */
  coordinate(low: number, high: number) {
    const steps = this.pick([1, 2, 2, 4, 256, 256]);
    return Math.round(this.between(low, high) * steps) / steps;
  }
}

/** Numbers that a careless caller might pass. */
export const HOSTILE = [
  NaN,
  Infinity,
  0,
  5e-324,
  1e-300,
  1e-30,
  1e-9,
  1,
  2 ** 31,
  1e15,
  1e38,
  1e308,
]
  .flatMap((value) => [value, -value]);

/**
 * Triangles that tile a box around the target with no T-junctions, some of them slivers far below a
 * pixel. Each split puts a new point in a triangle, or on an edge and so into both its owners.
 */
export function tiling(dice: Dice, width: number, height: number, splits: number): number[][][] {
  const margin = dice.pick([0, 3, 500]);
  const [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]]
    .map(([x, y]) => [x ? width + margin : -margin, y ? height + margin : -margin]);
  let triangles = [[a, b, c], [a, c, d]];
  const side = (p: number[], q: number[], r: number[]) =>
    (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
  for (let n = 0; n < splits; n++) {
    const near = dice.pick(dice.pick(triangles));
    const point = dice.below(4) === 0
      ? near.map((value) => value + (dice.below(9) - 4) / 256)
      : [dice.coordinate(0, width), dice.coordinate(0, height)];
    triangles = triangles.flatMap((triangle) => {
      const pieces = triangle.map((corner, i) => [corner, triangle[(i + 1) % 3], point]);
      const areas = pieces.map(([p, q, r]) => side(p, q, r));
      return areas.some((area) => area < 0) ? [triangle] : pieces.filter((_, i) => areas[i] > 0);
    });
  }
  return triangles.map((triangle) => dice.below(2) ? triangle : triangle.toReversed());
}

export function meshOf(primitives: Vertex[][]): Mesh {
  const vertices = primitives.flat();
  return {
    positions: vertices.flatMap((vertex) => vertex.slice(0, 4)),
    positionSize: 4,
    attributes: vertices.flatMap((vertex) => vertex.slice(4)),
  };
}

export function runShader(shade: PixelShader, attributes: number): Shader {
  return (run) => {
    for (let i = 0; i < run.length; i++) {
      const color = shade(times(attributes, (k) => run.attribute(i, k)), run.front);
      if (color) run.set(i, color[0], color[1], color[2], color[3]);
      else run.discard(i);
    }
  };
}

/** The real rasteriser, called as the plain one is. */
export function drawFast(
  target: Framebuffer,
  triangles: Vertex[][],
  { shade, ...state }: PlainState,
) {
  const shader = shade && runShader(shade, triangles[0][0].length - 4);
  return drawTriangles(target, meshOf(triangles), { ...state, shader });
}
