import { type GeoKeys, toProj4 } from "npm:geotiff-geokeys-to-proj4@2026.11.15";
import { tame } from "./advice.ts";
import { type Crs, RADIANS_PER_DEGREE, WGS84_RADII } from "./georeference.ts";
import { crsOfWkt, foreignRadii, namesWebMercator } from "./reference.ts";
import type { Directory } from "./tiff_directory.ts";

/** What a GeoTIFF's keys say. */
export interface GeoKeyFacts {
  readonly crs: Crs | null;
  /** Whether tie points are at the centres of cells, not their corners. */
  readonly tiedAtCentres: boolean;
  readonly hasVerticalSystem: boolean;
  /** Metres in a unit of height; negative for depths. */
  readonly heightUnit?: number;
}

type Keys = Map<number, number | number[] | string>;

const [MODEL_TYPE, RASTER_TYPE, CITATION] = [1024, 1025, 1026];
const [GEOGRAPHIC_CODE, GEOGRAPHIC_CITATION, ANGULAR_UNIT, ANGULAR_SIZE] = [2048, 2049, 2054, 2055];
const [PROJECTED_CODE, PROJECTED_CITATION, METHOD] = [3072, 3073, 3075];
const [LINEAR_UNIT, LINEAR_SIZE, VERTICAL_CODE, VERTICAL_UNIT] = [3076, 3077, 4096, 4099];
const [PARALLEL, ORIGIN_LATITUDE, POLE_LONGITUDE] = [3078, 3081, 3095];
const [DOUBLES, ASCII] = [34736, 34737];
const USER_DEFINED = 32767;
const WEB_MERCATOR_CODES = [3857, 3785, 900913, 102100, 102113];

/** The names by which the library knows the keys that define a system, from these numbers on. */
const KEY_NAMES: Record<number, string> = {
  2048: "GeographicType - GeogGeodeticDatum GeogPrimeMeridian GeogLinearUnits " +
    "GeogLinearUnitSize GeogAngularUnits GeogAngularUnitSize GeogEllipsoid GeogSemiMajorAxis " +
    "GeogSemiMinorAxis GeogInvFlattening - GeogPrimeMeridianLong GeogTOWGS84",
  3074: "Projection ProjCoordTrans ProjLinearUnits ProjLinearUnitSize ProjStdParallel1 " +
    "ProjStdParallel2 ProjNatOriginLong ProjNatOriginLat ProjFalseEasting ProjFalseNorthing " +
    "ProjFalseOriginLong ProjFalseOriginLat ProjFalseOriginEasting ProjFalseOriginNorthing " +
    "ProjCenterLong ProjCenterLat ProjCenterEasting ProjCenterNorthing ProjScaleAtNatOrigin " +
    "ProjScaleAtCenter",
};

/** Projection methods whose parameters translate faithfully, by their GeoTIFF codes. */
const METHODS = {
  transverseMercator: 1,
  mercator: 7,
  lambertTwoParallels: 8,
  lambertAzimuthal: 10,
  albers: 11,
  equidistantAzimuthal: 12,
  polarStereographic: 15,
  equirectangular: 17,
  sinusoidal: 24,
} as const;

/** Degrees in EPSG's angular units, where not one: radian, minute, second, grad and gon. */
const DEGREES_IN: Record<number, number> = {
  9101: 1 / RADIANS_PER_DEGREE,
  9103: 1 / 60,
  9104: 1 / 3600,
  9105: 0.9,
  9106: 0.9,
};

function readKeys(directory: Directory): Keys {
  const table = directory.list("GeoKeyDirectory"), keys: Keys = new Map();
  const doubles = directory.list("GeoDoubleParams"), ascii = directory.list("GeoAsciiParams");
  for (let at = 4; at + 4 <= table.length; at += 4) {
    const [key, place, count, value] = table.subarray(at, at + 4);
    if (place === 0) keys.set(key, value);
    else if (place === DOUBLES) {
      keys.set(key, count === 1 ? doubles[value] : [...doubles.subarray(value, value + count)]);
    } else if (place === ASCII) {
      keys.set(key, new TextDecoder().decode(ascii.subarray(value, value + count - 1)));
    }
  }
  return keys;
}

function numberOf(keys: Keys, key: number): number | undefined {
  const value = keys.get(key);
  return typeof value === "number" ? value : undefined;
}

/** An EPSG code, unless the key is absent or says that other keys spell the thing out. */
function codeOf(keys: Keys, key: number): number | undefined {
  const code = numberOf(keys, key);
  return code && code !== USER_DEFINED ? code : undefined;
}

function metresIn(unitCode: number | undefined): number | undefined {
  const { conversionParameters, errors } = toProj4({ VerticalUnitsGeoKey: unitCode });
  return unitCode && !errors.verticalCsUnitsNotSupported ? conversionParameters.z : undefined;
}

function parameter(definition: string, name: string): number {
  return Number(new RegExp(`\\+${name}=(\\S+)`).exec(definition)?.[1]);
}

/** Replaces parameters of a PROJ string. */
function withParameters(definition: string, changes: Record<string, number>): string {
  const kept = definition.split(" ").filter((word: string) =>
    !(word.slice(1).split("=")[0] in changes)
  );
  return [...kept, ...Object.entries(changes).map(([name, value]) => `+${name}=${value}`)].join(
    " ",
  );
}

/** The PROJ string of a system that the keys spell out one parameter at a time. */
function spelledDefinition(keys: Keys): string {
  const named = Object.entries(KEY_NAMES).flatMap(([first, names]: string[]) =>
    names.split(" ").map((name, n) => [`${name}GeoKey`, keys.get(Number(first) + n)] as const)
  ).filter(([, value]) => value !== undefined && typeof value !== "string");
  const definition = toProj4(Object.fromEntries(named) as GeoKeys).proj4;
  const method = numberOf(keys, METHOD), parallel = numberOf(keys, PARALLEL);
  if (method === METHODS.polarStereographic) {
    const latitude = numberOf(keys, ORIGIN_LATITUDE) ?? 90;
    const lon_0 = numberOf(keys, POLE_LONGITUDE) ?? 0;
    const polar = withParameters(definition, { lat_0: latitude < 0 ? -90 : 90, lon_0 });
    return Math.abs(latitude) === 90 ? polar : withParameters(polar, { lat_ts: latitude });
  }
  const cylindrical = method === METHODS.mercator || method === METHODS.equirectangular;
  return cylindrical && parallel ? withParameters(definition, { lat_ts: parallel }) : definition;
}

function nameOf(citations: string[], epsg: number | undefined): string | null {
  const cited = citations.find((text: string): boolean => text !== "") ?? "";
  const name = tame(cited.split("|")[0].replace(/^\w+ Name = /, "")).slice(0, 100).trim();
  return epsg ? (name ? `${name} (EPSG:${epsg})` : `EPSG:${epsg}`) : name || null;
}

async function crsOf(keys: Keys, notes: string[]): Promise<Crs | null> {
  const citations = [CITATION, PROJECTED_CITATION, GEOGRAPHIC_CITATION]
    .map((key: number): string => String(keys.get(key) ?? ""));
  const model = codeOf(keys, MODEL_TYPE);
  const projected = [PROJECTED_CODE, METHOD, LINEAR_UNIT].some((key: number) => keys.has(key));
  const geographic = model === 2 ||
    (model === undefined && !projected && keys.has(GEOGRAPHIC_CODE));
  const epsg = codeOf(keys, geographic ? GEOGRAPHIC_CODE : PROJECTED_CODE);
  const wkt = /ESRI PE String = (.*)/s.exec(citations[1] || citations[0])?.[1];
  const fromWkt = wkt && !epsg ? await crsOfWkt(wkt) : null;
  if (fromWkt) return fromWkt;
  if (!geographic && !projected && model !== 1) return null;

  const listed = toProj4({ ProjectedCSTypeGeoKey: epsg });
  const known = epsg !== undefined && !listed.errors.CRSNotSupported;
  const definition = known ? listed.proj4 : spelledDefinition(keys);
  const [equator, pole] = [parameter(definition, "a"), parameter(definition, "b")];
  const common = { name: nameOf(citations, epsg), epsg, radii: foreignRadii(equator, pole) };
  if (geographic) {
    const angular = numberOf(keys, ANGULAR_UNIT);
    const sized = (numberOf(keys, ANGULAR_SIZE) ?? 0) / RADIANS_PER_DEGREE;
    const unit = (angular === USER_DEFINED ? sized : DEGREES_IN[angular ?? 0]) ||
      (angular === undefined ? listed.conversionParameters.x : 1);
    return { ...common, kind: "geographic", unit, definition };
  }
  const stated = metresIn(codeOf(keys, LINEAR_UNIT)) ?? numberOf(keys, LINEAR_SIZE);
  const unit = stated || (known && parameter(definition, "to_meter")) || 1;
  const web = WEB_MERCATOR_CODES.includes(epsg ?? 0) || namesWebMercator(citations.join()) ||
    (/=merc /.test(definition) && equator === WGS84_RADII[0] && pole === equator &&
      !parameter(definition, "lat_ts"));
  if (!stated && !known && !web) {
    notes.push("Cell size taken as metres; --cell-size X,Y overrides.");
  }
  const faithful = known || (!definition.includes("longlat") &&
    (!keys.has(METHOD) || Object.values<number>(METHODS).includes(numberOf(keys, METHOD) ?? 0)));
  return {
    ...common,
    kind: web ? "web-mercator" : "plane",
    unit,
    definition: faithful ? withParameters(definition, { to_meter: unit }) : null,
  };
}

export async function readGeoKeys(directory: Directory, notes: string[]): Promise<GeoKeyFacts> {
  const keys = readKeys(directory), vertical = codeOf(keys, VERTICAL_CODE);
  const listed = toProj4({ VerticalCSTypeGeoKey: vertical });
  const bySystem = vertical && !listed.errors.verticalCsNotSupported
    ? listed.conversionParameters.z
    : undefined;
  const stated = metresIn(codeOf(keys, VERTICAL_UNIT));
  const crs = await crsOf(keys, notes);
  return {
    crs,
    tiedAtCentres: keys.get(RASTER_TYPE) === 2,
    hasVerticalSystem: keys.has(VERTICAL_CODE),
    heightUnit: stated ? stated * Math.sign(bySystem ?? 1) : bySystem ?? crs?.heightUnit,
  };
}
