// A drape from a set of web tiles. Each chunk of ground gets a small picture of its own, cut from
// the zoom that suits it.
import { InputError } from "../../core/errors.ts";
import type { CellArea, Image, Region } from "../../core/grid.ts";
import type { PlacedPicture } from "../../core/layers.ts";
import { readPicture } from "../../formats/picture.ts";
import type { Pair } from "../../geo/transform.ts";
import { clamp } from "../../math/scalar.ts";
import { areaOf, overlaps, strideOf } from "../../terrain/chunks/layout.ts";
import { overlap, squaresIn } from "../../terrain/pyramid/regions.ts";
import { SharedLoads } from "../../terrain/pyramid/shared_loads.ts";
import type { ImageryKey } from "../../terrain/pyramid/tiles.ts";
import { candidates, withTile } from "../tile_set/probe.ts";
import { cellsOf, type TileStore, type Zxy } from "../tile_set/store.ts";
import { worldGeo } from "../tile_set/tile_set.ts";
import { halved, premultiplied } from "./levels.ts";
import { type DrapedMap, missed, type OpenedDrape } from "./picture.ts";
import {
  areaAround,
  densityOf,
  footprintOf,
  latticeOf,
  openPlacing,
  pixelsOver,
  type Placing,
} from "./placing.ts";

/** Pixels across the world at the finest zoom that is asked of a set which doesn't tell its own. */
const USUAL_SIDE = 2 ** 27;
const DECODED_BYTES = 64 << 20;
/** A chunk's picture is reduced from at most this many tiles of the coarsest zoom. */
const MOST_TILES = 256;
/** In texels. */
const MARGIN = 3;

/** A tile, and the zoom that it really has. */
interface Found {
  readonly image: Image;
  readonly zoom: number;
}

function decode(bytes: Uint8Array): Promise<Image> {
  return withTile(bytes, (raster) => readPicture(raster, raster.width), "picture");
}

class Imagery {
  readonly #store: TileStore;
  readonly #placing: Placing;
  readonly #covered: CellArea;
  readonly #side: number;
  readonly #zooms: Pair;
  readonly #decoded = new SharedLoads<Image | null>(
    DECODED_BYTES,
    (tile) => tile?.data.length ?? 0,
  );

  /** `placing` leads to the pixels of the finest zoom, whose tiles have `side` each way. */
  constructor(store: TileStore, placing: Placing, covered: CellArea, side: number, zooms: Pair) {
    this.#store = store;
    this.#placing = placing;
    this.#covered = covered;
    this.#side = side;
    this.#zooms = zooms;
  }

  /** The tile, or else its nearest ancestor. */
  async #find([zoom, x, y]: Zxy, signal?: AbortSignal): Promise<Found | null> {
    const load = async (stop: AbortSignal): Promise<Image | null> => {
      const image = await this.#store.read([zoom, x, y], decode, stop);
      return image && premultiplied(image, false);
    };
    const image = await this.#decoded.get(`${zoom}/${x}/${y}`, load, signal);
    if (image) return { image, zoom };
    return zoom > this.#zooms[0] ? await this.#find([zoom - 1, x >> 1, y >> 1], signal) : null;
  }

  /** A region of the pixels of a zoom, and the finest zoom that any of them came from. */
  async #cut(zoom: number, region: Region, signal?: AbortSignal): Promise<Found> {
    const { width, height } = region, pixels = new Int32Array(width * height);
    const stored = Math.max(zoom, this.#zooms[0]), gain = 2 ** (stored - zoom);
    const side = this.#side / gain, { span = [0, 0, 1, 1] } = this.#store;
    const wanted = overlap(region, cellsOf(span, this.#side * 2 ** zoom));
    const squares = wanted ? [...squaresIn(wanted, side).take(MOST_TILES + 1)] : [];
    let finest = -1;
    await Promise.all((squares.length > MOST_TILES ? [] : squares).map(async (square) => {
      const found = await this.#find([stored, square.left / side, square.top / side], signal);
      if (!found) return;
      finest = Math.max(finest, found.zoom);
      // The tile spans this many of the region's pixels.
      const across = this.#side * 2 ** (zoom - found.zoom);
      let { image } = found;
      while (image.width >= 2 * across && image.width > 1) image = halved(image, false);
      const from = new Int32Array(image.data.buffer),
        { left, top, ...size } = overlap(square, region)!;
      const index = (pixel: number): number => (pixel + 0.5) % across * image.width / across | 0;
      for (let y = Math.floor(top); y < top + size.height; y++) {
        for (let x = Math.floor(left); x < left + size.width; x++) {
          pixels[(y - region.top) * width + x - region.left] =
            from[index(y) * image.width + index(x)];
        }
      }
    }));
    return { image: { width, height, data: new Uint8Array(pixels.buffer) }, zoom: finest };
  }

  async read(key: ImageryKey, signal?: AbortSignal): Promise<PlacedPicture | null> {
    // A chunk's texels run a little beyond its own cells.
    const stride = strideOf(key.level), own = areaOf(key), more = MARGIN * stride;
    const shift = strideOf(key.level + key.enlarged) / 2 - 0.5;
    const area = {
      west: own.west + shift - more,
      east: own.east + shift + more,
      north: own.north + shift - more,
      south: own.south + shift + more,
    };
    if (!overlaps(area, this.#covered)) return null;
    const points = pixelsOver(this.#placing, area), [, maxZoom] = this.#zooms;
    const { west, east, north, south } = areaAround(points.flat());
    // Each texel gets about one pixel, or up to half as many again.
    const perTexel = Math.max(east - west, south - north) * stride / (area.east - area.west);
    if (!(perTexel > 0)) return null;
    for (let zoom = maxZoom - clamp(32 - Math.clz32(perTexel / 1.5), 0, maxZoom);;) {
      const scale = 2 ** (zoom - maxZoom);
      const [left, top] = [west, north].map((edge: number): number => Math.floor(edge * scale) - 1);
      const [width, height] = [east * scale - left, south * scale - top].map((n) =>
        Math.ceil(n) + 1
      );
      const { image, zoom: found } = await this.#cut(zoom, { left, top, width, height }, signal);
      if (found < 0) return null;
      // A coarser tile is enlarged smoothly by the bake, where here it would come out in blocks.
      if (found < zoom) {
        zoom = found;
        continue;
      }
      const lattice = latticeOf(area, points, [left / scale, top / scale], [scale, scale]);
      return { levels: [image], lattice };
    }
  }
}

/** Throws an `InputError` if the set has nothing over the map. */
export async function drapeOfTileSet(store: TileStore, map: DrapedMap): Promise<OpenedDrape> {
  if (map.geo === null) {
    throw new InputError("a tile set can't be draped on a map that doesn't say where it lies.");
  }
  const { span = [0, 0, 1, 1], credit } = store, shares = await openPlacing(map.geo, worldGeo(1));
  if (shares.assumed) {
    throw new InputError("the map's system is unknown, so a tile set can't be placed on it.");
  }
  const [west, north, east, south] = span;
  const area = footprintOf(shares, { west, east, north, south }, map.area);
  if (area === null) throw await missed(map, worldGeo(1), { west, east, north, south });
  const { whole } = map, middle = [whole.west + whole.east, whole.north + whole.south];
  for (const zxy of candidates(store, shares.toPixel(middle[0] / 2, middle[1] / 2)!)) {
    const first = await store.read(zxy, decode);
    if (!first) continue;
    const minZoom = store.minZoom ?? zxy[0], side = first.width;
    const maxZoom = Math.max(minZoom, store.maxZoom ?? Math.log2(USUAL_SIDE / side));
    const placing = await openPlacing(map.geo, worldGeo(side * 2 ** maxZoom));
    const imagery = new Imagery(store, placing, area, side, [minZoom, maxZoom]);
    const notes = credit ? [`Imagery: ${credit}`] : [];
    if (minZoom > 8) {
      notes.push(`The drape has no zoom below ${minZoom}, so it may not show from afar.`);
    }
    return {
      drape: { picture: null, area, density: densityOf(placing, area), solid: false },
      notes,
      imagery: imagery.read.bind(imagery),
    };
  }
  throw new InputError(
    "there is no tile at any zoom over the middle of the map. Check the template.",
  );
}
