// Reads overlays' files, and finds the places that they name.

import { InputError, located } from "../../core/errors.ts";
import { findFeature, type Match } from "../../core/feature_names.ts";
import { boxOf, type Feature, type Overlay } from "../../core/features.ts";
import { printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import { baseName, type Source } from "../../formats/bytes/source.ts";
import type { Coordinates } from "../../geo/features.ts";
import { kindOf } from "../../options/option.ts";
import { isName } from "../../options/places.ts";
import { OPTIONS } from "../../options/table.ts";
import type { OverlayOptions } from "../../options/world.ts";

/** A file that has been read, and is yet to be laid on a map. */
export interface OverlayFile extends Coordinates {
  /** Printable, and without its folders. */
  readonly name: string;
  readonly notes: readonly string[];
}

/** What the options `overlay` and `route` name. */
export interface OverlayFiles {
  /** In the order of drawing. The route is the last. */
  readonly all: readonly OverlayFile[];
  readonly route: OverlayFile | null;
}

/** Puts a file's name before the cause of a failure. */
export async function naming<T>(name: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw located(error, printable(name));
  }
}

async function fileOf(source: Source): Promise<OverlayFile> {
  const { readVector } = await import("../../formats/vector/read.ts");
  return { name: printable(baseName(source.name)), ...await readVector(source) };
}

/** Reads a file on disk, or one in memory such as `memorySource` makes. */
export function readOverlay(file: string | Source): Promise<OverlayFile> {
  return typeof file === "string"
    ? naming(file, withFile(file, fileOf))
    : naming(file.name, fileOf(file));
}

/** A route is this many times as wide as other lines, unless its file says. */
const ROUTE_WIDTH = 1.5;

/** A route's lines. If it has none, its points are joined in their order. */
function asRoute(file: OverlayFile): OverlayFile {
  const of = (wanted: Feature["shape"]): Feature[] =>
    file.features.filter(({ shape }) => shape === wanted);
  const bold = (feature: Feature): Feature => {
    const { shape, style, style: { width = ROUTE_WIDTH } } = feature;
    return shape === "line" ? { ...feature, style: { ...style, width } } : feature;
  };
  if (of("line").length > 0) return { ...file, features: file.features.map(bold) };
  const points = of("point");
  if (points.length < 2) {
    throw new InputError(`${file.name}: it holds no track or line to follow.`);
  }
  const parts = [points.flatMap(({ parts }) => parts[0])];
  return {
    ...file,
    features: [bold({ ...points[0], shape: "line", name: "", parts, style: {} }), ...file.features],
    notes: [...file.notes, `it has no track, so its ${points.length} points are joined in order.`],
  };
}

export async function readOverlays({ overlay = [], route }: OverlayOptions): Promise<OverlayFiles> {
  const all: OverlayFile[] = [];
  for (const path of overlay) if (path !== route) all.push(await readOverlay(path));
  if (route === undefined) return { all, route: null };
  all.push(asRoute(await readOverlay(route)));
  return { all, route: all.at(-1)! };
}

/** The runs of a file's lines, in order. A GPX file's planned routes give way to its tracks. */
export function segmentsOf({ features }: Pick<Overlay, "features">): (readonly number[])[] {
  const lines = features.filter(({ shape }) => shape === "line");
  const travelled = lines.filter(({ rank }) => rank >= 0);
  return (travelled.length > 0 ? travelled : lines).flatMap(({ parts }) => parts);
}

function placeOf({ file, at: [x, y] }: Match<OverlayFile>): string {
  const short = (value: number): number => Number(value.toFixed(7));
  return file.system === "geo" ? `geo:${short(y)},${short(x)}` : `xy:${short(x)},${short(y)}`;
}

/** The options, with coordinates for each place that is given by a feature's name. */
export function withPlacesFound<Options extends object>(
  options: Options,
  { all }: OverlayFiles,
): Options {
  const found = (value: unknown): unknown =>
    isName(value) ? placeOf(findFeature(value, all, placeOf)) : value;
  return Object.fromEntries(
    Object.entries(options).map(([key, value]) => {
      if (!Object.hasOwn(OPTIONS, key) || !kindOf(OPTIONS[key]).takesNames) return [key, value];
      return [key, OPTIONS[key].repeats && Array.isArray(value) ? value.map(found) : found(value)];
    }),
  ) as Options;
}

/** The latitude and longitude in the middle of the route, or else of the first file that has any. */
export function middleOf({ all, route }: OverlayFiles): [number, number] | undefined {
  const file = route ?? all.find(({ features, system }) => system === "geo" && features.length > 0);
  if (file?.system !== "geo") return undefined;
  const [west, south, east, north] = boxOf(file.features.flatMap(({ parts }) => parts));
  return [(south + north) / 2, (west + east) / 2];
}
