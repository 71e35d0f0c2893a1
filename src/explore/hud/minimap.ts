// A map in the picture's top right corner, with the camera's place and what it looks at.

import type { FrameSize } from "../../frame/frame.ts";
import type { Image } from "../../core/grid.ts";
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, length, lerp } from "../../math/scalar.ts";
import type { View } from "../../scene/view.ts";
import type { Spot, TerrainQuery } from "../../terrain/query.ts";

type Colour = readonly [number, number, number];

/** The share of the picture's height that the map's longer side takes. */
const SHARE = 0.34;
/** Pixels that it takes at least, if the picture has them. */
const LEAST = 22;
const HEIGHT_TINTS: readonly Colour[] = [
  [62, 112, 66],
  [128, 138, 84],
  [140, 118, 96],
  [226, 226, 230],
];
const WATER: Colour = [46, 98, 168];
const SOLID: Colour = [22, 22, 26];
const CAVE_FLOOR: Colour = [158, 140, 116];
const BORDER: Colour = [8, 8, 10];
const SIGHT: Colour = [255, 236, 80];
const MARKER: Colour = [255, 24, 24];

function colourAt(land: TerrainQuery, spot: Spot, water: number | null, pixel: number): Colour {
  const { heights, min, max, cave, zScale, cellX } = land.terrain;
  const at = land.sampleAt(spot), height = heights[at];
  if (Number.isNaN(height) || cave && cave.ceiling[at] <= height) return SOLID;
  if (height <= (cave ? cave.pools[at] : water ?? NaN)) return WATER;
  if (cave) return CAVE_FLOOR;
  // Light from the north-west, as on printed maps.
  const reach = Math.max(pixel, land.terrain.stride);
  const before = heights[land.sampleAt({ col: spot.col - reach, row: spot.row - reach })];
  const light = clamp(1 + 0.6 * ((height - before) * zScale / (reach * cellX) || 0), 0.55, 1.2);
  const level = ((height - min) / (max - min) || 0) * (HEIGHT_TINTS.length - 1);
  const low = clamp(Math.floor(level), 0, HEIGHT_TINTS.length - 2);
  const channel = (c: number): number =>
    Math.min(light * lerp(HEIGHT_TINTS[low][c], HEIGHT_TINTS[low + 1][c], level - low), 255);
  return [channel(0), channel(1), channel(2)];
}

function paint(image: Image, x: number, y: number, colour: Colour, share: number): void {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) return;
  const at = (y * image.width + x) * 4;
  for (let c = 0; c < 3; c++) {
    image.data[at + c] = lerp(image.data[at + c], colour[c], share);
  }
  image.data[at + 3] = 255;
}

/** The map, inside a border one pixel wide. */
function drawChart(land: TerrainQuery, width: number, height: number, water: number | null): Image {
  const chart = { width, height, data: new Uint8Array(width * height * 4) };
  const pixel = (land.east - land.west) / width;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const edge = x === 0 || y === 0 || x === width - 1 || y === height - 1;
      const spot = land.at((x - 0.5) / (width - 2), (y - 0.5) / (height - 2));
      paint(chart, x, y, edge ? BORDER : colourAt(land, spot, water, pixel), 1);
    }
  }
  return chart;
}

export class Minimap {
  #chart: { image: Image; land: TerrainQuery; water: number | null } | null = null;

  #chartOf(land: TerrainQuery, width: number, height: number, water: number | null): Image {
    const kept = this.#chart;
    const fresh = kept?.land === land && kept.water === water &&
      kept.image.width === width &&
      kept.image.height === height;
    if (!fresh) {
      this.#chart = { image: drawChart(land, width, height, water), land, water };
    }
    return this.#chart!.image;
  }

  /** Draws over `frame`. A camera that is off the map is shown at the nearest edge. */
  draw(frame: Image, size: FrameSize, land: TerrainQuery, { camera, water }: View): void {
    const aspect = size.pixelAspect ?? 1;
    const side = Math.min(
      Math.max(frame.height * SHARE, LEAST),
      frame.height * 0.8,
      frame.width * aspect * 0.45,
    );
    const across = (land.east - land.west) * land.terrain.cellX / land.side;
    const down = (land.south - land.north) * land.terrain.cellY / land.side;
    if (side < 4) return;
    const width = Math.max(Math.round(side * across / aspect), 3);
    const height = Math.max(Math.round(side * down), 3);
    const margin = Math.floor(frame.height / 60);
    const left = frame.width - width - margin, top = margin;
    if (left < 0) return;
    const { data } = this.#chartOf(land, width, height, water);
    for (let y = 0; y < height; y++) {
      const row = data.subarray(y * width * 4, (y + 1) * width * 4);
      frame.data.set(row, ((top + y) * frame.width + left) * 4);
    }

    const { col, row } = land.nearestInside(camera);
    const eyeX = Math.round(1 + (width - 3) * (col - land.west) / (land.east - land.west));
    const eyeY = Math.round(1 + (height - 3) * (row - land.north) / (land.south - land.north));
    const reach = Math.max(side * 0.22, 7), dot = Math.max(side / 50, 1);
    const east = sinDeg(camera.heading), south = -cosDeg(camera.heading);
    const cols = Math.ceil(reach / aspect), rows = Math.ceil(reach);
    for (let dy = -rows; dy <= rows; dy++) {
      for (let dx = -cols; dx <= cols; dx++) {
        const distance = length(dx * aspect, dy), ahead = dx * aspect * east + dy * south;
        const x = left + eyeX + dx, y = top + eyeY + dy;
        if (distance <= dot) paint(frame, x, y, MARKER, 1);
        else if (distance <= reach && ahead >= distance * 0.88) {
          paint(frame, x, y, SIGHT, 1 - 0.7 * distance / reach);
        }
      }
    }
  }
}
