// ArcInfo's way to state a reference system: a keyword and its value on each line, and after
// "Parameters" a number on each. Older .prj files hold it, and ENVI's headers use the same names.
import { printable } from "../core/text.ts";
import { type Crs, FOOT, US_FOOT } from "./georeference.ts";

/** How a datum is spelled, its name, PROJ's words for it, and the EPSG code of its degrees. */
const DATUMS: readonly (readonly [RegExp, string, string, number])[] = [
  [/^WGS\W?(19)?84/, "WGS 84", "+datum=WGS84", 4326],
  [/^WGS\W?(19)?72/, "WGS 72", "+ellps=WGS72", 4322],
  [/^(NAD83|NAR|NORTH AMERICA.*1983)/, "NAD83", "+datum=NAD83", 4269],
  [/^(NAD27|NAS|NORTH AMERICA.*1927)/, "NAD27", "+ellps=clrk66 +towgs84=-8,160,176", 4267],
  [/^(ED50|EUR)/, "ED50", "+ellps=intl +towgs84=-87,-98,-121", 4230],
  [/^(GDA94|.*AUSTRALIA 1994)/, "GDA94", "+ellps=GRS80", 4283],
];
const SPHEROIDS: Readonly<Record<string, string>> = {
  CLARKE1866: "clrk66",
  INT1909: "intl",
  INTERNATIONAL1909: "intl",
  AIRY: "airy",
  BESSEL: "bessel",
  KRASOVSKY: "krass",
};
/** PROJ's name for each projection, then for its parameters in ArcInfo's order. */
const PROJECTIONS: Readonly<Record<string, string>> = {
  ALBERS: "aea lat_1 lat_2 lon_0 lat_0 x_0 y_0",
  LAMBERT: "lcc lat_1 lat_2 lon_0 lat_0 x_0 y_0",
  TRANSVERSE: "tmerc k lon_0 lat_0 x_0 y_0",
  MERCATOR: "merc lon_0 lat_ts x_0 y_0",
};

/** A number, or degrees, minutes and seconds. */
function parameterOf(line: string): number {
  const [whole, minutes = 0, seconds = 0] = line.split(/\s+/).map(Number).map(Math.abs);
  return (whole + minutes / 60 + seconds / 3600) * (line.startsWith("-") ? -1 : 1);
}

/** Metres in a unit that is named, or given as so many to the metre. */
function unitOf(word: string, foot: number): number | undefined {
  if (/^MET/.test(word)) return 1;
  return /^F[OE]{2}T/.test(word) ? foot : Number(word) > 0 ? 1 / Number(word) : undefined;
}

/** The system that the keywords state. One whose projection isn't known still has its units. */
export function arcInfoCrs(text: string): Crs | null {
  const lines = text.toUpperCase().replace(/\/\*.*/g, "").split(/[\r\n]+/).map((one) => one.trim());
  const field = (key: string): string =>
    lines.find((line: string) => line.split(/\s/, 1)[0] === key)?.slice(key.length).trim() ?? "";
  const projection = field("PROJECTION"), units = field("UNITS");
  const [, datum, words, epsg] = DATUMS.find(([name]): boolean => name.test(field("DATUM"))) ?? [];
  const shape = words ?? `+ellps=${SPHEROIDS[field("SPHEROID")] ?? "WGS84"}`;
  const heightUnit = unitOf(field("ZUNITS"), FOOT);
  if (projection === "GEOGRAPHIC") {
    return {
      name: datum ? `${datum} (EPSG:${epsg})` : "Latitude and longitude",
      kind: "geographic",
      unit: units === "DS" ? 1 / 3600 : 1,
      definition: `+proj=longlat ${shape}`,
      heightUnit,
    };
  }
  const unit = unitOf(units || "METERS", US_FOOT);
  if (!projection || !unit) return null;
  const plane = { kind: "plane", unit, heightUnit } as const, zone = Number(field("ZONE"));
  const prefix = datum ? `${datum} / ` : "", suffix = `${shape} +to_meter=${unit}`;
  if (projection === "UTM" && Number.isInteger(zone) && zone !== 0 && Math.abs(zone) <= 60) {
    const south = zone < 0 || Number(field("YSHIFT")) > 0, number = Math.abs(zone);
    return {
      ...plane,
      name: `${prefix}UTM zone ${number}${south ? "S" : "N"}`,
      definition: `+proj=utm +zone=${number}${south ? " +south" : ""} ${suffix}`,
    };
  }
  const [method, ...keys] = Object.hasOwn(PROJECTIONS, projection)
    ? PROJECTIONS[projection].split(" ")
    : [];
  const values = lines.filter((line: string) => /^[-+.\d]/.test(line)).map(parameterOf);
  const shifted = Number(field("XSHIFT")) || Number(field("YSHIFT"));
  const known = method && !shifted && values.length >= keys.length && !values.some(Number.isNaN);
  const parameters = keys.map((key: string, n: number): string => `+${key}=${values[n]}`);
  return {
    ...plane,
    name: prefix + printable(projection).slice(0, 40),
    definition: known ? `+proj=${method} ${parameters.join(" ")} ${suffix}` : null,
  };
}
