// Maps made by arithmetic, and checks of meshes that share no code with the writers.
import assert from "node:assert/strict";
import { join } from "node:path";
import { ridgewalk, succeeded } from "../support.ts";

export const WIDTH = 61, HEIGHT = 44, CELL = 30;

/** Hills that run down to a flat sea at 0. */
export const hills = (i, j) =>
  Math.max(0, Math.round(90 * Math.sin(i / 5) * Math.cos(j / 7) + 4 * i - j + (i * j) % 7));

/** The same without a corner, a slit and cells that touch only at their corners. */
export const holed = (i, j) =>
  i + j < 12 || (i === 40 && j > 20) || (i > 20 && i < 28 && j > 8 && j < 16 && (i + j) % 2)
    ? NaN
    : hills(i, j);

export const valuesOf = (heightAt, width = WIDTH, height = HEIGHT) =>
  Float32Array.from({ length: width * height }, (_, at) => heightAt(at % width, at / width | 0));

export function writeGrid(folder, name, heightAt, west = 500000) {
  const cells = Array.from(valuesOf(heightAt), (h) => Number.isNaN(h) ? -9999 : h).join(" ");
  const header = `ncols ${WIDTH}\nnrows ${HEIGHT}\nxllcorner ${west}\nyllcorner 4700000\n`;
  Deno.writeTextFileSync(
    join(folder, name),
    `${header}cellsize ${CELL}\nNODATA_value -9999\n${cells}\n`,
  );
}

/** Returns what it said. */
export const exported = async (line, folder) =>
  succeeded(await ridgewalk(["export", ...line.split(" ")], folder)).stderr;

/** A mesh's height over each cell, or NaN. Each triangle is three [column, row, height]. */
export function surfaceOver(triangles, width, height) {
  const surface = new Float64Array(width * height).fill(NaN);
  for (const [a, b, c] of triangles) {
    const cross = (p, q, x, y) => (q[0] - x) * (p[1] - y) - (p[0] - x) * (q[1] - y);
    const whole = cross(a, b, c[0], c[1]);
    assert.ok(whole > 0, "a triangle faces down, or has no area");
    const span = (axis, end) => end(a[axis], b[axis], c[axis]);
    for (let y = span(1, Math.min); y <= span(1, Math.max); y++) {
      for (let x = span(0, Math.min); x <= span(0, Math.max); x++) {
        const weights = [cross(b, c, x, y), cross(c, a, x, y), cross(a, b, x, y)];
        if (weights.some((weight) => weight < 0)) continue;
        surface[y * width + x] = (weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) /
          whole;
      }
    }
  }
  return surface;
}

/** No void is covered, every square of four heights is, and no height is missed by more than this. */
export function assertWithin(triangles, values, width, maxError) {
  const height = values.length / width, surface = surfaceOver(triangles, width, height);
  let worst = 0;
  values.forEach((value, at) => {
    if (Number.isNaN(value)) return assert.ok(Number.isNaN(surface[at]), `void ${at} is covered`);
    if (!Number.isNaN(surface[at])) worst = Math.max(worst, Math.abs(surface[at] - value));
    const square = [at, at + 1, at + width, at + width + 1];
    if (at % width === width - 1 || !square.every((n) => Number.isFinite(values[n]))) return;
    assert.ok(square.every((n) => Number.isFinite(surface[n])), `cell ${at} is not covered`);
  });
  assert.ok(worst <= maxError + 1e-3, `an error of ${worst}`);
  return worst;
}
