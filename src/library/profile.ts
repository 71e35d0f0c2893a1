// The heights along a track, from the finest that a map has.

import geodesic from "npm:geographiclib-geodesic@2.2.0";
import { InputError } from "../core/errors.ts";
import { groundCellSize } from "../geo/cell_size.ts";
import { WGS84_RADII } from "../geo/georeference.ts";
import { openPlaces, type Places } from "../geo/place.ts";
import type { Pair } from "../geo/transform.ts";
import { clamp, length, lerp } from "../math/scalar.ts";
import type { Place } from "../options/places.ts";
import type { SceneOptions } from "../options/world.ts";
import { heightMapping } from "../terrain/measure/measure.ts";
import { Pyramid } from "../terrain/pyramid/pyramid.ts";
import { cellsPerSample } from "../terrain/pyramid/tiles.ts";
import { type MapGround, placeOfMap } from "./layers/overlays.ts";

export interface ProfilePoint {
  /** Level distance from the start, without the gaps between segments. */
  readonly distanceM: number;
  readonly lat: number | null;
  readonly lon: number | null;
  /** Null in a void or off the map. */
  readonly heightM: number | null;
}

export interface Profile {
  readonly lengthM: number;
  readonly ascentM: number;
  readonly descentM: number;
  readonly points: readonly ProfilePoint[];
}

/** A place on a track. It has degrees if the map has, and no cell if the projection lacks it. */
interface Station {
  readonly latLon: readonly [number, number] | null;
  readonly cell: readonly [number, number] | null;
}

/** From one corner of a track to the next. */
interface Leg {
  readonly metres: number;
  at(metres: number): Station;
}

const MOST_POINTS = 2_000_000;
/** How many points' tiles are asked for at once, and at how many corners their fineness is. */
const BATCH = 512, PROBES = 16;

/** Measures on the ellipsoid where the map has degrees, and else on its plane. */
class Ruler {
  readonly #places: Places | null;
  readonly #cell: readonly [number, number];
  readonly #ellipsoid: InstanceType<typeof geodesic.Geodesic.Geodesic>;

  constructor({ geo }: MapGround, places: Places | null, cell: readonly [number, number]) {
    const [equator, pole] = geo?.crs.radii ?? WGS84_RADII;
    this.#places = places;
    this.#cell = cell;
    this.#ellipsoid = new geodesic.Geodesic.Geodesic(equator, 1 - pole / equator);
  }

  station(place: Place): Station {
    const places = this.#places, { system, at } = place;
    if (system === "cell") return { cell: at, latLon: places?.latLonOf(...at) ?? null };
    if (!places || system === "geo" && !places.hasDegrees) {
      throw new InputError(
        "this map doesn't say where on Earth it lies; give places as --via cell:COL,ROW",
      );
    }
    const cell = places.cellOrNull(place);
    return { cell, latLon: system === "geo" ? at : cell && places.latLonOf(...cell) };
  }

  leg(from: Station, to: Station): Leg {
    if (from.latLon && to.latLon) {
      const start = from.latLon, { s12, azi1 } = this.#ellipsoid.Inverse(...start, ...to.latLon);
      const at = (metres: number): Station => {
        const { lat2, lon2 } = this.#ellipsoid.Direct(...start, azi1!, metres);
        return this.station({ system: "geo", at: [lat2!, lon2!] });
      };
      return { metres: s12!, at };
    }
    const [col0, row0] = from.cell!, [col1, row1] = to.cell!;
    const whole = length((col1 - col0) * this.#cell[0], (row1 - row0) * this.#cell[1]);
    const at = (metres: number): Station => {
      const cell: Pair = [lerp(col0, col1, metres / whole), lerp(row0, row1, metres / whole)];
      return this.station({ system: "cell", at: cell });
    };
    return { metres: whole, at };
  }
}

/** A segment's corners, thinned and filled in until they are about `spacing` apart. */
function stationsAlong(
  corners: readonly Station[],
  ruler: Ruler,
  spacing: number,
): [number, Station][] {
  const stations: [number, Station][] = [[0, corners[0]]];
  let reached = 0;
  for (let corner = 1; corner < corners.length; corner++) {
    const leg = ruler.leg(corners[corner - 1], corners[corner]);
    const steps = Math.round(leg.metres / spacing);
    if (stations.length + steps > MOST_POINTS) {
      throw new InputError(`the track crosses more than ${MOST_POINTS} cells; take it in parts.`);
    }
    for (let step = 1; step < steps; step++) {
      stations.push([reached + leg.metres * step / steps, leg.at(leg.metres * step / steps)]);
    }
    reached += leg.metres;
    if (corner === corners.length - 1 || reached - stations.at(-1)![0] >= spacing * 0.7) {
      stations.push([reached, corners[corner]]);
    }
  }
  return stations;
}

/** Between four values, of which one that has no weight may be missing. */
function blend(values: readonly number[], east: number, south: number): number {
  const weights = [(1 - east) * (1 - south), east * (1 - south), (1 - east) * south, east * south];
  return weights.reduce((sum, weight, at) => weight > 0 ? sum + weight * values[at] : sum, 0);
}

/** The map's own value at a cell, from that level of a pyramid; NaN where it has none. */
async function valueAt(
  map: MapGround,
  pyramid: Pyramid | null,
  level: number,
  cell: Station["cell"],
): Promise<number> {
  const { west, east, north, south } = placeOfMap(map).edges, { grid } = map;
  if (cell === null) return NaN;
  const col = clamp(cell[0], west, east), row = clamp(cell[1], north, south);
  if (Math.abs(col - cell[0]) > 0.5 || Math.abs(row - cell[1]) > 0.5) return NaN;
  if (pyramid) {
    const [x, y] = [col, row].map((at) => (at + 0.5) / cellsPerSample(level) - 0.5);
    const left = Math.floor(x), top = Math.floor(y), sea = pyramid.facts.absent === "sea";
    const { values } = await pyramid.read(level, { left, top, width: 2, height: 2 });
    return blend(Array.from(values, (value) => sea ? value || 0 : value), x - left, y - top);
  }
  const i = (col - grid.col0) / grid.stride, j = (row - grid.row0) / grid.stride;
  const at = Math.floor(j) * grid.width + Math.floor(i);
  return blend(
    [0, 1, grid.width, grid.width + 1].map((step) => grid.values[at + step]),
    i % 1,
    j % 1,
  );
}

/** The finest level that has data of its own. A tile set may be coarser here than elsewhere. */
async function levelAlong(pyramid: Pyramid, cells: Pair[]): Promise<number> {
  let level = Infinity;
  for (let at = 0; at < cells.length && level > 0; at += Math.ceil(cells.length / PROBES)) {
    // A tile far finer than its data is slow to make, so the next finer level is asked first.
    for (let asked = level < Infinity ? level - 1 : 0; asked >= 0; asked = level - 1) {
      const [left, top] = cells[at].map((cell) => Math.floor((cell + 0.5) / cellsPerSample(asked)));
      const { dataLevel } = await pyramid.read(asked, { left, top, width: 1, height: 1 });
      if (dataLevel >= level) break;
      level = dataLevel;
    }
  }
  return level < Infinity ? level : 0;
}

/** Each segment has at least two places. Heights are not smoothed, and voids are stepped over. */
export async function measureProfile(
  map: MapGround,
  segments: readonly (readonly Place[])[],
  options: SceneOptions,
): Promise<Profile> {
  const { grid, geo, tiles } = map, unit = options.heights ? 1 : grid.metresPerValue;
  const cellSize = options.cellSize ?? grid.cellSize;
  if (unit === null || cellSize === null) {
    throw new InputError(
      "this map has no units, and a profile is in metres; give --heights MIN,MAX and --cell-size X",
    );
  }
  const ruler = new Ruler(map, geo && await openPlaces(geo), cellSize);
  const pyramid = tiles ? new Pyramid(tiles) : null, [gain, offset] = heightMapping(grid, options);
  const corners = segments.map((segment) => segment.map((place) => ruler.station(place)));
  const cells = corners.flat().flatMap(({ cell }) => cell ? [[...cell] as Pair] : []);
  const [across, down] = geo && tiles && cells[0] ? groundCellSize(geo, cells[0][1]) : cellSize;
  const level = pyramid ? await levelAlong(pyramid, cells) : 0;
  const spacing = Math.sqrt(across * down) * (pyramid ? cellsPerSample(level) : grid.stride);

  const points: ProfilePoint[] = [],
    round = (value: number, digits: number): number => +value.toFixed(digits);
  let lengthM = 0, ascentM = 0, descentM = 0;
  for (const segment of corners) {
    const stations = stationsAlong(segment, ruler, spacing);
    let before = NaN;
    for (let first = 0; first < stations.length; first += BATCH) {
      const batch = stations.slice(first, first + BATCH);
      const values = await Promise.all(
        batch.map(([, { cell }]) => valueAt(map, pyramid, level, cell)),
      );
      batch.forEach(([reached, { latLon }], at) => {
        const height = (values[at] * gain + offset) * unit, known = !Number.isNaN(height);
        if (height > before) ascentM += height - before;
        if (height < before) descentM += before - height;
        if (known) before = height;
        const [lat, lon] = latLon?.map((degrees) => round(degrees, 7)) ?? [null, null];
        const heightM = known ? round(height, 3) : null;
        points.push({ distanceM: round(lengthM + reached, 3), lat, lon, heightM });
      });
    }
    lengthM += stations.at(-1)![0];
  }
  return {
    lengthM: round(lengthM, 3),
    ascentM: round(ascentM, 3),
    descentM: round(descentM, 3),
    points,
  };
}
