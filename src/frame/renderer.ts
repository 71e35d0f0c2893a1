import type { Box } from "../core/features.ts";
import { CAN_SHARE, sharedBytes, sharedFloats, sharedInts } from "../core/memory.ts";
import { coreCount } from "../platform/threads.ts";
import { type ChunkScene, packSelection } from "../scene/chunks/pieces.ts";
import { drawLabels } from "../scene/overlays/label_drawing.ts";
import { ANCHOR_SIZE, pointsOf, sightingsOf } from "../scene/overlays/points.ts";
import type { Backdrop } from "../scene/still/backdrop.ts";
import { isOrtho, type View } from "../scene/view.ts";
import type { World } from "../scene/world.ts";
import { Baker } from "./baker.ts";
import { Columns, columnUnit } from "./columns.ts";
import { finishOf } from "./finish.ts";
import type { Frame, FrameSize } from "./frame.ts";
import { type Loading, startBuilders, Streamer } from "./streaming/streamer.ts";
import type { Job } from "./threads/jobs.ts";
import { Pool } from "./threads/pool.ts";
import type { FrameBuffers } from "./resolve.ts";

/** Beyond this many, columns are so narrow that threads mostly repeat each other's work. */
const MOST_USEFUL_THREADS = 8;

/** In pixels: a multiple of every `columnUnit`. */
const STRIP_WIDTH = 96;

/**
 * Each worker compiles its code for itself, which takes more from a map that is loading than a
 * second worker gives. So one draws a frame of chunks that has no more samples than this, until
 * frames that should be quick have run over by so many milliseconds.
 */
const SMALL_FRAME = 150_000, QUICK_MS = 16, MOST_OVERDUE_MS = 600;

type FrameJob = Omit<Extract<Job, { kind: "column" }>, "left" | "right">;

export function defaultThreads(): number {
  return CAN_SHARE ? Math.min(coreCount(), MOST_USEFUL_THREADS) : 0;
}

export interface RendererOptions {
  /** Workers; 0 draws on the calling thread. */
  readonly threads: number;
  /** Starts with one worker, which shows the first frame sooner, and starts the rest as needed. */
  readonly staggered?: boolean;
  /** Called if a worker crashes. */
  onFailure?(error: Error): void;
}

export interface DrawOptions {
  /** Also returns depth and stencil. */
  readonly buffers?: boolean;
  /** Uses whatever lighting is ready, and bakes the right one in the background. */
  readonly hurry?: boolean;
  /** Returns sightings, for a display that has text of its own, instead of drawing their labels. */
  readonly sightings?: boolean;
  /** Where labels may not be drawn, in pixels. */
  readonly taken?: readonly Box[];
  /** Takes the sky's place. */
  readonly backdrop?: Backdrop | null;
  /** Told what share is done of a frame that has a backdrop or traced light. */
  onProgress?(share: number): void;
}

/** Draws frames on a pool of threads. They start at once, so make it before loading a map. */
export class Renderer {
  /** Grows whenever new lighting lands, after which an unchanged view is worth drawing again. */
  revision: number = 0;
  readonly #pool: Pool;
  #columns: Columns;
  readonly #setup: RendererOptions;
  #world: World | null = null;
  #latest: World | null = null;
  #baker: Baker | null = null;
  #streamer: Streamer | null = null;
  /** Started for a world that has yet to be loaded. */
  #builders: Pool | null = null;
  /** By how many milliseconds recent frames have been too slow for one worker. */
  #overdue: number = 0;
  /** Frames are drawn into two outputs in turn, so one can be shown while the next is drawn. */
  readonly #outputs: FrameBuffers[] = [];
  #slot: number = 0;
  /** The threads keep a replaced world's lighting until the first bake of the next. */
  #holdsOldWorld: boolean = false;
  #closed: boolean = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ threads, staggered, onFailure }: RendererOptions) {
    this.#setup = { threads: CAN_SHARE ? threads : 0, onFailure };
    this.#pool = new Pool(this.#setup.threads, onFailure, staggered ? 1 : undefined);
    this.#columns = new Columns(this.#pool.size);
  }

  /** Starts the threads that a map in chunks will need, once the caller has sent for its ground. */
  async expectChunks(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    if (!this.#closed) this.#builders = this.#takeBuilders();
  }

  /** Frames asked for from now on show this world. */
  load(world: World): void {
    this.#latest = world;
    void this.#enqueue(async () => {
      this.#streamer?.close();
      await this.#baker?.abandon();
      this.#pool.tell({ kind: "world", world: { ...world, loaded: null } });
      this.#streamer = world.chunks && !this.#closed
        ? new Streamer(world, this.#pool, this.#takeBuilders(), () => this.revision++)
        : null;
      this.#holdsOldWorld = this.#baker !== null;
      this.#world = world;
      this.#baker = new Baker(this.#pool, world, this.#onBaked.bind(this));
    });
  }

  /** The frame's memory is reused by the draw after next. */
  draw(view: View, size: FrameSize, options: DrawOptions = {}): Promise<Frame> {
    const { width, height, samples = 1, pixelAspect = 1 } = size;
    const whole = { width, height, samples, pixelAspect };
    const draw = (): Promise<Frame> => this.#enqueue(() => this.#draw(view, whole, options));
    // While one frame waits for its ground, those in a hurry go by.
    const waits = !options.hurry && this.#streamer?.hurried;
    return waits ? this.#streamer!.exactly(view, whole).then(draw) : draw();
  }

  /** The world that was loaded last. */
  get world(): World | null {
    return this.#latest;
  }

  /** What is missing from the last frame in a hurry; null if the map is one grid. */
  get loading(): Loading | null {
    return this.#streamer?.loading ?? null;
  }

  /** What has been guessed while drawing, to tell the user. */
  get notes(): readonly string[] {
    return this.#streamer?.notes ?? [];
  }

  close(): void {
    this.#closed = true;
    this.#streamer?.close();
    this.#builders?.close();
    this.#pool.close();
  }

  #takeBuilders(): Pool {
    const builders = this.#builders ?? startBuilders(this.#setup.threads, this.#setup.onFailure);
    this.#builders = null;
    return builders;
  }

  #onBaked(): void {
    this.revision++;
    if (this.#holdsOldWorld) this.#pool.collectGarbage();
    this.#holdsOldWorld = false;
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #draw(wanted: View, asked: Required<FrameSize>, options: DrawOptions): Promise<Frame> {
    const baker = this.#baker, world = this.#world!;
    if (baker === null) throw new Error("There is no world to draw: call load first.");
    await (options.hurry ? baker.roughly(wanted) : baker.exactly(wanted, asked));
    // Trees and smooth edges would hold up the first frames, so they come with the full light.
    const first = baker.isRough ? { ...wanted, trees: false } : wanted;
    const size = baker.isRough ? { ...asked, samples: 1 } : asked;
    const streamer = this.#streamer;
    const small = size.width * size.height * size.samples * size.samples <= SMALL_FRAME;
    const growing = streamer && !small ? this.#pool.grow() : undefined;
    if (!options.hurry) await growing;
    const ground = options.hurry
      ? streamer?.roughly(wanted, size)
      : streamer?.exactly(wanted, size);
    const { view, selection } = await ground ?? { view: first, selection: null };

    const { width, height } = size, slot = this.#slot ^= 1;
    const anchors = pointsOf(world).length * ANCHOR_SIZE;
    const output = this.#outputFor(slot, width * height, options.buffers === true, anchors);
    output.anchors.fill(0);
    const scene = (): ChunkScene | null => selection && { ...selection, chunks: streamer!.chunks };
    const finish = finishOf(world, view, scene, options.backdrop);
    const sharp = baker.isSharp(view, size);
    const packed = selection && packSelection(selection);
    const job = { kind: "column", view, selection: packed, size, finish, sharp, slot } as const;
    const drawing = finish ? this.#inStrips(job, options) : this.#inColumns(job);
    await (streamer?.during(drawing) ?? drawing);
    if (!streamer || this.#overdue > MOST_OVERDUE_MS) void this.#pool.grow();
    if (finish?.relief && streamer) this.#pool.collectGarbage();
    if (options.hurry) baker.catchUp(wanted, asked, sharp);
    const frame = {
      width,
      height,
      data: new Uint8Array(output.pixels.buffer, 0, width * height * 4),
      depth: output.depth?.subarray(0, width * height) ?? null,
      stencil: output.stencil?.subarray(0, width * height) ?? null,
    };
    const sightings = view.labels ? sightingsOf(world, output.anchors) : [];
    if (options.sightings) return { ...frame, sightings };
    const firm = isOrtho(view) || finish !== null && view.block;
    drawLabels(frame, sightings, world.overlays, firm, options.taken);
    return frame;
  }

  /** Gives each thread one column, as wide as it could manage in the last frame. */
  async #inColumns(job: FrameJob): Promise<void> {
    if (this.#columns.count !== this.#pool.size) this.#columns = new Columns(this.#pool.size);
    const edges = this.#columns.edges(job.size.width, columnUnit(job.size.samples));
    const times = edges.slice(1).map((right, thread) => {
      const left = edges[thread];
      return left < right ? this.#pool.run(thread, { ...job, left, right }) : 0;
    });
    const taken = await Promise.all(times);
    this.#columns.learn(edges, taken);
    this.#overdue = Math.max(this.#overdue + taken[0] - QUICK_MS, 0);
  }

  /** Deals out a slow frame in narrow strips, which keeps all threads busy and shows its progress. */
  async #inStrips(job: FrameJob, { onProgress }: DrawOptions): Promise<void> {
    const { width } = job.size;
    // In a scattered order, the pace so far is a fair guide to the rest.
    const starts = Array.from({ length: Math.ceil(width / STRIP_WIDTH) }, (_, at) => at)
      .sort((a, b) => a * 0.618 % 1 - b * 0.618 % 1).map((at) => at * STRIP_WIDTH);
    let done = 0;
    await Promise.all(Array.from({ length: this.#pool.size }, async (_, thread) => {
      for (let left; (left = starts.pop()) !== undefined;) {
        const right = Math.min(left + STRIP_WIDTH, width);
        await this.#pool.run(thread, { ...job, left, right });
        onProgress?.((done += right - left) / width);
      }
    }));
  }

  #outputFor(slot: number, count: number, buffers: boolean, anchors: number): FrameBuffers {
    const old = this.#outputs[slot];
    const fits = old?.pixels.length >= count && old.anchors.length === anchors;
    if (fits && (old.depth !== null) === buffers) return old;
    const output = this.#outputs[slot] = {
      pixels: sharedInts(count),
      depth: buffers ? sharedFloats(count) : null,
      stencil: buffers ? sharedBytes(count) : null,
      anchors: sharedFloats(anchors),
    };
    this.#pool.tell({ kind: "output", slot, output });
    return output;
  }
}
