import type { Overlay } from "../core/features.ts";
import type { GreyImage, HeightGrid, Image } from "../core/grid.ts";
import type { Drape, SunDay } from "../core/layers.ts";
import type { PictureKey, SceneOptions } from "../options/world.ts";
import type { TileSource } from "./pyramid/tiles.ts";
import type { Terrain } from "./terrain.ts";

/** The pictures that a scene is painted with. The grey ones are squares, a power of two a side. */
export interface SceneImages extends Readonly<Partial<Record<PictureKey, Image>>> {
  /** Built in: repeating close-up detail for grass, soil and snow. */
  readonly ground: GreyImage;
  /** Built in: repeating close-up detail for rock. */
  readonly rock: GreyImage;
  /** Built in: repeating wave heights. */
  readonly waves: GreyImage;
  /** Built in: repeating cloud density. */
  readonly clouds: GreyImage;
  /** A flake, built in or the user's. Its mask is its alpha or, if that is solid, its brightness. */
  readonly flake: Image;
}

/** Where a viewshed is taken from. */
export interface Viewer {
  /** A column and a row. */
  readonly cell: readonly [number, number];
  /** Above the ground, in ground units. */
  readonly height: number;
}

/** Everything that a world is built from: plain data, which can be sent to a page. */
export interface WorldSource {
  /** The ground, or a cave's floor. With `tiles`, a coarse overview. */
  readonly grid: HeightGrid;
  /** The lowest and highest value, where `grid` is a sketch that is too smooth to reach them. */
  readonly range?: readonly [number, number];
  /** Where the ground comes from, if it is too large for one grid. It alone isn't plain data. */
  readonly tiles?: TileSource;
  /** A cave's other two surfaces, sample for sample with `grid`. */
  readonly cave?: { readonly ceiling: Float32Array; readonly water: Float32Array };
  /** The file's size in cells, which a drape covers edge to edge even if `grid` is a crop. */
  readonly fileSize: readonly [number, number];
  readonly drape?: Drape;
  readonly sun?: SunDay;
  /** For a map in tiles, it comes with the ground around it. */
  readonly viewer?: Viewer & { readonly surroundings?: readonly Terrain[] };
  readonly images: SceneImages;
  readonly overlays?: readonly Overlay[];
  readonly options: SceneOptions;
}
