// The shadows of near trees. Each stand has a picture of those that fall on it, finer than any baked
// surface.
import { carveFrom } from "../../core/memory.ts";
import { length } from "../../math/scalar.ts";
import { type DetailTexture, detailTextureOf } from "../../raster/sampling/detail_texture.ts";
import { bilinear } from "../../terrain/terrain.ts";
import type { Daylight } from "../light/daylight.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { COVER_BYTE, MARGIN, ROOT } from "./model.ts";
import type { SeenPlot } from "./plots.ts";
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
const SIDE = 256;
export const APRON = 16, INNER: number = SIDE - 2 * APRON;
/** Enough for it and its mipmaps, and how many a thread keeps. */
const BYTES = 360_000, MOST_KEPT = 64;
/** How dark the ground is right under a crown, whatever the sun. */
const UNDER_CROWN = 0.5;

interface Shadows {
  /** The stands around, which cast them. On a map in chunks, more may come. */
  readonly casters: readonly Stand[];
  /** Null if there are none. */
  readonly texture: DetailTexture | null;
}

const KEPT = new Map<Stand, Shadows>(), COVERS = new Map<Sprite, Float32Array>();
const IMAGE = { width: SIDE, height: SIDE, data: new Uint8Array(SIDE * SIDE) };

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
      const at = j * SIDE + i;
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
      const dx = i + 0.5 - x, dy = j + 0.5 - y, at = j * SIDE + i;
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

/** The picture of the shadows on a stand; null if there are none. */
export function shadowsOn(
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
