import type { Chunk } from "../../scene/chunks/chunk.ts";
import {
  childKey,
  CHUNK,
  type ChunkKey,
  type ChunkLayout,
  keyAt,
  strideOf,
} from "../../terrain/chunks/layout.ts";
import type { Terrain } from "../../terrain/terrain.ts";

/** The place of a chunk that has been wanted, and what there is of it. */
export interface ChunkNode {
  readonly id: number;
  readonly key: ChunkKey;
  readonly parent: ChunkNode | null;
  readonly children: (ChunkNode | undefined)[];
  chunk: Chunk | null;
  /** Stands for the look that the chunk was baked for. */
  baked: string;
  /** How many chunks in a row, up from this one, stand in for data that has not come. */
  standIns: number;
  /** Whether it or any ancestor was a stand-in when it was built, so that it must be built again. */
  provisional: boolean;
  /** When it first had a chunk, by `performance.now`. */
  arrived: number;
}

/** Whether a node has its true chunk, baked for a look. */
export function isFinal(node: ChunkNode, baked: string): boolean {
  return node.baked === baked && !node.provisional;
}

/** The chunks that the calling thread knows of. A node's ancestors all have their chunks. */
export class Quadtree {
  readonly layout: ChunkLayout;
  /** The one that was wanted longest ago comes first. */
  readonly nodes: Set<ChunkNode> = new Set();
  readonly #roots: Map<string, ChunkNode> = new Map();
  #made: number = 0;

  constructor(layout: ChunkLayout) {
    this.layout = layout;
  }

  /** The root that chunk (x, y) of the top level repeats, and the columns between the two. */
  #wrapped(x: number, y: number): { name: string; key: ChunkKey; shift: number } {
    const { top: level, endless, width } = this.layout, size = CHUNK * strideOf(level);
    const turns = endless ? Math.floor(x * size / width) : 0, shift = turns * width;
    const key = { level, x: x - shift / size, y };
    return { name: `${key.x},${y}`, key, shift };
  }

  root(x: number, y: number): { node: ChunkNode; shift: number } {
    const { name, key, shift } = this.#wrapped(x, y);
    if (!this.#roots.has(name)) this.#roots.set(name, this.#make(key, null));
    return { node: this.#roots.get(name)!, shift };
  }

  child(parent: ChunkNode, quarter: number): ChunkNode {
    return parent.children[quarter] ??= this.#make(childKey(parent.key, quarter), parent);
  }

  #make(key: ChunkKey, parent: ChunkNode | null): ChunkNode {
    const node = {
      id: this.#made++,
      key,
      parent,
      children: [],
      chunk: null,
      baked: "",
      standIns: 0,
      provisional: false,
      arrived: 0,
    };
    this.nodes.add(node);
    return node;
  }

  touch(node: ChunkNode): void {
    this.nodes.delete(node);
    this.nodes.add(node);
  }

  /** Forgets a node that has no children. */
  remove(node: ChunkNode): void {
    const { parent, key } = node;
    this.nodes.delete(node);
    if (parent) parent.children[parent.children.indexOf(node)] = undefined;
    else this.#roots.delete(`${key.x},${key.y}`);
  }

  /** The finest real ground that has come for a cell, no finer than `stride`; or null. It must not be kept. */
  terrainAt(
    col: number,
    row: number,
    stride: number = 0,
    standIns: boolean = false,
  ): Terrain | null {
    const top = keyAt(this.layout.top, col, row), { name, shift } = this.#wrapped(top.x, top.y);
    let found: Terrain | null = null;
    for (let node = this.#roots.get(name); node?.chunk?.terrain.enlarged === 0;) {
      const { terrain } = node.chunk, half = (terrain.width - 1) / 2 * terrain.stride;
      if (found && terrain.stride < stride) break;
      // A child's samples start a quarter of its parent's stride sooner.
      const east = col - shift - terrain.col0 >= half - terrain.stride / 4;
      const south = row - terrain.row0 >= half - terrain.stride / 4;
      if (standIns || node.standIns === 0) found = terrain;
      node = node.children[(east ? 1 : 0) + (south ? 2 : 0)];
    }
    return found && shift !== 0 ? { ...found, col0: found.col0 + shift } : found;
  }
}
