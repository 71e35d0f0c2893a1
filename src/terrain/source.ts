import type { HeightGrid, Image } from "../core/grid.ts";

export const QUALITIES = ["high", "plain"] as const;
export const PALETTES = ["natural", "elevation", "gray", "slope"] as const;

/** How a map is to be shown. Whatever is left out follows from the map. */
export interface SceneOptions {
  /** What 0 and full scale mean. Every other height is then in these units. */
  readonly heights?: readonly [number, number];
  /** Ground units across and down one of the file's cells. */
  readonly cellSize?: readonly [number, number];
  /** Multiplies heights, the camera's altitude and the water level alike. */
  readonly exaggerate?: number;
  /** The finest spacing of the mesh, in samples: a power of two from 1/64 up. */
  readonly step?: number;
  /** The mesh's error on screen, in pixels; 0 draws every cell. */
  readonly detail?: number;
  /** "plain" is texture × tone × light, with no shadows. */
  readonly quality?: "high" | "plain";
  /** The sun's azimuth and elevation in degrees. A view's time of day overrides it. */
  readonly sun?: readonly [number, number];
  /** The water level to start with. */
  readonly water?: number | "off";
  /** The ground distance at which fog hides everything. */
  readonly fog?: number | "off";
  /** The height of the clouds. */
  readonly skyHeight?: number;
  /** What colours the ground. */
  readonly palette?: "natural" | "elevation" | "gray" | "slope";
  /** The slope palette marks ground steeper than this many degrees. */
  readonly maxSlope?: number;
  /** The height from one contour line to the next. */
  readonly contours?: number;
  /** Snowy ground under a winter sky. */
  readonly winter?: boolean;
  /** How many flakes there are while a view has snow. */
  readonly snowCount?: number;
  /** How fast flakes fall, in ground units a second. */
  readonly snowSpeed?: number;
  /** A flake's mean width, in ground units. */
  readonly snowSize?: number;
  /** The nearest and farthest distance of flakes from the eye, in ground units. */
  readonly snowRange?: readonly [number, number];
  /** Chooses where flakes fall. */
  readonly seed?: number;
}

/** The pictures that a scene is painted with. Any size will do. */
export interface SceneImages {
  /** Built in: grey, tiled close-up detail for grass, soil and snow. */
  readonly ground: Image;
  /** Built in: grey, tiled close-up detail for rock. */
  readonly rock: Image;
  /** Built in: grey, tiled wave heights. */
  readonly waves: Image;
  /** Built in: grey, tiled cloud density. */
  readonly clouds: Image;
  /** A flake, built in or the user's. Its mask is its alpha or, if that is solid, its brightness. */
  readonly flake: Image;
  /** The user's tiled ground texture. */
  readonly texture?: Image;
  /** The user's tiled water texture. */
  readonly waterTexture?: Image;
  /** The user's tiled sky texture. */
  readonly skyTexture?: Image;
  /** The user's imagery. */
  readonly drape?: Image;
}

/** Everything that a world is built from: plain data, which can be sent to a page. */
export interface WorldSource {
  /** The ground, or a cave's floor. */
  readonly grid: HeightGrid;
  /** A cave's other two surfaces, sample for sample with `grid`. */
  readonly cave?: { readonly ceiling: Float32Array; readonly water: Float32Array };
  /** The file's size in cells, which a drape covers edge to edge even if `grid` is a crop. */
  readonly fileSize: readonly [number, number];
  readonly images: SceneImages;
  readonly options: SceneOptions;
}
