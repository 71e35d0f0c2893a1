// Options that place the camera, and say what size of picture it takes.

import { FIGURE, type FigureOptions } from "./figure.ts";
import type { LookKey, LookOptions } from "./look.ts";
import { FROM_MAP, type Rows } from "./option.ts";
import { parsePlace, parsePlacedCamera, type Place, place } from "./places.ts";
import * as is from "./values.ts";

/** Of a picture, in pixels. */
export const LONGEST_SIDE = 16384;

export const VIEW_MODES = ["walk", "fly", "orbit"] as const;
export type ViewMode = typeof VIEW_MODES[number];

export const GROUND_METHODS = ["bilinear", "mesh", "distance", "average"] as const;
export type GroundMethod = typeof GROUND_METHODS[number];

/** Where the eye is, and where it looks. */
export interface Camera {
  /** East, in the file's cells. */
  readonly col: number;
  /** South, in the file's cells. */
  readonly row: number;
  /** Up, in the map's height units. */
  readonly alt: number;
  /** Degrees clockwise from north. */
  readonly heading: number;
  /** Degrees up. */
  readonly pitch: number;
}

/** Column, row, altitude, heading and pitch. */
export type CameraTuple = readonly [number, number, number, number, number];

export function cameraOf([col, row, alt, heading, pitch]: CameraTuple): Camera {
  return { col, row, alt, heading, pitch };
}

export function tupleOf({ col, row, alt, heading, pitch }: Camera): CameraTuple {
  return [col, row, alt, heading, pitch];
}

export const CAMERA_TUPLE: is.Value<CameraTuple> = is.list(
  "five numbers COL,ROW,ALT,HEADING,PITCH, with PITCH within ±90",
  [is.NUMBER, is.NUMBER, is.NUMBER, is.NUMBER, is.PITCH],
);

const CAMERA: is.Value<Camera | string> = {
  expected: `${CAMERA_TUPLE.expected}; or geo:LAT,LON, xy:X,Y or cell:COL,ROW for the first two`,
  shape: "{ col, row, alt, heading, pitch }, with pitch within ±90, or text with a prefix",
  parse(text: string): unknown {
    const tuple = is.read(CAMERA_TUPLE, text);
    return tuple ? cameraOf(tuple) : text;
  },
  accepts: (value: unknown): value is Camera | string =>
    typeof value === "string"
      ? parsePlacedCamera(value) !== undefined
      : CAMERA_TUPLE.accepts(tupleOf(Object(value))),
  write: (camera: Camera | string): string =>
    typeof camera === "string" ? camera : tupleOf(camera).join(","),
};

type Direction = number | readonly [number, number];

const HEADING_PITCH = is.list("", [is.NUMBER, is.PITCH]);
const DIRECTION: is.Value<Direction> = {
  expected: "HEADING or HEADING,PITCH in degrees, with PITCH within ±90",
  shape: "a heading, or [heading, pitch] with pitch within ±90",
  parse: (text: string): unknown => (text.includes(",") ? HEADING_PITCH : is.NUMBER).parse(text),
  accepts: (value: unknown): value is Direction =>
    is.NUMBER.accepts(value) || HEADING_PITCH.accepts(value),
};

/** One picture of a landscape. */
export interface ViewOptions extends LookOptions, FigureOptions {
  /** Pixels across and down. Default [1280, 720]. */
  readonly size?: readonly [number, number];
  /** Pixels across, in place of those of `size`. */
  readonly width?: number;
  /** Pixels down, likewise. */
  readonly height?: number;
  /** Each pixel's colour is the mean of `samples × samples`. Default 1. */
  readonly samples?: number;
  /** Thirtieths of a second: moves water, clouds, snow, and the camera on a path. Default 0. */
  readonly frame?: number;
  /** A camera in cells, or text such as "geo:46.5,7.9,3000,180,-5". Default: where `view` starts. */
  readonly camera?: Camera | string;
  /**
   * "orbit" shows the map as a solid block, and is the default without a camera. "walk" puts the
   * eye at a walker's height. "fly" leaves the camera as it is. "top" is an orbit that looks
   * straight down, north up.
   */
  readonly view?: "walk" | "fly" | "orbit" | "top";
  /** Takes the perspective out of "orbit" and "top". */
  readonly ortho?: boolean;
  /** The place to centre on or stand at: [latitude, longitude], or text such as "cell:40,12". */
  readonly goto?: string | readonly [number, number];
  /** The heading from true north, or the heading and the pitch, in degrees. */
  readonly look?: number | readonly [number, number];
  /** The place to face, given as for `goto`. */
  readonly lookAt?: string | readonly [number, number];
  /** The place to centre on, in the file's own reference system. */
  readonly gotoXy?: readonly [number, number];
  /** A path file or a recording that moves the camera. */
  readonly path?: string;
  /** Moves the camera along a scenic path made for the map. */
  readonly tour?: boolean;
  /** The seconds that following a route takes. Default 30. */
  readonly duration?: number;
  /** Freezes water, clouds and snow. */
  readonly still?: boolean;
  /** A walker's eye over ground or water, in the map's height units. */
  readonly eyeHeight?: number;
  /** How a walker's ground is found between samples. Default "bilinear". */
  readonly ground?: "bilinear" | "mesh" | "distance" | "average";
}

export type StartOptions = Omit<ViewOptions, LookKey | "width" | "height" | "frame">;

/** The place that `goto` or `gotoXy` gives. */
export function destinationOf({ goto, gotoXy }: StartOptions): Place | undefined {
  return parsePlace(goto, "geo") ?? parsePlace(gotoXy, "xy");
}

/** The latitude and longitude at which these options start, if they name one. */
export function latLonNamed({ goto, camera }: StartOptions): readonly [number, number] | undefined {
  const named = typeof camera === "string"
    ? parsePlacedCamera(camera)?.place
    : parsePlace(goto, "geo");
  return named?.system === "geo" ? named.at : undefined;
}

export const START = {
  still: {
    stage: "start",
    group: "Water and sky",
    help: "freeze water, clouds and snow",
  },
  camera: {
    stage: "start",
    group: "Camera and walker",
    takes: ["COL,ROW,ALT,HEADING,PITCH", CAMERA],
    help:
      "start here; ALT is in height units, HEADING clockwise from north, PITCH up; also geo:LAT,LON,… or xy:X,Y,…",
  },
  view: {
    stage: "start",
    group: "Camera and walker",
    takes: ["walk|fly|orbit|top", is.oneOf([...VIEW_MODES, "top"])],
    help: "how the camera moves; top is an orbit that looks straight down, north up",
    otherwise:
      "orbit for a MAP; walk in a cave, in a built-in scene, or at a place that you look from",
  },
  ortho: {
    stage: "start",
    group: "Camera and walker",
    help: "no perspective in orbit or top",
  },
  goto: {
    stage: "start",
    group: "Camera and walker",
    takes: ["PLACE", place("geo")],
    help: "centre on this place, or stand there",
    excludes: ["gotoXy", "camera"],
  },
  gotoXy: {
    stage: "start",
    group: "Camera and walker",
    takes: ["X,Y", is.list("two numbers X,Y", [is.NUMBER, is.NUMBER])],
    help: "centre on this place, in the file's own reference system",
    excludes: ["camera"],
  },
  look: {
    stage: "start",
    group: "Camera and walker",
    takes: ["HEADING[,PITCH]", DIRECTION],
    help: "face this way, in degrees from true north and up",
    otherwise: "the best view",
    excludes: ["lookAt", "camera"],
  },
  lookAt: {
    stage: "start",
    group: "Camera and walker",
    takes: ["PLACE", place("geo")],
    help: "face this place",
    excludes: ["camera"],
  },
  path: {
    stage: "start",
    group: "Camera and walker",
    takes: ["FILE", is.INPUT],
    help: "move the camera along a path file or a recording",
  },
  tour: {
    stage: "start",
    group: "Camera and walker",
    help: "fly a scenic path made for the map",
    excludes: ["path"],
  },
  duration: {
    stage: "start",
    group: "Overlays",
    takes: [
      "SECONDS",
      is.numberWhere("seconds, above 0 and at most 86400", (n) => n > 0 && n <= 86400),
    ],
    help: "how long following the route takes",
    default: 30,
    needs: "route",
  },
  eyeHeight: {
    stage: "start",
    group: "Camera and walker",
    takes: ["H", is.POSITIVE],
    help: "the eye's height over ground or water",
    otherwise: FROM_MAP,
  },
  ground: {
    stage: "start",
    group: "Camera and walker",
    takes: ["METHOD", is.oneOf(GROUND_METHODS)],
    help: "the ground's height between samples: bilinear, mesh, distance or average",
    default: "bilinear",
  },
  size: {
    stage: "start",
    group: "Picture and terminal",
    takes: ["WxH", is.dimensions(LONGEST_SIDE)],
    help: "pixels in a rendered frame or a picture saved with P; for ansi, cells (80x24)",
    default: [1280, 720],
  },
  samples: {
    stage: "start",
    group: "Picture and terminal",
    takes: ["N", is.whole(1, 16)],
    help: "make each of those pixels the mean of N×N",
    otherwise: "1; 2 or 3 with --background or --quality best",
    default: 1,
  },
  ...FIGURE,
} as const satisfies Rows<StartOptions>;
