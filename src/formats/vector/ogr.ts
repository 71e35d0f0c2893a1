// Has the user's own ogr2ogr turn a file of another format into GeoJSON.
import { InputError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { mayRun, runProgram } from "../../platform/programs/programs.ts";
import type { Source } from "../bytes/source.ts";
import { localPath, OFFLINE } from "../gdal.ts";
import { type GeoJson, parseJson } from "./geojson.ts";

/** The drivers that may open a file. None is for a service, or for a list of other sources. */
const DRIVERS = new Set(
  `ESRI Shapefile,GPKG,SQLite,FlatGeobuf,MapInfo File,OpenFileGDB,GML,TopoJSON,DXF,DGN,OSM,S57,\
GeoRSS,JML,OGR_GMT,SXF,Parquet,XLSX,ODS,GeoJSON,GeoJSONSeq`.split(","),
);

/** A GML file names a schema, and may link to other documents; an SQLite file may too. */
const NO_LINKS = {
  GML_DOWNLOAD_WFS_SCHEMA: "NO",
  GML_DOWNLOAD_SCHEMA: "NO",
  GML_SKIP_RESOLVE_ELEMS: "ALL",
  OGR_SQLITE_STATIC_VIRTUAL_OGR: "NO",
};

/** Older versions have no flag that picks the drivers, so all the others are switched off. */
async function environment(): Promise<Record<string, string>> {
  const listing = await runProgram("ogr2ogr", { args: ["--formats"] });
  if (listing === null) {
    const way = mayRun("ogr2ogr")
      ? "isn't on the PATH: install GDAL (apt install gdal-bin, brew install gdal)"
      : "may not be run: add --allow-env --allow-run=ogr2ogr";
    throw new InputError(
      `it isn't GPX, GeoJSON, KML, KMZ or CSV.\nOther formats need ogr2ogr, which ${way}.`,
    );
  }
  const others = Array.from(listing.stdout.matchAll(/^ +(.+?) -[a-z, ]+- /gm), ([, name]) => name)
    .filter((name) => !DRIVERS.has(name));
  return { ...OFFLINE, ...NO_LINKS, OGR_SKIP: others.join() };
}

export async function readThroughOgr(source: Source, notes: string[]): Promise<GeoJson> {
  const path = localPath(source), env = await environment();
  if (path === null) throw new InputError("ogr2ogr reads only files on disk. Save it first.");
  // This driver writes all the layers as one, in longitude and latitude. It leaves no file behind.
  const args = ["-f", "GeoJSONSeq", "/vsistdout/", path, "-nlt", "CONVERT_TO_LINEAR"];
  const result = await runProgram("ogr2ogr", {
    args: [...args, "-oo", "WRITE_GFS=NO", "-lco", "COORDINATE_PRECISION=8"],
    env,
  });
  if (!result?.success) {
    const reason = /^ERROR \d+: (.*)/m.exec(result?.stderr ?? "")?.[1];
    throw new InputError(
      reason === undefined || /Unable to open|not recognized/.test(reason)
        ? "it isn't GPX, GeoJSON, KML, KMZ or CSV, nor a local format that ogr2ogr reads."
        : `ogr2ogr can't read it: ${oneLine(reason).slice(0, 300)}`,
    );
  }
  notes.push("read through ogr2ogr.");
  return parseJson(result.stdout);
}
