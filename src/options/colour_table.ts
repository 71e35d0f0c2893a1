// The value of the option `palette`: a name, or a table of colours that a file holds.

import * as is from "./values.ts";

/** Colours by height, as a `gdaldem color-relief` table gives them. */
export interface ColourTable {
  /** The file that it was read from. */
  readonly file: string;
  /** A height, or a share of the map's range such as "50%"; then red, green, blue and alpha. */
  readonly stops: readonly (readonly [number | string, number, number, number, number])[];
}

const PALETTES = ["natural", "elevation", "gray", "slope"] as const;

/** A palette once its file has been read. */
export type Palette = typeof PALETTES[number] | ColourTable;

/** A table is part of every view, which is copied for each frame. */
export const MOST_STOPS = 1024;

const NAME = is.oneOf(PALETTES), BYTE = is.between(0, 255);

function isStop(stop: unknown): boolean {
  if (!Array.isArray(stop) || stop.length !== 5) return false;
  const [height, ...colour] = stop;
  const number = typeof height === "string" && height.endsWith("%") ? +height.slice(0, -1) : height;
  return is.NUMBER.accepts(number) && colour.every(BYTE.accepts);
}

function isTable(value: unknown): value is ColourTable {
  const { file, stops } = Object(value);
  return typeof file === "string" && Array.isArray(stops) && stops.length > 0 &&
    stops.length <= MOST_STOPS && stops.every(isStop);
}

/** A dot or a slash tells a file from a misspelt name. */
export function isPaletteFile(value: unknown): value is string {
  return typeof value === "string" && /[./\\]/.test(value);
}

/** What a path file may hold. It never names another file to read. */
export const READ_PALETTE: is.Check = {
  expected: `${is.shapeOf(NAME)}, or a table of colours`,
  accepts: (value: unknown): boolean => NAME.accepts(value) || isTable(value),
};

export const PALETTE: is.Value<string | ColourTable> = {
  expected: `${NAME.expected}; or a colour table's file, such as ramp.txt or ./ramp`,
  shape: `${is.shapeOf(NAME)}, or a colour table's file`,
  choices: PALETTES,
  parse: (text: string): unknown => isPaletteFile(text) ? text : NAME.parse(text),
  accepts: (value: unknown): value is string | ColourTable =>
    isPaletteFile(value) || READ_PALETTE.accepts(value),
  write: (value: string | ColourTable): string => typeof value === "string" ? value : value.file,
};
