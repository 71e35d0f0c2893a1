// What a still gets that a live frame has no time for: traced light, a backdrop, and samples that are
// averaged in linear light.
import { bakedPart } from "../options/look.ts";
import { encode, type Rgb, TO_LINEAR } from "../raster/sampling/colour.ts";
import type { ChunkScene } from "../scene/chunks/pieces.ts";
import { daylightAt } from "../scene/daylight.ts";
import type { PassContext } from "../scene/pass_context.ts";
import {
  type Backdrop,
  floorShade,
  type FloorShadow,
  floorShadowOf,
} from "../scene/still/backdrop.ts";
import { type Relief, reliefOfGrid, reliefOfPieces } from "../scene/still/relief.ts";
import type { View } from "../scene/view.ts";
import { type World, worldAsDrawn } from "../scene/world.ts";
import type { FrameSize } from "./frame.ts";
import type { FrameBuffers } from "./resolve.ts";

/** Plain data, made once for a frame and shared by its threads. */
export interface Finish {
  /** Set where the light is traced. */
  readonly relief: Relief | null;
  readonly backdrop: Backdrop | null;
  readonly floor: FloorShadow | null;
}

/** The mesh's error at the best quality, as a share of the usual. */
const FINER_MESH = 0.5;

/** The world to load for stills and films. Only they can afford the best quality. */
export function forStills(world: World): World {
  const { options, cave } = world;
  if (options.quality !== "best" || cave) return world;
  return { ...world, traced: true, options: { ...options, detail: options.detail * FINER_MESH } };
}

/** The light that has been traced over one grid holds for as long as the look does. */
const reliefs = new WeakMap<World, { readonly look: string; readonly relief: Relief }>();

function reliefFor(world: World, view: View, scene: ChunkScene | null): Relief | null {
  if (scene) return scene.pieces.length > 0 ? reliefOfPieces(scene.pieces, scene.chunks) : null;
  const { exaggerate, time } = bakedPart(view), look = `${exaggerate} ${time}`;
  if (reliefs.get(world)?.look !== look) {
    reliefs.set(world, { look, relief: reliefOfGrid({ ...world.terrain, heights: world.relief }) });
  }
  return reliefs.get(world)!.relief;
}

/** Null for a frame that needs none. */
export function finishOf(
  world: World,
  view: View,
  scene: () => ChunkScene | null,
  backdrop: Backdrop | null = null,
): Finish | null {
  if (!world.traced && !backdrop) return null;
  const floor = backdrop?.shadowed && view.block && !view.wireframe && !world.cave
    ? floorShadowOf(
      worldAsDrawn(world, view),
      view.water,
      daylightAt(world.options, view.time, world.cover.body, world.sun),
    )
    : null;
  return { relief: world.traced ? reliefFor(world, view, scene()) : null, backdrop, floor };
}

/**
 * Each pixel of columns `from ≤ x < to` becomes the mean of its samples. Where there is a backdrop,
 * those of the sky have no colour and only thin the pixel's alpha, so no edge gets a fringe.
 */
export function resolveFinely(
  { pixels, pitch, origin, projection }: PassContext,
  { backdrop, floor }: Finish,
  { width, height, samples }: Required<FrameSize>,
  output: FrameBuffers,
  from: number,
  to: number,
): void {
  const under: Rgb = backdrop?.colour ?? [0, 0, 0], opaque = backdrop?.colour ? 1 : 0;
  for (let y = 0; y < height; y++) {
    const top = y * samples, middle = (samples - 1) / 2;
    projection.chooseRow(top + middle);
    for (let x = from; x < to; x++) {
      let red = 0, green = 0, blue = 0, count = 0;
      for (let j = top; j < top + samples; j++) {
        for (let i = x * samples; i < (x + 1) * samples; i++) {
          const colour = pixels[j * pitch + i + origin], cover = (colour >>> 24) / 255;
          if (cover === 0) continue;
          red += cover * TO_LINEAR[Math.min((colour & 255) / cover | 0, 255)];
          green += cover * TO_LINEAR[Math.min((colour >> 8 & 255) / cover | 0, 255)];
          blue += cover * TO_LINEAR[Math.min((colour >> 16 & 255) / cover | 0, 255)];
          count += cover;
        }
      }
      // From the front: the land, the floor's black shadow, and the backdrop's colour.
      const land = count / (samples * samples), each = 1 / (count || 1);
      const shade = floor && land < 1
        ? floorShade(floor, projection, x * samples + middle, top + middle)
        : 0;
      const rest = (1 - land) * (1 - shade) * opaque, alpha = land + (1 - land) * shade + rest;
      const own = alpha > 0 ? land / alpha : 0;
      output.pixels[y * width + x] = encode(red * each) * own + under[0] * rest + 0.5 |
        encode(green * each) * own + under[1] * rest + 0.5 << 8 |
        encode(blue * each) * own + under[2] * rest + 0.5 << 16 | alpha * 255 + 0.5 << 24;
    }
  }
}
