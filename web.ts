/**
 * A landscape to explore, in a canvas of your own page. It needs no GPU and no package, and builds
 * under Vite as it is.
 *
 * @module
 */
export { mount, type MountedLandscape, type MountOptions } from "./src/web/mount.ts";
export type { Heights } from "./src/library/heights.ts";
export type { Image } from "./src/core/grid.ts";
export type { ColourTable } from "./src/options/colour_table.ts";
export type { LookOptions } from "./src/options/look.ts";
export type { Camera, ViewOptions } from "./src/options/start.ts";
export type { SceneOptions } from "./src/options/world.ts";
