// Options that can change from one frame to the next. Each is a member of every view, is kept in
// recordings, and is part of the command printed at exit.

import { type ColourTable, PALETTE, type Palette } from "./colour_table.ts";
import { AND_INFO, FROM_MAP, type Rows, valuesOf } from "./option.ts";
import * as is from "./values.ts";

/** How a landscape looks. Each picture may differ in these. */
export interface LookOptions {
  /** Multiplies heights, the camera's altitude and the water level alike. */
  readonly exaggerate?: number;
  /**
   * What colours the ground: "natural" (the default), "elevation", "gray", "slope", or a
   * `gdaldem color-relief` table or its file.
   */
  readonly palette?: string | ColourTable;
  /** Tints the ground from each of these rising slopes, in degrees, up to the next. */
  readonly slopeClasses?: readonly number[];
  /** How much a drape hides the ground, from 0 to 1. Default 1. */
  readonly opacity?: number;
  /** The slope palette marks ground steeper than this many degrees. Default 45. */
  readonly maxSlope?: number;
  /** The height from one contour line to the next. */
  readonly contours?: number;
  /** Whether ground and water fall away with distance, as they do on the map's own body. */
  readonly curvature?: "on" | "off";
  /** The share of that fall which the air bends light to make up for. Default: 0.13 on Earth. */
  readonly refraction?: number;
  /** Whether trees stand where the natural cover has forest. Default false. */
  readonly trees?: boolean;
  /** Draws the mesh as lines. Default false. */
  readonly wireframe?: boolean;
  /** Whether overlays are shown. Default true. */
  readonly overlays?: boolean;
  /** Whether their named points have labels. Default true. */
  readonly labels?: boolean;
  /** The water level. */
  readonly water?: number | "off";
  /** Whether water mirrors. Default true. */
  readonly reflection?: boolean;
  /** The hour of the day, such as 17.75, which sets the sun and the colours. */
  readonly time?: number;
  /** The ground distance at which fog hides everything. */
  readonly fog?: number | "off";
  /** Whether snow falls. Default: in winter. */
  readonly snow?: boolean;
  /** Whether flakes have a picture, or are plain squares. Default true. */
  readonly snowTexture?: boolean;
  /** The vertical field of view, in degrees. Default 60. */
  readonly fov?: number;
}

const MOST_CLASSES = 8, ANGLE = is.between(0, 89.9);

const SLOPES: is.Value<readonly number[]> = {
  expected: `up to ${MOST_CLASSES} rising angles below 90, such as 30,35,40,45`,
  shape: `an array of up to ${MOST_CLASSES} rising angles below 90`,
  parse: (text: string): unknown =>
    text.split(",").map((part) => ANGLE.parse(part.replace("°", ""))),
  accepts: (value: unknown): value is readonly number[] =>
    Array.isArray(value) && value.length > 0 && value.length <= MOST_CLASSES &&
    value.every((angle, at) => ANGLE.accepts(angle) && (at === 0 || angle > value[at - 1])),
};

export const LOOK = {
  exaggerate: {
    stage: "bake",
    group: "Land",
    takes: ["K", is.POSITIVE],
    help: "multiply heights, the camera's altitude and the water level",
    otherwise: FROM_MAP,
    label: "exaggeration",
    steps: ["9", "0"],
  },
  palette: {
    stage: "bake",
    group: "Land",
    takes: ["NAME|FILE", PALETTE],
    help:
      "what colours the ground: natural, elevation, gray, slope, or a gdaldem color-relief table",
    default: "natural",
    label: "palette",
    key: "c",
  },
  slopeClasses: {
    stage: "bake",
    group: "Layers",
    takes: ["30,35,40,45", SLOPES],
    help: "tint the ground by its true slope, from each of these angles up to the next",
    label: "slope classes",
  },
  opacity: {
    stage: "bake",
    group: "Layers",
    takes: ["0..1", is.between(0, 1)],
    help: "how much the drape hides the ground",
    default: 1,
    label: "drape opacity",
  },
  maxSlope: {
    stage: "bake",
    group: "Land",
    takes: ["DEGREES", is.between(0, 90)],
    help: "the slope palette marks steeper ground",
    default: 45,
    label: "steepest slope",
  },
  contours: {
    stage: "view",
    group: "Land",
    takes: ["INTERVAL", is.POSITIVE],
    help: "draw contour lines this far apart",
    label: "contours",
  },
  curvature: {
    stage: "view",
    group: "Land",
    commands: AND_INFO,
    takes: ["on|off", is.oneOf(["on", "off"])],
    help: "ground and water fall away with distance, as on the map's own body",
    otherwise: "on when walking or flying at true scale",
    label: "curvature",
  },
  refraction: {
    stage: "view",
    group: "Land",
    commands: AND_INFO,
    takes: ["K", is.between(-1, 1)],
    help: "the share of the curvature that the air's bending of light takes away",
    otherwise: "0.13 on Earth, else 0",
    label: "refraction",
  },
  trees: {
    stage: "view",
    group: "Land",
    help: "plant trees where the natural colours show forest, as the built-in valley does",
    negation: "no trees",
    default: false,
    label: "trees",
    key: "f",
  },
  wireframe: {
    stage: "view",
    group: "Land",
    help: "draw the mesh as lines",
    default: false,
    label: "wireframe",
    key: { arrows: "w", wasd: "1" },
  },
  overlays: {
    stage: "bake",
    group: "Overlays",
    help: "show the overlays",
    negation: "hide the overlays, and keep their names as places",
    default: true,
    label: "overlays",
    key: "o",
  },
  labels: {
    stage: "view",
    group: "Overlays",
    help: "label named points",
    negation: "no labels on named points",
    default: true,
    label: "labels",
    key: "l",
  },
  water: {
    stage: "bake",
    group: "Water and sky",
    takes: ["LEVEL|off", is.orOff(is.NUMBER)],
    help: "the water level",
    otherwise: "sea level, or the lowest tenth of a map without units",
    label: "water",
    steps: ["[", "]"],
  },
  reflection: {
    stage: "view",
    group: "Water and sky",
    help: "the water mirrors the land",
    negation: "the water mirrors nothing",
    default: true,
    label: "reflection",
    key: "r",
  },
  time: {
    stage: "bake",
    group: "Water and sky",
    commands: AND_INFO,
    takes: ["HH:MM", is.TIME],
    help:
      "set the sun and the colours by the hour, from dawn to dusk, or by the clock with --date; overrides --sun",
    label: "time",
    steps: [",", "."],
  },
  fog: {
    stage: "view",
    group: "Water and sky",
    takes: ["DISTANCE|off", is.orOff(is.POSITIVE)],
    help: "the distance at which fog hides everything",
    otherwise: "from the map; off in orbit",
    label: "fog",
  },
  snow: {
    stage: "view",
    group: "Winter",
    help: "falling snow, in any season",
    negation: "no falling snow, even with --winter",
    label: "snow",
    key: { arrows: "s", wasd: "2" },
  },
  snowTexture: {
    stage: "view",
    group: "Winter",
    help: "flakes have a picture",
    negation: "flakes are plain squares",
    default: true,
    label: "snow texture",
    key: "t",
  },
  fov: {
    stage: "view",
    group: "Camera and walker",
    takes: ["DEGREES", is.numberWhere("a number above 0 and below 180", (n) => n > 0 && n < 180)],
    help: "the vertical field of view",
    default: 60,
    label: "field of view",
  },
} as const satisfies Rows<LookOptions>;

export type LookKey = keyof LookOptions;
export const LOOK_KEYS = Object.keys(LOOK) as readonly LookKey[];

type Settled = {
  readonly [Key in LookKey]:
    | NonNullable<LookOptions[Key]>
    | (typeof LOOK[Key] extends { default: unknown } ? never : null);
};

/** A value for each of these options. It is null where there is none, or the map decides. */
export interface Look extends Omit<Settled, "water" | "snow" | "palette"> {
  readonly palette: Palette;
  /** The water level, or null for none. */
  readonly water: number | null;
  readonly snow: boolean;
}

/** The part of a look that light and colour are baked for. */
export type BakedLook = {
  readonly [Key in LookKey as typeof LOOK[Key]["stage"] extends "bake" ? Key : never]: Look[Key];
};

/** `ownWater` is the level where the options give none. */
export function lookOf(options: LookOptions, ownWater: number | null): Look {
  const { water = ownWater, snow = false } = options;
  const settled = Object.fromEntries(LOOK_KEYS.map((key) => [key, null]));
  return {
    ...settled,
    ...valuesOf(LOOK, options),
    water: water === "off" ? null : water,
    snow,
  } as Look;
}

export function bakedPart(look: Look): BakedLook {
  const keys = LOOK_KEYS.filter((key) => LOOK[key].stage === "bake");
  return Object.fromEntries(keys.map((key) => [key, look[key]])) as BakedLook;
}
