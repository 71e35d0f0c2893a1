import { type BakedLook, bakedPart } from "../../options/look.ts";
import type { Chunk } from "../../scene/chunks/chunk.ts";
import type { Selection } from "../../scene/chunks/pieces.ts";
import { Projection } from "../../scene/projection.ts";
import { viewAsDrawn } from "../../scene/sight.ts";
import type { View } from "../../scene/view.ts";
import { type World, worldAsDrawn } from "../../scene/world.ts";
import { groundHeight } from "../../terrain/ground.ts";
import type { FrameSize } from "../frame.ts";
import { Pool } from "../threads/pool.ts";
import { ChunkLoader } from "./loader.ts";
import { type ChunkNode, isFinal, Quadtree } from "./quadtree.ts";
import { ChunkChoice, type Viewpoint, type Want } from "./selection.ts";

/** The first frame of an exploration waits this many milliseconds for all its ground, and for any. */
const FIRST_WAIT_MS = 200, ANY_GROUND_MS = 2000;
/** While exploring, data that could not be had is asked for again after this many milliseconds. */
const RETRY_MS = 5000;
/** More threads than this would only wait for tiles. */
const MOST_BUILDERS = 4;

/** What is missing from the last frame that was drawn in a hurry. */
export interface Loading {
  /** How many chunks in sight are on their way. */
  readonly pending: number;
  /** Why some can't be had, or null. */
  readonly failure: string | null;
}

/** A view as it is drawn, and the chunks that it is drawn from. */
export interface ChunkedView {
  readonly view: View;
  readonly selection: Selection;
}

/** A frame that wants chunks. */
interface Demand {
  readonly view: View;
  readonly viewpoint: Viewpoint;
  readonly look: BakedLook;
  wants: readonly Want[];
}

/**
 * Chunks are built on threads of their own, so that no frame queues behind one. Of the cores that
 * draw, one is left for the thread that decodes tiles.
 */
export function startBuilders(drawers: number, onFailure?: (error: Error) => void): Pool {
  return new Pool(Math.min(drawers > 1 ? drawers - 1 : drawers, MOST_BUILDERS), onFailure);
}

/** Keeps the drawing threads supplied with the chunks that views of one large map need. */
export class Streamer {
  readonly #world: World;
  readonly #tree: Quadtree;
  readonly #builders: Pool;
  readonly #loader: ChunkLoader;
  readonly #onChange: () => void;
  /** The frames that wait for all of their chunks, and the last one that didn't. */
  readonly #exact: Set<Demand> = new Set();
  #hurried: Demand | null = null;
  readonly #waiting: (() => void)[] = [];
  #retry: ReturnType<typeof setTimeout> | undefined;
  #closed: boolean = false;

  /**
   * It closes `builders` with itself. `onChange` is called when an unchanged view has become worth
   * drawing again.
   */
  constructor(world: World, drawers: Pool, builders: Pool, onChange: () => void) {
    const tree = this.#tree = new Quadtree(world.chunks!), { pyramid } = world.loaded!;
    this.#builders = builders;
    builders.tell({ kind: "world", world: { ...world, loaded: null } });
    this.#world = world;
    this.#onChange = onChange;
    this.#loader = new ChunkLoader({
      tree,
      pyramid,
      builders,
      drawers,
      onChange: () => this.#changed(),
    });
  }

  /** Whether any frame has been drawn in a hurry. */
  get hurried(): boolean {
    return this.#hurried !== null;
  }

  /** The chunks that have been built, by their ids. */
  get chunks(): ReadonlyMap<number, Chunk> {
    return new Map([...this.#tree.nodes].flatMap(({ id, chunk }) => chunk ? [[id, chunk]] : []));
  }

  get notes(): readonly string[] {
    const note = "Heights are made up for small patches with no data; --voids open leaves holes.";
    return this.#loader.hasFilled ? [note] : [];
  }

  get loading(): Loading {
    const missing = this.#hurried ? this.#missing(this.#hurried) : [], { failures } = this.#loader;
    const failed = missing.filter((node: ChunkNode): boolean => failures.has(node));
    const failure = failures.get(failed[0])?.message ?? null;
    return { pending: missing.length - failed.length, failure };
  }

  /** Resolves once the threads have all that a view needs. Rejects if some of it can't be had. */
  async exactly(view: View, size: Required<FrameSize>): Promise<ChunkedView> {
    const demand = this.#demandOf(view, size, true), { failures } = this.#loader;
    this.#exact.add(demand);
    failures.clear();
    try {
      for (;; await this.#change()) {
        if (this.#closed) throw new Error("The map is no longer shown.");
        const choice = this.#choose(demand), missing = this.#missing(demand);
        if (missing.length === 0) return { view: demand.view, selection: choice.selection() };
        const failed = missing.find((node: ChunkNode): boolean => failures.has(node));
        if (failed) throw failures.get(failed);
      }
    } finally {
      this.#exact.delete(demand);
    }
  }

  /** What there is for a view now. The rest is sent for. */
  async roughly(view: View, size: Required<FrameSize>): Promise<ChunkedView> {
    const first = this.#hurried === null,
      demand = this.#hurried = this.#demandOf(view, size, false);
    this.#loader.hurried ||= first;
    if (first) {
      this.#world.loaded!.follow(this.#tree.terrainAt.bind(this.#tree));
      await this.#firstGround(demand);
      // A frame that is late shows more than ground that is.
      this.#builders.giveWay();
      this.#world.loaded!.pyramid.giveWay?.();
    }
    const selection = this.#choose(demand).selection();
    if (selection.pieces.some(({ arrival }) => arrival < 1)) this.#onChange();
    return { view: this.#provisional(demand), selection };
  }

  async #firstGround(demand: Demand): Promise<void> {
    let waited = 0;
    const timers = [FIRST_WAIT_MS, ANY_GROUND_MS].map((ms: number) =>
      setTimeout(() => (waited = ms, this.#changed()), ms)
    );
    for (; !this.#closed && waited < ANY_GROUND_MS; await this.#change()) {
      this.#choose(demand);
      const bare = demand.wants.some(({ node }: Want): boolean => !node.parent && !node.chunk);
      if (this.loading.pending === 0 || waited > 0 && !bare) break;
    }
    timers.forEach(clearTimeout);
  }

  /**
   * A view that suits the ground that has come so far: coarse ground may lie above the eye, and
   * where there is none at all, the sea must not take its place.
   */
  #provisional(demand: Demand): View {
    const { view } = demand;
    if (this.#missing(demand).length === 0) return view;
    const { camera } = view, terrain = this.#tree.terrainAt(camera.col, camera.row, 0, true);
    const ground = terrain ? groundHeight(terrain, "mesh", camera.col, camera.row) : NaN;
    if (Number.isNaN(ground)) return this.#world.chunks!.endless ? { ...view, water: null } : view;
    const alt = ground + this.#world.defaults.eyeHeight;
    return ground >= camera.alt && !view.block ? { ...view, camera: { ...camera, alt } } : view;
  }

  /** The chunks that the threads have stay as they are until a frame has been drawn from them. */
  during<Result>(frame: Promise<Result>): Promise<Result> {
    return this.#loader.memory.during(frame);
  }

  /** Stops all reading. Frames that wait are rejected. */
  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#loader.want([], null);
    this.#builders.close();
    this.#changed();
  }

  #demandOf(wanted: View, size: Required<FrameSize>, exact: boolean): Demand {
    const view = viewAsDrawn(this.#world, wanted);
    const world = worldAsDrawn(this.#world, view),
      projection = new Projection();
    projection.aim(world, view, size.width, size.height, size.pixelAspect);
    const { water } = view, lakes = world.terrain.lakes?.all ?? [];
    const mirror = lakes.reduce((lowest, { level }) => Math.min(lowest, level), water ?? Infinity);
    const viewpoint = { projection, water, mirror, detail: world.options.detail, exact };
    return { view, viewpoint, look: bakedPart(view), wants: [] };
  }

  /** Brings a demand's wants up to date. Frames that wait go first, and decide the look. */
  #choose(demand: Demand): ChunkChoice {
    const choice = new ChunkChoice(this.#tree, demand.viewpoint);
    demand.wants = choice.wants.toSorted((a: Want, b: Want): number => a.order - b.order);
    const demands = [...this.#exact, ...this.#hurried ? [this.#hurried] : []];
    const nodes: ChunkNode[] = [];
    for (const { wants } of demands) for (const { node } of wants) nodes.push(node);
    if (!this.#closed) this.#loader.want(nodes, demands[0].look);
    return choice;
  }

  #missing({ wants, look }: Demand): ChunkNode[] {
    const baked = JSON.stringify(look);
    return wants.filter(({ node, inSight }) => inSight && !isFinal(node, baked)).map(({ node }) =>
      node
    );
  }

  #change(): Promise<void> {
    return new Promise((resolve): number => this.#waiting.push(resolve));
  }

  #changed(): void {
    const { failures } = this.#loader;
    if (failures.size > 0 && this.#hurried && !this.#closed) {
      this.#retry ??= setTimeout((): void => {
        this.#retry = undefined;
        failures.clear();
        this.#changed();
      }, RETRY_MS);
    }
    for (const wake of this.#waiting.splice(0)) wake();
    this.#onChange();
  }
}
