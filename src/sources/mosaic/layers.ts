// A mosaic is a stack of layers, each a set of pieces on one grid. A layer is put together first
// and resampled after, so its pieces meet without a seam.
import type { Region } from "../../core/grid.ts";
import type { Pair } from "../../geo/transform.ts";
import { overlap, regionAt, squaresIn, voids } from "../../terrain/pyramid/regions.ts";
import { interpolate, regionAround } from "../resample.ts";
import type { Cells, Sheet } from "./cells.ts";

/** A sheet in a layer's cells. */
export interface PlacedSheet extends Sheet {
  /** Where its cell (0, 0) lies. */
  readonly origin: Pair;
  /** The cells that it fills. */
  readonly covers: Region;
}

export interface Layer {
  /** The later lies on top. */
  readonly sheets: readonly PlacedSheet[];
  /** The mosaic's cells that each sheet may reach. */
  readonly reaches: readonly Region[];
  /** How many of the mosaic's cells span one of its own. */
  readonly coarseness: number;
  /**
   * From the mosaic's cells to its own, both measured from the outer corner; null outside its
   * projection. It is absent where the two are the same.
   */
  readonly locate?: (col: number, row: number) => Pair | null;
}

/** Positions are found exactly at samples this far apart, and interpolated between. */
const LATTICE = 16;

/** Copies the samples that have data. */
function paint(source: Float32Array, from: Region, target: Float32Array, to: Region): void {
  for (let j = 0, at = 0; j < from.height; j++) {
    let into = (from.top - to.top + j) * to.width + from.left - to.left;
    for (let i = 0; i < from.width; i++, at++, into++) {
      if (!Number.isNaN(source[at])) target[into] = source[at];
    }
  }
}

async function paintSheets(
  cells: Cells,
  layer: Layer,
  region: Region,
  target: Float32Array,
  signal?: AbortSignal,
): Promise<void> {
  for (const sheet of layer.sheets) {
    const part = overlap(sheet.covers, region), [x, y] = sheet.origin;
    if (!part) continue;
    const own = { ...part, left: part.left - x, top: part.top - y };
    paint(await cells.read(sheet, own, signal), part, target, region);
  }
}

/** A layer's heights at the samples of one square of a level, whose corner is on the lattice. */
async function resample(
  cells: Cells,
  layer: Layer,
  level: number,
  square: Region,
  signal?: AbortSignal,
): Promise<Float32Array> {
  const { locate = (col: number, row: number): Pair => [col, row] } = layer;
  const size = 2 ** level, side = square.width, across = side / LATTICE + 1, values = voids(square);
  const nodes = Array.from({ length: across * across }, (_, n: number): Pair => {
    const i = square.left + n % across * LATTICE, j = square.top + Math.floor(n / across) * LATTICE;
    const [x, y] = locate((i + 0.5) * size, (j + 0.5) * size) ?? [NaN, NaN];
    return [x - 0.5, y - 0.5];
  });
  const known = nodes.filter(([x]: Pair): boolean => !Number.isNaN(x));
  const xs = known.map(([x]: Pair): number => x), ys = known.map(([, y]: Pair): number => y);
  const needed = regionAround(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  // Where a projection tears, neighbouring samples lie a world apart.
  if (!(known.length > 0 && needed.width * needed.height < 4096 ** 2)) return values;
  const own = voids(needed);
  await paintSheets(cells, layer, needed, own, signal);
  // An overview's last sample also stands for the part of a sample that overhangs it.
  const [first] = layer.sheets, clamped = first.overview !== undefined;
  const lastX = clamped ? first.covers.width - 1 : Infinity;
  const lastY = clamped ? first.covers.height - 1 : Infinity;
  for (let j = 0, at = 0; j < side; j++) {
    const south = j % LATTICE / LATTICE;
    for (let node = Math.floor(j / LATTICE) * across, n = 1; n < across; n++, node++) {
      const along = (from: number, axis: number): number =>
        nodes[from][axis] + (nodes[from + across][axis] - nodes[from][axis]) * south;
      const x = along(node, 0), dx = (along(node + 1, 0) - x) / LATTICE;
      const y = along(node, 1), dy = (along(node + 1, 1) - y) / LATTICE;
      for (let i = 0; i < LATTICE; i++) {
        values[at++] = interpolate(
          own,
          needed,
          Math.min(x + i * dx, lastX),
          Math.min(y + i * dy, lastY),
        );
      }
    }
  }
  return values;
}

/** The layers that may have data in a region of one level. */
export function layersIn(layers: readonly Layer[], level: number, region: Region): Layer[] {
  const touches = (reach: Region): boolean => overlap(regionAt(level, reach), region) !== null;
  return layers.filter(({ reaches }: Layer): boolean => reaches.some(touches));
}

/** A tile's worth of one level, with each layer laid over those before it. */
export async function compose(
  cells: Cells,
  layers: readonly Layer[],
  level: number,
  region: Region,
  signal?: AbortSignal,
): Promise<Float32Array> {
  const values = voids(region);
  for (const layer of layersIn(layers, level, region)) {
    if (level === 0 && !layer.locate) {
      await paintSheets(cells, layer, region, values, signal);
      continue;
    }
    // A much finer layer is taken in small squares, each of which needs many of its cells.
    const side = layer.coarseness < 2 ** level / 4 ? LATTICE : region.width;
    for (const square of squaresIn(region, side)) {
      paint(await resample(cells, layer, level, square, signal), square, values, region);
    }
  }
  return values;
}
