import type { Image } from "../core/grid.ts";
import { PALETTES, QUALITIES, type SceneOptions } from "../terrain/source.ts";
import type { Camera } from "../scene/view.ts";
import { between, type Check, type Checks, oneOf, orOff, rising, tuple, whole } from "./checks.ts";

/** How a map is shown. Whatever is left out follows from the map, as on the command line. */
export interface LandscapeOptions extends SceneOptions {
  /** Imagery or a colour map, laid over the whole map. */
  readonly drape?: Image;
  /** Tiled over the ground. */
  readonly texture?: Image;
  /** Tiled over the water. */
  readonly waterTexture?: Image;
  /** Tiled over the sky. */
  readonly skyTexture?: Image;
  /** A snowflake, cut out by its alpha or, if that is solid, its brightness. */
  readonly flake?: Image;
  /** Worker threads to draw on. They never change a pixel. 0 draws on the calling thread. */
  readonly threads?: number;
}

/** One picture of a landscape. */
export interface ViewOptions {
  /** Pixels across. Default 1280. */
  readonly width?: number;
  /** Pixels down. Default 720. */
  readonly height?: number;
  /** Each pixel's colour is the mean of `samples × samples`. Default 1. */
  readonly samples?: number;
  /** Default: where `view` would start. */
  readonly camera?: Camera;
  /**
   * "orbit" shows the map as a solid block, and is the default without a camera. "walk" puts the
   * eye at a walker's height. "fly" leaves the camera as it is.
   */
  readonly view?: "walk" | "fly" | "orbit";
  /** The vertical field of view, in degrees. Default 60. */
  readonly fov?: number;
  /** Thirtieths of a second: moves water, clouds and snow. Default 0. */
  readonly frame?: number;
  /** The hour of the day, such as 17.75, which sets the sun and the colours. */
  readonly time?: number;
  /** Draws the mesh as lines. Default false. */
  readonly wireframe?: boolean;
  /** Whether water mirrors. Default true. */
  readonly reflection?: boolean;
  /** Whether snow falls. Default: in winter. */
  readonly snow?: boolean;
}

const NUMBER = between(-1e12, 1e12), POSITIVE = between(1e-9, 1e12), PITCH = between(-90, 90);
const SWITCH = oneOf([true, false]);

const [, isCameraTuple] = tuple("", NUMBER, NUMBER, NUMBER, NUMBER, PITCH);
const CAMERA: Check = [
  "{ col, row, alt, heading, pitch }, with pitch within ±90",
  (value: unknown): boolean => {
    const { col, row, alt, heading, pitch } = Object(value);
    return isCameraTuple([col, row, alt, heading, pitch]);
  },
];

export const LANDSCAPE_CHECKS: Checks<LandscapeOptions> = {
  heights: rising(NUMBER),
  cellSize: tuple("[across, down], both above 0", POSITIVE, POSITIVE),
  exaggerate: POSITIVE,
  step: oneOf(Array.from({ length: 21 }, (_: unknown, n: number): number => (1 << n) / 64)),
  detail: between(0, 1000),
  quality: oneOf(QUALITIES),
  sun: tuple("[azimuth, elevation] in degrees", NUMBER, PITCH),
  water: orOff(NUMBER),
  fog: orOff(POSITIVE),
  skyHeight: NUMBER,
  palette: oneOf(PALETTES),
  maxSlope: between(0, 90),
  contours: POSITIVE,
  winter: SWITCH,
  snowCount: whole(0, 1_000_000),
  snowSpeed: between(0, 1e12),
  snowSize: POSITIVE,
  snowRange: rising(between(0, 1e12)),
  seed: whole(-0x80000000, 0xffffffff),
  drape: null,
  texture: null,
  waterTexture: null,
  skyTexture: null,
  flake: null,
  threads: whole(0, 64),
};

export const VIEW_CHECKS: Checks<ViewOptions> = {
  width: whole(1, 16384),
  height: whole(1, 16384),
  samples: whole(1, 16),
  camera: CAMERA,
  view: oneOf(["walk", "fly", "orbit"]),
  fov: between(0.01, 179),
  frame: between(0, 0x7fffffff),
  time: between(0, 24),
  wireframe: SWITCH,
  reflection: SWITCH,
  snow: SWITCH,
};
