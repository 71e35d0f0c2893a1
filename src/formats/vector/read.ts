// Reads a vector file of any format, which is told from its contents where it can be.
import { InputError } from "../../core/errors.ts";
import { boxOf, type Feature } from "../../core/features.ts";
import { excerpt } from "../../core/text.ts";
import { crsOfText } from "../../geo/crs.ts";
import type { Coordinates } from "../../geo/features.ts";
import { openTransform, type Transform } from "../../geo/transform.ts";
import { head, latin, type Source } from "../bytes/source.ts";
import { decodeText } from "../bytes/text.ts";
import { featuresOf, type GeoJson, parseJson } from "./geojson.ts";

export interface VectorFile extends Coordinates {
  /** What was guessed or left out. Each is to follow the file's name. */
  readonly notes: readonly string[];
}

const MOST_BYTES = 200_000_000;
const TABLE_NAME = /\.(csv|tsv|tab|txt)$/i;
const WATER_NAME = /(?<![a-z])(lakes|rivers|streams|waterways|water)(?![a-z])(?!.*\.gpx$)/i;

function checkBytes(size: number): void {
  if (size <= MOST_BYTES) return;
  throw new InputError(
    `it is too large: the limit is ${MOST_BYTES / 1e6} MB. Cut it down with ogr2ogr -spat.`,
  );
}

function textOf(source: Source, notes: string[]): string {
  checkBytes(source.size);
  const declared = /^\s*<\?xml[^>]*encoding=["']((?:iso|windows|latin)[\w-]+)/i;
  const text = decodeText(
    source.read(0, source.size),
    declared.exec(latin(head(source, 200)))?.[1],
  );
  if (text.includes("\ufffd")) {
    notes.push("some of its letters can't be read. Save it as UTF-8.");
  }
  return text;
}

/** A KMZ's document is doc.kml or else its first KML file. Any other zip is GDAL's to read. */
async function readZip(source: Source, notes: string[]): Promise<GeoJson> {
  const members = await (await import("../archive/zip.ts")).listZip(source);
  const member = [/^doc\.kml$/i, /^[^/]*\.kml$/i, /\.(kml|gpx|geojson|shp|gpkg|csv)$/i]
    .map((name) => members.find(({ path }) => name.test(path))).find(Boolean);
  if (!member) return await (await import("./ogr.ts")).readThroughOgr(source, notes);
  const rivals = members.filter(({ path }) => path.slice(-4) === member.path.slice(-4)).length - 1;
  if (rivals > 0) notes.push(`${excerpt(member.path)} is read, and not the ${rivals} beside it.`);
  checkBytes(member.size);
  return await readUnpacked(await member.open(), notes);
}

async function readUnpacked(source: Source, notes: string[]): Promise<GeoJson> {
  const start = decodeText(head(source, 4096)).trimStart();
  if (start === "") return { type: "FeatureCollection", features: [] };
  // deno-lint-ignore no-control-regex -- RFC 8142 starts each record with this character
  if (/^(\x1e|\{|\[\s*[{\]])/.test(start)) {
    const json = parseJson(textOf(source, notes));
    if (json.type !== "Topology") return json;
  } else if (start.startsWith("<")) {
    const json = (await import("./gpx_kml.ts")).readGpxOrKml(textOf(source, notes).trim(), notes);
    if (json) return json;
  } else if (/\.(gpx|kml|kmz|(geo)?json)$/i.test(source.name)) {
    throw new InputError(`it isn't what its name says: it starts ${excerpt(start)}.`);
  } else if (
    TABLE_NAME.test(source.name) && !start.startsWith("!table") || /\blat/i.test(start) &&
      !start.includes("\0")
  ) {
    return (await import("./csv.ts")).readCsv(textOf(source, notes), notes);
  }
  return await (await import("./ogr.ts")).readThroughOgr(source, notes);
}

/** The system that GeoJSON of before 2016 may name; null for longitude and latitude. */
async function transformOf({ crs }: GeoJson): Promise<Transform | null> {
  const name = String(crs?.properties?.name ?? "CRS84"), code = /EPSG.*?(\d+)$/i.exec(name)?.[1];
  if (name.endsWith("CRS84") || code === "4326") return null;
  const known = code && await crsOfText(`EPSG:${code}`),
    transform = known && await openTransform(known);
  if (transform) return transform;
  throw new InputError(
    `its system ${excerpt(name.replace(/^urn:ogc:def:crs:/, ""))} is unknown. ` +
      "Convert it with ogr2ogr -t_srs EPSG:4326.",
  );
}

function inDegrees(feature: Feature, transform: Transform): Feature {
  const parts = feature.parts.map((run) => {
    const degrees: number[] = [];
    for (let at = 0; at < run.length; at += 2) {
      const place = transform.inverse([run[at], run[at + 1]]);
      if (!place) throw new InputError(`${run[at]}, ${run[at + 1]} is no place in its own system.`);
      degrees.push(...place);
    }
    return degrees;
  });
  return { ...feature, parts };
}

/** Coordinates that are far too large for degrees are projected; other impossible ones are refused. */
function systemOf(features: readonly Feature[]): Coordinates["system"] {
  const reach = ({ parts }: Pick<Feature, "parts">): [number, number] => {
    const [west, south, east, north] = boxOf(parts);
    return [Math.max(-west, east), Math.max(-south, north)];
  };
  const odd = features.filter((feature) => reach(feature)[0] > 360 || reach(feature)[1] > 90);
  if (odd.length === 0) return "geo";
  const isFar = (run: readonly number[]): boolean =>
    Math.max(Math.abs(run[0]), Math.abs(run[1])) > 360;
  if (features.filter(({ parts }) => isFar(parts[0])).length > features.length / 2) return "xy";
  const [x, y] = reach(odd[0]), which = odd[0].name ? excerpt(odd[0].name) : "a feature";
  throw new InputError(
    x <= 90 && y <= 180 && odd.length > features.length / 2
      ? `${which} has a latitude of ${y}°, so latitude and longitude seem to be swapped.`
      : `${which} has a ${x > 360 ? `longitude of ${x}` : `latitude of ${y}`}°, which is no place.`,
  );
}

/** Rejects with an `InputError` that gives the cause, for the caller to put the name before. */
export async function readVector(packed: Source): Promise<VectorFile> {
  const notes: string[] = [], signature = latin(head(packed, 4));
  const source = signature.startsWith("\x1f\x8b")
    ? await (await import("../archive/gzip.ts")).gunzip(packed)
    : packed;
  try {
    const json = await (signature === "PK\x03\x04" ? readZip : readUnpacked)(source, notes);
    const given = featuresOf(json, WATER_NAME.test(source.name)),
      transform = await transformOf(json);
    const features = transform ? given.map((feature) => inDegrees(feature, transform)) : given;
    return { features, system: systemOf(features), notes };
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`it can't be read: ${error.message}.`);
    throw error;
  }
}
