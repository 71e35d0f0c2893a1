// One tile of a set decides the size and the encoding of them all.
import { InputError } from "../../core/errors.ts";
import { type Raster, type Samples, wholeArea } from "../../formats/bytes/raster.ts";
import { scan } from "../../formats/bytes/scan.ts";
import { memorySource } from "../../formats/bytes/source.ts";
import { chooseCode, type ColourCode } from "../../formats/values/encoding.ts";
import type { Purpose } from "../../formats/identify.ts";
import { withRasterIn } from "../../formats/open.ts";
import type { MapOptions } from "../../options/reading.ts";
import { squaresIn } from "../../terrain/pyramid/regions.ts";
import { isColour, type Meaning, meaningOf, readerOf } from "../heights.ts";
import { cellsOf, type TileStore, type Zxy } from "./store.ts";

/** What the tiles of a set are like. */
export interface TileKind {
  /** The coarsest zoom at which one was found. */
  readonly minZoom: number;
  /** Pixels along a side. */
  readonly side: number;
  readonly meaning: Meaning;
  readonly notes: readonly string[];
  /** A tile's heights. Throws if it is damaged, or unlike the others. */
  decode(bytes: Uint8Array): Promise<Float32Array>;
}

const SIDES = [64, 128, 256, 512, 1024, 2048];
const PICTURE = /^(\x89PNG|RIFF|\xff\xd8|II[*+]|MM.[*+])/s;
/** How many tiles of the coarsest zoom are tried, if the one in the middle is missing. */
const MOST_TRIES = 64;
const DEEPEST_PROBE = 18;

export function withTile<T>(
  bytes: Uint8Array,
  use: (raster: Raster) => Promise<T>,
  purpose: Purpose = {},
): Promise<T> {
  // Other formats would be offered to GDAL, which is no place for a stranger's bytes.
  if (!PICTURE.test(String.fromCharCode(...bytes.subarray(0, 4)))) {
    throw new InputError("the tile is not a PNG, WebP, JPEG or TIFF.");
  }
  const names = { name: "tile", gdalPath: "tile", sibling: () => Promise.resolve(null) };
  return withRasterIn(memorySource(bytes, names), purpose, (raster: Raster): Promise<T> => {
    const { width, height } = raster;
    if (width === height && SIDES.includes(width)) return use(raster);
    throw new InputError(
      `the tile is ${width} × ${height}, and not a square of 64, 128, … or 2048 pixels.`,
    );
  });
}

async function heightsOf(
  raster: Raster,
  code: ColourCode | null,
  options: MapOptions,
): Promise<Float32Array> {
  const reader = readerOf(raster, code, options), values = new Float32Array(raster.width ** 2);
  const onRun = (samples: Samples, start: number, count: number, col: number, row: number): void =>
    values.set(reader.read(samples, start, count).subarray(0, count), row * raster.width + col);
  await scan(raster, wholeArea(raster), onRun);
  return values;
}

/** Where to look for a tile: where one is known to be, else over `anchor` from the coarsest zoom. */
export function* candidates(store: TileStore, [east, south]: readonly number[]): Generator<Zxy> {
  const { sample, span, minZoom, maxZoom = DEEPEST_PROBE } = store;
  if (sample) return yield sample;
  for (let z = minZoom ?? 0; z <= maxZoom; z++) {
    const last = 2 ** z - 1, index = (share: number) => Math.min(Math.floor(share * 2 ** z), last);
    yield [z, index(east), index(south)];
    if (z !== minZoom || !span) continue;
    for (const { left, top } of squaresIn(cellsOf(span, 2 ** z), 1).take(MOST_TRIES)) {
      yield [z, left, top];
    }
  }
}

/** Null if no tile is found. `anchor` is a place, as shares of the world. */
export async function probe(
  store: TileStore,
  anchor: readonly number[],
  given: MapOptions,
): Promise<TileKind | null> {
  const { encoding = "auto" } = given;
  const options: MapOptions = {
    ...given,
    encoding: encoding === "auto" ? store.encoding ?? "auto" : encoding,
  };
  const checked = (bytes: Uint8Array): Promise<Uint8Array> =>
    withTile(new Uint8Array(bytes), (raster) => heightsOf(raster, null, {})).then(() => bytes);
  for (const zxy of candidates(store, anchor)) {
    const bytes = await store.read(zxy, checked);
    if (!bytes) continue;
    return await withTile(bytes, async (first: Raster): Promise<TileKind> => {
      const notes: string[] = [],
        code = await chooseCode(first, options, notes),
        side = first.width;
      if (!code && isColour(first) && options.encoding === "auto" && !options.channel) {
        throw new InputError(
          "the colours of these tiles fit no known code for heights. If they are heights, give " +
            "--encoding terrarium, terrain-rgb, gsi or gray.",
        );
      }
      const decode = (bytes: Uint8Array): Promise<Float32Array> =>
        withTile(bytes, (raster: Raster): Promise<Float32Array> => {
          if (raster.width === side && (!code || isColour(raster))) {
            return heightsOf(raster, code, options);
          }
          throw new InputError("the tile differs in size or kind from the others of its set.");
        });
      return {
        minZoom: store.minZoom ?? zxy[0],
        side,
        meaning: meaningOf(first, code),
        notes,
        decode,
      };
    });
  }
  return null;
}
