// The triangles that OpenGL is given: a uniform grid in chunks, or those that Ridgewalk chose.
import { terrainWalk } from "../../src/scene/outdoor/geometry.ts";
import { DepthPass } from "../../src/raster/visibility/depth_pass.ts";
import { DepthTarget } from "../../src/raster/visibility/depth_target.ts";
import type { Projection } from "../../src/scene/projection.ts";
import { MESH_HEIGHT, MESH_I, MESH_J, MeshWalker } from "../../src/scene/mesh.ts";
import type { PassContext } from "../../src/scene/pass/pass_context.ts";
import type { View } from "../../src/scene/view.ts";
import type { World } from "../../src/scene/world.ts";

/** Pixels `left ≤ x < right`, `top ≤ y < bottom`. */
export interface Window {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Some of a mesh's indices. */
export interface Range {
  readonly first: number;
  readonly count: number;
}

/** A range, and the box around it in ground space. */
export interface Chunk extends Range {
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** Positions in ground space, with triangles that run clockwise from above. */
export class TriangleMesh {
  readonly positions: number[] = [];
  readonly indices: number[] = [];
  readonly chunks: Chunk[] = [];

  /** Adds a chunk of `across × down` cells, given each vertex's position. */
  addGrid(across: number, down: number, at: (a: number, b: number) => number[]): void {
    const start = this.positions.length / 3, first = this.indices.length, row = across + 1;
    const low = [Infinity, Infinity, Infinity], high = [-Infinity, -Infinity, -Infinity];
    for (let b = 0; b <= down; b++) {
      for (let a = 0; a <= across; a++) {
        at(a, b).forEach((value, axis) => {
          this.positions.push(value);
          low[axis] = Math.min(low[axis], value);
          high[axis] = Math.max(high[axis], value);
        });
        const n = start + b * row + a;
        if (a < across && b < down) {
          this.indices.push(n, n + 1, n + row, n + 1, n + row + 1, n + row);
        }
      }
    }
    this.chunks.push({ first, count: this.indices.length - first, low, high });
  }
}

const CHUNK_CELLS = 16;

/** Every `step`th sample of a map whose sides are 2ⁿ + 1. */
export function uniformMesh({ terrain, extent }: World, step: number): TriangleMesh {
  const { width, height, heights, zScale } = terrain, mesh = new TriangleMesh();
  for (let j0 = 0; j0 < height - 1; j0 += CHUNK_CELLS * step) {
    for (let i0 = 0; i0 < width - 1; i0 += CHUNK_CELLS * step) {
      mesh.addGrid(CHUNK_CELLS, CHUNK_CELLS, (a, b) => {
        const i = i0 + a * step, j = j0 + b * step;
        return [i * extent.dx, j * extent.dy, heights[j * width + i] * zScale];
      });
    }
  }
  return mesh;
}

/** The block's four walls. `span` gives their top and bottom where the ground has some height. */
export function wallMesh(
  { terrain, extent }: World,
  span: (ground: number) => number[],
): TriangleMesh {
  const { width, height, heights, zScale } = terrain, mesh = new TriangleMesh(), step = 4;
  const corners = [[0, 0], [0, height - 1], [width - 1, height - 1], [width - 1, 0], [0, 0]];
  for (let side = 0; side < 4; side++) {
    const [i0, j0] = corners[side], [i1, j1] = corners[side + 1];
    mesh.addGrid(Math.abs(i1 - i0 + j1 - j0) / step, 1, (a, b) => {
      const i = i0 + Math.sign(i1 - i0) * a * step, j = j0 + Math.sign(j1 - j0) * a * step;
      const z = span(heights[j * width + i])[b];
      return [i * extent.dx, j * extent.dy, z * zScale];
    });
  }
  return mesh;
}

/**
 * The triangles that Ridgewalk's own walk finds in a window, from front to back. With `occlude`,
 * those behind hills are left out too, which leaves exactly the triangles that it draws.
 */
export function simplifiedMesh(
  world: World,
  view: View,
  projection: Projection,
  window: Window,
  occlude: boolean,
): TriangleMesh {
  const { terrain, extent } = world, target = new DepthTarget(), pass = new DepthPass(target);
  // Ridgewalk's mirror image is half as wide.
  const shift = projection.mirrored ? 1 : 0, mesh = new TriangleMesh();
  target.reset(window.left >> shift, window.right + shift >> shift, window.top, window.bottom);
  const walk = terrainWalk({ world, view, projection } as PassContext, 1);
  const numbers = new Map<number, number>();
  const numberOf = (slot: number): number => {
    const i = MESH_I[slot], j = MESH_J[slot], sample = j * terrain.width + i;
    if (!numbers.has(sample)) {
      numbers.set(sample, numbers.size);
      mesh.positions.push(i * extent.dx, j * extent.dy, MESH_HEIGHT[slot] * terrain.zScale);
    }
    return numbers.get(sample)!;
  };
  new MeshWalker(terrain, pass).walk(projection, walk, (a, b, c) => {
    if (occlude) pass.triangle(a, b, c);
    mesh.indices.push(numberOf(a), numberOf(b), numberOf(c));
  });
  return mesh;
}
