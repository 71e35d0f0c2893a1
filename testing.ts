/**
 * Assertions for tests that check rendering pixel by pixel. They are exact unless given a
 * tolerance, throw `node:assert`'s `AssertionError`, and take any RGBA image, whatever drew it.
 * The readers of pictures and models are here too, since this export runs on Node 20.
 *
 * ```ts
 * import { drawTriangles, flatShader, Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertDepth, assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(8, 8);
 * const at = (z: number) => ({ positions: [-1, -1, z, 1, -1, z, 0, 1, z] });
 * drawTriangles(target, at(0), { depth: {}, shader: flatShader([0, 255, 0]) });
 * drawTriangles(target, at(0.5), { depth: {}, shader: flatShader([255, 0, 0]) });
 * assertPixel(target, 4, 4, [0, 255, 0]);
 * assertDepth(target, 4, 4, 0.5);
 * ```
 *
 * @module
 */

export type { Image } from "./src/core/grid.ts";
export { loadImage } from "./src/library/images.ts";
export { type LoadedMesh, loadMesh, type Model } from "./src/library/meshes.ts";
export type { Color } from "./src/raster/gl/framebuffer.ts";
export { assertImage } from "./src/testing/images.ts";
export {
  assertDepth,
  assertPixel,
  assertStencil,
  type CompareOptions,
  type WithDepth,
  type WithStencil,
} from "./src/testing/pixels.ts";
export { assertSnapshot, type SnapshotOptions } from "./src/testing/snapshot.ts";
