import { type ColourMap, createColourMap } from "../scene/colour_map.ts";
import { daylightAt } from "../scene/daylight.ts";
import { type Lighting, surfaceSize } from "../scene/lighting.ts";
import { createShadeGrid, type ShadeGrid } from "../scene/shade_grid.ts";
import { shadowLines } from "../scene/shadows.ts";
import { BAND_BITS } from "../scene/surface.ts";
import type { View } from "../scene/view.ts";
import type { World } from "../scene/world.ts";
import type { Pool } from "./pool.ts";

/** The longest side of the surface in a full bake, and in the rough one that exploring starts on. */
const FULL_SIDE = 4096, ROUGH_SIDE = 256;
const SHADOW_SIDE = 2048, OPENNESS_SIDE = 384;
/** Jobs are a few milliseconds each, since a frame may have to wait for one. */
const SHADOW_LINES = 64, OPENNESS_ROWS = 32;

interface Recipe {
  readonly time: number | null;
  readonly water: number | null;
  readonly side: number;
}

/** Keeps a pool's threads supplied with the lighting that views of one world need. */
export class Baker {
  readonly #pool: Pool;
  readonly #world: World;
  readonly #onBaked: () => void;
  readonly #sunlit: ShadeGrid;
  readonly #open: ShadeGrid;
  #current: { recipe: Recipe; surface: ColourMap } | null = null;
  /** The surface before the current one, to bake the next into. */
  #spare: ColourMap | null = null;
  #running: Promise<void> | null = null;
  #abandoned: boolean = false;

  constructor(pool: Pool, world: World, onBaked: () => void) {
    this.#pool = pool;
    this.#world = world;
    this.#onBaked = onBaked;
    const flat = world.options.quality === "plain" || world.terrain.cave !== null;
    this.#sunlit = createShadeGrid(world.terrain, flat ? 1 : SHADOW_SIDE);
    this.#open = createShadeGrid(world.terrain, flat ? 1 : OPENNESS_SIDE);
  }

  /** Resolves once the threads have the full lighting for a view. */
  async exactly(view: View): Promise<void> {
    const recipe = this.#recipe(view, FULL_SIDE);
    while (!this.#has(recipe)) await (this.#running ?? this.#start(recipe));
  }

  /** Resolves once the threads have any lighting at all. */
  async roughly(view: View): Promise<void> {
    while (this.#current === null) {
      await (this.#running ?? this.#start(this.#recipe(view, ROUGH_SIDE)));
    }
  }

  /** Starts on a view's full lighting in the background, unless busy or done. */
  catchUp(view: View): void {
    const recipe = this.#recipe(view, FULL_SIDE);
    // A failure here also fails the next frame, which is where it is reported.
    if (!this.#running && !this.#has(recipe)) this.#start(recipe).catch(() => {});
  }

  /** Stops handing out jobs, and resolves when those under way are done. */
  async abandon(): Promise<void> {
    this.#abandoned = true;
    await this.#running?.catch(() => {});
  }

  #recipe({ time, water }: View, side: number): Recipe {
    const { options, terrain } = this.#world;
    if (terrain.cave) return { time: null, water: null, side: ROUGH_SIDE };
    return { time, water: options.quality === "plain" ? null : water, side };
  }

  #has({ time, water, side }: Recipe): boolean {
    const current = this.#current?.recipe;
    return current?.time === time && current.water === water && current.side === side;
  }

  #start(recipe: Recipe): Promise<void> {
    return this.#running = this.#bake(recipe).finally(() => this.#running = null);
  }

  async #bake(recipe: Recipe): Promise<void> {
    const world = this.#world, before = this.#current;
    const [width, height] = surfaceSize(world, recipe.side);
    const surface = this.#spare ?? createColourMap(width, height, false);
    const lighting: Lighting = {
      daylight: daylightAt(world.options, recipe.time),
      water: recipe.water,
      sunlit: this.#sunlit,
      open: this.#open,
      surface,
    };
    this.#pool.tell({ kind: "baking", lighting });
    if (before === null) await this.#share("openness", this.#open.height, OPENNESS_ROWS);
    if (before?.recipe.time !== recipe.time) {
      await this.#share("shadows", shadowLines(this.#sunlit), SHADOW_LINES);
    }
    await this.#share("surface", height >> BAND_BITS, Math.max(1, 2048 / width));
    await this.#pool.run(0, { kind: "mipmaps" });
    if (this.#abandoned) return;
    this.#pool.tell({ kind: "baked" });
    this.#spare = before?.recipe.side === recipe.side ? before.surface : null;
    this.#current = { recipe, surface };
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
