import { InputError, UsageError } from "../core/errors.ts";
import type { HeightGrid, Image, Region } from "../core/grid.ts";
import { boundsOf, type Georeference } from "../geo/georeference.ts";
import { groundAt } from "../geo/ground_size.ts";
import { cellOfPlace } from "../geo/place.ts";
import { parsePlace } from "../options/places.ts";
import { CHANNELS, DEFAULT_MAX_SIZE, type MapOptions } from "../options/reading.ts";
import { STREAMED_SIDE, WHOLE_SIDE } from "./bytes/limits.ts";
import { type Raster, wholeArea } from "./bytes/raster.ts";
import { describeReading, strayValues } from "./values/doubts.ts";
import { chooseCode, type ColourCode, EARTH_HEIGHTS, PACKED_WHITE } from "./values/encoding.ts";
import { gather, type Gathered, type Plan } from "./values/gather.ts";
import { withRaster } from "./open.ts";
import { readPicture } from "./picture.ts";
import { cellsAround, type Survey } from "./values/survey.ts";
import { ValueReader } from "./values/values.ts";

/** What a file holds, at full resolution: what `ridgewalk info --json` prints, less its answers about places. */
export interface MapInfo {
  /** Such as png, geotiff, hgt, asc or raw; for a file that GDAL read, its driver in lower case. */
  readonly format: string;
  /** The file's columns. */
  readonly width: number;
  /** The file's rows. */
  readonly height: number;
  /** The lowest value, within the crop if there is one; null if no cell has data or none was scanned. */
  readonly min: number | null;
  /** The highest value, likewise. */
  readonly max: number | null;
  /** How many cells have no data, within the crop if there is one; NaN if they weren't counted. */
  readonly nodataCount: number;
  /** Ground metres across and down a cell at the map's centre, where the file tells. */
  readonly cellSizeM: readonly [number, number] | null;
  /** Metres in one unit of the values; null where they have no unit. */
  readonly metresPerValue: number | null;
  /** The name of the reference system. */
  readonly crs: string | null;
  /** The outer edges in that system: west, south, east, north. */
  readonly bounds: readonly [number, number, number, number] | null;
  /** What was guessed, each with the way to override it. */
  readonly notes: readonly string[];
  /** The value at each of the option `at`; null for no data. */
  readonly samples: readonly (number | null)[];
}

/** A map, read. */
export interface LoadedMap {
  /** The ground, or a cave's floor. */
  readonly grid: HeightGrid;
  /** A cave's other two surfaces, sample for sample with `grid`. */
  readonly cave?: { readonly ceiling: Float32Array; readonly water: Float32Array };
  /** What the file holds. */
  readonly info: MapInfo;
  /** Where it lies, if it says. */
  readonly geo: Georeference | null;
}

/** What a file holds, with what `info` needs to answer questions about places. */
export interface Surveyed extends MapInfo {
  readonly survey: Survey;
}

export const NO_GROUND =
  "every cell is no data, so there is no ground to show. Check --nodata and --crop.";

const DEFAULT_PICTURE_SIZE = 4096;
/** Floating-point exports from terrain editors run from 0 or −1 to 1, and may overshoot. */
const NORMALISED = 2;
/** Degrees of skew past which shapes are plainly distorted. */
const MOST_SKEW = 5;

type Size = Pick<Raster, "width" | "height">;

function checkCell({ width, height }: Size, flag: string, col: number, row: number): void {
  const whole = Number.isInteger(col) && Number.isInteger(row);
  if (whole && col >= 0 && col < width && row >= 0 && row < height) return;
  throw new UsageError(
    `${flag} ${col},${row} is outside the map's cells: ` +
      `columns are 0 to ${width - 1}, and rows 0 to ${height - 1}.`,
  );
}

/** The part to read: the crop, trimmed to the map. */
export function chooseArea({ width, height }: Size, { crop }: MapOptions): Region {
  if (!crop) return { left: 0, top: 0, width, height };
  const [left, top, across, down] = crop;
  checkCell({ width, height }, "--crop", left, top);
  if (!(Number.isInteger(across) && Number.isInteger(down) && across > 0 && down > 0)) {
    throw new UsageError("--crop needs a width and a height of 1 or more whole cells.");
  }
  return { left, top, width: Math.min(across, width - left), height: Math.min(down, height - top) };
}

/** The cell that holds each of the places in the option `at`. */
export async function cellsAt(
  map: Size & { readonly geo?: Georeference | null },
  { at = [] }: MapOptions,
): Promise<[number, number][]> {
  const cells: [number, number][] = [];
  for (const given of at) {
    const place = parsePlace(given, "cell")!;
    const [col, row] = place.system === "cell"
      ? place.at
      : (await cellOfPlace(place, map.geo ?? null)).map(Math.round);
    checkCell(map, "--at", col, row);
    cells.push([col, row]);
  }
  return cells;
}

function chooseBands(raster: Raster, { cave, channel = "r" }: MapOptions): number[] {
  const colour = raster.bands >= 3;
  if (!cave) return [colour ? CHANNELS.indexOf(channel) : 0];
  if (colour) return [0, 1, 2];
  throw new InputError(
    "--cave needs a colour picture (red the floor, green the ceiling, blue the water), " +
      "and this has one channel.",
  );
}

/** What the values stand for. A guess is added to `notes`. */
export function chooseUnits(
  raster: Pick<Raster, "white" | "geo" | "metresPerValue" | "fullScale">,
  code: ColourCode | null,
  { min, max }: Pick<Gathered, "min" | "max">,
  notes: string[],
): Pick<HeightGrid, "fullScale" | "metresPerValue"> {
  if (code === "packed") return { fullScale: PACKED_WHITE, metresPerValue: null };
  if (code) return { fullScale: null, metresPerValue: 1 };
  const { white, geo, metresPerValue = null, fullScale = null } = raster;
  if (white !== null) return { fullScale: white, metresPerValue: null };
  // A picture that was stretched from black to white has a place, but no heights.
  if (fullScale && max * (metresPerValue ?? 1) > EARTH_HEIGHTS[1]) {
    return { fullScale, metresPerValue: null };
  }
  if (fullScale) notes.push("Its greys are taken as heights; --heights MIN,MAX overrides.");
  if (geo || metresPerValue) return { fullScale, metresPerValue: metresPerValue ?? 1 };
  if (min >= -NORMALISED && max <= NORMALISED) return { fullScale: 1, metresPerValue: null };
  notes.push("Heights taken as metres; --exaggerate K rescales them.");
  return { fullScale: null, metresPerValue: 1 };
}

function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Gathers the cells, and once more if a value turns out to have been a mark for no data. */
async function readCells(
  raster: Raster,
  plan: Omit<Plan, "readers">,
  code: ColourCode | null,
  options: MapOptions,
  notes: string[],
): Promise<Gathered> {
  const { nodata, encoding = "auto", onProgress } = options;
  const readersFor = (voids: number[]): ValueReader[] =>
    (code ? [code] : chooseBands(raster, options)).map((band: number | ColourCode): ValueReader =>
      new ValueReader(raster, band, nodata, { voids, wildColours: encoding === "auto" })
    );
  let readers = readersFor([]), found = await gather(raster, { ...plan, readers }, onProgress);
  const voids = code || nodata !== undefined ? [] : strayValues(raster, found, notes);
  if (voids.length > 0) {
    readers = readersFor(voids);
    found = await gather(raster, { ...plan, readers }, onProgress);
  }
  notes.push(...describeReading(raster, readers[0], options));
  return found;
}

async function readMap(
  raster: Raster,
  options: MapOptions,
  maxSize: number,
  surveys: boolean = false,
): Promise<{ map: LoadedMap; survey: Survey }> {
  const { format, geo = null, depths, unturned } = raster, notes: string[] = [];
  const area = chooseArea(raster, options);
  if (area.width * area.height > STREAMED_SIDE * STREAMED_SIDE) {
    throw new InputError(
      `${area.width} × ${area.height} cells are too many: the limit is ` +
        `${STREAMED_SIDE} × ${STREAMED_SIDE}. Choose a part with --crop COL,ROW,W,H.`,
    );
  }
  const code = await chooseCode(raster, options, notes);
  const stride = Math.max(1, Math.ceil((Math.max(area.width, area.height) - 1) / (maxSize - 1)));
  const flip = Boolean(raster.southUp) !== Boolean(options.flipY);
  const cells = await cellsAt(raster, options);
  const found = await readCells(
    raster,
    { area, stride, flip, at: cells.flatMap(cellsAround), surveys },
    code,
    options,
    notes,
  );
  // What `info` tells of a resampled file is true of the file's own cells.
  const own = unturned && !options.crop ? unturned.raster : raster;
  const ownPlan = { area: wholeArea(own), stride: Math.max(own.width, own.height), flip, at: [] };
  const measured = own === raster ? found : await readCells(own, ownPlan, code, options, notes);
  const units = chooseUnits(raster, code, found, notes);
  const { cellSize = null, skew = 0, ...globe } = geo
    ? await groundAt(geo, area.left + area.width / 2, area.top + area.height / 2)
    : {};
  const atCentre = geo && options.crop ? await groundAt(geo, geo.columns / 2, geo.rows / 2) : null;
  if (skew > MOST_SKEW) {
    notes.push(
      `Its projection skews the ground by ${skew}° here; gdalwarp -t_srs gives it another.`,
    );
  }
  if (depths) notes.push("Its system counts downwards, so its values are depths.");
  const [values, ceiling, water] = found.surfaces;
  const places = cells.map(([col, row], n) => ({
    col,
    row,
    values: found.samples.slice(9 * n, 9 * n + 9),
    stride: 1,
  }));
  const map = {
    grid: {
      width: found.width,
      height: found.height,
      values,
      col0: area.left,
      row0: area.top,
      stride,
      cellSize,
      ...units,
      ...globe,
      ...depths && { depths },
    },
    ...(options.cave ? { cave: { ceiling, water } } : {}),
    info: {
      format,
      width: own.width,
      height: own.height,
      min: finiteOrNull(measured.min),
      max: finiteOrNull(measured.max),
      nodataCount: measured.voids,
      cellSizeM: own !== raster ? unturned!.cellSize : atCentre?.cellSize ?? cellSize,
      metresPerValue: units.metresPerValue,
      crs: geo?.crs.name ?? null,
      bounds: geo && boundsOf(geo),
      notes: [...new Set([...raster.notes ?? [], ...notes])],
      samples: places.map(({ values }) => finiteOrNull(values[4])),
    },
    geo,
  };
  return {
    map,
    survey: { geo, fullScale: units.fullScale, places, landmarks: found.finder?.finish() ?? null },
  };
}

/** The map that an open raster holds. */
export async function mapOf(raster: Raster, options: MapOptions): Promise<LoadedMap> {
  const maxSize = Math.min(options.maxSize ?? DEFAULT_MAX_SIZE, WHOLE_SIDE);
  if (!(maxSize >= 2)) throw new UsageError("--max-size must be 2 or more.");
  const { map } = await readMap(raster, options, Math.floor(maxSize));
  const { grid, info } = map;
  if (grid.values.every(Number.isNaN)) {
    throw new InputError(
      info.min === null
        ? NO_GROUND
        : "its few cells with data are lost in reducing it. Show them with --crop COL,ROW,W,H.",
    );
  }
  if (grid.stride === 1) return map;
  const reduced = `Reduced to ${grid.width} × ${grid.height} (1 cell in ${grid.stride} each ` +
    "way); --crop COL,ROW,W,H shows a part in full, --max-size N keeps more.";
  return { ...map, info: { ...info, notes: [...info.notes, reduced] } };
}

/** Measures an open raster without holding its cells. */
export async function infoOf(raster: Raster, options: MapOptions): Promise<Surveyed> {
  const { map, survey } = await readMap(raster, options, 2, true);
  return { ...map.info, survey };
}

/** Reads a heightmap or an elevation model. Throws an `InputError` for a file it can't read. */
export function loadMap(path: string, options: MapOptions = {}): Promise<LoadedMap> {
  return withRaster(path, options, (raster: Raster) => mapOf(raster, options));
}

/** Measures a map without holding its cells. */
export function loadInfo(path: string, options: MapOptions = {}): Promise<Surveyed> {
  return withRaster(path, options, (raster: Raster) => infoOf(raster, options));
}

/** Reads a picture in any format that a map can have, averaged down to `maxSize` (4096) a side. */
export function loadImage(path: string, options: { maxSize?: number } = {}): Promise<Image> {
  const maxSize = Math.min(options.maxSize ?? DEFAULT_PICTURE_SIZE, WHOLE_SIDE);
  return withRaster(
    path,
    "picture",
    (raster: Raster): Promise<Image> => readPicture(raster, maxSize),
  );
}
