import type { Lighting } from "../../scene/lighting.ts";
import { measureOpenness } from "../../scene/bake/occlusion.ts";
import { castShadows } from "../../scene/bake/shadows.ts";
import { bakeBand, finishSurface } from "../../scene/bake/surface.ts";
import type { View } from "../../scene/view.ts";
import { exaggeratedWorld, type World } from "../../scene/world.ts";
import { ColumnRenderer } from "../column_renderer.ts";
import type { FrameSize } from "../frame.ts";
import type { FrameBuffers } from "../resolve.ts";

/** What every thread is told, in order. */
export type Notice =
  | { readonly kind: "world"; readonly world: World }
  /** The lighting that bake jobs now write. */
  | { readonly kind: "baking"; readonly lighting: Lighting }
  /** That lighting is complete, and frames now use it. */
  | { readonly kind: "baked" }
  | { readonly kind: "output"; readonly slot: number; readonly output: FrameBuffers };

/** A piece of work for any one thread. */
export type Job =
  | {
    readonly kind: "openness" | "shadows" | "surface";
    readonly from: number;
    readonly to: number;
  }
  | { readonly kind: "mipmaps" }
  | {
    readonly kind: "column";
    readonly view: View;
    readonly size: Required<FrameSize>;
    readonly slot: number;
    readonly left: number;
    readonly right: number;
  };

/** A worker's answer: the milliseconds that a job took, or why it failed. */
export type Reply = number | string;

/** One thread's state, and the work it can do: the same in a worker and on the calling thread. */
export class JobRunner {
  #world!: World;
  #baking!: Lighting;
  #bakingWorld!: World;
  #lighting!: Lighting;
  #columns: ColumnRenderer | null = null;
  readonly #outputs: FrameBuffers[] = [];

  /** Returns the milliseconds that a job took, and null for a notice. */
  take(message: Notice | Job): number | null {
    const start = performance.now();
    switch (message.kind) {
      case "world":
        this.#world = message.world;
        this.#columns = null;
        return null;
      case "baking":
        this.#baking = message.lighting;
        this.#bakingWorld = exaggeratedWorld(this.#world, message.lighting.look.exaggerate);
        return null;
      case "baked":
        this.#lighting = this.#baking;
        return null;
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
        for (let band = message.from; band < message.to; band++) {
          bakeBand(this.#bakingWorld, this.#baking, band);
        }
        break;
      case "mipmaps":
        finishSurface(this.#baking);
        break;
      case "column": {
        const { view, size, slot, left, right } = message;
        this.#columns ??= new ColumnRenderer(this.#world, this.#lighting, view);
        this.#columns.paint(this.#lighting, view, size, this.#outputs[slot], left, right);
      }
    }
    return performance.now() - start;
  }
}
