// Turns what a file and its sidecars state into what a raster means: its place, unit and voids.
import { type Affine, type Crs, type Georeference, resized } from "../geo/georeference.ts";
import { assumedHeightUnit, checkedCrs, type MapExtent, unstatedCrs } from "../geo/plausible.ts";
import type { Raster, StoredRaster } from "./bytes/raster.ts";
import { damaged, type Source } from "./bytes/source.ts";
import { firstStated, type Sidecars } from "./sidecars/sidecars.ts";
import { scanRange, ValueReader } from "./values/values.ts";

/** Larger terms than this are damage, and would overflow what is computed from them. */
const LARGEST_TERM = 1e15;

/** The span of a raster's values; null if they have no unit. */
async function reliefOf(raster: Raster, nodata: number | undefined): Promise<number | null> {
  if (raster.white !== null) return null;
  const [low, high] = await scanRange(raster, [new ValueReader(raster, 0, nodata)]);
  return high >= low ? high - low : null;
}

/** Whether rows run east. A turn that moves the far corner by under a tenth of a cell is rounding. */
function isAligned([, dx, rx, , ry, dy]: Affine, { width, height }: Raster): boolean {
  return dx > 0 && Math.abs(rx) * height <= dx / 10 && Math.abs(ry) * width <= Math.abs(dy) / 10;
}

function alignedExtent([west, dx, , y, , dy]: Affine, { width, height }: Raster): MapExtent {
  const north = dy > 0 ? y + height * dy : y;
  return { west, north, cellWidth: dx, cellHeight: Math.abs(dy), columns: width, rows: height };
}

/** The raster with its place, and with north up. */
async function locate(
  raster: Raster,
  affine: Affine,
  stated: Crs | undefined,
  nodata: number | undefined,
  notes: string[],
): Promise<Raster & { geo: Georeference }> {
  const [, dx, rx, , ry, dy] = affine;
  if (!affine.every((term: number): boolean => Math.abs(term) < LARGEST_TERM)) {
    throw damaged("its coordinates are not numbers");
  }
  if (!(Math.abs(dx * dy - rx * ry) > 1e-24)) throw damaged("its cells have no size");
  const turning = isAligned(affine, raster) ? null : await import("./north_up.ts");
  const extent = (turning?.enclosingExtent ?? alignedExtent)(affine, raster);
  const crs = stated
    ? checkedCrs(extent, stated, notes)
    : await unstatedCrs(extent, () => reliefOf(raster, nodata), notes);
  const geo = { ...extent, crs };
  if (turning) return await turning.turnNorthUp(raster, affine, geo, nodata, notes);
  if (dy > 0) notes.push("Stored south up, and turned so that row 0 is north.");
  return { ...raster, geo, southUp: dy > 0 };
}

/** The overviews, with the meaning of the raster that they reduce. */
async function describeOverviews(full: Raster): Promise<Raster[]> {
  const { geo } = full;
  return (await full.overviews!()).map(({ width, height, tiled, blocks }: Raster): Raster => {
    const reduced = geo && resized(geo, width, height);
    return { ...full, width, height, tiled, blocks, geo: reduced, overviews: undefined };
  });
}

/** `nodata` is the value that the user names. Guesses are added to `notes`. */
export async function describe(
  source: Source,
  { affine: ownAffine, crs: ownCrs, ...stored }: StoredRaster,
  { aux, world }: Sidecars,
  { asPicture, nodata }: { asPicture: boolean; nodata?: number },
  notes: string[],
): Promise<Raster> {
  const { affine, crs: statedCrs, ...facts } = firstStated(
    { ...stored, affine: ownAffine, crs: ownCrs },
    { affine: world },
    aux,
  );
  const { scale = 1, offset = 0 } = facts.scaling ?? {};
  if (!(Math.abs(scale) < LARGEST_TERM && Math.abs(offset) < LARGEST_TERM)) {
    throw damaged("its scale or offset is not a number");
  }
  let raster: Raster = { ...stored, ...facts, notes };
  // As in GDAL, a deep picture with a place, or any with a unit, holds heights and not greys.
  const { white } = raster;
  if (!asPicture && white && (facts.scaling || facts.metresPerValue || (affine && white > 255))) {
    raster = { ...raster, white: null, fullScale: facts.scaling ? undefined : white };
  }
  const mask = await source.sibling(`${source.name}.msk`);
  if (mask) raster = await (await import("./mask.ts")).withMask(raster, mask, notes);
  if (affine) {
    const crs = statedCrs ?? await (await import("./sidecars/prj.ts")).readPrj(source, notes);
    const located = await locate(raster, affine, crs, nodata, notes);
    const { heightUnit } = located.geo.crs;
    raster = raster.white !== null ? located : {
      ...located,
      metresPerValue: raster.metresPerValue ??
        (heightUnit ? Math.abs(heightUnit) : assumedHeightUnit(located.geo.crs, notes)),
      depths: raster.depths || (heightUnit ?? 1) < 0 || undefined,
    };
  }
  const full = raster;
  return full.overviews ? { ...full, overviews: () => describeOverviews(full) } : full;
}
