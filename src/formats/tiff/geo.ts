import { excerpt } from "../../core/text.ts";
import { unsupported } from "../bytes/errors.ts";
import type { GeoKeyFacts } from "./geokeys.ts";
import { FOOT, US_FOOT } from "../../geo/georeference.ts";
import type { Raster } from "../bytes/raster.ts";
import { unstatedCrs } from "../../geo/crs.ts";
import { sidecarCrs } from "../sidecars/prj.ts";
import { sidecarText } from "../sidecars/find.ts";
import { damaged, type Source, withExtension } from "../bytes/source.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import type { Directory } from "./directory.ts";

/** x = [0] + col·[1] + row·[2] and y = [3] + col·[4] + row·[5], from the corner of cell (0, 0). */
type Transform = readonly number[];

/** What a TIFF says of its place and its values. `metresPerValue` is only what it states. */
export type TiffMeaning = Pick<Raster, "geo" | "southUp" | "nodata" | "scaling" | "metresPerValue">;

const NO_KEYS: GeoKeyFacts = { crs: null, tiedAtCentres: false, hasVerticalSystem: false };

const UNITS: readonly [RegExp, number][] = [
  [/^(m|met(er|re)s?)$/i, 1],
  [/^(us[ _-]?(survey[ _])?(ft|f[oe]{2}t)|(ft|f[oe]{2}t)[ _-]?us)$/i, US_FOOT],
  [/^(international )?(ft|f[oe]{2}t)$/i, FOOT],
  [/^(km|kilomet(er|re)s?)$/i, 1000],
  [/^(dm|decimet(er|re)s?)$/i, 0.1],
  [/^(cm|centimet(er|re)s?)$/i, 0.01],
  [/^(mm|millimet(er|re)s?)$/i, 0.001],
  [/^fathoms?$/i, 6 * FOOT],
];

function fromCentres([x, dx, rx, y, ry, dy]: Transform): Transform {
  return [x - (dx + rx) / 2, dx, rx, y - (ry + dy) / 2, ry, dy];
}

function taggedTransform(directory: Directory, notes: string[]): Transform | null {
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
  return null;
}

async function worldFileTransform(source: Source, notes: string[]): Promise<Transform | null> {
  const text = await sidecarText(source, [withExtension(source.name, "tfw")]);
  if (text === null) return null;
  const numbers = text.trim().split(/\s+/).map((word: string): number => parseNumber(word) ?? NaN);
  const [dx, ry, rx, dy, x, y] = numbers;
  if (numbers.length === 6 && numbers.every(Number.isFinite)) {
    return fromCentres([x, dx, rx, y, ry, dy]);
  }
  notes.push("The .tfw file doesn't hold six numbers, and is ignored.");
  return null;
}

async function readPlace(
  source: Source,
  directory: Directory,
  keys: GeoKeyFacts,
  notes: string[],
): Promise<Pick<Raster, "geo" | "southUp">> {
  const tagged = taggedTransform(directory, notes);
  const transform = tagged && keys.tiedAtCentres
    ? fromCentres(tagged)
    : tagged ?? await worldFileTransform(source, notes);
  if (!transform) return {};
  const columns = directory.number("ImageWidth", 0), rows = directory.number("ImageLength", 0);
  const [west, cellWidth, rx, y, ry, dy] = transform, cellHeight = Math.abs(dy);
  if (!transform.every((term: number): boolean => Math.abs(term) < 1e15)) {
    throw damaged("its coordinates are not numbers");
  }
  // A turn that moves the far corner by under a tenth of a cell is rounding.
  if (Math.abs(rx) * rows > Math.abs(cellWidth) / 10 || Math.abs(ry) * columns > cellHeight / 10) {
    throw unsupported(source, "a rotated or sheared grid", "gdalwarp -r bilinear -dstalpha");
  }
  if (cellWidth < 0) throw unsupported(source, "a grid that runs from east to west", "gdalwarp");
  if (cellWidth < 1e-15 || cellHeight < 1e-15) throw damaged("its cells have no size");
  const north = dy > 0 ? y + rows * dy : y;
  const extent = { west, north, cellWidth, cellHeight, columns, rows };
  const crs = keys.crs ?? await sidecarCrs(source, notes) ?? unstatedCrs(extent, notes);
  if (dy > 0) notes.push("Stored south up, and turned so that row 0 is north.");
  return { geo: { ...extent, crs }, southUp: dy > 0 };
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
  if (!(Math.abs(scale) < 1e15 && Math.abs(offset) < 1e15)) {
    throw damaged("its scale or offset is not a number");
  }
  return scale === 1 && offset === 0 ? undefined : { scale, offset };
}

function readHeightUnit(name: string, keys: GeoKeyFacts, notes: string[]): number | undefined {
  const named = UNITS.find(([pattern]: [RegExp, number]): boolean => pattern.test(name))?.[1];
  const { heightUnit } = keys;
  if (name && !named && !heightUnit) {
    notes.push(`The unit ${excerpt(name)} is unknown; --exaggerate K rescales the heights.`);
  }
  if (heightUnit && heightUnit < 0) {
    notes.push(
      "Its system counts depths, shown here as heights; gdal_edit.py -scale -1 turns them.",
    );
  }
  // The EPSG tables round the survey foot.
  const keyed = heightUnit && Math.abs(heightUnit);
  return named ?? (keyed && Math.abs(keyed - US_FOOT) < 1e-9 ? US_FOOT : keyed);
}

/** Reads the GeoTIFF and GDAL tags, for the band that holds the heights. */
export async function readMeaning(
  source: Source,
  directory: Directory,
  band: number,
  notes: string[],
): Promise<TiffMeaning> {
  const keys = directory.list("GeoKeyDirectory").length > 0
    ? await (await import("./geokeys.ts")).readGeoKeys(directory.geoKeys(), notes)
    : NO_KEYS;
  const voidText = directory.text("GDAL_NODATA").trim(), nodata = parseNumber(voidText);
  if (voidText && nodata === null) throw damaged(`its no-data value is ${excerpt(voidText)}`);
  return {
    ...await readPlace(source, directory, keys, notes),
    nodata: nodata ?? undefined,
    scaling: readScaling(directory, keys, band),
    metresPerValue: readHeightUnit(bandItem(directory, band, "unittype") ?? "", keys, notes),
  };
}
