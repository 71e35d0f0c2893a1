import { type BakedLook, bakedPart, lookOf } from "../options/look.ts";
import { type ColourMap, createColourMap } from "../raster/sampling/colour_map.ts";
import { LARGEST_SURFACE, type Lighting, surfaceSize } from "../scene/light/lighting.ts";
import { createShadeGrid } from "../scene/light/shade_grid.ts";
import { bandsInView, canBakeApart } from "../scene/bake/fine_bands.ts";
import { shadowLines } from "../scene/bake/shadows.ts";
import { BAND_BITS } from "../scene/bake/surface.ts";
import { daylightAt } from "../scene/light/daylight.ts";
import { Projection } from "../scene/projection.ts";
import type { View } from "../scene/view.ts";
import { type World, worldAsDrawn } from "../scene/world.ts";
import type { FrameSize } from "./frame.ts";
import type { Job } from "./threads/jobs.ts";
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

interface Bake {
  readonly key: BakeKey;
  readonly lighting: Lighting;
  /** The bands of the finest level that are still to be baked. */
  readonly missing: Set<number>;
}

/** Keeps a pool's threads supplied with the lighting that views of one world need. */
export class Baker {
  readonly #pool: Pool;
  readonly #world: World;
  readonly #onBaked: () => void;
  #current: Bake | null = null;
  /** The last frame in a hurry, and how many exact ones wait for the bake under way. */
  #wanted: { view: View; size: Required<FrameSize> } | null = null;
  #waiting: number = 0;
  /** Whether a frame has gone without its fine bands. */
  #owed: boolean = false;
  /** The surface before the current one, to bake the next into. */
  #spare: ColourMap | null = null;
  #running: Promise<void> | null = null;
  #abandoned: boolean = false;

  constructor(pool: Pool, world: World, onBaked: () => void) {
    this.#pool = pool;
    this.#world = world;
    this.#onBaked = onBaked;
  }

  /** Resolves once the threads have all the lighting that a frame shows. */
  async exactly(view: View, size: Required<FrameSize>): Promise<void> {
    const key = this.#key(view, FULL);
    while (!this.#has(key) || !this.isSharp(view, size)) {
      this.#waiting++;
      await (this.#running ?? this.#start(this.#complete(key, view, size)))
        .finally(() => this.#waiting--);
    }
  }

  /** Resolves once the threads have any lighting at all. */
  async roughly(view: View): Promise<void> {
    while (this.#current === null) {
      await (this.#running ?? this.#start(this.#bake(this.#key(view, ROUGH)).then(this.#publish)));
    }
  }

  /** Works in the background on what a frame shows, and then on the rest of the map. */
  catchUp(view: View, size: Required<FrameSize>, sharp: boolean): void {
    this.#wanted = { view, size };
    this.#owed = !sharp;
    // A failure here also fails the next frame, which is where it is reported.
    if (!this.#running) this.#start(this.#follow()).catch(() => {});
  }

  /** Whether the threads have only the lighting that exploring starts on. */
  get isRough(): boolean {
    return this.#current?.key.fineness === ROUGH;
  }

  /** Whether the threads' lighting has the fine bands that a frame shows. */
  isSharp(view: View, size: Required<FrameSize>): boolean {
    return this.#lacking(this.#current!, view, size).length === 0;
  }

  /** Stops handing out jobs, and resolves when those under way are done. */
  async abandon(): Promise<void> {
    this.#abandoned = true;
    await this.#running?.catch(() => {});
  }

  #key(view: View, fineness: Fineness): BakeKey {
    const { options } = this.#world, look = bakedPart(view);
    if (this.#world.chunks) return { look, fineness: UNUSED };
    // A cave has its own maps in place of daylight.
    if (this.#world.cave) return { look: bakedPart(lookOf({}, null)), fineness: UNUSED };
    if (options.quality !== "plain") return { look, fineness };
    return { look: { ...look, water: null }, fineness: fineness === FULL ? PLAIN : fineness };
  }

  #has(key: BakeKey): boolean {
    return JSON.stringify(key) === JSON.stringify(this.#current?.key);
  }

  #start(work: Promise<void>): Promise<void> {
    return this.#running = work.finally(() => this.#running = null);
  }

  #lacking({ lighting, missing }: Bake, view: View, size: Required<FrameSize>): number[] {
    if (missing.size === 0) return [];
    const world = worldAsDrawn(this.#world, view);
    const { width, height, samples, pixelAspect } = size, projection = new Projection();
    projection.aim(world, view, width * samples, height * samples, pixelAspect);
    return bandsInView(world, lighting, projection).filter((band) => missing.has(band));
  }

  /** Bakes whatever a frame lacks. */
  async #complete(key: BakeKey, view: View, size: Required<FrameSize>): Promise<void> {
    const bake = this.#has(key) ? this.#current! : await this.#bake(key);
    await this.#refine(bake, this.#lacking(bake, view, size));
    if (bake !== this.#current) this.#publish(bake);
  }

  /** Bakes for the latest frame in a hurry until nothing is left, or an exact frame waits. */
  async #follow(): Promise<void> {
    while (!this.#abandoned && this.#waiting === 0) {
      const { view, size } = this.#wanted!, key = this.#key(view, FULL), bake = this.#current!;
      if (!this.#has(key) || !this.isSharp(view, size)) await this.#complete(key, view, size);
      else if (this.#owed) this.#announce();
      else if (bake.missing.size === 0) return;
      else await this.#refine(bake, [...bake.missing].slice(0, 2 * this.#pool.size));
    }
  }

  async #refine({ missing }: Bake, bands: readonly number[]): Promise<void> {
    await this.#deal(bands.map((band) => ({ kind: "fine", from: band, to: band + 1 })));
    for (const band of bands) missing.delete(band);
  }

  readonly #publish = (bake: Bake): void => {
    if (this.#abandoned) return;
    this.#pool.tell({ kind: "baked" });
    const before = this.#current;
    this.#spare = before?.key.fineness === bake.key.fineness ? before.lighting.surface : null;
    this.#current = bake;
    this.#announce();
  };

  #announce(): void {
    this.#owed = false;
    this.#onBaked();
  }

  /** Bakes all but the fine bands. */
  async #bake(key: BakeKey): Promise<Bake> {
    const world = this.#world, { look, fineness } = key;
    // Frames read only the surface, so the shade grids can be baked again in place.
    const before = this.#current?.key.fineness === fineness ? this.#current : null;
    const [width, height] = surfaceSize(world, fineness.surface);
    const apart = fineness === FULL && canBakeApart(world, width, height);
    const lighting: Lighting = {
      daylight: daylightAt(world.options, look.time, world.cover.body, world.sun),
      look,
      sunlit: before?.lighting.sunlit ?? createShadeGrid(world.terrain, fineness.sunlit),
      open: before?.lighting.open ?? createShadeGrid(world.terrain, fineness.open),
      surface: this.#spare ?? createColourMap(width, height, false),
      fine: apart ? "ready" : undefined,
    };
    this.#pool.tell({ kind: "baking", lighting });
    const reshaped = before?.key.look.exaggerate !== look.exaggerate;
    if (reshaped) await this.#share("openness", lighting.open.height, OPENNESS_ROWS);
    if (reshaped || before.key.look.time !== look.time) {
      await this.#share("shadows", shadowLines(lighting.sunlit), SHADOW_LINES);
    }
    const bands = height >> BAND_BITS, level = apart ? 1 : 0;
    await this.#share("surface", bands >> level, Math.max(1, 2048 / (width >> level)));
    await this.#pool.run(0, { kind: "mipmaps" });
    return { key, lighting, missing: new Set(new Array(apart ? bands : 0).keys()) };
  }

  /** Does `count` pieces of work, `each` to a job. */
  #share(kind: "openness" | "shadows" | "surface", count: number, each: number): Promise<void> {
    return this.#deal(Array.from({ length: Math.ceil(count / each) }, (_, job) => {
      return { kind, from: job * each, to: Math.min(count, (job + 1) * each) };
    }));
  }

  /** Hands each job to the first thread that is free. */
  async #deal(jobs: Job[]): Promise<void> {
    await Promise.all(Array.from({ length: this.#pool.size }, async (_, thread) => {
      while (jobs.length > 0 && !this.#abandoned) await this.#pool.run(thread, jobs.shift()!);
    }));
  }
}
