// Reads overlays' files, and lays them on a map.

import { InputError, located } from "../../core/errors.ts";
import { findFeature, type Match } from "../../core/feature_names.ts";
import { boxOf, type Feature, type Overlay, type Style } from "../../core/features.ts";
import { excerpt, printable } from "../../core/text.ts";
import { withFile } from "../../formats/bytes/disk.ts";
import { baseName, type Source } from "../../formats/bytes/source.ts";
import { type Coordinates, layOnMap, type MapPlace } from "../../geo/features.ts";
import { kindOf } from "../../options/option.ts";
import { isName } from "../../options/places.ts";
import { OPTIONS } from "../../options/table.ts";
import type { OverlayOptions } from "../../options/world.ts";
import { edgesOfMap } from "../../terrain/chunks/plan.ts";
import type { WorldSource } from "../../terrain/source.ts";
import { edgesOf } from "../../terrain/terrain.ts";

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

export type MapGround = Pick<WorldSource, "grid" | "tiles"> & Pick<MapPlace, "geo"> & {
  /** Slope classes take the warm colours, which lines then avoid. */
  readonly slopeClasses?: readonly number[];
};

/** The colours of files that give none, in turn. They stand out from grass, rock and snow. */
const COLOURS: readonly NonNullable<Style["colour"]>[] = [
  [255, 45, 85],
  [255, 214, 40],
  [196, 120, 255],
  [0, 230, 200],
  [255, 140, 30],
];

const COOL_COLOURS: typeof COLOURS = [[0, 96, 255], [0, 220, 200], [20, 150, 40]];

/** Puts a file's name before the cause of a failure. */
async function naming<T>(name: string, work: Promise<T>): Promise<T> {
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

export function placeOfMap({ grid, tiles, geo }: MapGround): MapPlace {
  return { geo, edges: tiles ? edgesOfMap(tiles.facts) : edgesOf(grid) };
}

/** An overlay, and what to tell of it. It has no features if none of them lies on the map. */
export interface PlacedOverlay {
  readonly overlay: Overlay;
  readonly notes: string[];
}

/** `others` are on the map already, and it takes a colour that they don't have. */
export async function placeOverlay(
  file: OverlayFile,
  map: MapGround,
  others: readonly Overlay[],
): Promise<PlacedOverlay> {
  const notes = [...file.notes], { name } = file;
  const laid = await naming(name, layOnMap(file, placeOfMap(map), notes));
  const colours = map.slopeClasses ? COOL_COLOURS : COLOURS;
  const taken = others.filter(({ features }) =>
    features.some(({ style }) => colours.some((one) => `${one}` === `${style.colour}`))
  );
  const colour = colours[taken.length % colours.length];
  const features = laid.map((feature): Feature =>
    feature.shape === "point" || feature.style.colour
      ? feature
      : { ...feature, style: { ...feature.style, colour } }
  );
  const labels = features.filter(({ shape, name }) => shape === "point" && name !== "");
  const typeface = labels.length === 0 ? {} : (await import("../../formats/vector/typeface.ts"))
    .loadTypeface(`${labels.map(({ name }) => name).join("")}…`);
  const unwritten = labels.find(({ name }) => [...name].some((one) => !(one in typeface)));
  if (unwritten) {
    notes.push(
      `pictures have Latin, Greek and Cyrillic letters, and not all of ${excerpt(unwritten.name)}.`,
    );
  }
  return { overlay: { name, features, typeface }, notes: notes.map((note) => `${name}: ${note}`) };
}

export interface PlacedOverlays {
  readonly overlays: readonly Overlay[];
  /** The route's columns and rows, from its start to its end. */
  readonly route?: readonly number[];
  readonly notes: readonly string[];
}

export async function placeOverlays(
  files: OverlayFiles | undefined,
  map: MapGround,
): Promise<PlacedOverlays> {
  if (!files) return { overlays: [], notes: [] };
  // The route has the first colour, and is drawn over the rest.
  const first = files.route && await placeOverlay(files.route, map, []);
  const route = first ? segmentsOf(first.overlay).flat() : undefined;
  if (route?.length === 0) {
    throw new InputError(first!.notes.at(-1) ?? `${files.route!.name}: its track misses the map.`);
  }
  const placed: PlacedOverlay[] = first ? [first] : [];
  for (const file of files.all.filter((file) => file !== files.route)) {
    const next = await placeOverlay(file, map, placed.map(({ overlay }) => overlay));
    placed.splice(placed.length - (first ? 1 : 0), 0, next);
  }
  return {
    overlays: placed.map(({ overlay }) => overlay).filter(({ features }) => features.length > 0),
    route,
    notes: placed.flatMap(({ notes }) => notes),
  };
}
