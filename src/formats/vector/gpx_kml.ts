// GPX and KML, as GeoJSON. Links, icons and styles in other files are never fetched.
import { gpx, kml } from "npm:@tmcw/togeojson@7.1.4";
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { parseDocument, type XmlElement } from "./dom.ts";
import type { GeoJson } from "./geojson.ts";

/** Their times and sensors' readings are most of a long track, and nothing is drawn of the rest. */
const EMPTIED = ["trkpt", "description", "NetworkLink", "GroundOverlay"];
const GPX_POINTS = ["trkpt", "rtept", "wpt"];

const isNumber = (text: string): boolean => text.trim() !== "" && Number.isFinite(Number(text));

/** togeojson would read "42,5" as 42, and drop without a word what it can't read at all. */
function checkCoordinates(element: XmlElement): void {
  if (GPX_POINTS.includes(element.tagName)) {
    for (const name of ["lat", "lon"]) {
      const value = element.getAttribute(name);
      if (value === null) throw new Error(`a point has no ${name}.`);
      if (!isNumber(value)) throw new Error(`${name}=${excerpt(value)} isn't a number like 42.5.`);
    }
  } else if (element.tagName === "coordinates") {
    element.textContent = element.textContent.replace(/\s+/g, " ").replace(/ ?, ?/g, ",").trim();
    for (const tuple of element.textContent.split(" ").filter(Boolean)) {
      const numbers = tuple.replace(/,$/, "").split(",");
      if (numbers.length < 2 || numbers.length > 3 || !numbers.every(isNumber)) {
        throw new Error(`${excerpt(tuple)} isn't longitude,latitude, as in 1.5,42.5.`);
      }
    }
  } else if (element.localName === "coord") {
    element.textContent = element.textContent.trim().replace(/[\s,]+/g, " ");
  }
}

/** Null if the XML is of another kind. */
export function readGpxOrKml(text: string, notes: string[]): GeoJson | null {
  const document = parseDocument(text, EMPTIED, checkCoordinates);
  const root = document.childNodes[0]?.tagName, dom = document as never;
  if (root === undefined) throw new InputError("its XML holds no element.");
  if (root === "gpx") return gpx(dom);
  if (!["kml", "Document", "Folder", "Placemark"].includes(root)) return null;
  const count = (tag: string): number => document.getElementsByTagName(tag).length;
  if (count("NetworkLink") > 0) notes.push("its links to other files are not followed.");
  if (count("GroundOverlay") > 0) notes.push("its pictures are not drawn; --drape takes one.");
  return kml(dom);
}
