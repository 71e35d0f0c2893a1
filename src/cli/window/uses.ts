// What each of the files that were dropped together is for.

import { InputError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { type Raster, type Samples, wholeArea } from "../../formats/bytes/raster.ts";
import { scan } from "../../formats/bytes/scan.ts";
import { chooseCode } from "../../formats/values/encoding.ts";
import { withRaster } from "../../formats/open.ts";
import { isSidecar } from "../../formats/sidecars/names.ts";
import { type OverlayFile, readOverlay } from "../../library/layers/overlay_files.ts";
import { isVrt } from "../../sources/names.ts";
import type { Use } from "../../window/drop.ts";

export interface Sorted {
  readonly maps: string[];
  readonly drapes: string[];
  /** By path. */
  readonly overlays: Map<string, OverlayFile>;
}

const VECTOR = /\.(gpx|kml|kmz|(geo|topo)?json|shp|fgb|gml)$/i;
/** These hold features or heights. */
const EITHER = /\.(csv|tsv|txt|zip|gpkg)$/i;
/** A pixel whose channels differ by more than this isn't a grey that was compressed. */
const GREY_SPREAD = 6;
const SAMPLED_PIXELS = 1e6;

/** Whether it is in colours that stand for no heights. */
async function isPicture(raster: Raster): Promise<boolean> {
  if (raster.bands < 3 || raster.white === null) return false;
  const spread = GREY_SPREAD * raster.white / 255;
  let seen = 0, coloured = 0;
  await scan(raster, wholeArea(raster), (samples: Samples, at: number, count: number): boolean => {
    for (; count > 0; count--, at += raster.bands) {
      const red = samples[at], green = samples[at + 1], blue = samples[at + 2];
      if (red + green + blue > 0) seen++;
      if (Math.abs(red - green) > spread || Math.abs(green - blue) > spread) coloured++;
    }
    return seen < SAMPLED_PIXELS;
  });
  return coloured > seen / 10 && await chooseCode(raster, {}, []) === null;
}

async function featuresIn(path: string, use?: Use): Promise<OverlayFile | null> {
  if (VECTOR.test(path) || use === "overlay") return await readOverlay(path);
  if (use !== undefined || !EITHER.test(path)) return null;
  // A table of x, y and height is a map, so a table is only taken for features if it names some.
  const file = await readOverlay(path).catch((): null => null);
  return file?.features.some(({ name, shape }) => name !== "" || shape !== "point") ? file : null;
}

export async function sortFiles(paths: readonly string[], use?: Use): Promise<Sorted> {
  const sorted: Sorted = { maps: [], drapes: [], overlays: new Map() };
  const proper = paths.filter((path) => VECTOR.test(path) || !isSidecar(path))
    .filter((path) => !/\.(shx|sb[nx]|qix)$/i.test(path));
  for (const path of proper.length > 0 ? proper : paths) {
    if (isVrt(path) || /\.tilejson$/i.test(path)) {
      throw new InputError(
        `${printable(path)}: it names other files, so it can only be given on the command line.`,
      );
    }
    const features = await featuresIn(path, use);
    if (features) sorted.overlays.set(path, features);
    else {
      // Whatever is wrong with it is said when it is read as a map.
      const draped = use
        ? use === "drape"
        : await withRaster(path, {}, isPicture).catch(() => false);
      (draped ? sorted.drapes : sorted.maps).push(path);
    }
  }
  if (sorted.drapes.length > 1) throw new InputError("Only one picture can be draped at a time.");
  return sorted;
}
