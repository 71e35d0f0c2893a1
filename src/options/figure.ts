// Options that make a figure of a picture. They apply to `render`, the library and the P key.

import type { Rows } from "./option.ts";
import type * as is from "./values.ts";

/** What a picture has around and over the land. */
export interface FigureOptions {
  /** In place of the sky: "transparent", a CSS colour's name, or "#rrggbb". A block casts a shadow on it. */
  readonly background?: string;
  /** Lettered at the top. Lines after the first are smaller. */
  readonly title?: string;
  /** Says what the ground's colours mean. */
  readonly legend?: boolean;
  /** Drawn only where it is true: with `ortho`, on a map whose cells have a known size. */
  readonly scaleBar?: boolean;
  /** Points to true north, as it is at the middle of the picture. */
  readonly northArrow?: boolean;
}

const LONGEST_TITLE = 300;

const COLOUR: is.Value<string> = {
  expected: "transparent, a name such as white, or '#rrggbb' in quotes",
  shape: '"transparent", a name such as "white", or "#rrggbb"',
  parse: (text: string): string => text.trim(),
  accepts: (value: unknown): value is string =>
    typeof value === "string" && /^([a-z]+|#?[\da-f]{3}|#?[\da-f]{6})$/i.test(value),
};

const TEXT: is.Value<string> = {
  expected: `some text, of at most ${LONGEST_TITLE} characters`,
  parse: (text: string): unknown => text.startsWith("--") ? undefined : text,
  accepts: (value: unknown): value is string =>
    typeof value === "string" && value.length <= LONGEST_TITLE,
};

export const FIGURE = {
  background: {
    stage: "start",
    group: "Figures",
    takes: ["COLOR|transparent", COLOUR],
    help: "in place of the sky, with the block's shadow on it: a name such as white, or '#rrggbb'",
    otherwise: "the sky; transparent in a GeoTIFF",
  },
  title: {
    stage: "start",
    group: "Figures",
    takes: ["TEXT", TEXT],
    help: "letter this at the top; \\n starts a smaller line",
  },
  legend: {
    stage: "start",
    group: "Figures",
    help: "say what the ground's colours mean",
  },
  scaleBar: {
    stage: "start",
    group: "Figures",
    help: "draw a scale bar, which needs --ortho",
  },
  northArrow: {
    stage: "start",
    group: "Figures",
    help: "draw an arrow to true north",
  },
} as const satisfies Rows<FigureOptions>;
