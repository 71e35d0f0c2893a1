import { InputError } from "../core/errors.ts";
import { atan2Deg } from "../math/portable.ts";
import { clamp, wrap } from "../math/scalar.ts";
import { parsePlace, type Place } from "../options/places.ts";
import { boundsOf, type Georeference } from "./georeference.ts";
import { openMapTransform, type Pair } from "./transform.ts";

/** What the status line says of a cell. */
export interface Whereabouts {
  /** Short coordinates: latitude and longitude where they can be had. */
  readonly text: string;
  /** The heading on the map's grid that points to true north. */
  readonly north: number;
}

/** Goes between real coordinates and cells. Samples stand at whole columns and rows. */
export interface Places {
  /** From WGS 84 degrees. Throws an `InputError` if the place is off the map or can't be found. */
  cellOfLatLon(latitude: number, longitude: number): Pair;
  /** From the file's own system. Throws likewise. */
  cellOfXy(x: number, y: number): Pair;
  /** As those two, for a place that may lie beyond the map, as a camera may. */
  cellBeyond(place: Place): Pair;
  /** Likewise, or null where the map's projection has no such place. */
  cellOrNull(place: Place): Pair | null;
  /** Whether latitude and longitude can be had at all. */
  readonly hasDegrees: boolean;
  latLonOf(col: number, row: number): Pair | null;
  xyOf(col: number, row: number): Pair;
  describe(col: number, row: number): Whereabouts;
}

/** Engines differ in the last bits of a projection, and a place decides where a camera stands. */
const CELL_PARTS = 1000;
/** In degrees of latitude. */
const NORTH_STEP = 1e-4;

/** As in "46.56°N 7.96°E". */
export function formatLatLon(latitude: number, longitude: number, decimals: number = 5): string {
  return `${Math.abs(latitude).toFixed(decimals)}°${latitude < 0 ? "S" : "N"} ` +
    `${Math.abs(longitude).toFixed(decimals)}°${longitude < 0 ? "W" : "E"}`;
}

function degrees([longitude, latitude]: Pair): string {
  return formatLatLon(latitude, wrap(longitude + 180, 360) - 180);
}

export async function openPlaces(geo: Georeference): Promise<Places> {
  const { west, north, cellWidth, cellHeight, columns, rows, crs } = geo;
  const transform = await openMapTransform(geo);
  const pointOf = (col: number, row: number): Pair => [
    west + (col + 0.5) * cellWidth,
    north - (row + 0.5) * cellHeight,
  ];

  /** On the map or beyond it. Of a longitude's turns round the globe, the nearest counts. */
  function cellAt([x, y]: readonly [number, number]): Pair {
    const turn = 360 / crs.unit, half = columns * cellWidth / 2;
    const east = crs.kind === "geographic"
      ? wrap(x - west - half + turn / 2, turn) - turn / 2 + half
      : x - west;
    const settle = (cells: number): number => Math.round((cells - 0.5) * CELL_PARTS) / CELL_PARTS;
    return [settle(east / cellWidth), settle((north - y) / cellHeight)];
  }

  /** The outer half of an edge cell has no ground drawn on it, so a place there moves inwards. */
  function onMap([col, row]: Pair): Pair | null {
    const inside: Pair = [clamp(col, 0, columns - 1), clamp(row, 0, rows - 1)];
    return Math.abs(inside[0] - col) <= 0.5 && Math.abs(inside[1] - row) <= 0.5 ? inside : null;
  }

  function project(latitude: number, longitude: number): Pair | null {
    if (transform) return transform.forward([longitude, latitude]);
    throw new InputError(
      "This map's system is unknown, so latitude and longitude can't be placed on it. " +
        "Use xy:X,Y or --goto-xy X,Y.",
    );
  }

  /** Found by a short step along the meridian, away from the nearer pole. */
  function northAt([longitude, latitude]: Pair): number {
    if (crs.kind !== "plane") return 0;
    const way = latitude > 0 ? -1 : 1;
    const from = project(latitude, longitude), to = project(latitude + way * NORTH_STEP, longitude);
    if (from === null || to === null) return 0;
    const heading = atan2Deg(way * (to[0] - from[0]), way * (to[1] - from[1]));
    return Math.round(heading * CELL_PARTS) / CELL_PARTS + 0;
  }

  function describe(col: number, row: number): Whereabouts {
    const point = pointOf(col, row), place = transform?.inverse(point);
    if (place) return { text: degrees(place), north: northAt(place) };
    const digits = cellWidth < 1 ? 2 : 0;
    return { text: `x ${point[0].toFixed(digits)} y ${point[1].toFixed(digits)}`, north: 0 };
  }

  function offMap(latitude: number, longitude: number): InputError {
    const swapped = Math.abs(longitude) <= 90 && project(longitude, latitude);
    const advice = swapped && onMap(cellAt(swapped))
      ? `Latitude comes first: did you mean ${longitude},${latitude}?`
      : "A place is LAT,LON, with south and west negative.";
    return new InputError(
      `${latitude},${longitude} is off the map, which runs from ${describe(0, rows - 1).text} to ` +
        `${describe(columns - 1, 0).text}.\n${advice}`,
    );
  }

  function cellOrNull({ system, at }: Place): Pair | null {
    const point = system === "geo" ? project(...at) : at;
    return point && cellAt(point);
  }

  return {
    describe,
    cellOrNull,
    xyOf: pointOf,
    hasDegrees: transform !== null,
    latLonOf(col: number, row: number): Pair | null {
      const place = transform?.inverse(pointOf(col, row));
      return place ? [place[1], wrap(place[0] + 180, 360) - 180] : null;
    },
    cellBeyond(place: Place): Pair {
      const cell = cellOrNull(place);
      if (cell === null) throw offMap(...place.at);
      return cell;
    },
    cellOfLatLon(latitude: number, longitude: number): Pair {
      const point = project(latitude, longitude), cell = point && onMap(cellAt(point));
      if (cell) return cell;
      throw offMap(latitude, longitude);
    },
    cellOfXy(x: number, y: number): Pair {
      const cell = onMap(cellAt([x, y]));
      if (cell) return cell;
      const [left, bottom, right, top] = boundsOf(geo).map((edge) => Number(edge.toPrecision(9)));
      throw new InputError(
        `${x},${y} is off the map. Give an x from ${left} to ${right} and a y from ${bottom} to ${top}.`,
      );
    },
  };
}

/** The cell of a place. It must be on the map, unless `beyond`; a cell is taken as it is. */
export async function cellOfPlace(
  place: Place,
  geo: Georeference | null,
  beyond: boolean = false,
): Promise<readonly [number, number]> {
  if (place.system === "cell") return place.at;
  if (geo === null) {
    throw new InputError(
      "this map doesn't say where on Earth it lies, so there is no place to go to; " +
        "use cell:COL,ROW, or --camera COL,ROW,ALT,HEADING,PITCH",
    );
  }
  const places = await openPlaces(geo);
  if (beyond) return places.cellBeyond(place);
  return place.system === "geo" ? places.cellOfLatLon(...place.at) : places.cellOfXy(...place.at);
}

/** The cell of coordinates as typed. A bare pair is degrees, or cells on a map that has none. */
export async function locatePlace(
  geo: Georeference | null,
  text: string,
): Promise<readonly [number, number]> {
  const place = parsePlace(text, geo ? "geo" : "cell");
  if (place === undefined) {
    throw new InputError(
      "A bare pair is LAT,LON in degrees. For others, write xy: or cell: first.",
    );
  }
  if (geo === null && place.system !== "cell") {
    throw new InputError("This map doesn't say where on Earth it lies. Give COL,ROW.");
  }
  return await cellOfPlace(place, geo);
}
