import { crsOfWkt } from "../../geo/crs.ts";
import type { Crs } from "../../geo/georeference.ts";
import { type Source, withExtension } from "../bytes/source.ts";
import { sidecarText } from "./find.ts";

/** The system in the .prj file beside the source, if there is one. */
export async function sidecarCrs(source: Source, notes: string[]): Promise<Crs | null> {
  const wkt = await sidecarText(source, [withExtension(source.name, "prj")]);
  const crs = wkt === null ? null : await crsOfWkt(wkt);
  if (wkt !== null && !crs) notes.push("The .prj file names no known system, and is ignored.");
  return crs;
}
