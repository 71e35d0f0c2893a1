// The shadows of near trees. Each stand has a picture of those that fall on it, finer than any baked
// surface, which darkens the ground once that is shaded.
import { carveFrom } from "../../core/memory.ts";
import { length, smoothstep } from "../../math/scalar.ts";
import { encode } from "../../raster/sampling/colour.ts";
import { levelFor } from "../../raster/sampling/colour_map.ts";
import {
  type DetailTexture,
  detailTextureOf,
  sampleGreyRun,
} from "../../raster/sampling/detail_texture.ts";
import { bilinear } from "../../terrain/terrain.ts";
import type { Daylight } from "../daylight.ts";
import type { PassContext } from "../pass_context.ts";
import { FIRST_PIECE, GROUND } from "../tags.ts";
import type { Foliage } from "./foliage.ts";
import { COVER_BYTE, MARGIN, ROOT } from "./model.ts";
import type { Plot, SeenPlot } from "./plots.ts";
import { SPECIES } from "./species.ts";
import { BORDER, type Sprite, spritesOf } from "./sprites.ts";
import {
  DARKNESS,
  EAST,
  HEIGHT,
  KIND,
  SHADOW,
  SOUTH,
  type Stand,
  standOf,
  TREE_SIZE,
  treesOf,
  WIDTH,
} from "./stands.ts";

/** A picture's side, and the part of it on each side that lies beyond its stand, in texels. */
const SIDE = 256, APRON = 16, INNER = SIDE - 2 * APRON;
/** Enough for it and its mipmaps, and how many a thread keeps. */
const BYTES = 360_000, MOST_KEPT = 64;
/** Shadows reach this share as far as trees do, and fade over the second half of that. */
const REACH = 0.2;
/** How dark the ground is right under a crown, whatever the sun. */
const UNDER_CROWN = 0.5;
/** A span has at most 2^SPAN_BITS pixels, and ends where depth has changed by this share. */
const SPAN_BITS = 4, DEPTH_BREAK = 0.04;

interface Shadows {
  /** The stands around, which cast them. On a map in chunks, more may come. */
  readonly casters: readonly Stand[];
  /** Null if there are none. */
  readonly texture: DetailTexture | null;
}

const KEPT = new Map<Stand, Shadows>(), COVERS = new Map<Sprite, Float32Array>();
const IMAGE = { width: SIDE, height: SIDE, data: new Uint8Array(SIDE * SIDE * 4) };
const POINT = new Float64Array(2), DARK = new Int32Array(1 << SPAN_BITS);

/** The stands within one stand of this one. */
function castersOf({ west, east, north, south }: Stand, plots: readonly SeenPlot[]): Stand[] {
  const casters: Stand[] = [];
  for (const { plot } of plots) {
    const { area, standCols, standRows } = plot, cols = 0.9 * standCols, rows = 0.9 * standRows;
    const lastX = (Math.min(east + cols, area.east) - area.west) / standCols;
    const lastY = (Math.min(south + rows, area.south) - area.north) / standRows;
    if (west - cols >= area.east || north - rows >= area.south) continue;
    for (let y = Math.max((north - rows - area.north) / standRows | 0, 0); y < lastY; y++) {
      for (let x = Math.max((west - cols - area.west) / standCols | 0, 0); x < lastX; x++) {
        casters.push(standOf(plot, x, y));
      }
    }
  }
  return casters;
}

/**
 * Lays a sprite on `IMAGE`, with its foot at (x, y) and its head `long` texels away from the sun.
 * The darker of two shadows counts, so their order doesn't.
 */
function cast(
  sprite: Sprite,
  { sunX, sunY }: Daylight,
  x: number,
  y: number,
  long: number,
  wide: number,
  darkness: number,
): void {
  const level = length(sunX, sunY),
    awayX = level > 0 ? -sunX / level : 1,
    awayY = level > 0 ? -sunY / level : 0;
  const { width, height, texels } = sprite, { data } = IMAGE, pitch = width + 2 * BORDER;
  if (!COVERS.has(sprite)) {
    COVERS.set(
      sprite,
      Float32Array.from(texels, (texel) => texel >> COVER_BYTE & 255),
    );
  }
  const covers = COVERS.get(sprite)!, half = Math.abs(wide) / 2, steep = Math.abs(awayY) > 0.05;
  const top = Math.max(Math.min(y, y + awayY * long) - half, 0) | 0;
  const bottom = Math.min(Math.max(y, y + awayY * long) + half, SIDE - 1);
  const left = Math.max(Math.min(x, x + awayX * long) - half, 0),
    right = Math.min(Math.max(x, x + awayX * long) + half, SIDE - 1);
  for (let j = top; j <= bottom; j++) {
    const dy = j + 0.5 - y,
      middle = steep ? x + dy * awayX / awayY : x,
      reach = steep ? half / Math.abs(awayY) : SIDE * 2;
    for (
      let i = Math.max(left, middle - reach) | 0, end = Math.min(right, middle + reach);
      i <= end;
      i++
    ) {
      const dx = i + 0.5 - x,
        along = (dx * awayX + dy * awayY) / long,
        across = (dx * awayY - dy * awayX) / wide;
      const at = j * SIDE + i << 2;
      if (along < 0 || along > 1 || data[at] >= 254 * darkness) continue;
      const cover = bilinear(
        covers,
        pitch,
        height + 2 * BORDER,
        pitch / 2 - 0.5 + across * width,
        BORDER - 0.5 + (1 - along) * height / (1 + ROOT),
      );
      data[at] = Math.max(data[at], cover * darkness);
    }
  }
}

function shadeUnderCrown(x: number, y: number, radius: number): void {
  const { data } = IMAGE;
  for (let j = Math.max(y - radius, 0) | 0; j < y + radius && j < SIDE; j++) {
    for (let i = Math.max(x - radius, 0) | 0; i < x + radius && i < SIDE; i++) {
      const dx = i + 0.5 - x, dy = j + 0.5 - y, at = j * SIDE + i << 2;
      data[at] = Math.max(
        data[at],
        255 * UNDER_CROWN * (1 - (dx * dx + dy * dy) / (radius * radius)),
      );
    }
  }
}

function paintShadows(
  { world, lighting }: PassContext,
  stand: Stand,
  casters: readonly Stand[],
): DetailTexture | null {
  const perCol = INNER / stand.plot.standCols, perRow = INNER / stand.plot.standRows;
  const perUnit = perCol / stand.plot.terrain.cellX, { daylight } = lighting;
  const level = length(daylight.sunX, daylight.sunY) + 1e-9;
  let any = false;
  IMAGE.data.fill(0);
  for (const caster of casters) {
    const trees = treesOf(world, lighting, caster), { standCols, standRows } = caster.plot;
    for (let at = 0; at < trees.length; at += TREE_SIZE) {
      const x = APRON + (caster.west - stand.west + trees[at + EAST] * standCols) * perCol;
      const y = APRON + (caster.north - stand.north + trees[at + SOUTH] * standRows) * perRow;
      const wide = 2 * MARGIN * SPECIES[trees[at + KIND]].radius * trees[at + HEIGHT] *
        trees[at + WIDTH] * perUnit;
      const half = Math.abs(wide) / 2, long = length(trees[at + SHADOW] * perUnit, half);
      const tipX = x - daylight.sunX / level * long, tipY = y - daylight.sunY / level * long;
      if (Math.max(x, tipX) < -half || Math.min(x, tipX) > SIDE + half) continue;
      if (Math.max(y, tipY) < -half || Math.min(y, tipY) > SIDE + half) continue;
      any = true;
      shadeUnderCrown(x, y, half);
      const darkness = trees[at + DARKNESS] * daylight.risen;
      const sprite = spritesOf(trees[at + KIND], false, world.options.winter === true).fitting(40);
      if (darkness > 0) cast(sprite, daylight, x, y, long, wide, darkness);
    }
  }
  return any ? carveFrom(new ArrayBuffer(BYTES), () => detailTextureOf(IMAGE)) : null;
}

function shadowsOn(
  context: PassContext,
  stand: Stand,
  plots: readonly SeenPlot[],
): DetailTexture | null {
  const casters = castersOf(stand, plots);
  let shadows = KEPT.get(stand);
  if (
    shadows?.casters.length !== casters.length ||
    shadows.casters.some((one) => !casters.includes(one))
  ) {
    shadows = { casters, texture: paintShadows(context, stand, casters) };
  }
  KEPT.delete(stand);
  KEPT.set(stand, shadows);
  if (KEPT.size > MOST_KEPT) KEPT.delete(KEPT.keys().next().value!);
  return shadows.texture;
}

/** How many 256ths of a channel's byte the ground loses with the sun. */
function lossOf({ sun, ambient, sunZ }: Daylight, channel: number): number {
  const lit = 0.7 * ambient[channel] + 0.75 * sun[channel] * Math.max(sunZ, 0.15);
  return Math.max(256 - encode(0.8 * ambient[channel] / lit), 36);
}

/** Darkens the ground left of column `right`, where trees are seen to `range`. */
export function shadeGround(
  context: PassContext,
  plots: readonly SeenPlot[],
  foliage: Foliage,
  range: number,
  right: number,
): void {
  const { projection, atmosphere, target, pixels, lighting: { daylight } } = context;
  const { depth, stencil, pitch } = target, { frame } = projection, reach = REACH * range;
  const red = lossOf(daylight, 0), green = lossOf(daylight, 1), blue = lossOf(daylight, 2);
  const found = new Map<Stand, DetailTexture | null>();
  // The stand that the last span lay on, and its corner and size in cells from the eye.
  let texture: DetailTexture | null = null, plot: Plot = plots[0].plot;
  let west = 0, east = 0, north = 0, south = 0;
  for (let y = target.top; y < target.bottom; y++) {
    const row = y * pitch - target.left, out = y * context.pitch + context.origin;
    const above = y > 0 ? pitch : 0, below = y + 1 < target.bottom ? pitch : 0;
    projection.chooseRow(y);
    for (let x = target.left, count = 0; x < right; x += count) {
      const at = row + x, z = depth[at], tag = stencil[at];
      count = Math.min((x >> SPAN_BITS) + 1 << SPAN_BITS, right) - x;
      if (Math.max(z, depth[at + count - 1]) * reach < 1 || foliage.fills(x, y)) continue;
      count = target.runEnd(at, at + count) - at;
      if (tag !== GROUND && tag < FIRST_PIECE) continue;
      while (Math.abs(depth[at + count - 1] - z) > z * DEPTH_BREAK) count = count + 1 >> 1;
      const w = 1 / z, lastW = 1 / depth[at + count - 1];
      POINT[0] = projection.rayXAt(x) * w;
      POINT[1] = projection.rayYAt(x) * w;
      const distance = length(POINT[0], POINT[1], projection.rayZ * w);
      if (distance >= reach) continue;
      const stepCol = (projection.rayXAt(x + count - 1) * lastW - POINT[0]) / frame.cellX;
      const stepRow = (projection.rayYAt(x + count - 1) * lastW - POINT[1]) / frame.cellY;
      frame.toCells(POINT);
      const col = POINT[0] + stepCol / 2, line = POINT[1] + stepRow / 2;
      if (!(col >= west && col < east && line >= north && line < south)) {
        const mapCol = col + projection.eyeCol, mapRow = line + projection.eyeRow;
        const seen = plots.find(({ plot: { area }, shift }): boolean =>
          mapCol - shift >= area.west && mapCol - shift < area.east && mapRow >= area.north &&
          mapRow < area.south
        );
        if (!seen) continue;
        plot = seen.plot;
        const stand = standOf(
          plot,
          (mapCol - seen.shift - plot.area.west) / plot.standCols | 0,
          (mapRow - plot.area.north) / plot.standRows | 0,
        );
        if (!found.has(stand)) found.set(stand, shadowsOn(context, stand, plots));
        texture = found.get(stand)!;
        west = stand.west + seen.shift - projection.eyeCol;
        east = Math.min(stand.east, plot.area.east) + seen.shift - projection.eyeCol;
        north = stand.north - projection.eyeRow;
        south = Math.min(stand.south, plot.area.south) - projection.eyeRow;
      }
      if (texture === null) continue;
      const perCol = INNER * 65536 / plot.standCols, perRow = INNER * 65536 / plot.standRows;
      const slant = Math.min(Math.abs(depth[at - above] - z), Math.abs(depth[at + below] - z)) * w *
        projection.focalY;
      const footprint = w / projection.focalY * Math.sqrt(Math.max(slant, 1)) * perCol /
        (65536 * frame.cellX);
      const perStep = 1 / Math.max(count - 1, 1);
      sampleGreyRun(
        texture,
        Math.min(levelFor(texture, footprint), 3),
        (APRON << 16) + (POINT[0] - west) * perCol | 0,
        (APRON << 16) + (POINT[1] - north) * perRow | 0,
        stepCol * perStep * perCol | 0,
        stepRow * perStep * perRow | 0,
        DARK,
        count,
      );
      const strength =
        smoothstep(reach, reach / 2, distance) * (1 - atmosphere.fogAt(distance)) * 256 | 0;
      darken(
        pixels,
        out + x,
        count,
        red * strength >> 8,
        green * strength >> 8,
        blue * strength >> 8,
      );
    }
  }
}

/** Takes up to so many 256ths from each channel, as `DARK` says. */
function darken(
  pixels: Int32Array,
  start: number,
  count: number,
  red: number,
  green: number,
  blue: number,
): void {
  for (let k = 0; k < count; k = k + 1 | 0) {
    const dark = DARK[k & 15];
    if (dark === 0) continue;
    const pixel = pixels[start + k | 0];
    pixels[start + k | 0] = pixel - (Math.imul(Math.imul(pixel & 255, red), dark) >> 16 |
          Math.imul(Math.imul(pixel >> 8 & 255, green), dark) >> 8 & 0xff00 |
          Math.imul(Math.imul(pixel >> 16 & 255, blue), dark) & 0xff0000) | 0;
  }
}
