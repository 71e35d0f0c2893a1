// A drape from one picture or raster.
import { InputError } from "../../core/errors.ts";
import { type CellArea, type Image, isOpaque, type Region } from "../../core/grid.ts";
import type { Drape, Legend } from "../../core/layers.ts";
import { cropped, type Raster } from "../../formats/bytes/raster.ts";
import { readPicture } from "../../formats/picture.ts";
import type { Georeference } from "../../geo/georeference.ts";
import type { Pair } from "../../geo/transform.ts";
import type { ReadImagery } from "../../terrain/pyramid/tiles.ts";
import { coloured, legendOfBand } from "./colours.ts";
import { levelsOf } from "./levels.ts";
import {
  areaAround,
  coversAll,
  densityOf,
  describeExtent,
  footprintOf,
  latticeOf,
  openPlacing,
  pixelsOver,
  type Placing,
} from "./placing.ts";

/** The map that a drape is to lie on. Plain data. */
export interface DrapedMap {
  readonly geo: Georeference | null;
  /** The outer edges of the cells that are shown. */
  readonly area: CellArea;
  /** The cells that a picture without coordinates is stretched over. */
  readonly whole: CellArea;
}

export interface OpenedDrape {
  readonly drape: Drape;
  /** What was guessed. */
  readonly notes: readonly string[];
  /** Set for a tile set. */
  readonly imagery?: ReadImagery;
}

/** The most pixels each way that are kept of a picture that has a place, and of one that is stretched. */
const MOST_PLACED = 8192, MOST_STRETCHED = 4096;

export async function missed(
  map: DrapedMap,
  geo: Georeference,
  pixels: CellArea,
): Promise<InputError> {
  const { west, east, north, south } = pixels;
  const cells = { west: west - 0.5, east: east - 0.5, north: north - 0.5, south: south - 0.5 };
  return new InputError(
    `the drape misses the map. It covers ${await describeExtent(geo, cells)}.\n` +
      `The map covers ${await describeExtent(map.geo!, map.area)}.`,
  );
}

function stretching({ west, east, north, south }: CellArea, { width, height }: Raster): Placing {
  const across = width / (east - west), down = height / (south - north);
  return {
    toPixel: (col: number, row: number): Pair => [(col - west) * across, (row - north) * down],
    toCell: (x: number, y: number): Pair => [west + x / across, north + y / down],
    assumed: false,
  };
}

/** The pixels that are needed, with one to spare. All columns, if they run across the antimeridian. */
function windowOf(points: Pair[][], { width, height }: Raster, period: number = 0): Region {
  const { west, east, north, south } = areaAround(points.flat());
  const wraps = period > 0 && (west + period < width || east > period);
  const left = wraps ? 0 : Math.max(Math.floor(west) - 1, 0),
    top = Math.max(Math.floor(north) - 1, 0);
  const right = wraps ? width : Math.min(Math.ceil(east) + 1, width);
  return { left, top, width: right - left, height: Math.min(Math.ceil(south) + 1, height) - top };
}

function describeColours({ kind, entries }: Legend): string {
  if (kind === "classes") {
    return `The drape's values are coloured as classes: ${
      entries.map(({ label }) => label).join(", ")
    }.`;
  }
  return `The drape has one band, coloured from violet at ${entries[0].label} to yellow at ` +
    `${entries.at(-1)!.label}; gdal_translate -b 1 -b 1 -b 1 makes a copy that stays grey.`;
}

/** `name` is fit for a legend. Throws an `InputError` if the raster misses the map. */
export async function drapeOfRaster(
  raster: Raster,
  name: string,
  map: DrapedMap,
): Promise<OpenedDrape> {
  const geo = map.geo && raster.geo, notes: string[] = [];
  const placing = geo ? await openPlacing(map.geo!, geo) : stretching(map.whole, raster);
  const pixels = { west: 0, east: raster.width, north: 0, south: raster.height };
  const area = footprintOf(placing, pixels, map.area);
  if (area === null) throw await missed(map, geo!, pixels);
  const points = pixelsOver(placing, area), window = windowOf(points, raster, placing.period);
  const most = geo ? MOST_PLACED : MOST_STRETCHED, side = Math.max(window.width, window.height);
  if (side > most && raster.overviews && geo) {
    const overviews = await raster.overviews();
    const fitting = overviews.find(({ width }) => side * width / raster.width <= most - 4);
    if (fitting) {
      return reduced(await drapeOfRaster(fitting, name, map), raster.width / fitting.width);
    }
  }

  const part = cropped(raster, window);
  const measured = raster.bands < 3 && (raster.geo || raster.white === null);
  const legend = measured ? await legendOfBand(part, name) : undefined;
  const image: Image = await readPicture(legend ? coloured(part, legend) : part, most);
  const scale: Pair = [image.width / window.width, image.height / window.height];
  const lattice = latticeOf(area, points, [window.left, window.top], scale);
  const period = placing.period && window.width === raster.width
    ? placing.period * scale[0]
    : undefined;
  const [across, down] = densityOf(placing, area);

  if (placing.assumed) {
    notes.push("The drape and the map are taken to share a system, since one of them names none.");
  } else if (geo?.crs.name === null && geo.crs.kind === "geographic") {
    notes.push("The drape names no system, and its coordinates are taken as degrees.");
  } else if (!geo && (raster.geo ?? map.geo)) {
    const lacking = raster.geo ? "map" : "drape";
    notes.push(`The ${lacking} has no coordinates, so the drape is stretched over the whole map.`);
  }
  if (legend?.entries.length) notes.push(describeColours(legend));
  if (!image.data.some((byte: number, at: number): boolean => at % 4 === 3 && byte > 0)) {
    notes.push("The drape is transparent or has no data wherever it overlaps the map.");
  }
  const { west, east, north, south } = map.area;
  const centres = { west: west + 0.5, east: east - 0.5, north: north + 0.5, south: south - 0.5 };
  const drape: Drape = {
    picture: { levels: levelsOf(image), lattice, period, crisp: legend?.kind === "classes" },
    area,
    density: [across * scale[0], down * scale[1]],
    solid: isOpaque(image) && coversAll(placing, pixels, centres),
    legend,
  };
  return side > most && geo ? reduced({ drape, notes }, 1 / scale[0]) : { drape, notes };
}

function reduced({ drape, notes }: OpenedDrape, factor: number): OpenedDrape {
  const note = `The drape is over ${MOST_PLACED} pixels wide, and is shown ${Math.round(factor)} ` +
    "times coarser; --crop, or a tile set of it, shows it in full.";
  return { drape, notes: [...notes, note] };
}

/** An image in memory as a raster. */
export function rasterOfImage({ width, height, data }: Image, geo?: Georeference): Raster {
  const block = { left: 0, top: 0, width, height, samples: data };
  return { format: "image", width, height, bands: 4, white: 255, geo, blocks: () => [block] };
}
