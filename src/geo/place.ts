import { InputError } from "../core/errors.ts";
import { wrap } from "../math/scalar.ts";
import { boundsOf, type Crs, type Georeference } from "./georeference.ts";

type Pair = [number, number];

/** Goes between real coordinates and cells. Samples stand at whole columns and rows. */
export interface Places {
  /** From WGS 84 degrees. Throws an `InputError` if the place is off the map or can't be found. */
  cellOfLatLon(latitude: number, longitude: number): Pair;
  /** From the file's own system. Throws likewise. */
  cellOfXy(x: number, y: number): Pair;
  /** Short coordinates for a status line: latitude and longitude where they can be had. */
  describe(col: number, row: number): string;
}

/** Between longitude and latitude (forward's input) and the file's x and y. */
interface Projection {
  forward(place: Pair): Pair;
  inverse(point: Pair): Pair;
}

/** Engines differ in the last bits of a projection, and a place decides where a camera stands. */
const CELL_PARTS = 1000;

function scaled(projection: Projection, unit: number): Projection {
  return {
    forward: (place: Pair): Pair => projection.forward(place).map((n) => n / unit) as Pair,
    inverse: ([x, y]: Pair): Pair => projection.inverse([x * unit, y * unit]),
  };
}

/** The table is the older source, but it alone has the shifts between datums. */
async function definitionOf({ kind, epsg, definition, unit }: Crs): Promise<string | null> {
  if (kind === "web-mercator") return "EPSG:3857";
  if (!epsg || epsg === 4326) return definition;
  const { default: table } = await import("npm:proj4js-definitions@0.1.0");
  const listed = new Map<string, string>(table).get(`EPSG:${epsg}`);
  return listed ? `${listed.replace(/\+(units|to_meter)=\S+/, "")} +to_meter=${unit}` : definition;
}

async function openProjection(geo: Georeference): Promise<Projection | null> {
  const { kind, unit } = geo.crs, definition = await definitionOf(geo.crs);
  const same = (pair: Pair): Pair => pair;
  if (!definition) {
    return kind === "geographic" ? scaled({ forward: same, inverse: same }, unit) : null;
  }
  const { default: proj4 } = await import("npm:proj4@2.23.0");
  const [west, south, east, north] = boundsOf(geo);
  const centre: Pair = [(west + east) / 2, (south + north) / 2];
  try {
    // A file's x is east and its y north, whichever way round its system lists them.
    const made: Projection = proj4(definition.replace(/\+axis=(en|ne)u?\b/, ""));
    if (kind === "geographic") return scaled(made, unit);
    if (/\+axis=[ws]/.test(definition)) return null;
    const [x, y] = made.forward(made.inverse(centre));
    return Math.abs(x - centre[0]) + Math.abs(y - centre[1]) < 1 / unit ? made : null;
  } catch {
    // proj4 doesn't know this projection.
    return null;
  }
}

/** The projection's answer, or null for a point outside its domain. */
function attempt(convert: (pair: Pair) => Pair, pair: Pair): Pair | null {
  try {
    const result = convert(pair);
    return result.every(Number.isFinite) ? result : null;
  } catch {
    return null;
  }
}

function degrees([longitude, latitude]: Pair): string {
  const east = wrap(longitude + 180, 360) - 180;
  return `${Math.abs(latitude).toFixed(5)}°${latitude < 0 ? "S" : "N"} ` +
    `${Math.abs(east).toFixed(5)}°${east < 0 ? "W" : "E"}`;
}

export async function openPlaces(geo: Georeference): Promise<Places> {
  const { west, north, cellWidth, cellHeight, columns, rows, crs } = geo;
  const projection = await openProjection(geo);
  const pointOf = (col: number, row: number): Pair => [
    west + (col + 0.5) * cellWidth,
    north - (row + 0.5) * cellHeight,
  ];

  function cellOf([x, y]: Pair): Pair | null {
    const east = crs.kind === "geographic" ? wrap(x - west, 360 / crs.unit) : x - west;
    const across = east / cellWidth, down = (north - y) / cellHeight;
    if (!(across >= 0 && across <= columns && down >= 0 && down <= rows)) return null;
    // The outer half of an edge cell has no ground drawn on it.
    const settle = (cells: number, count: number): number =>
      Math.min(Math.max(Math.round((cells - 0.5) * CELL_PARTS) / CELL_PARTS, 0), count - 1);
    return [settle(across, columns), settle(down, rows)];
  }

  function describe(col: number, row: number): string {
    const point = pointOf(col, row), place = projection && attempt(projection.inverse, point);
    if (place) return degrees(place);
    const digits = cellWidth < 1 ? 2 : 0;
    return `x ${point[0].toFixed(digits)} y ${point[1].toFixed(digits)}`;
  }

  return {
    describe,
    cellOfLatLon(latitude: number, longitude: number): Pair {
      if (!projection) {
        throw new InputError(
          "This map's system is unknown, so latitude and longitude can't be placed on it. " +
            "Use --goto-xy X,Y.",
        );
      }
      const point = attempt(projection.forward, [longitude, latitude]);
      const cell = point && cellOf(point);
      if (cell) return cell;
      throw new InputError(
        `${latitude},${longitude} is off the map, which runs from ${describe(0, rows - 1)} to ` +
          `${describe(columns - 1, 0)}.\n--goto takes LAT,LON, with south and west negative.`,
      );
    },
    cellOfXy(x: number, y: number): Pair {
      const cell = cellOf([x, y]);
      if (cell) return cell;
      const [left, bottom, right, top] = boundsOf(geo).map((edge) => Number(edge.toPrecision(9)));
      throw new InputError(
        `${x},${y} is off the map. Give an x from ${left} to ${right} and a y from ${bottom} to ${top}.`,
      );
    },
  };
}
