// Every option, declared once. Parsing, --help and docs/options.md are all made from this table.
// An option's flag is its key in kebab case.

import { DEFAULT_FOV } from "../explore/options.ts";
import { VIEW_MODES } from "../explore/paths/path.ts";
import { CHANNELS, DEFAULT_MAX_SIZE, ENCODINGS, RAW_TYPES } from "./reading.ts";
import { KEY_SCHEMES } from "../input/keymap.ts";
import { GROUND_METHODS } from "../terrain/ground.ts";
import { PALETTES, QUALITIES } from "../terrain/source.ts";
import { DEFAULT_TOLERANCE, DISPLAY_MODES } from "../terminal/encode/encoder.ts";
import * as is from "./values.ts";

export type CommandName = "explore" | "render" | "info";

export interface OptionSpec {
  readonly help: string;
  readonly short?: string;
  /** What the help calls the value, and its reader. A switch has none. */
  readonly takes?: readonly [string, is.Value<unknown>];
  /** The text that is read when the flag is left out. */
  readonly preset?: string;
  /** What happens when the flag is left out, where that depends on the map or on other flags. */
  readonly otherwise?: string;
  /** Each use adds a value. Of any other flag, the last use counts. */
  readonly repeats?: true;
  /** The key of the opposite switch, which this one cancels. */
  readonly cancels?: string;
  /** The keys of options that can't be given with this one. */
  readonly excludes?: readonly string[];
  /** The key of a switch without which this one means nothing. */
  readonly needs?: string;
}

const FROM_MAP = "from the map";
const COUNT = is.whole(1, 0x7fffffff);

const MAP = {
  channel: {
    takes: ["r|g|b", is.oneOf(CHANNELS)],
    help: "the image channel that holds the heights",
    otherwise: "r",
  },
  encoding: {
    takes: ["NAME", is.oneOf(ENCODINGS)],
    help: "how colours stand for heights: auto, gray, terrain-rgb or terrarium",
    otherwise: "auto",
  },
  raw: {
    takes: ["WxH", is.dimensions(1_000_000)],
    help: "the size of a RAW file",
    otherwise: "a square",
  },
  rawType: {
    takes: ["TYPE", is.oneOf(RAW_TYPES)],
    help: "a RAW file's samples: u8, u16le, u16be, i16le, i16be, f32le or f32be",
    otherwise: "guessed",
  },
  nodata: {
    takes: ["V", is.SAMPLE],
    help: "the value that means no data",
    otherwise: "the file's",
  },
  flipY: { help: "the file's first row is south" },
  maxSize: {
    takes: ["N", is.whole(2, 16385)],
    help: "reduce a wider map to this many samples while reading it",
    otherwise: String(DEFAULT_MAX_SIZE),
  },
  crop: {
    takes: [
      "COL,ROW,W,H",
      is.list("COL,ROW,W,H in whole cells, W and H at least 1", [is.INDEX, is.INDEX, COUNT, COUNT]),
    ],
    help: "show only this part of the map",
  },
} as const;

const LAND = {
  heights: {
    takes: ["MIN,MAX", is.rising("MIN,MAX with MIN below MAX, such as 0,1200", is.NUMBER)],
    help: "the heights that 0 and full scale mean; other heights are then in these units",
    otherwise: FROM_MAP,
  },
  cellSize: {
    takes: ["X[,Y]", is.CELL_SIZE],
    help: "ground distance across and down one cell",
    otherwise: FROM_MAP,
  },
  exaggerate: {
    takes: ["K", is.POSITIVE],
    help: "multiply heights, the camera's altitude and the water level",
    otherwise: FROM_MAP,
  },
  cave: { help: "red is a floor, green a ceiling and blue water; with no MAP, the built-in cave" },
  step: {
    takes: ["N", is.STEP],
    help: "the mesh's finest spacing, a power of two; below 1 it smooths a coarse map",
    otherwise: "1",
  },
  detail: {
    takes: ["PX", is.between(0, 1000)],
    help: "the mesh's error on screen, in pixels; 0 draws every cell",
    otherwise: "1",
  },
  quality: {
    takes: ["high|plain", is.oneOf(QUALITIES)],
    help: "plain is cheaper shading, without shadows",
    otherwise: "high",
  },
  texture: { takes: ["FILE", is.FILE], help: "a picture to tile over the ground" },
  drape: { takes: ["IMAGE", is.FILE], help: "imagery or a colour map to lay over the whole map" },
  palette: {
    takes: ["NAME", is.oneOf(PALETTES)],
    help: "what colours the ground: natural, elevation, gray or slope",
    otherwise: "natural",
  },
  maxSlope: {
    takes: ["DEGREES", is.between(0, 90)],
    help: "the slope palette marks steeper ground",
    otherwise: "45",
  },
  contours: { takes: ["INTERVAL", is.POSITIVE], help: "draw contour lines this far apart" },
  wireframe: { help: "draw the mesh as lines" },
} as const;

const AIR = {
  water: {
    takes: ["LEVEL|off", is.orOff(is.NUMBER)],
    help: "the water level",
    otherwise: "sea level, or the lowest tenth of a map without units",
  },
  waterTexture: { takes: ["FILE", is.FILE], help: "a picture to tile over the water" },
  noReflection: { help: "the water mirrors nothing" },
  sun: {
    takes: [
      "AZIMUTH,ELEVATION",
      is.list("AZIMUTH,ELEVATION in degrees, ELEVATION within ±90", [
        is.NUMBER,
        is.between(-90, 90),
      ]),
    ],
    help: "where the sun stands, in degrees from north and above the horizon",
  },
  time: {
    takes: ["HH:MM", is.TIME],
    help: "set the sun and the colours by the hour, from dawn to dusk; overrides --sun",
  },
  skyHeight: { takes: ["H", is.NUMBER], help: "the height of the clouds", otherwise: FROM_MAP },
  skyTexture: { takes: ["FILE", is.FILE], help: "a picture to tile over the sky" },
  fog: {
    takes: ["DISTANCE|off", is.orOff(is.POSITIVE)],
    help: "the distance at which fog hides everything",
    otherwise: "from the map; off in orbit",
  },
  still: { help: "freeze water, clouds and snow" },
} as const;

const WINTER = {
  winter: { help: "snowy ground, a winter sky, falling snow and music" },
  snow: { help: "falling snow, in any season", cancels: "noSnow" },
  noSnow: { help: "no falling snow, even with --winter", cancels: "snow" },
  snowCount: { takes: ["N", is.whole(0, 1_000_000)], help: "how many flakes there are" },
  snowSpeed: {
    takes: ["SPEED", is.NOT_NEGATIVE],
    help: "how fast flakes fall, in ground units a second",
    otherwise: FROM_MAP,
  },
  snowSize: {
    takes: ["SIZE", is.POSITIVE],
    help: "a flake's mean width, in ground units",
    otherwise: FROM_MAP,
  },
  snowRange: {
    takes: ["NEAR,FAR", is.rising("NEAR,FAR with 0 ≤ NEAR < FAR", is.NOT_NEGATIVE)],
    help: "how near to the eye and how far from it flakes fall, in ground units",
    otherwise: FROM_MAP,
  },
  snowTexture: {
    takes: ["FILE", is.FILE],
    help: "a flake's picture, cut out by its alpha or else its brightness",
  },
  noSnowTexture: { help: "flakes are plain squares" },
  seed: { takes: ["N", is.whole(-0x80000000, 0xffffffff)], help: "chooses where flakes fall" },
  music: { help: "play Jingle Bells while exploring, in any season", cancels: "noMusic" },
  noMusic: { help: "no music, even with --winter", cancels: "music" },
} as const;

const CAMERA = {
  camera: {
    takes: [
      "COL,ROW,ALT,HEADING,PITCH",
      is.list("five numbers COL,ROW,ALT,HEADING,PITCH, with PITCH within ±90", [
        is.NUMBER,
        is.NUMBER,
        is.NUMBER,
        is.NUMBER,
        is.between(-90, 90),
      ]),
    ],
    help: "start here; ALT is in height units, HEADING clockwise from north, PITCH up",
  },
  view: {
    takes: ["walk|fly|orbit", is.oneOf(VIEW_MODES)],
    help: "how the camera moves",
    otherwise: "orbit for a MAP; walk in a cave or a built-in scene",
  },
  goto: {
    takes: [
      "LAT,LON",
      is.list("LAT,LON in degrees, such as -33.9,18.4", [
        is.between(-90, 90),
        is.between(-360, 360),
      ]),
    ],
    help: "centre on this place",
    excludes: ["gotoXy", "camera"],
  },
  gotoXy: {
    takes: ["X,Y", is.list("two numbers X,Y", [is.NUMBER, is.NUMBER])],
    help: "centre on this place, in the file's own reference system",
    excludes: ["camera"],
  },
  fov: {
    takes: ["DEGREES", is.between(0.01, 179)],
    help: "the vertical field of view",
    preset: String(DEFAULT_FOV),
  },
  path: { takes: ["FILE", is.FILE], help: "move the camera along a path file or a recording" },
  tour: { help: "fly a scenic path made for the map", excludes: ["path"] },
  speed: {
    takes: ["SPEED", is.POSITIVE],
    help: "top walking speed, in ground units a second",
    otherwise: FROM_MAP,
  },
  eyeHeight: {
    takes: ["H", is.POSITIVE],
    help: "the eye's height over ground or water",
    otherwise: FROM_MAP,
  },
  ground: {
    takes: ["METHOD", is.oneOf(GROUND_METHODS)],
    help: "the ground's height between samples: bilinear, mesh, distance or average",
    otherwise: "bilinear",
  },
  keys: {
    takes: ["arrows|wasd", is.oneOf(KEY_SCHEMES)],
    help: "the keys that move",
    preset: "arrows",
  },
  mouseSensitivity: {
    takes: ["K", is.between(0, 100)],
    help: "multiply the turn that the mouse makes",
    otherwise: "1",
  },
} as const;

const PICTURE = {
  size: {
    takes: ["WxH", is.dimensions(16384)],
    help: "pixels in a rendered frame or a picture saved with P; for ansi, cells (80x24)",
    preset: "1280x720",
  },
  samples: {
    takes: ["N", is.whole(1, 16)],
    help: "make each of those pixels the mean of N×N",
    preset: "1",
  },
  colors: {
    takes: ["auto|truecolor|256", is.oneOf(["auto", "truecolor", "256"])],
    help: "the terminal's colours; for ansi, auto is truecolor",
    preset: "auto",
  },
  display: {
    takes: ["MODE", is.oneOf(DISPLAY_MODES)],
    help: "how a terminal shows pixels: half, quadrant, sextant, kitty or sixel",
    preset: "half",
  },
  tolerance: {
    takes: ["N", is.between(0, 255)],
    help: "the colour error that a terminal may show to save bytes; 0 is exact",
    otherwise: `${DEFAULT_TOLERANCE}, and more on a slow link`,
  },
  threads: {
    takes: ["N", is.whole(1, 64)],
    help: "threads that draw",
    otherwise: "the cores there are, up to a useful limit",
  },
} as const;

const EXPLORE = {
  window: { help: "explore in a browser window, and print its URL" },
  port: {
    takes: ["N", is.whole(0, 65535)],
    help: "the window's port on 127.0.0.1",
    otherwise: "any free one",
    needs: "window",
  },
  noOpen: { help: "only print the window's URL", needs: "window" },
  watch: { help: "reload the map whenever it changes, keeping the camera" },
  record: { takes: ["FILE", is.FILE], help: "save the exploration as a path file for --path" },
  minimap: { help: "start with the minimap shown" },
} as const;

export const FORMATS = ["png", "rgba", "pfm", "ansi", "gif", "y4m"] as const;

const RENDER = {
  output: {
    short: "-o",
    takes: ["FILE", is.FILE],
    help: "where to write; - is stdout, and %04d in a name is the frame's number",
  },
  format: {
    takes: ["NAME", is.oneOf(FORMATS)],
    help: "png, rgba, pfm, ansi, gif or y4m",
    otherwise: "from the name",
  },
  pass: {
    takes: ["color|depth|stencil", is.oneOf(["color", "depth", "stencil"])],
    help: "what to write: depth is a PFM, stencil a grey PNG",
    otherwise: "color; depth for pfm",
  },
  frames: {
    takes: ["N|A-B", is.FRAMES],
    help: "the first N frames, or frames A to B, counted from 0",
    otherwise: "all of a path or tour, else 1",
  },
} as const;

const INFO = {
  json: { help: "print one JSON object" },
  at: {
    takes: ["COL,ROW", is.list("COL,ROW in whole cells, from 0", [is.INDEX, is.INDEX])],
    help: "also print the value of this cell; may be repeated",
    repeats: true,
  },
} as const;

export interface OptionGroup {
  readonly title: string;
  readonly commands: readonly CommandName[];
  readonly options: Readonly<Record<string, OptionSpec>>;
}

const DRAWING: readonly CommandName[] = ["explore", "render"];

export const GROUPS: readonly OptionGroup[] = [
  { title: "Reading the map", commands: [...DRAWING, "info"], options: MAP },
  { title: "Land", commands: DRAWING, options: LAND },
  { title: "Water and sky", commands: DRAWING, options: AIR },
  { title: "Winter", commands: DRAWING, options: WINTER },
  { title: "Camera and walker", commands: DRAWING, options: CAMERA },
  { title: "Picture and terminal", commands: DRAWING, options: PICTURE },
  { title: "Exploring", commands: ["explore"], options: EXPLORE },
  { title: "Rendering", commands: ["render"], options: RENDER },
  { title: "Info", commands: ["info"], options: INFO },
];

const ALL = {
  ...MAP,
  ...LAND,
  ...AIR,
  ...WINTER,
  ...CAMERA,
  ...PICTURE,
  ...EXPLORE,
  ...RENDER,
  ...INFO,
};
type Table = typeof ALL;

export type OptionKey = keyof Table;
export const OPTIONS: Readonly<Record<string, OptionSpec>> = ALL;

/** The options that describe the world and the picture, rather than a walk through it. */
export const SCENERY_KEYS: readonly string[] = [
  ...Object.keys({ ...MAP, ...LAND, ...AIR, ...WINTER }),
  "fov",
  "size",
  "samples",
];

type ValueOf<Spec> = Spec extends { takes: readonly [string, is.Value<infer T>] }
  ? Spec extends { repeats: true } ? T[] : T
  : true;

/** The options' values. Those with a preset are always there. */
export type Options = {
  readonly [K in OptionKey]: Table[K] extends { preset: string } ? ValueOf<Table[K]>
    : ValueOf<Table[K]> | undefined;
};

export function flagOf(key: string): string {
  return "--" + key.replace(/[A-Z]/g, (letter: string): string => "-" + letter.toLowerCase());
}

/** As the help shows it: `-o, --output FILE`. */
export function synopsisOf(key: string): string {
  const { short, takes } = OPTIONS[key];
  return (short ? `${short}, ` : "") + flagOf(key) + (takes ? ` ${takes[0]}` : "");
}
