import { type BakedLook, bakedPart, lookOf } from "../options/look.ts";
import { type ColourMap, createColourMap } from "../raster/sampling/colour_map.ts";
import { LARGEST_SURFACE, type Lighting, surfaceSize } from "../scene/lighting.ts";
import { createShadeGrid } from "../scene/shade_grid.ts";
import { shadowLines } from "../scene/bake/shadows.ts";
import { BAND_BITS } from "../scene/bake/surface.ts";
import { daylightAt } from "../scene/daylight.ts";
import type { View } from "../scene/view.ts";
import type { World } from "../scene/world.ts";
import { isDaylit } from "./scenes.ts";
import type { Pool } from "./threads/pool.ts";

/** The longest sides of a bake's three maps. */
interface Fineness {
  readonly surface: number;
  readonly sunlit: number;
  readonly open: number;
}

const FULL: Fineness = { surface: LARGEST_SURFACE, sunlit: 2048, open: 384 };
/** What exploring starts on. */
const ROUGH: Fineness = { surface: 256, sunlit: 128, open: 64 };
/** Plain shading has no shadows, and neither a scene without daylight nor chunks use these. */
const PLAIN: Fineness = { surface: LARGEST_SURFACE, sunlit: 1, open: 1 };
const UNUSED: Fineness = { surface: 16, sunlit: 1, open: 1 };

/** Jobs are a few milliseconds each, since a frame may have to wait for one. */
const SHADOW_LINES = 64, OPENNESS_ROWS = 32;

interface BakeKey {
  readonly look: BakedLook;
  readonly fineness: Fineness;
}

/** Keeps a pool's threads supplied with the lighting that views of one world need. */
export class Baker {
  readonly #pool: Pool;
  readonly #world: World;
  readonly #onBaked: () => void;
  #current: { key: BakeKey; lighting: Lighting } | null = null;
  /** The surface before the current one, to bake the next into. */
  #spare: ColourMap | null = null;
  #running: Promise<void> | null = null;
  #abandoned: boolean = false;

  constructor(pool: Pool, world: World, onBaked: () => void) {
    this.#pool = pool;
    this.#world = world;
    this.#onBaked = onBaked;
  }

  /** Resolves once the threads have the full lighting for a view. */
  async exactly(view: View): Promise<void> {
    const key = this.#key(view, FULL);
    while (!this.#has(key)) await (this.#running ?? this.#start(key));
  }

  /** Resolves once the threads have any lighting at all. */
  async roughly(view: View): Promise<void> {
    while (this.#current === null) {
      await (this.#running ?? this.#start(this.#key(view, ROUGH)));
    }
  }

  /** Starts on a view's full lighting in the background, unless busy or done. */
  catchUp(view: View): void {
    const key = this.#key(view, FULL);
    // A failure here also fails the next frame, which is where it is reported.
    if (!this.#running && !this.#has(key)) this.#start(key).catch(() => {});
  }

  /** Stops handing out jobs, and resolves when those under way are done. */
  async abandon(): Promise<void> {
    this.#abandoned = true;
    await this.#running?.catch(() => {});
  }

  #key(view: View, fineness: Fineness): BakeKey {
    const { options } = this.#world, look = bakedPart(view);
    if (this.#world.chunks) return { look, fineness: UNUSED };
    if (!isDaylit(this.#world)) return { look: bakedPart(lookOf({}, null)), fineness: UNUSED };
    if (options.quality !== "plain") return { look, fineness };
    return { look: { ...look, water: null }, fineness: fineness === FULL ? PLAIN : fineness };
  }

  #has(key: BakeKey): boolean {
    return JSON.stringify(key) === JSON.stringify(this.#current?.key);
  }

  #start(key: BakeKey): Promise<void> {
    return this.#running = this.#bake(key).finally(() => this.#running = null);
  }

  async #bake(key: BakeKey): Promise<void> {
    const world = this.#world, { look, fineness } = key;
    // Frames read only the surface, so the shade grids can be baked again in place.
    const before = this.#current?.key.fineness === fineness ? this.#current : null;
    const [width, height] = surfaceSize(world, fineness.surface);
    const lighting: Lighting = {
      daylight: daylightAt(world.options, look.time, world.cover.body, world.sun),
      look,
      sunlit: before?.lighting.sunlit ?? createShadeGrid(world.terrain, fineness.sunlit),
      open: before?.lighting.open ?? createShadeGrid(world.terrain, fineness.open),
      surface: this.#spare ?? createColourMap(width, height, false),
    };
    this.#pool.tell({ kind: "baking", lighting });
    const reshaped = before?.key.look.exaggerate !== look.exaggerate;
    if (reshaped) await this.#share("openness", lighting.open.height, OPENNESS_ROWS);
    if (reshaped || before.key.look.time !== look.time) {
      await this.#share("shadows", shadowLines(lighting.sunlit), SHADOW_LINES);
    }
    await this.#share("surface", height >> BAND_BITS, Math.max(1, 2048 / width));
    await this.#pool.run(0, { kind: "mipmaps" });
    if (this.#abandoned) return;
    this.#pool.tell({ kind: "baked" });
    this.#spare = before?.lighting.surface ?? null;
    this.#current = { key, lighting };
    this.#onBaked();
  }

  /** Deals `count` pieces of work out to the threads, `each` at a time. */
  async #share(
    kind: "openness" | "shadows" | "surface",
    count: number,
    each: number,
  ): Promise<void> {
    let next = 0;
    await Promise.all(Array.from({ length: this.#pool.size }, async (_, thread) => {
      while (next < count && !this.#abandoned) {
        const from = next;
        next = Math.min(count, next + each);
        await this.#pool.run(thread, { kind, from, to: next });
      }
    }));
  }
}
