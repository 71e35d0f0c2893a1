export const CHANNELS = ["r", "g", "b"] as const;
export const ENCODINGS = ["auto", "gray", "terrain-rgb", "terrarium"] as const;
export const RAW_TYPES = ["u8", "u16le", "u16be", "i16le", "i16be", "f32le", "f32be"] as const;
export const DEFAULT_MAX_SIZE = 4097;

/** How to read a map. Whatever is left out is taken from the file or guessed. */
export interface MapOptions {
  /** Which colour of a picture holds the heights. Default red. */
  readonly channel?: "r" | "g" | "b";
  /** How a picture's colours stand for heights. */
  readonly encoding?: "auto" | "gray" | "terrain-rgb" | "terrarium";
  /** The width and height of a file that has no header. */
  readonly raw?: readonly [number, number];
  /** The type of such a file's samples. */
  readonly rawType?: "u8" | "u16le" | "u16be" | "i16le" | "i16be" | "f32le" | "f32be";
  /** A stored value that means no data, beside any that the file declares. */
  readonly nodata?: number;
  /** Turns the rows upside down. */
  readonly flipY?: boolean;
  /** The most samples to hold along a side; a larger map is reduced. Default 4097. */
  readonly maxSize?: number;
  /** The column, row, width and height of the part to read. */
  readonly crop?: readonly [number, number, number, number];
  /** Reads red as the floor, green as the ceiling and blue as the water. */
  readonly cave?: boolean;
  /** The column and row of each cell whose value `info.samples` is to give. */
  readonly at?: readonly (readonly [number, number])[];
  /** Called now and then during a long read, with the share done from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}
