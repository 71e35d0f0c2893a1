import { cosDeg, sinDeg, tanDeg } from "./portable.ts";
import { length } from "./scalar.ts";

/** A point or a direction: x, y, z. */
export type Vector3 = readonly [number, number, number];

/** Sixteen numbers, column after column as in OpenGL, that transform column vectors. */
export type Matrix4 = ArrayLike<number>;

export const IDENTITY: Matrix4 = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/**
 * The product of matrices. The last one acts on a vertex first.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { multiply, scaling, translation } from "@ridgewalk/ridgewalk";
 *
 * const moveThenDouble = multiply(scaling([2, 2, 2]), translation([1, 0, 0]));
 * assert.equal(moveThenDouble[12], 2);
 * ```
 */
export function multiply(...matrices: readonly Matrix4[]): Matrix4 {
  return matrices.reduce((left: Matrix4, right: Matrix4): Matrix4 => {
    const product = new Array<number>(16).fill(0);
    for (let column = 0; column < 16; column += 4) {
      for (let row = 0; row < 4; row++) {
        for (let k = 0; k < 4; k++) product[column + row] += left[k * 4 + row] * right[column + k];
      }
    }
    return product;
  }, IDENTITY);
}

/** The matrix that undoes another. Throws if there is none. */
export function invert(matrix: Matrix4): Matrix4 {
  // Gauss–Jordan elimination on the columns, each with a column of the identity under it.
  const columns = [0, 4, 8, 12].map((at: number): number[] =>
    [matrix, IDENTITY].flatMap((m: Matrix4): number[] => [m[at], m[at + 1], m[at + 2], m[at + 3]])
  );
  for (let k = 0; k < 4; k++) {
    for (let other = k + 1; other < 4; other++) {
      if (Math.abs(columns[other][k]) <= Math.abs(columns[k][k])) continue;
      [columns[k], columns[other]] = [columns[other], columns[k]];
    }
    const pivot = columns[k].map((value: number): number => value / columns[k][k]);
    columns.forEach((column: number[], i: number): void => {
      columns[i] = i === k ? pivot : column.map((value, row) => value - column[k] * pivot[row]);
    });
  }
  // Adding 0 turns −0 into 0, which a test's strict comparison would tell apart.
  const inverse = columns.flatMap((column) => column.slice(4).map((value) => value + 0));
  if (matrix.length === 16 && inverse.every(Number.isFinite)) return inverse;
  throw new RangeError(`The matrix [${Array.from(matrix)}] has no inverse.`);
}

/**
 * Where a matrix takes a point, after the division by w. Through a projection, x and y run from −1
 * to 1 across the picture, with y up, and (z + 1) / 2 is the depth.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { invert, transformPoint, translation } from "@ridgewalk/ridgewalk/raster";
 *
 * assert.deepEqual(transformPoint(invert(translation([1, 2, 3])), [5, 5, 5]), [4, 3, 2]);
 * ```
 */
export function transformPoint(matrix: Matrix4, point: ArrayLike<number>): Vector3 {
  if (matrix.length !== 16 || point.length !== 3) {
    throw new RangeError(
      `transformPoint takes 16 numbers and then 3, not ${matrix.length} and ${point.length}.`,
    );
  }
  const row = (r: number): number =>
    matrix[r] * point[0] + matrix[4 + r] * point[1] + matrix[8 + r] * point[2] + matrix[12 + r];
  const w = row(3);
  return [row(0) / w, row(1) / w, row(2) / w];
}

/** Moves by an offset. */
export function translation(offset: Vector3): Matrix4 {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, offset[0], offset[1], offset[2], 1];
}

/** Stretches each axis. A negative factor mirrors, and turns front faces into back faces. */
export function scaling(factors: Vector3): Matrix4 {
  return [factors[0], 0, 0, 0, 0, factors[1], 0, 0, 0, 0, factors[2], 0, 0, 0, 0, 1];
}

/** Turns about an axis, counter-clockwise as seen from its tip. */
export function rotation(axis: Vector3, degrees: number): Matrix4 {
  const [x, y, z] = unit(axis, `The axis [${axis}] has no direction.`);
  const sin = sinDeg(degrees), cos = cosDeg(degrees), rest = 1 - cos;
  return [
    [x * x * rest + cos, x * y * rest + z * sin, x * z * rest - y * sin, 0],
    [x * y * rest - z * sin, y * y * rest + cos, y * z * rest + x * sin, 0],
    [x * z * rest + y * sin, y * z * rest - x * sin, z * z * rest + cos, 0],
    [0, 0, 0, 1],
  ].flat();
}

/** Puts `eye` at the origin, looking down −z at `target`, with `up` toward +y. */
export function lookAt(eye: Vector3, target: Vector3, up: Vector3 = [0, 1, 0]): Matrix4 {
  const back = unit(
    [eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]],
    `The eye [${eye}] must not stand at its target.`,
  );
  const right = unit(cross(up, back), `Up [${up}] must not lie along the line of sight.`);
  const above = cross(back, right);
  const turn = [0, 1, 2].flatMap((i: number): number[] => [right[i], above[i], back[i], 0]);
  return multiply([...turn, 0, 0, 0, 1], translation([-eye[0], -eye[1], -eye[2]]));
}

/**
 * OpenGL's perspective projection. `fov` is vertical, in degrees; `aspect` is width over height;
 * `far` may be Infinity.
 */
export function perspective(fov: number, aspect: number, near: number, far: number): Matrix4 {
  if (!(fov > 0 && fov < 180 && aspect > 0 && near > 0 && far > near)) {
    throw new RangeError(
      `A perspective needs 0 < fov < 180, aspect > 0 and 0 < near < far, ` +
        `not fov ${fov}, aspect ${aspect}, near ${near}, far ${far}.`,
    );
  }
  const zoom = 1 / tanDeg(fov / 2), ratio = near / far;
  return [
    [zoom / aspect, 0, 0, 0],
    [0, zoom, 0, 0],
    [0, 0, (1 + ratio) / (ratio - 1), -1],
    [0, 0, 2 * near / (ratio - 1), 0],
  ].flat();
}

/**
 * OpenGL's parallel projection. `orthographic(0, width, height, 0)` draws in pixels, from the
 * top left corner.
 */
export function orthographic(
  left: number,
  right: number,
  bottom: number,
  top: number,
  near: number = -1,
  far: number = 1,
): Matrix4 {
  if (left === right || bottom === top || near === far) {
    throw new RangeError(`The box [${[left, right, bottom, top, near, far]}] has no volume.`);
  }
  return multiply(
    scaling([2 / (right - left), 2 / (top - bottom), 2 / (near - far)]),
    translation([-(left + right) / 2, -(bottom + top) / 2, (near + far) / 2]),
  );
}

function cross(a: Vector3, b: Vector3): Vector3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function unit(vector: Vector3, complaint: string): Vector3 {
  const size = length(...vector);
  if (!(size > 0)) throw new RangeError(complaint);
  return [vector[0] / size, vector[1] / size, vector[2] / size];
}
