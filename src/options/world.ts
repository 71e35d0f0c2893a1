// Options that a world is built from. Changing one means building it again.

import type { Image } from "../core/grid.ts";
import type { LayerOptions } from "./layers.ts";
import type { LookKey, LookOptions } from "./look.ts";
import { AND_INFO, FROM_MAP, type Rows, type WithDefaults } from "./option.ts";
import * as is from "./values.ts";

/** How a map is to be shown. Whatever is left out follows from the map. */
export interface SceneOptions extends LookOptions {
  /** What 0 and full scale mean. Every other height is then in these units. */
  readonly heights?: readonly [number, number];
  /** Ground units across and down one of the file's cells. */
  readonly cellSize?: readonly [number, number];
  /** Fills every patch of no-data smoothly, or none. Default: the small ones. */
  readonly voids?: "fill" | "open";
  /** "keep" trusts heights that lie far from all the others. Default "check". */
  readonly outliers?: "check" | "keep";
  /** "off" shows wide patches of exactly level ground as land, and not as water. Default "on". */
  readonly lakes?: "on" | "off";
  /** The finest spacing of the mesh, in samples: a power of two from 1/64 up. */
  readonly step?: number;
  /** The mesh's error on screen, in pixels; 0 draws every cell. */
  readonly detail?: number;
  /** "plain" is texture × tone × light, with no shadows. "best" traces soft light for each sample. */
  readonly quality?: "high" | "plain" | "best";
  /** The sun's azimuth and elevation in degrees. A view's time of day overrides it. */
  readonly sun?: readonly [number, number];
  /** The height of the clouds. */
  readonly skyHeight?: number;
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

/** How a map is shown. Whatever is left out follows from the map, as on the command line. */
export interface LandscapeOptions extends Omit<SceneOptions, "snowTexture">, LayerOptions {
  /** GPX, GeoJSON, KML, KMZ or CSV files. The names in them can be given as places. */
  readonly overlay?: readonly string[];
  /** A track to draw. The camera follows it, unless a view says where else to be. */
  readonly route?: string;
  /** Tiled over the ground. */
  readonly texture?: Image;
  /** Tiled over the water. */
  readonly waterTexture?: Image;
  /** Tiled over the sky. */
  readonly skyTexture?: Image;
  /** A snowflake, cut out by its alpha or, if that is solid, its brightness. */
  readonly flake?: Image;
  /** The same as `flake`; or false for plain squares. */
  readonly snowTexture?: Image | boolean;
  /** Worker threads to draw on. They never change a pixel. 0 draws on the calling thread. */
  readonly threads?: number;
}

export const WORLD = {
  heights: {
    stage: "world",
    group: "Land",
    commands: [...AND_INFO, "profile"],
    takes: ["MIN,MAX", is.rising("MIN,MAX with MIN below MAX, such as 0,1200", is.NUMBER)],
    help: "the heights that 0 and full scale mean; other heights are then in these units",
    otherwise: FROM_MAP,
  },
  cellSize: {
    stage: "world",
    group: "Land",
    commands: [...AND_INFO, "profile"],
    takes: ["X[,Y]", is.CELL_SIZE],
    help: "ground distance across and down one cell",
    otherwise: FROM_MAP,
  },
  voids: {
    stage: "world",
    group: "Land",
    takes: ["fill|open", is.oneOf(["fill", "open"])],
    help: "fill every patch of no-data smoothly, or leave them all as holes",
    otherwise: "fill the small ones",
  },
  outliers: {
    stage: "world",
    group: "Land",
    takes: ["check|keep", is.oneOf(["check", "keep"])],
    help: "keep trusts heights that lie far from all the others",
    default: "check",
  },
  step: {
    stage: "world",
    group: "Land",
    takes: ["N", is.STEP],
    help: "the mesh's finest spacing, a power of two; below 1 it smooths a coarse map",
    default: 1,
  },
  detail: {
    stage: "world",
    group: "Land",
    takes: ["PX", is.between(0, 1000)],
    help: "the mesh's error on screen, in pixels; 0 draws every cell",
    default: 1,
  },
  quality: {
    stage: "world",
    group: "Land",
    takes: ["high|plain|best", is.oneOf(["high", "plain", "best"])],
    help: "plain is cheaper shading, without shadows; best traces soft light, for render and P",
    default: "high",
  },
  lakes: {
    stage: "world",
    group: "Water and sky",
    takes: ["on|off", is.oneOf(["on", "off"])],
    help: "on a map in real units, a wide patch of exactly level ground is water",
    default: "on",
  },
  sun: {
    stage: "world",
    group: "Water and sky",
    takes: [
      "AZIMUTH,ELEVATION",
      is.list("AZIMUTH,ELEVATION in degrees, ELEVATION within ±90", [
        is.NUMBER,
        is.PITCH,
      ]),
    ],
    help: "where the sun stands, in degrees from north and above the horizon",
  },
  skyHeight: {
    stage: "world",
    group: "Water and sky",
    takes: ["H", is.NUMBER],
    help: "the height of the clouds",
    otherwise: FROM_MAP,
  },
  winter: {
    stage: "world",
    group: "Winter",
    help: "snowy ground, a winter sky, falling snow and music",
  },
  snowCount: {
    stage: "world",
    group: "Winter",
    takes: ["N", is.whole(0, 1_000_000)],
    help: "how many flakes there are",
  },
  snowSpeed: {
    stage: "world",
    group: "Winter",
    takes: ["SPEED", is.NOT_NEGATIVE],
    help: "how fast flakes fall, in ground units a second",
    otherwise: FROM_MAP,
  },
  snowSize: {
    stage: "world",
    group: "Winter",
    takes: ["SIZE", is.POSITIVE],
    help: "a flake's mean width, in ground units",
    otherwise: FROM_MAP,
  },
  snowRange: {
    stage: "world",
    group: "Winter",
    takes: ["NEAR,FAR", is.rising("NEAR,FAR with 0 ≤ NEAR < FAR", is.NOT_NEGATIVE)],
    help: "how near to the eye and how far from it flakes fall, in ground units",
    otherwise: FROM_MAP,
  },
  seed: {
    stage: "world",
    group: "Winter",
    takes: ["N", is.whole(-0x80000000, 0xffffffff)],
    help: "chooses where flakes fall",
    default: 0,
  },
} as const satisfies Rows<Omit<SceneOptions, LookKey>>;

export type WorldOptions = WithDefaults<Omit<SceneOptions, LookKey>, typeof WORLD>;

/** Files of points, lines and areas to lay on a map that says where it lies. */
export type OverlayOptions = Pick<LandscapeOptions, "overlay" | "route">;

export const OVERLAYS = {
  overlay: {
    stage: "world",
    group: "Overlays",
    commands: ["explore", "render", "info", "profile", "export"],
    takes: ["FILE", is.INPUT],
    help: "lay a GPX, GeoJSON, KML, KMZ or CSV file on the map; its names are places",
    repeats: true,
  },
  route: {
    stage: "world",
    group: "Overlays",
    commands: ["explore", "render", "profile", "export"],
    takes: ["FILE", is.INPUT],
    help: "draw this track and follow it; for profile, measure it",
  },
} as const satisfies Rows<OverlayOptions>;

export type PictureKey = Exclude<
  keyof LandscapeOptions,
  keyof SceneOptions | keyof LayerOptions | keyof OverlayOptions | "threads"
>;

/** The pictures that a world is painted with. A flag names a file; a program gives an image. */
export const PICTURES = {
  texture: {
    stage: "world",
    group: "Land",
    takes: ["FILE", is.PICTURE],
    help: "a picture to tile over the ground",
  },
  waterTexture: {
    stage: "world",
    group: "Water and sky",
    takes: ["FILE", is.PICTURE],
    help: "a picture to tile over the water",
  },
  skyTexture: {
    stage: "world",
    group: "Water and sky",
    takes: ["FILE", is.PICTURE],
    help: "a picture to tile over the sky",
  },
  flake: {
    stage: "world",
    group: "Winter",
    takes: ["FILE", is.PICTURE],
    help: "a flake's picture, cut out by its alpha or else its brightness",
    flag: "snow-texture",
  },
} as const satisfies Rows<Record<PictureKey, string>>;
