// The .aux.xml file, in which GDAL, QGIS and ArcGIS keep what a format has no room for.
import type { Element } from "npm:@xmldom/xmldom@0.9.12";
import { crsOfText } from "../../geo/crs.ts";
import { type Metadata, scalingOf } from "../bytes/raster.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import { childrenOf, parseXml, textOf } from "../bytes/xml.ts";
import { metresIn } from "./units.ts";

/** `band` counts from 0. */
export async function readAuxXml(xml: string, band: number, notes: string[]): Promise<Metadata> {
  const dataset = parseXml(xml);
  if (dataset?.nodeName !== "PAMDataset") {
    notes.push("The .aux.xml file can't be read, and is ignored.");
    return {};
  }
  const bands = childrenOf(dataset, "PAMRasterBand");
  const own = bands.find((one: Element): boolean => one.getAttribute("band") === `${band + 1}`);
  const ignore = (tag: string): undefined => {
    notes.push(`The ${tag} in the .aux.xml file can't be read, and is ignored.`);
  };
  function number(tag: string): number | undefined {
    const text = textOf(own, tag);
    return text ? parseNumber(text) ?? ignore(tag) : undefined;
  }
  const terms = textOf(dataset, "GeoTransform").split(",").filter(Boolean).map(Number);
  const placed = terms.length === 6 && terms.every(Number.isFinite);
  if (terms.length > 0 && !placed) ignore("GeoTransform");
  if (!placed && childrenOf(dataset, "GCPList").length > 0) {
    notes.push("Its control points are ignored; gdalwarp applies them.");
  }
  // ArcGIS writes the system in a document of its own, further in.
  const system = textOf(dataset, "SRS") || dataset.getElementsByTagName("WKT")[0]?.textContent;
  const scale = number("Scale") ?? 1, offset = number("Offset") ?? 0;
  return {
    affine: placed ? terms : undefined,
    crs: system ? await crsOfText(system) ?? ignore("SRS") : undefined,
    nodata: number("NoDataValue"),
    scaling: scalingOf(scale, offset),
    metresPerValue: metresIn(textOf(own, "UnitType"), notes),
  };
}
