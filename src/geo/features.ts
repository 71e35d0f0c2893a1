// From a vector file's coordinates to a map's cells.
import { InputError } from "../core/errors.ts";
import { type Box, boxOf, type Feature } from "../core/features.ts";
import { wrap } from "../math/scalar.ts";
import { type Georeference, WGS84_RADII } from "./georeference.ts";
import { openPlaces, type Places } from "./place.ts";

/** Features, and what their x and y are: longitude and latitude, or numbers too large for degrees. */
export interface Coordinates {
  readonly features: readonly Feature[];
  readonly system: "geo" | "xy";
}

export interface MapPlace {
  readonly geo: Georeference | null;
  /** Its outermost cells. */
  readonly edges: Readonly<Record<"west" | "east" | "north" | "south", number>>;
}

/** A longer edge than this many degrees is cut up, since a projection bends it. */
const LONGEST_EDGE = 0.05, MOST_CUTS = 64;

/** The columns in one turn round the globe; Infinity where they don't follow longitude. */
function columnsPerTurn({ crs, cellWidth }: Georeference): number {
  if (crs.kind === "plane") return Infinity;
  const turn = crs.kind === "geographic" ? 360 : 2 * Math.PI * (crs.radii ?? WGS84_RADII)[0];
  return turn / crs.unit / cellWidth;
}

/** A run of longitudes and latitudes with its long edges cut. A line goes the short way round. */
function densified(run: readonly number[], shape: Feature["shape"]): number[] {
  const points = [run[0], run[1]];
  for (let at = 2; at < run.length; at += 2) {
    const along = run[at] - run[at - 2], north = run[at + 1] - run[at - 1];
    const east = shape === "line" && Math.abs(along) < 360 ? wrap(along + 180, 360) - 180 : along;
    const longer = Math.max(Math.abs(east), Math.abs(north));
    const cuts = Math.min(Math.ceil(longer / LONGEST_EDGE), MOST_CUTS);
    for (let cut = 1; cut < cuts; cut++) {
      points.push(run[at - 2] + east * cut / cuts, run[at - 1] + north * cut / cuts);
    }
    points.push(run[at], run[at + 1]);
  }
  return points;
}

/** Joins a run that crosses the far side of the globe, and brings it to the map's side. */
function unwrap(cells: number[], turn: number, middle: number): void {
  for (let at = 2; at < cells.length; at += 2) {
    cells[at] -= Math.round((cells[at] - cells[at - 2]) / turn) * turn;
  }
  const [west, , east] = boxOf([cells]);
  const shift = Math.round((middle - (west + east) / 2) / turn) * turn;
  for (let at = 0; at < cells.length; at += 2) cells[at] += shift;
}

/** A feature's parts in cells. A line is broken where it leaves the projection's domain. */
function cellsOf(
  { shape, parts }: Feature,
  system: Coordinates["system"],
  places: Places,
  geo: Georeference,
): number[][] {
  const runs: number[][] = [], turn = columnsPerTurn(geo);
  for (const part of parts) {
    const points = system === "geo" ? densified(part, shape) : part;
    runs.push([]);
    for (let at = 0; at < points.length; at += 2) {
      const x = points[at], y = points[at + 1];
      const cell = places.cellOrNull({ system, at: system === "geo" ? [y, x] : [x, y] });
      if (cell) runs.at(-1)!.push(cell[0], cell[1]);
      else if (shape === "line") runs.push([]);
    }
    const run = runs.at(-1)!;
    if (shape === "area" && run.length > 0) run.push(run[0], run[1]);
  }
  const kept = runs.filter((run) => run.length >= (shape === "point" ? 2 : 4));
  if (turn < Infinity) { for (const run of kept) unwrap(run, turn, geo.columns / 2); }
  return kept;
}

function meets([left, top, right, bottom]: Box, { edges }: MapPlace): boolean {
  return left <= edges.east + 0.5 && right >= edges.west - 0.5 && top <= edges.south + 0.5 &&
    bottom >= edges.north - 0.5;
}

function touches({ shape, parts }: Feature, map: MapPlace): boolean {
  if (!meets(boxOf(parts), map)) return false;
  return shape !== "line" ||
    parts.some((run) =>
      run.some((_, at) => at % 2 === 0 && meets(boxOf([run.slice(at, at + 4)]), map))
    );
}

function swapped(feature: Feature): Feature {
  return { ...feature, parts: feature.parts.map((run) => run.map((_, at) => run[at ^ 1])) };
}

/** The features that touch the map, in its cells. If there are none, the last note says why. */
export async function layOnMap(
  { features, system }: Coordinates,
  map: MapPlace,
  notes: string[],
): Promise<Feature[]> {
  const { geo, edges } = map;
  if (features.length === 0) {
    notes.push("it holds no geometry.");
    return [];
  }
  const places = geo && await openPlaces(geo);
  if (!geo || !places || system === "geo" && !places.hasDegrees) {
    throw new InputError(
      `the map doesn't say ${geo ? "which system it is in" : "where on Earth it lies"}, so ` +
        "nothing can be placed on it.\nGive it a .prj and a world file, or use a GeoTIFF.",
    );
  }
  const lay = (all: readonly Feature[]): Feature[] =>
    all.map((feature) => ({ ...feature, parts: cellsOf(feature, system, places, geo) }))
      .filter((feature) => touches(feature, map));
  const [x, y] = features[0].parts[0], onPlane = geo.crs.kind !== "geographic";
  // Any metres at all would lie somewhere on a map of the whole world.
  const laid = system === "geo" || onPlane && edges.east < Infinity ? lay(features) : [];
  if (system === "xy" && laid.length === 0) {
    throw new InputError(
      `its coordinates, such as ${x}, ${y}, are projected, not longitude and latitude.\n` +
        "Convert them with ogr2ogr -s_srs EPSG:CODE -t_srs EPSG:4326, giving their system's code.",
    );
  }
  if (system === "xy") notes.push("its coordinates are projected; the map's system is assumed.");
  if (laid.length > 0) return laid;
  const degrees = (value: number, sides: string): string =>
    `${Math.abs(value).toFixed(3)}°${sides[value < 0 ? 1 : 0]}`;
  const where = `it misses the map: it lies at ${degrees(y, "NS")} ${degrees(x, "EW")}`;
  const middle = places.describe((edges.west + edges.east) / 2, (edges.north + edges.south) / 2);
  notes.push(
    lay(features.map(swapped)).length > 0
      ? `${where}. Its latitude and longitude seem to be swapped.`
      : `${where}, and the map around ${middle.text}.`,
  );
  return [];
}
