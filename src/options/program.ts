// Options of the command itself: where pictures go, and how they get there.

import type { Option } from "./option.ts";
import { place } from "./places.ts";
import * as is from "./values.ts";

const DISPLAY_MODES = ["half", "quadrant", "sextant", "kitty", "sixel"] as const;
export type DisplayMode = typeof DISPLAY_MODES[number];

export const FORMATS = ["png", "tif", "rgba", "pfm", "ansi", "gif", "y4m", "mp4"] as const;

/** The error allowed in a colour channel, out of 255, where nothing else is asked for. */
export const DEFAULT_TOLERANCE = 10;

export const PROGRAM = {
  colors: {
    stage: "program",
    group: "Picture and terminal",
    takes: ["auto|truecolor|256", is.oneOf(["auto", "truecolor", "256"])],
    help: "the terminal's colours; for ansi, auto is truecolor",
    default: "auto",
  },
  display: {
    stage: "program",
    group: "Picture and terminal",
    takes: ["MODE", is.oneOf(DISPLAY_MODES)],
    help: "how a terminal shows pixels: half, quadrant, sextant, kitty or sixel",
    default: "half",
  },
  tolerance: {
    stage: "program",
    group: "Picture and terminal",
    takes: ["N", is.between(0, 255)],
    help: "the colour error that a terminal may show to save bytes; 0 is exact",
    otherwise: `${DEFAULT_TOLERANCE}, and more on a slow link`,
  },
  threads: {
    stage: "program",
    group: "Picture and terminal",
    takes: ["N", is.whole(1, 64)],
    help: "threads that draw",
    otherwise: "the cores there are, up to a useful limit",
  },
  window: {
    stage: "program",
    group: "Exploring",
    help: "explore in a browser window, and print its URL",
  },
  port: {
    stage: "program",
    group: "Exploring",
    takes: ["N", is.whole(0, 65535)],
    help: "the window's port on 127.0.0.1",
    otherwise: "any free one",
    needs: "window",
  },
  open: {
    stage: "program",
    group: "Exploring",
    help: "open a browser",
    negation: "only print the window's URL",
    default: true,
    needs: "window",
  },
  watch: {
    stage: "program",
    group: "Exploring",
    help: "reload the map whenever it changes, keeping the camera",
  },
  record: {
    stage: "program",
    group: "Exploring",
    takes: ["FILE", is.FILE],
    help: "save the exploration as a path file for --path",
  },
  output: {
    stage: "program",
    group: "Rendering",
    commands: ["render", "profile", "export"],
    short: "-o",
    takes: ["FILE", is.FILE],
    help: "where to write; - is stdout, and %04d in a name is the frame's number",
  },
  format: {
    stage: "program",
    group: "Rendering",
    takes: ["NAME", is.oneOf(FORMATS)],
    help: "png, tif, rgba, pfm, ansi, gif, y4m, or mp4 through ffmpeg",
    otherwise: "from the name",
  },
  pass: {
    stage: "program",
    group: "Rendering",
    takes: ["color|depth|stencil", is.oneOf(["color", "depth", "stencil"])],
    help: "what to write: depth is a PFM, stencil a grey PNG",
    otherwise: "color; depth for pfm",
  },
  frames: {
    stage: "program",
    group: "Rendering",
    takes: ["N|A-B", is.FRAMES],
    help: "the first N frames, or frames A to B, counted from 0",
    otherwise: "all of a path or tour, else 1",
  },
  json: {
    stage: "program",
    group: "Info",
    commands: ["info", "profile"],
    help: "print one JSON object",
  },
  via: {
    stage: "program",
    group: "Profile",
    takes: ["PLACE", place("geo")],
    help: "a corner of the line to measure; give two or more",
    repeats: true,
    excludes: ["route"],
  },
} as const satisfies Record<string, Option>;
