// GeoJSON, which every other vector format is turned into first.
import cssColours from "npm:color-name@2.1.1";
import { InputError } from "../../core/errors.ts";
import type { Feature, Style } from "../../core/features.ts";
import { excerpt, oneLine } from "../../core/text.ts";
import { parseNumber } from "../bytes/text_numbers.ts";

/** Any object of a GeoJSON file. Nothing in it is trusted. */
export interface GeoJson {
  readonly type?: unknown;
  readonly features?: unknown;
  readonly geometry?: unknown;
  readonly geometries?: unknown;
  readonly coordinates?: unknown;
  readonly properties?: unknown;
  readonly crs?: { readonly properties?: { readonly name?: unknown } };
}

type Shape = Feature["shape"];
/** A feature's properties, by their names in lower case. */
type Properties = ReadonlyMap<string, unknown>;

/** The shape of each geometry, and how many arrays deep its runs of positions lie. */
const GEOMETRIES = new Map<unknown, [Shape, number]>([
  ["Point", ["point", -1]],
  ["MultiPoint", ["point", 0]],
  ["LineString", ["line", 0]],
  ["MultiLineString", ["line", 1]],
  ["Polygon", ["area", 1]],
  ["MultiPolygon", ["area", 2]],
]);

const NAMES = ["name", "title", "label", "nom", "nombre", "nome", "naam", "name:en", "name_en"];
const WEIGHTS = ["prominence", "population", "ele", "elevation", "height", "altitude", "alt"];
const LONGEST_NAME = 200;
const CITY = 100_000, TOWN = 5000;
const WATER: Style["colour"] = [40, 140, 255];

/** The text's one value, or those of a sequence that has one on each line. */
export function parseJson(text: string): GeoJson {
  try {
    return JSON.parse(text);
  } catch (error) {
    try {
      // deno-lint-ignore no-control-regex -- RFC 8142 starts each record with this character
      const records = text.split(/[\n\x1e]/).filter((line) => line.trim() !== "");
      return { type: "FeatureCollection", features: records.map((line) => JSON.parse(line)) };
    } catch {
      throw new InputError(`it isn't valid JSON: ${oneLine((error as Error).message)}`);
    }
  }
}

function numberOf(value: unknown): number | undefined {
  const number = typeof value === "string" ? parseNumber(value.trim()) : value;
  return Number.isFinite(number) ? number as number : undefined;
}

/** A height or a count, as tables show them: perhaps in groups of three digits, and with a unit. */
function amountOf(value: unknown): number | undefined {
  if (typeof value !== "string") return numberOf(value);
  const bare = value.trim().replace(/ ?(m|ft)$/, "");
  return numberOf(/^[1-9]\d{0,2}([\s,.'’]\d{3})+$/.test(bare) ? bare.replace(/\D/g, "") : bare);
}

/** A CSS name or hex code, with or without its #; rgb(…) too. */
function colourOf(value: unknown): Style["colour"] {
  const text = String(value).trim().toLowerCase().replace(/^#+/, "");
  if (Object.hasOwn(cssColours, text)) return cssColours[text as keyof typeof cssColours];
  const hex = /^[\da-f]{3,4}$/.test(text) ? text.replace(/./g, "$&$&") : text;
  const channels = /^([\da-f]{2})([\da-f]{2})([\da-f]{2})(?:[\da-f]{2})?$/.exec(hex)?.slice(1)
    .map((pair) => parseInt(pair, 16)) ??
    /^rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)/.exec(text)?.slice(1).map(Number);
  return channels?.map((channel) => Math.min(channel, 255)) as Style["colour"];
}

/** `watery` is whether the whole file is about water, as its name may say. */
function styleOf(shape: Shape, properties: Properties, watery: boolean): Style {
  const colour = (...keys: string[]): Style["colour"] =>
    keys.map((key) => colourOf(properties.get(key))).find(Boolean);
  const within = (key: string, low: number, high: number): number | undefined => {
    const number = numberOf(properties.get(key));
    return number === undefined ? number : Math.min(Math.max(number, low), high);
  };
  if (shape === "point") return { colour: colour("marker-color", "icon-color", "color", "colour") };
  const wet = watery || properties.get("waterway") || properties.get("natural") === "water";
  const fill = colour("fill"), width = within("stroke-width", 1, 6);
  return {
    colour: colour("stroke", "color", "colour", "gpxx_displaycolor") ?? fill ??
      (wet ? WATER : undefined),
    opacity: within("stroke-opacity", 0, 1),
    width: width && width / 2,
    fill,
    fillOpacity: properties.get("fill") === "none" ? 0 : within("fill-opacity", 0, 1),
  };
}

function nameOf(properties: Properties): string {
  const name = NAMES.map((key) => properties.get(key))
    .find((value) => typeof value === "number" || typeof value === "string" && value.trim());
  return oneLine(String(name ?? "").slice(0, LONGEST_NAME).toWellFormed().normalize());
}

function rankOf(properties: Properties): number {
  const place = properties.get("place"), people = amountOf(properties.get("population")) ?? 0;
  if (place === "city" || people >= CITY) return 2;
  if (place === "town" || people >= TOWN) return 1;
  return place || people > 0 || properties.get("_gpxtype") === "rte" ? -1 : 0;
}

function arrayOf(value: unknown, what: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw new InputError(`${what} should be a list, not ${excerpt(String(JSON.stringify(value)))}.`);
}

function runOf(positions: unknown): number[] {
  const run: number[] = [];
  for (const position of arrayOf(positions, "a geometry's coordinates")) {
    const [x, y] = arrayOf(position, "a position"), east = numberOf(x), north = numberOf(y);
    if (east === undefined || north === undefined) {
      throw new InputError(`the position ${excerpt(JSON.stringify(position))} isn't two numbers.`);
    }
    run.push(east, north);
  }
  return run;
}

function runsOf(coordinates: unknown, depth: number): number[][] {
  const members = arrayOf(coordinates, "a geometry's coordinates");
  if (members.length === 0) return [];
  if (depth > 0) return members.flatMap((member) => runsOf(member, depth - 1));
  return [runOf(depth < 0 ? [members] : members)];
}

/** Adds a geometry's runs to those of its shape. */
function gather(geometry: GeoJson | null | undefined, into: Record<Shape, number[][]>): void {
  if (geometry === null || geometry === undefined) return;
  if (geometry.type === "GeometryCollection") {
    for (const member of arrayOf(geometry.geometries, "geometries")) gather(member!, into);
    return;
  }
  const [shape, depth] = GEOMETRIES.get(geometry.type) ?? [];
  if (shape === undefined) {
    throw new InputError(
      geometry.type === undefined
        ? 'it isn\'t GeoJSON: an object has no "type".'
        : `${excerpt(String(geometry.type))} is no GeoJSON geometry.`,
    );
  }
  for (const run of runsOf(geometry.coordinates ?? [], depth!)) {
    const open = run[0] !== run.at(-2) || run[1] !== run.at(-1);
    if (shape === "area" && open) run.push(run[0], run[1]);
    if (shape !== "point") into[run.length > 2 ? shape : "point"].push(run);
    else for (let at = 0; at < run.length; at += 2) into.point.push(run.slice(at, at + 2));
  }
}

/** The features of a collection, of one feature or of a bare geometry. */
export function featuresOf(json: GeoJson | null, watery: boolean): Feature[] {
  if (Array.isArray(json) || json?.type === "FeatureCollection") {
    const members = Array.isArray(json) ? json : arrayOf(json.features, "features");
    return members.flatMap((member) => featuresOf(member, watery));
  }
  const runs: Record<Shape, number[][]> = { area: [], line: [], point: [] };
  gather(json?.type === "Feature" ? json.geometry as GeoJson : json, runs);
  const properties = new Map(
    Object.entries(json?.properties ?? {}).map(([key, value]) => [key.trim().toLowerCase(), value]),
  );
  const name = nameOf(properties), rank = rankOf(properties);
  const weight = WEIGHTS.map((key) => amountOf(properties.get(key))).find(Number.isFinite) ?? null;
  const feature = (shape: Shape, parts: number[][]): Feature => (
    { shape, name, parts, style: styleOf(shape, properties, watery), rank, weight }
  );
  return [
    feature("area", runs.area),
    feature("line", runs.line),
    ...runs.point.map((point) => feature("point", [point])),
  ].filter(({ parts }) => parts.length > 0);
}
