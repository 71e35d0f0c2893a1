import type { Box } from "../core/features.ts";
import type { Georeference } from "../geo/georeference.ts";
import type { LookOptions } from "../options/look.ts";
import type { SessionOptions } from "../options/session.ts";
import type { CameraTuple, StartOptions, ViewMode } from "../options/start.ts";
import type { Margins } from "../scene/view.ts";
import type { CameraPath } from "./paths/path.ts";

/**
 * How to explore a world: the table's options, with files read and places turned into cells. It is
 * plain data, which can be sent to a page, and all of it may be left out.
 */
export interface ExploreOptions
  extends
    LookOptions,
    SessionOptions,
    Omit<StartOptions, "camera" | "goto" | "look" | "lookAt" | "path" | "view"> {
  readonly view?: ViewMode;
  /** What a framed map leaves clear around it. */
  readonly margins?: Margins;
  /** Opens exactly here, unless `view` is "walk", which puts the eye at its height. */
  readonly camera?: CameraTuple;
  /** Where a built-in scene's walk starts. */
  readonly home?: CameraTuple;
  /** The file's cell (column, row) to centre on. */
  readonly goto?: readonly [number, number];
  /** The cells to have in view. `arrive` goes to their middle. */
  readonly around?: Box;
  /** The columns and rows of a track to follow. `arrive` makes a path of it. */
  readonly route?: readonly number[];
  /** The way to face, from the grid's north. */
  readonly look?: { readonly heading: number; readonly pitch?: number };
  /** The cell to face. */
  readonly lookAt?: readonly [number, number];
  /** Whether the camera was given in bare cells, and so frames the ground as it always has. */
  readonly keepsGuess?: boolean;
  /** A path to play. */
  readonly path?: CameraPath;
  /** Whether the sun is the real one, so that `time` goes round the clock. */
  readonly realSun?: boolean;
  /** Where the map lies, if the size of its cells changes with the latitude. Measuring needs that. */
  readonly geo?: Georeference;
  /** Keeps a recording. */
  readonly record?: boolean;
  /** Shown in the status line, one after another, from the start. */
  readonly notices?: readonly string[];
}

/** "top" is an orbit, and only an orbit can do without perspective. */
export function modeOf({ view, ortho, path }: StartOptions): ExploreOptions["view"] {
  return view === "top" || view === undefined && ortho && path === undefined ? "orbit" : view;
}

/** A start that looks straight down with the grid's north up, as far as `look` doesn't turn it. */
export function fromAbove<Start extends Pick<ExploreOptions, "camera" | "look">>(
  start: Start,
): Start {
  const { camera, look } = start;
  if (camera) return { ...start, camera: [camera[0], camera[1], camera[2], 0, -90] };
  return { ...start, look: { heading: look?.heading ?? 0, pitch: look?.pitch ?? -90 } };
}
