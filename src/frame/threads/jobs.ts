import type { Lighting } from "../../scene/light/lighting.ts";
import { measureOpenness } from "../../scene/bake/occlusion.ts";
import { castShadows } from "../../scene/bake/shadows.ts";
import { bakeBand, finishSurface, rehearseBake } from "../../scene/bake/surface.ts";
import { buildChunk, type ChunkOrder } from "../../scene/chunks/build.ts";
import type { Chunk } from "../../scene/chunks/chunk.ts";
import { unpackSelection } from "../../scene/chunks/pieces.ts";
import type { View } from "../../scene/view.ts";
import { exaggeratedWorld, type World } from "../../scene/world.ts";
import { ColumnRenderer } from "../column_renderer.ts";
import type { Finish } from "../finish.ts";
import type { FrameSize } from "../frame.ts";
import type { FrameBuffers } from "../resolve.ts";

/** What every thread is told, in order. */
export type Notice =
  | { readonly kind: "world"; readonly world: World }
  /** The lighting that bake jobs now write. */
  | { readonly kind: "baking"; readonly lighting: Lighting }
  /** That lighting is complete, and frames now use it. */
  | { readonly kind: "baked" }
  /** Frames may now use this chunk, in place of any with its id; or no longer use that one. */
  | { readonly kind: "built"; readonly chunk: Chunk }
  | { readonly kind: "dropped"; readonly id: number }
  | { readonly kind: "output"; readonly slot: number; readonly output: FrameBuffers };

/** A piece of work for any one thread. */
export type Job =
  | {
    readonly kind: "openness" | "shadows" | "surface" | "fine";
    readonly from: number;
    readonly to: number;
  }
  | { readonly kind: "mipmaps" }
  | { readonly kind: "chunk"; readonly order: ChunkOrder }
  | {
    readonly kind: "column";
    readonly view: View;
    /** From `packSelection`. */
    readonly selection: Float64Array | null;
    readonly size: Required<FrameSize>;
    readonly finish: Finish | null;
    /** Whether the fine bands in view are baked. */
    readonly sharp: boolean;
    readonly slot: number;
    readonly left: number;
    readonly right: number;
  };

/** What a job gives: a chunk, or else the milliseconds that it took. */
export type Result<Done extends Job = Job> = Done extends { kind: "chunk" } ? Chunk : number;

/** A worker's answer: a job's result, or why it failed. */
export type Reply = Result | string;

/** One thread's state, and the work it can do: the same in a worker and on the calling thread. */
export class JobRunner {
  #world!: World;
  #baking!: Lighting;
  #bakingWorld!: World;
  #lighting!: Lighting;
  #rehearsed: boolean = false;
  #columns: ColumnRenderer | null = null;
  readonly #chunks: Map<number, Chunk> = new Map();
  readonly #outputs: FrameBuffers[] = [];

  /** Returns null for a notice. */
  take(message: Notice | Job): Result | null {
    const start = performance.now();
    switch (message.kind) {
      case "world":
        this.#world = message.world;
        this.#columns = null;
        this.#chunks.clear();
        return null;
      case "baking":
        this.#baking = message.lighting;
        this.#bakingWorld = exaggeratedWorld(this.#world, message.lighting.look.exaggerate);
        return null;
      case "baked":
        this.#lighting = this.#baking;
        return null;
      case "built":
        this.#chunks.set(message.chunk.id, message.chunk);
        return null;
      case "dropped":
        this.#chunks.delete(message.id);
        return null;
      case "chunk":
        return buildChunk(this.#world, message.order);
      case "output":
        this.#outputs[message.slot] = message.output;
        return null;
      case "openness":
        measureOpenness(this.#bakingWorld.terrain, this.#baking.open, message.from, message.to);
        break;
      case "shadows": {
        const { daylight, sunlit } = this.#baking;
        castShadows(this.#bakingWorld.terrain, daylight, sunlit, message.from, message.to);
        break;
      }
      case "surface":
      case "fine": {
        if (!this.#rehearsed) rehearseBake(this.#bakingWorld, this.#baking);
        this.#rehearsed = true;
        const level = this.#baking.fine && message.kind === "surface" ? 1 : 0;
        for (let band = message.from; band < message.to; band++) {
          bakeBand(this.#bakingWorld, this.#baking, band, level);
        }
        break;
      }
      case "mipmaps":
        finishSurface(this.#baking);
        break;
      case "column": {
        const { view, selection, size, finish, slot, left, right } = message;
        const chunks = selection && { ...unpackSelection(selection), chunks: this.#chunks };
        this.#columns ??= new ColumnRenderer(this.#world, this.#lighting, view);
        const lighting: Lighting = message.sharp
          ? this.#lighting
          : { ...this.#lighting, fine: "missing" };
        this.#columns.paint(lighting, view, chunks, size, this.#outputs[slot], left, right, finish);
      }
    }
    return performance.now() - start;
  }
}
