import { InputError } from "../core/errors.ts";
import { wrap } from "../math/scalar.ts";
import { boundsOf, type Georeference } from "./georeference.ts";
import { openMapTransform, type Pair } from "./transform.ts";

/** Goes between real coordinates and cells. Samples stand at whole columns and rows. */
export interface Places {
  /** From WGS 84 degrees. Throws an `InputError` if the place is off the map or can't be found. */
  cellOfLatLon(latitude: number, longitude: number): Pair;
  /** From the file's own system. Throws likewise. */
  cellOfXy(x: number, y: number): Pair;
  /** Short coordinates for a status line: latitude and longitude where they can be had. */
  describe(col: number, row: number): string;
}

/** Engines differ in the last bits of a projection, and a place decides where a camera stands. */
const CELL_PARTS = 1000;

function degrees([longitude, latitude]: Pair): string {
  const east = wrap(longitude + 180, 360) - 180;
  return `${Math.abs(latitude).toFixed(5)}°${latitude < 0 ? "S" : "N"} ` +
    `${Math.abs(east).toFixed(5)}°${east < 0 ? "W" : "E"}`;
}

export async function openPlaces(geo: Georeference): Promise<Places> {
  const { west, north, cellWidth, cellHeight, columns, rows, crs } = geo;
  const transform = await openMapTransform(geo);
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
    const point = pointOf(col, row), place = transform?.inverse(point);
    if (place) return degrees(place);
    const digits = cellWidth < 1 ? 2 : 0;
    return `x ${point[0].toFixed(digits)} y ${point[1].toFixed(digits)}`;
  }

  return {
    describe,
    cellOfLatLon(latitude: number, longitude: number): Pair {
      if (!transform) {
        throw new InputError(
          "This map's system is unknown, so latitude and longitude can't be placed on it. " +
            "Use --goto-xy X,Y.",
        );
      }
      const point = transform.forward([longitude, latitude]);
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
