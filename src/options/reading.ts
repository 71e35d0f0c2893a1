// Options that say how a map's file is read.

import type { Rows } from "./option.ts";
import { type GivenPlace, parsePlace, place } from "./places.ts";
import * as is from "./values.ts";

export const CHANNELS = ["r", "g", "b"] as const;
const ENCODINGS = ["auto", "gray", "terrain-rgb", "terrarium", "gsi", "packed"] as const;
export const RAW_TYPES = ["u8", "u16le", "u16be", "i16le", "i16be", "f32le", "f32be"] as const;
export const DEFAULT_MAX_SIZE = 4097;

/** How to read a map. Whatever is left out is taken from the file or guessed. */
export interface MapOptions {
  /** Which colour of a picture holds the heights. Default red. */
  readonly channel?: "r" | "g" | "b";
  /** How a picture's colours stand for heights. */
  readonly encoding?: "auto" | "gray" | "terrain-rgb" | "terrarium" | "gsi" | "packed";
  /** The width and height of a file that has no header. */
  readonly raw?: readonly [number, number];
  /** The type of such a file's samples. */
  readonly rawType?: "u8" | "u16le" | "u16be" | "i16le" | "i16be" | "f32le" | "f32be";
  /** A stored value that means no data, beside any that the file declares. */
  readonly nodata?: number;
  /** Turns the rows upside down. */
  readonly flipY?: boolean;
  /** The most samples to hold along a side; a larger map is thinned. Without it, none is. */
  readonly maxSize?: number;
  /** The column, row, width and height of the part to read. */
  readonly crop?: readonly [number, number, number, number];
  /** Whether an engine's tiles repeat the cells along their edges. */
  readonly tileEdges?: "auto" | "shared" | "separate";
  /** The tile set that the map `earth` stands for. Default RIDGEWALK_EARTH, or else Mapterhorn. */
  readonly earth?: string;
  /** The folder for downloads and derived tiles. Default the user's cache folder. */
  readonly cache?: string;
  /** Takes remote data only from the cache. */
  readonly offline?: boolean;
  /** Reads red as the floor, green as the ceiling and blue as the water. */
  readonly cave?: boolean;
  /** The places whose values `info.samples` is to give: column and row, or "geo:LAT,LON". */
  readonly at?: readonly (string | readonly [number, number])[];
  /** Called now and then during a long read, with the share done from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

const ANY_PLACE = place("cell"), WHOLE_CELL = is.list("", [is.INDEX, is.INDEX]);

/** A place, which if it is given in cells is a whole one. */
const CELL: is.Value<GivenPlace> = {
  ...ANY_PLACE,
  expected: ANY_PLACE.expected.replace("COL,ROW", "COL,ROW in whole cells, from 0"),
  accepts(value: unknown): value is GivenPlace {
    const found = parsePlace(value, "cell");
    return found !== undefined && (found.system !== "cell" || WHOLE_CELL.accepts(found.at));
  },
};

export const READING = {
  channel: {
    stage: "reading",
    group: "Reading the map",
    takes: ["r|g|b", is.oneOf(CHANNELS)],
    help: "the image channel that holds the heights",
    otherwise: "r",
  },
  encoding: {
    stage: "reading",
    group: "Reading the map",
    takes: ["NAME", is.oneOf(ENCODINGS)],
    help: "how colours stand for heights: auto, gray, terrain-rgb, terrarium, gsi or packed",
    otherwise: "auto",
  },
  raw: {
    stage: "reading",
    group: "Reading the map",
    takes: ["WxH", is.dimensions(1_000_000)],
    help: "the size of a RAW file",
    otherwise: "a square",
  },
  rawType: {
    stage: "reading",
    group: "Reading the map",
    takes: ["TYPE", is.oneOf(RAW_TYPES)],
    help: "a RAW file's samples: u8, u16le, u16be, i16le, i16be, f32le or f32be",
    otherwise: "guessed",
  },
  nodata: {
    stage: "reading",
    group: "Reading the map",
    takes: ["V", is.SAMPLE],
    help: "the value that means no data",
    otherwise: "the file's",
  },
  flipY: {
    stage: "reading",
    group: "Reading the map",
    help: "the file's first row is south",
  },
  maxSize: {
    stage: "reading",
    group: "Reading the map",
    takes: ["N", is.whole(2, 16385)],
    help: "thin a wider map to this many samples while reading it",
    otherwise: "every cell, near the eye",
  },
  crop: {
    stage: "reading",
    group: "Reading the map",
    takes: [
      "COL,ROW,W,H",
      is.list("COL,ROW,W,H in whole cells, W and H at least 1", [
        is.INDEX,
        is.INDEX,
        is.COUNT,
        is.COUNT,
      ]),
    ],
    help: "show only this part of the map",
  },
  tileEdges: {
    stage: "reading",
    group: "Reading the map",
    takes: ["auto|shared|separate", is.oneOf(["auto", "shared", "separate"])],
    help: "whether an engine's x/y tiles repeat the cells along their edges",
    otherwise: "auto",
  },
  earth: {
    stage: "reading",
    group: "Reading the map",
    takes: ["URL", is.FILE],
    help: "the tile set that the MAP earth stands for",
    otherwise: "RIDGEWALK_EARTH, or else Mapterhorn",
  },
  cache: {
    stage: "reading",
    group: "Reading the map",
    takes: ["DIR", is.FILE],
    help: "where downloads and derived tiles are kept, up to 2 GB",
    otherwise: "your cache folder",
  },
  offline: {
    stage: "reading",
    group: "Reading the map",
    help: "take remote data only from the cache",
  },
  cave: {
    stage: "reading",
    group: "Land",
    help: "red is a floor, green a ceiling and blue water; with no MAP, the built-in cave",
  },
  at: {
    stage: "reading",
    group: "Info",
    takes: ["PLACE", CELL],
    help: "also print the value at COL,ROW, geo:LAT,LON or xy:X,Y; may be repeated",
    repeats: true,
  },
} as const satisfies Rows<Omit<MapOptions, "onProgress">>;
