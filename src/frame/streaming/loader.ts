import type { BakedLook } from "../../options/look.ts";
import type { ChunkOrder } from "../../scene/chunks/build.ts";
import type { Chunk } from "../../scene/chunks/chunk.ts";
import { regionOfChunk } from "../../terrain/chunks/layout.ts";
import type { Pyramid } from "../../terrain/pyramid/pyramid.ts";
import type { Pool } from "../threads/pool.ts";
import { ChunkMemory } from "./memory.ts";
import { type ChunkNode, isFinal, type Quadtree } from "./quadtree.ts";

/** Beside those that are wanted, this many chunks are kept, as long as that leaves no more in all. */
const SPARE_CHUNKS = 140, KEPT_CHUNKS = 400;
/** Reads that are under way or wait to be built. A source has its own limit on requests. */
const MOST_READS = 48;
/** A thread has its next job in hand while its last answer is on the way. */
const JOBS_A_THREAD = 2;
/** A chunk that has not been read in this many milliseconds gets a stand-in. Without a root, nothing shows. */
const LATE_MS = 400, LATE_ROOT_MS = 50;
/** On an endless map, at most this many levels in a row are stood in for. */
const MOST_STAND_INS = 2;

/** A chunk on its way. */
interface Work {
  readonly stop: AbortController;
  /** Set once it is read. */
  values?: ChunkOrder["values"];
  imagery?: ChunkOrder["imagery"];
  /** Set if that is taking long. */
  late?: true;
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
  /** Whether frames can use stand-ins for chunks that are late or have failed. */
  hurried: boolean = false;
  /** Whether any chunk has had voids filled. */
  hasFilled: boolean = false;
  readonly #setup: LoaderSetup;
  readonly #work: Map<ChunkNode, Work> = new Map();
  readonly #building: Set<ChunkNode> = new Set();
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
    this.#wanted = nodes = nodes.filter((node: ChunkNode): boolean =>
      this.#setup.tree.nodes.has(node)
    );
    this.#look = look;
    this.#baked = JSON.stringify(look);
    for (const [node, work] of this.#work) {
      if (wanted.has(node)) continue;
      work.stop.abort();
      this.#work.delete(node);
    }
    for (const node of nodes.toReversed()) this.#setup.tree.touch(node);
    this.#dropOldest(wanted);
    this.#proceed();
  }

  #dropOldest(wanted: ReadonlySet<ChunkNode>): void {
    const { nodes } = this.#setup.tree, kept = Math.min(wanted.size + SPARE_CHUNKS, KEPT_CHUNKS);
    for (const node of nodes) {
      if (nodes.size <= kept || wanted.has(node)) return;
      if (!this.#building.has(node) && !node.children.some(Boolean)) this.#drop(node);
    }
  }

  /** Forgets a node and all below it. */
  #drop(node: ChunkNode): void {
    const { tree, drawers } = this.#setup;
    for (const child of node.children) if (child) this.#drop(child);
    tree.remove(node);
    this.failures.delete(node);
    this.#work.get(node)?.stop.abort();
    this.#work.delete(node);
    if (!node.chunk) return;
    drawers.tell({ kind: "dropped", id: node.id });
    this.memory.giveBack(node.chunk.terrain.heights.buffer);
  }

  #proceed(): void {
    for (const node of this.#wanted) {
      const { parent } = node, baked = this.#baked;
      if (isFinal(node, baked) || this.#building.has(node)) continue;
      const ready = !parent || parent.baked === baked, current = node.baked === baked;
      // What was built under a stand-in stays until the parent is final.
      if (current && node.standIns === 0 && !isFinal(parent!, baked)) continue;
      // Chunks that wait for their parents, or have stand-ins, must leave room for the others.
      const room = this.#work.size < (ready && !current ? MOST_READS : MOST_READS / 2);
      const failed = this.failures.has(node);
      const work = this.#work.get(node) ?? (room && !failed ? this.#read(node) : undefined);
      const overdue = failed || work?.late === true;
      const values = work?.values ??
        (overdue && !current && this.#mayStandIn(node) ? "stand in" : null);
      if (!ready || values === null) continue;
      const thread = this.#jobs.indexOf(Math.min(...this.#jobs));
      if (this.#jobs[thread] < JOBS_A_THREAD) void this.#build(node, values, thread);
    }
  }

  /** A server that fails at every level would otherwise be asked for all of them, in vain. */
  #mayStandIn({ key, parent }: ChunkNode): boolean {
    const { endless, finest } = this.#setup.tree.layout;
    // Only a drape's tiles can keep enlarged ground waiting, and its parent shows that well enough.
    if (key.level < finest || parent?.chunk?.terrain.enlarged) return false;
    return this.hurried && (!endless || (parent?.standIns ?? 0) < MOST_STAND_INS);
  }

  #read(node: ChunkNode): Work {
    const { pyramid, tree: { layout } } = this.#setup, { key, parent } = node;
    const work: Work = { stop: new AbortController() }, { signal } = work.stop;
    this.#work.set(node, work);
    const enlarges = node.chunk?.terrain.enlarged || parent?.chunk?.terrain.enlarged ||
      key.level < layout.finest;
    if (enlarges && !pyramid.imagery) {
      work.values = "enlarge";
      return work;
    }
    // A server's coarse tiles come no later than its fine ones, but a mosaic's may take minutes.
    const timer = layout.endless || enlarges || !this.hurried ? undefined : setTimeout((): void => {
      work.late = true;
      this.#proceed();
    }, parent ? LATE_MS : LATE_ROOT_MS);
    const enlarged = enlarges ? (parent?.chunk?.terrain.enlarged ?? 0) + 1 : 0;
    const region = regionOfChunk(key);
    // A root has no parent to enlarge.
    const heights = enlarges
      ? null
      : parent
      ? pyramid.readOwn(key.level, region, signal)
      : pyramid.read(key.level, region, signal).then(({ values }) => values);
    Promise.all([heights, pyramid.imagery?.({ ...key, enlarged }, signal)]).then(
      ([values, imagery]): void => {
        work.values = values ?? "enlarge";
        work.imagery = imagery;
        this.#proceed();
      },
      (error: Error): void => void (signal.aborted || this.#fail(node, error)),
    )
      .finally(() => clearTimeout(timer));
    return work;
  }

  async #build(node: ChunkNode, values: ChunkOrder["values"], thread: number): Promise<void> {
    const { tree, builders, drawers, onChange } = this.#setup, { id, key, parent } = node;
    const memory = this.memory.take(), baked = this.#baked;
    const imagery = this.#work.get(node)?.imagery;
    const order = {
      id,
      key,
      parent: parent?.chunk ?? null,
      values,
      imagery,
      look: this.#look!,
      memory,
    };
    const standIns = values === "stand in" ? (parent?.standIns ?? 0) + 1 : 0;
    const provisional = standIns > 0 || parent?.provisional === true;
    let chunk: Chunk;
    this.#building.add(node);
    this.#jobs[thread]++;
    if (standIns === 0) this.#work.delete(node);
    try {
      chunk = await this.memory.during(builders.run(thread, { kind: "chunk", order }));
    } catch (error) {
      // Only a thread that has failed or been closed rejects, and no stand-in could be built either.
      this.hurried = false;
      return this.#fail(node, error as Error);
    } finally {
      this.#building.delete(node);
      this.#jobs[thread]--;
    }
    if (!tree.nodes.has(node)) return this.memory.giveBack(memory);
    // The children of a stand-in took it for real ground.
    if (node.standIns > 0 && chunk.mesh === null) {
      for (const child of node.children) if (child) this.#drop(child);
      this.#wanted = this.#wanted.filter((other: ChunkNode): boolean => tree.nodes.has(other));
    }
    this.hasFilled ||= chunk.terrain.filled !== undefined;
    drawers.tell({ kind: "built", chunk });
    if (node.chunk) this.memory.giveBack(node.chunk.terrain.heights.buffer);
    else node.arrived = performance.now();
    Object.assign(node, { chunk, baked, standIns, provisional });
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
