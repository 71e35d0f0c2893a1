// Options that place the camera, and say what size of picture it takes.

import type { LookKey, LookOptions } from "./look.ts";
import { FROM_MAP, type Rows } from "./option.ts";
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

const CAMERA: is.Value<Camera> = {
  expected: CAMERA_TUPLE.expected,
  shape: "{ col, row, alt, heading, pitch }, with pitch within ±90",
  parse(text: string): unknown {
    const tuple = is.read(CAMERA_TUPLE, text);
    return tuple && cameraOf(tuple);
  },
  accepts: (value: unknown): value is Camera => CAMERA_TUPLE.accepts(tupleOf(Object(value))),
  write: (camera: Camera): string => tupleOf(camera).join(","),
};

/** One picture of a landscape. */
export interface ViewOptions extends LookOptions {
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
  /** Default: where `view` would start. */
  readonly camera?: Camera;
  /**
   * "orbit" shows the map as a solid block, and is the default without a camera. "walk" puts the
   * eye at a walker's height. "fly" leaves the camera as it is.
   */
  readonly view?: "walk" | "fly" | "orbit";
  /** The latitude and longitude to centre on. */
  readonly goto?: readonly [number, number];
  /** The place to centre on, in the file's own reference system. */
  readonly gotoXy?: readonly [number, number];
  /** A path file or a recording that moves the camera. */
  readonly path?: string;
  /** Moves the camera along a scenic path made for the map. */
  readonly tour?: boolean;
  /** Freezes water, clouds and snow. */
  readonly still?: boolean;
  /** A walker's eye over ground or water, in the map's height units. */
  readonly eyeHeight?: number;
  /** How a walker's ground is found between samples. Default "bilinear". */
  readonly ground?: "bilinear" | "mesh" | "distance" | "average";
}

export type StartOptions = Omit<ViewOptions, LookKey | "width" | "height" | "frame">;

export const START = {
  still: {
    stage: "start",
    group: "Water and sky",
    help: "freeze water, clouds and snow",
  },
  camera: {
    stage: "start",
    group: "Camera and walker",
    takes: [
      "COL,ROW,ALT,HEADING,PITCH",
      CAMERA,
    ],
    help: "start here; ALT is in height units, HEADING clockwise from north, PITCH up",
  },
  view: {
    stage: "start",
    group: "Camera and walker",
    takes: ["walk|fly|orbit", is.oneOf(VIEW_MODES)],
    help: "how the camera moves",
    otherwise: "orbit for a MAP; walk in a cave or a built-in scene",
  },
  goto: {
    stage: "start",
    group: "Camera and walker",
    takes: [
      "LAT,LON",
      is.list("LAT,LON in degrees, such as -33.9,18.4", [
        is.PITCH,
        is.between(-360, 360),
      ]),
    ],
    help: "centre on this place",
    excludes: ["gotoXy", "camera"],
  },
  gotoXy: {
    stage: "start",
    group: "Camera and walker",
    takes: ["X,Y", is.list("two numbers X,Y", [is.NUMBER, is.NUMBER])],
    help: "centre on this place, in the file's own reference system",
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
    default: 1,
  },
} as const satisfies Rows<StartOptions>;
