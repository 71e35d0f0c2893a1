import { type GeoKeys, toProj4 } from "npm:geotiff-geokeys-to-proj4@2026.11.15";
import { printable } from "../../core/text.ts";
import { crsOfText, foreignRadii, namesWebMercator } from "../../geo/crs.ts";
import { type Crs, RADIANS_PER_DEGREE, WGS84_RADII } from "../../geo/georeference.ts";

/** What a GeoTIFF's keys say. */
export interface GeoKeyFacts {
  readonly crs: Crs | null;
  /** Whether tie points are at the centres of cells, not their corners. */
  readonly tiedAtCentres: boolean;
  readonly hasVerticalSystem: boolean;
  /** Metres in a unit of height; negative for depths. */
  readonly heightUnit?: number;
}

/** The keys that are numbers, by name. */
type Keys = Readonly<Record<string, number | undefined>>;

const [PROJECTED_MODEL, GEOGRAPHIC_MODEL] = [1, 2];
const PIXEL_IS_POINT = 2;
const USER_DEFINED = 32767;
const WEB_MERCATOR_CODES = [3857, 3785, 900913, 102100, 102113];

/** Projection methods whose parameters translate faithfully, by their GeoTIFF codes. */
const METHODS = {
  transverseMercator: 1,
  mercator: 7,
  lambertTwoParallels: 8,
  lambertOneParallel: 9,
  lambertAzimuthal: 10,
  albers: 11,
  equidistantAzimuthal: 12,
  equidistantConic: 13,
  stereographic: 14,
  polarStereographic: 15,
  obliqueStereographic: 16,
  equirectangular: 17,
  cassini: 18,
  gnomonic: 19,
  miller: 20,
  orthographic: 21,
  polyconic: 22,
  robinson: 23,
  sinusoidal: 24,
  cylindricalEqualArea: 28,
} as const;

/** Degrees in EPSG's angular units, where not one: radian, minute, second, grad and gon. */
const DEGREES_IN: Record<number, number> = {
  9101: 1 / RADIANS_PER_DEGREE,
  9103: 1 / 60,
  9104: 1 / 3600,
  9105: 0.9,
  9106: 0.9,
};

/** An EPSG code, unless the key is absent or says that other keys spell the thing out. */
function code(key: number | undefined): number | undefined {
  return key && key !== USER_DEFINED ? key : undefined;
}

function metresIn(unit: number | undefined): number | undefined {
  const { conversionParameters, errors } = toProj4({ VerticalUnitsGeoKey: unit });
  return code(unit) && !errors.verticalCsUnitsNotSupported ? conversionParameters.z : undefined;
}

function parameter(definition: string, name: string): number {
  return Number(new RegExp(`\\+${name}=(\\S+)`).exec(definition)?.[1]);
}

/** Sets a parameter of a PROJ string. */
function withParameter(definition: string, name: string, value: number): string {
  return `${definition.replace(new RegExp(` \\+${name}\\b\\S*`), "")} +${name}=${value}`;
}

/** The PROJ string of a system that the keys spell out one parameter at a time. */
function spelledDefinition(keys: Keys, datumShift: unknown): string {
  const GeogTOWGS84GeoKey = datumShift instanceof Float64Array ? [...datumShift] : undefined;
  const definition = toProj4({ ...keys, GeogTOWGS84GeoKey } as GeoKeys).proj4;
  const method = keys.ProjCoordTransGeoKey, parallel = keys.ProjStdParallel1GeoKey;
  if (method === METHODS.polarStereographic) {
    const latitude = keys.ProjNatOriginLatGeoKey ?? 90;
    const turned = withParameter(definition, "lon_0", keys.ProjStraightVertPoleLongGeoKey ?? 0);
    const polar = withParameter(turned, "lat_0", latitude < 0 ? -90 : 90);
    return Math.abs(latitude) === 90 ? polar : withParameter(polar, "lat_ts", latitude);
  }
  const cylindrical = method === METHODS.mercator || method === METHODS.equirectangular;
  return cylindrical && parallel ? withParameter(definition, "lat_ts", parallel) : definition;
}

function nameOf(citations: string[], epsg: number | undefined): string | null {
  const name = printable(citations[0]?.split("|")[0].replace(/^\w+ Name = /, "") ?? "").slice(
    0,
    100,
  );
  return epsg ? (name ? `${name} (EPSG:${epsg})` : `EPSG:${epsg}`) : name || null;
}

function degreesPerUnit(keys: Keys): number | undefined {
  const unit = keys.GeogAngularUnitsGeoKey;
  if (unit !== USER_DEFINED) return unit && (DEGREES_IN[unit] ?? 1);
  return (keys.GeogAngularUnitSizeGeoKey ?? 0) / RADIANS_PER_DEGREE;
}

function crsOf(keys: Keys, datumShift: unknown, citations: string[], notes: string[]): Crs | null {
  const model = code(keys.GTModelTypeGeoKey), method = keys.ProjCoordTransGeoKey;
  const projected = keys.ProjectedCSTypeGeoKey || method || keys.ProjLinearUnitsGeoKey;
  const geographic = model ? model === GEOGRAPHIC_MODEL : !projected && keys.GeographicTypeGeoKey;
  if (!geographic && !projected && model !== PROJECTED_MODEL) return null;
  const epsg = code(geographic ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey);
  const listed = toProj4({ ProjectedCSTypeGeoKey: epsg });
  const known = epsg !== undefined && !listed.errors.CRSNotSupported;
  const definition = known ? listed.proj4 : spelledDefinition(keys, datumShift);
  const [equator, pole] = [parameter(definition, "a"), parameter(definition, "b")];
  const common = { name: nameOf(citations, epsg), epsg, radii: foreignRadii(equator, pole) };
  if (geographic) {
    const unit = degreesPerUnit(keys) || listed.conversionParameters.x;
    return { ...common, kind: "geographic", unit, definition };
  }
  const stated = metresIn(keys.ProjLinearUnitsGeoKey) ?? keys.ProjLinearUnitSizeGeoKey;
  const unit = stated || (known && parameter(definition, "to_meter")) || 1;
  const onWebSphere = equator === WGS84_RADII[0] && pole === equator;
  const web = WEB_MERCATOR_CODES.includes(epsg ?? 0) || namesWebMercator(citations.join()) ||
    (definition.includes("=merc ") && onWebSphere && !parameter(definition, "lat_ts"));
  if (!stated && !known && !web) {
    notes.push("Cell size taken as metres; --cell-size X,Y overrides.");
  }
  const translated = !method || Object.values<number>(METHODS).includes(method);
  const faithful = known || (translated && !definition.includes("longlat"));
  if (!faithful && method && !web) {
    notes.push(
      "Its projection is not known here, so its scale is unchecked; --cell-size overrides.",
    );
  }
  return {
    ...common,
    kind: web ? "web-mercator" : "plane",
    unit,
    definition: faithful ? withParameter(definition, "to_meter", unit) : null,
  };
}

export async function readGeoKeys(
  all: Readonly<Record<string, unknown>>,
  notes: string[],
): Promise<GeoKeyFacts> {
  const keys = Object.fromEntries(
    Object.entries(all).filter(([, value]: [string, unknown]): boolean => Number.isFinite(value)),
  ) as Keys;
  const citations = [all.GTCitationGeoKey, all.PCSCitationGeoKey, all.GeogCitationGeoKey]
    .filter((text: unknown): text is string => typeof text === "string" && text !== "");
  // ESRI spells a system that has no code in a citation.
  const wkt = /ESRI PE String = (.*)/.exec(citations.join("\n"))?.[1];
  const cited = wkt && !code(keys.ProjectedCSTypeGeoKey) ? await crsOfText(wkt) : null;
  const crs = cited ?? crsOf(keys, all.GeogTOWGS84GeoKey, citations, notes);
  const vertical = code(keys.VerticalCSTypeGeoKey);
  const { conversionParameters, errors } = toProj4({ VerticalCSTypeGeoKey: vertical });
  const bySystem = vertical && !errors.verticalCsNotSupported ? conversionParameters.z : undefined;
  const stated = metresIn(keys.VerticalUnitsGeoKey);
  return {
    crs,
    tiedAtCentres: keys.GTRasterTypeGeoKey === PIXEL_IS_POINT,
    hasVerticalSystem: keys.VerticalCSTypeGeoKey !== undefined,
    heightUnit: stated ? stated * Math.sign(bySystem ?? 1) : bySystem ?? crs?.heightUnit,
  };
}
