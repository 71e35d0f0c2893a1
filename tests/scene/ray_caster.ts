// An oracle that shares nothing with the renderer: rays against every triangle that they pass over.
import type { HeightGrid } from "../../src/core/grid.ts";

const radians = (degrees: number) => degrees * Math.PI / 180;
const dot = (a: number[], b: number[]) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const minus = (a: number[], b: number[]) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const cross = (a: number[], b: number[]) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Forward, right and up, with x east, y south and z up. */
export function axesOf([, , , heading, pitch]: number[]) {
  const h = radians(heading), p = radians(pitch);
  const forward = [Math.sin(h) * Math.cos(p), -Math.cos(h) * Math.cos(p), Math.sin(p)];
  const right = [Math.cos(h), Math.sin(h), 0];
  return { forward, right, up: cross(forward, right) };
}

const focalOf = (height: number) => height / 2 / Math.tan(radians(30));

/** The ray through a point of a picture with a field of view of 60°. */
export function rayOf(camera: number[], width: number, height: number, x: number, y: number) {
  const { forward, right, up } = axesOf(camera), focal = focalOf(height);
  return forward.map((f, k) => f + (right[k] * (x - width / 2) + up[k] * (height / 2 - y)) / focal);
}

/** Where a point lands in such a picture, over metre cells. */
export function pixelOf(camera: number[], width: number, height: number, point: number[]) {
  const { forward, right, up } = axesOf(camera), away = minus(point, camera);
  const scale = focalOf(height) / dot(away, forward);
  return [width / 2 + dot(away, right) * scale, height / 2 - dot(away, up) * scale];
}

function hit(eye: number[], ray: number[], a: number[], b: number[], c: number[]) {
  const ab = minus(b, a), ac = minus(c, a), normal = cross(ab, ac);
  const t = dot(minus(a, eye), normal) / dot(ray, normal);
  const p = minus(eye.map((e, k) => e + ray[k] * t), a);
  const u = (p[0] * ac[1] - p[1] * ac[0]) / normal[2],
    v = (ab[0] * p[1] - ab[1] * p[0]) / normal[2];
  return t > 0 && u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 ? t : Infinity;
}

/** The multiple of `ray` at which it first meets the mesh of a grid with metre cells. */
export function cast({ width, height, values }: HeightGrid, eye: number[], ray: number[]) {
  const at = (i: number, j: number) => [i, j, values[j * width + i]];
  let nearest = Infinity;
  for (let j = 0; j < height - 1; j++) {
    const ends = [j, j + 1].map((y) => (y - eye[1]) / (ray[1] || 1e-30));
    const [enter, leave] = [Math.max(0, Math.min(...ends)), Math.max(...ends)];
    if (leave < 0 || enter > nearest) continue;
    const xs = [enter, leave].map((t) => eye[0] + ray[0] * t);
    const last = Math.min(width - 2, Math.floor(Math.max(...xs)));
    for (let i = Math.max(0, Math.floor(Math.min(...xs))); i <= last; i++) {
      const upper = hit(eye, ray, at(i, j), at(i + 1, j), at(i, j + 1));
      const lower = hit(eye, ray, at(i + 1, j), at(i + 1, j + 1), at(i, j + 1));
      nearest = Math.min(nearest, upper, lower);
    }
  }
  return nearest;
}
