import type { BakedLook } from "../../options/look.ts";
import type { Chunk } from "../../scene/chunks/chunk.ts";
import { regionOfChunk } from "../../terrain/chunks/layout.ts";
import type { Pyramid } from "../../terrain/pyramid/pyramid.ts";
import type { Pool } from "../threads/pool.ts";
import { ChunkMemory } from "./memory.ts";
import type { ChunkNode, Quadtree } from "./quadtree.ts";

/** Chunks are kept up to this many, unless more are wanted at once. */
const KEPT_CHUNKS = 400;
/** Reads that are under way or wait to be built. A source has its own limit on requests. */
const MOST_READS = 48;
/** A thread has its next job in hand while its last answer is on the way. */
const JOBS_A_THREAD = 2;

/** A chunk on its way. */
interface Work {
  readonly stop: AbortController;
  /** Set once they are read; null if the chunk is to be enlarged from its parent. */
  values?: Float32Array | null;
  building?: true;
}

export interface LoaderSetup {
  readonly tree: Quadtree;
  readonly pyramid: Pyramid;
  /** The threads that build chunks, and those that draw them. Both have the world. */
  readonly builders: Pool;
  readonly drawers: Pool;
  /** Called when a chunk has come or has failed. */
  onChange(): void;
}

/** Reads and builds the chunks that are wanted, and drops those that have not been for longest. */
export class ChunkLoader {
  readonly memory: ChunkMemory = new ChunkMemory();
  /** Chunks that could not be had, and why. They are tried again once taken out of here. */
  readonly failures: Map<ChunkNode, Error> = new Map();
  /** Whether any chunk has had voids filled. */
  hasFilled: boolean = false;
  readonly #setup: LoaderSetup;
  readonly #work: Map<ChunkNode, Work> = new Map();
  /** How many jobs each builder has. */
  readonly #jobs: number[];
  #wanted: readonly ChunkNode[] = [];
  #look: BakedLook | null = null;
  #baked: string = "";

  constructor(setup: LoaderSetup) {
    this.#setup = setup;
    this.#jobs = new Array(setup.builders.size).fill(0);
  }

  /** Replaces what is wanted. The most urgent come first. */
  want(nodes: readonly ChunkNode[], look: BakedLook | null): void {
    const wanted = new Set(nodes);
    this.#wanted = nodes;
    this.#look = look;
    this.#baked = JSON.stringify(look);
    for (const [node, work] of this.#work) {
      if (wanted.has(node) || work.building) continue;
      work.stop.abort();
      this.#work.delete(node);
    }
    for (const node of nodes.toReversed()) this.#setup.tree.touch(node);
    this.#dropOldest(wanted);
    this.#proceed();
  }

  #dropOldest(wanted: ReadonlySet<ChunkNode>): void {
    const { tree, drawers } = this.#setup;
    for (const node of tree.nodes) {
      if (tree.nodes.size <= KEPT_CHUNKS || wanted.has(node)) return;
      if (this.#work.has(node) || node.children.some(Boolean)) continue;
      tree.remove(node);
      this.failures.delete(node);
      if (!node.chunk) continue;
      drawers.tell({ kind: "dropped", id: node.id });
      this.memory.giveBack(node.chunk.terrain.heights.buffer);
    }
  }

  #proceed(): void {
    for (const node of this.#wanted) {
      if (node.baked === this.#baked || this.failures.has(node)) continue;
      const ready = !node.parent || node.parent.baked === this.#baked;
      // Chunks that wait for their parents must leave room for those parents' reads.
      const room = this.#work.size < (ready ? MOST_READS : MOST_READS / 2);
      const work = this.#work.get(node) ?? (room ? this.#read(node) : undefined);
      if (!ready || work?.values === undefined || work.building) continue;
      const thread = this.#jobs.indexOf(Math.min(...this.#jobs));
      if (this.#jobs[thread] < JOBS_A_THREAD) void this.#build(node, work, thread);
    }
  }

  #read(node: ChunkNode): Work {
    const { pyramid, tree } = this.#setup, { key, parent } = node;
    const work: Work = { stop: new AbortController() }, { signal } = work.stop;
    this.#work.set(node, work);
    const enlarged = (node.chunk ?? parent?.chunk)?.terrain.enlarged ?? 0;
    if (enlarged > 0 || key.level < tree.layout.finest) work.values = null;
    else {
      pyramid.read(key.level, regionOfChunk(key), signal).then(({ values, dataLevel }): void => {
        work.values = parent && dataLevel > key.level ? null : values;
        this.#proceed();
      }, (error: Error): void => void (signal.aborted || this.#fail(node, error)));
    }
    return work;
  }

  async #build(node: ChunkNode, work: Work, thread: number): Promise<void> {
    const { builders, drawers, onChange } = this.#setup, { id, key } = node, baked = this.#baked;
    const parent = node.parent?.chunk ?? null, memory = this.memory.take();
    const order = { id, key, parent, values: work.values!, look: this.#look!, memory };
    let chunk: Chunk;
    work.building = true;
    this.#jobs[thread]++;
    try {
      chunk = await this.memory.during(builders.run(thread, { kind: "chunk", order }));
    } catch (error) {
      return this.#fail(node, error as Error);
    } finally {
      this.#jobs[thread]--;
    }
    this.#work.delete(node);
    this.hasFilled ||= chunk.terrain.filled !== undefined;
    drawers.tell({ kind: "built", chunk });
    if (node.chunk) this.memory.giveBack(node.chunk.terrain.heights.buffer);
    else node.arrived = performance.now();
    Object.assign(node, { chunk, baked });
    this.#proceed();
    onChange();
  }

  #fail(node: ChunkNode, error: Error): void {
    this.#work.delete(node);
    this.failures.set(node, error);
    this.#proceed();
    this.#setup.onChange();
  }
}
