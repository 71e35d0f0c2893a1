/** What a file says of its reference system. Plain data. */
export interface Crs {
  /** Such as "WGS 84 (EPSG:4326)"; null where the file names none. */
  readonly name: string | null;
  /** Whether x and y are longitude and latitude, Web Mercator, or distances on another plane. */
  readonly kind: "geographic" | "web-mercator" | "plane";
  /** Degrees (if geographic) or metres in one unit of x and y. */
  readonly unit: number;
  /** A PROJ string or WKT that leads to latitude and longitude, where one is known. */
  readonly definition: string | null;
  readonly epsg?: number;
  /** Metres in one unit of height, where the system has a vertical part; negative for depths. */
  readonly heightUnit?: number;
  /** The equatorial and polar radius in metres, where they are not the Earth's. */
  readonly radii?: readonly [number, number];
}

/** Where a north-up map lies. Plain data. */
export interface Georeference {
  readonly crs: Crs;
  /** The outer corner of cell (0, 0), in the system's own x and y. */
  readonly west: number;
  readonly north: number;
  /** One cell, in the same units; both are positive. */
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** The file's size in cells. */
  readonly columns: number;
  readonly rows: number;
}

/** x = [0] + col·[1] + row·[2] and y = [3] + col·[4] + row·[5], from the corner of cell (0, 0). */
export type Affine = readonly number[];

/** The affine of a north-up grid, from its outer corner and the size of a cell. */
export function northUp(west: number, north: number, across: number, down: number): Affine {
  return [west, across, 0, north, 0, -down];
}

/** The affine that starts at the corner of cell (0, 0), given one that starts at its centre. */
export function fromCentres([x, dx, rx, y, ry, dy]: Affine): Affine {
  return [x - (dx + rx) / 2, dx, rx, y - (ry + dy) / 2, ry, dy];
}

export const FOOT = 0.3048;
export const US_FOOT = 1200 / 3937;
export const WGS84_RADII = [6378137, 6356752.314245179] as const;
export const RADIANS_PER_DEGREE = Math.PI / 180;

export const WGS84: Crs = {
  name: "WGS 84 (EPSG:4326)",
  kind: "geographic",
  unit: 1,
  definition: null,
};

/** Metres on a plane that lies nowhere in particular. */
export const LOCAL_METRES: Crs = { name: null, kind: "plane", unit: 1, definition: null };

/** The same ground in another number of cells. */
export function resized(geo: Georeference, columns: number, rows: number): Georeference {
  const cellWidth = geo.cellWidth * (geo.columns / columns);
  return { ...geo, cellWidth, cellHeight: geo.cellHeight * (geo.rows / rows), columns, rows };
}

/** The outer edges: west, south, east, north. */
export function boundsOf(geo: Georeference): [number, number, number, number] {
  const { west, north } = geo;
  return [west, north - geo.rows * geo.cellHeight, west + geo.columns * geo.cellWidth, north];
}
