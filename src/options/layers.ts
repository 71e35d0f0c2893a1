// Options that are placed on the map by its coordinates, once it has been read.

import type { Image } from "../core/grid.ts";
import { AND_INFO, type Rows } from "./option.ts";
import { place } from "./places.ts";
import * as is from "./values.ts";

/** What lies on a landscape, and its real sun. */
export interface LayerOptions {
  /**
   * Imagery or a raster of values: a file, a tile set or an image. It lies where its coordinates
   * say, or else is stretched over the whole map.
   */
  readonly drape?: Image | string | URL;
  /** A day as YYYY-MM-DD, which makes `time` the local time of the real sun. */
  readonly date?: string;
  /** The IANA name of the zone that `time` is in, or "UTC". Default: the zone of the place. */
  readonly timezone?: string;
  /** The place whose sun `date` gives. Default: the middle of the map. */
  readonly sunAt?: string | readonly [number, number];
  /** Tints the ground that is seen from this place. */
  readonly viewshed?: string | readonly [number, number];
  /** How far above the ground the viewshed's eye is, in metres. Default 2. */
  readonly viewshedHeight?: number;
}

/** The hour that `date` goes with where no `time` is given. */
export const NOON = 12;

const DATE: is.Value<string> = {
  expected: "a day as YYYY-MM-DD, such as 2025-02-01",
  parse: (text: string): string => text.trim(),
  accepts: (value: unknown): value is string =>
    typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value) &&
    new Date(value).toJSON()?.slice(0, 10) === value,
};

const ZONE: is.Value<string> = {
  expected: "an IANA name such as Europe/Andorra, or UTC",
  parse: (text: string): string => text.trim(),
  accepts(value: unknown): value is string {
    try {
      return typeof value === "string" && Boolean(Intl.DateTimeFormat("en", { timeZone: value }));
    } catch {
      return false;
    }
  },
};

export const LAYERS = {
  drape: {
    stage: "world",
    group: "Layers",
    takes: ["FILE", { ...is.FILE, expected: "a picture, a raster or a tile set" }],
    help: "imagery or a raster of values, where its coordinates say, or else over the whole map",
  },
  viewshed: {
    stage: "world",
    group: "Layers",
    commands: AND_INFO,
    takes: ["PLACE", place("geo")],
    help: "tint the ground that is seen from this place",
    excludes: ["cave"],
  },
  viewshedHeight: {
    stage: "world",
    group: "Layers",
    commands: AND_INFO,
    takes: ["METRES", is.NOT_NEGATIVE],
    help: "how far above the ground the viewshed's eye is",
    default: 2,
    needs: "viewshed",
  },
  date: {
    stage: "world",
    group: "Water and sky",
    commands: AND_INFO,
    takes: ["YYYY-MM-DD", DATE],
    help: "the real sun of this day, at --time by the local clock",
    excludes: ["sun", "cave"],
  },
  timezone: {
    stage: "world",
    group: "Water and sky",
    commands: AND_INFO,
    takes: ["ZONE", ZONE],
    help: "the clock that --time is read on: an IANA name, or UTC",
    otherwise: "the zone of the place",
    needs: "date",
  },
  sunAt: {
    stage: "world",
    group: "Water and sky",
    commands: AND_INFO,
    takes: ["PLACE", place("geo")],
    help: "the place whose sun --date gives",
    otherwise: "the middle of the map; on a tile set, the start",
    needs: "date",
  },
} as const satisfies Rows<LayerOptions>;
