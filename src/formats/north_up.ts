// Resamples a grid that is rotated, sheared or mirrored, since everything else takes north as up.
import type { Region } from "../core/grid.ts";
import type { Affine, Georeference } from "../geo/georeference.ts";
import { groundAt } from "../geo/ground_size.ts";
import type { MapExtent } from "../geo/plausible.ts";
import { length } from "../math/scalar.ts";
import { checkSize, checkWholeBytes, STREAMED_SIDE } from "./bytes/limits.ts";
import { type Block, type Raster, wholeArea, withAlpha } from "./bytes/raster.ts";
import { scan } from "./bytes/scan.ts";
import { ValueReader } from "./values/values.ts";

/** The north-up grid that holds the turned one, in cells of about the same size. */
export function enclosingExtent(
  [x, dx, rx, y, ry, dy]: Affine,
  { width, height }: Raster,
): MapExtent {
  const xs = [x, x + width * dx, x + height * rx, x + width * dx + height * rx];
  const ys = [y, y + width * ry, y + height * dy, y + width * ry + height * dy];
  const west = Math.min(...xs), north = Math.max(...ys);
  const sides = [length(dx, ry), length(rx, dy)];
  const [cellWidth, cellHeight] = Math.abs(dx) >= Math.abs(ry) ? sides : sides.reverse();
  const columns = Math.ceil((Math.max(...xs) - west) / cellWidth - 1e-6);
  const rows = Math.ceil((north - Math.min(...ys)) / cellHeight - 1e-6);
  checkSize(columns, rows, STREAMED_SIDE);
  checkWholeBytes(columns * rows);
  return { west, north, cellWidth, cellHeight, columns, rows };
}

/** Every stored sample, with an alpha band. In an elevation file, voids are NaN. */
async function readCells(raster: Raster, nodata: number | undefined): Promise<Float32Array> {
  const bands = withAlpha(raster.bands);
  const cells = new Float32Array(raster.width * raster.height * bands).fill(raster.white ?? 1);
  const reader = raster.white === null &&
    new ValueReader({ ...raster, scaling: undefined }, 0, nodata);
  await scan(raster, wholeArea(raster), (samples, start, count, col, row): void => {
    const values = reader && reader.read(samples, start, count);
    for (let i = 0, to = (row * raster.width + col) * bands; i < count; i++, to += bands) {
      for (let band = 0; band < raster.bands; band++) cells[to + band] = samples[start++];
      if (values && Number.isNaN(values[i])) {
        cells.fill(NaN, to, to + bands - 1)[to + bands - 1] = 0;
      }
    }
  });
  return cells;
}

/** The raster on `geo`'s grid. Heights are interpolated; colours, which may be codes, are not. */
export async function turnNorthUp(
  raster: Raster,
  [x0, dx, rx, y0, ry, dy]: Affine,
  geo: Georeference,
  nodata: number | undefined,
  notes: string[],
): Promise<Raster & { geo: Georeference }> {
  const { width, height } = raster,
    bands = withAlpha(raster.bands),
    determinant = dx * dy - rx * ry;
  checkWholeBytes(width * height * bands * 4);
  let reading: Promise<Float32Array> | undefined;

  /** The height between the four nearest cells; NaN if one of them is a void. */
  function interpolate(cells: Float32Array, across: number, down: number): number {
    const u = Math.max(across - 0.5, 0), v = Math.max(down - 0.5, 0);
    const col = Math.floor(u), row = Math.floor(v), at = (row * width + col) * bands;
    const right = col + 1 < width ? bands : 0, below = row + 1 < height ? width * bands : 0;
    const along = (from: number): number =>
      cells[from] + (cells[from + right] - cells[from]) * (u - col);
    return along(at) + (along(at + below) - along(at)) * (v - row);
  }

  async function* blocks(area: Region): AsyncGenerator<Block> {
    const cells = await (reading ??= readCells(raster, nodata));
    const samples = new Float32Array(area.width * bands);
    for (let top = area.top; top < area.top + area.height; top++) {
      const y = geo.north - (top + 0.5) * geo.cellHeight - y0;
      for (let i = 0, to = 0; i < area.width; i++, to += bands) {
        const x = geo.west + (area.left + i + 0.5) * geo.cellWidth - x0;
        const across = (x * dy - y * rx) / determinant, down = (y * dx - x * ry) / determinant;
        if (!(across >= 0 && across < width && down >= 0 && down < height)) {
          samples.fill(NaN, to, to + bands - 1)[to + bands - 1] = 0;
          continue;
        }
        const from = (Math.floor(down) * width + Math.floor(across)) * bands;
        for (let band = 0; band < bands; band++) samples[to + band] = cells[from + band];
        const smooth = raster.white === null && bands === 2
          ? interpolate(cells, across, down)
          : NaN;
        if (!Number.isNaN(smooth)) samples[to] = smooth;
      }
      yield { left: area.left, top, width: area.width, height: 1, samples };
    }
  }

  const [east, south] = (await groundAt(geo, geo.columns / 2, geo.rows / 2)).cellSize;
  const onGround = (x: number, y: number): number =>
    length(x * east / geo.cellWidth, y * south / geo.cellHeight);
  notes.push(
    `Its rows don't run east, so it is resampled to ${geo.columns} × ${geo.rows} cells with ` +
      "north up. Columns and rows count those.",
  );
  return {
    ...raster,
    width: geo.columns,
    height: geo.rows,
    bands,
    geo,
    blocks,
    unturned: { raster, cellSize: [onGround(dx, ry), onGround(rx, dy)] },
    tiled: false,
    overviews: undefined,
  };
}
