// The ground's own colours from edge to edge, unlit, for a mesh that its viewer lights.

import type { Image } from "../../core/grid.ts";
import type { PlacedPicture } from "../../core/layers.ts";
import { clamp } from "../../math/scalar.ts";
import type { BakedLook } from "../../options/look.ts";
import { encode, mix } from "../../raster/sampling/colour.ts";
import { paintDrape } from "../../scene/bake/drape.ts";
import { bakeRow } from "../../scene/bake/surface.ts";
import { SurfaceRow } from "../../scene/bake/surface_row.ts";
import { daylightAt } from "../../scene/light/daylight.ts";
import { LARGEST_SURFACE } from "../../scene/light/lighting.ts";
import type { World } from "../../scene/world.ts";
import { keyAt } from "../../terrain/chunks/layout.ts";
import { latitudeOf } from "../../terrain/measure/cover.ts";
import { lakeLevel } from "../../terrain/lakes.ts";
import type { ReadImagery } from "../../terrain/pyramid/tiles.ts";

const LEAST_SIDE = 1024;
const WATER = 0x6e5226, OPAQUE = 0xff000000;

/** A texel for each sample, or for each pixel of a drape, within limits. */
function sizeOf({ terrain: { width, height, stride }, drape }: World): [number, number] {
  const longer = Math.max(width, height) - 1, draped = Math.max(...drape?.density ?? [0]) * stride;
  const gain = clamp(longer * Math.max(1, draped), LEAST_SIDE, LARGEST_SURFACE) / longer;
  const texels = (samples: number): number => Math.max(1, Math.round((samples - 1) * gain));
  return [texels(width), texels(height)];
}

function imageOf(width: number, height: number, texels: Int32Array): Image {
  return { width, height, data: new Uint8Array(texels.buffer) };
}

function packed({ red, green, blue }: SurfaceRow, x: number): number {
  return encode(red[x]) | encode(green[x]) << 8 | encode(blue[x]) << 16;
}

/** A draped tile set comes a chunk at a time, and is joined into one picture of the whole grid. */
async function joinImagery(world: World, read: ReadImagery): Promise<PlacedPicture> {
  const { edges } = world, [width, height] = sizeOf(world), row = new SurfaceRow(world, width);
  const level = Math.round(Math.log2(row.colGap)), texels = new Int32Array(width * height);
  const [first, last] = [edges.west, edges.east].map((col) => keyAt(level, col, 0).x);
  let pictures: (PlacedPicture | null)[] = [], held = NaN;
  for (let line = 0; line < height; line++) {
    row.row = edges.north + (line + 0.5) / height * (edges.south - edges.north);
    const { y } = keyAt(level, 0, row.row);
    if (y !== held) {
      const chunk = (_: unknown, n: number) => read({ level, x: first + n, y, enlarged: 0 });
      pictures = await Promise.all(Array.from({ length: last - first + 1 }, chunk));
      held = y;
    }
    // Over black, the colours come out multiplied by their alpha, as a placed picture's are.
    for (const channel of [row.red, row.green, row.blue, row.given]) channel.fill(0);
    for (const picture of pictures) if (picture) paintDrape(picture, 1, row);
    for (let x = 0; x < width; x++) {
      texels[line * width + x] = packed(row, x) | row.given[x] * 255 << 24;
    }
  }
  const points = Float32Array.of(0, 0, width, 0, 0, height, width, height);
  return { levels: [imageOf(width, height, texels)], lattice: { ...edges, steps: 1, points } };
}

export async function textureOf(world: World, look: BakedLook, read?: ReadImagery): Promise<Image> {
  const { terrain, cover, options } = world, [width, height] = sizeOf(world);
  const imagery = read && await joinImagery(world, read);
  const baking = { look, imagery, daylight: daylightAt(options, look.time, cover.body, world.sun) };
  const row = new SurfaceRow(world, width), lit = new Int32Array(width);
  const texels = new Int32Array(width * height), sea = look.water ?? -Infinity;
  for (let y = 0, at = 0; y < height; y++) {
    row.measure((y + 0.5) * (terrain.height - 1) / height);
    row.latitude = latitudeOf(cover, row.row);
    row.sunlit.fill(1);
    row.open.fill(1);
    bakeRow(world, baking, row, lit);
    for (let x = 0; x < width; x++) {
      // Water is no part of the mesh, so it is painted on, except over data.
      const inLake = lakeLevel(terrain, row.first + x * row.gap, row.j) > -Infinity;
      const wet = inLake || row.height[x] <= sea ? 1 - row.given[x] : 0;
      texels[at++] = mix(packed(row, x), WATER, wet * 256 | 0) | OPAQUE;
    }
  }
  return imageOf(width, height, texels);
}
