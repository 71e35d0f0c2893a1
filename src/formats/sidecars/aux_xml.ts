// The .aux.xml file, in which GDAL, QGIS and ArcGIS keep what a format has no room for.
import { DOMParser, type Element, onErrorStopParsing } from "npm:@xmldom/xmldom@0.9.12";
import { crsOfText } from "../../geo/crs.ts";
import type { Metadata } from "../bytes/raster.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import { metresIn } from "./units.ts";

function childrenOf(parent: Element | undefined, tag: string): Element[] {
  return [...parent?.childNodes ?? []].filter((node): node is Element => node.nodeName === tag);
}

function textOf(parent: Element | undefined, tag: string): string {
  return childrenOf(parent, tag)[0]?.textContent?.trim() ?? "";
}

function parse(xml: string): Element | null {
  try {
    const parser = new DOMParser({ onError: onErrorStopParsing });
    return parser.parseFromString(xml.trim(), "text/xml").documentElement;
  } catch {
    return null;
  }
}

/** `band` counts from 0. */
export async function readAuxXml(xml: string, band: number, notes: string[]): Promise<Metadata> {
  const dataset = parse(xml);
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
    scaling: scale === 1 && offset === 0 ? undefined : { scale, offset },
    metresPerValue: metresIn(textOf(own, "UnitType"), notes),
  };
}
