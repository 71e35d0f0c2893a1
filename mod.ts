/**
 * A software rasteriser that follows OpenGL's rules and draws the same bytes on every machine, and
 * the landscape renderer that is built beside it. The `raster` export is the rasteriser alone, and
 * the `testing` export has assertions for both.
 *
 * ```ts
 * import { drawTriangles, Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(64, 64);
 * const triangle = {
 *   positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0],
 *   attributes: [255, 0, 0, 0, 255, 0, 0, 0, 255],
 * };
 * drawTriangles(target, triangle, {
 *   shader(run) {
 *     for (let i = 0; i < run.length; i++) {
 *       run.set(i, run.attribute(i, 0), run.attribute(i, 1), run.attribute(i, 2));
 *     }
 *   },
 * });
 * assertPixel(target, 0, 63, [252, 1, 2]);
 * ```
 *
 * @module
 */

// The rasteriser
export * from "./raster.ts";

// Files
export type { MapInfo } from "./src/formats/load.ts";
export type { MapOptions } from "./src/options/reading.ts";
export { type HeightMap, loadMap } from "./src/library/files.ts";
export { encodePng, loadImage } from "./src/library/images.ts";
export { type LoadedMesh, loadMesh, type Model } from "./src/library/meshes.ts";
export { InputError } from "./src/core/errors.ts";
export type { HeightGrid } from "./src/core/grid.ts";

// Landscapes
export {
  type Landscape,
  openLandscape,
  type Picture,
  renderView,
} from "./src/library/landscape.ts";
export type { Heights } from "./src/library/heights.ts";
export type { ColourTable } from "./src/options/colour_table.ts";
export type { LayerOptions } from "./src/options/layers.ts";
export type { FigureOptions } from "./src/options/figure.ts";
export type { LookOptions } from "./src/options/look.ts";
export type { Camera, ViewOptions } from "./src/options/start.ts";
export type { LandscapeOptions, SceneOptions } from "./src/options/world.ts";

// The terminal
export { type TerminalOptions, TerminalScreen } from "./src/library/terminal_screen.ts";
