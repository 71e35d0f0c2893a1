// A map in the picture's top right corner, with the camera's place and what it looks at.

import type { FrameSize } from "../../frame/frame.ts";
import type { CellArea, Image, Rgb } from "../../core/grid.ts";
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, length, lerp } from "../../math/scalar.ts";
import type { View } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query/query.ts";

/** The share of the picture's height that the map's longer side takes. */
const SHARE = 0.34;
/** Pixels that it takes at least, if the picture has them. */
const LEAST = 22;
/** An endless map's chart moves in steps of which this many reach from its middle to its edge. */
const STEPS_TO_EDGE = 3;
const HEIGHT_TINTS: readonly Rgb[] = [
  [62, 112, 66],
  [128, 138, 84],
  [140, 118, 96],
  [226, 226, 230],
];
const WATER: Rgb = [46, 98, 168];
const SOLID: Rgb = [22, 22, 26];
const CAVE_FLOOR: Rgb = [158, 140, 116];
const BORDER: Rgb = [8, 8, 10];
const SIGHT: Rgb = [255, 236, 80];
const MARKER: Rgb = [255, 24, 24];

function colourAt(land: TerrainQuery, spot: Spot, water: number | null, pixel: number): Rgb {
  const { min, max, cave, zScale, cellX } = land.terrain;
  const at = land.sampleAt(spot), height = land.nearestHeight(spot, pixel / 2);
  if (Number.isNaN(height) || cave && cave.ceiling[at] <= height) return SOLID;
  if (height <= (cave ? cave.pools[at] : water ?? NaN)) return WATER;
  if (land.isLake(spot, pixel / 2)) return WATER;
  if (cave) return CAVE_FLOOR;
  // Light from the north-west, as on printed maps.
  const reach = Math.max(pixel, land.terrainAt(spot, pixel / 2).stride);
  const before = land.nearestHeight({ col: spot.col - reach, row: spot.row - reach }, pixel / 2);
  const light = clamp(1 + 0.6 * ((height - before) * zScale / (reach * cellX) || 0), 0.55, 1.2);
  const level = ((height - min) / (max - min) || 0) * (HEIGHT_TINTS.length - 1);
  const low = clamp(Math.floor(level), 0, HEIGHT_TINTS.length - 2);
  const channel = (c: number): number =>
    Math.min(light * lerp(HEIGHT_TINTS[low][c], HEIGHT_TINTS[low + 1][c], level - low), 255);
  return [channel(0), channel(1), channel(2)];
}

function paint(image: Image, x: number, y: number, colour: Rgb, share: number): void {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) return;
  const at = (y * image.width + x) * 4;
  for (let c = 0; c < 3; c++) {
    image.data[at + c] = lerp(image.data[at + c], colour[c], share);
  }
  image.data[at + 3] = 255;
}

/** The map, inside a border one pixel wide. */
function drawChart(
  land: TerrainQuery,
  area: CellArea,
  width: number,
  height: number,
  water: number | null,
): Image {
  const chart = { width, height, data: new Uint8Array(width * height * 4) };
  const { west, east, north, south } = area, pixel = (east - west) / width;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const edge = x === 0 || y === 0 || x === width - 1 || y === height - 1;
      const spot = {
        col: lerp(west, east, (x - 0.5) / (width - 2)),
        row: lerp(north, south, (y - 0.5) / (height - 2)),
      };
      paint(chart, x, y, edge ? BORDER : colourAt(land, spot, water, pixel), 1);
    }
  }
  return chart;
}

/** The whole map or, if it is endless, a square around the camera that moves in steps. */
function areaShown(land: TerrainQuery, camera: Spot): CellArea {
  if (land.east - land.west < Infinity) return land.landscape;
  const half = (land.landscape.east - land.landscape.west) / 2, step = half / STEPS_TO_EDGE;
  const col = Math.round(camera.col / step) * step, row = Math.round(camera.row / step) * step;
  return { west: col - half, east: col + half, north: row - half, south: row + half };
}

export class Minimap {
  #chart: { image: Image; land: TerrainQuery; state: string; rough: boolean } | null = null;

  /**
   * Draws over `frame`. A camera that is off the map is shown at the nearest edge. A chart that was
   * made while ground was `pending` is made again once it has come.
   */
  draw(
    frame: Image,
    size: FrameSize,
    land: TerrainQuery,
    { camera, water }: View,
    pending: number = 0,
  ): void {
    const area = areaShown(land, camera), { west, east, north, south } = area;
    const aspect = size.pixelAspect ?? 1;
    const side = Math.min(
      Math.max(frame.height * SHARE, LEAST),
      frame.height * 0.8,
      frame.width * aspect * 0.45,
    );
    const across = (east - west) * land.terrain.cellX / land.side;
    const down = (south - north) * land.terrain.cellY / land.side;
    if (side < 4) return;
    const width = Math.max(Math.round(side * across / aspect), 3);
    const height = Math.max(Math.round(side * down), 3);
    const margin = Math.floor(frame.height / 60);
    const left = frame.width - width - margin, top = margin;
    if (left < 0) return;
    const state = String([west, north, width, height, water]), kept = this.#chart;
    if (kept?.land !== land || kept.state !== state || kept.rough && pending === 0) {
      const image = drawChart(land, area, width, height, water);
      this.#chart = { image, land, state, rough: pending > 0 };
    }
    const { data } = this.#chart!.image;
    for (let y = 0; y < height; y++) {
      const row = data.subarray(y * width * 4, (y + 1) * width * 4);
      frame.data.set(row, ((top + y) * frame.width + left) * 4);
    }

    const { col, row } = land.nearestInside(camera);
    const eyeX = Math.round(1 + (width - 3) * (col - west) / (east - west));
    const eyeY = Math.round(1 + (height - 3) * (row - north) / (south - north));
    const reach = Math.max(side * 0.22, 7), dot = Math.max(side / 50, 1);
    const aheadX = sinDeg(camera.heading), aheadY = -cosDeg(camera.heading);
    const cols = Math.ceil(reach / aspect), rows = Math.ceil(reach);
    for (let dy = -rows; dy <= rows; dy++) {
      for (let dx = -cols; dx <= cols; dx++) {
        const distance = length(dx * aspect, dy), ahead = dx * aspect * aheadX + dy * aheadY;
        const x = left + eyeX + dx, y = top + eyeY + dy;
        if (distance <= dot) paint(frame, x, y, MARKER, 1);
        else if (distance <= reach && ahead >= distance * 0.88) {
          paint(frame, x, y, SIGHT, 1 - 0.7 * distance / reach);
        }
      }
    }
  }
}
