// What a still gets that a live frame has no time for: traced light, a backdrop, and samples that are
// averaged in linear light.
import { bakedPart } from "../options/look.ts";
import type { ChunkScene } from "../scene/chunks/pieces.ts";
import { daylightAt } from "../scene/light/daylight.ts";
import { type Backdrop, type FloorShadow, floorShadowOf } from "../scene/still/backdrop.ts";
import { type Relief, reliefOfGrid, reliefOfPieces } from "../scene/still/relief.ts";
import type { View } from "../scene/view.ts";
import { type World, worldAsDrawn } from "../scene/world.ts";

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
