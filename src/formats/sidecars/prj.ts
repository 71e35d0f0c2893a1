import { arcInfoCrs } from "../../geo/arcinfo.ts";
import { crsOfText } from "../../geo/crs.ts";
import type { Crs } from "../../geo/georeference.ts";
import { type Source, withExtension } from "../bytes/source.ts";
import { sidecarText } from "./text.ts";

/** The system in the .prj file beside the source, as WKT or as ArcInfo's keywords. */
export async function readPrj(source: Source, notes: string[]): Promise<Crs | undefined> {
  const text = await sidecarText(source, [withExtension(source.name, "prj")]);
  if (text === null) return undefined;
  const crs = /^\s*projection\s/im.test(text) ? arcInfoCrs(text) : await crsOfText(text);
  if (!crs) notes.push("The .prj file names no known system, and is ignored.");
  return crs ?? undefined;
}
