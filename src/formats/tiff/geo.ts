import { excerpt } from "../../core/text.ts";
import { type Affine, fromCentres, US_FOOT } from "../../geo/georeference.ts";
import { type Metadata, type Raster, scalingOf } from "../bytes/raster.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import { metresIn } from "../sidecars/units.ts";
import type { Directory } from "./directory.ts";
import type { GeoKeyFacts } from "./geokeys.ts";

const NO_KEYS: GeoKeyFacts = { crs: null, tiedAtCentres: false, hasVerticalSystem: false };

function taggedAffine(directory: Directory, notes: string[]): Affine | undefined {
  const [dx, dy] = directory.list("ModelPixelScale"), ties = directory.list("ModelTiepoint");
  const matrix = directory.list("ModelTransformation");
  if (dx && dy && ties.length >= 6) {
    // GDAL too takes a negative scale for a writer's slip, and not for a south-up map.
    if (dy < 0) notes.push("Its negative y scale is taken as north up; --flip-y overrides.");
    const down = Math.abs(dy);
    return [ties[3] - ties[0] * dx, dx, 0, ties[4] + ties[1] * down, 0, -down];
  }
  if (matrix.length === 16) return [3, 0, 1, 7, 4, 5].map((n: number): number => matrix[n]);
  if (ties.length > 6) notes.push("Its control points are ignored; gdalwarp applies them.");
  return undefined;
}

/** A band's scale, offset or unit from GDAL's metadata. */
function bandItem(directory: Directory, band: number, role: string): string | undefined {
  const items = directory.text("GDAL_METADATA").matchAll(/<Item\b([^<>]*)>([^<]*)/g);
  return items.find(([, attributes]: string[]): boolean =>
    attributes.includes(`sample="${band}"`) && attributes.includes(`role="${role}"`)
  )?.[2].trim();
}

function readScaling(directory: Directory, keys: GeoKeyFacts, band: number): Raster["scaling"] {
  // With a vertical system, the pixel scale and the tie point have a third dimension.
  const zScale = keys.hasVerticalSystem && directory.list("ModelPixelScale")[2];
  const [, , tiedValue = 0, , , tiedHeight = 0] = directory.list("ModelTiepoint");
  const scale = Number(bandItem(directory, band, "scale") ?? (zScale || 1));
  const tiedOffset = zScale ? tiedHeight - tiedValue * zScale : 0;
  const offset = Number(bandItem(directory, band, "offset") ?? tiedOffset);
  return scalingOf(scale, offset);
}

function readHeightUnit(name: string, keys: GeoKeyFacts, notes: string[]): number | undefined {
  const keyed = keys.heightUnit && Math.abs(keys.heightUnit);
  // The EPSG tables round the survey foot.
  return metresIn(name, keyed ? [] : notes) ??
    (keyed && Math.abs(keyed - US_FOOT) < 1e-9 ? US_FOOT : keyed);
}

/** Reads the GeoTIFF and GDAL tags, for the band that holds the heights. */
export async function readMetadata(
  directory: Directory,
  band: number,
  notes: string[],
): Promise<Metadata> {
  const keys = directory.list("GeoKeyDirectory").length > 0
    ? await (await import("./geokeys.ts")).readGeoKeys(directory.geoKeys(), notes)
    : NO_KEYS;
  const voidText = directory.text("GDAL_NODATA").trim(), nodata = parseNumber(voidText);
  if (voidText && nodata === null) {
    notes.push(`Its no-data value, ${excerpt(voidText)}, is not a number; --nodata V gives one.`);
  }
  const affine = taggedAffine(directory, notes);
  return {
    affine: affine && keys.tiedAtCentres ? fromCentres(affine) : affine,
    crs: keys.crs ?? undefined,
    nodata: nodata ?? undefined,
    scaling: readScaling(directory, keys, band),
    metresPerValue: readHeightUnit(bandItem(directory, band, "unittype") ?? "", keys, notes),
    depths: (keys.heightUnit ?? 1) < 0 || undefined,
  };
}
