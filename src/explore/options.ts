import type { GroundMethod } from "../terrain/ground.ts";
import type { CameraPath, CameraTuple, ViewMode } from "./paths/path.ts";

export const DEFAULT_FOV = 60;

/** How to explore a world. Plain data, which can be sent to a page; all of it may be left out. */
export interface ExploreOptions {
  /** Opens exactly here, unless `view` is "walk", which puts the eye at its height. */
  readonly camera?: CameraTuple;
  /** Default: walk in a cave or a built-in scene, else orbit; walk or fly with `camera`. */
  readonly view?: ViewMode;
  /** Where a built-in scene's walk starts. */
  readonly home?: CameraTuple;
  /** The file's cell (column, row) to centre on. */
  readonly goto?: readonly [number, number];
  /** Vertical, in degrees. */
  readonly fov?: number;
  /** Top walking speed, in ground units a second. */
  readonly speed?: number;
  /** In the map's height units. */
  readonly eyeHeight?: number;
  /** Multiplies the turn that the pointer makes. Default 1. */
  readonly mouseSensitivity?: number;
  /** Default "bilinear". */
  readonly ground?: GroundMethod;
  /** The key map that help and hints describe. Default "arrows". */
  readonly keys?: "arrows" | "wasd";
  /** Default false. */
  readonly wireframe?: boolean;
  /** Default true. */
  readonly reflection?: boolean;
  /** Default false. */
  readonly snow?: boolean;
  /** Default true. */
  readonly snowTexture?: boolean;
  /** Whether music plays from the start. Default false. */
  readonly music?: boolean;
  /** Default false. */
  readonly minimap?: boolean;
  /** The hour of the day. Default: the scene's own sun. */
  readonly time?: number;
  /** Freezes water, clouds and snow. */
  readonly still?: boolean;
  /** A path to play. */
  readonly path?: CameraPath;
  /** Plays a scenic path made for the map. */
  readonly tour?: boolean;
  /** Keeps a recording. */
  readonly record?: boolean;
  /** Shown in the status line, one after another, from the start. */
  readonly notices?: readonly string[];
}
