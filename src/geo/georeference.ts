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
  /** Metres in one unit of height, where the system has a vertical part. */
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

/** The outer edges: west, south, east, north. */
export function boundsOf(geo: Georeference): [number, number, number, number] {
  const { west, north } = geo;
  return [west, north - geo.rows * geo.cellHeight, west + geo.columns * geo.cellWidth, north];
}
