// Heights, slopes and normals as GeoTIFF, PNG and R16.

import type { Image } from "../../core/grid.ts";
import { encodeGreyPng, encodePng } from "../../formats/write/png.ts";
import {
  encodeFloatTiff,
  encodeImageTiff,
  namesSystem,
  type TiffPlace,
} from "../../formats/write/tiff.ts";
import { LOCAL_METRES } from "../../geo/georeference.ts";
import { interpolate } from "../../sources/resample.ts";
import { heightMapping, measureTerrain } from "../../terrain/measure/measure.ts";
import { cellCount, roughly } from "../../terrain/statistics.ts";
import type { Range, Terrain } from "../../terrain/terrain.ts";
import { type Contents, type ExportJob, FLOOR_NOTE } from "./job.ts";
import { fieldOf, gradientsOf, type HeightField, unitOf } from "./height_field.ts";

const WHITE = 65535;

/** Corner to corner, so that each new sample is the ground's height at its own place. */
function resized(field: HeightField, [width, height]: readonly [number, number]): HeightField {
  const region = { ...field, left: 0, top: 0 }, values = new Float32Array(width * height);
  const [lastI, lastJ] = [field.width - 1, field.height - 1];
  const across = lastI / Math.max(1, width - 1), down = lastJ / Math.max(1, height - 1);
  // Interpolation reads the next sample too, so it stops just short of the last.
  const within = (at: number, last: number): number => Math.min(at, last * (1 - 1e-15));
  for (let j = 0, at = 0; j < height; j++) {
    const y = within(j * down, lastJ);
    for (let i = 0; i < width; i++) {
      values[at++] = interpolate(field.values, region, within(i * across, lastI), y);
    }
  }
  return { width, height, values, dx: field.dx * across, dy: field.dy * down };
}

interface Measured {
  readonly terrain: Terrain;
  readonly field: HeightField;
}

/** A kind of file that can mark no data keeps its voids, unless it is asked to fill them. */
function measure({ scene: { source }, invocation, notes }: ExportJob, marks: boolean): Measured {
  const { voids = marks ? "open" : undefined } = source.options, { resize } = invocation.options;
  const terrain = measureTerrain({ ...source, options: { ...source.options, voids } }, notes);
  const field = fieldOf(terrain, source.options.exaggerate);
  if (source.cave) notes.push(FLOOR_NOTE);
  return { terrain, field: resize ? resized(field, resize) : field };
}

/** In degrees. */
function slopesOf({ terrain, field }: Measured): Float32Array {
  const slopes = new Float32Array(field.values.length);
  gradientsOf(field, terrain.zScale, (at: number, east: number, south: number): void => {
    slopes[at] = Math.atan(Math.sqrt(east * east + south * south)) * 180 / Math.PI;
  });
  return slopes;
}

function normalsOf({ terrain, field }: Measured, notes: string[]): Image {
  const { width, height } = field, data = new Uint8Array(width * height * 4);
  gradientsOf(field, terrain.zScale, (at: number, east: number, south: number): void => {
    const scale = 127.5 / Math.sqrt(1 + east * east + south * south);
    data[4 * at] = 128 - (east * scale || 0);
    data[4 * at + 1] = 128 + (south * scale || 0);
    data[4 * at + 2] = 128 + (scale || 127);
    data[4 * at + 3] = Number.isNaN(scale) ? 0 : 255;
  });
  notes.push(`${width} × ${height} normals: red is east, green north and blue up, as in OpenGL.`);
  return { width, height, data };
}

/** A map with a scale but no place lies on a plane of its own, so that its slopes stay true. */
function placeOf({ scene: { geo }, notes }: ExportJob, measured: Measured): TiffPlace | null {
  const { terrain: { col0, row0, cellX, cellY, metric }, field: { dx, dy } } = measured;
  if (!geo && !metric) return null;
  const { crs, west, north, cellWidth, cellHeight } = geo ??
    { crs: LOCAL_METRES, west: 0, north: 0, cellWidth: cellX, cellHeight: cellY };
  if (!namesSystem(crs)) notes.push("The GeoTIFF has coordinates, but names no reference system.");
  const across = dx / cellX, down = dy / cellY;
  return {
    crs,
    west: west + (col0 + 0.5 - across / 2) * cellWidth,
    north: north - (row0 + 0.5 - down / 2) * cellHeight,
    cellWidth: across * cellWidth,
    cellHeight: down * cellHeight,
  };
}

export async function writeTiff(job: ExportJob): Promise<Contents[]> {
  const measured = measure(job, true), { terrain, field } = measured, { notes } = job;
  const place = placeOf(job, measured), { layer, exaggerate = 1 } = job.invocation.options;
  if (layer === "normal") return [await encodeImageTiff(normalsOf(measured, notes), place)];
  const size = `${field.width} × ${field.height}`;
  if (layer === "slope") {
    notes.push(`${size} slopes, in degrees.`);
    return [await encodeFloatTiff({ ...field, values: slopesOf(measured) }, place)];
  }
  const unit = unitOf(terrain);
  const [low, high] = [terrain.min, terrain.max].map((height) => short(height * exaggerate));
  notes.push(`${size} heights, from ${low} to ${high}${unit ? ` ${unit}` : ""}.`);
  return [await encodeFloatTiff(field, place, unit)];
}

/** As few digits as tell a 32-bit float from its neighbours. */
function short(value: number): number {
  const digits = [6, 7, 8].find((n) => Math.fround(+value.toPrecision(n)) === Math.fround(value));
  return +value.toPrecision(digits ?? 9);
}

/** A picture keeps its black and its white, so that parts of one still fit together. */
function rangeFor({ scene: { source: { grid, options } } }: ExportJob, terrain: Terrain): Range {
  const [scale, offset] = heightMapping(grid, options), { exaggerate = 1 } = options;
  const ends = grid.fullScale === null ? [] : [offset, offset + scale * grid.fullScale];
  const [low, high] = [Math.min, Math.max]
    .map((end) => short(end(terrain.min, terrain.max, ...ends) * exaggerate));
  return [low, high > low ? high : low + 1];
}

/** What an engine must be told, as the flags that read the file back. */
function describeScale({ terrain, field }: Measured, [low, high]: Range): string {
  const { width, height, dx, dy } = field, rounded = (n: number): number => roughly(n, 7);
  const unit = unitOf(terrain);
  const range = [low, high].map((end) =>
    terrain.zScale === 1 ? end : rounded(end * terrain.zScale)
  );
  const cell = [...new Set([dx, dy].map(rounded))];
  return `${width} × ${height} heights: 0 is ${low} and ${WHITE} is ${high}` +
    `${unit ? ` ${unit}` : ""}. Read them with --heights ${range} --cell-size ${cell}`;
}

function sixteenBitsOf(job: ExportJob, measured: Measured, more: string = ""): Uint16Array {
  const { notes } = job, slope = job.invocation.options.layer === "slope", { field } = measured;
  const values = slope ? slopesOf(measured) : field.values;
  const [low, high] = slope ? [0, 90] : rangeFor(job, measured.terrain);
  const steps = new Uint16Array(values.length), perUnit = WHITE / (high - low);
  let voids = 0;
  for (let at = 0; at < values.length; at++) {
    if (Number.isNaN(values[at])) voids++;
    else steps[at] = Math.min(WHITE, Math.max(0, Math.round((values[at] - low) * perUnit)));
  }
  if (voids > 0) {
    notes.push(`0 is written for ${cellCount(voids)} with no data; --voids fill makes heights up.`);
  }
  notes.push(
    slope
      ? `${field.width} × ${field.height} slopes: 0 is level and ${WHITE} is 90°.`
      : describeScale(measured, [low, high]) + more,
  );
  return steps;
}

export async function writePng(job: ExportJob): Promise<Contents[]> {
  const measured = measure(job, false), { width, height } = measured.field;
  return [
    job.invocation.options.layer === "normal"
      ? await encodePng(normalsOf(measured, job.notes))
      : await encodeGreyPng(width, height, sixteenBitsOf(job, measured)),
  ];
}

/** Little-endian, north first, with no header. */
export function writeR16(job: ExportJob): Promise<Contents[]> {
  const measured = measure(job, false), { width, height } = measured.field;
  const steps = sixteenBitsOf(job, measured, width === height ? "" : ` --raw ${width}x${height}`);
  return Promise.resolve([new Uint8Array(steps.buffer)]);
}
