import { located } from "../core/errors.ts";
import type { Region } from "../core/grid.ts";
import { checkWholeBytes } from "./bytes/limits.ts";
import { type Block, type Raster, withAlpha } from "./bytes/raster.ts";
import { scan } from "./bytes/scan.ts";
import type { Source } from "./bytes/source.ts";
import { openTiff } from "./tiff/tiff.ts";

function blame(error: unknown): never {
  throw located(error, "its .msk file");
}

/** A bit for each cell of `area`, set where the mask has data. */
async function readBits(mask: Raster, area: Region): Promise<Uint8Array> {
  const size = Math.ceil(area.width * area.height / 8);
  checkWholeBytes(size);
  const bits = new Uint8Array(size);
  await scan(mask, area, (samples, start, count, col, row): void => {
    const first = (row - area.top) * area.width + col - area.left;
    for (let i = 0, cell = first; i < count; i++, cell++) {
      if (samples[start + i * mask.bands]) bits[Math.floor(cell / 8)] |= 1 << cell % 8;
    }
  }).catch(blame);
  return bits;
}

/** The raster with the cells that GDAL's .msk file hides as NaN, and clear. */
export async function withMask(raster: Raster, file: Source, notes: string[]): Promise<Raster> {
  const mask = await openTiff(file, {}, true).catch(blame);
  if (mask.width !== raster.width || mask.height !== raster.height) {
    notes.push("The .msk file is of another size, and is ignored.");
    return raster;
  }
  const bands = withAlpha(raster.bands), opaque = raster.white ?? 1;

  async function* blocks(area: Region): AsyncGenerator<Block> {
    const bits = await readBits(mask, area);
    for await (const { left, top, width, height, samples: stored } of raster.blocks(area)) {
      const from = Math.max(left, area.left), to = Math.min(left + width, area.left + area.width);
      const bottom = Math.min(top + height, area.top + area.height);
      for (let row = Math.max(top, area.top); row < bottom && from < to; row++) {
        const samples = new Float64Array((to - from) * bands);
        for (let col = from, at = 0; col < to; col++, at += bands) {
          const cell = (row - area.top) * area.width + col - area.left;
          if (bits[Math.floor(cell / 8)] >> cell % 8 & 1) {
            const start = ((row - top) * width + col - left) * raster.bands;
            samples[at + bands - 1] = opaque;
            for (let band = 0; band < raster.bands; band++) {
              samples[at + band] = stored[start + band];
            }
          } else samples.fill(NaN, at, at + bands - 1);
        }
        yield { left: from, top: row, width: to - from, height: 1, samples };
      }
    }
  }
  return { ...raster, bands, blocks, overviews: undefined };
}
